// The gamebox as the server last told it, its drawing, and the saving of changes.
// Text only ever goes in as text: nothing here parses markup.

const byId = (id) => document.getElementById(id);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const html = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
const fill = (element, children) => {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) element.append(child);
};

const SIDE_COLOURS = ["#f59a3c", "#8fc1f0", "#f0e442", "#7fd0b0", "#e3a9c9", "#bbbbbb"];
const box = { hexes: new Map(), hexsides: new Map(), styles: {}, faults: [], size: [1, 1] };
const view = { zoom: 0, width: 60, pins: [], guesses: new Map() };
const history = { undo: [], redo: [] };
const wordsOf = (cells) => (cells.features ?? "").split(/[ ,]+/).filter(Boolean);
const styleOf = (table, word) => box.styles[table].get(word.toLowerCase()) ?? {};
const pairOf = (a, b) => [a, b].sort().join(" ");

function say(text, isTrouble = false) {
  byId("said").textContent = text;
  byId("said").classList.toggle("trouble", isTrouble);
}

// One request at a time, so that edits reach the files in the order in which they were made.
let [queue, waiting] = [Promise.resolve(), 0];
function ask(path, body = {}) {
  const request = async () => {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const reply = await fetch(path, options).catch(() => null);
    if (!reply) throw new Error("pbm is not running, so that was not saved.");
    const answer = await reply.json();
    if (!reply.ok) throw new Error(answer.text);
    return answer;
  };
  waiting++;
  const answer = queue.then(request).finally(() => waiting--);
  queue = answer.catch((error) => say(error.message, true));
  return answer;
}

function takeGrid({ corners, hexes }) {
  box.hexes = new Map(hexes.map(([name, x, y, cells]) => [name, { name, x, y, cells }]));
  if (!corners) return;
  byId("hexagon").setAttribute("points", corners.join(" "));
  view.width = Math.hypot(...corners[0]) * Math.sqrt(3);
}

let [timer, isStroking] = [0, false];
async function reload() {
  const state = await ask("state");
  if (waiting || isStroking) return reloadSoon(); // it may lack an edit that is on the screen
  const styles = Object.entries(state.styles).map(([table, found]) => [table, new Map(found)]);
  const hexsides = new Map(state.hexsides.map(([a, b, cells]) => [pairOf(a, b), cells]));
  Object.assign(box, state, { styles: Object.fromEntries(styles), hexsides });
  takeGrid(state);
  byId("map").setAttribute("viewBox", `0 0 ${box.size.join(" ")}`);
  byId("map").classList.toggle("plain", !box.hasPicture);
  if (box.hasPicture) furnish(byId("board"), { href: "board", width: box.size[0], height: box.size[1] }, []);
  if (!view.zoom) zoomBy(0);
  document.body.dataset.loaded = Number(document.body.dataset.loaded ?? 0) + 1;
  loaded();
}

function reloadSoon() {
  clearTimeout(timer);
  timer = setTimeout(reload, 400);
}

async function save(edits, to = history.undo, isNew = true) {
  if (!edits.length) return;
  say("Saving");
  try {
    const { undo } = await ask("edit", { edits });
    if (undo.length) to.push(undo);
    if (isNew) history.redo.length = 0;
    if (!waiting) say("Saved");
  } finally {
    for (const name of ["undo", "redo"]) byId(name).disabled = !history[name].length;
    reloadSoon();
  }
}

function zoomBy(factor) {
  const frame = byId("frame");
  const whole = Math.min(frame.clientWidth / box.size[0], frame.clientHeight / box.size[1]);
  const [was, middle] = [view.zoom || whole, [frame.clientWidth / 2, frame.clientHeight / 2]];
  const [x, y] = [frame.scrollLeft + middle[0], frame.scrollTop + middle[1]];
  view.zoom = Math.min(Math.max(was * factor, whole), Math.max(whole, 240 / view.width));
  furnish(byId("map"), { width: box.size[0] * view.zoom, height: box.size[1] * view.zoom }, []);
  frame.scrollTo((x * view.zoom) / was - middle[0], (y * view.zoom) / was - middle[1]);
}

function pointOf(event) {
  const { left, top } = byId("map").getBoundingClientRect();
  return { x: (event.clientX - left) / view.zoom, y: (event.clientY - top) / view.zoom };
}

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const touch = (a, b) => a !== b && apart(a, b) < 1.3 * view.width;

// The nearest first.
const hexesNear = (point) =>
  [...box.hexes.values()].filter((hex) => apart(hex, point) < view.width).sort((a, b) => apart(a, point) - apart(b, point));
const hexAt = (point) => hexesNear(point).find((hex) => apart(hex, point) < 0.6 * view.width);

function paint(hex) {
  const word = view.guesses.get(hex.name) ?? hex.cells.terrain ?? "unpainted";
  const opacity = word === "unpainted" ? 0 : !box.hasPicture ? 1 : view.guesses.has(hex.name) ? 0.5 : 0.7;
  return furnish(hex.element, { fill: styleOf("terrain", word).colour ?? "#ff80ff", "fill-opacity": opacity }, []);
}

