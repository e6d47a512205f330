"""Stopping on precision: how far each series of a lane's jobs goes."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

Precision = float | Literal["auto"]
"""How far the 95% interval may reach to either side of a figure."""


class Stop(StrEnum):
    """Why a series needs no more jobs."""

    REACHED = "reached"
    """Its interval is as narrow as was asked."""
    LEVELLED = "levelled"
    """Under "auto": the rest of its jobs would hardly narrow the interval."""
    OUT_OF_REACH = "out_of_reach"
    """More jobs no longer help, or none are left, and its interval is wider than was asked."""


class Quota(Struct, frozen=True, kw_only=True):
    """How many of a series's first jobs are to be asked. Users store it."""

    jobs: int
    stop: Stop | None = None
    """None until the study has seen their outcomes, and found them enough."""
    lacking: int = 0
    """If the precision is out of reach: about how many more prompts or examples it would take."""


Quotas = dict[str, Quota]
"""By series."""
