// What the page was given, and the two ways in which the script makes elements.
// Text only ever goes in as text: nothing here parses markup.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const LISTED = new Map(
  DATA.units.map((unit, face) => [unit.id, { ...unit, name: unit.id, face, unitOrders: [] }]),
);
// A force is held as so many pieces, each of which can be given its own order.
const UNITS = new Map(
  [...LISTED.values()]
    .flatMap((unit) =>
      unit.count
        ? Array.from({ length: unit.count }, (_, n) => ({ ...unit, id: `${unit.id}#${n}` }))
        : unit,
    )
    .map((unit) => [unit.id, unit]),
);

const PIECES = new Map();
for (const unit of UNITS.values()) PIECES.set(unit.name, [...(PIECES.get(unit.name) ?? []), unit.id]);

// Lists of places are stored once, and given by number.
const unshelved = new Map();
function shelved(n) {
  if (!unshelved.has(n)) unshelved.set(n, new Set(DATA.places[n].split(" ").filter(Boolean)));
  return unshelved.get(n);
}

for (const unitOrder of DATA.unitOrders) {
  LISTED.get(unitOrder.unit).unitOrders.push({
    becomes: [],
    ...unitOrder,
    places: shelved(unitOrder.places),
    via: DATA.places[unitOrder.via],
    alerts: (unitOrder.alerts ?? []).map(([message, n]) => ({ message, only: [...shelved(n)] })),
  });
}

const HEXES = new Map(Object.entries(DATA.hexes));
const TOWNS = new Map(Object.entries(DATA.names));
const isHex = (place) => HEXES.has(place);
const named = (hex) => (TOWNS.has(hex) ? `${hex} (${TOWNS.get(hex)})` : hex);

// Where a hex would be if the tops were pointed. Swapping x and y makes them so.
const upright = (hex) => (DATA.isFlat ? [...HEXES.get(hex)].reverse() : HEXES.get(hex));

// In hexes. A box is farther than any.
function distance(from, to) {
  if (!isHex(from) || !isHex(to)) return 999;
  const [across, down] = [0, 1].map((n) => Math.abs(upright(from)[n] - upright(to)[n]));
  const shortest = DATA.girth ? Math.min(across, Math.abs(DATA.girth - across)) : across;
  const [halves, rows] = [(2 * shortest) / DATA.pitch[0], down / DATA.pitch[1]].map(Math.round);
  return rows + Math.max(0, (halves - rows) / 2);
}

function sortedBy(items, keyOf) {
  const keyed = [...items].map((item) => [keyOf(item), item]);
  return keyed.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

// Not all browsers in use have structuredClone, findLast and their like.
const copyOf = (value) => JSON.parse(JSON.stringify(value));
const lastOf = (list) => list[list.length - 1];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
const without = (list, items) => list.filter((item) => !items.includes(item));
const toggledAll = (list, items) =>
  items.some((item) => list.includes(item)) ? without(list, items) : [...list, ...items];

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS(byId("overlay").namespaceURI, tag), attributes, children);
const button = (text, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, text);
const chip = (text, isOn, click, attributes = {}) =>
  button(text, click, { class: "chip", "aria-pressed": String(isOn), ...attributes });
