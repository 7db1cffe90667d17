// Adds up the strengths that the game has given, and looks the total up in its table.

// Those that could attack a target, as the letter leaves them.
const attackersOf = (target) =>
  lastOf(target.sums).attackers.flatMap(([name]) => state.able.get(name) ?? []);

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
  const sums = target.sums.map((one) => ({ ...one, strengths: new Map(one.attackers) }));
  const names = attack.units.map(summedName);
  return sums.find((one) => names.every((name) => one.strengths.has(name))) ?? lastOf(sums);
}

function strengthOf(attack, id) {
  const { clauses, sums } = targetOf(attack);
  const name = summedName(id);
  const strength = sumOf(attack).strengths.get(name) ?? new Map(lastOf(sums).attackers).get(name);
  const factors = attack.clauses.filter((line) => line.units.includes(id));
  return strength * Math.max(1, ...factors.map((line) => clauses[line.clause].factor));
}

// Each cause that moves the column, with how far.
function shiftsOf(attack) {
  const { shifts } = targetOf(attack);
  if (!shifts) return [];
  const total = sum(attack.units.map((id) => shifts.ratings[summedName(id)]));
  const earned = shifts.bands.filter(([least, per]) => total * per >= least * attack.units.length);
  const quality = [shifts.quality, (lastOf(earned) ?? shifts.bands[0])[2]];
  return [...Object.entries(shifts.fixed), quality].filter(([, by]) => by);
}

// From the shift if only the enemy's aircraft get through, to that if only the writer's do.
function airShifts(attack) {
  const worst = -(targetOf(attack).shifts?.enemy_air ?? 0);
  const best = sum(attack.clauses.map((line) => clauseOf(attack, line).shift));
  return Array.from({ length: best - worst + 1 }, (_, n) => worst + n);
}

const signed = (number) => (number > 0 ? `+${number}` : `${number}`);

// One reading for each roll: the sum, the column before air, and how many faces give each result.
function prospects(attack) {
  const target = targetOf(attack);
  const boost = attack.boost * (target.boost?.strength ?? 0);
  const total = boost + sum(attack.units.map((id) => strengthOf(attack, id)));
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
    const reached = table.map(reaches).lastIndexOf(true);
    const moved = reached + sum(shifts.map(([, by]) => by));
    const columnWith = (air) =>
      reached < 0
        ? { label: "too weak to attack", cells: [] }
        : table[Math.min(Math.max(moved + air, 0), table.length - 1)];
    const [column, range] = [columnWith(0), airShifts(attack).map(columnWith)];
    const results = new Map();
    for (const [result, isStandIn] of column.cells) {
      const seen = results.get(result) ?? { faces: 0, isStandIn: false };
      results.set(result, { faces: seen.faces + 1, isStandIn: seen.isStandIn || isStandIn });
    }
    const to = defense === null ? "" : ` to ${figure(defense, target.scale)}`;
    return {
      label,
      working: `${figure(total, target.scale)}${to}${shifted && `${shifted},`}`,
      column: column.label,
      range: [...new Set(range.map((each) => each.label))],
      possible: range.flatMap(({ cells }) => cells.map(([result]) => result)),
      results,
      sides: column.cells.length,
    };
  });
}

const isTooWeak = (attack) => prospects(attack).some(({ sides }) => !sides);

// What the dice or the enemy may do to the odds before they are fought.
function doubtsAbout(attack) {
  const doubts = [targetOf(attack).doubt];
  if (draft.attacks[0] !== attack) doubts.push("Earlier attacks may change these odds.");
  if (attack.units.some(orderOf)) doubts.push("They hold if those who move arrive unharmed.");
  return doubts.filter(Boolean);
}

const clausesFor = (attack) =>
  targetOf(attack)
    .clauses.map((clause, number) => ({ ...clause, number }))
    .filter((clause) => !clause.units.length || clausesUnits(clause, attack).length);

const linesOf = (attack, clause) => attack.clauses.filter((line) => line.clause === clause.number);

// The results that call for a path which the letter does not give, though one exists.
function uncovered(attack) {
  return clausesFor(attack).flatMap((clause) => {
    const longest = (paths) => Math.max(0, ...paths.map((path) => path.length));
    const given = longest(linesOf(attack, clause).map((line) => line.path));
    return clause.covers.slice(given, longest(clause.paths)).flat();
  });
}

// The clause's paths that go on from `path`, the best first.
function waysOn(attack, clause, path) {
  const isOnward = (way) => way[path.length] && path.every((hex, step) => way[step] === hex);
  const isRival = ({ shuns, start }) => shuns && clause.shuns && start !== clause.start;
  const rivals = attack.clauses.filter((line) => isRival(clauseOf(attack, line)));
  const taken = rivals.flatMap((line) => line.path);
  const onward = clause.paths.filter(isOnward);
  const clear = onward.filter((way) => !way.slice(path.length).some((hex) => taken.includes(hex)));
  return clear.length ? clear : onward;
}

// The hexes that can come next on a clause's path.
function nextHexes(attack, clause, path) {
  const onward = waysOn(attack, clause, path);
  const hexes = new Set(onward.map((way) => way[path.length]));
  if (!clause.along) return [...hexes];
  const guide = clausesFor(attack).find((other) => other.label === clause.along);
  const trail = guide ? linesOf(attack, guide).flatMap((line) => line.path) : [];
  return trail.filter((hex) => hexes.has(hex));
}
