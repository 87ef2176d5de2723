"""Which page owns which file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from kubewiki import globs
from kubewiki.codemap.map import CodeMap
from kubewiki.edition import Catalog
from kubewiki.errors import InputError
from kubewiki.snapshot import Snapshot


def expand(
    patterns: Mapping[str, Sequence[str]], snapshot: Snapshot
) -> tuple[dict[str, list[str]], list[str]]:
    """The files of each slug, and the patterns that match nothing.

    A file goes to the pages whose pattern for it is the narrowest, so a parent's `src/**` yields
    to its children. Pages that name a file outright all own it.
    """
    paths = list(snapshot.files)
    distinct = dict.fromkeys(pattern for given in patterns.values() for pattern in given)
    matches = {pattern: _match(pattern, paths, snapshot) for pattern in distinct}
    narrowest: dict[str, int] = {}
    for found in sorted(matches.values(), key=len, reverse=True):
        narrowest.update(dict.fromkeys(found, len(found)))
    owned = {}
    taken: set[str] = set()
    for slug, given in patterns.items():
        files = [
            path
            for pattern in given
            for path in matches[pattern]
            if narrowest[path] == len(matches[pattern])
            and (narrowest[path] == 1 or path not in taken)
        ]
        owned[slug] = list(dict.fromkeys(files))
        taken.update(files)
    return owned, [pattern for pattern, found in matches.items() if not found]


def unowned(catalog: Catalog, paths: Iterable[str]) -> list[str]:
    owned = {path for entry in catalog for path in entry.files}
    return [path for path in paths if path not in owned]


def give_to_nearest(catalog: Catalog, paths: Iterable[str], code_map: CodeMap) -> Catalog:
    """Give each of these files that has no owner to the page that owns its neighbours."""
    owner = {path: entry.slug for entry in catalog for path in entry.files}
    # The first page is the overview, which names files from all over. It is the last resort.
    within: defaultdict[str, Counter[str]] = defaultdict(Counter)
    beside: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entry in catalog[1:]:
        for path in entry.files:
            beside[path.rpartition("/")[0]][entry.slug] += 1
            for folder in _folders(path):
                within[folder][entry.slug] += 1
    given: defaultdict[str, list[str]] = defaultdict(list)
    for path in unowned(catalog, paths):
        nearby = (beside.get(folder) or within.get(folder) for folder in _folders(path))
        near = next(filter(None, nearby), None) or Counter([catalog[0].slug])
        linked = [*code_map.imports.get(path, ()), *code_map.importers.get(path, ())]
        links = Counter(owner[other] for other in linked if other in owner)
        given[max(near, key=lambda slug: (links[slug], near[slug]))].append(path)
    return tuple(replace(e, files=(*e.files, *given[e.slug])) for e in catalog)


def _match(pattern: str, paths: Sequence[str], snapshot: Snapshot) -> Sequence[str]:
    try:
        found = globs.matching(paths, pattern) if pattern.strip() else []
    except InputError:
        return []
    by_suffix = snapshot.matching(pattern)
    return found or (by_suffix if len(by_suffix) == 1 else [])


def _folders(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path
