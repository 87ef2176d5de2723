"""Uploaded ZIP files. Only the namespace that was sent one can use it."""

import hashlib
from datetime import datetime, timedelta

from sqlalchemy import Connection, LargeBinary, Table, delete, exists, select, update

from kubewiki.errors import InputError
from kubewiki.store.database import insert_missing
from kubewiki.store.schema import Time, metadata, now, required, wikis

# Time for a resource to come to refer to it, and for a run of the ZIP before to end.
_KEEP_UNUSED = timedelta(days=1)

uploads = Table(
    "uploads",
    metadata,
    required("namespace", primary_key=True),
    required("digest", primary_key=True),
    required("data", LargeBinary),
    required("used_at", Time),
)


def save(connection: Connection, namespace: str, data: bytes) -> str:
    """Return the digest."""
    key = {"namespace": namespace, "digest": "sha256:" + hashlib.sha256(data).hexdigest()}
    if not connection.execute(update(uploads).filter_by(**key).values(used_at=now())).rowcount:
        insert_missing(connection, uploads, [{**key, "data": data, "used_at": now()}])
    return key["digest"]


def load(connection: Connection, namespace: str, digest: str) -> bytes:
    query = select(uploads.c.data).filter_by(namespace=namespace, digest=digest)
    data: bytes | None = connection.scalar(query)
    if data is None:
        raise InputError(
            "UploadNotFound",
            f"No ZIP {digest} is kept for the namespace {namespace}. Upload it again.",
        )
    return data


def collect(connection: Connection, at: datetime) -> None:
    in_use = exists().where(
        wikis.c.namespace == uploads.c.namespace,
        wikis.c.source["location"].as_string() == uploads.c.digest,
    )
    connection.execute(update(uploads).where(in_use).values(used_at=at))
    connection.execute(delete(uploads).where(uploads.c.used_at < at - _KEEP_UNUSED))
