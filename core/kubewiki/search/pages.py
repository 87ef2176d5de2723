"""Search pages: BM25 over whole pages, and then over the sections of the best ones."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, TypeVar

from kubewiki.search import page_index
from kubewiki.search.documents import MAX_IMPACT, Document, Passage
from kubewiki.search.hits import MAX_SATURATION, Hit, Route, best_window, clip, rarity, saturation
from kubewiki.search.page_index import Place, View
from kubewiki.search.terms import Query, count, read_query, terms, whole
from kubewiki.store import search as stored
from kubewiki.store.database import Connection, Database
from kubewiki.store.editions import Edition
from kubewiki.store.wikis import Wiki

T = TypeVar("T")

_CANDIDATES = 20
_USUAL_SECTION = 120
_SECTION_SHARE = 0.4
_COMPOUND_WEIGHT = 0.5
_SNIPPET_CHARACTERS = 300
_SNIPPET_SENTENCES = 2
# What a wiki's best pages count for: one page may match by chance, three seldom do.
_ROUTE_SHARES = (1, 0.5, 0.25)
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) |(?<=[。！？])")


class _Matches(NamedTuple):
    weights: dict[str, float]
    scores: dict[int, dict[int, float]]
    """By the two halves of a page's place."""


def docs(database: Database, editions: Sequence[Edition], query: str, limit: int) -> list[Hit]:
    """The best pages of these editions, each with its best section."""
    asked = read_query(query)
    editions = list({edition.id: edition for edition in editions}.values())

    def search(view: View) -> list[Hit]:
        matches = _match(view, asked)
        places = _best_pages(matches, max(limit, _CANDIDATES))
        return _hits(view, editions, matches, places, limit)

    return _read(database, editions, search)


def route(
    database: Database, wikis: Sequence[tuple[Wiki, Edition]], query: str, limit: int
) -> list[Route]:
    """The wikis that a question belongs to, told from their names and their best pages."""
    asked = read_query(query)
    editions = [edition for _, edition in wikis]

    def search(view: View) -> list[Route]:
        matches = _match(view, asked)
        scores = _named([wiki for wiki, _ in wikis], asked, matches)
        for at, pages in matches.scores.items():
            best = sorted(pages.values(), reverse=True)
            scores[at] += sum(share * s for share, s in zip(_ROUTE_SHARES, best, strict=False))
        chosen = sorted(scores, key=lambda at: (-scores[at], at))[:limit]
        places = [
            (at, max(pages, key=lambda slot: (pages[slot], -slot)))
            for at in chosen
            if (pages := matches.scores.get(at, {}))
        ]
        hits = {hit.edition.id: hit for hit in _hits(view, editions, matches, places, limit)}
        return [Route(*wikis[at], round(scores[at], 4), hits.get(editions[at].id)) for at in chosen]

    return _read(database, editions, search)


def _read(database: Database, editions: Sequence[Edition], search: Callable[[View], T]) -> T:
    def attempt(connection: Connection) -> tuple[list[Edition], T | None]:
        states = stored.states(connection, editions)
        behind = [e for e, s in zip(editions, states, strict=True) if page_index.is_behind(s, e)]
        return behind, None if behind else search(View(connection, editions, states))

    behind, found = database.read_blocking(attempt)
    if found is not None:
        return found
    for edition in behind:
        page_index.update(database, edition)
    return database.read_blocking(lambda c: search(View(c, editions, stored.states(c, editions))))


def _match(view: View, query: Query) -> _Matches:
    boosts = dict.fromkeys(query.terms, 1.0) | dict.fromkeys(query.compounds, _COMPOUND_WEIGHT)
    # Kept packed until used: thousands of live containers would set off the garbage collector.
    lists: dict[str, dict[int, bytes]] = defaultdict(dict)
    for at, term, data in view.postings(boosts):
        lists[term][at] = data
    matches = _Matches({}, defaultdict(dict))
    # In a fixed order, so that sums do not depend on the order of a database's rows.
    for term in sorted(lists):
        holders = sum(map(len, lists[term].values())) // page_index.POSTING_BYTES
        weight = matches.weights[term] = boosts[term] * rarity(holders, view.pages)
        unit = weight * MAX_SATURATION / MAX_IMPACT
        for at, data in lists[term].items():
            scores = matches.scores[at]
            for posting in page_index.unpack(data):
                slot = posting >> 8
                scores[slot] = scores.get(slot, 0.0) + unit * (posting & MAX_IMPACT)
    return matches


def _best_pages(matches: _Matches, limit: int) -> list[Place]:
    scores = matches.scores
    wikis = heapq.nsmallest(limit, scores, key=lambda at: (-max(scores[at].values()), at))
    pages = ((-score, at, slot) for at in wikis for slot, score in scores[at].items())
    return [(at, slot) for _, at, slot in heapq.nsmallest(limit, pages)]


def _hits(
    view: View, editions: Sequence[Edition], matches: _Matches, places: Sequence[Place], limit: int
) -> list[Hit]:
    scored = []
    for (at, slot), document in zip(places, view.documents(places), strict=True):
        worth, passage = _best_section(document, matches.weights)
        score = (1 - _SECTION_SHARE) * matches.scores[at][slot] + _SECTION_SHARE * worth
        scored.append((round(score, 4), editions[at], document, passage))
    return [
        Hit(
            edition,
            document.slug,
            document.title,
            _snippet(passage.text or document.purpose, matches.weights),
            score,
            passage.heading,
            passage.anchor,
        )
        for score, edition, document, passage in heapq.nlargest(limit, scored, key=itemgetter(0))
    ]


def _best_section(document: Document, weights: Mapping[str, float]) -> tuple[float, Passage]:
    title = count(document.title)

    def worth(passage: Passage) -> float:
        length = sum(passage.counts.values())
        return sum(
            weight * saturation(held, length, _USUAL_SECTION)
            for term, weight in weights.items()
            if (held := passage.counts.get(term, 0) + (term in title))
        )

    passages = document.passages or [Passage("", "", "", {})]
    return max(((worth(passage), passage) for passage in passages), key=itemgetter(0))


def _snippet(text: str, weights: Mapping[str, float]) -> str:
    sentences = _SENTENCE_END.split(text)
    first = best_window(sentences, weights, _SNIPPET_SENTENCES)
    shown = " ".join(sentences[first : first + _SNIPPET_SENTENCES + 1]).strip()
    return clip(shown, weights, _SNIPPET_CHARACTERS)


def _named(wikis: Sequence[Wiki], query: Query, matches: _Matches) -> defaultdict[int, float]:
    """A word of a wiki's address counts as if its best pages were about nothing else."""
    asked = {*query.terms, *query.compounds}
    held = [asked & _address_terms(wiki.namespace, wiki.name) for wiki in wikis]
    holders = Counter(term for found in held for term in found)
    scores: defaultdict[int, float] = defaultdict(float)
    for at, found in enumerate(held):
        for term in sorted(found):
            weight = max(rarity(holders[term], len(wikis)), matches.weights.get(term, 0))
            scores[at] += weight * MAX_SATURATION * sum(_ROUTE_SHARES)
    return scores


@lru_cache(10_000)
def _address_terms(namespace: str, name: str) -> frozenset[str]:
    return frozenset({*terms(f"{namespace} {name}"), whole(name)})
