"""Which definitions a page needs most, when its files do not fit."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from kubewiki.codemap.facts import TYPE_KINDS, Definition
from kubewiki.codemap.files import role_of
from kubewiki.codemap.map import CodeMap
from kubewiki.search.terms import terms

_LONG = 80
_NAMED = 4
_TEST = 0.3
_FROM_CALLER = 0.7
_CALL_DEPTH = 2
_CALLERS = 30
# A name with more definitions than this says little about which one is called.
_NAMESAKES = 3
_WORD = re.compile(r"\w+")

Placed = tuple[str, Definition]


class Importance:
    def __init__(self, code_map: CodeMap, lines_of: Callable[[str], Sequence[str]]) -> None:
        self._map = code_map
        self._lines_of = lines_of

    def order(self, paths: Sequence[str], subject: str) -> list[Placed]:
        """`paths` has the most important file first, and `subject` is the page's brief."""
        placed = [(path, d) for path in paths for d in self._map.definitions(path)]
        about_tests = bool(paths) and role_of(paths[0]) == "test"
        weight = {
            path: (1 if about_tests or role_of(path) != "test" else _TEST) / math.sqrt(4 + position)
            for position, path in enumerate(paths)
        }
        relevance = _relevance([_last(d) for _, d in placed], subject)
        scores = [weight[path] * self._size(d) * relevance[_last(d)] for path, d in placed]
        self._pass_to_callees(placed, scores)
        return [placed[at] for at in _best_first(scores)]

    def _size(self, definition: Definition) -> float:
        substance = math.sqrt(4 + min(definition.end - definition.start, _LONG))
        return substance * math.log(6 + min(self._uses[_last(definition)], 20))

    def _pass_to_callees(self, placed: Sequence[Placed], scores: list[float]) -> None:
        """A function cannot be explained without those that it calls, however small they are."""
        by_name = defaultdict(list)
        for at, (_, definition) in enumerate(placed):
            by_name[_last(definition)].append(at)
        for _ in range(_CALL_DEPTH):
            for at in _best_first(scores)[:_CALLERS]:
                path, caller = placed[at]
                if caller.kind in TYPE_KINDS:
                    continue
                body = "\n".join(self._lines_of(path)[caller.start - 1 : caller.end])
                for word in by_name.keys() & _WORD.findall(body):
                    for callee in by_name[word] if len(by_name[word]) <= _NAMESAKES else ():
                        scores[callee] = max(scores[callee], scores[at] * _FROM_CALLER)

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(name for facts in self._map.facts.values() for name, _ in facts.references)


def _relevance(names: Sequence[str], subject: str) -> dict[str, float]:
    """At least 1. A word that many of the names share, as `Command` in a CLI, counts for little."""
    wanted, spelt = set(terms(subject)), set(_WORD.findall(subject))
    matches = {name: wanted.intersection(terms(name)) for name in names}
    holders = Counter(term for found in matches.values() for term in found)
    scale = math.log(2 + len(matches))
    rarity = {term: math.log((2 + len(matches)) / count) / scale for term, count in holders.items()}
    return {
        name: 1 + _NAMED * (max(map(rarity.__getitem__, found), default=0) + (name in spelt) / 2)
        for name, found in matches.items()
    }


def _best_first(scores: Sequence[float]) -> list[int]:
    return sorted(range(len(scores)), key=lambda at: -scores[at])


def _last(definition: Definition) -> str:
    return definition.name.rpartition(".")[2]
