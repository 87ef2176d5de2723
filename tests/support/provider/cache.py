"""Prompt caching as each vendor documents it."""

import hashlib
from itertools import accumulate

from tests.support.provider.vendors import gpt

MINIMUM = 1024
LOOK_BACK = 20


def _prefixes(model, chunks):
    """(hash, tokens) of the prompt up to the end of each chunk."""
    digest = hashlib.sha256(model.encode())
    for chunk, size in zip(chunks, accumulate(map(len, chunks)), strict=True):
        digest.update(chunk)
        yield digest.digest(), size // 4


class Cache:
    def __init__(self, vendor):
        self._vendor = vendor
        self._entries = set()
        self._seen = set()

    def look_up(self, parsed):
        """Tokens read, tokens written, and a function to call when the response begins."""
        model = parsed.prompt.model
        blocks = [block.encode(errors="replace") for block in parsed.blocks]
        if self._vendor == "ollama":
            return 0, 0, lambda: None
        if self._vendor == "anthropic":
            return self._at_marks(model, blocks, parsed.marks, LOOK_BACK)
        if gpt(model) >= 5.6:
            return self._at_marks(model, blocks, [*parsed.marks, len(blocks) - 1], len(blocks))
        text = b"".join(blocks)
        step = 4 * (64 if self._vendor == "deepseek" else 128)
        chunks = [text[start : start + step] for start in range(0, len(text) - step + 1, step)]
        steps = list(_prefixes(model, chunks))
        if self._vendor == "deepseek":
            return self._by_units(steps)
        return self._longest(steps), 0, lambda: self._entries.update(_long_enough(steps))

    def _longest(self, prefixes):
        return max((prefix[1] for prefix in prefixes if prefix in self._entries), default=0)

    def _at_marks(self, model, blocks, marks, look_back):
        ends = list(_prefixes(model, blocks))
        read = self._longest(
            end for mark in marks for end in ends[max(0, mark - look_back) : mark + 1]
        )
        stored = _long_enough(ends[mark] for mark in marks)
        written = max((size for _, size in stored), default=read) - read
        return read, written, lambda: self._entries.update(stored)

    def _by_units(self, steps):
        """A unit is stored at the end of the input, and where two inputs were seen to part."""

        def store():
            common = [step for step in steps if step in self._seen]
            self._entries.update(steps[-1:] + common[-1:])
            self._seen.update(steps)

        return self._longest(steps), 0, store


def _long_enough(prefixes):
    return [prefix for prefix in prefixes if prefix[1] >= MINIMUM]
