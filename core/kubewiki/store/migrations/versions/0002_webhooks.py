"""Push webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "webhooks",
        sa.Column("wiki_id", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("requested_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("wiki_id", name="pk_webhooks"),
        sa.ForeignKeyConstraint(
            ["wiki_id"], ["wikis.id"], name="fk_webhooks_wiki_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_webhooks_repository", "webhooks", ["repository"])
    op.create_index("ix_webhooks_requested_at", "webhooks", ["requested_at"])
