"""Geocoding that makes calls. It is a run, and so has a run's limits, budget, retries and reuse."""

from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from geoeval.geocoder.features import PlacedText
from geoeval.models.box import Box
from geoeval.models.config import Config
from geoeval.models.errors import InputError, KeyPath, SettingError, suggest
from geoeval.models.outcomes import Status
from geoeval.models.runs import Run
from geoeval.producer.grid import sampling
from geoeval.reports.status import standing
from geoeval.runfile import lanes
from geoeval.runfile.loader import LoadedRun, complete
from geoeval.runfile.reader import RunFile, Tables, check_tables
from geoeval.runfile.toml_source import TomlSource
from geoeval.runs.runner import Runner
from geoeval.services.geoparsers import GEOPARSERS
from geoeval.store import outcomes, runs
from geoeval.store.database import Database
from geoeval.studies.geocoding.data import fields
from geoeval.studies.geocoding.data.examples import Example
from geoeval.studies.geocoding.design.builder import design_of
from geoeval.studies.geocoding.design.lookups import Recalled
from geoeval.studies.geocoding.design.settings import GeocodingModelSettings, GeocodingSettings
from geoeval.studies.geocoding.design.snapshot import GAZETTEER, GEOMETRIC, ORACLE, GeocodingArm
from geoeval.studies.geocoding.offline import read_placement
from geoeval.studies.geocoding.study import Geocoding
from geoeval.terminal.output import tell

NO_RECALLER = "none"
_NO_BOX = {
    Status.UNPARSED: "The model's answer holds no usable box.",
    Status.TRUNCATED: "The output cap cut the model's answer off before a box.",
    Status.REFUSED: "The model declined to answer.",
}


class GeocodeOptions(Struct, frozen=True, kw_only=True):
    """The command's options. A model is a name in the file `using`, or else PROVIDER:MODEL."""

    model: str | None
    recaller: str
    using: Path | None
    base_url: str | None
    recaller_url: str | None


class _Options(TomlSource):
    """Options in the form of a run file, whose problems name the option."""

    def problem(self, path: KeyPath, problem: str) -> str:
        of_model = path[:1] == ("models",)
        option = "--model" if of_model else "--recaller"
        if path[-1:] == ("base_url",):
            option = "--base-url" if of_model else "--recaller-url"
        return f"{option}: {problem}"


def load_texts(texts: list[Example], choice: GeocodeOptions) -> tuple[LoadedRun, GeocodingArm]:
    """The run's name comes from what it asks, so the same command resumes it."""
    if choice.recaller == NO_RECALLER and choice.model is None:
        raise InputError(f"--recaller {NO_RECALLER} needs --model: {GEOMETRIC} works on points.")
    if choice.using and (choice.base_url or choice.recaller_url):
        raise InputError(f"With --using, set base_url in {choice.using}, not on the command line.")
    source = TomlSource(choice.using) if choice.using else _options(choice)
    if source.values.get("study", "geocoding") != "geocoding":
        raise InputError(f"--using needs a geocoding run file, which {source.path} is not.")
    # Only its models, geoparsers, limits, budget and templates count, so it need hold no more.
    source.values = {"name": "geocode", "study": "geocoding", "geocoding": {}} | source.values
    if isinstance(table := source.values["geocoding"], dict):
        table.setdefault("examples", "")
    tables = check_tables(source)
    try:
        design = design_of(*_settings(tables, choice), list(GEOPARSERS), lambda: texts)
    except SettingError as error:
        raise InputError(source.problem(error.path, str(error))) from error
    study = Geocoding.of(design)
    loaded = complete(
        RunFile(source=source, settings=tables.settings, models=tables.models, study=study)
    )
    asked = [study.snapshot, [sampling(lane.endpoint) for lane in loaded.snapshot.lanes]]
    # Another release may read or place the same answers better, and it reuses them.
    name = f"geocode-{fields.digest([*asked, version('geoeval')])[:10]}"
    # It measures no model, so a text that was answered before is not paid for again.
    snapshot = replace(loaded.snapshot, name=name, repeats=1, default_reuse=True, precision=None)
    return replace(loaded, snapshot=snapshot), next(design.arms())


