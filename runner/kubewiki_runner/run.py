"""One attempt at a run. Each step first looks at what earlier attempts have stored."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, ExitStack
from dataclasses import dataclass, replace
from typing import Any

from kubewiki import search
from kubewiki.codemap.files import primary_language
from kubewiki.edition import Catalog, Page, Revision
from kubewiki.errors import KubewikiError, PermanentError
from kubewiki.specs.base import Stage
from kubewiki.specs.content import Guidance
from kubewiki.specs.run import RunInput
from kubewiki.store import corrections, editions, runs, snapshots, wikis
from kubewiki.store.database import Connection, Database, DatabaseUnavailableError
from kubewiki.store.editions import Contents, Edition
from kubewiki.store.runs import Run, SupersededError
from kubewiki_runner import siblings
from kubewiki_runner.assemble import outline_edition, written_edition
from kubewiki_runner.checkout.take import checkout
from kubewiki_runner.estimate import Estimate
from kubewiki_runner.journal import Journal, Status
from kubewiki_runner.limits import limits_of
from kubewiki_runner.material import Material, map_snapshot
from kubewiki_runner.plan.catalogs import amend_catalog, plan_catalog
from kubewiki_runner.plan.planner import Planner
from kubewiki_runner.publish import publish
from kubewiki_runner.stage import StageModel, open_stage
from kubewiki_runner.survey import Survey, revision_of
from kubewiki_runner.translations import publish_translations
from kubewiki_runner.work import Work, completed
from kubewiki_runner.write.pool import Results, write_pages
from kubewiki_runner.write.writer import Writers

_NO_MODEL = KubewikiError(
    "NoProvider", "The code has changed, and no model provider is set. Set one to update the page."
)


@dataclass(frozen=True)
class Host:
    """How the process that works on a run takes part in it."""

    watch: Callable[[Status], None] = lambda status: None
    approve: Callable[[Estimate], Awaitable[bool]] | None = None
    """Asked once, before anything is spent."""
    has_siblings: bool = False
    """Whether other processes may be building other branches."""


async def execute(database: Database, given: RunInput, host: Host) -> Run:
    """Return the ended run. An error is recorded on it, and ends it only if it is permanent."""
    claim = await database.write(runs.begin, given.run_id)
    run = await database.read(runs.get, given.run_id)
    branch = await database.read(wikis.branch, run.branch_id)
    wiki = await database.read(wikis.get, branch.wiki_id)
    fields = {"wiki": wiki.address, "branch": branch.name, "run": run.id}
    journal = Journal(database, claim, fields, host.watch)
    try:
        await _Attempt(given, run, wiki, branch, journal, host).finish()
    except (SupersededError, DatabaseUnavailableError):
        raise
    except KubewikiError as error:
        record = runs.fail if isinstance(error, PermanentError) else runs.set_error
        await journal.write(runs.log, run.id, journal.step, [error.message])
        await journal.write(record, run.id, error.reason, error.message)
        raise
    return await database.read(runs.get, run.id)


@dataclass
class _Attempt:
    given: RunInput
    run: Run
    wiki: wikis.Wiki
    branch: wikis.Branch
    journal: Journal
    host: Host

    def __post_init__(self) -> None:
        self.database = self.journal.database
        self.content = self.given.content
        self.language = self.content.languages[0]
        self.limits = limits_of(self.content.generation)

    async def finish(self) -> None:
        run, journal = self.run, self.journal
        if run.step == "translate":
            trouble = KubewikiError(run.reason, run.message) if run.reason else None
        else:
            trouble = await self._first_language()
        edition = (await self._present())[self.language]
        exhausted = isinstance(trouble, PermanentError)
        model = (
            (lambda: self._model("translation")) if self.given.stages and not exhausted else None
        )
        others = self.content.languages[1:]
        parallelism = self.content.generation.parallelism
        untranslated = await publish_translations(
            journal, self.wiki.id, edition, others, model, parallelism
        )
        trouble = trouble or (untranslated if self.given.stages else None)

        def end(connection: Connection) -> None:
            editions.withdraw_others(connection, self.branch.id, self.content.languages)
            runs.succeed(connection, run.id, *(trouble.args if trouble else ()))

        await journal.write(end)

    async def _first_language(self) -> KubewikiError | None:
        """Publish, and return why the edition is not all that it should be."""
        progress = await self.database.read(runs.progress, self.run.id)
        material = await self._material(progress.guidance)
        survey = await self._survey(material)
        base, stages = survey.base, self.given.stages
        own = base and base.edition.branch_id == self.branch.id
        if not stages and not progress.drafts and (not own or self.run.regenerate == []):
            await self._publish(material, await self._outline(material), final=True)
            return None
        if not await self._present() and not (
            base and base.edition.snapshot == material.revision.snapshot
        ):
            await self._publish(material, await self._outline(material), final=False)
        if self.host.has_siblings and not base and not progress.catalog:
            await siblings.wait_for_first_build(self.journal, self.wiki, self.run)
            survey = await self._survey(material)
        if self.host.approve and stages:
            estimate = await asyncio.to_thread(survey.estimate, stages)
            if estimate.tokens and not await self.host.approve(estimate):
                raise PermanentError("Declined", "Stopped before any model request.")
        if self.branch.name == self.wiki.default_branch:
            doubtful = [c.id for c in survey.corrections if c.needs_review]
            await self.journal.write(corrections.flag, doubtful)

        work = await asyncio.to_thread(survey.work, progress.catalog or await self._plan(survey))
        results = await self._write(material, work, progress.drafts)
        trouble = _trouble(work, results)
        if (
            trouble
            and not results.pages
            and not work.kept
            and not (own and self.run.regenerate != [])
        ):
            reason = results.halt.reason if results.halt else "NoPageWritten"
            cause = results.halt or next(iter(results.failures.values()))
            raise PermanentError(reason, f"No page was written. {cause}")
        contents = await asyncio.to_thread(
            written_edition, material, self.language, work, results.pages, results.failures
        )
        if not stages and survey.base:
            # No planner has seen a change of the notes yet.
            contents = replace(contents, guidance=survey.base.edition.guidance)
        await self._publish(material, contents, final=True, trouble=trouble)
        return trouble

    async def _material(self, stored_guidance: Mapping[str, Any] | None) -> Material:
        if self.run.commit and self.run.snapshot:
            revision = Revision(self.run.commit, self.run.snapshot)
            guidance = Guidance.model_validate(stored_guidance)
            await self.journal.say(f"Going on with {revision.commit[:12]}.")
        else:
            revision, guidance = await self._snapshot()
        await self.journal.enter("map")
        snapshot = await asyncio.to_thread(snapshots.load, self.database, revision.snapshot)
        code_map, parsed = await asyncio.to_thread(map_snapshot, self.database, snapshot)
        await self.journal.write(snapshots.cache_facts, parsed)
        return Material(self.wiki.name, revision, snapshot, code_map, guidance)

    async def _snapshot(self) -> tuple[Revision, Guidance]:
        await self.journal.enter("snapshot")
        with ExitStack() as stack:
            source = checkout(self.given.origin, self.branch.name, self.content)
            taken = await asyncio.to_thread(stack.enter_context, source)
            guidance = taken.guidance.model_dump(mode="json", include=set(Guidance.model_fields))

            def store(connection: Connection) -> Revision:
                revision = revision_of(taken, snapshots.save(connection, taken.snapshot))
                runs.set_snapshot(connection, self.run.id, taken.revision, revision, guidance)
                if self.branch.name == self.wiki.default_branch:
                    language = primary_language(taken.snapshot) or ""
                    wikis.set_primary_language(connection, self.wiki.id, language)
                return revision

            revision = await self.journal.write(store)
        files, left_out = len(taken.snapshot.files), len(taken.snapshot.left_out)
        summary = f"Took {revision.commit[:12]}: {files:,} files read, {left_out:,} left out."
        await self.journal.say(summary, *taken.notices)
        return revision, taken.guidance

    async def _plan(self, survey: Survey) -> Catalog:
        catalog: Catalog = ()
        if survey.needs_planner and self.given.stages:
            await self.journal.enter("plan")
            start, max_pages = survey.outset, self.content.generation.max_pages
            async with self._model("catalog") as model:
                planner = Planner(survey.material, model.ask, model.endpoint, self.limits)
                if start.amend is not None:
                    catalog = await amend_catalog(planner, start.catalog, start.amend, max_pages)
                else:
                    before = survey.base.catalog if survey.base else ()
                    catalog = await plan_catalog(planner, max_pages, before)
            await self.journal.say(
                f"Planned {len(catalog)} pages."
                if catalog
                else "The model gave no usable plan, so the outline's catalog is used."
            )
        if catalog:
            catalog = await asyncio.to_thread(completed, catalog, survey.material)
        else:
            catalog = await asyncio.to_thread(survey.unplanned_catalog)
        await self.journal.write(runs.set_catalog, self.run.id, catalog)
        return catalog

    async def _write(self, material: Material, work: Work, drafts: Mapping[str, Page]) -> Results:
        done = {t.entry.slug: drafts[t.entry.slug] for t in work.tasks if t.entry.slug in drafts}
        tasks = [task for task in work.tasks if task.entry.slug not in done]
        await self.journal.enter("write", len(work.kept) + len(done), len(work.catalog))
        if work.kept or work.fallbacks:
            await self.journal.say(*(f"{t.entry.slug}: {' '.join(t.reasons)}" for t in tasks))
        if not tasks or not self.given.stages:
            failures = {task.entry.slug: _NO_MODEL.message for task in tasks}
            return Results(done, failures, _NO_MODEL if tasks else None)
        async with self._model("content") as model:
            writers = Writers(material, work.catalog, self.language, model.endpoint, self.limits)
            parallelism = self.content.generation.parallelism
            results = await write_pages(writers, model, tasks, parallelism, self.journal)
        results.pages.update(done)
        return results

    async def _publish(
        self,
        material: Material,
        contents: Contents,
        *,
        final: bool,
        trouble: KubewikiError | None = None,
    ) -> None:
        def transaction(connection: Connection) -> Edition:
            if final:
                self.journal.record(connection, Status("translate", done, pages))
                runs.clear_work(connection, self.run.id)
                runs.set_error(connection, self.run.id, *(trouble.args if trouble else ("", "")))
            return publish(connection, self.branch.id, contents)

        pages = len(contents.catalog)
        done = sum(not page.failure for page in contents.pages.values())
        edition = await self.journal.write(transaction)
        await self.journal.say(f"Edition {edition.number} is {edition.state}, with {pages} pages.")
        await asyncio.to_thread(
            search.index, self.database, edition, material.snapshot, material.code_map
        )

    async def _survey(self, material: Material) -> Survey:
        arguments = (self.wiki, self.branch.name, material, self.content, self.run.regenerate)
        return await asyncio.to_thread(Survey.take, self.database, *arguments)

    async def _outline(self, material: Material) -> Contents:
        max_pages = self.content.generation.max_pages
        return await asyncio.to_thread(outline_edition, material, self.language, max_pages)

    async def _present(self) -> dict[str, Edition]:
        return (await self.database.read(editions.current, [self.branch.id]))[self.branch.id]

    def _model(self, stage: Stage) -> AbstractAsyncContextManager[StageModel]:
        return open_stage(self.given, stage, self.wiki, self.journal)


def _trouble(work: Work, results: Results) -> KubewikiError | None:
    if not results.failures:
        return None
    slug, why = next(iter(results.failures.items()))
    count = f"{len(results.failures)} of {len(work.catalog)} pages could not be written."
    if results.halt:
        return type(results.halt)(results.halt.reason, f"{count} {results.halt}")
    return KubewikiError("PagesFailed", f"{count} The page {slug}: {why}")
