"""A target's numbered trials: freezing, measuring and passing them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.bench import Added, Bench
from colourmatch_gui.library.lists import find, with_ids, with_records, without_records
from colourmatch_gui.library.records import (
    Bulk,
    Library,
    SavedRecipe,
    Status,
    Target,
    Trial,
    spelt_as,
)
from colourmatch_gui.library.teaching import (
    film_of,
    is_whole,
    leaves_out_auxiliaries,
    trial_name,
    trial_title,
)
from colourmatch_gui.models.training_set import amounts_array, amounts_by_id
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.spectra.views import from_perceptual, perceptual
from colourmatch_gui.workflows.quality.comparison import Comparison, Judged, compare, shade_of

if TYPE_CHECKING:
    from colourmatch_gui.matching.correction import Corrector
    from colourmatch_gui.matching.matcher import Matcher


def as_weighed(library: Library, trial: Trial) -> Floats:
    if not is_whole(library, trial):
        raise UserError(f"Trial {trial.number} has a colorant that is no longer in the library")
    return np.asarray(amounts_array(library.colorants, [trial.recipe.amounts])[0])


def recipe_of(library: Library, trial: Trial) -> str:
    if not is_whole(library, trial):
        return "has a deleted colorant"
    return recipe_in_words(library, as_weighed(library, trial))


def curve_of(trial: Trial) -> Floats | None:
    """As measured, or else as it was predicted."""
    return np.asarray(on_bands([trial.reading])[0]) if trial.reading else trial.recipe.predicted


def finished_amounts(matcher: "Matcher", library: Library, trial: Trial) -> Floats:
    if trial.bench and leaves_out_auxiliaries(trial):
        return _diluted(matcher, as_weighed(library, trial), trial.bench)
    return as_weighed(library, trial)


def in_todays_lots(matcher: "Matcher", library: Library, trial: Trial) -> Floats:
    """Its `equivalent`, or as near to that as a batch has room for."""
    wanted = equivalent(matcher, library, trial)
    if np.array_equal(wanted, finished_amounts(matcher, library, trial)):
        return wanted
    return matcher.measured_space.complete(wanted)


def equivalent(matcher: "Matcher", library: Library, trial: Trial, factor: float = 1) -> Floats:
    """The amounts of the lots now in use that do what the trial's did, in the finished batch.

    `factor` is on its colours alone. Any base gives way, and they may still exceed the whole.
    """
    weighed, space = finished_amounts(matcher, library, trial), matcher.measured_space
    ratios = [trial.lots.get(each.id, 1.0) / each.strength for each in library.colorants]
    wanted: Floats = weighed * ratios * np.where(space.is_colour, factor, 1)
    if space.total and space.filler is not None and not np.array_equal(wanted, weighed):
        wanted[space.filler] = max(wanted[space.filler] + space.total - wanted.sum(), 0)
    return wanted


def moved(matcher: "Matcher", curves: Floats, amounts: Floats, to: Floats) -> Floats:
    """The curves that `amounts` gave, as other amounts should give them."""
    if np.allclose(amounts, to):
        return curves
    before, after = (perceptual(matcher.model(matcher.kind).predict(it)) for it in (amounts, to))
    return from_perceptual(perceptual(curves) + after - before)


def lots_of(library: Library, trial: Trial) -> Indices:
    """The number of each colorant's lot on its day."""
    return np.array([trial.lot_numbers.get(each.id, 0) for each in library.colorants])


def made_today(
    matcher: "Matcher", library: Library, trials: Sequence[Trial]
) -> tuple[Floats, Floats]:
    """Their amounts in today's lots, and the curves that those would give at the matcher's film."""
    wanted = np.array([equivalent(matcher, library, each) for each in trials])
    amounts = np.array([in_todays_lots(matcher, library, each) for each in trials])
    lots = [lots_of(library, each) for each in trials]
    films = np.array([film_of(each) / 100 for each in trials])
    then = replace(matcher.conditions, lots=np.array(lots), film_weight=films)
    curves = matcher.as_if_made_today(wanted, np.array([curve_of(it) for it in trials]), then)
    return amounts, moved(matcher, curves, wanted, amounts)


def _diluted(matcher: "Matcher", mix: Floats, bench: Bench) -> Floats:
    from colourmatch_gui.weighing.batches import batch_kind
    from colourmatch_gui.weighing.dilution import dilution_on
    from colourmatch_gui.weighing.quantities import size_on

    kind = batch_kind(matcher.library, matcher.measured_space.total)
    return dilution_on(matcher, kind, mix, size_on(kind, bench), bench).finished(mix)


