// Ties the page's own controls to the script, and shows the first view.

const say = (text) => (byId("said").textContent = text);

async function copyLetter() {
  try {
    await navigator.clipboard.writeText(letterText());
    return true;
  } catch {
    getSelection().selectAllChildren(byId("letter"));
    return document.execCommand("copy");
  }
}

function saveLetter() {
  const href = URL.createObjectURL(new Blob([letterText()], { type: "text/plain;charset=utf-8" }));
  html("a", { href, download: DATA.file }).click();
}

// Starts an order with its set words, up to the first that the player must fill in.
function typeForm(usage) {
  const [text] = usage.match(/^([a-z-]+( |$))*/);
  change((edited) => (edited.typed = `${edited.typed.trimEnd()}\n${text}`.trimStart()));
  show();
  byId("typed").focus();
}

function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of document.querySelectorAll("[data-show]")) {
    tab.setAttribute("aria-pressed", String(tab.dataset.show === name));
  }
}

const undo = doing(() => travel(past, future));
const redo = doing(() => travel(future, past));
const CONTROLS = {
  undo,
  redo,
  closer: () => zoomBy(1.4),
  farther: () => zoomBy(1 / 1.4),
  whole: () => lookAt(Object.keys(DATA.hexes), 0),
  save: saveLetter,
  copy: async () => say((await copyLetter()) ? "Copied." : "The letter is selected: copy it."),
  mail: () => {
    if (mailLink(letterText()).isWhole) return;
    copyLetter();
    say("The letter is too long for a link. It is copied: paste it into the message.");
  },
};
const KEYS = {
  Escape: doing(() => (hand = emptyHand())),
  n: doing(() => unitsInPlay().some(isIdle) && takeUpNext()),
  "+": CONTROLS.closer,
  "=": CONTROLS.closer,
  "-": CONTROLS.farther,
  ArrowLeft: () => panBy(120, 0),
  ArrowRight: () => panBy(-120, 0),
  ArrowUp: () => panBy(0, 120),
  ArrowDown: () => panBy(0, -120),
};

function press(event) {
  const isCommand = event.ctrlKey || event.metaKey;
  const history = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  const action = isCommand ? history : KEYS[event.key];
  if (!action || event.target.matches("textarea, input, select")) return;
  event.preventDefault();
  action();
}

function find(event) {
  const wanted = event.target.value.trim().toUpperCase();
  const unit = unitsInPlay().find(({ name }) => name.toUpperCase() === wanted);
  const town = Object.keys(DATA.names).find((hex) => DATA.names[hex].toUpperCase() === wanted);
  const numbered = Object.keys(DATA.hexes).find((hex) => hex.toUpperCase() === wanted);
  const hex = unit ? shownAt(unit) : (town ?? numbered);
  if (!hex || !isHex(hex)) return;
  lookAt([hex], camera.zoom, Math.max(camera.zoom, 0.5));
  if (hand.mode) return;
  if (unit?.unitOrders.length) takeUp(counterOf(unit.id), hex, "");
  else if (!clickable().length) hand = { ...emptyHand(), hex };
  show();
}

// Where there are no rules, a counter can be dragged to any hex, with the others in hand.
function grab(x, y) {
  const id = DATA.isOpen && !isFar() && unitAt(x, y);
  if (!id) return null;
  const ghost = document.createElementNS(byId("overlay").namespaceURI, "use");
  ghost.setAttribute("href", `#u${UNITS.get(id).face}`);
  const carry = (point) => {
    if (!point) return ghost.remove();
    ghost.setAttribute("transform", `translate(${point.join(" ")})`);
    byId("overlay").append(ghost);
  };
  const drop = (...point) => {
    const [units, hex] = [hand.units.includes(id) ? hand.units : [id], hexAt(...point)];
    if (hex && hex !== shownAt(UNITS.get(id))) change(() => give(units, "move", hex));
    hand = emptyHand();
    show();
  };
  return { carry, drop };
}

// A large army is first seen from far off.
const isLarge = [...LISTED.values()].filter((unit) => unit.hex && unit.unitOrders.length).length > 80;

// Where the letter's business is: its targets, its units, or the ground that they can be put on.
function whereToStart() {
  const units = [...UNITS.values()];
  const choices = [
    DATA.trails.flat(),
    isLarge ? FRONT.hexes : [],
    liveTargets().map((n) => DATA.targets[n].hex),
    units.filter((unit) => unit.unitOrders.length).map((unit) => unit.hex),
    offTheMap()
      .slice(0, 1)
      .flatMap((unit) => [...unit.unitOrders[0].places]),
    units.map((unit) => unit.hex),
    Object.keys(DATA.hexes),
  ];
  return choices.map((hexes) => hexes.filter(isHex)).find((hexes) => hexes.length);
}

for (const [id, click] of Object.entries(CONTROLS)) byId(id).addEventListener("click", click);
for (const tab of document.querySelectorAll("[data-show]")) {
  tab.addEventListener("click", () => showTab(tab.dataset.show));
}
for (const form of document.querySelectorAll("[data-form]")) {
  form.addEventListener("click", () => typeForm(form.dataset.form));
}
// One visit to the box is one step to undo.
let isTyping = false;
byId("typed").addEventListener("blur", () => (isTyping = false));
byId("typed").addEventListener("input", ({ target }) => {
  if (!isTyping) change(() => (isTyping = true));
  draft.typed = target.value;
  keep();
  showLetter();
});
byId("find").addEventListener("input", find);
document.addEventListener("keydown", press);
window.addEventListener("resize", aim);
// Two tabs share one draft.
for (const type of ["storage", "focus"]) window.addEventListener(type, () => catchUp() && show());
watchPointers((x, y, event) => {
  hand.why = "";
  tap(hexAt(x, y), unitAt(x, y), event);
  showTab("work");
  show();
}, grab);
for (const element of document.querySelectorAll(".still-only")) element.remove();
document.body.classList.remove("still");
reckon();
keep();
show();
lookAt(whereToStart(), isLarge ? 0.2 : 0.45, isLarge ? 0.25 : 0.8);
