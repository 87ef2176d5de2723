"""Runs: bringing one branch to one commit.

A branch has at most one active run. Each process that works on it takes a new epoch with `begin`,
and each of its writes starts with `hold`, which refuses an older epoch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, Select, delete, exists, insert, select, update

from kubewiki.edition import Catalog, Page, Revision
from kubewiki.errors import KubewikiError
from kubewiki.store import pages as stored_pages
from kubewiki.store.database import insert_missing, lock
from kubewiki.store.schema import (
    branches,
    drafts,
    new_id,
    now,
    pages,
    replies,
    run_logs,
    runs,
    usage,
)

RunState = Literal["pending", "running", "succeeded", "failed", "cancelled"]
Step = Literal["snapshot", "map", "plan", "write", "translate", "done"]

_PROGRESS = ("revision", "regenerate", "commit", "snapshot", "guidance", "catalog")


class SupersededError(KubewikiError):
    """The run has ended, or another process has taken it over."""


class Claim(NamedTuple):
    run_id: str
    epoch: int


@dataclass(frozen=True)
class Run:
    id: str
    branch_id: str
    state: RunState
    epoch: int
    revision: str
    """The head that was asked for, and from the snapshot on the one that was taken."""
    content_key: str
    inputs: Mapping[str, Any]
    """What its creator wants to remember of it."""
    regenerate: Sequence[str] | None
    """Slugs to write afresh. Empty means the whole wiki, catalog included."""
    commit: str | None
    snapshot: str | None
    step: Step
    pages_done: int
    pages_total: int
    reason: str
    """With `message`: the last error, or after success why the edition is partial."""
    message: str
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @property
    def active(self) -> bool:
        return self.finished_at is None


class Progress(NamedTuple):
    """What earlier attempts have stored."""

    guidance: Mapping[str, Any] | None
    catalog: Catalog | None
    drafts: dict[str, Page]


class LogLine(NamedTuple):
    id: int
    run_id: str
    branch_id: str
    step: Step
    message: str
    created_at: datetime


def create(
    connection: Connection,
    branch_id: str,
    revision: str,
    content_key: str,
    *,
    regenerate: Sequence[str] | None = None,
    inputs: Mapping[str, Any] | None = None,
) -> Run:
    """Return the branch's active run, making one if there is none.

    If the run before ended with paid work unpublished, the new one goes on from there, even when
    that is an older revision than was asked for.
    """
    lock(connection, f"runs {branch_id}")
    before = next(iter(recent(connection, branch_id, 1)), None)
    if before and before.active:
        return before
    run_id = new_id()
    values = {
        "id": run_id,
        "branch_id": branch_id,
        "state": "pending",
        "epoch": 0,
        "revision": revision,
        "content_key": content_key,
        "inputs": inputs or {},
        "regenerate": regenerate,
        "step": "snapshot",
        "pages_done": 0,
        "pages_total": 0,
        "reason": "",
        "message": "",
        "created_at": now(),
    }
    if before and regenerate is None and _worth_continuing(connection, before, values):
        stored = select(*(runs.c[name] for name in _PROGRESS)).filter_by(id=before.id)
        connection.execute(insert(runs), {**values, **connection.execute(stored).one()._mapping})
        connection.execute(update(drafts).filter_by(run_id=before.id).values(run_id=run_id))
    else:
        connection.execute(insert(runs), values)
    return get(connection, run_id)


def get(connection: Connection, run_id: str) -> Run:
    row = connection.execute(_summary().filter_by(id=run_id)).first()
    if row is None:
        raise _superseded()
    return _run(row)


def recent(connection: Connection, branch_id: str, limit: int = 20) -> list[Run]:
    """Newest first. The active run leads even if its creator's clock was behind."""
    order = (runs.c.finished_at.is_(None).desc(), runs.c.created_at.desc())
    query = _summary().filter_by(branch_id=branch_id).order_by(*order).limit(limit)
    return [_run(row) for row in connection.execute(query)]


def active(connection: Connection) -> list[Run]:
    return [_run(row) for row in connection.execute(_summary().filter_by(finished_at=None))]


def begin(connection: Connection, run_id: str) -> Claim:
    """Take a new epoch. Whoever had the run before can no longer write or spend."""
    epoch = connection.scalar(
        update(runs)
        .filter_by(id=run_id, finished_at=None)
        .values(epoch=runs.c.epoch + 1, state="running")
        .returning(runs.c.epoch)
    )
    if epoch is None:
        raise _superseded()
    connection.execute(update(runs).filter_by(id=run_id, started_at=None).values(started_at=now()))
    _abandon_requests(connection, run_id)
    return Claim(run_id, epoch)


def hold(connection: Connection, claim: Claim) -> None:
    """Refuse an old epoch, and let no new one begin until this transaction ends."""
    query = select(runs.c.id).filter_by(id=claim.run_id, epoch=claim.epoch, finished_at=None)
    if connection.scalar(query.with_for_update(key_share=True)) is None:
        raise _superseded()


