// Which orders the letter can still take, and how each goes into the draft.
// Those that edit the draft are called inside `change`.

const offerFor = (id, verb) => offerOf({ unit: id, verb });

// The orders of these units, and of the parts into which they were broken down.
function ordersOf(ids) {
  const own = ids.map(orderOf).filter(Boolean);
  const parts = own.flatMap((order) => offerOf(order).becomes);
  return parts.length ? [...own, ...ordersOf(parts)] : own;
}

// Calls `ask` with a function that says why these units cannot all be given the order for a place.
function weighing(ids, verb, ask) {
  return lacking(ordersOf(ids).flatMap(orderFacts), () => {
    const offers = ids.map((id) => offerFor(id, verb));
    const reaches = offers.map((offer) => offer.route && reachOf(offer));
    const isInReach = (reach, n, place) =>
      !reach || (n ? reach.get(place)?.isShared : reach.has(place));
    return ask((place) => {
      if (place && !offers.every((offer) => offer.places.has(place))) return "It is out of reach";
      if (!reaches.every((reach, n) => isInReach(reach, n, place))) {
        return "Your other units are in the way, or have taken the road";
      }
      return objection(ids.flatMap((unit) => orderFacts({ unit, verb, place })));
    });
  });
}

const whyNot = (ids, verb, place = "") => weighing(ids, verb, (why) => why(place));

// Whether the order would be allowed if others left the hex later in the letter.
function isOnlyFull(ids, verb, place) {
  const facts = ids.flatMap((unit) => orderFacts({ unit, verb, place }));
  const isCrowd = ({ limit, key }) => key === place && limit.counts[0].isStanding && !limit.in_order;
  return lacking(ordersOf(ids).flatMap(orderFacts), () => {
    const broken = post(facts).filter(isBroken);
    post(facts, -1);
    return broken.length > 0 && broken.every(isCrowd);
  });
}

// An order that needs no place has the one place "".
const placesOf = (offer) => (offer.places.size ? [...offer.places] : [""]);
const openPlaces = (ids, verb) =>
  weighing(ids, verb, (why) => placesOf(offerFor(ids[0], verb)).filter((place) => !why(place)));
const firstOpen = (ids, verb, places) =>
  weighing(ids, verb, (why) => places.find((place) => !why(place)));
const isOnOffer = (ids, verb) => firstOpen(ids, verb, placesOf(offerFor(ids[0], verb))) !== undefined;

function cancel(ids) {
  draft.sent = without(draft.sent, ordersOf(ids));
  reckon();
}

function give(ids, verb, place = "") {
  // One that may only follow another goes after it.
  const inTurn = sortedBy(ids, (id) => ids.length > 1 && Number(!!whyNot([id], verb, place)));
  draft.sent = without(draft.sent, ordersOf(ids));
  draft.sent.push(...inTurn.map((unit) => ({ unit, verb, place })));
  reckon();
}

// Each unit goes as near as it can, by ways that bring on no alert which the goal itself does not.
function giveTowards(ids, verb, goal) {
  for (const id of sortedBy(ids, (each) => distance(UNITS.get(each).hex, goal))) {
    const offer = offerFor(id, verb) ?? UNITS.get(id).unitOrders.find(({ places }) => places.size);
    if (!offer) continue;
    const now = distance(UNITS.get(id).hex, goal);
    const isMeant = (place) => place === goal || !alertsAt(offer, place).length;
    const nearer = [...offer.places].filter((at) => distance(at, goal) < now && isMeant(at));
    const place = firstOpen(
      [id],
      offer.verb,
      sortedBy(nearer, (at) => distance(at, goal)),
    );
    if (place) give([id], offer.verb, place);
  }
}

const attackOn = (target) =>
  draft.attacks.find((attack) => attack.target === target) ?? {
    target,
    label: DATA.targets[target].label,
    units: [],
    boost: 0,
    clauses: [],
  };

// Why an attack cannot have these fields instead of its own.
const whyNotEdit = (attack, fields) =>
  lacking(attackFacts(attack), () => objection(attackFacts({ ...attack, ...fields })));

