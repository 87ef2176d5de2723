"""Search code: BM25 over files, their best passages and their paths, weighed by the code map."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from kubewiki.codemap.facts import Definition
from kubewiki.codemap.map import CodeMap
from kubewiki.search import code_index
from kubewiki.search.code_index import Index, Kind, Source
from kubewiki.search.hits import Hit, best_window, clip, rarity, saturation
from kubewiki.search.records import Passage, Record, defined, key_of
from kubewiki.search.terms import Query, read_query, terms, whole
from kubewiki.snapshot import split_lines
from kubewiki.store import code_maps
from kubewiki.store.database import Database
from kubewiki.store.editions import Edition

_CANDIDATES = 100
_USUAL_PASSAGE = 150
_COMPOUND_WEIGHT = 0.5
# For a definition of a name that the query spells out, and of one that it may only describe.
_NAMED_WEIGHT = 2.0
_DESCRIBED_WEIGHT = 0.25
_FILE_NAME_WEIGHT = 1.5
_FOLDER_WEIGHT = 0.5
_CENTRALITY_WEIGHT = 0.15
_KIND_WEIGHTS: dict[Kind, float] = {
    "source": 1,
    "build": 0.8,
    "config": 0.8,
    "test": 0.7,
    "example": 0.7,
    "docs": 0.6,
    "other": 0.5,
    "changelog": 0.4,
}
_ASKED_KIND_WEIGHT = 0.9
_KIND_WORDS: dict[Kind, str] = {
    "test": "test",
    "example": "example sample demo",
    "docs": "docs documentation readme tutorial",
    "changelog": "changelog",
}
_SNIPPET_LINES = 8
_SNIPPET_COLUMNS = 200


class _Match(NamedTuple):
    score: float
    path: str
    passage: Passage


def code(database: Database, edition: Edition, query: str, limit: int) -> list[Hit]:
    """The best files of the edition's snapshot, each with its best lines."""
    asked = read_query(query)
    index = code_index.load(database, edition)
    weights, matches = _rank(index, asked, limit)
    paths = [match.path for match in matches]
    texts = dict(index.snapshot.scan(paths))
    code_map = CodeMap(code_maps.known_facts(database, index.snapshot, paths))
    return [_hit(edition, m, split_lines(texts[m.path]), code_map, weights) for m in matches]


def _rank(index: Index, query: Query, limit: int) -> tuple[dict[str, float], list[_Match]]:
    sources = index.sources
    scores: defaultdict[int, float] = defaultdict(float)
    weights: dict[str, float] = {}
    for term, boost in _boosts(query).items():
        key = key_of(term)
        held = [
            (n, count) for n, source in enumerate(sources) if (count := source.record.total(key))
        ]
        weight = weights[term] = boost * rarity(len(held), len(sources))
        for n, count in held:
            length = sources[n].record.passage(0).length
            scores[n] += weight * saturation(count, length, index.usual_length)
        for paths, share in (index.named, _FILE_NAME_WEIGHT), (index.located, _FOLDER_WEIGHT):
            holders = paths.get(term, [])
            for n in holders:
                scores[n] += share * boost * rarity(max(len(held), len(holders)), len(sources))

    kinds = _kind_weights(query)
    priors = {n: _prior(sources[n], kinds) for n in scores}
    matches = []
    for n in heapq.nlargest(max(limit, _CANDIDATES), scores, key=lambda n: scores[n] * priors[n]):
        worth, passage = _best_passage(sources[n].record, weights)
        matches.append(_Match((scores[n] + worth) * priors[n], sources[n].path, passage))
    return weights, sorted(matches, key=lambda match: (-match.score, match.path))[:limit]


def _boosts(query: Query) -> dict[str, float]:
    return (
        dict.fromkeys(query.terms, 1.0)
        | dict.fromkeys(query.compounds, _COMPOUND_WEIGHT)
        | dict.fromkeys(map(defined, query.terms + query.compounds), _DESCRIBED_WEIGHT)
        | dict.fromkeys(map(defined, query.names), _NAMED_WEIGHT)
    )


def _kind_weights(query: Query) -> dict[Kind, float]:
    asked = [kind for kind, text in _KIND_WORDS.items() if {*terms(text)} & {*query.terms}]
    return _KIND_WEIGHTS | dict.fromkeys(asked, _ASKED_KIND_WEIGHT)


def _prior(source: Source, kinds: Mapping[Kind, float]) -> float:
    return kinds[source.kind] * (1 + _CENTRALITY_WEIGHT * source.centrality)


def _best_passage(record: Record, weights: Mapping[str, float]) -> tuple[float, Passage]:
    scores: defaultdict[int, float] = defaultdict(float)
    for term, weight in weights.items():
        for number, count in record.counts(key_of(term)):
            length = record.passages[3 * number + 2]
            scores[number] += weight * saturation(count, length, _USUAL_PASSAGE)
    best = max(scores, key=scores.__getitem__, default=0)
    return scores[best], record.passage(best)


def _hit(
    edition: Edition,
    match: _Match,
    lines: list[str],
    code_map: CodeMap,
    weights: Mapping[str, float],
) -> Hit:
    first, last, _ = match.passage

    def worth(definition: Definition) -> float:
        return weights.get(defined(whole(definition.name.rpartition(".")[2])), 0)

    named = [d for d in code_map.definitions(match.path) if first <= d.start <= last and worth(d)]
    if named:
        start = max(named, key=worth).start
    else:
        start = first + best_window(lines[first - 1 : last], weights, _SNIPPET_LINES)
    shown = [clip(line, weights, _SNIPPET_COLUMNS) for line in lines[start - 1 :][:_SNIPPET_LINES]]
    while shown and not shown[-1].strip():
        shown.pop()
    around = code_map.enclosing(match.path, start, start)
    title = around[-1].name if around else match.path.rpartition("/")[2]
    found = (match.path, title, "\n".join(shown), round(match.score, 4))
    return Hit(edition, *found, start=start, end=max(start, start + len(shown) - 1))
