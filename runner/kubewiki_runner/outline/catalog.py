"""The catalog of an outline edition."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from kubewiki.codemap.files import Role, role_of
from kubewiki.codemap.map import CodeMap
from kubewiki.edition import Catalog, Entry, slugify
from kubewiki.snapshot import Snapshot
from kubewiki_runner.outline.subsystems import Subsystem, subsystems

OVERVIEW = "overview"

# In the order in which they get a page when pages are short.
_CLOSING_PAGES: dict[Role, tuple[str, str]] = {
    "build": ("Build and deployment", "How the project is built, checked and shipped."),
    "test": ("Tests", "Where the tests are, and which parts they exercise."),
    "example": ("Examples", "The example programs, and which parts they use."),
}
# Folders that a language's conventions ask for, and that tell a reader nothing.
_CONVENTIONS = re.compile(
    r"(?<![^/])(src/main/(java|kotlin|scala)/((com|org|io|net|dev)/[^/]+/)?|(src|Sources)/)"
)


def outline_catalog(snapshot: Snapshot, code_map: CodeMap, *, max_pages: int) -> Catalog:
    """An overview, the subsystems, then build, tests and examples. Each source file has one owner."""
    files: dict[Role, list[str]] = {}
    for path in snapshot.files:
        files.setdefault(role_of(path), []).append(path)
    lines = {path: snapshot.files[path].lines for path in files.get("source", [])}
    closing = [
        Entry(slugify(title), title, purpose, files=tuple(files[role]))
        for role, (title, purpose) in _CLOSING_PAGES.items()
        if role in files
    ][: max(max_pages - 1 - bool(lines), 0)]
    room = max_pages - 1 - len(closing)
    readme = find_readme(snapshot, "")
    overview = Entry(
        OVERVIEW,
        "Overview",
        "What the project is, its parts, and where to start reading.",
        files=(*([readme] if readme else []), *(() if room > 0 else lines)),
    )
    if room <= 0 or not lines:
        return (overview, *closing)
    return (overview, *_entries(subsystems(lines, room), code_map), *closing)


def find_readme(snapshot: Snapshot, folder: str) -> str | None:
    endings = (".md", ".rst", ".markdown", ".adoc", ".txt", "", ".MD")
    names = (stem + ending for ending in endings for stem in ("README", "readme", "Readme"))
    paths = (posixpath.join(folder, name) for name in names)
    return next((path for path in paths if path in snapshot.files), None)


def _entries(root: Subsystem, code_map: CodeMap) -> Iterator[Entry]:
    parts = list(root.walk())
    short = Counter(slugify(_title(part)) for part in parts)
    taken = {OVERVIEW, *(slugify(title) for title, _ in _CLOSING_PAGES.values())}
    names: dict[int, tuple[str, str]] = {}
    for part in parts:
        title = _title(part, in_full=short[slugify(_title(part))] > 1)
        names[id(part)] = slug, title = slugify(title, taken), title
        taken.add(slug)

    def weight(part: Subsystem) -> float:
        return max(code_map.rank.get(path, 0) for inner in part.walk() for path in inner.files)

    def entries(part: Subsystem, parent: str | None) -> Iterator[Entry]:
        slug, title = names[id(part)]
        if part.files or part is not root:
            yield Entry(slug, title, _purpose(part), parent, tuple(part.files))
        for child in sorted(part.children, key=weight, reverse=True):
            yield from entries(child, None if part is root else slug)

    found = list(entries(root, None))
    # The files left over at the top come last, unless they are the heart of the project.
    if root.files and max(code_map.rank.get(path, 0) for path in root.files) < weight(root):
        found.append(found.pop(0))
    yield from found


def _title(part: Subsystem, *, in_full: bool = False) -> str:
    folder = part.folder
    if not in_full:
        words = _CONVENTIONS.sub("", folder + "/").strip("/").split("/")
        folder = "/".join(word for word, _ in groupby(words))
    if part.prefix:
        names = [posixpath.basename(path) for path in part.files]
        return posixpath.join(folder, names[0] if len(names) == 1 else f"{part.prefix}*")
    return folder or part.folder or "Top-level code"


def _purpose(part: Subsystem) -> str:
    place = f"{part.folder}/" if part.folder else "the top folder"
    if part.prefix:
        return f"The files in {place} whose names begin with {part.prefix}."
    return f"The code in {place}" + (" that has no page of its own." if part.children else ".")
