"""Browsers' sessions. A row can be opened only with the cookie that it belongs to."""

from datetime import datetime

from sqlalchemy import Connection, Table, delete, insert, select

from kubewiki.store.schema import Time, metadata, now, required

MAX_OF_HOLDER = 100

sessions = Table(
    "sessions",
    metadata,
    required("id", primary_key=True),
    required("holder", index=True),
    required("encrypted"),
    required("expires_at", Time),
)


def add(connection: Connection, key: str, holder: str, encrypted: str, expiry: datetime) -> None:
    """A holder's oldest sessions make room."""
    own = select(sessions.c.id).filter_by(holder=holder).order_by(sessions.c.expires_at.desc())
    surplus = sessions.c.id.in_(own.offset(MAX_OF_HOLDER - 1))
    connection.execute(delete(sessions).where(surplus | (sessions.c.expires_at < now())))
    row = {"id": key, "holder": holder, "encrypted": encrypted, "expires_at": expiry}
    connection.execute(insert(sessions), row)


def find(connection: Connection, key: str) -> str | None:
    encrypted: str | None = connection.scalar(select(sessions.c.encrypted).filter_by(id=key))
    return encrypted


def remove(connection: Connection, key: str) -> None:
    connection.execute(delete(sessions).filter_by(id=key))
