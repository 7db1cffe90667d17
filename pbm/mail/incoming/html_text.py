"""From HTML to the lines that its writer saw, with `>` before those of a quotation.

Words that he struck out get `~~` round them, and a link is followed by its address.
"""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

from pbm import limits

_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "center",
        "dd",
        "div",
        "dl",
        "dt",
        "footer",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "table",
        "tr",
        "ul",
    ]
)
_EMPTY = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"]
)
_UNSEEN = frozenset(("script", "style", "template", "title"))
_QUOTATIONS = frozenset(("yahoo_quoted", "moz-forward-container", "zmail_extra"))
_WRAPPERS = frozenset(("gmail_quote", "protonmail_quote"))
"""These hold a blockquote, with anything typed around it; or, without one, only old text."""
_REST_IS_QUOTED = ("divrplyfwdmsg", "mail-editor-reference-message-container", "stopspelling")
_LINK = re.compile(r"https?://[^<>\s]{1,490}")
_PIECES_OF_A_LINK = 5
_BLANKS = re.compile(r"[ \t\n\f]+")


class _Element(NamedTuple):
    tag: str
    roles: tuple[str, ...]
    link: str = ""


def html_to_text(html: str) -> str:
    reader = _Reader()
    # Word's `<![if ...]>` becomes a comment: the parser raises for sections that it does not know.
    # It is never closed, since closing takes quadratic time over unfinished tags.
    reader.feed(html.replace("<![", "<!?[") + "<p>")
    reader.end_line()
    reader.end_wrapper()
    return "\n".join(reader.lines)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._is_quoted = False
        self._open: list[_Element] = []
        self._inside: Counter[str] = Counter()
        """How many open elements have each role."""
        self._tags: Counter[str] = Counter()
        self._quoted_to_the_end = False
        self._wrapper_start: int | None = None
        """The first line of an open wrapper in which there has been no blockquote."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: (value or "").lower() for name, value in attrs}
        if tag == "br" or tag in _BLOCKS:
            self.end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self.handle_data(" ")
        if attributes.get("id", "").endswith(_REST_IS_QUOTED):
            self._quoted_to_the_end = True
        if tag not in _EMPTY:
            link = (dict(attrs).get("href") or "") if tag == "a" else ""
            self._enter(_Element(tag, _roles(tag, attributes), link))

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.end_line()
        while self._tags[tag] and self._leave().tag != tag:
            pass

    def handle_data(self, data: str) -> None:
        if self._inside["unseen"]:
            return
        first, *others = data.split("\n") if self._inside["verbatim"] else [_BLANKS.sub(" ", data)]
        self._write(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._write(line)

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = "".join(self._pieces).replace("\xa0", " ").rstrip()
        if line or even_if_empty:
            self.lines.append(f"> {line}" if self._is_quoted else line)
        self._pieces, self._is_quoted = [], False

    def end_wrapper(self) -> None:
        if (start := self._wrapper_start) is not None:
            self.lines[start:] = [f"> {line}" for line in self.lines[start:]]
        self._wrapper_start = None

    def _write(self, text: str) -> None:
        if not self._inside["verbatim"] and (not self._pieces or self._pieces[-1].endswith(" ")):
            text = text.lstrip(" ")
        if text:
            is_struck = self._inside["struck"] and text.strip()
            self._pieces.append(f"~~{text}~~" if is_struck else text)
            self._is_quoted |= bool(self._inside["quotation"] or self._quoted_to_the_end)

    def _enter(self, element: _Element) -> None:
        if len(self._open) == limits.HTML_NESTING:
            # The nesting is no longer followed, so nothing more can be told to be the writer's.
            self._quoted_to_the_end |= "quotation" in element.roles or self._inside["quotation"] > 0
            return
        if "quotation" in element.roles:
            self._wrapper_start = None
        elif "wrapper" in element.roles and not self._inside["wrapper"]:
            self._wrapper_start = len(self.lines)
        self._open.append(element)
        self._tags[element.tag] += 1
        self._inside.update(element.roles)

    def _leave(self) -> _Element:
        element = self._open.pop()
        self._tags[element.tag] -= 1
        self._inside.subtract(element.roles)
        shown = "".join(self._pieces[-_PIECES_OF_A_LINK:])
        if (
            _LINK.fullmatch(link := element.link)
            and link.partition("//")[2].strip("/") not in shown
        ):
            self._write(f" <{link}>")  # as Outlook's text part has it
        if "wrapper" in element.roles and not self._inside["wrapper"]:
            self.end_line()
            self.end_wrapper()
        return element


def _roles(tag: str, attributes: dict[str, str]) -> tuple[str, ...]:
    classes, style = (
        attributes.get("class", "").split(),
        attributes.get("style", "").replace(" ", ""),
    )
    # Gmail's button for indenting makes a blockquote too.
    is_indent = "border:none" in style and "40px" in style and not classes
    # Yahoo puts a prefix of its own before the classes of a message that it has shown.
    is_quotation = any(name.endswith(tuple(_QUOTATIONS)) for name in classes)
    roles = {
        "quotation": is_quotation or (tag == "blockquote" and not is_indent),
        "wrapper": tag != "blockquote" and not _WRAPPERS.isdisjoint(classes),
        "verbatim": tag == "pre" or ("white-space:pre" in style),
        "struck": tag in ("s", "del", "strike") or "line-through" in style,
        "unseen": tag in _UNSEEN or "display:none" in style,
    }
    return tuple(role for role, holds in roles.items() if holds)
