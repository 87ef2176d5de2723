"""Where a branch stands before any model is asked. A run and a dry run both start here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from kubewiki.edition import Catalog, Revision
from kubewiki.sources.origin import Origin
from kubewiki.specs.base import Stage
from kubewiki.specs.content import ContentSpec
from kubewiki.specs.run import Assignment
from kubewiki.store import corrections as stored_corrections
from kubewiki.store import editions, snapshots
from kubewiki.store.corrections import Correction
from kubewiki.store.database import Database
from kubewiki.store.wikis import Wiki
from kubewiki_runner.checkout.take import Checkout, checkout
from kubewiki_runner.estimate import Estimate, estimate
from kubewiki_runner.material import Material, map_snapshot
from kubewiki_runner.outline.catalog import outline_catalog
from kubewiki_runner.update.base import Base, Past, find_base
from kubewiki_runner.update.corrections import outdated
from kubewiki_runner.work import Outset, Work, completed, outset, work_for


@dataclass(frozen=True)
class Survey:
    """Its methods block."""

    material: Material
    content: ContentSpec
    regenerate: Sequence[str] | None
    base: Base | None
    past: Past
    outset: Outset
    corrections: Sequence[Correction]
    new_languages: int

    @classmethod
    def take(
        cls,
        database: Database,
        wiki: Wiki | None,
        branch: str,
        material: Material,
        content: ContentSpec,
        regenerate: Sequence[str] | None,
    ) -> Self:
        first, *others = content.languages
        base = find_base(database, wiki.id, branch, first, material.snapshot) if wiki else None
        past = Past(database, material)
        start = outset(material, base, past, afresh=regenerate is not None and not regenerate)
        stored = database.read_blocking(stored_corrections.of_wiki, wiki.id) if wiki else []
        approved = [correction for correction in stored if correction.state == "approved"]
        doubtful = outdated(approved, material.snapshot)
        approved = [replace(c, needs_review=True) if c.id in doubtful else c for c in approved]
        if base:
            branch_id = base.edition.branch_id
            present = database.read_blocking(editions.current, [branch_id])[branch_id]
            others = [language for language in others if language not in present]
        return cls(material, content, regenerate, base, past, start, approved, len(others))

    @property
    def needs_planner(self) -> bool:
        return not self.outset.catalog or self.outset.amend is not None

    def unplanned_catalog(self) -> Catalog:
        """The catalog if no planner is asked, or if it fails."""
        material, limit = self.material, self.content.generation.max_pages
        if self.outset.catalog:
            return completed(self.outset.catalog, material)
        return outline_catalog(material.snapshot, material.code_map, max_pages=limit)

    def work(self, catalog: Catalog) -> Work:
        return work_for(
            catalog, self.material, self.base, self.past, self.corrections, self.regenerate
        )

    def estimate(self, stages: Mapping[Stage, Assignment]) -> Estimate:
        return estimate(
            self.material,
            self.work(self.unplanned_catalog()),
            self.content,
            stages,
            planning=self.needs_planner,
            new_languages=self.new_languages,
        )


def revision_of(taken: Checkout, snapshot_id: str) -> Revision:
    """Files that are in no git commit are named by their content."""
    return Revision(taken.commit or snapshot_id, snapshot_id)


def dry_run(
    database: Database,
    wiki: Wiki | None,
    name: str,
    origin: Origin,
    branch: str,
    content: ContentSpec,
    stages: Mapping[Stage, Assignment],
    regenerate: Sequence[str] | None,
) -> tuple[Revision, Mapping[str, str], Estimate]:
    """Blocking. It writes nothing and asks no model. Also gives the paths that are left out."""
    with checkout(origin, branch, content) as taken:
        revision = revision_of(taken, snapshots.identify(taken.snapshot))
        code_map, _ = map_snapshot(database, taken.snapshot)
        material = Material(name, revision, taken.snapshot, code_map, taken.guidance)
        survey = Survey.take(database, wiki, branch, material, content, regenerate)
        return revision, taken.snapshot.left_out, survey.estimate(stages)
