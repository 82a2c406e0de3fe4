"""Curves as a file gives them, and the checks that every format passes to become readings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Floats, runs_of
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.labels import (
    DOUBTFUL,
    MAYBE_REFLECTANCE,
    REFLECTANCES,
    UNLABELLED,
    Label,
    Quantity,
)
from colourmatch_gui.formats.limits import check_curves
from colourmatch_gui.formats.options import Ambiguous, Choice, NoSpectra, ReadOptions
from colourmatch_gui.formats.scale import divisors, fades_like_absorbance, levels
from colourmatch_gui.formats.sheets.cells import quoted
from colourmatch_gui.spectra.bands import BANDS, MUST_COVER, coverage_fault
from colourmatch_gui.spectra.reading import Reading

_NAMED_ABSORBANCE = re.compile(
    r"(?i:absorban|kubelka|k.?over.?s)|(?<![A-Za-z])([Aa]bs|(?i:k[-_ ]?s))(?![A-Za-z])"
)
_CLIFF = 0.01  # of the curve's peak


@dataclass(eq=False, slots=True)
class Curve:
    """As its file has it: in any unit and order of wavelengths, with NaN for a missing value."""

    reading: Reading
    label: Label
    place: str  # in the file
    table: object = None  # curves from one table share a scale
    filled: bool = True  # it has at least one value
    fault: str = ""  # why it cannot be read
    is_standard: bool = False  # its file says so

    @property
    def item(self) -> str:
        return f"{self.place} {quoted(self.reading.name)}" if self.reading.name else self.place

    @property
    def blame(self) -> str:
        return f"{self.place}: {quoted(self.reading.name) if self.reading.name else 'the curve'}"


def readings_of(
    curves: Sequence[Curve], options: ReadOptions, stem: str, account: Account
) -> dict[Curve, Reading]:
    """In the file's order. A curve that has none is either empty or in the account."""
    check_curves(len(curves))
    present = {curve.label.quantity for curve in curves if curve.filled}
    wanted = _wanted(present, options, stem) if present else set()
    sharing_a_scale = defaultdict(list)
    for curve in curves:
        if curve.filled and curve.label.quantity not in wanted:
            account.unused(curve.item, curve.label.quantity)
        elif curve.fault:
            account.fault(curve.fault)
        elif curve.filled:
            sharing_a_scale[curve.table, curve.label].append(curve)
    found: dict[Curve, Reading] = {}
    for group in sharing_a_scale.values():
        found.update(_in_fractions(group, options, account))
    if not found:
        account.refuse_faults()
        raise NoSpectra("has wavelengths, but no spectra under them")
    readings = {curve: found[curve] for curve in curves if curve in found}
    for count, (curve, reading) in enumerate(readings.items(), 1):
        if not reading.name:
            readings[curve] = reading._replace(name=f"{stem} {count}" if len(found) > 1 else stem)
    return readings


def _in_fractions(
    curves: Sequence[Curve], options: ReadOptions, account: Account
) -> Iterator[tuple[Curve, Reading]]:
    label = curves[0].label
    if not (blocks := list(_blocks(curves, account))):
        return
    curves = [curve for alike, _, _ in blocks for curve in alike]
    level = np.concatenate([levels(axis, values) for _, axis, values in blocks])
    names = [curve.reading.name for curve in curves]
    units = divisors(level, label.scale, options, names, lambda at: curves[at].blame, account)
    if label == UNLABELLED and not options.as_reflectance and fades_like_absorbance(level, units):
        raise _question("shaped like absorbance or K/S, with nothing left at 700 nm", options)
    measured = ((axis, row) for _, axis, values in blocks for row in values)
    for curve, (axis, row), unit in zip(curves, measured, units.tolist(), strict=True):
        if unit:
            yield curve, Reading(curve.reading.name, axis, row / unit, *curve.reading[3:])


