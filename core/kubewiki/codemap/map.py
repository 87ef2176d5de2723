"""The code map of a snapshot, and questions to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kubewiki.codemap.facts import Definition, Facts


@dataclass(frozen=True)
class CodeMap:
    facts: Mapping[str, Facts] = field(default_factory=dict)
    """For each file that has a grammar."""
    imports: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The files that each file imports."""
    rank: Mapping[str, float] = field(default_factory=dict)
    """How central each file of the snapshot is; higher is more."""

    def definitions(self, path: str) -> Sequence[Definition]:
        return self.facts[path].definitions if path in self.facts else ()

    def enclosing(self, path: str, start: int, end: int) -> list[Definition]:
        """The definitions that overlap these lines, outermost first."""
        return [d for d in self.definitions(path) if d.start <= end and start <= d.end]

    def find(self, name: str) -> list[tuple[str, Definition]]:
        """Definitions called `name`, or whose dotted name ends so, in the best files first."""
        found = [
            (path, definition)
            for path, definition in self._by_name.get(name.rpartition(".")[2], [])
            if f".{definition.name}".endswith(f".{name}")
        ]
        return sorted(found, key=lambda hit: -self.rank.get(hit[0], 0))

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, Definition]]]:
        index: dict[str, list[tuple[str, Definition]]] = {}
        for path, facts in self.facts.items():
            for definition in facts.definitions:
                index.setdefault(definition.name.rpartition(".")[2], []).append((path, definition))
        return index
