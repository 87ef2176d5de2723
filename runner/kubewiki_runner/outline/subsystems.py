"""Splits source files into a tree of subsystems, along folders."""

import heapq
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

# A part with fewer lines stays whole, and one that is not worth a page stays with its parent.
_SPLIT_LINES = 2000
_PAGE_LINES = 400
_PAGE_FILES = 3
_SEVERAL_LINES = 150
_LEAST_LINES = 60
# In a folder with more files than this, those named alike can make a subsystem.
_CROWDED_FILES = 12
_FAMILY_LINES = 800

_NEARLY_ALL = 0.95

_FOLDER_FILE = re.compile(r"(__init__|index|mod|lib|main)\.")
_FIRST_WORD = re.compile(r"[_.]*(?:[A-Z]+(?![a-z])|[^\W_][^\WA-Z_]*)")


@dataclass
class Subsystem:
    folder: str
    """The deepest folder that holds all of it but a few strays; empty for the root."""
    prefix: str = ""
    """If it is only some of the folder's files, the word that their names begin with."""
    files: list[str] = field(default_factory=list)
    """Without those of its children."""
    children: list["Subsystem"] = field(default_factory=list)

    def walk(self) -> Iterator["Subsystem"]:
        yield self
        for child in self.children:
            yield from child.walk()


def subsystems(lines: Mapping[str, int], limit: int) -> Subsystem:
    """A tree of at most `limit` subsystems, its root included, from each file's count of lines.

    Each file is in exactly one. Where the limit binds, the largest parts get theirs first; sizes
    are compared by their power of two, so that a small edit seldom changes the tree.
    """
    root = Subsystem(common_folder(list(lines)), files=sorted(lines))
    waiting: list[tuple[int, str, str, Subsystem, Subsystem]] = []

    def size(part: Subsystem) -> int:
        return sum(lines[path] for path in part.files)

    def offer(parent: Subsystem) -> None:
        parts = list(_parts(parent, lines, top=parent is root))
        # A part that is nearly all of its parent would leave it an empty page, so they are one.
        while parent is not root and len(parts) == 1 and not parts[0].prefix:
            if size(parts[0]) < _NEARLY_ALL * size(parent):
                break
            parent.folder = parts[0].folder
            parts = list(_parts(parts[0], lines, top=False))
        for part in parts:
            order = -size(part).bit_length()
            heapq.heappush(waiting, (order, part.folder, part.prefix, parent, part))

    offer(root)
    for _ in range(limit - 1):
        if not waiting:
            break
        *_, parent, part = heapq.heappop(waiting)
        parent.children.append(part)
        if not part.prefix and size(part) > _SPLIT_LINES:
            offer(part)
    for parent in root.walk():
        parent.children.sort(key=lambda child: (child.folder, child.prefix))
        taken = {path for child in parent.children for path in child.files}
        parent.files = [path for path in parent.files if path not in taken]
    return root


def _parts(whole: Subsystem, lines: Mapping[str, int], *, top: bool) -> Iterator[Subsystem]:
    """The parts of a subsystem that are worth a page each."""
    folders: dict[str, list[str]] = {}
    families: dict[str, list[str]] = {}
    for path in whole.files:
        name, slash, _ = path[len(whole.folder) :].lstrip("/").partition("/")
        if slash:
            folders.setdefault(name, []).append(path)
        elif not _FOLDER_FILE.match(name):
            word = _FIRST_WORD.match(name)
            families.setdefault(word[0] if word else name, []).append(path)
    for files in folders.values():
        size = sum(lines[path] for path in files)
        several = sum(lines[path] > 0 for path in files) >= _PAGE_FILES
        if size >= (_LEAST_LINES if top else _SEVERAL_LINES if several else _PAGE_LINES):
            yield Subsystem(common_folder(files), files=files)
    if sum(map(len, families.values())) > _CROWDED_FILES and len(families) > 1:
        for prefix, files in families.items():
            if sum(lines[path] for path in files) >= _FAMILY_LINES:
                yield Subsystem(whole.folder, prefix, files)


def common_folder(paths: list[str]) -> str:
    return posixpath.commonpath([posixpath.dirname(path) for path in paths]) if paths else ""
