"""What was said to bots: the queue, the record against duplicates, and each thread's memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    Column,
    Connection,
    Index,
    Integer,
    Table,
    UniqueConstraint,
    delete,
    func,
    select,
    update,
)

from kubewiki.store.database import insert_missing, lock
from kubewiki.store.schema import Json, Serial, Text, Time, metadata, new_id, now, required

LEASE = timedelta(seconds=30)

State = Literal["pending", "done", "dead"]

bot_messages = Table(
    "bot_messages",
    metadata,
    Column("id", Serial, primary_key=True),
    required("bot"),
    required("key"),
    required("thread"),
    required("reply_to", Json),
    required("question"),
    required("base_url"),
    required("state", index=True),
    required("attempts", Integer),
    required("error"),
    Column("lease", Text),
    # When its lease ends or, if it has none, when it is next tried.
    required("due_at", Time),
    Column("answer", Text),
    Column("about", Text),
    required("parts_sent", Integer),
    required("created_at", Time, index=True),
    UniqueConstraint("bot", "key"),
    Index("ix_bot_messages_thread", "thread", "bot"),
)
_column = bot_messages.c


class Incoming(NamedTuple):
    key: str
    """The same each time that the platform delivers this message."""
    thread: str
    """The same for the messages of one conversation."""
    reply_to: Mapping[str, Any]
    """Whatever the platform needs to be told with the answer."""
    question: str


@dataclass(frozen=True)
class BotMessage:
    id: int
    bot: str
    key: str
    thread: str
    reply_to: Mapping[str, Any]
    question: str
    base_url: str
    state: State
    attempts: int
    error: str
    lease: str | None
    due_at: datetime
    answer: str | None
    about: str | None
    """Stands for the wikis that the answer came from. A refusal has none."""
    parts_sent: int
    created_at: datetime


def add(connection: Connection, bot: str, message: Incoming, base_url: str) -> None:
    """Does nothing for one that is already here."""
    fresh = {"state": "pending", "attempts": 0, "error": "", "parts_sent": 0}
    times = {"due_at": now(), "created_at": now()}
    row = {**message._asdict(), "bot": bot, "base_url": base_url, **fresh, **times}
    insert_missing(connection, bot_messages, [row])


def claim(connection: Connection, bots: Collection[str]) -> BotMessage | None:
    """Lease the oldest that is due and first in its thread.

    The attempt counts from now, so that a message that kills its replica also comes to an end.
    """
    lock(connection, "bot messages")
    earlier = bot_messages.alias()
    ahead = select(earlier.c.id).where(
        earlier.c.thread == _column.thread,
        earlier.c.bot == _column.bot,
        earlier.c.state == "pending",
        earlier.c.id < _column.id,
    )
    due = select(_column.id).where(
        _column.state == "pending", _column.due_at <= now(), _column.bot.in_(bots), ~ahead.exists()
    )
    # The row lock makes this see a renewal that is being written.
    found = connection.scalar(due.order_by(_column.id).limit(1).with_for_update(of=bot_messages))
    if found is None:
        return None
    taken = update(bot_messages).filter_by(id=found).returning(bot_messages)
    values = {"lease": new_id(), "due_at": now() + LEASE, "attempts": _column.attempts + 1}
    return BotMessage(**connection.execute(taken.values(values)).one()._asdict())


def keep(connection: Connection, message: BotMessage, /, **changes: Any) -> bool:
    """Renew the lease and store progress. False, with nothing stored, if the lease was lost."""
    held = update(bot_messages).filter_by(id=message.id, lease=message.lease)
    return bool(connection.execute(held.values({"due_at": now() + LEASE, **changes})).rowcount)


def exchanges(
    connection: Connection, message: BotMessage, about: str, most: int
) -> list[tuple[str, str]]:
    """The thread's last questions and answers about the same wikis, oldest first."""
    query = select(_column.question, _column.answer).where(_column.id < message.id)
    query = query.filter_by(bot=message.bot, thread=message.thread, about=about, state="done")
    rows = connection.execute(query.order_by(_column.id.desc()).limit(most))
    return [(row.question, row.answer) for row in rows][::-1]


def counts(connection: Connection) -> dict[tuple[str, State], int]:
    """By bot and state."""
    groups = _column.bot, _column.state
    rows = connection.execute(select(*groups, func.count()).group_by(*groups))
    return {(bot, state): count for bot, state, count in rows}


def dead_letters(connection: Connection, bots: Collection[str], most: int) -> list[BotMessage]:
    """Newest first."""
    query = select(bot_messages).where(_column.state == "dead", _column.bot.in_(bots))
    rows = connection.execute(query.order_by(_column.id.desc()).limit(most))
    return [BotMessage(**row._asdict()) for row in rows]


def revive(connection: Connection, message_id: int) -> bool:
    """A dead letter keeps its answer, and the count of the parts that arrived."""
    dead = update(bot_messages).filter_by(id=message_id, state="dead")
    return bool(connection.execute(dead.values(state="pending", attempts=0, due_at=now())).rowcount)


def discard(connection: Connection, message_id: int) -> bool:
    """The key stays, so that another delivery of the message is still a duplicate."""
    dead = update(bot_messages).filter_by(id=message_id, state="dead")
    emptied = dead.values(state="done", question="", answer=None, about=None)
    return bool(connection.execute(emptied).rowcount)


def expire(connection: Connection, before: datetime) -> None:
    connection.execute(delete(bot_messages).where(_column.created_at < before))
