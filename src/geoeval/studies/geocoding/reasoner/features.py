"""What the fitted weights are weights of. None names a place, or depends on where it lies."""

import math
from collections import Counter

from geoeval.studies.geocoding.reasoner.relations import Facts, Relation, Role

Features = dict[str, float]

_UNKNOWN_RADIUS_KM = 30.0
_LEAST_RADIUS_KM, _MOST_RADIUS_KM = 0.01, 6000.0
# The fit saw nothing smaller, and a building is no nearer to its town's centre than a suburb is.
_LEAST_FITTED_RADIUS_KM = 1.0
_USUAL_POPULATION = {"settlement": 5e3, "municipality": 5e3, "division": 5e5, "island": 2e4}


def size_features(facts: Facts, relations: list[Relation]) -> tuple[float, Features]:
    """The log of a first estimate of the target's radius in km, and what may correct it."""
    kind = facts.kind
    family = kind.family if kind else "unknown"
    radius_km = kind.radius_km if kind else _unknown_radius_km(relations)
    if facts.area_km2:
        # A place fills about half of its box.
        radius_km = 0.7 * math.sqrt(facts.area_km2)
        features = {"area": 1.0, f"area {family}": 1.0}
    elif facts.length_km and family not in ("division", "municipality", "settlement"):
        width_km = facts.width_km or facts.length_km / 3
        radius_km = 0.2 * (facts.length_km + width_km)
        features = {"length": 1.0}
    else:
        features = {"guess": 1.0, f"family {family}": 1.0}
        if kind:
            features[f"kind {kind.word}"] = 1.0
        features |= {f"word {tag}": 1.0 for tag in facts.tags}
        if facts.population and family in _USUAL_POPULATION:
            ratio = math.log(facts.population / _USUAL_POPULATION[family])
            features[f"population {family}"] = ratio / 2
        for relation in relations:
            if relation.role is Role.INSIDE and relation.kind and family != "site":
                features[f"{family} in {relation.kind.word}"] = 1.0
                break
    return math.log(min(max(radius_km, _LEAST_RADIUS_KM), _MOST_RADIUS_KM)), features


def _unknown_radius_km(relations: list[Relation]) -> float:
    """A place is much smaller than what holds it, and than the distances that locate it."""
    limits = [r.distance_km / 4 for r in relations if r.distance_km]
    limits += [r.kind.radius_km / 4 for r in relations if r.kind and r.role is Role.INSIDE]
    return max(min([_UNKNOWN_RADIUS_KM, *limits]), 0.3)


def clue_features(
    relations: list[Relation], facts: Facts, size: float
) -> list[tuple[float, Features]]:
    """For each, the log of a first estimate of its distance in km, and what may correct it."""
    size = max(size, math.log(_LEAST_FITTED_RADIUS_KM))
    family = facts.kind.family if facts.kind else "unknown"
    counts = Counter(relation.role for relation in relations)
    seen: Counter[Role] = Counter()
    rows = []
    for relation in relations:
        role, kind = relation.role, relation.kind
        name = Role.CAPITAL.value if role is Role.SAME else role.value
        seen[role] += 1
        features = {
            name: 1.0,
            f"{name} of {family}": 1.0,
            f"{name} {kind.family if kind else 'unknown'}": 1.0,
            f"{name} count": math.log(counts[role]) / 2,
            f"{name} size": (size - 3) / 2,
        }
        for tag in relation.tags:
            features[f"{name} {tag}"] = 1.0
        if relation.bearing_deg is not None:
            features[f"{name} bearing"] = 1.0
        if ", " in relation.place.name:
            features[f"{name} qualified"] = 1.0
        reach = size
        if relation.distance_km is not None:
            reach = math.log(min(max(relation.distance_km, 0.01), 20_000))
            # Half of a disc lies within 0.7 of its radius.
            reach += math.log(0.7) if role is Role.WITHIN else 0
            features[f"{name} reach"] = min(max(reach - size, -2), 5) / 2
        elif role is Role.INSIDE:
            reach = _container(relation, facts, size, seen[role], counts[role], features)
        elif kind:
            features[f"{name} gap"] = min(max(math.log(kind.radius_km) - size, -3), 4) / 2
        rows.append((reach, features))
    return rows


def _container(
    relation: Relation, facts: Facts, size: float, number: int, count: int, features: Features
) -> float:
    kind = relation.kind
    rank = (
        "only" if count == 1 else "first" if number == 1 else "last" if number == count else "mid"
    )
    if kind:
        features[f"inside a {kind.word}"] = 1.0
        features[f"inside known {rank}"] = 1.0
        if facts.kind:
            features[f"{facts.kind.word} inside {kind.word}"] = 1.0
        return math.log(math.hypot(kind.radius_km, math.exp(size)))
    features[f"inside unknown {rank}"] = 1.0
    features["inside unknown size"] = (size - 3) / 2
    if facts.kind:
        features[f"{facts.kind.word} inside {rank}"] = 1.0
    if facts.siblings and number == 1:
        features["inside siblings"] = math.log(facts.siblings / 15)
    # Halfway, in logs, from the target to a large country.
    return (size + math.log(1000)) / 2
