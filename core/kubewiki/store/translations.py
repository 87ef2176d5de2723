"""A wiki's translated texts, by the hash of what they translate."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from sqlalchemy import Connection, select, update

from kubewiki.store.database import batches, insert_missing
from kubewiki.store.schema import now, translations

# Collection counts in months, so there is no need to rewrite every row at every commit.
_FRESH = timedelta(days=1)


def get(connection: Connection, wiki_id: str, keys: Collection[str]) -> dict[str, str]:
    """Needs a write transaction: it marks what it finds as in use."""
    found: dict[str, str] = {}
    column = translations.c
    for batch in batches(sorted(keys)):
        wanted = (column.wiki_id == wiki_id) & column.key.in_(batch)
        aging = update(translations).where(wanted, column.used_at < now() - _FRESH)
        connection.execute(aging.values(used_at=now()))
        rows = connection.execute(select(column.key, column.text).where(wanted))
        found.update((key, text) for key, text in rows)
    return found


def put(connection: Connection, wiki_id: str, texts: Mapping[str, str]) -> None:
    rows = [
        {"wiki_id": wiki_id, "key": key, "text": text, "used_at": now()}
        for key, text in sorted(texts.items())
    ]
    insert_missing(connection, translations, rows)