// As many of some items as the limits allow. `fieldsWith` gives the attack's fields with them.
function fitting(attack, kept, wanted, fieldsWith) {
  const taken = [...kept];
  for (const item of without(wanted, kept)) {
    if (!whyNotEdit(attack, fieldsWith([...taken, item]))) taken.push(item);
  }
  return taken;
}

const withUnits = (units) => ({ units });
const unengaged = (attack) =>
  attackersOf(targetOf(attack)).filter((id) => [undefined, attack].includes(attackOf(id)));
const canJoin = (attack, id) => !whyNotEdit(attack, { units: [...attack.units, id] });

// Its units, and those that could join them.
const freeFor = (attack) =>
  unengaged(attack).filter((id) => attack.units.includes(id) || canJoin(attack, id));

const boostsLeft = ({ boost }) => (boost?.most ?? 0) - sum(draft.attacks.map((one) => one.boost));

// The numbers of the targets that the letter attacks, or still could.
function liveTargets() {
  const isLive = (attack) => {
    if (draft.attacks.includes(attack)) return true;
    if (boostsLeft(targetOf(attack)) > 0) return !whyNotEdit(attack, { boost: 1 });
    const units = unengaged(attack);
    return units.some((id) => canJoin(attack, id)) && !isTooWeak({ ...attack, units });
  };
  state.live = state.live ?? [...DATA.targets.keys()].filter((n) => isLive(attackOn(n)));
  return state.live;
}

function setAttackers(attack, units) {
  const kept = attack.units.filter((id) => units.includes(id));
  const joined = fitting(attack, kept, units, withUnits);
  if (!draft.attacks.includes(attack)) draft.attacks.push(attack);
  attack.units = joined;
  reckon();
}

// The attack's lines with `line` put in. No rival line keeps a unit that it names.
function linesWith(attack, line, instead = line) {
  const rivals = rivalLines(attack, clauseOf(attack, line));
  const lines = attack.clauses.includes(instead) ? attack.clauses : [...attack.clauses, instead];
  const left = (other) => ({ ...other, units: without(other.units, line.units) });
  return lines.map((other) => (other === instead ? line : rivals.includes(other) ? left(other) : other));
}

// Of some units, those that a line has room for.
function namesFor(attack, line, wanted) {
  const kept = line.units.filter((id) => wanted.includes(id));
  const fieldsWith = (units) => ({ clauses: linesWith(attack, { ...line, units }, line) });
  return fitting(attack, kept, wanted, fieldsWith);
}

function newLine(attack, clause, path = []) {
  const line = { clause: clause.number, units: [], results: [], path };
  if (!clause.line.includes("{units}") || clause.factor !== 1) return line;
  const taken = rivalLines(attack, clause).flatMap((rival) => rival.units);
  const units = grouped(without(clausesUnits(clause, attack), taken), fightingName);
  return { ...line, units: namesFor(attack, line, units.slice(0, clause.suggested || 1).flat()) };
}

const canAdd = (attack, clause) =>
  !whyNotEdit(attack, { clauses: linesWith(attack, newLine(attack, clause)) });

const onwardHexes = (attack, line) =>
  nextHexes(attack, clauseOf(attack, line), line.path).filter((hex) => {
    const longer = { ...line, path: [...line.path, hex] };
    return !whyNotEdit(attack, { clauses: linesWith(attack, longer, line) });
  });

// Adds the lines that a sensible letter has.
function fillIn(attack) {
  attack.clauses = attack.clauses.filter((line) => clauseText(attack, line));
  reckon();
  for (const clause of clausesFor(attack)) {
    if (!clause.suggested || linesOf(attack, clause).length) continue;
    const line = newLine(attack, clause, [...(waysOn(attack, clause, [])[0] ?? [])]);
    const clauses = linesWith(attack, line);
    if (!clauseText(attack, line) || whyNotEdit(attack, { clauses })) continue;
    attack.clauses = clauses;
    reckon();
  }
}
