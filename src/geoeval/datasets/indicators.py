"""The three indicators that the leakage paper correlates with leakage (section 3.5)."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from geoeval.datasets.base import DataSet, Notify, Record
from geoeval.files.rows import read_rows
from geoeval.models.errors import InputError
from geoeval.models.rows import column_name
from geoeval.studies.leakage.countries.indicators import INDICATORS, DatedValue, latest_readings
from geoeval.studies.leakage.countries.table import countries

_NAMES = {
    "NY.GDP.PCAP.CD": "gdp_per_capita",
    "SE.TER.ENRR": "tertiary_enrolment",
    "IT.NET.USER.ZS": "internet_use",
}
_MISSING_SHOWN = 8

_Part = dict[str, dict[str, DatedValue]]


class Indicators(DataSet):
    name = "indicators"
    source = (
        "GDP per capita, tertiary enrolment and internet use, from the World Bank's "
        "World Development Indicators"
    )
    licence = "CC BY 4.0"
    urls = tuple(
        f"https://api.worldbank.org/v2/en/indicator/{code}?downloadformat=csv" for code in _NAMES
    )
    suffixes = (".csv", ".jsonl")
    served_as = ".csv"

    def read(self, path: Path) -> _Part:
        rows = read_rows(path, INDICATORS)
        for row in rows:
            code = row.values.get("indicator_code") or row.values.get("series_code")
            if short := _NAMES.get(str(code)):
                row.values["indicator_name"] = short
        return latest_readings(rows)

    def members(self, names: Sequence[PurePath]) -> list[PurePath]:
        return [name for name in super().members(names) if "metadata" not in name.name.lower()]

    def records(self, parts: Sequence[_Part], notify: Notify) -> list[Record]:
        joined: _Part = {}
        for part in parts:
            for name, readings in part.items():
                if joined.setdefault(column_name(name), readings) != readings:
                    raise InputError(
                        f'Two files give different figures for "{name}". '
                        "Leave one out, or rename its column."
                    )
        records: list[Record] = [
            {"iso3": code, "country": country.name} for code, country in countries().items()
        ]
        for name, readings in joined.items():
            notify(_coverage(name, readings))
            dated = any(reading.year for reading in readings.values())
            for record in records:
                reading = readings.get(record["iso3"])
                record[name] = reading and reading.value
                if dated:
                    record[f"{name}_year"] = reading and reading.year
        return records


def _coverage(name: str, readings: dict[str, DatedValue]) -> str:
    text = f"{name}: {len(readings)} of {len(countries())} countries"
    if years := sorted(reading.year for reading in readings.values() if reading.year):
        text += f", each at its newest year ({years[0]} to {years[-1]})"
    missing = [country.name for code, country in countries().items() if code not in readings]
    if 0 < len(missing) <= _MISSING_SHOWN:
        text += f". None for {', '.join(missing)}"
    return f"{text}."
