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

for (const unitOrder of DATA.unitOrders) {
  const shelved = (n) => DATA.places[n].split(" ").filter(Boolean);
  LISTED.get(unitOrder.unit).unitOrders.push({
    ...unitOrder,
    places: shelved(unitOrder.places),
    via: DATA.places[unitOrder.via],
    alerts: unitOrder.alerts.map(([message, only]) => ({ message, only: shelved(only) })),
  });
}

const isHex = (place) => Object.hasOwn(DATA.hexes, place);
const named = (hex) => (Object.hasOwn(DATA.names, hex) ? `${hex} (${DATA.names[hex]})` : hex);
const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
const without = (list, items) => list.filter((item) => !items.includes(item));
const toggledAll = (list, items) =>
  items.some((item) => list.includes(item)) ? without(list, items) : [...list, ...items];

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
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
