// The unfinished letter, with its history, kept in the browser between visits.

const BLANK = { sent: [], attacks: [], bought: {}, picked: {}, switched: {}, typed: "", answer: 0 };
const MOST_UNDONE = 200;

let stored = null;
let draft = restore();
let isKept = true;
const past = [];
const future = [];

// What follows from the draft. `reckon` works it out again after each change.
let state = {};

// What the player has in hand. It is no part of the letter, and is not kept.
let hand = emptyHand();

function emptyHand() {
  return { hex: "", units: [], verb: "", attack: null, clause: null, mode: "", why: "" };
}

function restore() {
  try {
    stored = localStorage.getItem(DATA.store);
    // 0.1.0 stored an attack's clauses as riders.
    const text = (stored ?? (DATA.live?.draft || null))?.replace(/([{,]")rider(s?":)/g, "$1clause$2");
    const kept = { ...copyOf(BLANK), ...JSON.parse(text ?? "{}") };
    // Another release may have made the pad with other lists.
    const fits =
      kept.sent.every((order) => offerOf(order)) &&
      kept.attacks.every(({ units }) => units.every((id) => UNITS.has(id))) &&
      kept.attacks.every(({ target, label, clauses }) => {
        const found = DATA.targets[target];
        return found?.label === label && clauses.every(({ clause }) => found.clauses[clause]);
      });
    return fits ? kept : { ...copyOf(BLANK), typed: kept.typed };
  } catch {
    return copyOf(BLANK);
  }
}

function keep() {
  try {
    localStorage.setItem(DATA.store, JSON.stringify(draft));
    stored = JSON.stringify(draft);
  } catch {
    isKept = false;
  }
}

// Takes up what another tab has done since, and says whether there was anything.
function catchUp() {
  if (!isKept || localStorage.getItem(DATA.store) === stored) return false;
  past.push(JSON.stringify(draft));
  draft = restore();
  hand = emptyHand();
  reckon();
  return true;
}

function reckon() {
  state = { orders: new Map(draft.sent.map((order) => [order.unit, order])) };
  state.inPlay = whoIsInPlay();
  state.stacks = new Map(grouped(state.inPlay, shownAt).map((some) => [shownAt(some[0]), some]));
  state.able = new Map(
    grouped(
      state.inPlay.map(({ id }) => id),
      summedName,
    ).map((ids) => [summedName(ids[0]), ids]),
  );
  // A unit that has been sent elsewhere leaves its attack.
  for (const attack of draft.attacks) {
    const able = attackersOf(targetOf(attack));
    attack.units = attack.units.filter((id) => able.includes(id));
  }
  state.attacks = new Map(draft.attacks.flatMap((attack) => attack.units.map((id) => [id, attack])));
  Object.assign(state, audit());
}

function change(edit) {
  past.push(JSON.stringify(draft));
  past.splice(0, past.length - MOST_UNDONE);
  future.length = 0;
  edit(draft);
  reckon();
  keep();
}

function travel(from, to) {
  if (!from.length) return;
  to.push(JSON.stringify(draft));
  draft = JSON.parse(from.pop());
  hand = emptyHand();
  reckon();
  keep();
}

function offerOf(order) {
  return UNITS.get(order.unit)?.unitOrders.find((unitOrder) => unitOrder.verb === order.verb);
}

const orderOf = (id) => state.orders.get(id);
const attackOf = (id) => state.attacks.get(id);
const targetOf = (attack) => DATA.targets[attack.target];

const PARTS = new Set(DATA.unitOrders.flatMap(({ becomes }) => becomes ?? []));
const unitsInPlay = () => state.inPlay;
const unitsAt = (hex) => state.stacks.get(hex) ?? [];

// The units as the letter leaves them: one that is broken down gives way to its parts.
function whoIsInPlay() {
  const parts = new Set(draft.sent.flatMap((order) => offerOf(order).becomes));
  const isReplaced = (unit) => orderOf(unit.id) && offerOf(orderOf(unit.id)).becomes.length;
  return [...UNITS.values()].filter((u) => (PARTS.has(u.id) ? parts.has(u.id) : !isReplaced(u)));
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
  if (orderOf(id) && offerOf(orderOf(id)).spends) return "";
  return unit.count ? `${unit.label}-${shownAt(unit)}` : id;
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

const counterOf = (id) =>
  counters(PIECES.get(listedName(id)).map((piece) => UNITS.get(piece))).find((ids) =>
    ids.includes(id),
  );
