"""Keep providers' batches, and the rounds of runs that stop on precision."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("lanes", sa.Column("quotas", sa.String(), nullable=True))
    op.add_column("lanes", sa.Column("saved", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("tickets", sa.Column("batch", sa.String(), nullable=False, server_default=""))
    op.create_table(
        "batches",
        sa.Column("token", sa.String(), primary_key=True),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("step", sa.String(), nullable=False),
        sa.Column("remote_id", sa.String(), nullable=True),
        sa.Column("phase", sa.String(), nullable=True),
        sa.Column("jobs", sa.Integer(), nullable=False),
        sa.Column("jobs_left", sa.Integer(), nullable=False),
        sa.Column("done", sa.Integer(), nullable=True),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.Column("reserved_usd", sa.Float(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("step_since", sa.Float(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=True),
    )
    op.create_index("batches_step", "batches", ["step"])
    op.create_table(
        "batch_jobs",
        sa.Column("run_id", sa.Integer(), primary_key=True),
        sa.Column("job_id", sa.String(), primary_key=True),
        sa.Column("token", sa.String(), nullable=False),
    )
    op.create_index("ix_batch_jobs_token", "batch_jobs", ["token"])
