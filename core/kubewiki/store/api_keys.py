"""API keys. The key itself is never stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Table, delete, insert, select

from kubewiki.store.schema import Json, Time, metadata, now, required

api_keys = Table(
    "api_keys",
    metadata,
    required("id", primary_key=True),
    required("name"),
    required("digest"),
    required("maker_kind"),
    required("maker", index=True),
    required("groups", Json),
    required("created_at", Time),
    required("expires_at", Time),
)


@dataclass(frozen=True)
class ApiKey:
    id: str
    name: str
    digest: str
    maker_kind: str
    maker: str
    groups: Sequence[str]
    created_at: datetime
    expires_at: datetime


def add(connection: Connection, key: ApiKey) -> None:
    connection.execute(delete(api_keys).where(api_keys.c.expires_at < now()))
    connection.execute(insert(api_keys), vars(key))


def find(connection: Connection, key_id: str) -> ApiKey | None:
    row = connection.execute(select(api_keys).filter_by(id=key_id)).first()
    return ApiKey(**row._mapping) if row else None


def unexpired(connection: Connection, maker: str | None) -> list[ApiKey]:
    """Of one maker or of all, oldest first."""
    query = select(api_keys).where(api_keys.c.expires_at > now()).order_by(api_keys.c.created_at)
    rows = connection.execute(query if maker is None else query.filter_by(maker=maker))
    return [ApiKey(**row._mapping) for row in rows]


def remove(connection: Connection, key_id: str) -> None:
    connection.execute(delete(api_keys).filter_by(id=key_id))
