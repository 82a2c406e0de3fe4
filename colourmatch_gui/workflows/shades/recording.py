"""Checks on a measurement before it is kept as a trial."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.approval import check_lock
from colourmatch_gui.library.lists import find
from colourmatch_gui.library.records import Library, Target, Trial
from colourmatch_gui.library.teaching import is_whole
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.spectra.views import perceptual
from colourmatch_gui.units import whole_of, with_unit
from colourmatch_gui.workflows.quality.comparison import clashes
from colourmatch_gui.workflows.shades.book import SAME_CURVE
from colourmatch_gui.workflows.shades.offers import predicted_curve
from colourmatch_gui.workflows.shades.trials import (
    as_weighed,
    corrector_for,
    measured,
    new_trial,
    save_trial,
    why_unusable,
)


def _same(curves: Floats, reading: Reading | None) -> list[bool]:
    if reading is None:
        return [False] * len(curves)
    return list(np.abs(curves - on_bands([reading])).max(axis=1) < SAME_CURVE)


def likeliest_pair(
    target: Target, expected: Floats, readings: Sequence[Reading]
) -> tuple[int, int]:
    """Which of the expected curves and which of the readings are most alike.

    A file often holds the standard too, or each sample read in two ways.
    """
    curves = on_bands(readings)
    unlike = [bool(target.reading and clashes(target.reading, each)) for each in readings]
    distances = np.sum((perceptual(expected)[:, None] - perceptual(curves)) ** 2, axis=-1)
    distances += 1e3 * np.array(unlike) + 1e6 * np.array(_same(curves, target.reading))
    trial, reading = np.unravel_index(np.argmin(distances), distances.shape)
    return int(trial), int(reading)


def really_weighed(library: Library, space: RecipeSpace, planned: Floats, typed: Floats) -> Floats:
    """The typed amounts as a recipe: made up to the library's total, if it has one."""
    unit = library.settings.unit
    others = np.arange(len(typed)) != space.filler
    if (typed < 0).any():
        raise UserError("An amount cannot be negative")
    if not typed[others].any():
        raise UserError("Give the amounts that this trial was made with")
    most = space.total if space.filler is not None else None if space.total else whole_of(unit)
    if most and typed[others].sum() > most * (1 + 1e-9):
        raise UserError(f"These amounts come to more than the whole, {with_unit(most, unit)}")
    return planned if np.array_equal(typed, planned) else space.complete(typed)


def trials_to_record(
    matcher: Matcher, library: Library, target: Target, amounts: Floats | None
) -> list[Trial]:
    """The target's trials and lots, and last a new trial: of these amounts, or the latest's."""
    known = [each for each in library.trials_of(target) if is_whole(library, each)]
    if amounts is None:
        amounts = as_weighed(library, known[-1]) if known else np.zeros(len(library.colorants))
    lots = [each for each in library.production_of(target) if is_whole(library, each)]
    return [*known, *lots, new_trial(library, target, amounts, predicted_curve(matcher, amounts))]


def as_made(
    matcher: Matcher, library: Library, trial: Trial, reading: Reading, amounts: Floats
) -> Trial:
    """The trial with its reading, and with what was really weighed and its prediction."""
    if not np.array_equal(amounts, as_weighed(library, trial)):
        recipe = replace(
            trial.recipe, predicted=predicted_curve(matcher.at_film(trial.film), amounts)
        )
        trial = replace(trial, recipe=recipe)
    return measured(library, trial, reading, amounts)


def doubts_about(matcher: Matcher, library: Library, target: Target, trial: Trial) -> list[str]:
    """What the user should know before this measured trial is saved."""
    assert trial.reading
    doubts, curve = [], on_bands([trial.reading])
    if _same(curve, target.reading)[0]:
        doubts.append("This reading is the standard itself.")
    for other in library.trials_of(target):
        if other.id != trial.id and _same(curve, other.reading)[0]:
            doubts.append(f"This reading is already trial {other.number}.")
    saved = find(library.trials, trial.id)
    if saved and saved.version:
        check_lock(library, save_trial(library, trial))
    if saved and saved.reading and not _same(curve, saved.reading)[0]:
        lapses = f", and it will no longer be marked {saved.status}" * bool(saved.status_at)
        doubts.append(f"Trial {trial.number} has a reading, which this will replace{lapses}.")

    references = {"the standard": target.reading}
    if kept := next((each for each in library.samples if not each.excluded), None):
        references["the library’s samples"] = kept.readings[0]._replace(backing="")
    for name, reference in references.items():
        if reference and (found := clashes(reference, trial.reading)):
            pairs = "; ".join(f"{own} against {theirs}" for theirs, own in found)
            doubts.append(f"Measured unlike {name}: {pairs}.")

    if corrector := corrector_for(matcher, library, target, ending_with=trial):
        try:
            doubts += filter(None, [corrector.doubt])
        except UserError as error:
            doubts.append(f"The trial could not be checked against its recipe. {error}.")
    else:
        why = why_unusable(matcher, library, trial)
        doubts.append(f"This trial {why}, so it is not checked or used to correct the recipe.")
    return doubts


def corrector_from(
    matcher: Matcher, target: Target, amounts: Floats, readings: Sequence[Reading]
) -> Corrector:
    """From trials in a table, oldest first. Only those on the last one's substrate count."""
    matcher = matcher.for_target(target)
    made_on = [matcher.under(substrate=each.substrate or None) for each in readings]
    if target.substrate and made_on[-1] is not matcher:
        raise UserError(
            f"the last trial of “{target.name}” was made on {made_on[-1].substrate}, "
            f"but its target names {matcher.substrate}"
        )
    rows = [at for at, each in enumerate(made_on) if each is made_on[-1]]
    films = np.array([(readings[at].film or matcher.steering.film) / 100 for at in rows])
    then = replace(made_on[-1].conditions, film_weight=films)
    curves = made_on[-1].as_if_made_today(amounts[rows], on_bands(readings)[rows], then)
    return Corrector(
        made_on[-1], amounts[rows], curves, readings[-1].conditions, last=f"trial {len(readings)}"
    )
