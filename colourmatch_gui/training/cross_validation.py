"""Trains every model, and checks each on shades that it has not seen.

1. KM is fitted to all the samples.
2. All the models are fitted for each fold, for the earlier months, and for the whole library.
3. Their misses on what they had not seen choose the best model, show the doubtful samples, and
   calibrate the naming of dyes.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import Formula
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.map_settings import USUAL_MAP, MapSettings
from colourmatch_gui.library.records import Optics
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.models.kubelka_munk.fitting import fit_kubelka_munk
from colourmatch_gui.models.networks.perceptron import fit_perceptron
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.solver import Solver
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import perceptual
from colourmatch_gui.training import doubts
from colourmatch_gui.training.fitting import STEPS_FROM_NEAR, FittedModels, fit_models
from colourmatch_gui.training.folds import NEVER_HELD_OUT, assign_folds, latest_months
from colourmatch_gui.training.naming import Split, check_naming, set_finder
from colourmatch_gui.training.optical_form import choose_optics
from colourmatch_gui.training.result import Doubts, HeldOut, TrainingResult

# The hybrid does best on most libraries, so another model must beat it by more than luck would:
# by this share, over the root of the number of mixtures. That is roughly the standard error of the
# difference between two models' mean misses.
_LUCK, _FEWEST_CHECKS = 0.4, 3
# A miss past this ΔE00 is a wrong sample, and says nothing of which model is better.
_WRONG_SAMPLE = 15


def train(
    samples: TrainingSet,
    optics: Optics = Optics.AUTO,
    settings: MapSettings = USUAL_MAP,
    progress: Callable[[float], None] = lambda _: None,
    fold_count: int = 5,
) -> TrainingResult:
    if not samples.present[~samples.over_black].any():
        raise UserError("No sample holds a colorant, so there is nothing to learn from")
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 3)) as pool:
        form = choose_optics(samples, pool) if optics is Optics.AUTO else optics
        models, by_fold, by_month = _fit_all(samples, form, settings, fold_count, progress, pool)
        held_out, expected = _predict_unseen(samples, by_fold, pool) if by_fold else _none(samples)
        latest = _predict_unseen(samples, by_month, pool)[0] if by_month else None
        best = _best_model(samples, held_out)
        doubted = pool.submit(_find_doubts, samples, models, best, held_out, expected)
        finder = set_finder(samples, models, best, held_out.errors_of(samples, best))
        error_rows = held_out.rows[held_out.bearing_on(samples, over_black=False)]
        # Habits change, so odds that are to hold next month are checked on the latest months.
        naming = check_naming(samples, by_month or by_fold, finder, best, error_rows, pool)
    result = TrainingResult(models, best, held_out, latest, naming, doubted.result())
    if len(result.doubts.held_aside):
        result = replace(result, models=models.refitted(samples.without(result.doubts.held_aside)))
    progress(1)
    return result


def _fit_all(
    samples: TrainingSet,
    optics: Optics,
    settings: MapSettings,
    fold_count: int,
    progress: Callable[[float], None],
    pool: ThreadPoolExecutor,
) -> tuple[FittedModels, list[Split], list[Split]]:
    """Models for the whole library, for each fold, and for the earlier months if there are any."""
    folds, everything = assign_folds(samples, fold_count), np.ones(len(samples), bool)
    by_fold = [(folds != it, folds == it) for it in np.unique(folds[folds != NEVER_HELD_OUT])]
    jobs = [*by_fold, *filter(None, [latest_months(samples)]), (everything, ~everything)]
    known, done = [samples.take(rows) for rows, _ in jobs], np.zeros(len(jobs))
    # All else waits for KM's first fit, so the perceptrons keep the other cores busy meanwhile.
    perceptrons = [pool.submit(fit_perceptron, each) for each in known]
    whole = fit_kubelka_munk(samples, optics)
    progress(0.25)

    def fit(job: int) -> Split:
        def report(share: float) -> None:
            done[job] = share
            progress(0.25 + 0.55 * float(done.mean()))

        own = whole
        if len(known[job]) < len(samples):
            # The start only saves steps: where it ends depends on these samples alone.
            own = fit_kubelka_munk(known[job], optics, whole, STEPS_FROM_NEAR)
        models = fit_models(known[job], own, perceptrons[job].result(), settings, report)
        return Split(models, *jobs[job])

    *splits, last = pool.map(fit, range(len(jobs)))
    return last.models, splits[: len(by_fold)], splits[len(by_fold) :]


def learn_new_rows(trained: TrainingResult, samples: TrainingSet, first: int) -> TrainingResult:
    """Takes in the rows from `first` on, which training did not have, and tests nothing again."""
    rows, models, old = np.arange(first, len(samples)), trained.models, trained.doubts
    # The models count ages from the latest sample that they were trained on.
    ages = np.asarray(samples.conditions.age)
    ages = np.maximum(ages - ages[:first].min(), 0)
    samples = replace(samples, conditions=replace(samples.conditions, age=ages))
    new = samples.take(rows)
    if old.yardstick:
        predicted = models.forward(trained.best).predict(new.amounts, new.conditions)
        errors = perceptual(new.curves) - perceptual(predicted)
        expected = doubts.Expected.of(models.posterior, new, new.most_colorants)
        severity = doubts.severities(old.yardstick, new, errors, expected)
        doubted, likelier, aside = _doubted(
            samples, rows, severity, models, trained.best, trained.held_out
        )
        old = Doubts(
            old.yardstick,
            np.append(old.rows, doubted),
            np.vstack([old.likelier, likelier]),
            np.append(old.held_aside, aside),
        )
    kept = np.setdiff1d(np.arange(len(samples)), old.held_aside)
    return replace(trained, models=models.updated(samples.take(kept), kept >= first), doubts=old)


def _predict_unseen(
    samples: TrainingSet, splits: Sequence[Split], pool: ThreadPoolExecutor
) -> tuple[HeldOut, doubts.Expected]:
    def predict(split: Split) -> list[Floats]:
        models, unseen = split.models, samples.take(split.unseen)
        predicted = [
            models.forward(it).predict(unseen.amounts, unseen.conditions) for it in ModelKind
        ]
        errors = perceptual(unseen.curves) - perceptual(np.array(predicted))
        expected = doubts.Expected.of(models.posterior, unseen, samples.most_colorants)
        return [models.cpann.predict(unseen.curves), errors.swapaxes(0, 1), *expected]

    rows = np.concatenate([np.flatnonzero(each.unseen) for each in splits])
    parts = (
        np.concatenate(it)[np.argsort(rows)] for it in zip(*pool.map(predict, splits), strict=True)
    )
    votes, errors, expected = next(parts), next(parts), doubts.Expected(*parts)
    by_model = dict(zip(ModelKind, errors.swapaxes(0, 1).astype(np.float16), strict=True))
    return HeldOut(np.sort(rows), by_model, expected.difference, votes.astype(np.float16)), expected


def _none(samples: TrainingSet) -> tuple[HeldOut, doubts.Expected]:
    """For a library in which no sample can be spared."""
    none = samples.take(np.arange(0))
    errors, empty = dict.fromkeys(ModelKind, none.curves), np.empty(0)
    return HeldOut(none.sample, errors, empty, none.amounts), doubts.Expected(empty, empty, empty)


def _best_model(samples: TrainingSet, held_out: HeldOut) -> ModelKind:
    """Recipes are mixtures, so only mixtures can show a network to be better."""
    unseen = samples.take(held_out.rows)
    mixed = unseen.colour_count > 1
    if (mixtures := unseen.shades_among(mixed)) < _FEWEST_CHECKS:
        return ModelKind.KM
    handicaps = dict.fromkeys(ModelKind, 1 + _LUCK / np.sqrt(mixtures)) | {ModelKind.HYBRID: 1}

    def score(kind: ModelKind) -> float:
        labs = to_lab(np.array([unseen.curves, held_out.predicted(samples, kind)])[:, mixed])
        missed = np.minimum(delta_e(labs[0], labs[1], Formula.CIEDE2000), _WRONG_SAMPLE)
        return float(missed.mean() * handicaps[kind])

    return min(handicaps, key=score)


def _find_doubts(
    samples: TrainingSet,
    models: FittedModels,
    best: ModelKind,
    held_out: HeldOut,
    expected: doubts.Expected,
) -> Doubts:
    unseen, typical = samples.take(held_out.rows), held_out.bearing_on(samples, over_black=False)
    if unseen.shades_among(typical) < doubts.FEWEST_TO_JUDGE:
        return Doubts(None, typical[:0], samples.amounts[:0], typical[:0])
    errors = held_out.errors[best].astype(float)
    yardstick = doubts.yardstick_of(errors[typical], expected.take(typical))
    severity = doubts.severities(yardstick, unseen, errors, expected)
    return Doubts(yardstick, *_doubted(samples, held_out.rows, severity, models, best, held_out))


def _doubted(
    samples: TrainingSet,
    rows: Indices,
    severity: Floats,
    models: FittedModels,
    best: ModelKind,
    held_out: HeldOut,
) -> tuple[Indices, Floats, Indices]:
    """The doubted rows, what they behave like, and which are held aside.

    A sample stays in the fit, at the little weight that it earns, until its owner excludes it.
    Nobody has vouched for a trial.
    """
    severity = severity * ~samples.over_black[rows]
    rows = rows[np.argsort(-severity)[: np.sum(severity > 1)]]
    solver = Solver(models.forward(best), models.km, RecipeSpace.measured(samples))
    likelier = doubts.likelier_recipes(samples, rows, held_out.errors_of(samples, best), solver)
    return rows, likelier, rows[samples.is_trial[rows]]
