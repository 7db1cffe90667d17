// Draws over the map: the hexes that can be clicked, the arrows of the orders, and the counters.

const HEX_RADIUS = 81;
const ROOM = [126, 86]; // for the counters of one hex
let counterSpots = [];

function hexAt(x, y) {
  const away = (hex) => Math.hypot(DATA.hexes[hex][0] - x, DATA.hexes[hex][1] - y);
  const nearest = Object.keys(DATA.hexes).reduce((a, b) => (away(b) < away(a) ? b : a));
  return away(nearest) <= HEX_RADIUS ? nearest : "";
}

function unitAt(x, y) {
  const covers = (spot) => Math.max(Math.abs(spot.x - x), Math.abs(spot.y - y)) <= spot.half;
  return counterSpots.find(covers)?.id;
}

function hexMark(hex, kind) {
  const [x, y] = DATA.hexes[hex];
  return svg("use", { href: "#hexagon", x, y, class: kind, "data-hex": hex });
}

// On a globe an arrow goes the short way round, and so may leave one edge and come in at the other.
function arrow(hexes, kind) {
  const points = [];
  for (const [x, y] of hexes.map((hex) => DATA.hexes[hex])) {
    const laps = DATA.girth && points.length ? Math.round((points.at(-1)[0] - x) / DATA.girth) : 0;
    points.push([x + laps * DATA.girth, y]);
  }
  const shift = DATA.hexes[hexes.at(-1)][0] - points.at(-1)[0];
  const [tip, before] = [points.at(-1), points.at(-2)];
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
    const via = offerOf(order).via[order.place]?.split(" ") ?? [];
    add([UNITS.get(order.unit).hex, ...via, order.place], "move");
  }
  for (const attack of draft.attacks) {
    const { hex, clauses } = targetOf(attack);
    for (const id of attack.units) add([shownAt(UNITS.get(id)), hex], "attack");
    for (const line of attack === draft.attacks[hand.attack] ? attack.clauses : []) {
      const start = clauses[line.clause].start || hex;
      if (clauseText(attack, line)) add([start, ...line.path], "retreat");
    }
  }
  return [...trails.values()].flat();
}

// Side by side, in the grid that shows them largest.
function stack(hex, pieces) {
  const units = counters(pieces);
  const sizeIn = (columns) =>
    Math.min(ROOM[0] / columns, ROOM[1] / Math.ceil(units.length / columns), 74);
  const columns = units.map((_, n) => n + 1).reduce((a, b) => (sizeIn(b) > sizeIn(a) ? b : a));
  const [size, rows] = [sizeIn(columns), Math.ceil(units.length / columns)];
  const chosen = draft.attacks[hand.attack]?.units ?? hand.units;
  return units.map((ids, n) => {
    const unit = UNITS.get(ids[0]);
    const row = Math.floor(n / columns);
    const inRow = Math.min(columns, units.length - row * columns);
    const x = DATA.hexes[hex][0] + ((n % columns) - (inRow - 1) / 2) * size;
    const y = DATA.hexes[hex][1] + 1 + (row - (rows - 1) / 2) * size;
    counterSpots.push({ id: unit.id, x, y, half: size / 2 });
    const half = DATA.counter / 2 + 2;
    const state = ids.some((id) => chosen.includes(id))
      ? "chosen"
      : orderOf(unit.id) || ids.every(attackOf)
        ? "done"
        : "";
    return svg(
      "g",
      { transform: `translate(${x} ${y}) scale(${size / DATA.counter})`, "data-unit": unit.name },
      svg("use", { href: `#u${unit.face}` }),
      unit.count && svg("text", { class: "count", y: 26.5, fill: unit.ink }, ids.length),
      state &&
        svg("rect", { class: state, x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 6 }),
    );
  });
}

function numbers() {
  return draft.attacks.map((attack, n) => {
    const [x, y] = DATA.hexes[targetOf(attack).hex];
    const twins = draft.attacks.slice(0, n).filter((a) => targetOf(a).hex === targetOf(attack).hex);
    return svg(
      "g",
      { class: "number", transform: `translate(${x + 46 - 34 * twins.length} ${y - 52})` },
      svg("circle", { r: 17 }),
      svg("text", { y: 8 }, n + 1),
    );
  });
}

function drawBoard() {
  const stacks = new Map();
  for (const unit of unitsInPlay()) {
    const hex = shownAt(unit);
    if (hex) stacks.set(hex, [...(stacks.get(hex) ?? []), unit]);
  }
  const open = clickable().filter(isHex);
  const grave = new Set(graveHexes());
  const targets = open.length ? [] : [...new Set(liveTargets().map(([, target]) => target.hex))];
  counterSpots = [];
  byId("marks").replaceChildren(
    ...open.map((hex) => hexMark(hex, grave.has(hex) ? "open grave" : "open")),
    ...targets.map((hex) => hexMark(hex, "target")),
    ...(hand.hex ? [hexMark(hand.hex, "here")] : []),
    ...arrows(),
    ...[...stacks].flatMap(([hex, units]) => stack(hex, units)),
    ...numbers(),
  );
}
