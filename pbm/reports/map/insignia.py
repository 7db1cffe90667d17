"""The picture on a counter: a NATO symbol, or a silhouette. Each fits 36 by 24 about the origin."""

from pbm.engine.view import Symbol


def _boxed(lines: str = "", solid: str = "") -> str:
    return (
        '<g stroke="#111" stroke-width="1.6"><path d="M-17-11h34v22h-34z" fill="#fffdf4"/>'
        + (f'<path d="{lines}" fill="none"/>' if lines else "")
        + (f'<path d="{solid}" fill="#111" stroke="none"/>' if solid else "")
        + "</g>"
    )


def _silhouette(path: str) -> str:
    """In the colour of the counter's lettering."""
    return f'<path d="{path}" stroke="none"/>'


_CROSS = "M-17-11l34 22m0-22-34 22"
_SLASH = "M-17 11l34-22"
_TRACK = "M-6-5.5h12a5.5 5.5 0 0 1 0 11h-12a5.5 5.5 0 0 1 0-11z"
_ROTOR = "M-17-10h28v1.8h-13v3h-2v-3h-13z"

PICTURES: dict[Symbol, str] = {
    "infantry": _boxed(_CROSS),
    "armor": _boxed(_TRACK),
    "mechanized": _boxed(_CROSS + _TRACK),
    "motorized": _boxed(f"{_CROSS}M0-11v22"),
    "mountain": _boxed(_CROSS, "M0 3l6 8h-12z"),
    "marine": _boxed("M0-8v16m-4-12h8m-12 5q1 7 8 7t8-7"),
    "airborne": _boxed(f"{_CROSS}M-7 9q3.5-7 7 0 3.5-7 7 0"),
    "airmobile": _boxed(f"{_CROSS}M-7-8h3l4 4 4-4h3"),
    "recon": _boxed(_SLASH),
    "armored-recon": _boxed(_SLASH + _TRACK),
    "artillery": _boxed(solid="M-4.5 0a4.5 4.5 0 0 1 9 0 4.5 4.5 0 0 1-9 0z"),
    "antitank": _boxed("M-17 11l17-22 17 22"),
    "air-defense": _boxed("M-17 11q17-22 34 0"),
    "headquarters": _boxed("M-11-6v12m0-6h8m0-6v12M6-6a5 6 0 1 0 .1 0zm1 8 5 5"),
    "hovercraft": _boxed("M-12 3h24M-8 3l3-8h10l3 8M-12 7q2-3 4 0t4 0 4 0 4 0 4 0 4 0"),
    "missile": _boxed(solid="M14 0l-7 3h-12l-4 4h-3l2-7-2-7h3l4 4h12z"),
    "space-marine": _boxed(
        solid="M0-9l2.4 6.4h6.8l-5.4 4.2 2 6.6-5.8-3.8-5.8 3.8 2-6.6-5.4-4.2h6.8z"
    ),
    "ship": _silhouette("M-19 0h38l-6 9h-28zM1-1v-6h3v-5h2v5h3v6zM-15-1l2-3h8l2 3z"),
    "carrier": _silhouette("M-20-1h40v3l-5 7h-30l-5-7zM4-2v-6h2v-4h2v4h3v6zM-16-3v-5l3 3h8l2 2z"),
    "submarine": _silhouette("M-19 4l-1-5 5 2h11v-7h3v-4h1.5v4h3.5v7h10a4.5 4.5 0 0 1 0 9h-22z"),
    "merchant": _silhouette(
        "M-19 1h31l2-2h6l-5 10h-32zM-17 0v-7h2v-4h3v4h2v7zM-8 0v-5h8v5zM2 0v-5h8v5z"
    ),
    "amphibious": _silhouette("M-19-5h7v5h21l9-8 2 2-9 9v6h-27l-3-5zM-9-1v-5h5v-2h10v2h-5v5z"),
    "patrol-plane": _silhouette(
        "M17 0q0 2-10 2v2h3v2h-3l-1 6h-4l-1-10h-11l-2 4h-3v-5h-5v-2h5v-5h3l2 4h11l1-10h4l1 6h3v2h-3"
        "v2q10 0 10 2z"
    ),
    "coastal-defense": _silhouette("M-16 10v-5h4a11 11 0 0 1 15-10l13-7 2 3-11 7 3 7h5v5z"),
    "supply": _boxed("M-17 4h34"),
    "port": _boxed("M0-8v16m-4-12h8m-12 5q1 7 8 7t8-7M-13-11v22M13-11v22"),
    "fighter": _silhouette(
        "M18 0l-9 2-5 0-11 10h-4l3-10h-4l-4 4h-2l1-6-1-6h2l4 4h4l-3-10h4l11 10h5z"
    ),
    "fighter-bomber": _silhouette(
        "M18 0l-6 2.5h-7l-1 3h5v2h-6l-2 4.5h-5l-1-9.5h-7l-3 4h-3l1-6.5-1-6.5h3l3 4h7l1-9.5h5"
        "l2 4.5h6v2h-5l1 3h7z"
    ),
    "bomber": _silhouette(
        "M19 0q0 3-9 3l-2 2h3v1.5h-5l-2 2h3v1.5h-5l-3 3h-5l5-10h-10l-4 5h-3l2-8-2-8h3l4 5h10l-5-10"
        "h5l3 3h5v1.5h-3l2 2h5v1.5h-3l2 2q9 0 9 3z"
    ),
    "attack-helicopter": _silhouette(
        f"{_ROTOR}M-18 3l6-4 2-4h12l3 4h10l2-6h2l-1 9-16 3h-4v3h6v2h-16v-2h8v-3h-7v1h-8v-2z"
    ),
    "helicopter": _silhouette(
        f"{_ROTOR}M-13 2q0-8 9-8 6 0 8 5h11l2-5h2l-1 8h-14q-2 4-6 4v2h5v2h-17v-2h10v-2q-9 0-9-4z"
    ),
    "dummy": '<path d="M-17-11h34v22h-34z" fill="none" stroke-width="2" stroke-dasharray="3 4.5"/>',
    "back": '<path d="M-7-5q0-6 7-6t7 5q0 4-7 6v4m0 6v.5" fill="none" stroke-width="4"/>',
    "other": _boxed(),
}


def use(symbol: Symbol, x: float, y: float, scale: float, ink: str) -> str:
    place = f"translate({x:g} {y:g})" + (f"scale({scale:g})" if scale != 1 else "")
    pen = f' stroke="{ink}"' if symbol in ("dummy", "back") else ""
    return f'<use href="#pbm-{symbol}" transform="{place}"{pen}/>'
