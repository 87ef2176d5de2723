"""The messages of bots."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    texts = ("bot", "key", "thread", "question", "base_url", "state", "error")
    op.create_table(
        "bot_messages",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        *(sa.Column(name, sa.Text()) for name in ("lease", "answer", "about")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("attempts", "parts_sent")),
        *(sa.Column(name, sa.DateTime(), nullable=False) for name in ("due_at", "created_at")),
        sa.Column("reply_to", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_bot_messages"),
        sa.UniqueConstraint("bot", "key", name="uq_bot_messages_bot"),
    )
    for columns in (["state"], ["created_at"], ["thread", "bot"]):
        op.create_index(f"ix_bot_messages_{columns[0]}", "bot_messages", columns)
