"""Real Chromium, and the order pad in it as a player's hands use it."""

import os
import shutil

import pytest

_QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync")
DESKTOP = {"viewport": {"width": 1366, "height": 820}}
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}


def launch(playwright):
    """`PBM_CHROMIUM` names the program, if it is not on the path."""
    names = (os.environ.get("PBM_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if program := next(filter(None, map(shutil.which, names)), None):
        return playwright.chromium.launch(executable_path=program, args=[*_QUIET])
    stop = pytest.fail if os.environ.get("PBM_REQUIRE_CHROMIUM") else pytest.skip
    return stop("Chromium is not installed; `.ci/chromium` installs it")


class Pad:
    def __init__(self, context, path, *, touch=False):
        self.page, self.troubles, self._touch = context.new_page(), [], touch
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.troubles.append(error))
        self.page.on("console", lambda m: m.type == "error" and self.troubles.append(m.text))
        self.page.on("request", lambda r: r.url.startswith("http") and self.troubles.append(r.url))
        self.page.goto(path.as_uri())
        self.data = self.page.evaluate("JSON.parse(document.getElementById('data').textContent)")

    @property
    def letter(self):
        assert self.troubles == []
        return self.page.text_content("#letter")

    @property
    def orders(self):
        """Less the standing orders with which a first pad starts."""
        lines = self.letter.partition("\n\n")[2].splitlines()[:-1]
        for switch in self.data["switches"]:
            if switch["isOn"] and switch["line"] in lines:
                lines.remove(switch["line"])
        return lines

    @property
    def panel(self):
        return " ".join(self.page.inner_text("#work").split())

    @property
    def owed(self):
        return self.page.text_content("#ready")

    def marked(self, kind="open"):
        script = "marks => marks.map(mark => mark.dataset.hex)"
        return set(self.page.eval_on_selector_all(f"#marks .{kind}", script))

    def point(self, hex_):
        """Where a hex is on the screen."""
        box, (x, y) = self.page.locator("#world").bounding_box(), self.data["hexes"][hex_]
        zoom = box["width"] / self.data["size"][0]
        return box["x"] + x * zoom, box["y"] + y * zoom

    def drag(self, dx, dy):
        frame = self.page.locator("#frame").bounding_box()
        x, y = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=3)
        self.page.mouse.up()

    def bring(self, hex_):
        frame, (x, y) = self.page.locator("#frame").bounding_box(), self.point(hex_)
        dx, dy = frame["x"] + frame["width"] / 2 - x, frame["y"] + frame["height"] / 2 - y
        if abs(dx) > frame["width"] / 3 or abs(dy) > frame["height"] / 3:
            self.drag(dx, dy)

    def _hit(self, x, y):
        (self.page.touchscreen.tap if self._touch else self.page.mouse.click)(x, y)

    def hex(self, *hexes):
        for hex_ in hexes:
            self.bring(hex_)
            self._hit(*self.point(hex_))

    def counter(self, unit, hex_):
        self.bring(hex_)
        box = self.page.locator(f"[data-unit='{unit}']").bounding_box()
        self._hit(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def chip(self, *units):
        for unit in units:
            self.page.click(f"[data-chip='{unit}']")

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).last.click()

    def how_many(self, name, count):
        self.page.get_by_label(f"How many: {name}", exact=True).last.select_option(str(count))

    def alerts(self, where):
        """`where` is `work`, the panel that is clicked, or `post`, beside the letter."""
        return self.page.locator(f"#{where} .alert").all_text_contents()
