"""What a search returns, and the arithmetic that all of them share."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kubewiki.search.terms import terms, words
from kubewiki.store.editions import Edition
from kubewiki.store.wikis import Wiki

# The usual BM25 constants: how fast repeats stop counting, and how much length counts against.
_K1 = 1.2
_B = 0.75
MAX_SATURATION = _K1 + 1


@dataclass(frozen=True)
class Hit:
    edition: Edition
    path: str
    """A page's slug or a file's path."""
    title: str
    """The page's title or, in code, the name of the definition, else the file's."""
    snippet: str
    score: float
    heading: str = ""
    anchor: str = ""
    """That of the page's best section."""
    start: int = 0
    end: int = 0
    """The lines of a file that the snippet shows."""


@dataclass(frozen=True)
class Route:
    wiki: Wiki
    edition: Edition
    score: float
    best: Hit | None
    """Its best page, unless only the wiki's name matched."""


def rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def saturation(count: float, length: float, usual_length: float) -> float:
    return count * MAX_SATURATION / (count + _K1 * (1 - _B + _B * length / usual_length))


def best_window(lines: Iterable[str], weights: Mapping[str, float], size: int) -> int:
    """The index of the matching line that opens the `size` lines with most of the query."""
    found = [weights.keys() & terms(line) for line in lines]

    def worth(first: int) -> tuple[float, float]:
        held = set().union(*found[first : first + size])
        return math.fsum(map(weights.__getitem__, held)), len(found[first])

    return max((n for n, held in enumerate(found) if held), key=worth, default=0)


def clip(text: str, weights: Mapping[str, float], width: int) -> str:
    """At most `width` characters, from a little before the word that matches best."""
    if len(text) <= width:
        return text
    worth = {word: sum(weights.get(term, 0) for term in terms(word)) for word in words(text)}
    at = text.find(max(worth, key=worth.__getitem__, default=""))
    start = max(0, min(at - width // 3, len(text) - width))
    if start:
        start = text.find(" ", start, at) + 1 or start
    return "…" * bool(start) + text[start : start + width] + "…" * (start + width < len(text))