def corrector_for(
    matcher: "Matcher", library: Library, target: Target, ending_with: Trial | None = None
) -> "Corrector | None":
    """From the target's measured trials on its substrate and backing, if it has any.

    `ending_with` leaves out later trials, and stands in for the saved one of its number.
    """
    # Imported here because it is slow to load, and listing trials does without it.
    from colourmatch_gui.matching.correction import Corrector

    trials = library.trials_of(target)
    if ending_with and ending_with.bulk:  # lab and machine differ, so a lot stands alone
        trials, matcher = [ending_with], matcher.at_film(ending_with.film)
    elif ending_with:
        trials = [*(each for each in trials if each.number < ending_with.number), ending_with]
    usable = [each for each in trials if not why_unusable(matcher, library, each)]
    if not usable or (ending_with and usable[-1] is not ending_with):
        return None
    last, made = usable[-1], made_today(matcher, library, usable)
    assert last.reading
    return Corrector(matcher, *made, last.reading.conditions, last=trial_title(last))


def why_unusable(matcher: "Matcher", library: Library, trial: Trial) -> str:
    """Why no correction can start from a trial, to follow its name; empty if one can."""
    if trial.reading is None:
        return "has not been measured"
    if not is_whole(library, trial):
        return "has a colorant that is no longer in the library"
    if spelt_as([matcher.substrate], trial.substrate) != matcher.substrate:
        return "was made on another substrate than this match is for"
    if trial.reading.backing and (trial.reading.backing == "black") != matcher.over_black:
        return f"was read over {trial.reading.backing}, and the match is not"
    return ""


def new_trial(
    library: Library, target: Target, amounts: Floats, predicted: Floats, bulk: Bulk | None = None
) -> Trial:
    """The target's next trial or lot, with today's dye lots and substrate. It is not yet kept."""
    recipe = SavedRecipe(amounts_by_id(library.colorants, amounts), predicted)
    target = find(library.targets, target.id) or target
    # A lot is known by its name, so only a lab trial's number can be on a swatch.
    taken = [] if bulk else [target.last_deleted_trial]
    taken += [it.number for it in library.history_of(target.id) if bool(it.bulk) == bool(bulk)]
    return Trial(
        target.id,
        max(taken, default=0) + 1,
        recipe,
        lots={each.id: each.strength for each in library.colorants if each.strength != 1},
        lot_numbers={each.id: each.lot for each in library.colorants if each.lot},
        substrate=library.substrate_of(target),
        bulk=bulk,
        film=library.steering_for(target).film,
    )


def trial_for_sheet(
    library: Library,
    target: Target,
    amounts: Floats,
    predicted: Floats,
    bulk: Bulk | None = None,
    film: float | None = None,
) -> Trial:
    """The trial that has these very amounts, lots, substrate and film, or else a new one."""
    new = new_trial(library, target, amounts, predicted, bulk)
    new = replace(new, film=film or new.film)

    def making(trial: Trial) -> object:
        lots = {
            key: (f"{amount:.9g}", trial.lots.get(key, 1.0), trial.lot_numbers.get(key))
            for key, amount in trial.recipe.amounts.items()
        }
        return trial.substrate, trial.film, trial.bulk, lots

    return next(
        (old for old in library.history_of(target.id)[::-1] if making(old) == making(new)), new
    )


def freeze(
    library: Library,
    target: Target,
    amounts: Floats,
    predicted: Floats,
    bench: Bench | None,
    added: Added | None = None,
    bulk: Bulk | None = None,
    film: float | None = None,
) -> Library:
    """Keeps the trial of a sheet. A lab bench is kept for the next one, unless it is old."""
    trial = trial_for_sheet(library, target, amounts, predicted, bulk, film)
    known, own = find(library.trials, trial.id), bench and as_finished(bench)
    is_reprint = known and own == known.bench
    if bench and not bulk and bench != library.settings.bench and not is_reprint:
        library = replace(library, settings=replace(library.settings, bench=bench))
    if known and (known.reading or known.version or own in (None, known.bench)):
        return library
    return save_trial(library, replace(trial, bench=own, added=added))


def as_finished(bench: Bench) -> Bench:
    """A trial's amounts are those of the finished batch, so its sheet allows for any dilution."""
    return replace(bench, allow_for_auxiliaries=True) if bench.auxiliaries else bench


def bench_to_weigh_again(library: Library, trial: Trial) -> Bench:
    """Its own. One that was measured is being made again, so it takes today's stocks and scales."""
    today = library.settings.bench
    if trial.bench is None:  # nothing says that another shade's auxiliaries were in it
        return replace(today, auxiliaries=(), process=None)
    if trial.reading and not (trial.version or trial.bulk):
        tools = {name: getattr(today, name) for name in ("stocks", "balance", "pipette", "dilute")}
        return as_finished(replace(trial.bench, **tools))
    return as_finished(trial.bench)