function drawHexes() {
  byId("hexes").setAttribute("stroke-width", view.width / 50);
  for (const hex of box.hexes.values()) hex.element = svg("use", { href: "#hexagon", x: hex.x, y: hex.y, "data-hex": hex.name });
  fill(byId("hexes"), [...box.hexes.values()].map(paint));
}

// `more` gives a hex's middle line.
function drawLabels(more) {
  byId("labels").setAttribute("font-size", view.width / 6);
  const line = (hex, text, down) => text && svg("text", { x: hex.x, y: hex.y + down * view.width }, text);
  const lines = (hex) => [line(hex, hex.name, -0.28), line(hex, more(hex), 0.05), line(hex, hex.cells.name, 0.36)];
  fill(byId("labels"), [...box.hexes.values()].map(lines));
}

function drawHexsides() {
  const lines = [...box.hexsides].flatMap(([pair, cells]) =>
    wordsOf(cells).map((word) => {
      const [[a, b], style] = [pair.split(" ").map((name) => box.hexes.get(name)), styleOf("hexsides", word)];
      const [x, y, dx, dy] = [(a.x + b.x) / 2, (a.y + b.y) / 2, (b.x - a.x) / 2, (b.y - a.y) / 2];
      const [across, down] = style.across ? [dx, dy] : [dy / Math.sqrt(3), -dx / Math.sqrt(3)];
      const pen = { stroke: style.colour ?? "#555", "stroke-width": (view.width * (style.width ?? 4)) / 90 };
      return svg("line", { x1: x - across, y1: y - down, x2: x + across, y2: y + down, ...pen, "data-pair": pair });
    }),
  );
  fill(byId("hexsides"), lines);
}

// Those that can be set up here: the chart's rows if it has a column `start`, or else the scenario's forces.
function units() {
  const faceOf = (name) => box.counters.find((cells) => cells[box.columns[0]] === name)?.picture;
  const bare = (text = "") => text.replace(/\s*\[.*\]$/, "");
  return box.columns.includes("start")
    ? box.counters.map((cells) => ({ id: cells[box.columns[0]], table: "counters", cells, start: bare(cells.start), side: bare(cells.side), picture: cells.picture }))
    : box.forces.map(([id, cells]) => ({ id, table: "forces", cells, start: cells.start, picture: faceOf(cells.counter) }));
}

const faceAddress = (picture) => `faces/${picture.split("/").map(encodeURIComponent).join("/")}`;

function drawCounters() {
  const [size, heights] = [view.width * 0.56, new Map()];
  const towns = new Map([...box.hexes.values()].map((hex) => [hex.cells.name, hex]).filter(([name]) => name));
  const counters = units().map((unit) => {
    const hex = box.hexes.get(unit.start) ?? box.hexes.get(unit.start.padStart(4, "0")) ?? towns.get(unit.start);
    if (!hex) return null;
    heights.set(hex, (heights.get(hex) ?? -1) + 1);
    const shift = Math.min(heights.get(hex), 4) * size * 0.14;
    const square = { x: hex.x - size / 2 + shift, y: hex.y - size / 2 - shift, width: size, height: size };
    const label = { x: square.x + size / 2, y: square.y + size * 0.58, "font-size": (size * 1.6) / Math.max(unit.id.length, 5) };
    return svg(
      "g",
      { "data-unit": unit.id },
      svg("title", {}, unit.id),
      svg("rect", { ...square, fill: SIDE_COLOURS[box.sides.indexOf(unit.side)] ?? "#fff", stroke: "#000" }),
      unit.picture ? svg("image", { ...square, href: faceAddress(unit.picture) }) : svg("text", label, unit.id),
    );
  });
  fill(byId("counters"), counters);
}

function drawMarks() {
  const faulty = new Set(box.faults.flatMap((fault) => fault.hexes));
  const ring = ({ x, y, name }) => svg("use", { href: "#hexagon", x, y, "stroke-width": view.width / 10, "data-fault": name });
  const pin = ({ x, y }, n) => [
    svg("circle", { cx: x, cy: y, r: 5 / view.zoom, "stroke-width": 1 / view.zoom }),
    svg("text", { x, y: y - 9 / view.zoom, "font-size": 16 / view.zoom }, String(n + 1)),
  ];
  fill(byId("marks"), [[...faulty].map((name) => box.hexes.get(name)).filter(Boolean).map(ring), view.pins.map(pin)]);
}

function drawFaults() {
  const count = box.faults.length;
  byId("faults").firstElementChild.textContent = count ? `${count} fault${count > 1 ? "s" : ""}` : "No faults: it is ready to play";
  const show = (hex) => box.hexes.get(hex)?.element.scrollIntoView({ block: "center", inline: "center" });
  const item = ({ text, hexes: [hex] }) => html("li", hex ? { tabindex: 0, click: () => show(hex) } : {}, text);
  fill(byId("faults").lastElementChild, box.faults.map(item));
}
