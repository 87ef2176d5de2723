"""Links between pages."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from urllib.parse import unquote

from kubewiki.edition import Catalog, slugify
from kubewiki.pages.blocks import Block, Edit, apply, parse
from kubewiki.pages.faults import Fault, opening
from kubewiki.pages.format import anchor_of, anchors
from kubewiki.pages.spans import Span


class Pages:
    """Finds the page that a writer meant."""

    def __init__(self, catalog: Catalog) -> None:
        self.slugs = {entry.slug for entry in catalog}
        self._by_title: dict[str, list[str]] = {}
        for entry in catalog:
            self._by_title.setdefault(slugify(entry.title), []).append(entry.slug)
        self._parents = {entry.parent for entry in catalog}

    def find(self, target: str) -> str | None:
        """The slug for a slug, a title, `slug.md`, `./slug` or `/slug`."""
        target = unquote(target).strip().removesuffix(".md")
        for name in (target, target.rstrip("/").rpartition("/")[2]):
            if not any(map(str.isalnum, name)):
                continue
            if name in self.slugs:
                return name
            if slug := slugify(name) if slugify(name) in self.slugs else self.titled(name):
                return slug
        return None

    def titled(self, title: str) -> str | None:
        slugs = self._by_title.get(slugify(title), [])
        return slugs[0] if len(slugs) == 1 else None

    def has_children(self, title: str) -> bool:
        return not self._parents.isdisjoint(self._by_title.get(slugify(title), []))


def is_external(target: str) -> bool:
    return target.lower().startswith(("http://", "https://", "mailto:"))


def page_links(block: Block) -> list[Span]:
    return [span for span in block.of("link") if not is_external(span.value)]


def retarget(link: Span, target: str) -> list[Edit]:
    return [Edit(link.label_end, link.end, f"]({target})")]


def unlink(link: Span) -> list[Edit]:
    return [Edit(link.start, link.start + 1, ""), Edit(link.label_end, link.end, "")]


def live_target(slug: str, fragment: str, known: Collection[str] | None) -> str:
    """`slug#anchor`, less an anchor that is not among those known. Empty if nothing is left."""
    anchor = anchor_of(unquote(fragment))
    if known is not None and anchor not in known:
        anchor = re.sub("-+", "-", anchor).strip("-")
        anchor = anchor if anchor in known else ""
    return f"{slug}#{anchor}" if anchor else slug


def mend_links(body: str, anchors_by_slug: Mapping[str, Collection[str]]) -> str:
    """Once all pages are written: drop dead anchors, and turn links to no page into their text."""
    own = set(anchors(body))
    edits = []
    for link in (link for block in parse(body) for link in page_links(block)):
        slug, _, fragment = link.value.partition("#")
        known = anchors_by_slug.get(slug) if slug else own
        target = "" if known is None else live_target(slug, fragment, known)
        if not target:
            edits += unlink(link)
        elif target != link.value:
            edits += retarget(link, target)
    return apply(body, edits)


def dead_links(body: str, blocks: Sequence[Block], pages: Pages) -> Iterator[Fault]:
    own = set(anchors(body))
    for block in blocks:
        for link in page_links(block):
            slug, _, fragment = link.value.partition("#")
            if (slug not in pages.slugs) if slug else (fragment not in own):
                yield Fault(
                    "link",
                    f"The link to ({link.value}) in {opening(block)} leads to no "
                    f"{'page' if slug else 'heading'}. Link to one that exists, or unlink it.",
                )
