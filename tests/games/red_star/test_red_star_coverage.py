"""Every lettered case and every erratum of Red Star/White Star is cited by some rule case."""

import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "cases" / "red-star"

LETTERED = {
    "Movement": "A B C D E F G H J K L",
    "Combat": "A B C D E F G H J K L M N P Q R S T U V W",
    "Zones": "A B C D E F",
    "Weapons": "A B C D E1 E2 F G",  # the rulebook prints E twice
    "Stacking": "A B C D E",
    "Entrenchment": "A B C D E F G",
    "Helicopters": "A B C D F G H",  # it has no E
    "Airstrikes": "A B C D E F",
    "Air Superiority": "A B",
    "Observation": "A B C D",
    "Nuclear": "A B C",
    "Airmobile": "A B",
    "Terrain Note": "1 2 3 4",
    "Terrain": "Clear Road Lake Hill Woods Town River",
    "Scenario": "One Two Three Four Five Six Seven Eight Nine Ten",
    "Errata Combat": "General A H J L M P Q S V W",
    "Errata Sequence": "E",
    "Errata Movement": "K",
    "Errata Zones": "D E",
    "Errata Helicopters": "General A",
    "Errata Scenarios": "Eight Indirect",
    "Errata": "Crippling Terrain Airmobile Units",
}


def test_every_rule_is_cited_by_a_case():
    texts = (path.read_text(encoding="utf-8") for path in FOLDER.glob("*.case"))
    headings = (heading for text in texts for heading in re.findall(r"^case ([^:]+):", text, re.M))
    cited = {rule for heading in headings for rule in heading.split(", ")}
    rules = {f"{chapter} {case}" for chapter, cases in LETTERED.items() for case in cases.split()}
    assert sorted(rules - cited) == []
