"""What became of each file and each range of lines between two snapshots. It needs no history."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from kubewiki.edition import Citation
from kubewiki.snapshot import Snapshot

_SIMILAR = 0.5
# A line that more files than this share says nothing about a rename.
_COMMON_LINE = 8
# Old lines times new lines. Matching is quadratic at worst, so past this it is one big change.
_MAX_MATCHING = 100_000_000
_DISTINCTIVE_TEXT = 40


class Change(NamedTuple):
    """Lines `old` were replaced by lines `new`. Both count from 1, and either may be empty."""

    old: range
    new: range

    def touches(self, start: int, end: int) -> bool:
        """An insertion touches a range only from inside."""
        if not self.old:
            return start < self.old.start <= end
        return self.old.start <= end and start < self.old.stop


class Followed(NamedTuple):
    citation: Citation | None
    """Where the lines are now, or what took their place. None if they are gone."""
    same: bool


class Comparison:
    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self.old = old
        self.new = new
        self.changes = lru_cache(None)(self._changes)

    @cached_property
    def renames(self) -> dict[str, str]:
        """New paths by old ones: the same text, or else mostly the same lines."""
        removed = [path for path in self.old.files if path not in self.new.files]
        added = [path for path in self.new.files if path not in self.old.files]
        # By name as well first, so that many equal files in a moved folder pair up.
        found: dict[str, str] = {}
        for named in (True, False):
            waiting = defaultdict(list)
            for path in reversed(_without(added, found.values())):
                waiting[self.new.files[path].blob, _name(path) * named].append(path)
            for path in _without(removed, found):
                if same := waiting[self.old.files[path].blob, _name(path) * named]:
                    found[path] = same.pop()
        return found | self._similar(_without(removed, found), _without(added, found.values()))

    @cached_property
    def added(self) -> set[str]:
        return self.new.files.keys() - self.old.files.keys() - set(self.renames.values())

    @cached_property
    def edited(self) -> dict[str, str]:
        """The old path of each file whose text differs, by its new path."""
        pairs = ((self.path_now(path), path) for path in self.old.files)
        return {
            now: then for now, then in pairs if now and self.new.files[now] != self.old.files[then]
        }

    def path_now(self, old_path: str) -> str | None:
        return old_path if old_path in self.new.files else self.renames.get(old_path)

    def follow(self, citation: Citation) -> Followed:
        path, start, end = citation
        now = self.path_now(path)
        changes = self.changes(path) if now else []
        if now and not any(change.touches(start, end) for change in changes):
            shift = sum(len(c.new) - len(c.old) for c in changes if c.old.stop <= start)
            return Followed(Citation(now, start + shift, end + shift), same=True)
        if moved := self._moved(citation, now):
            return Followed(moved, same=True)
        first, last = _place(start, changes)[0], _place(end, changes)[1]
        return Followed(Citation(now, first, last) if now and first <= last else None, same=False)

    def _changes(self, old_path: str) -> Sequence[Change]:
        now = self.path_now(old_path)
        if now not in self.edited:
            return []
        return changes_between(self.old.lines(old_path), self.new.lines(now))

    def _moved(self, citation: Citation, now: str | None) -> Citation | None:
        """The one new place of lines that had one old place."""
        path, start, end = citation
        text = "\n" + "\n".join(self.old.lines(path)[start - 1 : end]) + "\n"
        if _count(self.old, path, text) != 1:
            return None
        places = [now] if now and _count(self.new, now, text) else []
        if not places and len(text.strip()) >= _DISTINCTIVE_TEXT:
            places = [
                other
                for other, body in self._changed_texts.items()
                if text in body
                and not (other in self.edited and _count(self.old, self.edited[other], text))
            ]
        if len(places) != 1 or _count(self.new, places[0], text) != 1:
            return None
        body = f"\n{self.new.text(places[0])}\n"
        first = body.count("\n", 0, body.index(text) + 1)
        last = first + end - start
        return Citation(places[0], first, last) if last <= self.new.files[places[0]].lines else None

    @cached_property
    def _changed_texts(self) -> dict[str, str]:
        """Where moved code may be. A huge commit is not searched."""
        paths = sorted([*self.added, *self.edited])
        if sum(self.new.files[path].size for path in paths) > 20_000_000:
            return {}
        return {path: f"\n{text}\n" for path, text in self.new.scan(paths)}

    def _similar(self, removed: Sequence[str], added: Sequence[str]) -> dict[str, str]:
        if not removed or not added:
            return {}
        sizes = {}
        holders = defaultdict(list)
        for path, text in self.new.scan(added):
            lines = _fingerprint(text)
            sizes[path] = len(lines)
            for line in lines:
                holders[line].append(path)
        pairs = []
        for path, text in self.old.scan(removed):
            lines = _fingerprint(text)
            telling = (holders.get(line, ()) for line in lines)
            shared = Counter(p for paths in telling if len(paths) <= _COMMON_LINE for p in paths)
            pairs += [(-n / max(len(lines), sizes[p]), path, p) for p, n in shared.items()]
        found: dict[str, str] = {}
        for score, old, new in sorted(pairs):
            if -score >= _SIMILAR and old not in found and sizes.pop(new, 0):
                found[old] = new
        return found


def changes_between(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    spans = [(0, len(old), 0, len(new))]
    if len(old) * len(new) <= _MAX_MATCHING:
        opcodes = SequenceMatcher(None, old, new).get_opcodes()
        spans = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    first = head + 1
    return [
        Change(range(first + a, first + b), range(first + c, first + d)) for a, b, c, d in spans
    ]


def _place(line: int, changes: Sequence[Change]) -> tuple[int, int]:
    """The first and last of the lines that stand where this one did."""
    shift = 0
    for change in changes:
        if line in change.old:
            return change.new.start, change.new.stop - 1
        if change.old.stop <= line:
            shift += len(change.new) - len(change.old)
    return line + shift, line + shift


def _count(snapshot: Snapshot, path: str, text: str) -> int:
    """0, 1, or 2 for more. Unlike `str.count`, it sees places that share a line end."""
    body = f"\n{snapshot.text(path)}\n"
    first = body.find(text)
    return 0 if first < 0 else 1 + (body.find(text, first + 1) >= 0)


def _fingerprint(text: str) -> set[int]:
    return {hash(line) for line in map(str.strip, text.split("\n")) if len(line) > 3}


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _without(paths: Sequence[str], used: Iterable[str]) -> list[str]:
    gone = set(used)
    return [path for path in paths if path not in gone]
