"""What is needed to repeat a run."""

import json
from datetime import UTC, datetime
from importlib.metadata import version
from operator import attrgetter, itemgetter
from pathlib import PurePosixPath

from geoeval.models.calls import Adapter
from geoeval.models.columns import Column
from geoeval.models.display import Table
from geoeval.models.runs import Lane, Snapshot, Source
from geoeval.page.content import MethodDetails, Section
from geoeval.page.text import abridged, without_secrets

_LONGEST_TEMPLATE = 50_000


def section(
    snapshot: Snapshot,
    method: MethodDetails,
    model_ids: list[tuple[str, str | None, int]],
    period: tuple[float, float] | None,
    versions: dict[str, int],
) -> Section:
    reusing = [f"on for {lane.name}" for lane in snapshot.lanes if snapshot.reuses(lane)]
    settings = {
        "Run": snapshot.name,
        "Study": snapshot.study,
        "Report written by": f"geoeval {version('geoeval')}",
        "Calls made": " to ".join(dict.fromkeys(map(_time, period))) if period else "none",
        "Calls made by": _releases(versions),
        "Seed": str(snapshot.seed),
        "Repeats": str(snapshot.repeats),
        "Precision": str(snapshot.precision or "not set"),
        "Reuse of stored answers": ", ".join(reusing) or "off",
    } | method.settings
    called = [lane for lane in snapshot.lanes if lane.source is not Source.OFFLINE]
    models = {lane.name for lane in called if lane.source is Source.MODEL}
    answered = Column("Id given by the provider", lambda row: _model(row[1] or "(none given)"))
    tables = [
        Table.of(
            "Settings and data",
            settings.items(),
            [Column("Setting", itemgetter(0)), Column("Value", itemgetter(1))],
            "Each hash is of the data as the run stored it, so it differs from that of your file.",
        ),
        Table.of(
            "Models and parameters",
            called,
            [
                Column("Name", attrgetter("name")),
                Column("Provider", attrgetter("endpoint.provider")),
                Column("Model", _weights),
                Column("Address", _address),
                Column("Parameters", _parameters),
                Column("Price", _price),
            ],
            "Parameters are as they were sent. Prices are in US dollars.",
        ),
        Table.of(
            "Model ids that answered",
            (row for row in model_ids if row[0] in models),
            [Column("Name", itemgetter(0)), answered, Column("Answers", itemgetter(2))],
        ),
    ]
    return Section(
        title="Repeat this run",
        tables=tables,
        texts={name: abridged(text, _LONGEST_TEMPLATE) for name, text in method.templates.items()},
    )


def _releases(versions: dict[str, int]) -> str:
    return ", ".join(f"geoeval {name} ({calls:,})" for name, calls in versions.items()) or "none"


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


def _model(name: str) -> str:
    """The path to a model's folder would tell readers the author's user name."""
    shown = f"…/{PurePosixPath(name).name}" if name.startswith("/") else without_secrets(name)
    return abridged(shown, 300)


def _weights(lane: Lane) -> str:
    model, adapter = _model(lane.endpoint.model), lane.endpoint.adapter
    return f"{model}, with the adapter {adapter.digest}" if isinstance(adapter, Adapter) else model


def _address(lane: Lane) -> str:
    address = without_secrets(lane.endpoint.base_url) or "served by geoeval"
    api_version = lane.endpoint.api_version
    return f"{address} (version {api_version})" if api_version else address


def _parameters(lane: Lane) -> str:
    return json.dumps(without_secrets(lane.endpoint.parameters), ensure_ascii=False)


def _price(lane: Lane) -> str:
    if lane.price is None:
        return "unknown"
    if lane.source is Source.GEOPARSER:
        return f"{lane.price.per_call:g} a call"
    return f"{lane.price.input:g} in and {lane.price.output:g} out, per million tokens"
