"""The edition that a run starts from, and the reading that deciding on its pages takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from kubewiki.codemap.map import CodeMap
from kubewiki.edition import Catalog, Entry, Page
from kubewiki.snapshot import Snapshot
from kubewiki.store import code_maps, editions, snapshots, wikis
from kubewiki.store.database import Connection, Database
from kubewiki.store.editions import Edition
from kubewiki_runner.material import Material
from kubewiki_runner.update.comparison import Comparison
from kubewiki_runner.update.decide import Since

# Another branch that shares fewer of this one's paths is about something else.
_RELATED = 0.3


@dataclass(frozen=True)
class Base:
    edition: Edition
    entries: Mapping[str, Entry]
    pages: Mapping[str, Page]

    @property
    def catalog(self) -> Catalog:
        return tuple(self.entries.values())


class Past:
    """Earlier snapshots, each compared with this run's once. Blocking."""

    def __init__(self, database: Database, material: Material) -> None:
        self._database = database
        self._material = material
        self.comparison = cache(self._comparison)
        self.since = cache(self._since)

    def _comparison(self, snapshot_id: str) -> Comparison:
        return Comparison(snapshots.load(self._database, snapshot_id), self._material.snapshot)

    def _since(self, snapshot_id: str) -> Since:
        comparison = self.comparison(snapshot_id)
        old = comparison.old
        gone = [path for path in old.files if comparison.path_now(path) is None]
        facts = code_maps.known_facts(self._database, old, [*comparison.edited.values(), *gone])
        return Since(comparison, CodeMap(facts), self._material.code_map)


def find_base(
    database: Database, wiki_id: str, branch: str, language: str, snapshot: Snapshot
) -> Base | None:
    """Blocking. The branch's own written edition, or else the nearest of another branch."""
    written = database.read_blocking(_written, wiki_id, language)
    edition = written.get(branch)
    if edition is None:
        distance = partial(_distance, database, snapshot)
        near = [(d, other) for other in written.values() if (d := distance(other)) is not None]
        edition = min(near, key=lambda pair: pair[0])[1] if near else None
    if edition is None:
        return None
    placed: Sequence[tuple[Entry, Page]] = database.read_blocking(editions.pages_of, edition)
    return Base(edition, {e.slug: e for e, _ in placed}, {e.slug: page for e, page in placed})


def _written(connection: Connection, wiki_id: str, language: str) -> dict[str, Edition]:
    branches = wikis.branches_of(connection, wiki_id)
    current = editions.current(connection, [branch.id for branch in branches])
    return {
        branch.name: edition
        for branch in branches
        if (edition := current[branch.id].get(language))
        and edition.state != "outline"
        and edition.translated_from is None
    }


def _distance(database: Database, snapshot: Snapshot, edition: Edition) -> tuple[int, bool] | None:
    files = snapshots.load(database, edition.snapshot).files
    if len(files.keys() & snapshot.files.keys()) < _RELATED * len(snapshot.files):
        return None
    return len(files.items() ^ snapshot.files.items()), edition.state != "complete"
