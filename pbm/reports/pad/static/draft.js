// The unfinished letter, with its history, kept in the browser between visits.

const SUGGESTED = DATA.suggested.length
  ? ["# Standing orders, to keep or delete:", ...DATA.suggested, ""].join("\n")
  : "";
const BLANK = { sent: [], attacks: [], bought: {}, picked: {}, typed: SUGGESTED, answer: 0 };
const MOST_UNDONE = 200;

let draft = restore();
let isKept = true;
const past = [];
const future = [];

// What the player has in hand. It is no part of the letter, and is not kept.
let hand = emptyHand();

function emptyHand() {
  return { hex: "", units: [], verb: "", attack: null, clause: null };
}

function restore() {
  try {
    // 0.1.0 stored an attack's clauses as riders.
    const stored = localStorage.getItem(DATA.store)?.replace(/([{,]")rider(s?":)/g, "$1clause$2");
    const kept = { ...structuredClone(BLANK), ...JSON.parse(stored ?? "{}") };
    // Another release may have made the pad with other lists.
    const fits =
      kept.sent.every((order) => offerOf(order)) &&
      kept.attacks.every(({ units }) => units.every((id) => UNITS.has(id))) &&
      kept.attacks.every(({ target, label, clauses }) => {
        const found = DATA.targets[target];
        return found?.label === label && clauses.every(({ clause }) => found.clauses[clause]);
      });
    return fits ? kept : { ...structuredClone(BLANK), typed: kept.typed };
  } catch {
    return structuredClone(BLANK);
  }
}

function keep() {
  try {
    localStorage.setItem(DATA.store, JSON.stringify(draft));
  } catch {
    isKept = false;
  }
}

function change(edit) {
  past.push(JSON.stringify(draft));
  past.splice(0, past.length - MOST_UNDONE);
  future.length = 0;
  edit(draft);
  keep();
}

function travel(from, to) {
  if (!from.length) return;
  to.push(JSON.stringify(draft));
  draft = JSON.parse(from.pop());
  hand = emptyHand();
  keep();
}

function offerOf(order) {
  return UNITS.get(order.unit)?.unitOrders.find((unitOrder) => unitOrder.verb === order.verb);
}

const orderOf = (id) => draft.sent.find((order) => order.unit === id);
const attackOf = (id) => draft.attacks.find((attack) => attack.units.includes(id));
const targetOf = (attack) => DATA.targets[attack.target];

// The units as the letter leaves them: one that is broken down gives way to its parts.
function unitsInPlay() {
  const parts = new Set(draft.sent.flatMap((order) => offerOf(order).becomes));
  const isReplaced = (unit) => orderOf(unit.id) && offerOf(orderOf(unit.id)).becomes.length;
  return [...UNITS.values()].filter((u) => (u.spare ? parts.has(u.id) : !isReplaced(u)));
}

function shownAt(unit) {
  const place = orderOf(unit.id)?.place;
  if (!place || offerOf(orderOf(unit.id)).stays) return unit.hex;
  return isHex(place) ? place : null;
}

const listedName = (id) => UNITS.get(id).name;

// What an attack calls a unit. A force goes by where it will be, and has no name if it is spent.
function fightingName(id) {
  const unit = UNITS.get(id);
  if (!unit.count) return id;
  return orderOf(id) && offerOf(orderOf(id)).spends ? "" : `${unit.label}-${shownAt(unit)}`;
}

// What a target's sums call it.
function summedName(id) {
  const order = DATA.movesFirst && orderOf(id);
  if (!order) return fightingName(id);
  return offerOf(order).spends ? "" : `${id}@${order.place}`;
}

// As a letter names them: the pieces of a force are counted.
function spelt(ids, nameOf = listedName) {
  const one = (some) => (UNITS.get(some[0]).count ? `${some.length}x` : "") + nameOf(some[0]);
  return grouped(ids, nameOf).map(one).join(" ");
}

// The pieces of a force that have the same order are one counter.
function counters(units) {
  const keyOf = ({ id, name }) => [name, orderOf(id)?.verb, orderOf(id)?.place].join();
  return grouped(units, keyOf).map((some) => some.map((unit) => unit.id));
}

const counterOf = (id) => counters(unitsInPlay()).find((ids) => ids.includes(id));
