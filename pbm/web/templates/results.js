// Shows one step at a time. Without scripts they stand one under another.

const byId = (id) => document.getElementById(id);
const steps = [...document.querySelectorAll(".step")];
const store = document.querySelector("main").dataset.store;
const entryOf = (step) => Number(step.dataset.entry);
let at = 0;

function show(number) {
  at = Math.max(0, Math.min(number, steps.length - 1));
  const isLast = at >= steps.length - 1;
  steps.forEach((step, n) => (step.hidden = n !== at));
  steps[at + 1]?.querySelector("img").setAttribute("loading", "eager");
  byId("back").hidden = steps.length < 2;
  byId("back").disabled = !at;
  byId("next").hidden = isLast;
  byId("outcome").hidden = !isLast;
  byId("count").textContent = steps.length > 1 ? `${at + 1} of ${steps.length}` : "";
  byId("onward")?.classList.toggle("main", isLast);
  (isLast ? byId("onward") : byId("next"))?.focus();
  if (isLast && steps.length) sessionStorage.setItem(store, entryOf(steps[at]));
}

byId("back").addEventListener("click", () => show(at - 1));
byId("next").addEventListener("click", () => show(at + 1));
document.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft" || key === "ArrowRight") show(at + (key === "ArrowLeft" ? -1 : 1));
});
document.body.classList.add("stepping");
// At a shared screen, a side has already seen its own battles when its turn comes round again.
show(steps.findIndex((step) => entryOf(step) > Number(sessionStorage.getItem(store))));
