"""What a library learns from: its samples, and its latest measured trials."""

import math
from collections.abc import Iterable

from colourmatch_gui.library.lists import ids_under, with_ids
from colourmatch_gui.library.lookups import BY_STATE, MEASURED_IN_LAB
from colourmatch_gui.library.records import Library, Sample, Status, Target, Trial, Work

# Years of a busy lab's dips. More would cost memory and time at every start.
MOST_TRIALS = 5000
# The oldest stop teaching this many at a time, since the loss of any means training in full.
_RETIRED_TOGETHER = 500


def trial_title(trial: Trial) -> str:
    """Such as "trial 2", or "lot 4711" for a production lot."""
    return f"lot {trial.bulk.name}" if trial.bulk else f"trial {trial.number}"


def trial_name(target: Target, trial: Trial) -> str:
    return f"{target.name} {trial_title(trial)}"


def is_whole(library: Library, trial: Trial) -> bool:
    """False once one of its colorants has been deleted from the library."""
    return trial.recipe.amounts.keys() <= {colorant.id for colorant in library.colorants}


def backing_of(trial: Trial, target: Target | None) -> str:
    """A trial that states no backing was judged over its target's."""
    readings = trial.reading, target.reading if target else None
    return next((each.backing for each in readings if each and each.backing), "")


def film_of(trial: Trial) -> float:
    return (trial.reading and trial.reading.film) or trial.film


def leaves_out_auxiliaries(trial: Trial) -> bool:
    """A trial from a format 1 file holds its mix as it was before any reducer went in."""
    return bool(trial.bench and trial.bench.auxiliaries and not trial.bench.allow_for_auxiliaries)


def teaching_trials(library: Library) -> list[Trial]:
    """The latest of those that were made in the lab and measured."""
    ids = ids_under(library.trials, BY_STATE, MEASURED_IN_LAB)
    retired = math.ceil(max(len(ids) - MOST_TRIALS, 0) / _RETIRED_TOGETHER) * _RETIRED_TOGETHER
    return with_ids(library.trials, ids[retired:])


def targets_of(library: Library, trials: Iterable[Trial]) -> dict[str, Target]:
    """By their ids."""
    return {it.id: it for it in with_ids(library.targets, (each.target_id for each in trials))}


def teaching_samples(library: Library) -> tuple[Sample, ...]:
    """The samples, and after them each teaching trial as a sample with the trial's id."""
    ids = {colorant.id for colorant in library.colorants}
    measured = [it for it in teaching_trials(library) if it.recipe.amounts.keys() <= ids]
    if not measured:
        return library.samples
    targets = targets_of(library, measured)
    readings = [reading for sample in library.samples for reading in sample.readings]
    held = {reading.reflectance.tobytes() for reading in readings}
    trials = []
    for trial in measured:
        assert trial.reading
        target = targets.get(trial.target_id)
        # One measurement teaches once, and one that was read another way would mislead.
        if target is None or trial.reading.reflectance.tobytes() in held:
            continue
        if readings and readings[0].conditions.clashes(trial.reading.conditions):
            continue
        if leaves_out_auxiliaries(trial) and library.settings.work is not Work.DYEING:
            continue
        held.add(trial.reading.reflectance.tobytes())
        trials.append(_as_sample(trial, target))
    return (*library.samples, *trials)


def _as_sample(trial: Trial, target: Target) -> Sample:
    """A gram of a lot of strength s does the work of s grams of the library's first lot."""
    assert trial.reading
    name, weighed = trial_name(target, trial), trial.recipe.amounts
    reading = trial.reading._replace(
        name=name,
        standard=target.name,
        backing=backing_of(trial, target),
        measured_at=trial.reading.measured_at or trial.recipe.saved_at,
        approved=trial.status is Status.APPROVED,
        film=film_of(trial),
    )
    return Sample(
        name,
        {key: amount * trial.lots.get(key, 1.0) for key, amount in weighed.items()},
        (reading,),
        id=trial.id,
        substrate=trial.substrate,
        lots={key: number for key, number in trial.lot_numbers.items() if key in weighed},
    )
