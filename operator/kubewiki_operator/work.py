"""A work queue: each key is worked on by one task at a time, however often it is added."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable

from kubewiki.errors import KubewikiError
from kubewiki_operator import metrics
from kubewiki_operator.cluster import Key

_LONGEST_RETRY = 30

log = logging.getLogger(__name__)


class WorkQueue:
    def __init__(self, work: Callable[[Key], Awaitable[float | None]], workers: int) -> None:
        """`work` returns the seconds after which it wants the key again."""
        self._work = work
        self._workers = workers
        self._queued: OrderedDict[Key, None] = OrderedDict()
        self._added = asyncio.Event()
        self._started: dict[Key, float] = {}
        self._timers: dict[Key, asyncio.TimerHandle] = {}
        self._failures: dict[Key, int] = {}

    def add(self, key: Key) -> None:
        self._queued[key] = None
        self._added.set()

    def add_first(self, key: Key) -> None:
        self.add(key)
        self._queued.move_to_end(key, last=False)

    def longest_running(self) -> float:
        """For how many seconds the oldest piece of work has been going."""
        return time.monotonic() - min(self._started.values(), default=time.monotonic())

    async def run(self) -> None:
        await asyncio.gather(*(self._worker() for _ in range(self._workers)))

    async def _worker(self) -> None:
        while True:
            key = next((key for key in self._queued if key not in self._started), None)
            if key is None:
                self._added.clear()
                await self._added.wait()
                continue
            del self._queued[key]
            if timer := self._timers.pop(key, None):
                timer.cancel()
            self._started[key] = time.monotonic()
            delay = await self._attempt(key)
            del self._started[key]
            if delay is not None:
                self._timers[key] = asyncio.get_running_loop().call_later(delay, self.add, key)

    async def _attempt(self, key: Key) -> float | None:
        """No failure of one key reaches another."""
        failures = self._failures.pop(key, 0)
        try:
            return await self._work(key)
        except Exception as error:
            report(error, wiki=str(key))
        self._failures[key] = min(failures + 1, 10)
        return float(min(2**failures, _LONGEST_RETRY))


def report(error: Exception, **about: str) -> None:
    if isinstance(error, KubewikiError):
        metrics.faults.labels(error.reason).inc()
        log.warning("%s", error, extra=about)
    else:
        metrics.faults.labels("InternalError").inc()
        log.error("Unexpected failure; please report it.", exc_info=error, extra=about)
