"""Every link in the docs, and every mention of a doc in the source, leads somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ("benchmarks", "docs", "examples", "pbm", "scenarios", "templates", "tests", "tools")


def files(*suffixes):
    found = (*ROOT.iterdir(), *(path for name in FOLDERS for path in (ROOT / name).rglob("*")))
    return [path for path in found if path.suffix in suffixes]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def links(page):
    return re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page))


def test_every_link_anchor_and_picture_leads_somewhere():
    found = [(page, link) for page in files(".md") for link in links(page)]
    assert (ROOT / "README.md", "docs/archivist/audit.md#what-is-not-proved") in found
    assert [f"{page}: {link}" for page, link in found if not leads_somewhere(page, link)] == []


def test_every_doc_that_the_source_names_exists():
    named = [
        (path, doc)
        for path in files(".py", ".j2", ".js", ".toml")
        for doc in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))
    ]
    assert (ROOT / "tools" / "verify.py", "docs/archivist/formats.md") in named
    assert [f"{path}: {doc}" for path, doc in named if not (ROOT / doc).is_file()] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link for link in links(ROOT / "README.md")}
    assert set((ROOT / "docs").rglob("*.md")) - listed == set()
