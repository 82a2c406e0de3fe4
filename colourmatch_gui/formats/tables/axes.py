"""Telling a run of wavelengths from other numbers."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats, runs_of
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sheets.cells import quoted
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.spectra.bands import coverage_fault

FEWEST = 7
SHORTEST, LONGEST = 100, 30_000  # nm


def in_nanometres(micrometres: Floats) -> Floats:
    return np.asarray(np.round(micrometres.clip(0, LONGEST) * 1000, 6))


def is_visible(axis: Floats) -> bool:
    return coverage_fault(np.unique(axis)) is None


def is_steady(axis: Floats) -> bool:
    """A rising curve in fractions looks like wavelengths in micrometres, but for its steps."""
    steps = np.diff(axis)
    usual = np.median(steps)
    alike = np.abs(steps - usual) < 0.35 * abs(usual)
    return bool(len(axis) > 13 and alike.mean() > 0.9 and (steps * usual > 0).all())


def is_axis(numbers: Floats, labelled: bool, shuffled: bool = False) -> bool:
    """Whether these can be wavelengths, perhaps repeated for one sample after another."""
    distinct = np.unique(numbers)
    if len(distinct) < FEWEST or distinct[0] < SHORTEST or distinct[-1] > LONGEST:
        return False
    if labelled:
        return True
    steps, gaps = np.diff(numbers), np.diff(distinct)
    even = np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.3) > 0.8
    if max(np.mean(steps >= 0), np.mean(steps <= 0)) < 0.85:
        return bool(shuffled and even and is_visible(distinct))
    return bool(even or is_visible(distinct))


class Axis(NamedTuple):
    column: int
    rows: range
    wavelengths: Floats
    labelled: bool
    stated: bool = True  # by the sheet; if not, `column` is only the one before the curves


def column_axes(grid: Grid, chosen: Mapping[int, FieldRole]) -> list[Axis]:
    """The columns of plain numbers that are wavelengths in nanometres."""
    large = np.flatnonzero(grid.values >= 300) % grid.width
    columns = np.flatnonzero(np.bincount(large) >= FEWEST).tolist()
    heads: dict[int, list[str]] = {}
    columns = [at for at in columns if _may_be_axis(chosen, at)]
    axes = [
        axis
        for at in columns
        for axis in _axes_in(grid, at, grid.values[:, at], heads, at in chosen)
    ]
    # Sample numbers and detector counts can pass for wavelengths, but not beside better ones.
    visible = [axis for axis in axes if is_visible(axis.wavelengths)] or axes[:1]
    labelled = {axis.rows.start for axis in axes if axis.labelled}
    return [
        axis
        for axis in axes
        if axis.labelled or (axis.rows.start not in labelled and any(axis is v for v in visible))
    ]


def _may_be_axis(chosen: Mapping[int, FieldRole], column: int) -> bool:
    """Any other role that is given to the first column is that of a row which it heads."""
    role = chosen.get(column, FieldRole.WAVELENGTH)
    if column == 0:
        return role not in (FieldRole.IGNORE, FieldRole.CURVE)
    return role is FieldRole.WAVELENGTH


def unusual_axes(grid: Grid, chosen: Mapping[int, FieldRole]) -> list[Axis]:
    """Wavelengths in one of the first columns, in micrometres or with words, as in "R400"."""
    for at in (at for at in range(min(grid.width, 3)) if _may_be_axis(chosen, at)):
        numbers = grid.values[:, at]
        if np.isfinite(numbers).sum() >= FEWEST:
            numbers = in_nanometres(numbers)
        else:
            cells = grid.cells(range(min(len(grid), 5000)), at)
            numbers = np.array([known.band_in(cell)[0] for cell in cells])
        found = (
            each for each in _axes_in(grid, at, numbers, {}, False) if is_visible(each.wavelengths)
        )
        if axes := [each for each in found if each.labelled or is_steady(each.wavelengths)]:
            return axes
    return []


def _axes_in(
    grid: Grid, column: int, numbers: Floats, heads: dict[int, list[str]], chosen: bool
) -> Iterator[Axis]:
    for run in runs_of(numbers == numbers.clip(SHORTEST, LONGEST)):
        start, stop = run.start, run.stop
        if stop - start < FEWEST or (start and 0 < numbers[start - 1] == numbers[start] - 1):
            continue
        above = range(start - 1, max(start - 3, -1), -1)
        heads.update({row: grid.row(row) for row in above if row not in heads})
        words = [known.plain(heads[row][column]) for row in above]
        labelled = chosen or any(known.WAVELENGTH.match(word) for word in words)
        axis = numbers[start:stop]
        if not is_axis(axis, labelled):
            continue
        if not labelled and words and words[0]:
            named = any(kind.match(words[0]) for kind in known.NAMES)
            among_others = not is_visible(axis) and sum(map(bool, heads[start - 1])) > 2
            if among_others or (named and np.ptp(axis) < 2 * len(axis)):
                continue
        _check_unbroken(grid, column, numbers, start, stop)
        yield Axis(column, run, axis, labelled)


def _check_unbroken(grid: Grid, column: int, numbers: Floats, start: int, stop: int) -> None:
    """A mistyped wavelength would otherwise end the curve without a word."""
    for edge, out in ((start, -1), (stop - 1, 1)):
        odd, beyond, step = edge + out, edge + 2 * out, numbers[edge] - numbers[edge - out]
        if (
            step
            and 0 <= beyond < len(numbers)
            and 0.5 < (numbers[beyond] - numbers[edge]) / step < 3
        ):
            cell = quoted(grid.row(odd)[column])
            raise UserError(f"{grid.place(odd)}: {cell} is not a wavelength")
