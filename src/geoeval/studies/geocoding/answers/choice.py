"""Which of an answer's boxes or points counts, by the standing of each."""

from collections.abc import Sequence

from msgspec.structs import replace

from geoeval.studies.geocoding.answers.marks import Rank, Standing, pending, rank_of_malformed


def choose(ranked: Sequence[Standing], *, last: bool) -> tuple[int, Standing]:
    """The answer's index and standing. With no mark the `last` counts, or else the first."""
    index, best = 0, ranked[0]
    for position, each in enumerate(ranked[1:], 1):
        if _replaces(each, best, last=last):
            # What corrects or completes a marked value takes over its mark.
            keeps_mark = best.rank > max(each.rank, Rank.LABELLED) and not best.concludes
            best = replace(each, rank=best.rank, firm=False) if keeps_mark else each
            index = position
    return index, best


def _replaces(new: Standing, old: Standing, *, last: bool) -> bool:
    """Whether something that comes later in the text takes the place of the answer so far."""
    if Rank.ASIDE in (new.rank, old.rank):
        return new.rank > old.rank or (last and new.rank == old.rank)
    if new.corrects or (old.draft and not new.doubted) or (last and new.closes and not old.firm):
        return True
    if old.rank >= Rank.ANSWER and not (last and old.concludes):
        if new.rank > old.rank:
            return True
        if new.doubted or (new.supposed and not old.supposed):
            return False
        if new.rank == old.rank:
            return last or new.rank is Rank.FINAL
        return not old.firm and (new.revises or (last and new.rank >= Rank.LABELLED))
    if not last:
        return new.rank >= Rank.ANSWER
    return old.rank is Rank.PLAIN or new.rank > Rank.PLAIN or new.revises or not new.doubted


def is_superseded(best: Standing, tail: str, *, cut_off: bool, last: bool) -> bool:
    """Whether the text after its last box or point sets out on an answer that it does not give.

    The answer so far is then only a draft.
    """
    if not cut_off:
        return rank_of_malformed(tail) >= max(best.rank, Rank.ANSWER)
    if best.draft or best.rank is Rank.ASIDE:
        return True
    coming, has_begun = pending(tail)
    if coming.corrects or coming.rank > max(best.rank, Rank.LABELLED):
        return True
    is_announced = coming.rank > Rank.PLAIN or coming.revises
    return has_begun and is_announced and _replaces(coming, best, last=last)
