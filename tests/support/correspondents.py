"""Two players of Korea, who read their mail daily and keep what the forms suggest."""

import re
from collections import Counter
from datetime import date, timedelta

from pbm.dice.calendar import closing_time
from pbm.dice.invented import invent_page
from pbm.referee.office import open_game
from tests.conftest import pbm
from tests.support.postbag import MONDAY, form_in, text_of

STOCKS = 2700
"""About as many as the NYSE lists."""


def orders_of(game, side, seed):
    with open_game(game.path) as office:
        return office.auto_letter(side, seed).split("\n")[4:-2]


def play(bag, turns, seed=1):
    """Returns the messages that each side got, and how many it wrote."""
    game, inboxes, written = bag.new("korea"), {"north": [], "south": []}, Counter()
    while True:
        for message in bag.run():
            inboxes[message["To"].partition("@")[0]].append(message)
        status = game.status
        assert bag.trouble == []
        assert bag.now < MONDAY + timedelta(days=40 * turns)
        if status["turn"] > turns or status["finished"]:
            return inboxes, written
        bag.now += timedelta(days=1)
        if status["page_due"]:
            day = date.fromisoformat(status["page_due"])
            bag.now = max(bag.now, closing_time(day) + timedelta(hours=4))
            (game.path / "pages" / f"{day}.csv").write_bytes(invent_page(day, seed, STOCKS))
        for due in status["due"]:
            side, is_question = due["side"], due["kind"] == "question"
            asking = [m for m in inboxes[side] if f"\nletter {due['letter']}\nkey " in text_of(m)]
            orders = ["answer 1"] if is_question else orders_of(game, side, seed)
            form = re.sub(r"\nend$", "", form_in(asking[-1]))
            bag.post(side, "\n".join([form, *orders, "end"]))
            written[side] += 1


def size_of(messages):
    return sum(len(message.as_bytes()) for message in messages)


def play_to_a_battle(game):
    """By hand, until dice have been rolled in a turn and a letter is due."""
    while not (game.status["turn"] and game.status["page_due"]):
        game.play_on(letters=1)
    while day := game.status["page_due"]:
        (game.path / "pages" / f"{day}.csv").write_bytes(invent_page(day, 1))
        assert pbm("adjudicate", game.path).exit_code == 0
