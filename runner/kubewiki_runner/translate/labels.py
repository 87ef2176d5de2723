"""The labels of a diagram that are prose. Names, and the diagram's structure, stay."""

import re
from collections.abc import Iterator, Mapping

from kubewiki.pages.blocks import Edit, apply
from kubewiki.pages.mermaid import DiagramError, render_svg

# A quoted label of a node or an edge, and a message of a sequence diagram.
_LABEL = re.compile(
    r'(?:(?<=[\[({|])|(?<=-- ))"([^"\n]++)"'
    r"|^[ >]*+\w++ ?--?[>x)]>?[+-]? ?\w++ ?: ?([^\n]++)",
    re.MULTILINE,
)
_PROSE = re.compile(r"(?:[^\W_]|[ ,'?-])++")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]")
# Each of these ends a label or starts markup somewhere in Mermaid.
_SYNTAX = re.compile(r'["`#;<>|%\\]')


def of(diagram: str) -> list[str]:
    return [label.text for label in _labels(diagram)]


def relabel(diagram: str, translations: Mapping[str, str]) -> str:
    """The fenced diagram with its labels translated, provided that it still renders."""
    edits = [
        label._replace(text=_SYNTAX.sub(" ", translations[label.text]).strip() or label.text)
        for label in _labels(diagram)
        if label.text in translations
    ]
    relabelled = apply(diagram, edits)
    if relabelled != diagram:
        try:
            render_svg("".join(relabelled.splitlines(keepends=True)[1:-1]))
        except DiagramError:
            return diagram
    return relabelled


def _labels(diagram: str) -> Iterator[Edit]:
    for match in _LABEL.finditer(diagram):
        group = 1 if match[1] else 2
        text = " ".join(match[group].split())
        # One word alone may be the name of a class.
        is_phrase = " " in text or not text.isascii()
        if is_phrase and _PROSE.fullmatch(text) and not _CAMEL_CASE.search(text):
            yield Edit(*match.span(group), text)
