"""Turn a stored page into ordinary Markdown."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from urllib.parse import quote

from pygments.lexers import find_lexer_class_for_filename

from kubewiki.edition import Citation
from kubewiki.pages.blocks import Block, Edit, apply, fenced, normalize, parse
from kubewiki.pages.crosslinks import is_external, retarget, unlink
from kubewiki.pages.format import cited, removal
from kubewiki.pages.spans import Span
from kubewiki.snapshot import Snapshot

EXAMPLE_LABEL = "*Example, not quoted from the source:*"
MAX_EXCERPTS = 100
MAX_EXCERPT_LINES = 120
MAX_EXCERPT_COLUMNS = 500

_TAG_ON_NEW_LINE = re.compile(r"\n[ \t>]*+(?=<(?!https?:))")
_END_OF_LINE = re.compile(r"[ \t.]*+$", re.MULTILINE)


def to_markdown(
    body: str,
    snapshot: Snapshot,
    *,
    source_url: Callable[[Citation], str],
    page_url: Callable[[str], str],
) -> str:
    """Citations become links and excerpts code. No HTML or image is live, checked body or not."""
    body = normalize(body)
    sources = _Sources(body, snapshot, source_url)
    edits: list[Edit] = []
    for block in parse(body):
        edits += sources.edits(block)
        edits += _links(block, page_url)
        if block.kind == "example":
            edits.append(_example_label(body, block))
    # Edits can bring characters together, so it is the result that is made safe.
    text = apply(body, edits)
    return apply(text, (edit for block in parse(text, markers=False) for edit in _defuse(block)))


def _defuse(block: Block) -> Iterator[Edit]:
    live = {span.start for span in block.of("live")}
    yield from (Edit(start, start, "\\") for start in live)
    if block.kind in ("paragraph", "heading", "reference"):
        # Where HTML is allowed, a tag that starts a line is live even inside a code span.
        for match in _TAG_ON_NEW_LINE.finditer(block.source):
            if block.start + match.end() not in live:
                yield Edit(block.start + match.start(), block.start + match.end(), " ")


class _Sources:
    def __init__(self, body: str, snapshot: Snapshot, url: Callable[[Citation], str]) -> None:
        self._body = body
        self._snapshot = snapshot
        self._url = url
        self._excerpts = count()

    def edits(self, block: Block) -> Iterator[Edit]:
        body, below = self._body, []
        blank = f"\n{block.indent.rstrip()}"
        apart = f"{blank}\n{block.indent}"
        for span, citation in cited(block):
            link = self._link(citation)
            is_excerpt = body[span.start] == "!" and block.kind in ("paragraph", "heading")
            code = self._code(citation, block.indent) if is_excerpt else None
            excerpt = f"{code}{apart}{link}" if code else None
            if block.kind == "heading":
                # A link in a heading would change its anchor.
                yield removal(body, span)
                below.append(excerpt or link)
            elif excerpt and (rest := _END_OF_LINE.match(body, span.end)):
                before = apart if span.start > block.start else ""
                after = blank if rest.end() < block.end else ""
                yield Edit(_end_of_text(body, block, span), rest.end(), before + excerpt + after)
            else:
                joined = body.endswith("]]", 0, span.start)
                yield Edit(span.start, span.end, " " * joined + link)
                below += [excerpt] if excerpt else []
        if below:
            after = blank if block.kind == "heading" else ""
            yield Edit(block.end, block.end, "".join(apart + part for part in below) + after)

    def _link(self, citation: Citation) -> str:
        path, start, end = citation
        label = re.sub(r"[\\\[\]*<&|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", path)
        lines = f"{start}" if start == end else f"{start}-{end}"
        return f"[{label.replace('`', '&#96;')}:{lines}]({_target(self._url(citation))})"

    def _code(self, citation: Citation, indent: str) -> str | None:
        path, start, end = citation
        file = self._snapshot.files.get(path)
        if not file or not 1 <= start <= end <= file.lines or next(self._excerpts) >= MAX_EXCERPTS:
            return None
        lines = self._snapshot.lines(path)[start - 1 : end]
        shown = [
            line[:MAX_EXCERPT_COLUMNS].replace("\r", " ") + "…" * (len(line) > MAX_EXCERPT_COLUMNS)
            for line in lines[:MAX_EXCERPT_LINES]
        ]
        shown += ["…"] * (len(lines) > MAX_EXCERPT_LINES)
        return fenced("\n".join(shown) + "\n", _language(path.rpartition("/")[2]), indent)


def _end_of_text(body: str, block: Block, span: Span) -> int:
    """Where the text before a marker ends: on the line above, if the marker stands alone."""
    start = max(block.start, body.rfind("\n", block.start, span.start))
    before = body[start : span.start]
    return start + len(before.rstrip()) if before.strip(" \t>\n") else start


def _links(block: Block, page_url: Callable[[str], str]) -> Iterator[Edit]:
    for span in block.of("link"):
        slug, hash_mark, anchor = span.value.partition("#")
        if is_external(span.value):
            yield from retarget(span, _target(span.value))
        elif re.search(r"[:/\\]", slug):
            yield from unlink(span)
        else:
            yield from retarget(span, _target((slug and page_url(slug)) + hash_mark + anchor))


def _example_label(body: str, block: Block) -> Edit:
    line_start = block.start - len(block.prefix)
    above = body[body.rfind("\n", 0, max(0, line_start - 1)) + 1 : line_start]
    blank = f"{block.indent.rstrip()}\n"
    gap = blank if above.strip(" >\t\n") and not block.item else ""
    label = f"{gap}{block.prefix}{EXAMPLE_LABEL}\n{blank}{block.indent}"
    return Edit(line_start, block.start, label)


def _target(url: str) -> str:
    return re.sub(r"[\s()<>\\`|\"]", lambda match: quote(match[0]), url)


@lru_cache(1024)
def _language(file_name: str) -> str:
    lexer = find_lexer_class_for_filename(file_name)
    return str(lexer.aliases[0]) if lexer and lexer.aliases else "text"
