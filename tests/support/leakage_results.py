"""Made-up outcomes of a leakage run."""

from geoeval.models.outcomes import Result, Status

LEAK = {"paper": [0, 5], "strict": [0, 5], "broad": [0, 5]}


def result(condition, scores=None, status=Status.OK, country="KEN", prompt="a", **more):
    cell = (country, prompt, condition)
    usual = {"model": "m", "repeat": 0}
    return Result(cell=cell, status=status, scores=scores or {}, **usual | more)


def numbered(count):
    """Prompts, whose ids are their numbers."""
    return {str(number): f"Write story {number}." for number in range(count)}


def answered(study, leaks, model="m"):
    """An answer in every cell. `leaks(country, prompt number, condition)` says which leak."""
    results = []
    for country, prompt, condition in study.cells(model, 0):
        scores = dict(LEAK) if leaks(country, int(prompt), condition) else {}
        if scores and condition == "none":
            scores["countries"] = {detector: [country] for detector in LEAK}
        results.append(result(condition, scores, country=country, prompt=prompt, model=model))
    return results


def first(counts):
    """For `answered`: the first so many cells of each condition leak."""
    left = dict(counts)

    def leaks(country, prompt, condition):
        left[condition] -= 1
        return left[condition] >= 0

    return leaks
