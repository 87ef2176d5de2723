"""Cut a page into parts to translate, with all that must not change masked.

Masked text is the same wherever citations move and whatever files are called, so it is the key.
"""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from kubewiki.pages.blocks import Block, Edit, apply, parse
from kubewiki.snapshot import content_hash

# A longer section is cut between blocks. Fixed, so that keys do not depend on the model.
_PART_CHARACTERS = 4000
_PLACEHOLDER = re.compile(r"\{\{ ?([0-9]{1,6}) ?\}\}|\[\[ ?([0-9]{1,6}) ?\]\]")
# Addresses, and text that would be taken for a placeholder or for the line between two parts.
_LITERAL = re.compile(
    rf"<https?://[^\s<>]*+>|https?://[!#-&*-;=?-Z_a-z~]*[\w/]|{_PLACEHOLDER.pattern}|===.{{1,9}}===",
    re.ASCII,
)
_LETTER = re.compile(r"[^\W\d_]")
_MAX_GROWTH = 8


class Masked(NamedTuple):
    kind: Literal["code", "marker", "link", "block", "literal"]
    text: str


@dataclass(frozen=True)
class Part:
    text: str
    """With placeholders, numbered from 1, and no blank space at either end."""
    masked: Sequence[Masked] = ()
    is_line: bool = False
    """A title, a purpose or a label, which is not Markdown."""
    before: str = ""
    after: str = ""

    @property
    def has_words(self) -> bool:
        return bool(_LETTER.search(self.text))

    def key(self, source: str, target: str) -> str:
        kinds = [masked.kind for masked in self.masked]
        return content_hash(json.dumps([source, target, self.is_line, self.text, kinds]).encode())

    def restore(self, text: str) -> str:
        """This part's text, or a translation that has no fault, as it goes in the page."""
        whole = _PLACEHOLDER.sub(lambda match: self.masked[_number(match) - 1].text, text)
        return self.before + whole + self.after

    def fault(self, text: str) -> str | None:
        """What to tell the model, if this is no faithful translation."""
        if not text:
            return "It is missing or empty."
        if len(text) > _MAX_GROWTH * len(self.text) + 80:
            return "It is far longer than the original. Only translate it."
        used = Counter(map(_number, _PLACEHOLDER.finditer(text)))
        if unknown := [n for n in used if not 1 <= n <= len(self.masked)]:
            return f"The original has no placeholder {unknown[0]}."
        if wrong := [_placeholder(n, m) for n, m in enumerate(self.masked, 1) if used[n] != 1]:
            return f"Each of these must appear exactly once: {' '.join(wrong)}"
        if text.count("://") > self.text.count("://"):
            return "Add no address."
        if self.is_line:
            return "It must be one line." if "\n" in text else None
        original, translated = parse(self.restore(self.text)), parse(self.restore(text))
        if list(map(_shape, original)) != list(map(_shape, translated)):
            return (
                "Keep the original's headings, paragraphs, list items, rows and lone placeholders."
            )
        if _spans(original) != _spans(translated):
            return "Keep each link as [text]({{N}}), and add no backticks, links or HTML."
        return None


def line(text: str) -> Part:
    text = " ".join(text.split())
    found = re.finditer(rf"`[^`]*`|{_LITERAL.pattern}", text, re.ASCII)
    masked = _mask(
        text, [(match.start(), match.end(), Masked("code", match[0])) for match in found]
    )
    return Part(masked.text, masked.masked, is_line=True)


def cut(body: str, blocks: Sequence[Block]) -> list[Part]:
    """The parts, restored and joined, are the body, except that every link is an inline one."""
    hidden = sorted((item for block in blocks for item in _hidden(block)), key=lambda item: item[0])
    places = [start for start, _, _ in hidden]
    parts = []
    for start, end in pairwise([*_starts(body, blocks), len(body)]):
        inside = hidden[bisect_left(places, start) : bisect_left(places, end)]
        parts.append(_mask(body[start:end], [(a - start, b - start, m) for a, b, m in inside]))
    return parts


def _starts(body: str, blocks: Sequence[Block]) -> Iterator[int]:
    yield 0
    size = 0
    for block in blocks:
        start = block.start - len(block.prefix)
        stands_apart = body.endswith("\n\n", 0, start) or bool(block.item)
        at_margin = not block.prefix.startswith((" ", "\t", ">"))
        is_heading = block.kind == "heading" and not block.prefix.strip()
        if size and (is_heading or (size > _PART_CHARACTERS and stands_apart and at_margin)):
            yield start
            size = 0
        # Less what is masked, so that a citation that moves does not move the cut.
        is_prose = block.kind not in ("diagram", "example")
        hidden = sum(span.end - span.start for span in block.spans if span.kind != "link")
        size += 1 + is_prose * (len(block.source) - hidden)


def _hidden(block: Block) -> Iterator[tuple[int, int, Masked]]:
    if block.kind in ("diagram", "example", "reference"):
        yield block.start, block.end, Masked("block", block.source)
        return
    for span in block.spans:
        if span.kind == "link":
            written = block.source[span.label_end - block.start : span.end - block.start]
            # A reference's definition may be in another part, so the link becomes an inline one.
            target = written[2:-1] if written.startswith("](") else span.value.replace(" ", "%20")
            yield span.label_end, span.end, Masked("link", target)
        elif span.kind != "live":
            text = block.source[span.start - block.start : span.end - block.start]
            yield span.start, span.end, Masked(span.kind, text)
    for match in _LITERAL.finditer(block.source):
        yield block.start + match.start(), block.start + match.end(), Masked("literal", match[0])


def _mask(text: str, hidden: Sequence[tuple[int, int, Masked]]) -> Part:
    edits: list[Edit] = []
    masked = []
    for start, end, item in hidden:
        if not edits or start >= edits[-1].end:
            masked.append(item)
            placeholder = _placeholder(len(masked), item)
            edits.append(
                Edit(start, end, f"]({placeholder})" if item.kind == "link" else placeholder)
            )
    text = apply(text, edits)
    start = len(text) - len(text.lstrip())
    inside = text.strip()
    return Part(inside, masked, before=text[:start], after=text[start + len(inside) :])


def _placeholder(number: int, masked: Masked) -> str:
    return f"[[{number}]]" if masked.kind == "marker" else f"{{{{{number}}}}}"


def _number(match: re.Match[str]) -> int:
    return int(match[1] or match[2])


def _shape(block: Block) -> tuple[object, ...]:
    code = block.text if block.kind in ("diagram", "example") else ""
    columns = len(re.findall(r"(?<!\\)\|", block.source.strip(" |"))) * (block.kind == "row")
    return block.kind, block.level, bool(block.item), code, columns


def _spans(blocks: Sequence[Block]) -> Counter[tuple[str, str]]:
    return Counter((span.kind, span.value) for block in blocks for span in block.spans)
