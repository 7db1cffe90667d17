// What a click does.

const handUnitOrders = (verb) => hand.units.map((id) => offerFor(id, verb));

// The orders that every unit in hand could be given, whatever the letter holds.
function handVerbs() {
  const offered = hand.units.length ? UNITS.get(hand.units[0]).unitOrders : [];
  return offered.map(({ verb }) => verb).filter((verb) => handUnitOrders(verb).every(Boolean));
}

const openAttack = () => draft.attacks[hand.attack];
const openLine = () => openAttack()?.clauses[hand.clause];

// The places that would finish, or carry on, what is in hand.
function clickable() {
  if (openLine()) return onwardHexes(openAttack(), openLine());
  if (!hand.verb || hand.mode) return [];
  const key = [hand.verb, ...hand.units].join();
  if (state.open?.key !== key) state.open = { key, places: openPlaces(hand.units, hand.verb) };
  return state.open.places;
}

// Those of them that would bring on an alert.
function graveHexes() {
  const alerts = (hand.verb ? handUnitOrders(hand.verb) : []).flatMap((offer) => offer.alerts);
  const grave = new Set(alerts.flatMap(({ only }) => (only.length ? only : clickable())));
  return clickable().filter((place) => grave.has(place));
}

function takeUp(units, hex = hand.hex, mode = hand.mode) {
  const verb = hand.verb;
  hand = { ...emptyHand(), hex, units, mode };
  const moving = handVerbs().filter((each) => handUnitOrders(each)[0].places.size);
  const preferred = moving.includes(verb) ? [verb, ...moving] : moving;
  hand.verb = (mode ? moving[0] : preferred.find((each) => isOnOffer(units, each))) ?? moving[0] ?? "";
}

const offTheMap = () => unitsInPlay().filter((unit) => !unit.hex && unit.unitOrders.length);
const orderable = (hex) => unitsAt(hex).filter((unit) => unit.unitOrders.length);
const isIdle = (unit) => unit.unitOrders.length > 0 && !orderOf(unit.id) && !attackOf(unit.id);

function send(verb, place = "") {
  const units = hand.units;
  change(() => give(units, verb, place));
  // The next unit of the same box comes to hand by itself.
  const first = UNITS.get(units[0]);
  const waiting = offTheMap().filter((unit) => isIdle(unit) && unit.place === first.place);
  const next = waiting.find((unit) => unit.face >= first.face) ?? waiting[0];
  hand = { ...emptyHand(), verb };
  if (!next || first.hex) hand = emptyHand();
  else takeUp(counterOf(next.id).slice(0, next.name === first.name ? units.length : 1));
}

function sendTowards(goal) {
  const { units, verb } = hand;
  const before = units.map(orderOf);
  change(() => giveTowards(units, verb, goal));
  const left = units.filter((id, n) => orderOf(id) === before[n]);
  if (left.length < units.length) hand = emptyHand();
  if (left.length) hand.why = `${spelt(left)} can get no nearer to ${named(goal)}`;
}

function chooseVerb(verb) {
  if (handUnitOrders(verb)[0].places.size) hand = { ...hand, verb, why: "" };
  else send(verb);
  bringIntoSight(clickable().filter(isHex));
}

// The next counter without an order, in the order of the roster.
let lastVisited = -1;
function takeUpNext() {
  const idle = unitsInPlay().filter(isIdle);
  const next = idle.find((unit) => unit.face > lastVisited) ?? idle[0];
  lastVisited = next.face;
  hand = emptyHand();
  takeUp(counterOf(next.id), next.hex ?? "");
  bringIntoSight(next.hex ? [next.hex] : clickable().filter(isHex));
}

// Moves a line of unit orders past its neighbour.
function shiftOrders(from, by) {
  const lines = unitOrderGroups().map(({ units }) => units.map(orderOf));
  lines.splice(from + by, 0, ...lines.splice(from, 1));
  const sent = lines.flat();
  // The parts of a unit come after the order that makes them.
  const isEarly = (order, n) =>
    sent.slice(n).some((later) => offerOf(later).becomes.includes(order.unit));
  if (!sent.some(isEarly)) change(() => (draft.sent = sent));
}

function beginAttack(target) {
  const attack = attackOn(target);
  if (!draft.attacks.includes(attack)) change(({ attacks }) => attacks.push(attack));
  hand = { ...emptyHand(), hex: targetOf(attack).hex, attack: draft.attacks.indexOf(attack) };
}

function chooseAttackers(units) {
  change(() => setAttackers(openAttack(), units));
  hand.clause = null;
}

