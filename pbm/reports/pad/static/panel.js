// The panel beside the map. It is made afresh from the draft after every action.

function stackHere() {
  const units = unitsAt(hand.hex);
  const [able, others] = [true, false].map((is) =>
    units.filter((unit) => !!unit.unitOrders.length === is),
  );
  const targets = liveTargets().filter((n) => DATA.targets[n].hex === hand.hex);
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
      targets.map((n) =>
        button(
          DATA.targets[n].label,
          doing(() => beginAttack(n)),
        ),
      ),
    ),
  ];
}

const FEW_PLACES = 6; // so many hexes get buttons too, since a unit's own cannot be clicked

function adviceFor(places) {
  const names = spelt(hand.units).replace(/ /g, ", ");
  if (hand.mode === "gather") return `${names}: click more stacks, and then a hex to make for.`;
  if (hand.mode) return `${names}: click the hex to make for.`;
  if (!hand.verb) return handVerbs().length ? "" : "These units have no order in common.";
  if (places.some(isHex)) return `Click a marked hex for ${names}.`;
  if (places.length) return `Choose where, for ${names}.`;
  const [place] = handUnitOrders(hand.verb)[0].places;
  return `No place is open to ${names}. ${whyNot(hand.units, hand.verb, place)}.`;
}

function unitOrdersInHand() {
  const places = clickable();
  const note = hand.verb && handUnitOrders(hand.verb)[0].note;
  const notes = new Set(hand.units.map(listedName)).size === 1 && UNITS.get(hand.units[0]).notes;
  const verbChip = (verb) =>
    chip(verb, verb === hand.verb, doingOnce(() => chooseVerb(verb)), {
      "data-verb": verb,
      disabled: !hand.mode && !isOnOffer(hand.units, verb) && "",
    });
  const modeChip = (text, mode) =>
    chip(text, hand.mode === mode, doing(() => (hand.mode = hand.mode === mode ? "" : mode)));
  const marches = hand.verb && hand.units.every((id) => UNITS.get(id).hex);
  return html(
    "div",
    { id: "hand" },
    hint(adviceFor(places)),
    row(
      places
        .filter((place) => !isHex(place) || places.length <= FEW_PLACES)
        .map((place) => button(`to ${place}`, doingOnce(() => send(hand.verb, place)))),
    ),
    row(
      handVerbs()
        .filter((verb) => !hand.mode || handUnitOrders(verb)[0].places.size)
        .map(verbChip),
    ),
    row(
      marches && [modeChip("Towards a hex", "towards"), modeChip("Add stacks", "gather")],
      hand.units.some(orderOf) &&
        small("Cancel order", "Cancel order", () => change(() => cancel(hand.units))),
      small("Put down", "Put down", () => (hand = emptyHand())),
    ),
    graveHexes().length > 0 && hint("A hex marked in red has a cost, which a click will show."),
    notes && hint(notes),
    note && hint(note),
  );
}

const swapButton = (swap) =>
  button(
    `Send ${spelt(swap.units)} there, and move others out`,
    doing(() => swapIn(swap)),
    { class: "small" },
  );

const MOST_OWED_SHOWN = 3;

function owedList() {
  const items = owed();
  const mending = (isMeant) => () => {
    change(() => settle(isMeant));
    hand = emptyHand();
  };
  const line = ({ text, hex, tally }) => {
    const isMeant = (item) => item.text === text || (tally && item.tally?.limit === tally.limit);
    return row(
      button(withCode(text), () => isHex(hex) && lookAt([hex], 0.45, 0.6), { class: "line" }),
      button("Do it", doingOnce(mending(isMeant)), { class: "small" }),
    );
  };
  const more = items.length - MOST_OWED_SHOWN;
  return (
    items.length > 0 &&
    html(
      "div",
      { id: "owed" },
      html("h2", {}, "Still owed"),
      items.slice(0, MOST_OWED_SHOWN).map(line),
      items.length > 1 &&
        row(
          more > 0 && html("span", { class: "line" }, `and ${more} more`),
          button("Do all", doingOnce(mending()), { class: "small" }),
        ),
    )
  );
}

function meters() {
  const left = (limit) => limit.most - totalOf(tallyAt(limit, ""));
  const texts = LIMITS.filter(({ meter }) => meter).map(
    (limit) => `${limit.meter}: ${left(limit)} of ${limit.most} left`,
  );
  return texts.length > 0 && hint(`${texts.join(". ")}.`, "hint meters");
}

function shortcuts() {
  const suggesting = () => {
    const before = letterText();
    change(suggest);
    hand = { ...emptyHand(), why: letterText() === before ? "There is nothing to suggest" : "" };
  };
  const hasOffers = [DATA.unitOrders, DATA.targets, DATA.picks, WARES].some((some) => some.length);
  const idle = counters(unitsInPlay().filter(isIdle)).length;
  return row(
    hasOffers && !DATA.isOpen && small("Suggest", "Suggest", suggesting),
    idle > 0 && !DATA.isOpen && small(`Next unit (${idle} without orders)`, "Next unit", takeUpNext),
  );
}

