"""Each wiki's model for chat. The operator stores it encrypted, as the API can read no Secret."""

from collections.abc import Sequence

from sqlalchemy import Connection, Table, delete, insert, select

from kubewiki.store.database import batches
from kubewiki.store.schema import metadata, part_of, required

chat_models = Table(
    "chat_models", metadata, part_of("wiki_id", "wikis.id", primary_key=True), required("encrypted")
)


def assign(connection: Connection, wiki_id: str, encrypted: str | None) -> None:
    """None turns the wiki's chat off."""
    connection.execute(delete(chat_models).filter_by(wiki_id=wiki_id))
    if encrypted:
        connection.execute(insert(chat_models), {"wiki_id": wiki_id, "encrypted": encrypted})


def of_wikis(connection: Connection, wiki_ids: Sequence[str]) -> dict[str, str]:
    return {
        row.wiki_id: row.encrypted
        for batch in batches(wiki_ids)
        for row in connection.execute(select(chat_models).where(chat_models.c.wiki_id.in_(batch)))
    }