function shiftAttack(from, by) {
  change(({ attacks }) => attacks.splice(from + by, 0, ...attacks.splice(from, 1)));
  if (hand.attack === from) hand.attack += by;
  else if (hand.attack === from + by) hand.attack = from;
}

function nameUnits(attack, line, wanted) {
  const units = namesFor(attack, line, wanted);
  change(() => (attack.clauses = linesWith(attack, { ...line, units }, line)));
}

function beginClause(clause) {
  const attack = openAttack();
  change(() => (attack.clauses = linesWith(attack, newLine(attack, clause))));
  hand.clause = attack.clauses.length - 1;
}

function extendPath(hex) {
  change(() => openLine().path.push(hex));
  const { line } = clauseOf(openAttack(), openLine());
  if (!clickable().length && !line.includes("{units}")) hand.clause = null;
}

const chooseAnswer = (number) => change(() => (draft.answer = number));

// The numbers of the answers that a click on a hex, or on a counter in it, could mean.
function answersAt(hex, id) {
  const numbers = DATA.trails.flatMap((trail, n) => (lastOf(trail) === hex ? [n + 1] : []));
  const names = (n) => DATA.answers[n - 1].flatMap(wordsOf).map((w) => w.replace(/^\d+x/, ""));
  const naming = numbers.filter((n) => id && names(n).includes(listedName(id)));
  return naming.length ? naming : numbers;
}

function inspect(hex, id) {
  const targets = liveTargets().filter((n) => DATA.targets[n].hex === hex);
  const here = orderable(hex);
  const idle = here.find((unit) => !orderOf(unit.id)) ?? here[0];
  const unit = here.find((each) => each.id === id) ?? (targets.length ? undefined : idle);
  const ids = unit && (isFar() ? here.map((each) => each.id) : counterOf(unit.id));
  if (unit && hand.hex === hex && hand.units.length) takeUp(toggledAll(hand.units, ids));
  else if (unit && !targets.length) takeUp(ids, hex);
  else if (targets.length === 1) beginAttack(targets[0]);
  else hand = { ...emptyHand(), hex };
}

function gather(hex) {
  const here = orderable(hex).map((unit) => unit.id);
  const movers = here.filter((id) => !hand.verb || offerFor(id, hand.verb));
  takeUp(toggledAll(hand.units, movers), "", "gather");
}

function tap(hex, id, { shiftKey }) {
  const [attack, answers] = [openAttack(), answersAt(hex, id)];
  const isOwnStack = hex === hand.hex && hand.units.length;
  const joining = attack && id ? freeFor(attack).filter((free) => counterOf(id).includes(free)) : [];
  const isOffered = hand.verb && handUnitOrders(hand.verb).every(({ places }) => places.has(hex));
  if (!hex) hand = emptyHand();
  else if (answers.length) chooseAnswer(answers[answers.indexOf(draft.answer) + 1] ?? answers[0]);
  else if ((shiftKey || hand.mode === "gather") && orderable(hex).length) gather(hex);
  else if (hand.mode && hand.units.length) sendTowards(hex);
  else if (clickable().includes(hex) && !isOwnStack) {
    if (openLine()) extendPath(hex);
    else send(hand.verb, hex);
  } else if (joining.length) chooseAttackers(toggledAll(attack.units, joining));
  else if (isOffered && !isOwnStack) refuse(hex, id);
  else if (hand.verb && !hasBusinessAt(hex)) hand.why = whyUnmarked(hex);
  else inspect(hex, id);
}

const hasBusinessAt = (hex) =>
  orderable(hex).length > 0 || liveTargets().some((n) => DATA.targets[n].hex === hex);

function whyUnmarked(hex) {
  const foes = unitsAt(hex).filter(({ side }) => side !== DATA.side);
  const listed = counters(foes).map((ids) => `${spelt(ids)} ${UNITS.get(ids[0]).what}`);
  if (foes.length) return `${named(hex)} is held by ${listed.join(", ")}`;
  const isPlaced = hand.units.every((id) => UNITS.get(id).hex);
  const why = isPlaced ? "is out of reach, or closed" : "is not among the places open";
  return `${named(hex)} ${why} to ${spelt(hand.units)}`;
}

// Says why a hex in reach is not marked. One that is only full can be had by a change of places.
function refuse(hex, id) {
  const { units, verb } = hand;
  const why = whyNot(units, verb, hex);
  const swap = orderable(hex).length > 0 && isOnlyFull(units, verb, hex) && { units, verb, hex };
  if (hasBusinessAt(hex)) inspect(hex, id);
  Object.assign(hand, { why, swap });
}

function swapIn({ units, verb, hex }) {
  change(() => give(units, verb, hex));
}
