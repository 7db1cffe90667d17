// The panel beside the map. It is made afresh from the draft after every action.

// A handler that does something, and then shows what it did.
const doing = (action) => () => {
  action();
  show();
};
const hint = (text, kind = "hint") => html("p", { class: kind }, text);
const row = (...children) => html("div", { class: "row" }, children);
const small = (text, label, action, isOff = false) =>
  button(text, doing(action), {
    class: "small",
    "aria-label": label,
    title: label,
    disabled: isOff && "",
  });

function unitChip(unit, isOn, action, extra = unit.what) {
  const text = [html("b", {}, unit.id), " ", extra];
  return chip(text, isOn, doing(action), { "data-chip": unit.id, title: unit.notes || undefined });
}

function stackHere() {
  const units = unitsInPlay().filter((unit) => shownAt(unit) === hand.hex);
  const [able, others] = [true, false].map((is) => units.filter((u) => !!u.errands.length === is));
  const targets = [...DATA.targets.entries()].filter(([, target]) => target.hex === hand.hex);
  const describe = ({ id, what, notes }) =>
    html("li", {}, html("b", {}, id), ` ${what}`, notes && ` (${notes})`);
  return [
    html("h2", {}, named(hand.hex)),
    others.length > 0 && html("ul", { class: "units" }, others.map(describe)),
    row(
      able.map((u) =>
        unitChip(u, hand.units.includes(u.id), () => takeUp(toggled(hand.units, u.id))),
      ),
      able.length > 1 && small("All", "Take the whole stack", () => takeUp(able.map((u) => u.id))),
    ),
    row(
      targets.map(([n, target]) =>
        button(
          target.label,
          doing(() => beginAttack(n)),
        ),
      ),
    ),
  ];
}

function errandsInHand() {
  const verbs = handVerbs();
  const places = clickable();
  const estimate = hand.verb && handErrands(hand.verb)[0].estimate;
  const notes = hand.units.length === 1 && UNITS.get(hand.units[0]).notes;
  const advice = places.length
    ? `Click a marked hex for ${hand.units.join(", ")}.`
    : "No hex is open to all of these.";
  return [
    row(
      verbs.map((verb) =>
        chip(
          verb,
          verb === hand.verb,
          doing(() => chooseVerb(verb)),
          { "data-verb": verb },
        ),
      ),
      hand.units.some(orderOf) &&
        small("Cancel order", "Cancel order", () => change((d) => cancel(d, hand.units))),
      small("Put down", "Put down", () => (hand = emptyHand())),
    ),
    row(
      places
        .filter((p) => !isHex(p))
        .map((box) =>
          button(
            `to ${box}`,
            doing(() => send(hand.verb, box)),
          ),
        ),
    ),
    hand.verb ? hint(advice) : !verbs.length && hint("These units have no order in common."),
    notes && hint(notes),
    estimate && hint(`Estimate. ${estimate}`, "estimate"),
  ];
}

function tray() {
  const units = offTheMap();
  const left = units.filter((unit) => !orderOf(unit.id));
  if (!units.length) return [];
  const boxes = [...new Set(left.map((unit) => unit.place))];
  const pick = (unit) => () => {
    takeUp(hand.units.length === 1 && hand.units[0] === unit.id ? [] : [unit.id], "");
    bringIntoSight(clickable().filter(isHex));
  };
  return [
    html("h2", {}, `Off the map: ${left.length} left`),
    html(
      "div",
      { class: "row tray" },
      boxes.flatMap((box) => [
        boxes.length > 1 && html("h3", {}, box),
        ...left
          .filter((u) => u.place === box)
          .map((u) => unitChip(u, hand.units.includes(u.id), pick(u))),
      ]),
    ),
  ];
}

