// Lists what must be done before the letter is ready. Each item has a `mend` that does it.

function removal({ order, attack }) {
  if (order) return () => cancel([order.unit]);
  return () => {
    draft.attacks = without(draft.attacks, [attack]);
    reckon();
  };
}

// Takes back the last order that strained a limit.
function takingBack(tally) {
  const step = lastOf(state.steps.filter(({ strained }) => strained.includes(tally)));
  return step && removal(step);
}

// Sends a unit that has no order from a hex that is too full to the nearest with room.
function makingRoom({ limit, key }) {
  const [{ isStanding, amounts }] = limit.counts;
  const staying = isStanding ? unitsAt(key).filter((u) => isIdle(u) && amounts[u.name] > 0) : [];
  for (const { id, unitOrders } of staying) {
    for (const offer of unitOrders.filter(({ stays }) => !stays)) {
      const harmless = [...offer.places].filter((at) => isHex(at) && !alertsAt(offer, at).length);
      const nearest = sortedBy(harmless, (at) => distance(key, at));
      const place = firstOpen([id], offer.verb, nearest);
      if (place) return () => give([id], offer.verb, place);
    }
  }
  return null;
}

// Whether these facts, in place of those, would add to the tally.
function helps(tally, facts, instead) {
  const before = totalOf(tally);
  return lacking(instead, () => {
    post(facts);
    const after = totalOf(tally);
    post(facts, -1);
    return after > before;
  });
}

// The edits by which one unit would add to a tally that is short.
function* editsBy(id, count, tally) {
  const [unit, own] = [UNITS.get(id), ordersOf([id]).flatMap(orderFacts)];
  const { by_hex: byHex, radius } = tally.limit;
  const isWanted = (place) =>
    (!count.places || count.places.has(place)) &&
    (!byHex || place === tally.key || distance(place, tally.key) <= radius);
  if (count.isStanding && own.length && helps(tally, [], own)) {
    const isStaying = ({ isStanding, by }) => isStanding && by < 0;
    const back = own.filter(isStaying).map((fact) => ({ ...fact, by: 1 }));
    if (!objection(back)) yield () => cancel([id]);
  }
  for (const offer of unit.unitOrders) {
    if (count.verbs.length ? !count.verbs.includes(offer.verb) : offer.stays) continue;
    const gain = (place) => helps(tally, orderFacts({ unit: id, verb: offer.verb, place }), own);
    const cost = (place) => distance(unit.hex, place) + 1000 * alertsAt(offer, place).length;
    const places = sortedBy(placesOf(offer).filter(isWanted), cost);
    const place = places.length && gain(places[0]) ? firstOpen([id], offer.verb, places) : undefined;
    if (place !== undefined) yield () => give([id], offer.verb, place);
  }
  if (count.isStanding || attackOf(id)) return;
  const attacks = [...DATA.targets.keys()].map(attackOn);
  for (const attack of sortedBy(attacks, ({ units }) => -units.length)) {
    const { verb, label, hex } = targetOf(attack);
    const isMeant = isWanted(hex) && [verb, label].some((how) => count.verbs.includes(how));
    if (isMeant && unengaged(attack).includes(id) && canJoin(attack, id)) {
      yield () => setAttackers(attack, [...attack.units, id]);
    }
  }
}

// The first edit that would add to a tally. Units without an order are tried first.
function makingUp(tally) {
  const isInPlay = new Set(unitsInPlay().map(({ id }) => id));
  const { counts, if_able: isExcusable } = tally.limit;
  for (const count of isExcusable ? counts.slice(0, 1) : counts) {
    const ids = Object.keys(count.amounts).flatMap((name) => PIECES.get(name) ?? []);
    for (const id of sortedBy(ids, (each) => Number(!!orderOf(each)))) {
      const edit = isInPlay.has(id) && editsBy(id, count, tally).next().value;
      if (edit) return edit;
    }
  }
  return null;
}

function owedFor(tally) {
  const item = { text: worded(tally), tally };
  const [name] = Object.keys(tally.limit.counts[0].amounts);
  const hex = isHex(tally.key) ? tally.key : tally.limit.least === 1 && LISTED.get(name)?.hex;
  if (isOver(tally)) return { ...item, hex, mend: () => (makingRoom(tally) ?? takingBack(tally))?.() };
  if (tally.limit.if_able && !makingUp(tally)) return [];
  return { ...item, hex, mend: () => (makingUp(tally) ?? takingBack(tally))?.() };
}

function whatIsOwed() {
  const isUnanswered = DATA.answers.length && !draft.answer && !draft.typed.trim();
  const question = { text: "Choose an answer", mend: () => (draft.answer = 1) };
  const faulty = state.steps.filter(({ fault }) => fault);
  const weak = draft.attacks.filter(isTooWeak).map((attack) => ({
    attack,
    fault: `${attack.label} is too weak: add to it, or remove it`,
  }));
  const steps = [...faulty, ...weak].map((step) => ({
    text: step.fault,
    hex: step.order?.place ?? targetOf(step.attack).hex,
    mend: removal(step),
  }));
  const tallies = LIMITS.filter((limit) => !limit.in_order).flatMap((limit) =>
    [...limit.tallies.values()].filter((tally) => isOver(tally) || isShort(tally)),
  );
  const items = [...(isUnanswered ? [question] : []), ...steps, ...tallies.flatMap(owedFor)];
  return grouped(items, ({ text }) => text).map(([first]) => first);
}

function owed() {
  state.owed = state.owed ?? whatIsOwed();
  return state.owed;
}

const MOST_MENDS = 1500;

// Mends the items that `isMeant` picks, again and again, until none is left or none can be.
function settle(isMeant = () => true) {
  const seen = new Set();
  const mends = (item) => {
    item.mend();
    reckon();
    const text = JSON.stringify(draft);
    return !seen.has(text) && seen.add(text);
  };
  for (let round = 0; round < MOST_MENDS; round++) {
    const item = owed().find(isMeant);
    if (!item || !mends(item)) return;
  }
}