def answer(
    config: Config, loaded: LoadedRun, texts: list[Example], *, yes: bool
) -> tuple[list[PlacedText], bool]:
    """Make the calls. Returns the answers, and whether the user interrupted them."""
    public = any(map(lanes.is_public_nominatim, loaded.snapshot.lanes))
    with Database(config) as database:
        notices = [lanes.PUBLIC_NOMINATIM] if public else []
        interrupted = Runner(config, database, yes=yes).run(loaded, notices, failed_too=True)
        with database.read() as connection:
            ended = runs.get(connection, loaded.snapshot.name)
            if reason := standing(ended)[1]:
                tell(reason)
            tell(f'The calls are stored as the run "{ended.name}".')
            return _answers(connection, ended, texts), interrupted


def _answers(connection: Connection, run: Run, texts: list[Example]) -> list[PlacedText]:
    pending = ["It is still pending. Run the command again to go on."]
    found = {
        text.id: PlacedText(text=text, box=None, recalled=None, reasons=pending, failed=True)
        for text in texts
    }
    for result, stored in outcomes.detailed(connection, run.id):
        key, method, recaller = result.cell
        text, bbox = found[key].text, result.scores.get("bbox")
        if result.status is Status.FAILED:
            reasons = [stored["error"]]
        elif method == GEOMETRIC:
            reasons = read_placement(stored["text"])[1]
        else:
            reasons = list(filter(None, [_NO_BOX.get(result.status), stored["text"]]))
        recalled = Recalled.of_job(text, recaller, result.scores)
        if recalled and recalled.trouble:
            reasons.insert(0, f"The recaller's list of places was {recalled.trouble}.")
        found[key] = PlacedText(
            text=text,
            box=bbox and Box.from_bbox(bbox),
            recalled=recalled,
            reasons=reasons,
            failed=result.status is Status.FAILED,
        )
    return list(found.values())


def _settings(
    tables: Tables, choice: GeocodeOptions
) -> tuple[GeocodingSettings, dict[str, GeocodingModelSettings]]:
    model, recaller, known = choice.model, choice.recaller, tables.options
    if model is not None and model not in known:
        hint = suggest(model, known) if known else "Add it under [[models]]."
        raise InputError(f'--model: {choice.using} has no model "{model}". {hint}')
    recallers = [GAZETTEER, ORACLE, *GEOPARSERS, NO_RECALLER, *known]
    if recaller not in recallers:
        raise InputError(f'--recaller: there is no "{recaller}". {suggest(recaller, recallers)}')
    method = GEOMETRIC if model is None else "direct" if recaller == NO_RECALLER else "augmented"
    chosen = {"methods": [method], "recallers": [] if recaller == NO_RECALLER else [recaller]}
    models = {
        name: GeocodingModelSettings.model_validate(
            own.model_dump() | {"methods": None if name == model else [], "recallers": None}
        )
        for name, own in known.items()
        if name in (model, recaller)
    }
    return tables.design.model_copy(update=chosen), models


def _options(choice: GeocodeOptions) -> TomlSource:
    if choice.model is not None and ":" not in choice.model:
        raise InputError(
            "--model must be PROVIDER:MODEL, as in local:HuggingFaceTB/SmolLM2-135M-Instruct, or "
            "the name of a model in the run file that --using names."
        )
    source = _Options(Path("options"), "")
    names = dict.fromkeys(name for name in (choice.model, choice.recaller) if name and ":" in name)
    address = {"base_url": choice.base_url} if choice.base_url else {}
    source.values["models"] = [
        {"name": name, "provider": name.partition(":")[0], "model": name.partition(":")[2]}
        | address
        for name in names
    ]
    if choice.base_url and not names:
        raise InputError("--base-url is a model's address. Add --model, or use --recaller-url.")
    if choice.recaller_url:
        if choice.recaller not in GEOPARSERS:
            raise InputError(f"--recaller-url needs --recaller {' or '.join(GEOPARSERS)}.")
        source.values["geoparsers"] = {choice.recaller: {"base_url": choice.recaller_url}}
    return source
