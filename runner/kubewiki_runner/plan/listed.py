"""The catalog that a spec's `pages` lists, in place of the planner's."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace

from kubewiki.edition import Catalog, Entry, slugify
from kubewiki.search.terms import terms
from kubewiki_runner.material import Material
from kubewiki_runner.plan.owners import expand, give_to_nearest, unowned
from kubewiki_runner.plan.proposal import in_reading_order, one_line


def listed_catalog(material: Material) -> Catalog:
    pages = material.guidance.pages
    slugs: dict[str, str] = {}
    for page in pages:
        slugs[page.title.casefold()] = slugify(page.title, slugs.values())
    # People often name a page's folder in its purpose.
    patterns = {
        slug: page.files or re.findall(r"(?<![\w./-])[\w.-]{1,100}[/.][\w./-]*\w", page.purpose)
        for slug, page in zip(slugs.values(), pages, strict=True)
    }
    owned, _ = expand(patterns, material.snapshot)
    entries = [
        Entry(
            slug=slug,
            title=one_line(page.title, len(page.title)),
            purpose=page.purpose,
            parent=slugs.get((page.parent or "").casefold()),
            files=tuple(owned[slug]),
            notes=tuple(page.notes),
        )
        for slug, page in zip(slugs.values(), pages, strict=True)
    ]
    catalog = _give_by_words(in_reading_order(entries), material)
    return give_to_nearest(catalog, material.source_files, material.code_map)


def _give_by_words(catalog: Catalog, material: Material) -> Catalog:
    """Give each unowned source file to the page without files whose words it best matches."""
    pages_with: defaultdict[str, list[str]] = defaultdict(list)
    for entry in catalog:
        if not entry.files:
            for word in sorted(set(terms(f"{entry.title} {entry.purpose}"))):
                pages_with[word].append(entry.slug)
    words = {}
    for path in unowned(catalog, material.source_files) if pages_with else []:
        defined = " ".join(d.name for d in material.code_map.definitions(path))
        weights = dict.fromkeys(terms(defined), 1) | dict.fromkeys(terms(path), 3)
        words[path] = {word: weight for word, weight in weights.items() if word in pages_with}
    files_with = Counter(word for found in words.values() for word in found)
    given: defaultdict[str, list[str]] = defaultdict(list)
    for path, found in words.items():
        scores: defaultdict[str, float] = defaultdict(float)
        for word, weight in found.items():
            for slug in pages_with[word]:
                scores[slug] += weight * math.log(1 + len(words) / files_with[word])
        if scores:
            given[max(scores, key=lambda slug: scores[slug])].append(path)
    return tuple(replace(e, files=(*e.files, *given[e.slug])) for e in catalog)
