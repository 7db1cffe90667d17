// The panel beside the map. It is made afresh from the draft after every action.

// A handler that does something, and then shows what it did.
const doing = (action) => () => {
  action();
  show();
};
const hint = (text, kind = "hint") => html("p", { class: kind }, text);
const takeNote = (message, order) =>
  html(
    "p",
    { class: "alert" },
    html("b", {}, "Take note: "),
    order && [html("code", {}, order), ": "],
    `${message}.`,
  );
const takeNotes = (messages) => messages.map((message) => takeNote(message));
const row = (...children) => html("div", { class: "row" }, children);
const small = (text, label, action, isOff = false) =>
  button(text, doing(action), {
    class: "small",
    "aria-label": label,
    title: label,
    disabled: isOff && "",
  });

function howMany(label, count, most, set) {
  const option = (_, n) => html("option", { selected: n === count && "" }, n);
  return html(
    "select",
    { "aria-label": `How many: ${label}`, change: (e) => doing(() => set(+e.target.value))() },
    Array.from({ length: most + 1 }, option),
  );
}

// Puts a unit into a list or takes it out. Of a force, any part can be chosen.
function unitChip(ids, list, set, extra = UNITS.get(ids[0]).what, nameOf = listedName) {
  const [name, taken] = [nameOf(ids[0]), ids.filter((id) => list.includes(id)).length];
  const text = [html("b", {}, spelt(ids, nameOf)), extra && ` ${extra}`];
  const toggle = doing(() => set(toggledAll(list, ids)));
  const title = UNITS.get(ids[0]).notes || undefined;
  const whole = chip(text, taken > 0, toggle, { "data-chip": name, title });
  if (!taken || ids.length === 1) return whole;
  const take = (count) => set([...without(list, ids), ...ids.slice(0, count)]);
  return html("span", { class: "force" }, whole, howMany(name, taken, ids.length, take));
}

