// Keeps the sums of the game's limits. engine/order_limits.py says what each field means.
// A letter is turned into facts, such as that a unit has a `rail` order to a hex, and each limit
// counts some of them.

const LIMITS = DATA.limits.map((limit) => {
  const unpacked = ([verbs, amounts, places, isStanding]) => ({
    verbs,
    amounts: DATA.places[amounts],
    places: places === null ? null : shelved(places),
    isStanding,
  });
  const rooms = new Map(Object.entries(DATA.places[limit.rooms]));
  const [counts, when] = [limit.counts.map(unpacked), limit.when.map(unpacked)];
  return { ...limit, counts, when, rooms, tallies: new Map() };
});

// For each name, all that count it. `condition` is the count's place in `when`, or else -1.
const COUNTED = new Map();
for (const limit of LIMITS) {
  for (const count of [...limit.counts, ...limit.when]) {
    for (const [name, amount] of Object.entries(count.amounts)) {
      if (!COUNTED.has(name)) COUNTED.set(name, []);
      COUNTED.get(name).push({ limit, count, amount, condition: limit.when.indexOf(count) });
    }
  }
}

const stands = (unit, place, verb, by) =>
  isHex(place) ? [{ name: unit.name, place, verb, by, isStanding: true }] : [];

function orderFacts(order) {
  const [unit, offer, { verb, place }] = [UNITS.get(order.unit), offerOf(order), order];
  const goes = place && !offer.stays;
  const parts = offer.becomes.map((id) => UNITS.get(id));
  return [
    { name: unit.name, place, verb, by: 1, isStanding: false },
    ...(goes || parts.length ? stands(unit, unit.hex, verb, -1) : []),
    ...(goes ? stands(unit, place, verb, 1) : []),
    ...parts.flatMap((part) => stands(part, part.hex, verb, 1)),
  ];
}

function attackFacts(attack) {
  if (!attack.units.length && !attack.boost) return [];
  const { verb, label, hex } = targetOf(attack);
  const fact = (name, how, place) => ({ name, place, verb: how, by: 1, isStanding: false });
  const ofUnit = ({ name }, from) => [
    ...[verb, label].map((how) => fact(name, how, hex)),
    ...["from", `from ${label}`].map((how) => fact(name, how, from)),
  ];
  const lines = attack.clauses.filter((line) => clauseText(attack, line));
  const alike = grouped(lines, (line) => [line.clause, lastOf(line.path)].join());
  const ofLines = (some) => {
    const [how, goal] = [clauseOf(attack, some[0]).label, lastOf(some[0].path) ?? hex];
    const ids = new Set(some.flatMap((line) => namedIn(attack, line)));
    return [
      ...some.map(() => fact(how, "added", hex)),
      ...[...ids].map((id) => fact(listedName(id), how, goal)),
    ];
  };
  return [
    fact(label, "opened", hex),
    ...attack.units.map((id) => UNITS.get(id)).flatMap((unit) => ofUnit(unit, shownAt(unit))),
    ...alike.flatMap(ofLines),
  ];
}

function tallyAt(limit, key) {
  if (!limit.tallies.has(key)) {
    const conditions = limit.when.map(() => 0);
    limit.tallies.set(key, { limit, key, total: 0, shares: new Map(), conditions, strains: 0 });
  }
  return limit.tallies.get(key);
}

function isCounted({ verbs, places, isStanding }, fact) {
  if (isStanding !== fact.isStanding || (places && !places.has(fact.place))) return false;
  return verbs.includes(fact.verb) || (isStanding && (!verbs.length || !fact.verb));
}

// Adds facts to the sums, or with a `sign` of -1 takes them back.
// Returns the tallies that they bring nearer to a limit.
function post(facts, sign = 1) {
  const strained = [];
  for (const fact of facts) {
    for (const { limit, count, amount, condition } of COUNTED.get(fact.name) ?? []) {
      if (!isCounted(count, fact)) continue;
      const [tally, more] = [tallyAt(limit, limit.by_hex ? fact.place : ""), amount * fact.by];
      if (condition >= 0) tally.conditions[condition] += sign * more;
      else tally.total += sign * more;
      if (condition < 0 && limit.lot > 1) {
        tally.shares.set(fact.place, (tally.shares.get(fact.place) ?? 0) + sign * more);
      }
      const isStrain = condition >= 0 || limit.most !== null ? more >= 0 : more < 0;
      if (fact.verb && isStrain && (more || fact.by > 0)) {
        tally.strains += sign;
        strained.push(tally);
      }
    }
  }
  return strained;
}

function totalOf({ limit, key, total, shares }) {
  if (limit.lot > 1) return sum([...shares.values()].map((n) => Math.ceil(n / limit.lot)));
  if (!limit.radius) return total;
  const near = [...limit.tallies.values()].filter((at) => distance(at.key, key) <= limit.radius);
  return sum(near.map((tally) => tally.total));
}

const roomOf = ({ limit, key }) => limit.rooms.get(key) ?? limit.most;
const holds = (tally) => tally.conditions.every((count) => count > 0);

// A hex that was too full already is no fault of a letter that adds nothing to it.
const isOver = (tally) =>
  tally.limit.most !== null && tally.strains > 0 && holds(tally) && totalOf(tally) > roomOf(tally);
const isShort = (tally) =>
  tally.limit.least !== null && holds(tally) && totalOf(tally) < tally.limit.least;

// A shortfall stops an order only if no later one could make it up.
const isBroken = (tally) => isOver(tally) || (tally.limit.in_order && isShort(tally));

function worded(tally) {
  const blanks = { hex: named(tally.key), short: tally.limit.least - totalOf(tally) };
  return tally.limit.message.replace(/\{(hex|short)\}/g, (_, name) => blanks[name]);
}

// Why these facts cannot be added to the letter; empty if they can.
function objection(facts) {
  const broken = post(facts).find(isBroken);
  const why = broken ? worded(broken) : "";
  post(facts, -1);
  return why;
}

// Asks something of the sums as they would be without these facts.
function lacking(facts, ask) {
  post(facts, -1);
  const answer = ask();
  post(facts);
  return answer;
}

// Plays the draft into the sums, order by order. `steps` holds each with any fault that it has.
function audit() {
  for (const limit of LIMITS) limit.tallies.clear();
  for (const limit of LIMITS) if (!limit.by_hex) tallyAt(limit, "");
  const present = [...UNITS.values()].filter(({ id }) => !PARTS.has(id));
  post(present.flatMap((unit) => stands(unit, unit.hex, "", 1)));
  const [steps, gates] = [[], new Map()];
  const play = (step, facts, fault = "") => {
    const strained = post(facts);
    const broken = strained.find((tally) => tally.limit.in_order && isBroken(tally));
    steps.push({ ...step, strained, fault: fault || (broken ? worded(broken) : "") });
  };
  for (const order of sortedBy(draft.sent, (each) => Number(!!offerOf(each).is_last))) {
    const offer = offerOf(order);
    const way = offer.route && reachOf(offer, order.place).get(order.place);
    if (way?.gate) gates.set(order.unit, way.gate);
    const isBarred = offer.route ? !way : order.place && !offer.places.has(order.place);
    play({ order }, orderFacts(order), isBarred && `${order.unit} no longer reaches ${order.place}`);
  }
  for (const attack of draft.attacks) play({ attack }, attackFacts(attack));
  return { steps, gates };
}
