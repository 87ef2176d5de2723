"""What people have bookmarked, subscribed to, read and turned down, and how much wikis are read."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Table,
    UniqueConstraint,
    delete,
    func,
    select,
    update,
)

from kubewiki.store.database import batches, insert_missing, lock
from kubewiki.store.schema import Text, Time, metadata, now, part_of, required, wikis

KEEP_READS = timedelta(days=90)

Mark = Literal["bookmark", "dislike", "read"]

marks = Table(
    "marks",
    metadata,
    required("person", primary_key=True),
    required("kind", primary_key=True),
    part_of("wiki_id", "wikis.id", primary_key=True, index=True),
    required("created_at", Time),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    required("id", primary_key=True),
    required("person"),
    part_of("wiki_id", "wikis.id", index=True),
    Column("branch", Text),
    Column("language", Text),
    Column("seen_edition", Text),
    required("created_at", Time),
    UniqueConstraint("person", "wiki_id"),
)

daily_reads = Table(
    "daily_reads",
    metadata,
    part_of("wiki_id", "wikis.id", primary_key=True),
    required("day", Time, primary_key=True),
    required("pages", BigInteger),
)


@dataclass(frozen=True)
class Subscription:
    id: str
    person: str
    wiki_id: str
    branch: str | None
    """None follows the wiki's default, as it does for the language."""
    language: str | None
    seen_edition: str | None
    """The id of the last edition that the person knows of."""
    created_at: datetime


class Interests(NamedTuple):
    """One person's, each by wiki id and newest first."""

    bookmarks: Mapping[str, datetime] = {}
    dislikes: Mapping[str, datetime] = {}
    read: Mapping[str, datetime] = {}
    subscriptions: Mapping[str, Subscription] = {}


class Popularity(NamedTuple):
    """Each by wiki id."""

    reads: Counter[str]
    bookmarks: Counter[str]
    subscriptions: Counter[str]


def interests(connection: Connection, person: str, wiki_id: str | None = None) -> Interests:
    """In every wiki, or in one."""
    whose = {"person": person} | ({"wiki_id": wiki_id} if wiki_id else {})
    marked, subscribed = (
        connection.execute(select(table).filter_by(**whose).order_by(table.c.created_at.desc()))
        for table in (marks, subscriptions)
    )
    kinds: dict[str, dict[str, datetime]] = {"bookmark": {}, "dislike": {}, "read": {}}
    for row in marked:
        kinds[row.kind][row.wiki_id] = row.created_at
    followed = {row.wiki_id: Subscription(**row._mapping) for row in subscribed}
    return Interests(kinds["bookmark"], kinds["dislike"], kinds["read"], followed)


def mark(connection: Connection, person: str, kind: Mark, wiki_id: str) -> bool:
    """False if the mark was there already."""
    row = {"person": person, "kind": kind, "wiki_id": wiki_id, "created_at": now()}
    insert_missing(connection, marks, [row])
    return connection.execute(select(marks).filter_by(**row)).first() is not None


def unmark(connection: Connection, person: str, kind: Mark, wiki_id: str) -> None:
    connection.execute(delete(marks).filter_by(person=person, kind=kind, wiki_id=wiki_id))


def subscribe(connection: Connection, subscription: Subscription) -> bool:
    """False if the person has a subscription to that wiki already."""
    insert_missing(connection, subscriptions, [vars(subscription)])
    return bool(connection.execute(select(subscriptions).filter_by(id=subscription.id)).first())


def unsubscribe(connection: Connection, person: str, wiki_id: str) -> None:
    connection.execute(delete(subscriptions).filter_by(person=person, wiki_id=wiki_id))


def set_seen(connection: Connection, subscription_id: str, edition_id: str) -> None:
    one = update(subscriptions).filter_by(id=subscription_id)
    connection.execute(one.values(seen_edition=edition_id))


def add_reads(
    connection: Connection, pages: Mapping[str, int], readers: Collection[tuple[str, str]]
) -> None:
    """`pages` is by wiki id, and `readers` holds pairs of a person and one of those ids."""
    lock(connection, "reads")
    at = now()
    for batch in batches(list(pages)):
        # A wiki may have gone since it was read.
        kept = set(connection.scalars(select(wikis.c.id).where(wikis.c.id.in_(batch))))
        for wiki_id in kept:
            day = {"wiki_id": wiki_id, "day": _midnight(at)}
            insert_missing(connection, daily_reads, [day | {"pages": 0}])
            added = daily_reads.c.pages + pages[wiki_id]
            connection.execute(update(daily_reads).filter_by(**day).values(pages=added))
        for person, wiki_id in readers:
            if wiki_id in kept:
                unmark(connection, person, "read", wiki_id)
                mark(connection, person, "read", wiki_id)


def popularity(connection: Connection, days: int) -> Popularity:
    """The reads are those of today and the days before it."""
    recent = daily_reads.c.day > _midnight(now()) - timedelta(days=days)
    queries = (
        select(daily_reads.c.wiki_id, func.sum(daily_reads.c.pages)).where(recent),
        select(marks.c.wiki_id, func.count()).filter_by(kind="bookmark"),
        select(subscriptions.c.wiki_id, func.count()),
    )
    return Popularity(
        *(
            Counter({key: int(n) for key, n in connection.execute(query.group_by("wiki_id"))})
            for query in queries
        )
    )


def expire(connection: Connection, at: datetime) -> None:
    old = at - KEEP_READS
    connection.execute(delete(daily_reads).where(daily_reads.c.day < old))
    connection.execute(delete(marks).filter_by(kind="read").where(marks.c.created_at < old))


def _midnight(at: datetime) -> datetime:
    return at.replace(hour=0, minute=0, second=0, microsecond=0)
