"""Following: marks, subscriptions and their webhooks, and counts of reads."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "marks",
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        _of_wiki("marks"),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("person", "kind", "wiki_id", name="pk_marks"),
        sa.Index("ix_marks_wiki_id", "wiki_id"),
    )
    op.create_table(
        "subscriptions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        _of_wiki("subscriptions"),
        sa.Column("branch", sa.Text()),
        sa.Column("language", sa.Text()),
        sa.Column("seen_edition", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_subscriptions"),
        sa.UniqueConstraint("person", "wiki_id", name="uq_subscriptions_person"),
        sa.Index("ix_subscriptions_wiki_id", "wiki_id"),
    )
    op.create_table(
        "daily_reads",
        _of_wiki("daily_reads"),
        sa.Column("day", sa.DateTime(), nullable=False),
        sa.Column("pages", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("wiki_id", "day", name="pk_daily_reads"),
    )
    subscription = sa.ForeignKey(
        "subscriptions.id", name="fk_subscription_webhooks_subscription_id", ondelete="CASCADE"
    )
    op.create_table(
        "subscription_webhooks",
        sa.Column("subscription_id", sa.Text(), subscription, nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("encrypted", sa.Text(), nullable=False),
        sa.Column("groups", sa.JSON(), nullable=False),
        sa.Column("key_id", sa.Text()),
        sa.Column("confirmed_at", sa.DateTime(), nullable=False),
        sa.Column("sent_edition", sa.Text()),
        sa.Column("wiki_updated_at", sa.DateTime()),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=False),
        sa.Column("delivered_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("subscription_id", name="pk_subscription_webhooks"),
    )


def _of_wiki(table: str) -> sa.Column[str]:
    wiki = sa.ForeignKey("wikis.id", name=f"fk_{table}_wiki_id", ondelete="CASCADE")
    return sa.Column("wiki_id", sa.Text(), wiki, nullable=False)
