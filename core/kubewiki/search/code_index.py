"""A snapshot's index of code. Each file's terms are stored once, beside its facts."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kubewiki.codemap.facts import facts_key
from kubewiki.codemap.files import Role, is_changelog, role_of
from kubewiki.codemap.map import CodeMap
from kubewiki.search import records
from kubewiki.search.records import Record
from kubewiki.search.terms import VERSION, terms, whole
from kubewiki.snapshot import Snapshot
from kubewiki.store import code_maps, snapshots
from kubewiki.store import search as stored
from kubewiki.store.database import Database, batches
from kubewiki.store.editions import Edition

# More than this is left to the first search, so that a large first build does not wait for it.
_EAGER_BYTES = 2_000_000
_CACHE_BYTES = 96 * 2**20
_FILE_BYTES = 1000


Kind = Role | Literal["changelog"]


class Source(NamedTuple):
    path: str
    kind: Kind
    centrality: float
    """From 0 to 1."""
    record: Record


@dataclass(frozen=True)
class Index:
    snapshot: Snapshot
    sources: list[Source]
    named: Mapping[str, list[int]]
    """For each term, the sources with it in their file's name."""
    located: Mapping[str, list[int]]
    """The same for their folders."""
    usual_length: float
    size: int


_cache: OrderedDict[tuple[Database, str], Index] = OrderedDict()
_cache_lock = threading.Lock()
# Searches of one cold snapshot wait for each other, and seldom for another snapshot.
_build_locks = [threading.Lock() for _ in range(16)]


def update(database: Database, snapshot: Snapshot, code_map: CodeMap) -> None:
    paths = {_key(path, snapshot, code_map): path for path in snapshot.files}
    new = paths.keys() - database.read_blocking(stored.stored_facts, paths)
    if sum(snapshot.files[paths[key]].size for key in new) <= _EAGER_BYTES:
        _store(database, snapshot, code_map, [paths[key] for key in new])


def load(database: Database, edition: Edition) -> Index:
    key = (database, edition.snapshot)
    if index := _cached(key):
        return index
    with _build_locks[hash(key) % len(_build_locks)]:
        index = _cached(key) or _build(database, snapshots.load(database, edition.snapshot))
        with _cache_lock:
            _cache[key] = index
            while len(_cache) > 1 and sum(kept.size for kept in _cache.values()) > _CACHE_BYTES:
                _cache.popitem(last=False)
    return index


def _cached(key: tuple[Database, str]) -> Index | None:
    with _cache_lock:
        if key in _cache:
            _cache.move_to_end(key)
        return _cache.get(key)


def _build(database: Database, snapshot: Snapshot) -> Index:
    code_map = code_maps.load(database, snapshot)
    keys = {path: _key(path, snapshot, code_map) for path in snapshot.files}
    data = database.read_blocking(snapshots.cached_facts, list(keys.values()))
    missing = {key: path for path, key in keys.items() if key not in data}
    data |= _store(database, snapshot, code_map, list(missing.values()))
    ranks = sorted({code_map.rank.get(path, 0) for path in keys})
    centrality = {rank: position / len(ranks) for position, rank in enumerate(ranks)}
    sources = [
        Source(
            path,
            _kind_of(path),
            centrality[code_map.rank.get(path, 0)],
            Record.decode(data[key]),
        )
        for path, key in keys.items()
    ]
    return Index(
        snapshot,
        sources,
        _holders(_name_terms(path.rpartition("/")[2]) for path in keys),
        _holders(terms(path.rpartition("/")[0]) for path in keys),
        max(1, sum(source.record.passage(0).length for source in sources) / max(1, len(sources))),
        sum(_FILE_BYTES + 8 * len(source.record.entries) for source in sources),
    )


def _kind_of(path: str) -> Kind:
    return "changelog" if is_changelog(path) else role_of(path)


def _name_terms(name: str) -> Iterator[str]:
    yield from terms(name)
    yield whole(name.rpartition(".")[0] or name)


def _holders(held: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    holders: dict[str, list[int]] = {}
    for number, found in enumerate(held):
        for term in set(found):
            holders.setdefault(term, []).append(number)
    return holders


def _key(path: str, snapshot: Snapshot, code_map: CodeMap) -> str:
    file = snapshot.files[path]
    return f"terms:{VERSION}:{facts_key(path, file) if code_map.definitions(path) else file.blob}"


def _store(
    database: Database, snapshot: Snapshot, code_map: CodeMap, paths: list[str]
) -> dict[str, bytes]:
    made: dict[str, bytes] = {}
    for batch in batches(paths):
        rows = [
            (
                _key(path, snapshot, code_map),
                snapshot.files[path].blob,
                records.encode(text, code_map.definitions(path)),
            )
            for path, text in snapshot.scan(batch)
        ]
        database.write_blocking(snapshots.cache_facts, rows)
        made.update((key, data) for key, _, data in rows)
    return made
