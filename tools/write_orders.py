"""Rewrites orders/ from the orders' declarations: `python -m tools.write_orders`."""

import json
from pathlib import Path

from pbm.files.atomic import save_text
from pbm.letters.json_form import json_schema, kinds_of_letter
from pbm.reports.crib import blank_form
from pbm.worlds.catalogue import scenarios
from pbm.worlds.installed import rules_of

ORDERS = Path(__file__).resolve().parents[1] / "orders"


def files() -> dict[Path, str]:
    texts = {}
    for name in {listing.id.partition("/")[0] for listing in scenarios()}:
        game = rules_of(name)
        for kind in kinds_of_letter(game):
            schema = json.dumps(json_schema(game, kind), indent=1)
            texts[ORDERS / name / f"{kind}.txt"] = blank_form(game, kind)
            texts[ORDERS / name / f"{kind}.schema.json"] = f"{schema}\n"
    return texts


if __name__ == "__main__":
    for path, text in files().items():
        save_text(path, text)
