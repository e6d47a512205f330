"""Store the rules that each run began with, the origins of reused answers, and unknown sums."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("outcomes", sa.Column("borrowed", sa.String(), nullable=True))
    op.add_column("outcomes", sa.Column("marking", sa.String(), nullable=True))
    op.create_index("attempts_job", "attempts", ["run_id", "job_id"])
    op.execute(
        "INSERT INTO counters (run_id, model, name, value) "
        "SELECT run_id, model, 'version:0.1.0', calls FROM lanes WHERE calls > 0"
    )
    with op.batch_alter_table("counters") as counters:
        counters.alter_column("value", existing_type=sa.Float(), nullable=True)
    _convert_metric_sums(op.get_bind())
    _complete_snapshots(op.get_bind())
    _link_reused_answers(op.get_bind())


def _convert_metric_sums(connection: sa.Connection) -> None:
    """Where a lane has answers that are in no sum, its figures' denominators become unknown."""
    unsummed = (
        "SELECT lanes.run_id, lanes.model, study, cell FROM lanes "
        "JOIN runs ON runs.id = lanes.run_id "
        "JOIN outcomes ON outcomes.run_id = lanes.run_id AND outcomes.model = lanes.model "
        "LEFT JOIN counters AS summed ON summed.run_id = lanes.run_id "
        "AND summed.model = lanes.model AND summed.name = 'mark:' WHERE NOT lookup "
        "AND COALESCE(summed.value, 0) <> ok + refused + empty + truncated + unparsed"
    )
    unknown = set()
    for run_id, lane, study, cell in connection.execute(sa.text(unsummed)):
        _, method, last = json.loads(cell)
        name = f"scored:{last}" if study == "leakage" else f"replied:{method}/{last}"
        unknown.add((run_id, lane, f"metric:{name}"))
    op.execute("DELETE FROM counters WHERE name = 'mark:'")
    op.execute("UPDATE counters SET name = 'metric' || SUBSTR(name, 5) WHERE name LIKE 'mark:%'")
    forget = sa.text(
        "INSERT INTO counters (run_id, model, name) VALUES (:run, :lane, :name) "
        "ON CONFLICT (run_id, model, name) DO UPDATE SET value = NULL"
    )
    for run_id, lane, name in unknown:
        connection.execute(forget, {"run": run_id, "lane": lane, "name": name})


def _complete_snapshots(connection: sa.Connection) -> None:
    """A value that was the default is taken as not set, so that the run's own default holds."""
    read = sa.text("SELECT snapshot FROM snapshots WHERE run_id = :id")
    write = sa.text("UPDATE snapshots SET snapshot = :snapshot WHERE run_id = :id")
    for run_id in connection.scalars(sa.text("SELECT run_id FROM snapshots")).all():
        snapshot = json.loads(connection.execute(read, {"id": run_id}).scalar_one())
        snapshot |= {"reuse": None if snapshot["reuse"] else False, "default_reuse": True}
        plain = {"source": "model", "lookup": False, "keep_s": None}
        snapshot["lanes"] = [plain | lane for lane in snapshot["lanes"]]
        design = snapshot["design"]
        if snapshot["study"] == "geocoding":
            design.setdefault("geoparsers", [])
        else:
            design |= {
                "protocol": None,
                "default_protocol": "paper",
                "answer_tokens": 200,
                "window": None if design["window"] == 500 else design["window"],
                "max_unscored": None,
            }
        connection.execute(write, {"id": run_id, "snapshot": json.dumps(snapshot)})


def _link_reused_answers(connection: sa.Connection) -> None:
    """Each gets the attempts of the first job that paid for the same text to the same call."""
    rows = connection.execute(
        sa.text(
            "SELECT copy.run_id, copy.job_id, paid.run_id, paid.job_id, attempt.ticket_id "
            "FROM outcomes AS copy "
            "JOIN outcomes AS paid ON paid.call_key = copy.call_key AND paid.text = copy.text "
            "AND NOT paid.reused "
            "JOIN attempts AS attempt ON attempt.run_id = paid.run_id "
            "AND attempt.job_id = paid.job_id AND attempt.error IS NULL "
            "WHERE copy.reused ORDER BY paid.run_id, paid.job_id, attempt.ticket_id"
        )
    )
    payers: dict[tuple[int, str], tuple[int, str]] = {}
    tickets: dict[tuple[int, str], list[str]] = {}
    for run_id, job_id, paid_run_id, paid_job_id, ticket_id in rows:
        job, payer = (run_id, job_id), (paid_run_id, paid_job_id)
        if payers.setdefault(job, payer) == payer:
            tickets.setdefault(job, []).append(ticket_id)
    if tickets:
        connection.execute(
            sa.text("UPDATE outcomes SET borrowed = :ids WHERE run_id = :run AND job_id = :job"),
            [
                {"ids": json.dumps(ids), "run": run, "job": job}
                for (run, job), ids in tickets.items()
            ],
        )
