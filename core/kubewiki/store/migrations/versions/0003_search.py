"""The search index of pages."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "search_indexes",
        sa.Column("id", sa.Integer()),
        sa.Column(
            "branch_id",
            sa.Text(),
            _part_of("search_indexes", "branch_id", "branches"),
            nullable=False,
        ),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("edition_number", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_search_indexes"),
        sa.UniqueConstraint("branch_id", "language", name="uq_search_indexes_branch_id"),
    )
    op.create_table(
        "search_documents",
        sa.Column(
            "index_id", sa.Integer(), _part_of("search_documents", "index_id", "search_indexes")
        ),
        sa.Column("slot", sa.Integer()),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("index_id", "slot", name="pk_search_documents"),
    )
    op.create_table(
        "search_postings",
        sa.Column(
            "index_id", sa.Integer(), _part_of("search_postings", "index_id", "search_indexes")
        ),
        sa.Column("term", sa.Text()),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("index_id", "term", name="pk_search_postings"),
        sqlite_with_rowid=False,
    )


def _part_of(table: str, column: str, whole: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{whole}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
