"""Questions to a snapshot, for agents, MCP and REST. They block, so call them in a thread."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

import re2

from kubewiki import globs
from kubewiki.codemap.facts import Definition
from kubewiki.codemap.map import CodeMap
from kubewiki.errors import InputError, NotFoundError
from kubewiki.snapshot import Snapshot

MAX_PATTERN = 1000
MAX_LINE = 500


class Line(NamedTuple):
    path: str
    number: int
    text: str
    """Cut at MAX_LINE characters."""


def list_files(snapshot: Snapshot, glob: str = "") -> list[str]:
    return globs.matching(list(snapshot.files), glob)


def grep(snapshot: Snapshot, code_map: CodeMap, pattern: str, glob: str = "") -> Iterator[Line]:
    """Matching lines, from the most central files first. Take as many as you need."""
    compiled = _compile(pattern)
    return (
        line
        for path, text in snapshot.scan(code_map.ranked(list_files(snapshot, glob)))
        for line in _matches(compiled, path, text.encode())
    )


def read_lines(snapshot: Snapshot, path: str, offset: int = 1, limit: int = 2000) -> list[Line]:
    """`path` may be a unique suffix, and `offset` counts from 1."""
    path = find_file(snapshot, path)
    lines = snapshot.lines(path)
    first = max(offset, 1)
    if first > max(len(lines), 1):
        raise InputError("PastTheEnd", f"{path} has {len(lines)} lines. Give a smaller offset.")
    chosen = lines[first - 1 : first - 1 + max(limit, 1)]
    return [Line(path, number, clip(text)) for number, text in enumerate(chosen, first)]


def find_symbol(code_map: CodeMap, name: str) -> list[tuple[str, Definition]]:
    """Takes a name as its language spells it: `Flask.run`, `Vec::push`, `User#save`, `run()`."""
    dotted = name.strip().partition("(")[0]
    for separator in ("::", "->", "#", "\\"):
        dotted = dotted.replace(separator, ".")
    return code_map.find(dotted) or code_map.find(dotted.rpartition(".")[2])


def find_file(snapshot: Snapshot, path: str) -> str:
    found = snapshot.matching(path)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            "AmbiguousPath", f"Several files end in {path!r}. Give one: {', '.join(found[:10])}."
        )
    for missing, reason in snapshot.left_out.items():
        if path == missing or (missing.endswith("/") and path.startswith(missing)):
            raise NotFoundError("FileLeftOut", f"{path} was left out of the snapshot: {reason}.")
    close = get_close_matches(path[:200], list(snapshot.files)[:2000], n=3, cutoff=0.8)
    advice = f"Did you mean {' or '.join(close)}?" if close else "List the files to find its path."
    raise NotFoundError("FileNotFound", f"There is no file {path[:200]!r}. {advice}")


def clip(line: str) -> str:
    return line if len(line) <= MAX_LINE else line[:MAX_LINE] + " [...]"


def _compile(pattern: str) -> "re2._Regexp":
    """RE2 takes linear time, whatever the pattern."""
    if not 0 < len(pattern) <= MAX_PATTERN:
        raise InputError("InvalidPattern", f"Give a pattern of 1 to {MAX_PATTERN} characters.")
    options = re2.Options()
    options.log_errors = False
    options.never_nl = True
    options.max_mem = 2 << 20
    try:
        return re2.compile(b"(?m)" + pattern.encode(errors="replace"), options)
    except re2.error as error:
        cause = error.args[0]
        cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        raise InputError(
            "InvalidPattern",
            f"The pattern is not valid RE2 ({cause}). Escape literal brackets with a backslash; "
            "there is no lookaround and no backreference.",
        ) from None


def _matches(pattern: "re2._Regexp", path: str, data: bytes) -> Iterator[Line]:
    start, number = 0, 1
    while start < len(data) and (match := pattern.search(data, start)):
        if match.start() == len(data) and data.endswith(b"\n"):
            return
        number += data.count(b"\n", start, match.start())
        start = data.rfind(b"\n", 0, match.start()) + 1
        end = data.find(b"\n", match.start())
        end = len(data) if end < 0 else end
        yield Line(path, number, clip(data[start:end].decode()))
        start, number = end + 1, number + 1
