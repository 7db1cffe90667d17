// The tools. Each has a panel, and says what a press, a drag and a release on the map do.

const hand = { tool: "", word: "", erases: false, edits: [], last: null, unit: null, grids: [], choice: 0, filter: "" };
const button = (text, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, text);
const row = (...children) => html("div", { class: "row" }, children);
const hint = (text) => html("p", { class: "quiet" }, text);
const choose = (changes) => () => (Object.assign(hand, changes), drawPanel());
const chip = (label, isOn, changes) => button(label, choose(changes), { "aria-pressed": String(isOn) });
const field = (label, value, change, attributes = {}) =>
  html("input", { "aria-label": label, value, change: (event) => change(event.target.value.trim()), ...attributes });

function swatch(colour) {
  const element = html("span", { class: "swatch" });
  element.style.backgroundColor = colour;
  return colour && element;
}

function palette(table) {
  const words = [...box.styles[table]].filter(([word]) => word !== "unpainted");
  const add = (across) => async () => {
    const word = byId("new-word").value.trim().toLowerCase().replace(/\s+/g, "-");
    await ask("word", { table, word, across });
    hand.word = word;
    await reload();
    drawPanel();
  };
  const adders = table === "hexsides" ? [button("Add as a river", add(false)), button("Add as a road", add(true))] : button("Add", add(false));
  return [
    row(words.map(([word, style]) => chip([swatch(style.colour), word], word === hand.word, table === "terrain" ? { word, erases: false } : { word }))),
    row(html("input", { id: "new-word", placeholder: "Another kind", "aria-label": "Another kind" }), adders),
  ];
}

const eraser = (label) => row(chip(label, hand.erases, { erases: !hand.erases }));

function setCell(hex, column, value) {
  if (!hex || hex.cells[column] === value) return;
  hex.cells[column] = value;
  hand.edits.push({ table: "hexes", key: [hex.name], cells: { [column]: value } });
}

function setWord(table, key, cells) {
  if (!hand.word || wordsOf(cells).includes(hand.word) !== hand.erases) return;
  cells.features = hand.erases ? wordsOf(cells).filter((word) => word !== hand.word).join(" ") : `${cells.features ?? ""} ${hand.word}`;
  hand.edits.push({ table, key, [hand.erases ? "remove" : "add"]: hand.word });
}

function setHexside(a, b) {
  const pair = pairOf(a.name, b.name);
  if (!box.hexsides.has(pair)) box.hexsides.set(pair, {});
  setWord("hexsides", [a.name, b.name], box.hexsides.get(pair));
  drawHexsides();
}

async function showGrids() {
  if (view.pins.length < 3 || view.pins.some((pin) => !pin.name)) return;
  hand.grids = [];
  drawPanel();
  Object.assign(hand, await ask("fit", { pins: pinsByName() }), { choice: 0 });
  say("");
  showGrid();
}

const pinsByName = () => Object.fromEntries(view.pins.map(({ name, x, y }) => [name, [x, y]]));

function showGrid() {
  takeGrid(hand.grids[hand.choice % hand.grids.length]);
  box.hexsides.clear();
  draw();
  drawPanel();
}

async function keepGrid() {
  const { aside } = await ask("fit", { pins: pinsByName(), choice: hand.choice });
  say(aside.length ? `Saved. What the map had is kept in ${aside.join(" and ")}.` : "Saved");
  history.undo.length = history.redo.length = 0;
  pick("Terrain");
  await reload();
  drawPanel();
}

const GRID = {
  panel: () => [
    hint("Click the very centre of a hex near each of three corners of the map, and type the number that is printed in it. Zoom in, to be exact."),
    view.pins.map((pin, n) =>
      row(`${n + 1}.`, field(`Hex ${n + 1}`, pin.name, (name) => ((pin.name = name), showGrids()), { class: "pin" }),
        button("Remove", () => (view.pins.splice(n, 1), (hand.grids = []), drawMarks(), drawPanel()))),
    ),
    hand.grids.length > 0 && [
      hint("Do the lines and the numbers agree with the picture, all over it?"),
      row(button("Use this grid", keepGrid, { class: "main" }), hand.grids.length > 1 && button("Try another", () => (hand.choice++, showGrid()))),
    ],
  ],
  release(point) {
    view.pins.push({ ...point, name: "" });
    drawMarks();
    drawPanel();
    [...document.querySelectorAll(".pin")].pop().focus();
  },
};

async function guess() {
  view.guesses = new Map(Object.entries((await ask("guess")).terrain));
  draw();
  drawPanel();
}

function settleGuesses(isKept) {
  for (const [name, word] of isKept ? view.guesses : []) setCell(box.hexes.get(name), "terrain", word);
  view.guesses.clear();
  save(hand.edits.splice(0));
  draw();
  drawPanel();
}

