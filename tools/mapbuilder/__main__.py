"""python -m tools.mapbuilder RECIPE --natural-earth FOLDER"""

from pathlib import Path

import click

from pbm.errors import PbmError

from .reading import read_recipe

_HERE = Path(__file__).resolve().parent
_ROOT = _HERE.parents[1]
_RECIPES = {path.stem: path for path in sorted((_HERE / "recipes").iterdir())}


@click.command()
@click.argument("name", type=click.Choice(list(_RECIPES)))
@click.option(
    "--natural-earth",
    required=True,
    envvar="NATURAL_EARTH",
    show_envvar=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with Natural Earth's 1:10m shapefiles, at any depth.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write here, and leave the shipped maps alone.",
)
def main(name: str, natural_earth: Path, out: Path | None) -> None:
    """Rebuild a map from public geography."""
    try:
        # Imported late, so that --help works without the maps extra.
        from .build import build
        from .output import write_atlas

        recipe = read_recipe(_RECIPES[name])
        folder = out or _ROOT / recipe.folder
        write_atlas(folder, recipe, build(recipe, natural_earth, _ROOT))
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}; run: pip install -e '.[maps]'") from error
    except (PbmError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {folder}")


if __name__ == "__main__":
    main()
