"""Which definitions a page needs most, when its files do not fit."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from kubewiki.codemap.facts import TYPE_KINDS, Definition
from kubewiki.codemap.files import role_of
from kubewiki.codemap.map import CodeMap
from kubewiki.search import terms

_TEST = 0.3
# A type's members are definitions of their own.
_TYPE_HEAD = 6
_USUAL_LENGTH = 100
_CACHED_FILES = 50


class _Words(NamedTuple):
    name: frozenset[str]
    body: Counter[str]


class Importance:
    def __init__(self, code_map: CodeMap, lines_of: Callable[[str], Sequence[str]]) -> None:
        self._map = code_map
        self._lines_of = lines_of
        self._words_in = lru_cache(_CACHED_FILES)(self._read)

    def order(self, paths: Sequence[str], subject: str = "") -> list[tuple[str, Definition]]:
        """`paths` has the most important file first, and `subject` is the page's brief."""
        placed = [(path, d) for path in paths for d in self._map.definitions(path)]
        relevance = [0.0] * len(placed)
        if query := subject[: terms.MAX_QUERY].strip():
            relevance = _relevance([w for path in paths for w in self._words_in(path)], query)
        about_tests = bool(paths) and role_of(paths[0]) == "test"
        weight = {
            path: (1 if about_tests or role_of(path) != "test" else _TEST) / math.sqrt(4 + position)
            for position, path in enumerate(paths)
        }
        scores = [
            weight[path] * (1 + match) * math.sqrt(math.log(6 + min(self._uses[_last(d)], 20)))
            for (path, d), match in zip(placed, relevance, strict=True)
        ]
        return [placed[at] for at in sorted(range(len(placed)), key=lambda at: -scores[at])]

    def _read(self, path: str) -> list[_Words]:
        found = []
        for d in self._map.definitions(path):
            end = min(d.end, d.start + _TYPE_HEAD - 1) if d.kind in TYPE_KINDS else d.end
            body = "\n".join(self._lines_of(path)[d.start - 1 : end])
            found.append(_Words(frozenset(terms.terms(_last(d))), terms.count(body)))
        return found

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(name for facts in self._map.facts.values() for name, _ in facts.references)


def _relevance(definitions: Sequence[_Words], query: str) -> list[float]:
    """Like BM25: a word that most definitions have, as `command` in a CLI, counts for little."""
    wanted = set(terms.read_query(query).terms)
    # Sorted, since sums in another order could give another prompt, which would be paid again.
    names = [sorted(wanted & words.name) for words in definitions]
    bodies = [sorted(wanted & words.body.keys()) for words in definitions]
    in_name, in_body = _rarity(names), _rarity(bodies)
    scores = []
    for words, name, body in zip(definitions, names, bodies, strict=True):
        damping = 0.5 + words.body.total() / _USUAL_LENGTH
        said = sum(in_body[t] * words.body[t] / (words.body[t] + damping) for t in body)
        scores.append(sum(in_name[term] for term in name) + said)
    return scores


def _rarity(matches: Sequence[Sequence[str]]) -> dict[str, float]:
    holders = Counter(term for found in matches for term in found)
    return {term: math.log(1 + len(matches) / (1 + count)) for term, count in holders.items()}


def _last(definition: Definition) -> str:
    return definition.name.rpartition(".")[2]
