// Draws the front: the hexsides between the ground nearest to each side's units.

const FRONT_DEPTH = 2; // hexes from a unit

function frontLine() {
  const [width, height] = DATA.pitch;
  const spot = (x, y) => `${Math.round((2 * x) / width)} ${Math.round(y / height)}`;
  const centres = [...HEXES.keys()].map((hex) => [hex, upright(hex)]);
  const [left, top] = centres[0][1];
  const bySpot = new Map(centres.map(([hex, [x, y]]) => [spot(x - left, y - top), hex]));
  const steps = [-1, 1].flatMap((way) => [[way, 0], [way / 2, -1], [way / 2, 1]]);
  const neighbours = (hex) => {
    const [x, y] = upright(hex);
    const spots = steps.map(([dx, dy]) => spot(x - left + dx * width, y - top + dy * height));
    return spots.map((one) => bySpot.get(one)).filter(Boolean);
  };
  const sides = [DATA.side, ...DATA.enemies];
  const armies = [...LISTED.values()].filter(({ hex, side }) => hex && sides.includes(side));
  const isOurs = new Map(armies.map(({ hex, side }) => [hex, side === DATA.side]));
  for (let depth = 0; depth < FRONT_DEPTH; depth++) {
    for (const [hex, ours] of [...isOurs]) {
      for (const near of neighbours(hex)) if (!isOurs.has(near)) isOurs.set(near, ours);
    }
  }
  const hexside = ([x, y], [toX, toY]) => {
    const [dx, dy] = [(y - toY) / 3.46, (toX - x) / 3.46];
    return `M${(x + toX) / 2 - dx} ${(y + toY) / 2 - dy}l${2 * dx} ${2 * dy}`;
  };
  const edges = [...isOurs.keys()]
    .filter((hex) => isOurs.get(hex))
    .flatMap((hex) => neighbours(hex).flatMap((near) => (isOurs.get(near) === false ? [[hex, near]] : [])));
  const d = edges.map((pair) => hexside(...pair.map((hex) => HEXES.get(hex)))).join("");
  return { hexes: edges.map(([hex]) => hex), path: svg("path", { class: "front", d }) };
}
