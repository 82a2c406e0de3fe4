"""Readings that come back find the trials that wait for them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.formats.tables.colours import Colour
from colourmatch_gui.library.jobs import is_batch
from colourmatch_gui.library.lists import find, under
from colourmatch_gui.library.lookups import BY_STATE, WAITING, named, trials_holding
from colourmatch_gui.library.records import Library, Target, Trial
from colourmatch_gui.library.teaching import is_whole, targets_of, trial_name
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.spectra.views import perceptual
from colourmatch_gui.workflows.libraries.workspace import Outdated, Workspace
from colourmatch_gui.workflows.quality.comparison import clashes
from colourmatch_gui.workflows.shades.book import SAME_CURVE
from colourmatch_gui.workflows.shades.trials import corrector_for, in_todays_lots, save_trial

# ΔE from a trial's prediction. Few first dips miss by more, so an unnamed reading is not offered.
NEAR = 5.0
_BY_COLOUR = "its colour"
# Each kind of evidence outweighs any of the next, and colour settles the rest.
_CLUES = {"its name": 3e4, "its standard": 2e4, "the shade’s name": 1e4, _BY_COLOUR: 1e3}


class Filing(NamedTuple):
    reading: Reading
    target: Target
    trial: Trial
    clue: str  # what it was known by
    miss: float  # ΔE from the trial's prediction


def filings_for(library: Library, readings: Sequence[Reading]) -> list[Filing]:
    """At most one reading for each waiting trial or lot, in the order of the readings."""
    trials = under(library.trials, BY_STATE, WAITING)
    targets = targets_of(library, trials)
    waiting = [(targets[it.target_id], it) for it in trials if it.recipe.predicted is not None]
    standards = [target.reading for target, _ in waiting if target.reading]
    namesakes = named(library, *(each.name for each in readings))
    shades = (each.reading for each in namesakes if each.reading and not is_batch(each))
    held = _held_by_trials(library, readings) | set(map(_key, shades))
    filed = trials_holding(library, readings)
    unheld = (each for each in readings if _key(each) not in held)
    new = [each for each in unheld if not _trial_of_twin(each, filed)] if waiting else []
    readings = _not_among(new, standards)
    if not readings:
        return []
    profile = library.settings.profile
    predicted = np.array([trial.recipe.predicted for _, trial in waiting])
    expected, read = (
        to_lab(it, profile.main_light, profile.observer) for it in (predicted, on_bands(readings))
    )
    misses = delta_e(expected[None], read[:, None], profile.formula)
    clues = [
        [_clue(reading, *each, miss) for each, miss in zip(waiting, row, strict=True)]
        for reading, row in zip(readings, misses.tolist(), strict=True)
    ]
    # A file may hold each dip read in two ways, and the one that is like its standard is wanted.
    unlike = [[bool(it.reading and clashes(it.reading, r)) for it, _ in waiting] for r in readings]
    weights = np.array([[_CLUES.get(each, 0) for each in row] for row in clues])
    merit = np.where(weights > 0, weights - misses - 200 * np.array(unlike), 0)
    # It alone is offered, or the other could go under a second trial.
    best = merit.max(axis=1)
    for at, reading in enumerate(readings):
        rivals = (it for it in np.flatnonzero(best).tolist() if _are_twins(reading, readings[it]))
        if best[at] and any((best[it], at) > (best[at], it) for it in rivals):
            merit[at] = 0
    return [
        Filing(readings[at], *waiting[trial], clues[at][trial], float(misses[at, trial]))
        for at, trial in zip(*linear_sum_assignment(merit, maximize=True), strict=True)
        if merit[at, trial]
    ]


def filings_across(
    workspaces: Sequence[Workspace], readings: Sequence[Reading]
) -> list[tuple[Workspace, Filing]]:
    """A reading that would suit trials of several ranges goes where the evidence is best."""
    held = set().union(*(_held_by_trials(each.library, readings) for each in workspaces))
    filed = [it for each in workspaces for it in trials_holding(each.library, readings)]
    new = [it for it in readings if _key(it) not in held and not _trial_of_twin(it, filed)]
    found = [(each, filing) for each in workspaces for filing in filings_for(each.library, new)]
    found.sort(key=lambda it: _CLUES[it[1].clue] - it[1].miss)
    best = {id(filing.reading): (workspace, filing) for workspace, filing in found}
    return [best[id(each)] for each in new if id(each) in best]


def is_convincing(filing: Filing, library: Library, matcher: Matcher | None) -> bool:
    """Colour alone convinces only as near to the prediction as nine in ten such trials come.

    That goes for the curve too, since other colorants can give the colour but seldom the curve.
    Without models to say how near that is, it must be within the tolerance.
    """
    if filing.clue != _BY_COLOUR:
        return True
    profile, trial = library.settings.profile, filing.trial
    if matcher is None or not is_whole(library, trial):
        return filing.miss <= profile.tolerances[0]
    matcher, predicted = matcher.for_target(filing.target), trial.recipe.predicted
    assert predicted is not None
    # A trial that follows a measured one is predicted from it, and so more closely.
    corrector = corrector_for(matcher, library, filing.target)
    makings = replace(
        matcher.assessor.makings, proven=corrector.amounts[-1:] if corrector else None
    )
    likely = makings.likely_curves(in_todays_lots(matcher, library, trial)[None], predicted[None])
    misses = Standard.at_curve(predicted, profile).delta_e(likely[0])[:, 0]
    curves = np.vstack([on_bands([filing.reading]), likely[0]])
    gap, *gaps = np.linalg.norm(perceptual(curves) - perceptual(predicted), axis=1)
    return bool(filing.miss <= np.quantile(misses, 0.9) and gap <= np.quantile(gaps, 0.9))


def left_unfiled(
    library: Library, shades: Sequence[Reading | Colour], filed: Sequence[Filing]
) -> list[Reading | Colour]:
    """Less the readings that trials hold, and the copy of a standard that came with its dips.

    A trial holds one reading. If its dip was also read in another way, that becomes a batch.
    """
    readings = [it for it in shades if isinstance(it, Reading)]
    held, trials = _held_by_trials(library, readings), trials_holding(library, readings)
    standards = [each.target.reading for each in filed if each.target.reading]
    kept = {id(each) for each in _not_among(readings, standards) if _key(each) not in held}
    targets = targets_of(library, trials)

    def placed(reading: Reading) -> Reading:
        if not (trial := _trial_of_twin(reading, trials)):
            return reading
        target = targets[trial.target_id]
        return reading._replace(standard=(target.reading or target).name)

    return [
        placed(each) if isinstance(each, Reading) else each
        for each in shades
        if id(each) in kept or not isinstance(each, Reading)
    ]


def file_readings(library: Library, filings: Sequence[Filing]) -> Library:
    for each in filings:
        if find(library.trials, each.trial.id) is not each.trial:
            raise Outdated
        library = save_trial(library, replace(each.trial, reading=each.reading))
    return library


def _held_by_trials(library: Library, readings: Sequence[Reading]) -> set[tuple[str, bytes]]:
    return {_key(each.reading) for each in trials_holding(library, readings) if each.reading}


def _are_twins(one: Reading, other: Reading) -> bool:
    """Whether they are one dip, read in two ways, such as SCI and SCE."""
    return (one.name, one.standard) == (other.name, other.standard) and bool(clashes(one, other))


def _trial_of_twin(reading: Reading, trials: Sequence[Trial]) -> Trial | None:
    return next((it for it in trials if it.reading and _are_twins(reading, it.reading)), None)


def _key(reading: Reading) -> tuple[str, bytes]:
    return reading.name, reading.reflectance.tobytes()


def _not_among(readings: Sequence[Reading], others: Sequence[Reading]) -> list[Reading]:
    if not others:
        return list(readings)
    known, curves = on_bands(others), on_bands(readings)
    return [
        reading
        for reading, curve in zip(readings, curves, strict=True)
        if not (np.abs(known - curve).max(axis=1) < SAME_CURVE).any()
    ]


def _clue(reading: Reading, target: Target, trial: Trial, miss: float) -> str:
    names = [target.name, *([target.reading.name] if target.reading else [])]
    if _words(reading.name) == _words(trial_name(target, trial)):
        return "its name"
    if reading.standard:
        return "its standard" * (_words(reading.standard) in map(_words, names))
    if any(name and _words(name) in _words(reading.name) for name in (*names, target.number)):
        return "the shade’s name"
    return _BY_COLOUR * (miss <= NEAR)


def _words(name: str) -> str:
    """Such that "Navy 1" is in "navy_1 dip 2", but not in "Navy 12"."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return f" {' '.join(words) or name} "
