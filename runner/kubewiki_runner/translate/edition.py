"""Translate a catalog and its pages, asking only for the parts that the cache lacks."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from kubewiki.edition import Catalog, Page
from kubewiki.errors import KubewikiError, PermanentError
from kubewiki.models.conversation import (
    ContextOverflowError,
    Reply,
    Request,
    UserTurn,
    estimate_tokens,
)
from kubewiki.store.database import DatabaseUnavailableError
from kubewiki.store.runs import SupersededError
from kubewiki_runner.translate import wire
from kubewiki_runner.translate.page import Original, relink
from kubewiki_runner.translate.parts import Part

Ask = Callable[[Request], Awaitable[Reply]]

# Some scripts take twice the tokens of English.
_GROWTH = 2
_DELIMITER_TOKENS = 8
# The client has already retried each of them, so the provider is down.
_MAX_FAILURES_IN_A_ROW = 3


class Cache(Protocol):
    async def get(self, keys: Collection[str]) -> Mapping[str, str]: ...

    async def put(self, texts: Mapping[str, str]) -> None: ...


class Translated(NamedTuple):
    catalog: Catalog
    pages: dict[str, Page]
    missing: int
    """How many titles, purposes, sections and labels are still in the first language."""
    error: KubewikiError | None
    """What stopped the asking or, failing that, the last request that failed."""


async def translate(
    catalog: Catalog,
    pages: Mapping[str, Page],
    *,
    source: str,
    target: str,
    cache: Cache,
    ask: Ask | None,
    context_window: int = 32_000,
    max_output_tokens: int = 4_000,
    parallelism: int = 1,
    on_page: Callable[[str], Awaitable[None]] | None = None,
) -> Translated:
    """With no `ask`, use the cache alone. `on_page` gets each slug, once nothing is left to ask."""

    def key_of(part: Part) -> str:
        return part.key(source, target)

    originals = await asyncio.to_thread(lambda: [Original.of(e, pages[e.slug]) for e in catalog])
    wanted = [{key_of(part): part for part in original.to_translate} for original in originals]
    keys = {key for parts in wanted for key in parts}
    known = dict(await cache.get(keys))
    system = wire.system(source, target)
    # A repair turn holds the parts twice and their translation twice.
    room = (context_window - estimate_tokens(system)) // (2 + 2 * _GROWTH)
    asker = ask and _Asker(ask, cache, known, system, min(room, max_output_tokens // _GROWTH))
    queue = zip(originals, wanted, strict=True)
    taken = set(known)

    async def work() -> None:
        for original, parts in queue:
            # What several pages share is asked for with the first of them.
            own = {key: part for key, part in parts.items() if key not in taken}
            taken.update(own)
            if asker:
                await asker.translate(original.entry.title, own)
            if on_page:
                await on_page(original.entry.slug)

    workers = [asyncio.create_task(work()) for _ in range(parallelism)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)

    def assemble() -> Translated:
        def lookup(part: Part) -> str | None:
            return known.get(key_of(part))

        bodies = relink(
            {o.entry.slug: o.page.body for o in originals},
            {o.entry.slug: o.translated_body(lookup, target) for o in originals},
        )
        return Translated(
            tuple(original.translated_entry(lookup) for original in originals),
            {slug: replace(pages[slug], body=body) for slug, body in bodies.items()},
            len(keys - known.keys()),
            asker.error if asker else None,
        )

    return await asyncio.to_thread(assemble)


class _Asker:
    def __init__(
        self, ask: Ask, cache: Cache, known: dict[str, str], system: str, room: int
    ) -> None:
        self._ask = ask
        self._cache = cache
        self._known = known
        self._system = system
        self._room = room
        self._failures = 0
        self.error: KubewikiError | None = None

    @property
    def _stopped(self) -> bool:
        return isinstance(self.error, PermanentError) or self._failures >= _MAX_FAILURES_IN_A_ROW

    async def translate(self, title: str, parts: Mapping[str, Part]) -> None:
        for batch in _batches(parts, self._room):
            left = dict(enumerate(batch, 1))
            texts = {number: part.text for number, (_, part) in left.items()}
            question = UserTurn(wire.question(title, texts))
            reply = await self._request([question])
            if reply is None or not (faults := await self._accept(reply, left)):
                continue
            # Vendors refuse an empty turn.
            said: list[UserTurn | Reply] = [question, reply] if reply.text.strip() else []
            if reply := await self._request([*said, UserTurn(wire.repair(faults, texts))]):
                await self._accept(reply, {number: left[number] for number in faults})

    async def _request(self, turns: Sequence[UserTurn | Reply]) -> Reply | None:
        if self._stopped:
            return None
        try:
            reply = await self._ask(Request(self._system, (), turns))
        except (SupersededError, DatabaseUnavailableError):
            raise
        except KubewikiError as error:
            if not isinstance(self.error, PermanentError):
                self.error = error
            self._failures += not isinstance(error, ContextOverflowError)
            return None
        self._failures = 0
        return reply

    async def _accept(self, reply: Reply, asked: Mapping[int, tuple[str, Part]]) -> dict[int, str]:
        """Store the parts that came through, and return the fault of each of the others."""
        answers = wire.answers(reply)
        faults = {
            number: fault
            for number, (_, part) in asked.items()
            if (fault := part.fault(answers.get(number, "")))
        }
        if good := {key: answers[n] for n, (key, _) in asked.items() if n not in faults}:
            await self._cache.put(good)
            self._known.update(good)
        return faults


def _batches(parts: Mapping[str, Part], room: int) -> Iterator[list[tuple[str, Part]]]:
    batch: list[tuple[str, Part]] = []
    used = 0
    for key, part in parts.items():
        size = estimate_tokens(part.text) + _DELIMITER_TOKENS
        if batch and used + size > room:
            yield batch
            batch, used = [], 0
        batch.append((key, part))
        used += size
    if batch:
        yield batch
