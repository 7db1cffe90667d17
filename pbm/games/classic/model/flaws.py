"""What can be wrong with a classic gamebox: unknown names, and settings that are at odds."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise

from pbm.engine.figures import some_of
from pbm.engine.world import CellError, Flaw, World
from pbm.errors import did_you_mean
from pbm.games.classic.model.board import NO_EFFECT, Setting
from pbm.games.classic.model.settings import Settings
from pbm.wargame import flaws
from pbm.wargame.places import Gazetteer

Key = tuple[str | int, ...]


def of(world: World) -> Iterator[Flaw]:
    rules = Settings.model_validate(world.scenario)
    if len(world.sides) != 2 or not world.has_chart("counters") or not world.map.hexes:
        yield Flaw("a classic game needs two sides, a map and a chart `counters`", key=("sides",))
        return
    found = [
        *flaws.unknown_terrain(world.map, rules.terrain),
        *_of_sides(rules, world.sides),
        *_of_places(rules, Gazetteer(world.map, rules.places)),
        *_of_phases(rules, world),
        *_of_combat(rules),
        *_of_words(rules, world),
    ]
    yield from found
    with suppress(CellError):  # making the game lists those
        yield from () if found else _of_counters(Setting.of(world))


def _unknown(word: str, known: Collection[str], what: str, key: Key) -> Iterator[Flaw]:
    if word not in known:
        hint = did_you_mean(word, known) or f"; there is {some_of(known) or 'none'}"
        yield Flaw(f"there is no {what} '{word}'{hint}", key=key)


def _of_sides(rules: Settings, sides: tuple[str, ...]) -> Iterator[Flaw]:
    victory, named = rules.victory, list[tuple[str, Key]]()
    for table in ("phases", "holds", "replacements"):
        named += ((side, (table, side)) for side in getattr(rules, table))
    for table in ("terrain", "features", "hexsides"):
        grounds = getattr(rules, table).items()
        named += ((side, (table, word)) for word, ground in grounds for side in ground.only_for)
    named += ((side, ("victory", "for-losses", side)) for side in victory.for_losses)
    named += ((s, ("victory", "hexes", n)) for n, p in enumerate(victory.hexes) for s in p.only_for)
    named += ((exit_.side, ("victory", "exits", n)) for n, exit_ in enumerate(victory.exits))
    for n, threshold in enumerate(victory.thresholds):
        named += ((s, ("victory", "thresholds", n)) for s in (threshold.side, *threshold.shifts))
    named += [(rules.blue, ("blue",))] if rules.blue else []
    for side, key in named:
        yield from _unknown(side, sides, "side", key)
    yield from _unknown(victory.tie, ("draw", *sides), "side", ("victory", "tie"))


def _of_places(rules: Settings, gazetteer: Gazetteer) -> Iterator[Flaw]:
    named: list[tuple[str, Key]] = [
        *((text, ("places", name)) for name, text in rules.places.items()),
        *((text, ("holds", side)) for side, text in rules.holds.items()),
    ]
    tables = [(("replacements", side), table) for side, table in rules.replacements.items()]
    for name in ("hexes", "exits", "thresholds"):
        listed = enumerate(getattr(rules.victory, name))
        tables += ((("victory", name, n), table) for n, table in listed)  # type: ignore[misc]
    for key, table in tables:
        fields = ("at", "also_at", "trace_to", "holds")
        named += ((getattr(table, f, ""), (*key, f.replace("_", "-"))) for f in fields)
    for text, where in named:
        try:
            gazetteer.hexes(text)
        except ValueError as error:
            yield Flaw(str(error), key=where)


def _of_phases(rules: Settings, world: World) -> Iterator[Flaw]:
    rows = world.chart("counters").rows
    types = {row.cells["type"].value.lower() if "type" in row.cells else "infantry" for row in rows}
    for side in world.sides:
        kinds = Counter(phase.do for phase in rules.phases.get(side, ()))
        if not kinds["movement"] or max(kinds.values()) > 1:
            message = f"{side} needs one `movement` phase, and no phase twice; a second is `extra`"
            yield Flaw(message, key=("phases", side))
        if bool(kinds["replacements"]) != (side in rules.replacements):
            message = f"{side} needs both a phase and a table of `replacements`, or neither"
            yield Flaw(message, key=("phases", side))
        for n, phase in enumerate(rules.phases.get(side, ())):
            key = "phases", side, n
            if (phase.types or phase.along) and phase.do not in ("movement", "extra"):
                yield Flaw("`types` and `along` are for phases of movement; delete them", key=key)
            for kind in phase.types if rows else ():
                yield from _unknown(kind, types, "type of unit", key)
            if phase.along:
                yield from _unknown(phase.along, rules.hexsides, "kind of hexside", key)
    for n, condition in enumerate(rules.conditions):
        if max(condition.turns, default=0) > rules.turns:
            message = f"the game has only {rules.turns} turns; mend `turns` here, or there"
            yield Flaw(message, key=("conditions", n, "turns"))


def _of_combat(rules: Settings) -> Iterator[Flaw]:
    table, combat = rules.table, rules.combat
    if any(low >= high for low, high in pairwise(table.least)):
        yield Flaw("the odds must rise from left to right; sort them", key=("table", "columns"))
    for n, row in enumerate(table.die):
        if len(results := row.split()) != len(table.columns):
            message = f"this row has {len(results)} results for {len(table.columns)} columns"
            yield Flaw(f"{message}; give one for each", key=("table", "die", n))
        for code in dict.fromkeys(results):
            yield from _unknown(code, [*rules.results, NO_EFFECT], "result", ("table", "die", n))
    for code, result in rules.results.items():
        if result.attacker_loses == "as-much" and result.defender_loses == "nothing":
            yield Flaw(
                "`as-much` needs a loss to match; add `defender-loses`", key=("results", code)
            )
    if combat.compulsory and not combat.several_hexes:
        message = "a unit next to two enemies could not obey `compulsory`; set `several-hexes` too"
        yield Flaw(message, key=("combat", "compulsory"))
    if rules.advance.per == "hex" and rules.advance.units > rules.stacking.limit:
        message = "more units would advance than may stack; lower this, or raise that limit"
        yield Flaw(message, key=("advance", "units"))


def _of_words(rules: Settings, world: World) -> Iterator[Flaw]:
    for word, hexside in rules.hexsides.items():
        for other in hexside.crosses:
            yield from _unknown(other, rules.hexsides, "kind of hexside", ("hexsides", word))
    drawn = {word for words in world.map.hexsides.values() for word in words}
    for word in sorted(drawn - rules.hexsides.keys()):
        message = f"the map has hexsides of '{word}'; say what they do, if only `{word} = {{}}`"
        yield Flaw(message, key=("hexsides",))
    names = [threshold.name for threshold in rules.victory.thresholds]
    for n, threshold in enumerate(rules.victory.thresholds):
        key = "victory", "thresholds", n
        if threshold.unless:
            yield from _unknown(threshold.unless, names, "threshold", key)
        if not (threshold.destroyed or threshold.exited or threshold.points or threshold.holds):
            yield Flaw("it would be reached at once; give it a figure to meet", key=key)


def _of_counters(setting: Setting) -> Iterator[Flaw]:
    ground, stacks = setting.ground, dict[str, list[str]]()
    yield from flaws.named_like_hexes(setting.map, setting.counters, "counters")
    yield from flaws.unwritable(setting.counters, "counters")
    for name, counter in setting.counters.items():
        row, first = ("counters", name), min(counter.places, default="")
        if counter.places and not any(map(ground.is_open, counter.places)):
            yield Flaw(f"{name} cannot stand in {first}; move it, or the terrain", first, row)
        if counter.turn > setting.rules.turns:
            yield Flaw(f"{name} arrives after the last turn; bring it forward", row=row)
        if not counter.places and counter.side not in setting.rules.replacements:
            yield Flaw(f"{counter.side} has no replacements; give {name} a hex", row=row)
        if len(counter.places) == 1 and not counter.turn:
            (stack := stacks.setdefault(first, [])).append(name)
            is_mixed = setting.counters[stack[0]].side != counter.side
            if is_mixed or len(stack) > setting.rules.stacking.limit:
                yield Flaw(f"{name} cannot share {first} with {stack[0]}; move one", first, row)
    for side in setting.sides:
        own = [counter for counter in setting.counters.values() if counter.side == side]
        if not own:
            yield Flaw(f"no counter of {side} has a `start`; give some one", row=("counters", ""))
        yield from _of_free_set_up(setting, side, stacks)
        prizes = (p.at for p in setting.rules.victory.hexes if side in (p.only_for or (side,)))
        exits = (exit_.at for exit_ in setting.rules.victory.exits if exit_.side == side)
        goals = sorted(frozenset[str]().union(*map(ground.hexes, (*prizes, *exits))))
        links = {here: tuple(steps) for here, steps in ground.steps.items()}
        wanted = (goal for goal in goals if setting.owners.get(goal) != side)
        is_exit = {h for e in setting.rules.victory.exits for h in ground.hexes(e.at)}
        open_ = (goal for goal in wanted if own and (ground.is_open(goal) or goal not in is_exit))
        yield from flaws.out_of_reach(open_, (h for c in own for h in c.places), links)


def _of_free_set_up(setting: Setting, side: str, taken: Collection[str]) -> Iterator[Flaw]:
    free = {n: c for n, c in setting.counters.items() if len(c.places) > 1 and not c.turn}
    theirs = frozenset[str]().union(*(c.places for c in free.values() if c.side != side))
    for name, counter in ((n, c) for n, c in free.items() if c.side == side):
        hexes = [h for h in counter.places if setting.ground.is_open(h) and h not in taken]
        rivals = sum(other.places <= counter.places for other in free.values())
        if shared := sorted(theirs.intersection(hexes)):
            message = f"both sides may set up in {shared[0]}, and they do so at once; part them"
            yield Flaw(message, shared[0], ("counters", name))
            return
        if rivals > len(hexes) * setting.rules.stacking.limit:
            yield Flaw(
                f"there is no room to set up {name}; give it more hexes", row=("counters", name)
            )
            return
