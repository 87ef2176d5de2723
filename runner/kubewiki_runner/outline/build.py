"""What build, CI and deployment files offer: their targets, jobs, images and commands."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from kubewiki.codemap.manifests import read_manifest, table
from kubewiki.snapshot import Snapshot

_MAX_TEXT = 200_000
_MAX_COMMANDS = 6

Reader = Callable[[Snapshot, str], Iterable[str]]


def _matches(pattern: str, after: str = "") -> Reader:
    """Reads the pattern's group from each line, or from those under the top-level key `after`."""

    def read(snapshot: Snapshot, path: str) -> Iterable[str]:
        text = snapshot.text(path)[:_MAX_TEXT]
        if after:
            text = _under(after, text)
        return re.findall(pattern, text, re.MULTILINE)

    return read


def _under(key: str, yaml: str) -> str:
    """What a top-level key holds, moved to the margin. Templates make many such files invalid."""
    block = re.search(rf"^[\"']?{key}[\"']?:([^#\n]*+).*+((?:\n(?:[ #].*+)?)*+)", yaml, re.M)
    if not block:
        return ""
    indent = re.search(r"^ ++(?=[\w-])", block[2], re.MULTILINE)
    if not indent:
        return "\n".join(re.findall(r"\w+", block[1]))
    return re.sub(rf"(?m)^{indent[0]}", "", block[2])


def _keys(*keys: str) -> Reader:
    return lambda snapshot, path: table(read_manifest(snapshot, path), *keys)


def _python_requirements(snapshot: Snapshot, path: str) -> Iterable[str]:
    required = table(read_manifest(snapshot, path), "project").get("dependencies")
    return map(str, required) if isinstance(required, list) else ()


_BUILD, _CI, _DEPLOY = SECTIONS = ("Building", "Continuous integration", "Deployment")
_KEY = r"^([\w-]+):"
# The first pattern that matches a path's end gives its section and what is read from it.
_KINDS: list[tuple[str, str, dict[str, Reader]]] = [
    (r"(gnu)?makefile|justfile", _BUILD, {"Targets": _matches(r"^([a-zA-Z][\w-]*+) *+:(?!=)")}),
    (r"package\.json", _BUILD, {"Scripts": _keys("scripts"), "Needs": _keys("dependencies")}),
    (r"composer\.json", _BUILD, {"Scripts": _keys("scripts"), "Needs": _keys("require")}),
    (
        r"pyproject\.toml",
        _BUILD,
        {"Commands": _keys("project", "scripts"), "Needs": _python_requirements},
    ),
    (r"cargo\.toml", _BUILD, {"Features": _keys("features"), "Needs": _keys("dependencies")}),
    (
        r"go\.mod",
        _BUILD,
        {"Go": _matches(r"^go (\S+)"), "Needs": _matches(r"^(?:\t|require )(\S+) v\S+$")},
    ),
    (r"pom\.xml", _BUILD, {"Modules": _matches(r"<module>([^<]+)<")}),
    (
        r"cmakelists\.txt",
        _BUILD,
        {"Targets": _matches(r"^ *+add_(?:executable|library) *+\(([\w-]+)")},
    ),
    (r"gemfile|.*\.gemspec", _BUILD, {"Needs": _matches(r"(?:^gem|dependency)[ (]['\"]([\w-]+)")}),
    (r".*\.csproj", _BUILD, {"Needs": _matches(r'<PackageReference Include="([^"]+)"')}),
    (
        r"\.github/workflows/.*",
        _CI,
        {"Runs on": _matches(r"^(?:- )?(\w+)", "on"), "Jobs": _matches(_KEY, "jobs")},
    ),
    (r"\.(github|circleci|buildkite|gitlab|travis|drone)\b.*|jenkinsfile|ci/.*", _CI, {}),
    (
        r"(docker|container)file[^/]*|.*\.dockerfile",
        _DEPLOY,
        {
            "From": _matches(r"^FROM +(?:--\S+ +)?(\S+)"),
            "Ports": _matches(r"^EXPOSE +(.+)"),
            "Starts": _matches(r"^(?:ENTRYPOINT|CMD) +(.+)"),
        },
    ),
    (r"(docker-)?compose[^/]*\.ya?ml", _DEPLOY, {"Services": _matches(_KEY, "services")}),
    (r"values\.ya?ml", _DEPLOY, {"Values": _matches(_KEY)}),
    (
        r"(deploy\w*|charts?|helm|k8s|kubernetes|kustomize|manifests|docker)/.*|chart\.yaml",
        _DEPLOY,
        {"Kinds": _matches(r"^kind: *(\w+)")},
    ),
]


def section_of(path: str) -> str:
    return _kind(path)[0]


def describe(snapshot: Snapshot, path: str) -> list[tuple[str, list[str]]]:
    """What a file offers, such as ("Targets", ["build", "test"])."""
    read = ((label, reader(snapshot, path)) for label, reader in _kind(path)[1].items())
    facts = ((label, list(dict.fromkeys(values))) for label, values in read)
    return [(label, values) for label, values in facts if values]


def commands(snapshot: Snapshot, path: str) -> list[tuple[str, str, int]]:
    """The commands that a pyproject.toml or a package.json installs: name, what it runs, line."""
    manifest = read_manifest(snapshot, path)
    found = table(manifest, "project", "scripts") or table(manifest, "bin")
    if isinstance(manifest.get("bin"), str):
        found = {str(manifest.get("name")): manifest["bin"]}
    text = snapshot.text(path)
    return [
        (name, target, text.count("\n", 0, max(text.find(target), 0)) + 1)
        for name, target in islice(found.items(), _MAX_COMMANDS)
        if isinstance(target, str)
    ]


def _kind(path: str) -> tuple[str, dict[str, Reader]]:
    for pattern, section, readers in _KINDS:
        if re.search(rf"(^|/)({pattern})$", path.lower()):
            return section, readers
    return _BUILD, {}
