"""How many requests may be in flight: fewer under sustained 429s, then more again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# Each success takes one strike back, so stray 429s narrow nothing.
_STRIKES_TO_NARROW = 3
_ROUNDS_TO_WIDEN = 2


class Gate:
    def __init__(self, most: int) -> None:
        self.width = most
        self._most = most
        self._inside = 0
        self._strikes = 0
        self._successes = 0
        self._queue = asyncio.Lock()
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[int]:
        """Wait in turn for room. Gives the width at that time."""
        async with self._queue:
            while self._inside >= self.width:
                self._changed.clear()
                await self._changed.wait()
            self._inside += 1
        try:
            yield self.width
        finally:
            self._inside -= 1
            self._changed.set()

    def limited(self, width_at_entry: int) -> None:
        self._successes = 0
        if width_at_entry > self.width:
            return  # It belongs to a burst that has narrowed the gate already.
        self._strikes += 1
        if self._strikes >= _STRIKES_TO_NARROW:
            self.width = max(1, self.width // 2)
            self._strikes = 0

    def succeeded(self) -> None:
        self._strikes = max(0, self._strikes - 1)
        self._successes += 1
        if self.width < self._most and self._successes >= _ROUNDS_TO_WIDEN * self.width:
            self.width += 1
            self._successes = 0
            self._changed.set()
