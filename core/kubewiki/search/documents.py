"""A page as search sees it: plain sections, and what each term weighs in it."""

import json
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple, Self

from kubewiki.edition import Entry, Page
from kubewiki.pages.format import Section, sections
from kubewiki.search.hits import MAX_SATURATION, saturation
from kubewiki.search.terms import count
from kubewiki.snapshot import content_hash

MAX_IMPACT = 255
# In terms. With a fixed length, a page's weights depend on nothing but the page.
_USUAL_PAGE = 800
_TITLE_WEIGHT = 6
_HEADING_WEIGHT = 3

# Patterns are enough for words, and many times faster than `plain_text`.
_CITATION = re.compile(r" ?!?\[\[[^\n:]{1,300}+:[0-9]++(?:-[0-9]++)?\]\]")
_LINK = re.compile(r"(?<![A-Za-z0-9_\]])\[([^\[\]\n]++)\]\([^()\s]*+\)")
_DIAGRAM = re.compile(r"^[ >]*+```mermaid\n(?:(?![ >]*+```).*+\n)*+", re.MULTILINE)
_MARKS = re.compile(r"^[ >]*+(?:```.*|[-|: =]++$|[-*+] )|\*\*|`", re.MULTILINE)


class Passage(NamedTuple):
    heading: str
    anchor: str
    text: str
    counts: Mapping[str, int]

    @classmethod
    def of(cls, section: Section) -> Self:
        heading, level, anchor, markdown = section
        text = _plain(markdown.partition("\n")[2] if level else markdown)
        return cls(heading, anchor, text, count(text + f"\n{heading}" * _HEADING_WEIGHT))


class Document(NamedTuple):
    slug: str
    title: str
    purpose: str
    passages: list[Passage]

    @classmethod
    def of(cls, entry: Entry, page: Page) -> Self:
        passages = list(map(Passage.of, sections(_CITATION.sub("", page.body))))
        return cls(entry.slug, entry.title, entry.purpose, passages)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        slug, title, purpose, passages = json.loads(zlib.decompress(data))
        return cls(slug, title, purpose, [Passage(*passage) for passage in passages])

    def encode(self) -> bytes:
        return zlib.compress(
            json.dumps(self, ensure_ascii=False, separators=(",", ":")).encode(), 1
        )

    def impacts(self) -> dict[str, int]:
        """Each term's BM25 weight before its rarity, in one byte."""
        counts = count(self.purpose + f"\n{self.title}" * _TITLE_WEIGHT)
        for passage in self.passages:
            counts.update(passage.counts)
        length, scale = counts.total(), MAX_IMPACT / MAX_SATURATION
        impact = {n: round(scale * saturation(n, length, _USUAL_PAGE)) for n in {*counts.values()}}
        return {term: impact[n] or 1 for term, n in counts.items()}


def key_of(entry: Entry, page: Page) -> str:
    """The same for as long as the document is, wherever its citations move."""
    parts = [entry.slug, entry.title, entry.purpose, _CITATION.sub("", page.body)]
    return content_hash(json.dumps(parts).encode())


def _plain(markdown: str) -> str:
    text = _MARKS.sub("", _LINK.sub(r"\1", _DIAGRAM.sub("", markdown)))
    return "\n".join(
        filter(None, (" ".join(line.strip("| ").split()) for line in text.split("\n")))
    )
