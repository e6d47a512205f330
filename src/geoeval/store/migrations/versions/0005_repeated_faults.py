"""Count a lane's wasted calls, find the paid replies that went unused, and hold back results."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("lanes", sa.Column("strikes", sa.Integer(), nullable=True))
    op.add_column("attempts", sa.Column("set_aside", sa.String(), nullable=True))
    unused = sa.text("billed AND error IS NOT NULL OR set_aside = 'retry'")
    op.create_index(
        "attempts_unused", "attempts", ["run_id"], sqlite_where=unused, postgresql_where=unused
    )
    op.create_table(
        "held_results",
        sa.Column("ticket_id", sa.String(), primary_key=True),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("result", sa.LargeBinary(), nullable=False),
    )
