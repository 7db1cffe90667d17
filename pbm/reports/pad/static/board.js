// Draws over the map: the hexes that can be clicked, the arrows of the orders, and the counters.

const HEX_RADIUS = 81;
const ROOM = [126, 86]; // for the counters of one hex
const drawn = new Map(); // each hex's counters, which are made again only when they change

function hexAt(x, y) {
  let [nearest, least] = ["", HEX_RADIUS];
  for (const [hex, [across, down]] of HEXES) {
    const away = Math.abs(down - y) > least ? Infinity : Math.hypot(across - x, down - y);
    if (away <= least) [nearest, least] = [hex, away];
  }
  return nearest;
}

function unitAt(x, y) {
  const spots = isFar() ? [] : (drawn.get(hexAt(x, y))?.spots ?? []);
  const covers = (spot) => Math.max(Math.abs(spot.x - x), Math.abs(spot.y - y)) <= spot.half;
  return spots.find(covers)?.id;
}

function hexMark(hex, kind) {
  const [x, y] = DATA.hexes[hex];
  return svg("use", { href: "#hexagon", x, y, class: kind, "data-hex": hex });
}

// On a globe an arrow goes the short way round, and so may leave one edge and come in at the other.
function arrow(hexes, kind) {
  const points = [];
  for (const [x, y] of hexes.map((hex) => DATA.hexes[hex])) {
    const laps = DATA.girth && points.length ? Math.round((lastOf(points)[0] - x) / DATA.girth) : 0;
    points.push([x + laps * DATA.girth, y]);
  }
  const shift = DATA.hexes[lastOf(hexes)][0] - lastOf(points)[0];
  const [tip, before] = [lastOf(points), points[points.length - 2]];
  const angle = Math.atan2(tip[1] - before[1], tip[0] - before[0]);
  // It stops short, so that a counter does not hide its head.
  tip[0] -= 58 * Math.cos(angle);
  tip[1] -= 58 * Math.sin(angle);
  const turn = `translate(${tip}) rotate(${(angle * 180) / Math.PI})`;
  return [...new Set([0, shift])].map((across) =>
    svg(
      "g",
      { class: `arrow ${kind}`, transform: `translate(${across} 0)` },
      svg("polyline", { points: points.join(" ") }),
      svg("path", { d: "M14 0L-14 15V-15z", transform: turn }),
    ),
  );
}

function arrows() {
  const trails = new Map();
  const add = (hexes, kind) => {
    const stops = hexes.filter((hex, step) => hex && isHex(hex) && hex !== hexes[step - 1]);
    if (stops.length > 1) trails.set(`${kind} ${stops}`, arrow(stops, kind));
  };
  for (const order of draft.sent) {
    const via = state.gates.get(order.unit) ?? offerOf(order).via[order.place] ?? "";
    add([UNITS.get(order.unit).hex, ...via.split(" "), order.place], "move");
  }
  DATA.trails.forEach((trail, n) => add(trail, draft.answer === n + 1 ? "move" : "retreat"));
  for (const attack of draft.attacks) {
    const { hex } = targetOf(attack);
    for (const id of attack.units) add([shownAt(UNITS.get(id)), hex], "attack");
    for (const line of attack === openAttack() ? attack.clauses : []) {
      const start = clauseOf(attack, line).start || hex;
      if (clauseText(attack, line)) add([start, ...line.path], "retreat");
    }
  }
  return [...trails.values()].flat();
}

function lookOf(ids) {
  const chosen = openAttack()?.units ?? hand.units;
  if (ids.some((id) => chosen.includes(id))) return "chosen";
  return orderOf(ids[0]) || ids.every(attackOf) ? "done" : "";
}

