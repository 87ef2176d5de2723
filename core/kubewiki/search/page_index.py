"""Keep a branch's index of pages at its newest edition, and read any edition through it."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from kubewiki.search.documents import Document, key_of
from kubewiki.search.terms import VERSION
from kubewiki.store import editions as stored_editions
from kubewiki.store import search as stored
from kubewiki.store.database import Connection, Database
from kubewiki.store.editions import Edition

# An edition's position among those searched, and a page's slot in that edition's index.
Place = tuple[int, int]
POSTING_BYTES = 4


def unpack(data: bytes) -> Sequence[int]:
    """Postings, each a slot shifted left by eight bits and an impact."""
    return array("I", data)


def is_behind(state: stored.State | None, edition: Edition) -> bool:
    return state is None or state.version != VERSION or state.edition_number < edition.number


def update(database: Database, edition: Edition) -> None:
    while planned := database.read_blocking(_plan, edition):
        if database.write_blocking(stored.apply, edition, *planned):
            return


class View:
    """The editions of one search, inside one transaction.

    An edition that a newer one has replaced has no stored index, so it is indexed in memory.
    """

    def __init__(
        self,
        connection: Connection,
        editions: Sequence[Edition],
        states: Sequence[stored.State | None],
    ) -> None:
        self._connection = connection
        self._ids: dict[int, int] = {}
        self._in_memory: dict[int, dict[int, Document]] = {}
        self.pages = 0
        for position, (edition, state) in enumerate(zip(editions, states, strict=True)):
            if state and (state.version, state.edition_number) == (VERSION, edition.number):
                self._ids[position] = state.id
                self.pages += state.pages
            else:
                pages = stored_editions.pages_of(connection, edition)
                self._in_memory[position] = {n: Document.of(*page) for n, page in enumerate(pages)}
                self.pages += len(pages)

    def postings(self, terms: Collection[str]) -> Iterator[tuple[int, str, bytes]]:
        positions = {index_id: position for position, index_id in self._ids.items()}
        for index_id, term, data in stored.postings_of(self._connection, positions, terms):
            yield positions[index_id], term, data
        for position, documents in self._in_memory.items():
            held = _invert(documents)
            yield from ((position, term, _pack(held[term])) for term in terms if term in held)

    def documents(self, places: Sequence[Place]) -> list[Document]:
        wanted = [(self._ids[at], slot) for at, slot in places if at in self._ids]
        found = stored.documents_at(self._connection, wanted)
        return [
            Document.decode(found[self._ids[at], slot])
            if at in self._ids
            else self._in_memory[at][slot]
            for at, slot in places
        ]


def _plan(
    connection: Connection, edition: Edition
) -> tuple[stored.State | None, stored.Change] | None:
    [state] = stored.states(connection, [edition])
    if not is_behind(state, edition):
        return None
    usable = [state.id] if state and state.version == VERSION else []
    slots = stored.slots(connection, *usable) if usable else {}
    pages = {key_of(*page): page for page in stored_editions.pages_of(connection, edition)}
    kept = {slot for key, slot in slots.items() if key in pages}
    removed = set(slots.values()) - kept
    free = (slot for slot in count() if slot not in kept)
    keys = dict(zip(free, (key for key in pages if key not in slots), strict=False))
    added = {slot: Document.of(*pages[key]) for slot, key in keys.items()}

    held = _invert(added)
    gone = stored.documents_at(connection, [(i, slot) for i in usable for slot in removed])
    touched = set(held).union(*(Document.decode(data).impacts() for data in gone.values()))
    before = {term: data for _, term, data in stored.postings_of(connection, usable, touched)}
    for term, data in before.items():
        held[term] += [posting for posting in unpack(data) if posting >> 8 not in removed]
    after = {term: _pack(postings) for term, postings in held.items()}
    return state, stored.Change(
        VERSION,
        len(pages),
        removed,
        {slot: (keys[slot], document.encode()) for slot, document in added.items()},
        {term: data for term, data in after.items() if data != before.get(term)},
    )


def _invert(documents: Mapping[int, Document]) -> defaultdict[str, list[int]]:
    held = defaultdict(list)
    for slot, document in documents.items():
        for term, impact in document.impacts().items():
            held[term].append(slot << 8 | impact)
    return held


def _pack(postings: list[int]) -> bytes:
    return array("I", sorted(postings)).tobytes()
