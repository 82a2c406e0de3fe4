"""The ways to find targets and trials without reading the whole book.

A file holds each record's keys, so a change to them is a change of format.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from colourmatch_gui.library.lists import keys_in, under
from colourmatch_gui.library.records import BY_SUBSTRATE, BY_TARGET, Library, Status, Target, Trial
from colourmatch_gui.library.shelf import Lookup
from colourmatch_gui.spectra.reading import Reading

# The states of a trial, of which it may have several.
WAITING, MEASURED_IN_LAB, LOT, WITHDRAWN = "waiting", "measured", "lot", "withdrawn"


def awaits_reading(trial: Trial) -> bool:
    return trial.reading is None and trial.status in (Status.OPEN, Status.SUBMITTED)


def curve_key(reading: Reading) -> str:
    """Other curves may share it by chance."""
    return f"{zlib.crc32(reading.reflectance.tobytes()):x}"


def _names(target: Target) -> Iterator[str]:
    reading = target.reading
    names = target.name, target.number, *((reading.name, reading.standard) if reading else ())
    return map(str.casefold, names)


def _states(trial: Trial) -> list[str]:
    holds = {
        WAITING: awaits_reading(trial),
        MEASURED_IN_LAB: trial.reading and not trial.bulk,
        LOT: trial.bulk,
        WITHDRAWN: trial.version and trial.status is not Status.APPROVED,
    }
    return [state for state, held in holds.items() if held]


BY_NAME = Lookup[Target]("name", _names)
BY_CUSTOMER = Lookup[Target]("customer", lambda target: [target.customer])
BY_STATE = Lookup[Trial]("state", _states)
BY_CURVE = Lookup[Trial]("curve", lambda it: [curve_key(it.reading)] if it.reading else [])
BY_DYE_LOT = Lookup[Trial]("dye lot", lambda it: (f"{k} {n}" for k, n in it.lot_numbers.items()))

LOOKUPS: dict[str, tuple[Lookup[Any], ...]] = {
    "targets": (BY_NAME, BY_CUSTOMER),
    "trials": (BY_TARGET, BY_SUBSTRATE, BY_STATE, BY_CURVE, BY_DYE_LOT),
}


def dye_lots_in_trials(library: Library, colorant_id: str) -> list[int]:
    lots = (each.rpartition(" ") for each in keys_in(library.trials, BY_DYE_LOT))
    return [int(number) for key, _, number in lots if key == colorant_id]


def named(library: Library, *names: str) -> list[Target]:
    """All that have one as their name, their number, or their reading's or standard's name."""
    return under(library.targets, BY_NAME, *map(str.casefold, names))


def kin_of(library: Library, targets: Iterable[Target]) -> list[Target]:
    """All that could be one of these, or its standard, batch or namesake."""
    return named(library, *(name for each in targets for name in _names(each)))


def trials_holding(library: Library, readings: Iterable[Reading]) -> list[Trial]:
    """All that could hold one of these curves."""
    return under(library.trials, BY_CURVE, *map(curve_key, readings))
