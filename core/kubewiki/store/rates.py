"""Limits on how often something is done, which hold across replicas."""

from datetime import timedelta

from sqlalchemy import Column, Connection, Table, delete, func, insert, select

from kubewiki.store.database import lock
from kubewiki.store.schema import Serial, Time, metadata, now, required

_WINDOW = timedelta(minutes=1)

rate_hits = Table(
    "rate_hits",
    metadata,
    Column("id", Serial, primary_key=True),
    required("key", index=True),
    required("created_at", Time),
)


def take(connection: Connection, key: str, per_minute: int) -> bool:
    """Count one more for this key, unless the last 60 seconds already hold its share."""
    lock(connection, "rates")
    connection.execute(delete(rate_hits).where(rate_hits.c.created_at <= now() - _WINDOW))
    taken = connection.execute(select(func.count()).where(rate_hits.c.key == key)).scalar_one()
    if taken < per_minute:
        connection.execute(insert(rate_hits), {"key": key, "created_at": now()})
    return taken < per_minute