def bench_for_additions(library: Library, trial: Trial) -> Bench:
    """Today's, with the size and the auxiliaries of the batch itself where a sheet gave them."""
    made_on = trial.bench
    if trial.added:  # the batch goes back to an earlier weigh sheet
        own = (it for it in library.history_of(trial.target_id) if it.bulk == trial.bulk)
        made_on = [None, *(it.bench for it in own if it.bench and it.number < trial.number)][-1]
    if made_on and trial.bulk:
        return made_on
    if made_on:
        return replace(library.settings.bench, batch=made_on.batch, auxiliaries=made_on.auxiliaries)
    return replace(library.settings.bench, batch=None)


def save_trial(library: Library, trial: Trial) -> Library:
    """A reading is judged on today's terms, and keeps them."""
    if not (target := find(library.targets, trial.target_id)):
        raise UserError("The trial’s target is no longer in the library")
    for other in library.production_of(target) if trial.bulk else library.trials_of(target):
        if other.number == trial.number and other.id != trial.id:
            raise UserError(f"Another window has just made a trial {trial.number}; try again")
    if trial.reading and not trial.terms:
        trial = replace(trial, terms=terms_given(library, target, trial))
    return replace(library, trials=with_records(library.trials, [trial]))


def measured(library: Library, trial: Trial, reading: Reading, amounts: Floats) -> Trial:
    """The trial with its reading and what was really weighed. A new reading reopens it."""
    recipe = replace(trial.recipe, amounts=amounts_by_id(library.colorants, amounts))
    trial = replace(trial, recipe=recipe)
    if trial.reading and not np.array_equal(trial.reading.reflectance, reading.reflectance):
        trial = replace(trial, status=Status.OPEN, status_at=None, terms=None)
    return replace(trial, reading=reading)


def verdict_on(library: Library, target: Target, trial: Trial) -> Comparison | None:
    """On the terms that it was first judged on. None until it is measured."""
    terms = terms_given(library, target, trial)
    return trial.reading and compare(shade_of(target), trial.reading, terms)


def terms_given(library: Library, target: Target, trial: Trial) -> Profile:
    """Format 1 kept none, so its approvals are taken to be on terms that they meet, if any."""
    today, reading = library.terms_for(target), trial.reading
    if trial.terms or not (trial.version and reading):
        return trial.terms or today
    known = today, library.settings.work.usual_profile, *library.settings.customers
    return next((it for it in known if compare(shade_of(target), reading, it).passed), today)


def mark(
    library: Library, ids: Sequence[str], status: Status, when: datetime, comment: str | None
) -> Library:
    """With no `comment`, each keeps its own. A lab trial that is approved is the next version."""
    for trial in with_ids(library.trials, ids):
        marked = replace(
            trial,
            status=status,
            status_at=None if status is Status.OPEN else when,
            comment=trial.comment if comment is None else comment.strip(),
        )
        target = find(library.targets, trial.target_id)
        if target and status is Status.APPROVED and not trial.bulk:
            latest = max(each.version for each in library.trials_of(target))
            marked = replace(marked, version=trial.version or latest + 1)
            # Or the job would move, approval and all, with the substrate in use.
            if target.substrate != trial.substrate:
                pinned = replace(target, substrate=trial.substrate)
                library = replace(library, targets=with_records(library.targets, [pinned]))
        library = replace(library, trials=with_records(library.trials, [marked]))
    return library


def set_comment(library: Library, trial_id: str, comment: str) -> Library:
    trial = find(library.trials, trial_id)
    return save_trial(library, replace(trial, comment=comment)) if trial else library


def delete_trials(library: Library, ids: Sequence[str]) -> Library:
    """Their numbers are not given out again."""
    targets = library.targets
    for trial in with_ids(library.trials, ids):
        target = find(targets, trial.target_id)
        if target and not trial.bulk and trial.number > target.last_deleted_trial:
            targets = with_records(targets, [replace(target, last_deleted_trial=trial.number)])
    return replace(library, targets=targets, trials=without_records(library.trials, ids))


def as_batches(target: Target, trials: Sequence[Trial]) -> list[Target]:
    """The measured trials, as batches that name the target as their standard."""
    return [
        Target(name, trial.reading._replace(name=name, standard=target.name), id=trial.id)
        for trial in trials
        if trial.reading and (name := trial_name(target, trial))
    ]


def judged_trials(library: Library, target: Target, trials: Sequence[Trial]) -> list[Judged]:
    measured = (each for each in trials if each.reading)
    return [
        Judged(target, batch, found)
        for trial, batch in zip(measured, as_batches(target, trials), strict=True)
        if (found := verdict_on(library, target, trial))
    ]


def submission(target: Target, trials: Sequence[Trial]) -> list[Reading]:
    """The standard followed by its measured trials, as a QTX file lists them."""
    if target.reading is None:
        raise UserError(f"{target.name} has no curve, and a QTX standard needs one")
    batches = [batch.reading for batch in as_batches(target, trials) if batch.reading]
    if not batches:
        raise UserError("None of these trials has been measured")
    return [target.reading._replace(name=target.name, standard=""), *batches]
