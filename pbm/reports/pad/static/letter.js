// Writes the draft out as a letter.

// Null if a blank that the line needs is empty.
function fill(line, blanks) {
  const isEmpty = (text) => [...text.matchAll(/\{(\w+)\}/g)].some(([, name]) => !blanks[name]);
  const kept = line.replace(/\[(.*?)\]/g, (_, words) => (isEmpty(words) ? "" : words));
  if (isEmpty(kept)) return null;
  return kept
    .replace(/\{(\w+)\}/g, (_, name) => blanks[name])
    .replace(/ +/g, " ")
    .trim();
}

// The draft's unit orders as the letter has them, in lines. Units that are given the same order one
// after the other share a line.
function unitOrderGroups() {
  const groups = [];
  for (const order of sortedBy(draft.sent, (each) => Number(!!offerOf(each).is_last))) {
    const offer = offerOf(order);
    const via = state.gates.get(order.unit) ?? offer.via[order.place];
    const hex = [via, order.place].filter(Boolean).join(" ");
    const rivals = offer.gathers ? groups : groups.slice(-1);
    const group = rivals.find((other) => other.offer.line === offer.line && other.hex === hex);
    if (group) group.units.push(order.unit);
    else groups.push({ offer, hex, place: order.place, units: [order.unit] });
  }
  for (const group of groups) {
    group.text = fill(group.offer.line, { hex: group.hex, units: spelt(group.units) });
  }
  return groups;
}

function unitOrderLines() {
  const groups = unitOrderGroups().filter(({ text }) => text);
  const under = ({ offer, place }) =>
    groups.filter((other) => other.offer.under === offer.verb && other.place === place);
  return groups
    .filter(({ offer }) => !offer.under)
    .flatMap((group) => [group.text, ...under(group).map(({ text }) => `  ${text}`)]);
}

function clauseText(attack, line) {
  const clause = targetOf(attack).clauses[line.clause];
  if (!clausesFor(attack).some(({ number }) => number === line.clause)) return null;
  // The path that it followed may have been taken back.
  if (clause.along && !nextHexes(attack, clause, []).includes(line.path[0])) return null;
  return fill(clause.line, {
    units: spelt(namedIn(attack, line), fightingName),
    party: spelt(clausesUnits(clause, attack), fightingName),
    path: line.path.join(" "),
    results: line.results.join(" "),
  });
}

function attackLines(attack) {
  const units = spelt(attack.units, fightingName);
  const head = fill(targetOf(attack).line, { units, boost: attack.boost });
  if (!head || !(attack.units.length || attack.boost)) return [];
  const lines = sortedBy(attack.clauses, (line) => line.clause);
  const texts = lines.map((line) => clauseText(attack, line));
  // Two parts of a force can read alike, and are no repetition.
  const isNew = (text, n) => texts.indexOf(text) === n || clauseOf(attack, lines[n]).sole;
  return [head, ...texts.filter((text, n) => text && isNew(text, n)).map((text) => `  ${text}`)];
}

const WARES = DATA.shop?.wares ?? [];

const isSwitchedOn = ({ line, isOn }) => draft.switched[line] ?? isOn;

// Only what differs from the orders on file.
const standingLines = () =>
  DATA.switches
    .map((one) => (isSwitchedOn(one) ? !one.cancel && one.line : one.cancel))
    .filter(Boolean);

function letterText() {
  const clicked = [
    ...(draft.answer ? [`answer ${draft.answer}`] : []),
    ...Object.values(draft.picked).filter(Boolean),
    ...unitOrderLines(),
    ...draft.attacks.flatMap(attackLines),
    ...WARES.map(({ line }) => fill(line, { count: draft.bought[line] })).filter(Boolean),
  ];
  if (DATA.isOpen) return [...DATA.envelope, "", ...clicked, "", draft.typed, "end", ""].join("\n");
  const typed = draft.typed.split("\n").filter((line) => line.trim());
  // Standing orders and later phases leave this phase without an order.
  const first = typed.find((line) => !/^\s*(#|standing\b|note\b)/i.test(line)) ?? "phase";
  const pass = !clicked.length && /^\s*phase\b/i.test(first) ? ["pass"] : [];
  const lines = folded([...clicked, ...pass, ...standingLines(), ...typed]);
  return [...DATA.envelope, "", ...lines, "end", ""].join("\n");
}

const LONGEST_LINK = 1800;

// Null if the letter is too long for some mail programs to take from a link.
function mailLink(text) {
  const address = encodeURIComponent(DATA.address).replace("%40", "@");
  const start = `mailto:${address}?subject=${encodeURIComponent(DATA.subject)}`;
  const body = encodeURIComponent(text.replace(/\p{Cs}/gu, "\ufffd").replace(/\n/g, "\r\n"));
  const isWhole = start.length + body.length < LONGEST_LINK;
  return { href: isWhole ? `${start}&body=${body}` : start, isWhole };
}
