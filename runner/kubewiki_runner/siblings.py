"""Two branches of a new wiki start together. Only one should pay for a whole build."""

import asyncio
from datetime import timedelta

from kubewiki.store import editions, runs, wikis
from kubewiki.store.database import Connection
from kubewiki.store.runs import Run
from kubewiki.store.schema import now
from kubewiki_runner.journal import Journal

_POLL_SECONDS = 2
# A sibling that has logged nothing for this long may never finish.
_SILENCE = timedelta(minutes=15)


async def wait_for_first_build(journal: Journal, wiki: wikis.Wiki, run: Run) -> None:
    leader = await journal.write(_leader, wiki.id, run)
    if leader:
        await journal.say(f"Waiting for the first build of {leader}, to start from its pages.")
    while leader:
        await asyncio.sleep(_POLL_SECONDS)
        leader = await journal.write(_leader, wiki.id, run)


def _leader(connection: Connection, wiki_id: str, run: Run) -> str | None:
    """A branch whose run began before this one and has yet to publish a written edition."""
    branches = wikis.branches_of(connection, wiki_id)
    current = editions.current(connection, [branch.id for branch in branches])
    for branch in branches:
        if any(edition.state != "outline" for edition in current[branch.id].values()):
            continue
        for other in runs.recent(connection, branch.id, 1):
            if other.state == "running" and other.started_at and _order(other) < _order(run):
                last = runs.log_lines(connection, [other.id], None, 1)
                if now() - (last[0].created_at if last else other.started_at) < _SILENCE:
                    return branch.name
    return None


def _order(run: Run) -> tuple[object, ...]:
    return run.started_at, run.id