function answers() {
  const choose = (number) =>
    doing(() => change((d) => (d.answer = d.answer === number ? 0 : number)));
  return DATA.answers.map((lines, n) =>
    row(
      chip(
        `${n + 1}: ${lines.map((line) => line.trim()).join("; ") || "pass"}`,
        draft.answer === n + 1,
        choose(n + 1),
        { "data-answer": n + 1 },
      ),
    ),
  );
}

function oddsOf(attack) {
  const open = uncovered(attack);
  const bar = ({ results, sides }) =>
    [...results].map(([result, { faces, isStandIn }]) =>
      html(
        "span",
        { class: open.includes(result) ? "result open" : "result", style: `flex:${faces}` },
        html("b", {}, result, isStandIn && "*"),
        `${Math.round((100 * faces) / sides)}%`,
      ),
    );
  const readings = prospects(attack);
  const possible = new Set(readings.flatMap(({ results }) => [...results.keys()]));
  const missing = [...new Set(open)].filter((result) => possible.has(result));
  const hasStandIn = readings.some(({ results }) => [...results.values()].some((r) => r.isStandIn));
  const doubts = doubtsAbout(attack);
  return [
    readings.map((reading) => [
      hint(
        [
          reading.label && `${reading.label}: `,
          `${reading.sum} is `,
          html("b", {}, reading.column),
        ],
        "sum",
      ),
      html("div", { class: "chances" }, bar(reading)),
    ]),
    hasStandIn && hint("* A stand-in cell, not the publisher's."),
    missing.length > 0 && hint(`No retreat is given for ${missing.join(", ")}.`, "warning"),
    doubts.length > 0 && hint(`Estimate. ${doubts.join(" ")}`, "estimate"),
  ];
}

function riderEditor(attack, line, n) {
  const rider = targetOf(attack).riders[line.rider];
  const edit = (field, item) =>
    doing(() => change(() => (line[field] = toggled(line[field], item))));
  const picks = (field, items) =>
    row(items.map((item) => chip(item, line[field].includes(item), edit(field, item))));
  const remove = () => {
    change(() => attack.riders.splice(n, 1));
    hand.rider = null;
  };
  const isOpen = hand.rider === n;
  const text = riderText(attack, line) ?? `${rider.label}\u2026`;
  const advice = clickable().length
    ? "Click the marked hexes, one after another."
    : rider.along && !line.path.length && `First give a path under \u201c${rider.along}\u201d.`;
  return html(
    "div",
    { class: isOpen ? "rider editing" : "rider" },
    row(
      button(
        text,
        doing(() => (hand.rider = isOpen ? null : n)),
        { class: "line" },
      ),
      small("\u00d7", "Remove this line", remove),
    ),
    isOpen && [
      rider.line.includes("{units}") &&
        picks(
          "units",
          rider.units.filter((id) => attack.units.includes(id)),
        ),
      rider.results.length > 0 && [
        hint("Only on these results, if you pick any:"),
        picks("results", rider.results),
      ],
      advice && hint(advice),
    ],
  );
}

function attackEditor(attack) {
  const target = targetOf(attack);
  const free = attackersOf(target).filter((id) => isFreeFor(attack, id));
  const others = draft.attacks.reduce((sum, a) => sum + (a === attack ? 0 : a.boost), 0);
  const boostBy = (n) => () => change(() => (attack.boost += n));
  const riders = ridersFor(attack);
  const isBegun = attack.units.length > 0;
  return [
    row(
      free.map((id) =>
        unitChip(
          UNITS.get(id),
          attack.units.includes(id),
          () => toggleAttacker(id),
          figure(strengthOf(attack, id), target.scale),
        ),
      ),
      free.length > 1 && small("All", "Attack with all", () => change(() => (attack.units = free))),
    ),
    target.boost &&
      row(
        `${target.boost.label}: ${attack.boost}`,
        small("\u2212", "One fewer", boostBy(-1), !attack.boost),
        small("+", "One more", boostBy(1), attack.boost + others >= target.boost.most),
      ),
    !isBegun &&
      hint(
        free.length ? "Choose the attackers, here or on the map." : "No unit is free to join it.",
      ),
    oddsOf(attack),
    isBegun && [
      attack.riders.map((line, n) => riderEditor(attack, line, n)),
      row(
        riders.some((rider) => rider.suggested) &&
          button("Fill in the rest", doing(suggestRiders), { class: "small main" }),
        riders.map((rider) => small(`+ ${rider.label}`, rider.label, () => beginRider(rider))),
      ),
    ],
  ];
}

