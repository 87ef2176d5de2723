"""What a commit does to the catalog, before any planner is asked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from kubewiki.codemap.files import role_of
from kubewiki.edition import Catalog, Entry, Page
from kubewiki_runner.update.comparison import Comparison

# A new folder with this many source files is a new subsystem.
_SUBSYSTEM_FILES = 3
# So many new source files get a planner wherever they are.
_MANY_FILES = 25


def follow_catalog(
    catalog: Catalog, pages: Mapping[str, Page], comparison: Comparison, *, keep_all: bool
) -> Catalog:
    """Rename and remove files. A page goes only when all that it owned and its children have."""
    kept: list[Entry] = []
    parents: set[str | None] = set()
    emptied: set[str | None] = set()
    for entry in reversed(catalog):
        files = tuple(filter(None, map(comparison.path_now, entry.files)))
        had_subject = entry.files or entry.slug in emptied
        cited = pages[entry.slug].citations if not entry.files else ()
        has_subject = (
            files or entry.slug in parents or any(comparison.path_now(c.path) for c in cited)
        )
        if keep_all or has_subject or not had_subject or entry is catalog[0]:
            kept.append(replace(entry, files=files))
            parents.add(entry.parent)
        else:
            emptied.add(entry.parent)
    return tuple(reversed(kept))


def new_subsystems(new_files: Sequence[str], comparison: Comparison) -> list[str]:
    """Those of the unowned source files that call for the planner."""
    if len(new_files) >= _MANY_FILES:
        return list(new_files)
    older = comparison.new.files.keys() - comparison.added if new_files else set()
    known = {folder for path in older if role_of(path) == "source" for folder in _folders(path)}
    tops = {path: next((f for f in _folders(path) if f not in known), "") for path in new_files}
    sizes = Counter(tops.values())
    return [path for path, top in tops.items() if top and sizes[top] >= _SUBSYSTEM_FILES]


def _folders(path: str) -> list[str]:
    """From the outermost."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[: n + 1]) for n in range(len(parts))]
