"""The warning that an adapter is evaluated on what it was trained on."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import UNSET

from geoeval.local.adapters import trained_on
from geoeval.models.formats import some
from geoeval.models.runs import Snapshot
from geoeval.studies.base import Study
from geoeval.studies.training_sets import tuner_of


def overlap_warnings(snapshot: Snapshot, study: Study) -> Iterator[str]:
    tuned = {
        lane.name: Path(lane.endpoint.adapter.folder)
        for lane in snapshot.lanes
        if lane.endpoint.adapter is not UNSET
    }
    if not tuned or not (tuner := tuner_of(study)):
        return
    contents = tuner.contents()
    for name, folder in tuned.items():
        known = trained_on(folder)
        if seen := [item for item, keys in contents.items() if not known.isdisjoint(keys)]:
            yield (
                f'The adapter of "{name}" was trained on {len(seen):,} of these {len(contents):,} '
                f"{tuner.items} ({some(seen)}), so its figures will look better "
                f"than they are. Evaluate it on held-out {tuner.items}, such as the "
                "held-out.jsonl that `geoeval tune` wrote."
            )
