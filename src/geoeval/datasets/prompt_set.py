"""What the sets of prompts share."""

import hashlib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from geoeval.datasets.base import DataSet, Notify, Record
from geoeval.files.rows import read_rows
from geoeval.models.errors import InputError
from geoeval.studies.leakage.design.prompts import PROMPTS, prompt_column


class PromptSet(DataSet):
    suffixes = (".jsonl",)
    served_as = ".txt"
    sampled = True
    id_prefix: ClassVar[str]

    def clean(self, text: str) -> str:
        return text.strip()

    def read(self, path: Path) -> list[str]:
        return [row.text(prompt_column(row)) for row in read_rows(path, PROMPTS)]

    def records(self, parts: Sequence[list[str]], notify: Notify) -> list[Record]:
        texts = [text for part in parts for text in part]
        cleaned = {
            text: self.clean(unicodedata.normalize("NFC", text)) for text in dict.fromkeys(texts)
        }
        prompts: dict[str, str] = {}
        for prompt in filter(None, cleaned.values()):
            # From the text, so that a prompt has one id whatever file or sample it is in.
            digest = hashlib.sha256(" ".join(prompt.casefold().split()).encode()).hexdigest()
            prompts.setdefault(f"{self.id_prefix}-{digest[:12]}", prompt)
        if not prompts:
            raise InputError("Every prompt is blank. Check that this is the right file.")
        blank = sum(not cleaned[text] for text in texts)
        notify(
            f"Rows read: {len(texts):,}. Distinct prompts: {len(prompts):,}. "
            f"Dropped: {len(texts) - blank - len(prompts):,} repeated, {blank:,} blank."
        )
        return [{"id": key, "prompt": prompt} for key, prompt in prompts.items()]
