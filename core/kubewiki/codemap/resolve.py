"""Finds the files that a file depends on, by the rules of its language."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from kubewiki.codemap.facts import TYPE_KINDS, Facts, grammar_of
from kubewiki.codemap.files import role_of
from kubewiki.codemap.manifests import Manifests, ancestors, join
from kubewiki.snapshot import Snapshot

Found = Iterator[str | None]

# Languages of one family can use each other's definitions.
_FAMILIES = {"kotlin": "java", "scala": "java", "cpp": "c"}
_SCRIPT_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte")
_MAX_SUFFIX_PARTS = 8


class Resolver:
    def __init__(self, snapshot: Snapshot, facts: Mapping[str, Facts]) -> None:
        self._files = snapshot.files
        self._facts = facts
        self._manifests = Manifests(snapshot)
        self._rules: dict[str, Callable[[str, Facts], Found]] = {
            "python": self._python,
            "javascript": self._script,
            "typescript": self._script,
            "tsx": self._script,
            "go": self._go,
            "rust": self._rust,
            "java": self._packaged,
            "c_sharp": self._packaged,
            "php": self._packaged,
            "c": self._c,
            "ruby": self._ruby,
            "swift": self._swift,
            "bash": self._shell,
        }

    def targets(self, path: str) -> tuple[str, ...]:
        found = self._rules[_family(path)](path, self._facts[path])
        return tuple(sorted({target for target in found if target and target != path}))

    def _python(self, path: str, facts: Facts) -> Found:
        folder = posixpath.dirname(path)
        for written in facts.imports:
            module = written.lstrip(".")
            dots = len(written) - len(module)
            base = join(folder, "../" * (dots - 1)) if dots else folder
            # The last part may be a name inside the module.
            parts = module.split(".")
            names = ["/".join(parts), "/".join(parts[:-1])]
            beside = (join(base, n + end) for n in names for end in (".py", "/__init__.py"))
            if dots:
                yield self._first(beside)
            elif known := self._modules.get(names[0]) or self._modules.get(names[1]):
                yield _nearest(path, known)
            elif join(folder, "__init__.py") not in self._files:
                yield self._first(beside)

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """Python files by each name that a folder on the import path could give them."""
        index: dict[str, list[str]] = {}
        for path in self._facts:
            if not path.endswith(".py"):
                continue
            module = path.removesuffix(".py").removesuffix("/__init__")
            for root in ancestors(module):
                name = module[len(root) :].lstrip("/")
                # Any stray json.py would otherwise stand for the standard library's.
                stray = "/" not in name and f"{module}.py" == path
                usual = posixpath.basename(root) in ("", "src", "lib")
                if not root or (join(root, "__init__.py") not in self._files and usual >= stray):
                    index.setdefault(name, []).append(path)
        return index

    def _script(self, path: str, facts: Facts) -> Found:
        for written in facts.imports:
            if written.startswith("."):
                places = [join(posixpath.dirname(path), written)]
            else:
                places = self._manifests.script_places(path, written)
            # TypeScript imports name the compiled file.
            yield self._first(
                join(stem + ending)
                for place in places
                for stem in (place, re.sub(r"\.[cm]?jsx?$", "", place), f"{place or '.'}/index")
                for ending in _SCRIPT_ENDINGS
            )

    def _go(self, path: str, facts: Facts) -> Found:
        yield from self._used(path, [posixpath.dirname(path)])
        folders = (self._manifests.go_folder(written) for written in facts.imports)
        for folder in folders:
            if folder is not None:
                yield from self._used(path, [folder], lambda name: name[0].isupper())

    def _rust(self, path: str, facts: Facts) -> Found:
        folder, name = posixpath.split(path)
        own = folder if name in ("mod.rs", "lib.rs", "main.rs") else path.removesuffix(".rs")
        roots = (f for f in ancestors(path) if self._first(_crate_files(f)))
        crate = next(roots, folder)
        has_modules = any(definition.kind == "module" for definition in facts.definitions)
        for written in facts.imports:
            head, *parts = written.split("::")
            if head == "crate":
                base = crate
            elif head == "self":
                base = own
            elif head == "super":
                # In an inline module, most often the tests, `super::*` is this very file.
                base = own if has_modules and parts == ["*"] else posixpath.dirname(own)
            elif self._first(_module_files(join(own, head))):
                base = join(own, head)
            elif head in self._manifests.crates:
                base = self._manifests.crates[head]
            else:
                continue
            parts = [".." if part == "super" else part for part in parts]
            modules = (join(base, *parts[:count]) for count in range(len(parts), -1, -1))
            yield self._first(file for module in modules for file in _module_files(module))

    def _packaged(self, path: str, facts: Facts) -> Found:
        """Languages that import from a declared package, wherever its files lie."""
        family = _family(path)
        scopes = [facts.package]
        if family == "c_sharp":
            scopes += [scope.replace("/", ".") for scope in ancestors(scopes[0].replace(".", "/"))]
        for written in facts.imports:
            if written.endswith(".php"):
                yield self._by_path(path, written)
                continue
            name = written.replace("\\", ".").strip(".").removesuffix(".*").removesuffix("._")
            if (family, name) in self._scopes:
                scopes.append(name)
            # A static import, or that of a nested type, goes on past the type's name.
            for qualified in (name, name.rpartition(".")[0]):
                scope, _, last = qualified.rpartition(".")
                yield _nearest(path, self._scopes.get((family, scope), {}).get(last, ()))
        yield from self._used(path, scopes)

    def _c(self, path: str, facts: Facts) -> Found:
        for written in facts.imports:
            if not written.startswith("<"):
                yield self._by_path(path, written)
            elif found := self._by_path(path, name := written.strip("<>")):
                # <time.h> is the system's, even where the repository has a file of that name.
                yield found if "/" in name or "include/" in found else None
        if not path.endswith((".h", ".hpp")):
            yield from self._used(path, [""])

    def _ruby(self, path: str, facts: Facts) -> Found:
        for written in facts.imports:
            name = written.removesuffix(".rb") + ".rb"
            yield self._by_path(path, name if name.startswith("./") else f"lib/{name}")
        yield from self._used(path, [""])

    def _swift(self, path: str, facts: Facts) -> Found:
        return self._used(path, [""])

    def _shell(self, path: str, facts: Facts) -> Found:
        # What follows the last variable in "$(dirname "$0")/lib/log.sh" is a path's end.
        return (self._by_path(path, re.split(r"[$)}]\w*", name)[-1]) for name in facts.imports)

    def _used(
        self, path: str, scopes: Iterable[str], visible: Callable[[str], bool] = bool
    ) -> Found:
        """The files of these scopes that define a name which the file uses."""
        facts, family = self._facts[path], _family(path)
        names = {name for name, _ in facts.references if visible(name)}
        names -= {definition.name.rpartition(".")[2] for definition in facts.definitions}
        is_test = role_of(path) != "source"
        for scope in scopes:
            defined = self._scopes.get((family, scope), {})
            for name in names & defined.keys():
                target = _nearest(path, defined[name])
                if is_test or target in self._sources:
                    yield target

    @cached_property
    def _sources(self) -> Container[str | None]:
        return {path for path in self._facts if role_of(path) == "source"}

    @cached_property
    def _scopes(self) -> dict[tuple[str, str], dict[str, list[str]]]:
        """For each family and scope, the files that define each name that others may use."""
        index: dict[tuple[str, str], dict[str, list[str]]] = {}
        for path, facts in self._facts.items():
            family = _family(path)
            scope = posixpath.dirname(path) if family == "go" else facts.package
            names = index.setdefault((family, scope), {})
            for name in _offered(family, facts):
                names.setdefault(name, []).append(path)
        return index

    def _by_path(self, path: str, written: str) -> str | None:
        """The file beside this one, or else the nearest whose path ends so."""
        written = written.strip("\"'").lstrip("/")
        beside = join(posixpath.dirname(path), written)
        if beside in self._files:
            return beside
        return _nearest(path, self._suffixes.get(written.removeprefix("./"), ()))

    @cached_property
    def _suffixes(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self._facts:
            parts = path.split("/")[-_MAX_SUFFIX_PARTS:]
            for start in range(len(parts)):
                index.setdefault("/".join(parts[start:]), []).append(path)
        return index

    def _first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if path in self._files), None)


def _family(path: str) -> str:
    grammar = grammar_of(path) or ""
    return _FAMILIES.get(grammar, grammar)


def _offered(family: str, facts: Facts) -> set[str]:
    """The names by which other files can reach this one without importing it."""
    if family == "ruby":
        # Every file reopens its modules, so only the innermost say what it defines.
        types = [d for d in facts.definitions if d.kind in TYPE_KINDS]
        outer = {d.name.rpartition(".")[0] for d in types}
        return {
            d.name.rpartition(".")[2] for d in types if d.kind == "class" or d.name not in outer
        }
    top = [d for d in facts.definitions if "." not in d.name]
    if family == "c":
        # Short plain words are more often a local variable or a member than this function.
        exported = (d for d in top if d.kind == "function" and "static" not in d.signature)
        return {d.name for d in exported if not d.name.isalpha() or not d.name.islower()}
    return {d.name for d in top if family == "go" or d.kind in TYPE_KINDS or d.name[0].isupper()}


def _nearest(path: str, candidates: Sequence[str]) -> str | None:
    """Of sorted paths, the one that shares the most folders with `path`."""
    if len(candidates) <= 1:
        return candidates[0] if candidates else None
    at = bisect_left(candidates, path)
    neighbours = candidates[max(at - 1, 0) : at + 1]
    return max(neighbours, key=lambda other: len(posixpath.commonpath([path, other])))


def _crate_files(folder: str) -> list[str]:
    return [join(folder, "lib.rs"), join(folder, "main.rs")]


def _module_files(module: str) -> list[str]:
    return [f"{module}.rs", join(module, "mod.rs"), *_crate_files(module)]
