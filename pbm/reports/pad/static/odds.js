// Adds up the strengths that the game has given, and looks the total up in its table.

// Those that could attack each target, as the letter leaves them.
function attackersByTarget() {
  const able = grouped([...UNITS.keys()], summedName);
  const byName = new Map(able.map((ids) => [summedName(ids[0]), ids]));
  return (target) => target.sums.at(-1).attackers.flatMap(([name]) => byName.get(name) ?? []);
}

const attackersOf = (target) => attackersByTarget()(target);

// With their numbers. One that only a force could reach is left out until a force does.
function liveTargets() {
  const attackers = attackersByTarget();
  return [...DATA.targets.entries()].filter(([, t]) => t.boost || attackers(t).length);
}

// In the clause's order, which puts the likeliest first.
const clausesUnits = (clause, attack) =>
  clause.units.flatMap((name) => attack.units.filter((id) => fightingName(id) === name));

const clauseOf = (attack, line) => targetOf(attack).clauses[line.clause];
const namedIn = (attack, line) => line.units.filter((id) => attack.units.includes(id));

// The lines that cannot share a unit with one of this clause.
const rivalLines = (attack, { sole }) =>
  attack.clauses.filter((line) => sole && clauseOf(attack, line).sole === sole);

function figure(whole, scale) {
  return String(Math.round((100 * whole) / scale) / 100);
}

function sumOf(attack) {
  const target = targetOf(attack);
  const sums = target.sums.map((sum) => ({ ...sum, strengths: new Map(sum.attackers) }));
  const names = attack.units.map(summedName);
  return sums.find((sum) => names.every((name) => sum.strengths.has(name))) ?? sums.at(-1);
}

function strengthOf(attack, id) {
  const { clauses, sums } = targetOf(attack);
  const name = summedName(id);
  const strength = sumOf(attack).strengths.get(name) ?? new Map(sums.at(-1).attackers).get(name);
  const factors = attack.clauses.filter((line) => line.units.includes(id));
  return strength * Math.max(1, ...factors.map((line) => clauses[line.clause].factor));
}

// Each cause that moves the column, with how far.
function shiftsOf(attack) {
  const { shifts, clauses } = targetOf(attack);
  if (!shifts) return [];
  const total = attack.units.reduce((sum, id) => sum + shifts.ratings[summedName(id)], 0);
  const band = shifts.bands.findLast(([least, per]) => total * per >= least * attack.units.length);
  return [
    ...Object.entries(shifts.fixed),
    [shifts.quality, (band ?? shifts.bands[0])[2]],
    ...attack.clauses.map((line) => [clauses[line.clause].pool, clauses[line.clause].shift]),
  ].filter(([, by]) => by);
}

const signed = (number) => (number > 0 ? `+${number}` : `${number}`);

// One reading for each roll: the sum, the column, and how many faces give each result.
function prospects(attack) {
  const target = targetOf(attack);
  const boost = attack.boost * (target.boost?.strength ?? 0);
  const total = attack.units.reduce((sum, id) => sum + strengthOf(attack, id), boost);
  if (target.table === null || !total) return [];
  const { defenses } = sumOf(attack);
  const shifts = shiftsOf(attack);
  const shifted = shifts.map(([cause, by]) => `, ${signed(by)} for ${cause}`).join("");
  return (defenses.length ? defenses : [["", null]]).map(([label, defense]) => {
    const against = defense ?? target.scale;
    const table = DATA.tables[target.table];
    const reaches = ({ odds, difference }) =>
      odds
        ? total * odds[1] >= odds[0] * against
        : (total - against) * difference[1] >= difference[0] * target.scale;
    const reached = table.findLastIndex(reaches);
    const moved = shifts.reduce((sum, [, by]) => sum + by, reached);
    const column =
      reached < 0
        ? { label: "too weak to attack", cells: [] }
        : table[Math.min(Math.max(moved, 0), table.length - 1)];
    const results = new Map();
    for (const [result, isStandIn] of column.cells) {
      const seen = results.get(result) ?? { faces: 0, isStandIn: false };
      results.set(result, { faces: seen.faces + 1, isStandIn: seen.isStandIn || isStandIn });
    }
    const to = defense === null ? "" : ` to ${figure(defense, target.scale)}`;
    const sum = `${figure(total, target.scale)}${to}${shifted && `${shifted},`}`;
    return { label, sum, column: column.label, results, sides: column.cells.length };
  });
}

// Why the odds may not be those that are rolled.
function doubtsAbout(attack) {
  const doubts = [targetOf(attack).estimate];
  if (draft.attacks[0] !== attack) doubts.push("Earlier attacks may change these odds.");
  const moved = attack.units.filter(orderOf).map((id) => UNITS.get(id));
  if (moved.some((unit) => unit.count)) doubts.push("It counts on their arriving, and in supply.");
  else if (moved.length && DATA.movesFirst) doubts.push("It counts on their arriving unharmed.");
  else if (moved.length) doubts.push("Strengths are from where the units now stand.");
  return doubts.filter(Boolean);
}

const clausesFor = (attack) =>
  targetOf(attack)
    .clauses.map((clause, number) => ({ ...clause, number }))
    .filter((clause) => !clause.units.length || clausesUnits(clause, attack).length);

const linesOf = (attack, clause) => attack.clauses.filter((line) => line.clause === clause.number);

// Whether a clause can still be put under an attack.
function isAtHand(attack, clause) {
  if (!clause.pool) return true;
  const under = (one) => one.clauses.map((line) => targetOf(one).clauses[line.clause]);
  const isTaken = draft.attacks.flatMap(under).some(({ line }) => line === clause.line);
  return !isTaken && under(attack).filter(({ pool }) => pool === clause.pool).length < clause.room;
}

// The results that call for a path which the letter does not give, though one exists.
function uncovered(attack) {
  return clausesFor(attack).flatMap((clause) => {
    const longest = (paths) => Math.max(0, ...paths.map((path) => path.length));
    const given = longest(linesOf(attack, clause).map((line) => line.path));
    return clause.covers.slice(given, longest(clause.paths)).flat();
  });
}

// The hexes that can come next on a clause's path.
function nextHexes(attack, clause, path) {
  const onward = clause.paths.filter((way) => path.every((hex, step) => way[step] === hex));
  const hexes = new Set(onward.map((way) => way[path.length]).filter(Boolean));
  if (!clause.along) return [...hexes];
  const guide = clausesFor(attack).find((other) => other.label === clause.along);
  const trail = guide ? linesOf(attack, guide).flatMap((line) => line.path) : [];
  return trail.filter((hex) => hexes.has(hex));
}