// From far off a stack is one block, in its side's colour.
function block(hex, units) {
  const [[x, y], looks] = [HEXES.get(hex), units.map(lookOf)];
  const look = looks.includes("chosen") ? "chosen" : looks.every(Boolean) ? "done" : "";
  const [fill, ink] = DATA.colours[UNITS.get(units[0][0]).side];
  return svg(
    "g",
    { class: `block ${look && `is-${look}`}`, transform: `translate(${x} ${y})` },
    svg("circle", { r: 56, fill }),
    svg("text", { y: 25, fill: ink }, units.flat().length),
  );
}

// Side by side, in the grid that shows them largest.
function stack(hex, units, spots) {
  const sizeIn = (columns) =>
    Math.min(ROOM[0] / columns, ROOM[1] / Math.ceil(units.length / columns), 74);
  const columns = units.map((_, n) => n + 1).reduce((a, b) => (sizeIn(b) > sizeIn(a) ? b : a));
  const [size, rows] = [sizeIn(columns), Math.ceil(units.length / columns)];
  return units.map((ids, n) => {
    const unit = UNITS.get(ids[0]);
    const row = Math.floor(n / columns);
    const inRow = Math.min(columns, units.length - row * columns);
    const x = DATA.hexes[hex][0] + ((n % columns) - (inRow - 1) / 2) * size;
    const y = DATA.hexes[hex][1] + 1 + (row - (rows - 1) / 2) * size;
    spots.push({ id: unit.id, x, y, half: size / 2 });
    const half = DATA.counter / 2 + 2;
    const look = lookOf(ids);
    return svg(
      "g",
      { transform: `translate(${x} ${y}) scale(${size / DATA.counter})`, "data-unit": unit.name },
      svg("use", { href: `#u${unit.face}` }),
      unit.count && svg("text", { class: "count", y: 26.5, fill: unit.ink }, ids.length),
      look &&
        svg("rect", { class: look, x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 6 }),
    );
  });
}

function badge(hex, number, twins) {
  const [x, y] = HEXES.get(hex);
  return svg(
    "g",
    { class: "number", transform: `translate(${x + 46 - 34 * twins} ${y - 52})` },
    svg("circle", { r: 17 }),
    svg("text", { y: 8 }, number),
  );
}

// Of the attacks, or of a question's answers.
function numbers() {
  const hexes = [...draft.attacks.map((a) => targetOf(a).hex), ...DATA.trails.map(lastOf)];
  const twins = (hex, n) => hexes.slice(0, n).filter((other) => other === hex).length;
  return hexes.flatMap((hex, n) => (hex ? badge(hex, n + 1, twins(hex, n)) : []));
}

const FRONT = frontLine();
const LAYERS = { under: svg("g"), counters: svg("g"), over: svg("g") };
byId("marks").replaceChildren(FRONT.path, ...Object.values(LAYERS));

function drawCounters() {
  for (const hex of new Set([...drawn.keys(), ...state.stacks.keys()].filter(isHex))) {
    const units = counters(unitsAt(hex));
    const key = JSON.stringify([units, units.map(lookOf)]);
    if (drawn.get(hex)?.key === key) continue;
    const spots = [];
    const element = svg("g", {}, units.length > 0 && [stack(hex, units, spots), block(hex, units)]);
    drawn.get(hex)?.element.remove();
    drawn.set(hex, { key, element, spots });
    LAYERS.counters.append(element);
  }
}

function drawBoard() {
  const open = [...clickable().filter(isHex), ...new Set(DATA.trails.map(lastOf).filter(Boolean))];
  const grave = new Set(graveHexes());
  const targets = open.length ? [] : [...new Set(liveTargets().map((n) => DATA.targets[n].hex))];
  LAYERS.under.replaceChildren(
    ...open.map((hex) => hexMark(hex, grave.has(hex) ? "open grave" : "open")),
    ...targets.map((hex) => hexMark(hex, "target")),
    ...(hand.hex ? [hexMark(hand.hex, "here")] : []),
    ...arrows(),
  );
  drawCounters();
  LAYERS.over.replaceChildren(...numbers());
}
