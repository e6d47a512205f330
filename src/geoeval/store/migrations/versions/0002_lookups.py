"""Mark the lanes that make look-ups, and the answers that may be kept only for a time."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "lanes", sa.Column("lookup", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("outcomes", sa.Column("expires_at", sa.Float(), nullable=True))
    expiring = sa.text("expires_at IS NOT NULL")
    op.create_index(
        "outcomes_expiring",
        "outcomes",
        ["expires_at"],
        sqlite_where=expiring,
        postgresql_where=expiring,
    )
