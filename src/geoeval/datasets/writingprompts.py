"""WritingPrompts: the titles of posts on Reddit's r/WritingPrompts."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from geoeval.datasets.detokeniser import detokenise
from geoeval.datasets.prompt_set import PromptSet

# One revision, so that a seed means the same sample for ever.
_FOLDER = (
    "https://huggingface.co/datasets/euclaise/writingprompts/resolve/"
    "35f0aa359452ba8147b34d925684fccee26679cc/data"
)
_CODE = r"(?:wp|eu|cw|ip|mp|tt|rf|ff|ot|pi|cc|cs|pm|sp|nsfw|nano|mod ?post|writing prompts?)"
_CODES = rf"{_CODE}(?: ?[/,+&] ?{_CODE})*"
_TAG = re.compile(
    rf"(?:[\[{{]|^\() ?{_CODES} ?[\])}}]|\( ?(?:wp|nsfw) ?\)"
    r"|[\[(] ?x-?post\b[^\])]{0,80}[\])]"
    r"|^(?:\[ ?)?wp ?[\]:-]|^\[ ?wp\b|^\[ (?-i:[A-Z]{2}) \]",
    re.IGNORECASE,
)
_AFTER_TAG = re.compile(r"\A(?:[:\-–—,.](?: |\Z))+")


class WritingPrompts(PromptSet):
    name = "writingprompts"
    id_prefix = "wp"
    source = (
        "story prompts from Reddit, collected by Fan, Lewis and Dauphin (2018); "
        "euclaise/writingprompts on Hugging Face (605 MB)"
    )
    licence = "MIT, as that copy states it; Reddit's users wrote the texts"
    # A prompt is repeated for each of its stories, so the two small files alone may not hold the
    # 10,036 distinct prompts of the leakage paper.
    urls = (
        f"{_FOLDER}/test-00000-of-00001-16503b0c26ed00c6.parquet",
        f"{_FOLDER}/validation-00000-of-00001-137b93e1e979d138.parquet",
        f"{_FOLDER}/train-00000-of-00002-105e07cb0d199464.parquet",
        f"{_FOLDER}/train-00001-of-00002-4fdb982c11056472.parquet",
    )

    def clean(self, text: str) -> str:
        """Without the forum's tags, and in ordinary spelling."""
        untagged, tags = _TAG.subn(" ", text.replace("\xa0", " ").strip())
        return detokenise(_AFTER_TAG.sub("", untagged.strip()) if tags else untagged)

    def members(self, names: Sequence[PurePath]) -> list[PurePath]:
        # The authors' archive has the stories beside the prompts, as .wp_target.
        return [name for name in names if name.suffix == ".wp_source"] or super().members(names)
