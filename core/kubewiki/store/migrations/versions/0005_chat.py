"""Chat: models, rates, conversations, shares and the questions of apps."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "chat_models",
        sa.Column("wiki_id", sa.Text(), _part_of("chat_models", "wiki_id", "wikis")),
        *_texts("encrypted"),
        sa.PrimaryKeyConstraint("wiki_id", name="pk_chat_models"),
    )
    op.create_table(
        "rate_hits",
        _serial(),
        *_texts("key"),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_rate_hits"),
    )
    op.create_table(
        "conversations",
        *_texts("id", "owner", "title"),
        sa.Column("wikis", sa.JSON(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_conversations"),
    )
    op.create_table(
        "messages",
        _serial(),
        sa.Column(
            "conversation_id",
            sa.Text(),
            _part_of("messages", "conversation_id", "conversations"),
            nullable=False,
        ),
        *_texts("role", "content"),
        sa.PrimaryKeyConstraint("id", name="pk_messages"),
    )
    op.create_table(
        "shares",
        *_texts("id", "owner", "title", "description"),
        sa.Column(
            "conversation_id", sa.Text(), _part_of("shares", "conversation_id", "conversations")
        ),
        sa.Column("wikis", sa.JSON(), nullable=False),
        sa.Column("messages", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_shares"),
    )
    op.create_table(
        "app_questions",
        _serial(),
        *_texts("app", "origin", "visitor", "question"),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_app_questions"),
    )
    indexes = {
        "rate_hits": ["key"],
        "conversations": ["owner", "updated_at"],
        "messages": ["conversation_id"],
        "shares": ["conversation_id", "expires_at"],
        "app_questions": ["app", "created_at"],
    }
    for table, columns in indexes.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])


def _serial() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"))


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text(), nullable=False) for name in names]


def _part_of(table: str, column: str, whole: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{whole}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
