"""The study's part of a run file."""

from collections.abc import Sequence

from geoeval.models.errors import SettingError, suggest
from geoeval.models.settings import SettingsTable

METHODS = ("knowledge_point", "knowledge_box", "direct", "augmented", "geometric")


class TemplateSettings(SettingsTable):
    """`[geocoding.templates]`. One that is not set keeps its default."""

    knowledge_point_system: str | None = None
    knowledge_point_examples: str | None = None
    knowledge_point_user: str | None = None
    knowledge_box_system: str | None = None
    knowledge_box_examples: str | None = None
    knowledge_box_user: str | None = None
    direct_system: str | None = None
    direct_examples: str | None = None
    direct_user: str | None = None
    augmented_system: str | None = None
    augmented_examples: str | None = None
    augmented_user: str | None = None
    recall_system: str | None = None
    recall_examples: str | None = None
    recall_user: str | None = None
    mention: str | None = None


class GeocodingSettings(SettingsTable):
    """`[geocoding]`."""

    examples: str
    methods: list[str] = ["direct", "augmented"]  # noqa: RUF012
    recallers: list[str] = ["oracle"]  # noqa: RUF012
    area: str = "sphere"
    templates: TemplateSettings = TemplateSettings.model_construct()


class GeocodingModelSettings(SettingsTable):
    """A model without its own methods or recallers takes those of `[geocoding]`."""

    few_shot: bool = True
    methods: list[str] | None = None
    recallers: list[str] | None = None


def check_choice(word: str, kind: str, valid: Sequence[str], path: tuple[str | int, ...]) -> None:
    if word not in valid:
        hint = suggest(word, valid)
        if hint.endswith("?"):
            hint += f" Choose from: {', '.join(valid)}."
        raise SettingError(path, f'The {kind} "{word}" is not available. {hint}')


def check_choices(
    words: Sequence[str], kind: str, valid: Sequence[str], path: tuple[str | int, ...]
) -> None:
    for index, word in enumerate(words):
        check_choice(word, kind, valid, (*path, index))
        if word in words[:index]:
            raise SettingError((*path, index), f'The {kind} "{word}" is listed twice. Remove one.')