function stackHere() {
  const units = unitsInPlay().filter((unit) => shownAt(unit) === hand.hex);
  const [able, others] = [true, false].map((is) =>
    units.filter((unit) => !!unit.unitOrders.length === is),
  );
  const targets = liveTargets().filter(([, target]) => target.hex === hand.hex);
  const describe = (ids) => {
    const { what, notes } = UNITS.get(ids[0]);
    return html("li", {}, html("b", {}, spelt(ids)), ` ${what}`, notes && ` (${notes})`);
  };
  return [
    html("h2", {}, named(hand.hex)),
    others.length > 0 && html("ul", { class: "units" }, counters(others).map(describe)),
    row(
      counters(able).map((ids) => unitChip(ids, hand.units, takeUp)),
      counters(able).length > 1 &&
        small("All", "Take the whole stack", () => takeUp(able.map((u) => u.id))),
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

function unitOrdersInHand() {
  const verbs = handVerbs();
  const places = clickable();
  const estimate = hand.verb && handUnitOrders(hand.verb)[0].estimate;
  const notes = new Set(hand.units.map(listedName)).size === 1 && UNITS.get(hand.units[0]).notes;
  const advice = places.length
    ? `Click a marked hex for ${spelt(hand.units).replaceAll(" ", ", ")}.`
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
    graveHexes().length > 0 && hint("A hex marked in red has a cost, which a click will show."),
    notes && hint(notes),
    estimate && hint(`Estimate. ${estimate}`, "estimate"),
  ];
}

function tray() {
  const units = offTheMap();
  const left = units.filter((unit) => !orderOf(unit.id));
  if (!units.length) return [];
  const boxes = [...new Set(left.map((unit) => unit.place))];
  const pick = (ids) => (chosen) => {
    const taken = chosen.filter((id) => ids.includes(id));
    takeUp(taken, "");
    bringIntoSight(clickable().filter(isHex));
  };
  return [
    html("h2", {}, `Off the map: ${left.length} left`),
    html(
      "div",
      { class: "row tray" },
      boxes.flatMap((box) => [
        boxes.length > 1 && html("h3", {}, box),
        ...counters(left.filter((u) => u.place === box)).map((ids) =>
          unitChip(ids, hand.units, pick(ids)),
        ),
      ]),
    ),
  ];
}

function shop() {
  if (!WARES.length) return [];
  const countOf = ({ line }) => draft.bought[line] ?? 0;
  const left = WARES.reduce((sum, ware) => sum - countOf(ware) * ware.price, DATA.shop.budget);
  const offer = (ware) => {
    const most = Math.min(ware.most, countOf(ware) + Math.floor(left / ware.price));
    const buy = (count) => change(({ bought }) => (bought[ware.line] = count));
    return html(
      "div",
      { class: "row ware" },
      howMany(ware.label, countOf(ware), ware.price ? most : ware.most, buy),
      html("span", {}, html("b", {}, ware.label), ` ${ware.note}`),
    );
  };
  return [
    html("h2", {}, `${DATA.shop.currency}: ${left} of ${DATA.shop.budget} left`),
    WARES.map(offer),
    DATA.shop.note && hint(DATA.shop.note),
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

function picks() {
  const offer = ({ group, line, note }) => {
    const isOn = isPicked({ group, line });
    const toggle = doing(() => change(({ picked }) => (picked[group] = isOn ? "" : line)));
    return chip([html("b", {}, line), note && ` ${note}`], isOn, toggle, { "data-pick": line });
  };
  return grouped(DATA.picks, ({ group }) => group).map((some) => [
    html("h2", {}, some[0].group),
    row(some.map(offer)),
    takeNotes(some.flatMap(pickAlerts)),
  ]);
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

function clauseEditor(attack, line, n) {
  const clause = targetOf(attack).clauses[line.clause];
  const edit = (field, item) =>
    doing(() => change(() => (line[field] = toggled(line[field], item))));
  const chips = (field, items) =>
    row(items.map((item) => chip(item, line[field].includes(item), edit(field, item))));
  const remove = () => {
    change(() => attack.clauses.splice(n, 1));
    hand.clause = null;
  };
  // Of a force, the pieces that another line names are taken last.
  const taken = without(rivalLines(attack, clause), [line]).flatMap((rival) => rival.units);
  const freeFirst = (ids) => ids.toSorted((a, b) => taken.includes(a) - taken.includes(b));
  const name = (units) => nameUnits(attack, line, units);
  const isOpen = hand.clause === n;
  const text = clauseText(attack, line) ?? `${clause.label}\u2026`;
  const advice = clickable().length
    ? "Click the marked hexes, one after another."
    : clause.along && !line.path.length && `First give a path under \u201c${clause.along}\u201d.`;
  return html(
    "div",
    { class: isOpen ? "clause editing" : "clause" },
    row(
      button(
        text,
        doing(() => (hand.clause = isOpen ? null : n)),
        { class: "line" },
      ),
      small("\u00d7", "Remove this line", remove),
    ),
    isOpen && [
      clause.line.includes("{units}") &&
        row(
          grouped(clausesUnits(clause, attack), fightingName).map((ids) =>
            unitChip(freeFirst(ids), line.units, name, "", fightingName),
          ),
        ),
      clause.results.length > 0 && [
        hint("Only on these results, if you pick any:"),
        chips("results", clause.results),
      ],
      advice && hint(advice),
      clause.note && hint(clause.note),
    ],
  );
}

function attackEditor(attack) {
  const target = targetOf(attack);
  const free = freeFor(attack);
  const others = draft.attacks.reduce((sum, a) => sum + (a === attack ? 0 : a.boost), 0);
  const boostBy = (n) => () => change(() => (attack.boost += n));
  const clauses = clausesFor(attack);
  const isBegun = attack.units.length > 0;
  return [
    row(
      grouped(free, fightingName).map((ids) => {
        const strength = figure(ids.length * strengthOf(attack, ids[0]), target.scale);
        return unitChip(ids, attack.units, setAttackers, strength, fightingName);
      }),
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
      attack.clauses.map((line, n) => clauseEditor(attack, line, n)),
      row(
        clauses.some((clause) => clause.suggested) &&
          button("Fill in the rest", doing(suggestClauses), { class: "small main" }),
        clauses
          .filter((clause) => isAtHand(attack, clause))
          .map((clause) => small(`+ ${clause.label}`, clause.label, () => beginClause(clause))),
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
    takeNotes(attackAlerts(attack)),
    isOpen && attackEditor(attack),
  );
}

function sentOrders() {
  return unitOrderGroups().map(({ text, verb, units }) => {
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
    return [
      row(
        button(text || `${verb} ${spelt(units)}`, doing(pick), { class: "line" }),
        small("\u00d7", "Remove this order", remove),
      ),
      takeNotes(unitOrderAlerts(units)),
    ];
  });
}

function opening() {
  if (DATA.answers.length) return "Choose an answer, or type your own.";
  if (DATA.picks.length) return "Click an order to put it in the letter.";
  if (DATA.targets.length && (DATA.movesFirst || DATA.units.some((unit) => unit.count))) {
    return "Click your forces to move them. Then click a hex with a red rim to attack it.";
  }
  if (DATA.targets.length) return "Click a hex with a red rim to attack it.";
  if (offTheMap().length) return "Click a unit, here or on the map, to see where it can go.";
  if (WARES.length) return "Choose how many of each to start.";
  return DATA.unitOrders.length
    ? "Click one of your units to see where it can go."
    : "This letter's orders are typed.";
}

function show() {
  const isIdle = !hand.hex && !hand.units.length;
  const scrolled = document.querySelector(".tray")?.scrollTop;
  const alerts = () => [...document.querySelectorAll("#work .alert")];
  const before = alerts().map((alert) => alert.textContent);
  const work = [
    isIdle && hint(opening()),
    isIdle && DATA.typed && hint(DATA.typed),
    answers(),
    picks(),
    hand.hex && !openAttack() && stackHere(),
    hand.units.length > 0 && unitOrdersInHand(),
    draft.attacks.length > 0 && [
      html("h2", {}, "Attacks, in order"),
      draft.attacks.map(attackItem),
    ],
    tray(),
    shop(),
    draft.sent.length > 0 && [html("h2", {}, "Orders"), sentOrders()],
  ];
  byId("work").replaceChildren(...html("div", {}, work).childNodes);
  document.querySelector(".tray")?.scrollTo(0, scrolled);
  const busy =
    document.querySelector(".clause.editing") ?? document.querySelector(".editing > .row");
  busy?.scrollIntoView({ block: "nearest" });
  // One that this click brought on must be seen, however long the panel is.
  const alike = grouped(alerts(), (alert) => alert.textContent);
  const countBefore = ({ textContent }) => before.filter((text) => text === textContent).length;
  const fresh = alike.find((some) => some.length > countBefore(some[0]));
  fresh?.at(-1).scrollIntoView({ block: "nearest" });
  if (byId("typed").value !== draft.typed) byId("typed").value = draft.typed;
  showLetter();
  drawBoard();
}

function showLetter() {
  const text = letterText();
  byId("letter").textContent = text;
  const alerts = [...letterAlerts(), ...widthAlerts(text)];
  byId("alerts").replaceChildren(...alerts.map(({ message, order }) => takeNote(message, order)));
  byId("mail").href = mailLink(text).href;
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  byId("said").textContent = isKept
    ? ""
    : "This browser keeps nothing: save your letter before you close it.";
}
