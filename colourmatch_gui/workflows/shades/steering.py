"""Setting the limits of one job, or those that hold for every job without its own."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from colourmatch_gui.colorimetry.lab import contrast_ratio
from colourmatch_gui.library.lists import find, with_records
from colourmatch_gui.library.records import Bound, Library, Steering, Target
from colourmatch_gui.spectra.bands import on_bands


def steer(library: Library, steering: Steering, target_id: str | None = None) -> Library:
    """A job whose limits are the library's, but for padlocks, follows them from then on."""
    if target := find(library.targets, target_id):
        own = None if steering == library.settings.steering else steering
        if own == target.steering:
            return library
        return replace(
            library, targets=with_records(library.targets, [replace(target, steering=own)])
        )
    if steering == library.settings.steering:
        return library
    old = library.settings.steering
    padlocked = [
        replace(each, steering=_padlocked(steering, own, old))
        for each in library.targets
        if (own := each.steering) and _padlocked(old, own, old) == own
    ]
    targets = with_records(library.targets, padlocked) if padlocked else library.targets
    return replace(library, settings=replace(library.settings, steering=steering), targets=targets)


def _padlocked(steering: Steering, job: Steering, old: Steering) -> Steering | None:
    """With the amounts that the job fixes and the `old` limits did not; None if none is left."""
    fixed = (it for it in job.bounds if it.is_fixed and it not in old.bounds)
    allowed = (it for it in fixed if it.colorant_id not in steering.banned)
    own = reduce(Steering.with_bound, allowed, steering)
    return None if own == steering else own


def steer_every_job(library: Library, steering: Steering, target_id: str | None) -> Library:
    """This job gives up its own limits. Other jobs keep theirs."""
    return steer(steer(library, steering), steering, target_id)


def steer_as_it_is_held(library: Library, steering: Steering, target_id: str | None) -> Library:
    """The job's own limits if it has any, and otherwise the library's."""
    target = find(library.targets, target_id)
    return steer(library, steering, target_id if target and target.steering else None)


def ban(library: Library, colorant_id: str, target_id: str | None = None) -> Library:
    old = library.steering_for(find(library.targets, target_id)).with_bound(Bound(colorant_id))
    new = replace(old, banned=old.banned | {colorant_id}, required=old.required - {colorant_id})
    return steer_as_it_is_held(library, new, target_id)


def padlock(library: Library, target_id: str, colorant_id: str, amount: float | None) -> Library:
    """Fixes an amount for this job, or with None gives it the library's bounds again."""
    steering = library.steering_for(find(library.targets, target_id))
    bound = library.settings.steering.bound_on(colorant_id)
    if amount is not None or bound.is_fixed:
        bound = Bound(colorant_id, amount, amount)
    return steer(library, steering.with_bound(bound), target_id)


def opacity_of(target: Target, targets: Iterable[Target]) -> float | None:
    """Of a standard that was read over both backings, under one name."""
    over = {
        it.reading.backing: it.reading for it in targets if it.reading and it.name == target.name
    }
    if not over.keys() >= {"white", "black"}:
        return None
    return round(float(contrast_ratio(*on_bands([over["white"], over["black"]]))), 1)
