"""The two ways of asking for answers and choosing what is scored."""

from msgspec import Struct

from geoeval.studies.leakage.quality import LOOPING, PAPER_RULES

DEFAULT, PAPER = "default", "paper"
OPENING = 500
"""The characters that the paper scores. The rate over them stands beside that of whole answers."""


class Protocol(Struct, frozen=True, kw_only=True):
    """What a run takes where its file sets nothing else."""

    answer_tokens: int
    """The output cap, before room for reasoning."""
    window: int | None
    """How many characters are scored. None for all."""
    filters: tuple[str, ...]
    """The quality rules by which an answer is asked for again."""


PROTOCOLS = {
    DEFAULT: Protocol(answer_tokens=1024, window=None, filters=(LOOPING,)),
    PAPER: Protocol(answer_tokens=200, window=OPENING, filters=tuple(PAPER_RULES)),
}
