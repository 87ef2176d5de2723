"""Runs the writers in parallel, stores each page as it is done, and knows when to give up."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from kubewiki.edition import Page
from kubewiki.errors import KubewikiError, PermanentError
from kubewiki.store import runs
from kubewiki_runner.journal import Journal
from kubewiki_runner.stage import StageModel
from kubewiki_runner.update.decide import Task
from kubewiki_runner.write.writer import Writers, Written

# A model that fails this many pages before it writes one is not paid for the rest.
_HOPELESS = 8
_PROVIDER_FAILURES = 3


@dataclass
class Results:
    pages: dict[str, Page] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    halt: KubewikiError | None = None
    """Why the remaining pages were not tried."""
    _errors_in_a_row: int = 0

    def add(self, slug: str, written: Written) -> None:
        error = written.error
        self._errors_in_a_row = self._errors_in_a_row + 1 if error and not written.page else 0
        if written.page:
            self.pages[slug] = written.page
        else:
            self.failures[slug] = written.failure
        if isinstance(error, PermanentError) or self._errors_in_a_row >= _PROVIDER_FAILURES:
            self.halt = self.halt or error
        elif len(self.failures) >= _HOPELESS and not self.pages:
            self.halt = self.halt or KubewikiError(
                "PagesFailed",
                f"The first {_HOPELESS} pages all failed. {written.failure} Try a stronger model.",
            )


async def write_pages(
    writers: Writers, model: StageModel, tasks: Sequence[Task], parallelism: int, journal: Journal
) -> Results:
    """In the order given."""
    results = Results()
    waiting = deque(tasks)
    # The shared prefix is in the provider's cache once the first answer has begun.
    cached = asyncio.Event()
    model.on_begin = cached.set

    async def work(*, first: bool) -> None:
        if not first:
            await cached.wait()
        while waiting and not results.halt:
            task = waiting.popleft()
            slug = task.entry.slug
            written = await writers.write(model.ask, task)
            results.add(slug, written)
            if written.page:
                await journal.write(runs.save_draft, journal.run_id, slug, written.page)
                await journal.advance(f"{'Revised' if task.revision else 'Wrote'} {slug}.")
            else:
                await journal.say(f"The page {slug} failed. {written.failure}")
        cached.set()

    try:
        async with asyncio.TaskGroup() as group:
            for number in range(parallelism):
                group.create_task(work(first=number == 0))
    except* KubewikiError as errors:
        raise errors.exceptions[0] from None
    if results.halt:
        results.failures.update((task.entry.slug, results.halt.message) for task in waiting)
    return results
