"""A player who clicks whatever the pad offers, with a real mouse."""

from random import Random

from playwright.sync_api import Page

# It only looks, and scrolls the panel. Each option has a weight, and a way to find its point.
_CHOOSE = """([luck, wanted]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const frame = document.getElementById("frame").getBoundingClientRect();
  const isInSight = ([x, y]) =>
    x > frame.left + 15 && x < frame.right - 70 && y > frame.top + 15 && y < frame.bottom - 15;
  const isShown = (element) => element.getBoundingClientRect().width > 0;
  const nameOf = (button) => button.getAttribute("aria-label") ?? button.textContent;
  const buttons = all("#work button:enabled");
  const named = (pattern) => buttons.filter((button) => pattern.test(nameOf(button)));
  const within = (selector) => buttons.filter((button) => button.matches(selector));
  const groups = wanted ? [[1, named(new RegExp(wanted))]] : [
    [30, all("#marks .open")],
    [8, all("#marks .target")],
    [4, all("#marks [data-unit], #marks .block").filter(isShown)],
    [document.getElementById("hand") ? 2 : 25, named(/^Next unit$/)],
    [25, named(/^(to |Send .* there)/)],
    [7, within("[data-verb][aria-pressed=false]")],
    [10, within(".attack .chip[aria-pressed=false]")],
    [4, within(".chip:not([data-verb])")],
    [6, named(/^(Attack with all|Take the whole stack|Fill in the rest|One more)$/)],
    [8, within(".attack.editing > .row:last-child button")],
    [3, within("h2 ~ .row > button:not([class])")],
    [4, all("#work select")],
    [1, named(/^(Earlier|Later)$/)],
    [1, named(/^(Remove|Cancel)/)],
    [1, within(".line")],
    [0.3, all("#switches[open] input, #switches summary, #undo:enabled")],
  ].filter(([, some]) => some.length);
  let left = luck[0] * groups.reduce((sum, [weight]) => sum + weight, 0);
  let [, some] = groups.find(([weight]) => (left -= weight) < 0) ?? [0, []];
  if (!some.length) return null;
  const isOnMap = !!some[0].closest("#marks");
  const near = isOnMap && luck[2] < 0.8 ? some.filter((one) => isInSight(centre(one))) : [];
  some = near.length ? near : some;
  const element = some[Math.floor(luck[1] * some.length)];
  if (!isOnMap) element.scrollIntoView({ block: "nearest" });
  const middle = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  return {
    point: centre(element),
    dragFrom: isOnMap && !isInSight(centre(element)) ? middle : null,
    select: element.options ? [all("#work select").indexOf(element), element.length] : null,
    spot: centre(element).map((at, n) => at - centre(document.getElementById("world"))[n]),
  };
}"""
_WORLD = """() => {
  const box = document.getElementById("world").getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""
_FEWEST_CLICKS, _MOST_CLICKS, _TRIES_TO_FINISH = 10, 60, 25


class Hands:
    def __init__(self, page: Page, chance: Random) -> None:
        self._page, self._chance = page, chance

    def write(self, *, is_brief: bool) -> bool:
        """Whether the pad came to say that the letter is ready."""
        chance = self._chance
        clicks = chance.randint(1, 4) if is_brief else chance.randint(_FEWEST_CLICKS, _MOST_CLICKS)
        suggests_at = chance.randrange(3 * clicks)
        for number in range(clicks):
            self._click("^Suggest$" if number == suggests_at else "")
        for number in range(_TRIES_TO_FINISH):
            if self._page.text_content("#ready") == "Ready to send.":
                return True
            # A player who has shut himself in takes something back.
            is_stuck = number % 3 == 2
            if not self._click("^Remove this (order|attack)" if is_stuck else "^Do (it|all)$"):
                self._click("")
        return False

    def _click(self, name: str) -> bool:
        page, luck = self._page, [self._chance.random() for _ in range(3)]
        if not (found := page.evaluate(_CHOOSE, [luck, name])):
            return False
        x, y = found["point"]
        if found["select"]:
            number, options = found["select"]
            page.locator("#work select").nth(number).select_option(index=int(luck[2] * options))
            return True
        if start := found["dragFrom"]:
            page.mouse.move(*start)
            page.mouse.down()
            page.mouse.move(2 * start[0] - x, 2 * start[1] - y)
            page.mouse.up()
            x, y = (a + b for a, b in zip(page.evaluate(_WORLD), found["spot"], strict=True))
        page.mouse.click(x, y)
        return True
