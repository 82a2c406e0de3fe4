"""Dyeing processes: the liquor ratio, and salt and alkali by depth of shade."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Auxiliary, Bench, Process, StepTable
from colourmatch_gui.library.records import Library, Role, spelt_as
from colourmatch_gui.units import factor_between
from colourmatch_gui.weighing.doses import plain

# One maker's table for reactive dyes at 80 °C. Every range has its own, so these are a start.
_DEPTHS, _SALT, _SODA = (0.5, 1.0, 2.0, 4.0), (38, 53, 68, 91, 98), (6, 6, 6, 8, 8)


def _reactive(name: str, liquor_ratio: float, stock: float | None) -> Process:
    tables = StepTable("Salt", "g/L", _SALT, stock), StepTable("Soda ash", "g/L", _SODA, stock)
    return Process(name, liquor_ratio, 80, 60, _DEPTHS, tables)


USUAL = _reactive("Reactive, lab", 10, 200), _reactive("Reactive, machine", 8, None)


def processes_of(library: Library) -> tuple[Process, ...]:
    return USUAL if library.settings.processes is None else library.settings.processes


def process_named(library: Library, name: str) -> Process:
    named = {each.name: each for each in processes_of(library)}
    if (name := spelt_as(named, name)) not in named:
        raise UserError(f"There is no process called “{name}”; there are {'; '.join(named)}")
    return named[name]


def depth_of(library: Library, amounts: Floats) -> float:
    """All the colours together, in % owf."""
    colours = [each.role is Role.COLOUR for each in library.colorants]
    unit = library.settings.unit
    factor = factor_between(unit, "% owf") or factor_between(unit, "%")
    if factor is None:
        raise UserError(f"A process goes by the depth on the goods, which {unit} does not give")
    return round(float(amounts[colours].sum()) * factor, 9)


def run_as(bench: Bench, process: Process, depth: float) -> Bench:
    """The bench with that process's liquor ratio, and its auxiliaries for this depth."""
    step = bisect_left(process.depths, depth)
    auxiliaries = tuple(
        Auxiliary(each.name, each.amounts[step], each.unit, each.stock)
        for each in process.tables
        if each.amounts[step]
    )
    return replace(
        bench, process=process, liquor_ratio=process.liquor_ratio, auxiliaries=auxiliaries
    )


def for_recipe(library: Library, bench: Bench, amounts: Floats) -> Bench:
    """A bench that was last used with a process follows today's table, at this recipe's depth."""
    if bench.process is None:
        return bench
    named = (each for each in processes_of(library) if each.name == bench.process.name)
    if process := next(named, None):
        return run_as(bench, process, depth_of(library, amounts))
    return replace(bench, process=None, auxiliaries=())


def in_words(process: Process) -> str:
    return f"{process.name}: {plain(process.temperature)} °C for {plain(process.minutes)} min"


def save_processes(library: Library, processes: tuple[Process, ...]) -> Library:
    """Trials keep the process that they were made by."""
    names = [each.name.casefold() for each in processes]
    if not all(names) or len(set(names)) < len(names):
        raise UserError("Each process needs a name of its own")
    for process in processes:
        if not all(low < high for low, high in pairwise((0, *process.depths))):
            raise UserError(f"{process.name}: the depths must be above zero, and must rise")
        if process.liquor_ratio <= 0:
            raise UserError(f"{process.name}: the liquor ratio must be above zero")
        for table in process.tables:
            if not table.name or min(table.amounts) < 0 or (table.stock or 0) < 0:
                raise UserError(
                    f"{process.name}: an auxiliary needs a name, and no negative amount"
                )
    return replace(library, settings=replace(library.settings, processes=processes))