const TERRAIN = {
  panel: () => [
    hint("Choose a terrain, and drag over its hexes."),
    palette("terrain"),
    eraser("Take hexes off the map"),
    box.hasPicture && [
      hint(view.guesses.size ? `The ${view.guesses.size} hexes with a ? are guesses. Paint those that are wrong, and guess again or keep the rest.` : "Paint about five hexes of each terrain, and pbm can guess the rest."),
      row(button(view.guesses.size ? "Guess again" : "Guess the rest by colour", guess), view.guesses.size > 0 && [button("Keep the guesses", () => settleGuesses(true), { class: "main" }), button("Drop them", () => settleGuesses(false))]),
    ],
  ],
  label: (hex) => (view.guesses.has(hex.name) ? `${view.guesses.get(hex.name)}?` : ""),
  drag(point, hex) {
    if (!hex || !(hand.erases || hand.word)) return;
    view.guesses.delete(hex.name);
    if (!hand.erases) return setCell(hex, "terrain", hand.word), paint(hex);
    hand.edits.push({ table: "hexes", key: [hex.name], delete: true });
    for (const pair of box.hexsides.keys()) if (pair.split(" ").includes(hex.name)) box.hexsides.delete(pair);
    box.hexes.delete(hex.name);
    hex.element.remove();
  },
};

const COUNTRIES = {
  panel: () => [
    hint("Choose or type a country, and drag over its hexes. With none, hexes lose theirs."),
    row([...new Set([...box.hexes.values()].map((hex) => hex.cells.country))].filter(Boolean).sort().map((word) => chip(word, word === hand.word, { word }))),
    row(field("Country", hand.word, (word) => (hand.word = word), { placeholder: "Country" })),
  ],
  label: (hex) => hex.cells.country,
  drag: (point, hex) => setCell(hex, "country", hand.word),
};

const FEATURES = {
  panel: () => [hint("Choose a feature, such as a port, and click its hexes."), palette("features"), eraser("Erase it")],
  label: (hex) => (wordsOf(hex.cells).includes(hand.word) ? hand.word : wordsOf(hex.cells).length ? "\u2022" : ""),
  drag: (point, hex) => hex && setWord("hexes", [hex.name], hex.cells),
};

const LINES = {
  panel: () => [hint("Drag a road from centre to centre, and a river along the hexsides."), palette("hexsides"), eraser("Erase it")],
  drag(point, hex) {
    if (!styleOf("hexsides", hand.word).across) {
      const [a, b] = hexesNear(point);
      if (b && touch(a, b) && apart(point, { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }) < 0.17 * view.width) setHexside(a, b);
    } else if (hex && apart(hex, point) < 0.42 * view.width) {
      if (hand.last && touch(hand.last, hex)) setHexside(hand.last, hex);
      hand.last = hex;
    }
  },
};

const NAMES = {
  panel() {
    const name = hand.hex?.name;
    const rename = (text) => (setCell(box.hexes.get(name), "name", text), save(hand.edits.splice(0)), draw());
    return [hint("Click a hex, type its town's name, and press Enter."), name && row(name, field("Town", hand.hex.cells.name, rename, { id: "town" }))];
  },
  release(point, hex) {
    choose({ hex })();
    byId("town")?.select();
  },
};

function setUp(unit, start) {
  if (unit.start === start) return;
  unit.cells.start = start;
  for (const input of document.querySelectorAll("[data-start]")) if (input.dataset.start === unit.id) input.value = start;
  hand.edits.push({ table: unit.table, key: [unit.id], cells: { start } });
}

function counterRows() {
  const matches = (cells) => Object.values(cells).join(" ").toLowerCase().includes(hand.filter.toLowerCase());
  const face = (name, picture) => [picture && html("img", { src: faceAddress(picture), alt: "", loading: "lazy" }), name];
  const handle = (id, picture) => button(face(id, picture), () => {}, { "data-unit": id });
  const columns = box.columns.slice(1).filter((column) => !column.endsWith("picture"));
  const input = (table, name, cells, column) =>
    field(`${column} of ${name}`, cells[column], (value) => save([{ table, key: [name], cells: { [column]: value } }]), {
      class: ["name", "side", "type", "start"].includes(column) || /\[/.test(cells[column]) ? "long" : undefined,
      "data-start": column === "start" ? name : undefined,
    });
  const table = (heads, rows) =>
    rows.length > 0 && html("table", {}, html("tr", {}, heads.map((head) => html("th", {}, head))), rows.slice(0, 300).map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)))));
  const isPlaced = box.columns.includes("start");
  const ofChart = (cells, name = cells[box.columns[0]]) => [(isPlaced ? handle : face)(name, cells.picture), ...columns.map((column) => input("counters", name, cells, column))];
  const ofForces = (unit) => [handle(unit.id, unit.picture), unit.cells.counter, input("forces", unit.id, unit.cells, "start")];
  return [
    !isPlaced && table(["unit", "counter", "start"], units().filter((unit) => matches({ id: unit.id, ...unit.cells })).map(ofForces)),
    table([box.columns[0], ...columns], box.counters.filter(matches).map((cells) => ofChart(cells))),
  ];
}

