"""The code map of a snapshot, and questions to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kubewiki.codemap.facts import Definition, Facts


@dataclass(frozen=True)
class CodeMap:
    facts: Mapping[str, Facts] = field(default_factory=dict)
    """For each file that has a grammar."""
    imports: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The files that each file imports or, in a language that needs no import, refers to."""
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

    def users(self, name: str) -> list[tuple[str, int]]:
        """Files that use the last part of `name`, each with its first such line, best first.

        Names are not resolved, so files that define or import a definition of it come before
        the others, where the same word may mean something else.
        """
        homes = {path for path, _ in self.find(name)}
        word = name.rpartition(".")[2]

        def order(path: str) -> tuple[bool, float]:
            linked = path in homes or not homes.isdisjoint(self.imports.get(path, ()))
            return not linked, -self.rank.get(path, 0)

        paths = sorted(self._mentions.get(word, []), key=order)
        return [(path, dict(self.facts[path].references)[word]) for path in paths]

    def ranked(self, paths: Iterable[str]) -> list[str]:
        """These files, the most central first."""
        return sorted(paths, key=lambda path: (-self.rank.get(path, 0), path))

    @cached_property
    def importers(self) -> Mapping[str, Sequence[str]]:
        """The files that import each file."""
        index: dict[str, list[str]] = {}
        for path, targets in self.imports.items():
            for target in targets:
                index.setdefault(target, []).append(path)
        return index

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, facts in self.facts.items():
            for name, _ in facts.references:
                index.setdefault(name, []).append(path)
        return index

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, Definition]]]:
        index: dict[str, list[tuple[str, Definition]]] = {}
        for path, facts in self.facts.items():
            for definition in facts.definitions:
                index.setdefault(definition.name.rpartition(".")[2], []).append((path, definition))
        return index
