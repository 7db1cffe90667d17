// Standing orders, as a list of switches under the panel.

const SWITCHES = DATA.switches.map((one) => {
  const flip = doing(() => change(({ switched }) => (switched[one.line] = !isSwitchedOn(one))));
  return { one, box: html("input", { type: "checkbox", change: flip }) };
});

function showSwitches() {
  for (const { one, box } of SWITCHES) box.checked = isSwitchedOn(one);
}

byId("work").after(
  html(
    "details",
    { id: "switches", hidden: !SWITCHES.length && "", open: standingLines().length > 0 && "" },
    html("summary", {}, "Standing orders"),
    hint("They answer for you, so that the game need not stop to ask. They are secret."),
    SWITCHES.map(({ one, box }) =>
      html("label", {}, box, html("span", {}, html("code", {}, one.line), hint(one.note))),
    ),
  ),
);