async function addCounter() {
  const name = byId("new-counter").value.trim();
  const input = byId("new-counter");
  input.setCustomValidity(/^(?=.*[-\d])[^\W_][\w/-]*$/.test(name) ? "" : "Use one word with a hyphen, as in US-1A");
  if (!input.reportValidity()) return;
  await save([{ table: "counters", key: [name] }]);
  await reload();
  drawPanel();
}

const COUNTERS = {
  panel: () => [
    hint("Type each counter's values. Drag one to its hex, or off the map to take it back."),
    row(
      html("input", { placeholder: "Find", "aria-label": "Find", value: hand.filter, input: (event) => ((hand.filter = event.target.value), fill(byId("sheet"), counterRows())) }),
      box.columns.length > 0 && [html("input", { id: "new-counter", placeholder: "US-1A", "aria-label": "A new counter's name" }), button("Add a counter", addCounter)],
    ),
    html("div", { id: "sheet", class: "sheet" }, counterRows()),
  ],
  release: (point, hex) => hand.unit && (hex || hand.isFromTheMap) && setUp(hand.unit, hex?.name ?? ""),
};

const TOOLS = { Grid: GRID, Terrain: TERRAIN, "Roads and rivers": LINES, Features: FEATURES, Countries: COUNTRIES, Towns: NAMES, Counters: COUNTERS };

function draw() {
  drawHexes();
  drawHexsides();
  drawLabels(TOOLS[hand.tool].label ?? (() => ""));
  if (hand.tool === "Counters") drawCounters();
  else fill(byId("counters"), []);
  drawMarks();
  drawFaults();
}

function drawPanel() {
  const isFitted = box.hexes.size > 0 && !hand.grids.length;
  const offered = Object.keys(TOOLS).filter((name) => (name === "Grid" ? box.hasPicture : isFitted));
  fill(byId("tools"), offered.map((name) => button(name, () => pick(name), { "aria-pressed": String(name === hand.tool) })));
  fill(byId("panel"), TOOLS[hand.tool].panel());
  if (hand.tool === "Features") drawLabels(FEATURES.label);
}

function pick(tool) {
  if (view.guesses.size) settleGuesses(true); // they would look painted, and not be
  Object.assign(hand, { tool, word: "", erases: false, grids: [], hex: null });
  view.pins = [];
  document.body.classList.toggle("wide", tool === "Counters");
  drawPanel();
  draw();
}

function loaded() {
  if (!hand.tool) return pick(box.hasPicture && !box.hexes.size ? "Grid" : "Terrain");
  if (hand.grids.length) return showGrid();
  draw();
  if (hand.isStale) drawPanel();
  hand.isStale = false;
}

// A quick pointer skips hexes, so the way between two of its points is filled in.
function dragTo(point) {
  const [from, tool] = [hand.point ?? point, TOOLS[hand.tool]];
  const steps = Math.ceil((8 * apart(from, point)) / view.width) || 1;
  for (let step = 1; step <= steps && tool.drag; step++) {
    const between = { x: from.x + ((point.x - from.x) * step) / steps, y: from.y + ((point.y - from.y) * step) / steps };
    tool.drag(between, hexAt(between));
  }
  hand.point = point;
}

document.addEventListener("pointerdown", (event) => {
  const id = event.target.closest("[data-unit]")?.dataset.unit;
  const isOnTheMap = Boolean(event.target.closest("#map"));
  if (event.button || !(isOnTheMap || id) || !hand.tool) return;
  document.activeElement.blur(); // which saves what was being typed
  isStroking = true;
  Object.assign(hand, { unit: units().find((unit) => unit.id === id), isFromTheMap: isOnTheMap, last: null, point: null });
  dragTo(pointOf(event));
});
document.addEventListener("pointermove", (event) => isStroking && dragTo(pointOf(event)));
document.addEventListener("pointerup", (event) => {
  if (!isStroking) return;
  isStroking = false;
  const isOnTheMap = document.elementFromPoint(event.clientX, event.clientY)?.closest("#map");
  if (isOnTheMap || hand.unit) TOOLS[hand.tool].release?.(pointOf(event), isOnTheMap && hexAt(pointOf(event)));
  if (hand.edits.length) draw();
  save(hand.edits.splice(0));
});

function go(from, to) {
  hand.isStale = true;
  queue.then(() => from.length && save(from.pop(), to, false));
}

byId("undo").onclick = () => go(history.undo, history.redo);
byId("redo").onclick = () => go(history.redo, history.undo);
byId("closer").onclick = () => (zoomBy(1.5), drawMarks());
byId("farther").onclick = () => (zoomBy(1 / 1.5), drawMarks());
document.addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (isUndo && event.target.tagName !== "INPUT") byId(event.shiftKey ? "redo" : "undo").click();
});
window.addEventListener("focus", () => ((hand.isStale = document.activeElement.tagName !== "INPUT"), reloadSoon())); // the files may have been edited beside it
window.addEventListener("unhandledrejection", (event) => event.preventDefault()); // `ask` has said why
reload();