def _blocks(
    curves: Sequence[Curve], account: Account
) -> Iterator[tuple[list[Curve], Floats, Floats]]:
    """Curves that were measured at the same wavelengths, those in order, and the values there."""
    by_axis = defaultdict(list)
    for curve in curves:
        by_axis[curve.reading.wavelengths.tobytes()].append(curve)
    for alike in by_axis.values():
        # A wavelength can come twice where an instrument changes detector.
        axis, firsts = np.unique(alike[0].reading.wavelengths, return_index=True)
        stated = np.array([curve.reading.reflectance for curve in alike])[:, firsts]
        values = _without_fillers(axis, stated)
        known = np.isfinite(values)
        dropped = np.isfinite(stated) & ~known
        for row in np.flatnonzero(dropped.any(axis=1)).tolist():
            where = f"{alike[row].item} at {', '.join(f'{nm:g}' for nm in axis[dropped[row]])} nm"
            account.unused(where, "0 or -999 in place of a measurement")
        by_gaps = defaultdict(list)
        for row, flags in enumerate(known):
            by_gaps[flags.tobytes()].append(row)
        for rows in by_gaps.values():
            bands, same = known[rows[0]], [alike[row] for row in rows]
            if fault := coverage_fault(axis[bands]):
                for curve in same:
                    account.fault(f"{curve.blame} {fault}")
            else:
                yield same, axis[bands], values[np.ix_(rows, bands)]


def _without_fillers(wavelengths: Floats, stated: Floats) -> Floats:
    """Exports put 0 or -999 where they have no value. Believed, it would spoil the colour."""
    if len(wavelengths) < 3 or not (stated <= 0).any():
        return stated
    values = _unpadded(wavelengths, stated)
    visible = wavelengths == wavelengths.clip(*BANDS[[0, -1]])
    fillers = ((values == 0) | (values <= -99)) & visible
    for row in np.flatnonzero(fillers.any(axis=1)):
        curve = values[row]
        for run in runs_of(fillers[row]):
            # A real curve that touches nought is close to it on either side.
            inside, beside = run.start > 0 and run.stop < len(curve), [run.start - 1, run.stop]
            if inside and curve[beside].min() > _CLIFF * np.nanmax(curve[visible]):
                curve[run] = np.nan
    return values


def _unpadded(wavelengths: Floats, stated: Floats) -> Floats:
    """Where an instrument's range ends inside the visible, exports fill the rest with 0 or -999."""
    values, rows = stated.copy(), np.arange(len(stated))
    for nm, inwards in ((wavelengths, values), (wavelengths[::-1], values[:, ::-1])):
        padding = np.logical_and.accumulate(inwards == inwards[:, :1].clip(max=0), axis=1)
        first = padding.sum(axis=1).clip(1, len(nm) - 2)
        # A real curve slopes down to nothing; padding ends in a cliff.
        cliff = abs(inwards[rows, first + 1] - inwards[rows, first]) < inwards[rows, first] / 2
        fringe = (nm == nm.clip(*BANDS[[0, -1]])) & (nm != nm.clip(*MUST_COVER))
        padded = cliff & fringe[first - 1] & ((first > 1) | (inwards[:, 0] <= -1))
        inwards[padding & padded[:, None]] = np.nan
    return values


def _wanted(present: set[Quantity], options: ReadOptions, stem: str) -> set[Quantity]:
    """The quantities to read. Beside reflectance, the others are passed over."""
    if options.as_reflectance and present & MAYBE_REFLECTANCE:
        return MAYBE_REFLECTANCE
    if present == {Quantity.UNSTATED} and _NAMED_ABSORBANCE.search(stem):
        doubt = "named as absorbance or K/S"
    elif present & REFLECTANCES:
        return REFLECTANCES
    elif present & DOUBTFUL:
        doubt = f"labelled {min(present & DOUBTFUL)}"
    else:
        held = next(each for each in Quantity if each in present)
        raise UserError(f"holds {held}, not reflectance; export the measurement as %R")
    raise _question(doubt, options)


def _question(doubt: str, options: ReadOptions) -> Ambiguous:
    return Ambiguous(
        f"is {doubt}; if it is really reflectance, use --as-reflectance",
        f"These curves are {doubt}. Were they really measured in reflectance?",
        (Choice("Read as reflectance", replace(options, as_reflectance=True)),),
    )