def progress(connection: Connection, run_id: str) -> Progress:
    row = connection.execute(select(runs.c.guidance, runs.c.catalog).filter_by(id=run_id)).one()
    catalog = tuple(map(stored_pages.entry_from_json, row.catalog)) if row.catalog else None
    rows = connection.execute(
        select(drafts.c.slug, pages).join(pages).where(drafts.c.run_id == run_id)
    )
    return Progress(row.guidance, catalog, {r.slug: stored_pages.from_row(r) for r in rows})


def set_snapshot(
    connection: Connection, run_id: str, head: str, taken: Revision, guidance: Mapping[str, Any]
) -> None:
    _set(connection, run_id, revision=head, guidance=guidance, **taken._asdict())


def set_catalog(connection: Connection, run_id: str, catalog: Catalog) -> None:
    _set(connection, run_id, catalog=[stored_pages.entry_to_json(entry) for entry in catalog])


def set_step(connection: Connection, run_id: str, step: Step, done: int, total: int) -> None:
    _set(connection, run_id, step=step, pages_done=done, pages_total=total)


def set_error(connection: Connection, run_id: str, reason: str, message: str) -> None:
    """Say why an attempt failed, while the run stays active."""
    _set(connection, run_id, reason=reason, message=message)


def save_draft(connection: Connection, run_id: str, slug: str, page: Page) -> None:
    [page_id] = stored_pages.save(connection, [page])
    connection.execute(delete(drafts).filter_by(run_id=run_id, slug=slug))
    connection.execute(insert(drafts), {"run_id": run_id, "slug": slug, "page_id": page_id})


def save_reply(connection: Connection, run_id: str, key: str, reply: Mapping[str, Any]) -> None:
    insert_missing(connection, replies, [{"run_id": run_id, "key": key, "reply": reply}])


def saved_reply(connection: Connection, run_id: str, key: str) -> Mapping[str, Any] | None:
    row = connection.execute(select(replies.c.reply).filter_by(run_id=run_id, key=key)).first()
    return dict(row.reply) if row else None


def clear_work(connection: Connection, run_id: str) -> None:
    """Forget the plan and the drafts, which an edition now holds."""
    connection.execute(delete(drafts).filter_by(run_id=run_id))
    _set(connection, run_id, catalog=None, regenerate=None)


def succeed(connection: Connection, run_id: str, reason: str = "", message: str = "") -> None:
    """End the run with its branch built. A reason says why an edition is partial."""
    run = get(connection, run_id)
    built = {"built_revision": run.revision, "built_key": run.content_key}
    connection.execute(update(branches).filter_by(id=run.branch_id).values(built))
    _set(connection, run_id, step="done", snapshot=None, guidance=None)
    _end(connection, run_id, "succeeded", reason, message)


def fail(connection: Connection, run_id: str, reason: str, message: str) -> None:
    """End the run, unless it has ended already."""
    _end(connection, run_id, "failed", reason, message)


def cancel(connection: Connection, branch_id: str, reason: str, message: str) -> None:
    run_id = connection.scalar(select(runs.c.id).filter_by(branch_id=branch_id, finished_at=None))
    if run_id:
        _end(connection, run_id, "cancelled", reason, message)


def log(connection: Connection, run_id: str, step: Step, messages: Sequence[str]) -> None:
    rows = [{"run_id": run_id, "step": step, "message": m, "created_at": now()} for m in messages]
    if rows:
        connection.execute(insert(run_logs), rows)


def log_lines(
    connection: Connection, run_ids: Sequence[str], since: datetime | None, limit: int
) -> list[LogLine]:
    """The newest lines, oldest first."""
    line = run_logs.c
    query = (
        select(line.id, line.run_id, runs.c.branch_id, line.step, line.message, line.created_at)
        .join(runs)
        .where(line.run_id.in_(run_ids), *([line.created_at > since] if since else []))
    )
    rows = connection.execute(query.order_by(line.id.desc()).limit(limit)).all()
    return [LogLine(*row) for row in reversed(rows)]


def _worth_continuing(connection: Connection, before: Run, new: Mapping[str, Any]) -> bool:
    if before.state == "succeeded" or before.content_key != new["content_key"]:
        return False
    has_drafts = connection.scalar(select(exists().where(drafts.c.run_id == before.id)))
    return bool(has_drafts or before.revision == new["revision"])


def _end(connection: Connection, run_id: str, state: RunState, reason: str, message: str) -> None:
    outcome = {"state": state, "reason": reason, "message": message, "finished_at": now()}
    connection.execute(update(runs).filter_by(id=run_id, finished_at=None).values(outcome))
    connection.execute(delete(replies).filter_by(run_id=run_id))
    _abandon_requests(connection, run_id)


def _abandon_requests(connection: Connection, run_id: str) -> None:
    """Nobody should wait for these to settle. They still count, as they may have been billed."""
    in_flight = update(usage).filter_by(run_id=run_id, state="reserved")
    connection.execute(in_flight.values(state="abandoned"))


def _set(connection: Connection, run_id: str, **values: object) -> None:
    connection.execute(update(runs).filter_by(id=run_id).values(values))


def _summary() -> Select[Any]:
    return select(*(runs.c[name] for name in Run.__dataclass_fields__))


def _run(row: Row[Any]) -> Run:
    return Run(**row._mapping)


def _superseded() -> SupersededError:
    return SupersededError(
        "Superseded", "This run has ended, or another process took it over and will finish it."
    )