function tray() {
  const units = offTheMap();
  const left = units.filter((unit) => !orderOf(unit.id));
  if (!units.length) return [];
  const boxes = [...new Set(left.map((unit) => unit.place))];
  const pick = (ids) => (chosen) => {
    const taken = chosen.filter((id) => ids.includes(id));
    takeUp(taken, "", "");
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
  const left = DATA.shop.budget - spentInShop();
  const offer = (ware) => {
    const buy = (count) => change(({ bought }) => (bought[ware.line] = count));
    return html(
      "div",
      { class: "row ware" },
      howMany(ware.label, countOf(ware), mostOf(ware), buy),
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
  const choose = (number) => doing(() => chooseAnswer(draft.answer === number ? 0 : number));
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

function sentOrders() {
  return unitOrderGroups().map(({ text, offer, units }, n, all) => {
    const pick = () => {
      const here = unitsInPlay().filter((unit) => units.includes(unit.id));
      takeUp(
        here.map((unit) => unit.id),
        (here.length && shownAt(here[0])) || "",
        "",
      );
      bringIntoSight(hand.hex ? [hand.hex] : []);
    };
    const remove = () => {
      change(() => cancel(units));
      hand = emptyHand();
    };
    return [
      row(
        button(text || `${offer.verb} ${spelt(units)}`, doing(pick), { class: "line" }),
        all.length > 1 && [
          small("\u2191", "Earlier", () => shiftOrders(n, -1), n === 0),
          small("\u2193", "Later", () => shiftOrders(n, 1), n === all.length - 1),
        ],
        remover("Remove this order", remove),
      ),
      takeNotes(unitOrderAlerts(units)),
    ];
  });
}

function opening() {
  if (DATA.answers.length) return "Click an answer, here or on the map, or type your own.";
  if (DATA.picks.length) return "Click an order to put it in the letter.";
  if (DATA.targets.length && (DATA.movesFirst || DATA.units.some((unit) => unit.count))) {
    return "Click your forces to move them. Then click a hex with a red rim to attack it.";
  }
  if (DATA.isOpen) return "Drag any counter to its hex. Click one to flip or remove it.";
  if (DATA.targets.length) return "Click a hex with a red rim to attack it.";
  if (offTheMap().length) return "Click a unit, here or on the map, to see where it can go.";
  if (WARES.length) return "Choose how many of each to start.";
  return DATA.unitOrders.length
    ? "Click one of your units to see where it can go."
    : "There is nothing to order, so the letter is ready as it is.";
}

// Returns a function that gives the focus back to the same control, once it has been made again.
function holdFocus() {
  const controls = () => [...byId("work").querySelectorAll("button, select")];
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.dataset.chip ?? control.textContent;
  const [held, before] = [document.activeElement, controls()];
  if (!before.includes(held)) return () => {};
  const rank = before.filter((other) => nameOf(other) === nameOf(held)).indexOf(held);
  return () => {
    const now = controls().filter((control) => !control.disabled);
    const alike = now.filter((control) => nameOf(control) === nameOf(held));
    const next = alike[rank] ?? lastOf(alike) ?? now[before.indexOf(held)] ?? lastOf(now);
    next?.focus({ preventScroll: true });
  };
}

function show() {
  const isEmpty = !hand.hex && !hand.units.length;
  const [scrolled, refocus] = [document.querySelector(".tray")?.scrollTop, holdFocus()];
  const alerts = () => [...document.querySelectorAll("#work .alert")];
  const before = alerts().map((alert) => alert.textContent);
  const work = [
    shortcuts(),
    hand.why && hint(`${hand.why}.`, "warning"),
    hand.why && hand.swap && row(swapButton(hand.swap)),
    isEmpty && hint(opening()),
    answers(),
    picks(),
    hand.hex && !openAttack() && stackHere(),
    hand.units.length > 0 && unitOrdersInHand(),
    meters(),
    draft.attacks.length > 0 && [
      html("h2", {}, "Attacks, in order"),
      draft.attacks.map(attackItem),
    ],
    tray(),
    !DATA.answers.length && owedList(),
    shop(),
    draft.sent.length > 0 && [html("h2", {}, "Orders"), sentOrders()],
    isEmpty && DATA.typed && hint(DATA.typed),
  ];
  byId("work").replaceChildren(...html("div", {}, work).childNodes);
  if (scrolled) document.querySelector(".tray")?.scrollTo(0, scrolled);
  refocus();
  const busy = [".clause.editing", ".editing > .row", "#hand"]
    .map((selector) => document.querySelector(selector))
    .find(Boolean);
  busy?.scrollIntoView({ block: "nearest" });
  // One that this click brought on must be seen, however long the panel is.
  const alike = grouped(alerts(), (alert) => alert.textContent);
  const countBefore = ({ textContent }) => before.filter((text) => text === textContent).length;
  const fresh = alike.find((some) => some.length > countBefore(some[0]));
  if (fresh) lastOf(fresh).scrollIntoView({ block: "nearest" });
  if (byId("typed").value !== draft.typed) byId("typed").value = draft.typed;
  showSwitches();
  showLetter();
  drawBoard();
}

const READY = html("p", { id: "ready", role: "status" });
byId("said").before(READY);

function showLetter() {
  const text = letterText();
  byId("letter").textContent = text;
  const alerts = [...letterAlerts(), ...widthAlerts(text)];
  byId("alerts").replaceChildren(...alerts.map(({ message, order }) => takeNote(message, order)));
  const [first, ...others] = owed();
  const more = others.length ? `, and ${others.length} more` : "";
  const untyped = DATA.isOpen && !draft.sent.length ? "The letter is empty." : "Ready to send.";
  const ready = draft.typed.trim() ? "Ready, if the typed orders are legal." : untyped;
  READY.replaceChildren(first ? `Not ready. ${first.text}${more}.` : ready);
  READY.className = first ? "warning" : "hint";
  byId("mail").href = mailLink(text).href;
  checkSoon();
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  byId("said").textContent = isKept || DATA.live
    ? ""
    : "This browser keeps nothing: save your letter before you close it.";
}
