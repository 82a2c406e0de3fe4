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
from colourmatch_gui.library.teaching import targets_of, trial_name
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.libraries.workspace import Outdated, Workspace
from colourmatch_gui.workflows.quality.comparison import clashes
from colourmatch_gui.workflows.shades.book import SAME_CURVE
from colourmatch_gui.workflows.shades.trials import save_trial

# ΔE from a trial's prediction. Few first dips miss by more, so an unnamed reading is another shade.
NEAR = 5.0
# Each kind of evidence outweighs any of the next, and colour settles the rest.
_CLUES = {"its name": 3e4, "its standard": 2e4, "the shade’s name": 1e4, "its colour": 1e3}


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
    new = [each for each in readings if _key(each) not in held] if waiting else []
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
    return [
        Filing(readings[at], *waiting[trial], clues[at][trial], float(misses[at, trial]))
        for at, trial in zip(*linear_sum_assignment(merit, maximize=True), strict=True)
        if clues[at][trial]
    ]


def filings_across(
    workspaces: Sequence[Workspace], readings: Sequence[Reading]
) -> list[tuple[Workspace, Filing]]:
    """A reading that would suit trials of several ranges goes where the evidence is best."""
    held = set().union(*(_held_by_trials(each.library, readings) for each in workspaces))
    new = [each for each in readings if _key(each) not in held]
    found = [(each, filing) for each in workspaces for filing in filings_for(each.library, new)]
    found.sort(key=lambda it: _CLUES[it[1].clue] - it[1].miss)
    best = {id(filing.reading): (workspace, filing) for workspace, filing in found}
    return [best[id(each)] for each in new if id(each) in best]


def left_unfiled(
    library: Library, shades: Sequence[Reading | Colour], filed: Sequence[Filing]
) -> list[Reading | Colour]:
    """Less the readings that trials hold, and the copy of a standard that came with its dips."""
    held = _held_by_trials(library, [it for it in shades if isinstance(it, Reading)])
    readings = [it for it in shades if isinstance(it, Reading) and _key(it) not in held]
    standards = [each.target.reading for each in filed if each.target.reading]
    # A dip that was read in two ways is one dip.
    twins = {(each.reading.name, each.reading.standard): each.reading for each in filed}
    kept = {
        id(each)
        for each in _not_among(readings, standards)
        if not clashes(each, twins.get((each.name, each.standard), each))
    }
    return [each for each in shades if id(each) in kept or not isinstance(each, Reading)]


def file_readings(library: Library, filings: Sequence[Filing]) -> Library:
    for each in filings:
        if find(library.trials, each.trial.id) is not each.trial:
            raise Outdated
        library = save_trial(library, replace(each.trial, reading=each.reading))
    return library


def _held_by_trials(library: Library, readings: Sequence[Reading]) -> set[tuple[str, bytes]]:
    return {_key(each.reading) for each in trials_holding(library, readings) if each.reading}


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
    return "its colour" * (miss <= NEAR)


def _words(name: str) -> str:
    """Such that "Navy 1" is in "navy_1 dip 2", but not in "Navy 12"."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return f" {' '.join(words) or name} "
