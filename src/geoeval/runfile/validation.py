"""Checking a table of a run file, with pydantic's findings put into plain words."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from geoeval.models.errors import KeyPath, suggest
from geoeval.models.settings import SettingsTable
from geoeval.runfile.toml_source import TomlSource, reach, value_at

S = TypeVar("S", bound=SettingsTable)

_WANTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number, without quotes",
    "float_type": "a number, without quotes",
    "bool_type": "true or false, without quotes",
    "list_type": "a list in square brackets",
    "dict_type": "a table",
    "model_type": "a table",
    "string_pattern_mismatch": "a name on one line that starts with a letter or a digit",
}


class Checker:
    """Gathers the problems of one file, so that users see them all at once."""

    def __init__(self, source: TomlSource) -> None:
        self.source = source
        self.problems: list[str] = []

    def add(self, path: KeyPath, problem: str) -> None:
        self.problems.append(self.source.problem(path, problem))

    def check(
        self,
        section: type[S],
        values: Mapping[str, Any],
        at: KeyPath,
        *,
        beside: Iterable[str] = (),
        elsewhere: Mapping[str, str] | None = None,
    ) -> S | None:
        """`beside` names other valid keys of the table. `elsewhere` says where stray keys go."""
        try:
            return section.model_validate(values)
        except ValidationError as error:
            found: dict[KeyPath, list[Any]] = {}
            for detail in error.errors():
                # Pydantic adds the members of a union to the path.
                inner = (
                    detail["loc"] if detail["type"] == "missing" else reach(values, detail["loc"])
                )
                found.setdefault(inner, []).append(detail)
        for inner, details in found.items():
            # A member of a union that has the right type knows best what is wrong.
            deeper = any(other[: len(inner)] == inner != other for other in found)
            if details[0]["type"] == "extra_forbidden":
                valid = [*_keys(section, inner[:-1]), *(beside if len(inner) == 1 else ())]
                self.add(at + inner, _unknown(str(inner[-1]), valid, elsewhere or {}))
            elif details[0]["type"] == "missing":
                self.add(at + inner, "this setting is required. Add it.")
            elif not deeper:
                self.add(at + inner, _wrong(value_at(values, inner), details))
        return None


def _unknown(key: str, valid: list[str], elsewhere: Mapping[str, str]) -> str:
    if key in elsewhere:
        return f"this setting belongs {elsewhere[key]}."
    if key in ("api_key", "key", "token"):
        return "a run file holds no key. Put it in a variable, and name that with api_key_env."
    return f"unknown setting. {suggest(key, valid)}"


def _wrong(value: Any, details: list[Any]) -> str:
    choices = [
        choice
        for detail in details
        if detail["type"] == "literal_error"
        for choice in re.findall(r"'([^']*)'", detail["ctx"]["expected"])
    ]
    if choices and isinstance(value, str):
        return f'"{value}" is not one of the choices. {suggest(value, choices)}'
    if details[0]["type"] == "value_error":
        return str(details[0]["ctx"]["error"])
    wanted = dict.fromkeys(
        _WANTED.get(detail["type"]) or re.sub(r"^Input should be ", "", detail["msg"])
        for detail in details
    )
    text = ", or ".join(wanted)
    return f"{text[0].lower()}{text[1:]}." if text[0].isupper() else f"it must be {text}."


def _keys(section: type[BaseModel], path: KeyPath) -> list[str]:
    """The valid keys of the table at `path`. Parts that name no field are keys of a mapping."""
    for part in path:
        if field := section.model_fields.get(str(part)):
            section = _section_in(field.annotation) or section
    return list(section.model_fields)


def _section_in(annotation: Any) -> type[BaseModel] | None:
    inner = get_args(annotation)
    if not inner and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, inner)), None)
