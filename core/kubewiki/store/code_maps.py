"""The code map of a stored snapshot, from the facts that runners cached."""

from collections.abc import Iterable

from kubewiki.codemap.facts import Facts, decode, facts_key
from kubewiki.codemap.link import link
from kubewiki.codemap.map import CodeMap
from kubewiki.snapshot import Snapshot
from kubewiki.store import snapshots
from kubewiki.store.database import Database, batches


def load(database: Database, snapshot: Snapshot) -> CodeMap:
    """Blocking. A file that this version's parser has not seen has no facts until the next run."""
    return link(snapshot, known_facts(database, snapshot, snapshot.files))


def known_facts(database: Database, snapshot: Snapshot, paths: Iterable[str]) -> dict[str, Facts]:
    keys = [(path, key) for path in paths if (key := facts_key(path, snapshot.files[path]))]
    facts: dict[str, Facts] = {}
    for batch in batches(keys):
        cached = database.read_blocking(snapshots.cached_facts, [key for _, key in batch])
        facts.update((path, decode(cached[key])) for path, key in batch if key in cached)
    return facts
