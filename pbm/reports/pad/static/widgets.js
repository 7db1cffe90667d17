// The parts of which the panel is made.

// A handler that does something, and then shows what it did.
const doing = (action) => () => {
  hand.why = "";
  action();
  show();
};
// For a button in whose place another then appears, which the rest of a double click would press.
const doingOnce = (action) => (event) => event.detail < 2 && doing(action)();

// What stands between backticks is shown as code.
const withCode = (text) =>
  typeof text === "string"
    ? text.split("`").map((part, n) => (n % 2 ? html("code", {}, part) : part))
    : text;
const hint = (text, kind = "hint") => html("p", { class: kind }, withCode(text));
const takeNote = (message, order) =>
  html(
    "p",
    { class: "alert" },
    html("b", {}, "Take note: "),
    order && [html("code", {}, order), ": "],
    withCode(`${message}.`),
  );
const takeNotes = (messages) => messages.map((message) => takeNote(message));
const row = (...children) => html("div", { class: "row" }, children);
const small = (text, label, action, isOff = false) =>
  button(text, doing(action), {
    class: "small",
    "aria-label": label,
    title: label,
    disabled: isOff && "",
  });
const remover = (label, action) =>
  button("\u00d7", doingOnce(action), { class: "small", "aria-label": label, title: label });

function howMany(label, count, most, set) {
  const option = (_, n) => html("option", { selected: n === count && "" }, n);
  return html(
    "select",
    { "aria-label": `How many: ${label}`, change: (e) => doing(() => set(+e.target.value))() },
    Array.from({ length: most + 1 }, option),
  );
}

// Puts a unit into a list or takes it out. Of a force, any part can be chosen.
function unitChip(ids, list, set, extra = UNITS.get(ids[0]).what, nameOf = listedName) {
  const [name, taken] = [nameOf(ids[0]), ids.filter((id) => list.includes(id)).length];
  const text = [html("b", {}, spelt(ids, nameOf)), extra && ` ${extra}`];
  const toggle = doing(() => set(toggledAll(list, ids)));
  const title = UNITS.get(ids[0]).notes || undefined;
  const whole = chip(text, taken > 0, toggle, { "data-chip": name, title });
  if (!taken || ids.length === 1) return whole;
  const take = (count) => set([...without(list, ids), ...ids.slice(0, count)]);
  return html("span", { class: "force" }, whole, howMany(name, taken, ids.length, take));
}
