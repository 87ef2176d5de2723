"""What every kind of source is read into, before any rule applies."""

import stat
from collections.abc import Callable
from typing import NamedTuple

MAX_FILE_BYTES = 1_000_000


class Entry(NamedTuple):
    mode: int
    size: int
    read: Callable[[], bytes]
    """Gives at most one byte more than a file may have."""

    @property
    def obstacle(self) -> str | None:
        """Why it must not be read."""
        if stat.S_ISLNK(self.mode):
            return "symlink"
        if stat.S_ISDIR(self.mode):
            return "submodule"
        if not stat.S_ISREG(self.mode):
            return "unreadable"
        return "too large" if self.size > MAX_FILE_BYTES else None


class Tree(NamedTuple):
    commit: str | None
    revision: str
    entries: dict[str, Entry]
    """By path. Bytes of a name that are not UTF-8 are surrogates."""
