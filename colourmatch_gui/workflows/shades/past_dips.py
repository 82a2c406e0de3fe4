"""Filling the book from samples that name the standard that they aimed at."""

from dataclasses import replace
from datetime import datetime

from colourmatch_gui.library.ids import new_id
from colourmatch_gui.library.jobs import is_batch
from colourmatch_gui.library.lists import with_records
from colourmatch_gui.library.lookups import named, trials_holding
from colourmatch_gui.library.records import Library, Sample, SavedRecipe, Status, Target, Trial

NO_STANDARD = "The standard was not given, so this dip stands in for it"


def unfiled_dips(library: Library) -> dict[str, list[Sample]]:
    """By the name of their standard, oldest first. One whose trial was deleted stays out."""
    dipped = [each for each in library.samples if each.amounts and each.readings[0].standard]
    trials = trials_holding(library, (each.readings[0] for each in dipped))
    trials += [trial for each in library.bin for trial in each.trials]
    filed = {each.reading.reflectance.tobytes() for each in trials if each.reading}
    dips: dict[str, list[Sample]] = {}
    for sample in sorted(dipped, key=lambda it: _made_at(it) or datetime.min):
        if sample.readings[0].reflectance.tobytes() not in filed:
            dips.setdefault(sample.readings[0].standard, []).append(sample)
    return dips


def fill_book(library: Library) -> Library:
    """Each dip becomes a trial of its standard, and stays a sample.

    A shade that was approved on several substrates has a job on each.
    """
    unfiled = unfiled_dips(library)
    standards = {
        name.casefold(): each
        for each in named(library, *unfiled)
        if not is_batch(each)
        for name in (each.name, *([each.reading.name] if each.reading else []))
    }
    targets: list[Target] = []
    trials: list[Trial] = []
    for name, dips in unfiled.items():
        approved = [each for each in dips if each.readings[0].approved]
        stand_in = None if name.casefold() in standards else (approved or dips)[-1]
        if stand_in:
            reading = stand_in.readings[0]._replace(name=name, standard="", approved=False)
        first = Target(name, reading) if stand_in else standards[name.casefold()]
        pinned = any(each.version for each in library.trials_of(first))
        substrates = [library.substrate_of(first)] * pinned + [it.substrate for it in approved]
        if not substrates:
            substrates = [dips[-1].substrate if first.substrate is None else first.substrate]
        jobs = {
            on: replace(first, substrate=on, id=new_id() if at else first.id)
            for at, on in enumerate(dict.fromkeys(substrates))
        }
        targets += jobs.values()
        for on, job in jobs.items():
            own = [
                it for it in dips if (it.substrate if it.substrate in jobs else substrates[0]) == on
            ]
            trials += _as_trials(library, job, own, stand_in)
    if not trials:
        return library
    targets.sort(key=lambda it: it.id)
    return replace(
        library,
        targets=with_records(library.targets, targets),
        trials=with_records(library.trials, trials),
    )


def _made_at(sample: Sample) -> datetime | None:
    when = sample.readings[0].measured_at
    return when and when.replace(tzinfo=None)


def _as_trials(
    library: Library, target: Target, dips: list[Sample], stand_in: Sample | None
) -> list[Trial]:
    """Samples are kept in terms of the first dye lots, so their trials are too."""
    known, trials = library.trials_of(target), []
    first = max([target.last_deleted_trial, *(each.number for each in known)]) + 1
    version = max((each.version for each in known), default=0)
    for number, dip in enumerate(dips, first):
        reading, when = dip.readings[0], _made_at(dip) or datetime.now()
        version += reading.approved
        trials.append(
            Trial(
                target.id,
                number,
                SavedRecipe(dip.amounts, None, when),
                reading,
                Status.APPROVED if reading.approved else Status.OPEN,
                when if reading.approved else None,
                f"{dip.name}. {NO_STANDARD}" if dip is stand_in else dip.name,
                lot_numbers=dip.lots,
                substrate=dip.substrate,
                terms=library.terms_for(target),
                version=version * reading.approved,
            )
        )
    return trials
