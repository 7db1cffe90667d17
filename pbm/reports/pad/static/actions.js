// What a click does.

const handUnitOrders = (verb) =>
  hand.units.map((id) => UNITS.get(id).unitOrders.find((unitOrder) => unitOrder.verb === verb));

// The orders that every unit in hand could be given.
function handVerbs() {
  const offered = hand.units.length ? UNITS.get(hand.units[0]).unitOrders : [];
  const verbs = offered.map(({ verb }) => verb);
  return verbs.filter((verb) => handUnitOrders(verb).every(Boolean));
}

const openAttack = () => draft.attacks[hand.attack];
const openLine = () => openAttack()?.clauses[hand.clause];

// The places that would finish, or carry on, what is in hand.
function clickable() {
  const line = openLine();
  if (line) return nextHexes(openAttack(), targetOf(openAttack()).clauses[line.clause], line.path);
  if (!hand.verb) return [];
  const [first, ...others] = handUnitOrders(hand.verb).map(({ places }) => new Set(places));
  return [...first].filter((place) => others.every((places) => places.has(place)));
}

// Those of them that would bring on an alert.
function graveHexes() {
  const unitOrders = hand.verb ? handUnitOrders(hand.verb) : [];
  return clickable().filter((place) => unitOrders.some((each) => alertsAt(each, place).length));
}

function takeUp(units, hex = hand.hex) {
  const verb = hand.verb;
  hand = { ...emptyHand(), hex, units };
  const moving = handVerbs().filter((each) => handUnitOrders(each)[0].places.length);
  hand.verb = moving.includes(verb) ? verb : (moving[0] ?? "");
}

function cancel(edited, ids) {
  const parts = edited.sent.filter((o) => ids.includes(o.unit)).flatMap((o) => offerOf(o).becomes);
  edited.sent = edited.sent.filter(({ unit }) => !ids.includes(unit) && !parts.includes(unit));
  // One that attacks from where it is sent leaves its attack when it is sent elsewhere.
  const pieces = ids.filter((id) => DATA.movesFirst || UNITS.get(id).count);
  for (const attack of edited.attacks) attack.units = without(attack.units, pieces);
}

const offTheMap = () => unitsInPlay().filter((unit) => !unit.hex && unit.unitOrders.length);

function send(verb, place = "") {
  const units = hand.units;
  change((edited) => {
    cancel(edited, units);
    edited.sent.push(...units.map((unit) => ({ unit, verb, place })));
  });
  // The next unit of the same box comes to hand by itself.
  const first = UNITS.get(units[0]);
  const waiting = offTheMap().filter((unit) => !orderOf(unit.id) && unit.place === first.place);
  const next = waiting.find((unit) => unit.face >= first.face) ?? waiting[0];
  hand = emptyHand();
  if (!next || first.hex) return;
  takeUp(counterOf(next.id).slice(0, next.name === first.name ? units.length : 1));
}

function chooseVerb(verb) {
  if (handUnitOrders(verb)[0].places.length) hand.verb = verb;
  else send(verb);
  bringIntoSight(clickable().filter(isHex));
}

function beginAttack(target) {
  const { hex, label } = DATA.targets[target];
  if (!draft.attacks.some((attack) => attack.target === target)) {
    change(({ attacks }) => attacks.push({ target, label, units: [], boost: 0, clauses: [] }));
  }
  hand = { ...emptyHand(), hex, attack: draft.attacks.findIndex((a) => a.target === target) };
}

const freeFor = (attack) =>
  attackersOf(targetOf(attack)).filter((id) => [undefined, attack].includes(attackOf(id)));

function setAttackers(units) {
  change(() => (openAttack().units = units));
  hand.clause = null;
}

function shiftAttack(from, by) {
  change(({ attacks }) => attacks.splice(from + by, 0, ...attacks.splice(from, 1)));
  if (hand.attack === from) hand.attack += by;
  else if (hand.attack === from + by) hand.attack = from;
}

function newLine(attack, clause) {
  const taken = rivalLines(attack, clause).flatMap((line) => line.units);
  const units = grouped(without(clausesUnits(clause, attack), taken), fightingName);
  const isNaming = clause.line.includes("{units}") && clause.factor === 1;
  const named = isNaming ? units.slice(0, clause.suggested || 1).flat() : [];
  return { clause: clause.number, units: named, results: [], path: [] };
}

function nameUnits(attack, line, units) {
  change(() => {
    for (const rival of rivalLines(attack, clauseOf(attack, line))) {
      rival.units = without(rival.units, units);
    }
    line.units = units;
  });
}

function beginClause(clause) {
  change(() => openAttack().clauses.push(newLine(openAttack(), clause)));
  hand.clause = openAttack().clauses.length - 1;
}

function suggestClauses() {
  const attack = openAttack();
  change(() => {
    attack.clauses = attack.clauses.filter((line) => clauseText(attack, line));
    for (const clause of clausesFor(attack)) {
      if (!clause.suggested || linesOf(attack, clause).length) continue;
      const line = { ...newLine(attack, clause), path: clause.paths[0] ?? [] };
      if (clauseText(attack, line)) attack.clauses.push(line);
    }
  });
  hand.clause = null;
}

function extendPath(hex) {
  change(() => openLine().path.push(hex));
  const { line } = targetOf(openAttack()).clauses[openLine().clause];
  if (!clickable().length && !line.includes("{units}")) hand.clause = null;
}

function inspect(hex, id) {
  const targets = liveTargets().flatMap(([n, target]) => (target.hex === hex ? [n] : []));
  const here = unitsInPlay().filter((unit) => shownAt(unit) === hex && unit.unitOrders.length);
  const idle = here.find((unit) => !orderOf(unit.id)) ?? here[0];
  const unit = here.find((each) => each.id === id) ?? (targets.length ? undefined : idle);
  const ids = unit && counterOf(unit.id);
  if (unit && hand.hex === hex && hand.units.length) takeUp(toggledAll(hand.units, ids));
  else if (unit && !targets.length) takeUp(ids, hex);
  else if (targets.length === 1) beginAttack(targets[0]);
  else hand = { ...emptyHand(), hex };
}

function tap(hex, id) {
  const attack = openAttack();
  const isOwnStack = hex === hand.hex && hand.units.length;
  const joining = attack && id ? freeFor(attack).filter((free) => counterOf(id).includes(free)) : [];
  if (clickable().includes(hex) && !isOwnStack) {
    if (openLine()) extendPath(hex);
    else send(hand.verb, hex);
  } else if (joining.length) setAttackers(toggledAll(attack.units, joining));
  else if (hex) inspect(hex, id);
  else hand = emptyHand();
}