function attackItem(attack, n) {
  const isOpen = hand.attack === n;
  const { hex, label } = targetOf(attack);
  const columns = [...new Set(prospects(attack).map(({ column }) => column))].join(", ");
  const open = () => {
    hand = isOpen ? emptyHand() : { ...emptyHand(), hex, attack: n };
    bringIntoSight([hex]);
  };
  const remove = () => {
    change(({ attacks }) => attacks.splice(n, 1));
    hand = emptyHand();
  };
  const odds = columns ? `: ${doubtsAbout(attack).length ? "about " : ""}${columns}` : "";
  return html(
    "div",
    { class: isOpen ? "attack editing" : "attack", "data-attack": hex },
    row(
      button(`${n + 1}. ${label}${odds}`, doing(open), { class: "line" }),
      small("\u2191", "Earlier", () => shiftAttack(n, -1), n === 0),
      small("\u2193", "Later", () => shiftAttack(n, 1), n === draft.attacks.length - 1),
      small("\u00d7", "Remove this attack", remove),
    ),
    isOpen && attackEditor(attack),
  );
}

function sentOrders() {
  return errandGroups().map(({ text, verb, units }) => {
    const pick = () => {
      const here = unitsInPlay().filter((unit) => units.includes(unit.id));
      takeUp(
        here.map((unit) => unit.id),
        (here.length && shownAt(here[0])) || "",
      );
      bringIntoSight(hand.hex ? [hand.hex] : []);
    };
    const remove = () => {
      change((edited) => cancel(edited, units));
      hand = emptyHand();
    };
    return row(
      button(text || `${verb} ${units.join(" ")}`, doing(pick), { class: "line" }),
      small("\u00d7", "Remove this order", remove),
    );
  });
}

function opening() {
  if (DATA.answers.length) return "Choose an answer, or type your own.";
  if (DATA.targets.length) return "Click a hex with a red rim to attack it.";
  if (offTheMap().length) return "Click a unit, here or on the map, to see where it can go.";
  return DATA.errands.length
    ? "Click one of your units to see where it can go."
    : "This letter's orders are typed.";
}

function show() {
  const isIdle = !hand.hex && !hand.units.length;
  const scrolled = document.querySelector(".tray")?.scrollTop;
  const work = [
    isIdle && hint(opening()),
    answers(),
    hand.hex && !openAttack() && stackHere(),
    hand.units.length > 0 && errandsInHand(),
    draft.attacks.length > 0 && [
      html("h2", {}, "Attacks, in order"),
      draft.attacks.map(attackItem),
    ],
    tray(),
    draft.sent.length > 0 && [html("h2", {}, "Orders"), sentOrders()],
  ];
  byId("work").replaceChildren(...html("div", {}, work).childNodes);
  document.querySelector(".tray")?.scrollTo(0, scrolled);
  const busy =
    document.querySelector(".rider.editing") ?? document.querySelector(".editing > .row");
  busy?.scrollIntoView({ block: "nearest" });
  if (byId("typed").value !== draft.typed) byId("typed").value = draft.typed;
  showLetter();
  drawBoard();
}

function showLetter() {
  const text = letterText();
  byId("letter").textContent = text;
  byId("mail").href = mailLink(text).href;
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  byId("said").textContent = isKept
    ? ""
    : "This browser keeps nothing: save your letter before you close it.";
}
