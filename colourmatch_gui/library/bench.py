"""How a recipe is weighed out and dyed, as a trial keeps it.

These fields are part of the file format, as those of `records` are.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Auxiliary:
    """Something that goes into every batch and is not a colorant."""

    name: str
    amount: float
    unit: str
    stock: float | None = None  # g/L, if it is dosed from a solution


@dataclass(frozen=True)
class StepTable:
    """An auxiliary whose amount goes by the depth of shade."""

    name: str
    unit: str
    amounts: tuple[float, ...]  # up to each of its process's depths, and then above the last
    stock: float | None = None


@dataclass(frozen=True)
class Process:
    """How a dyeing is run, in the lab or on a machine."""

    name: str
    liquor_ratio: float
    temperature: float  # °C
    minutes: float
    depths: tuple[float, ...]  # of all the colours together, in % owf, ascending
    tables: tuple[StepTable, ...]


@dataclass(frozen=True)
class Bench:
    """How recipes are weighed out."""

    batch: float | None = None  # in g or mL; None for the usual size
    balance: float = 0.01  # its last digit, in g
    pipette: float = 0.01  # in mL
    liquor_ratio: float = 10.0  # mL of bath for each gram of goods
    stocks: tuple[tuple[str, float], ...] = ()  # colorant ids, with their solutions' g/L
    auxiliaries: tuple[Auxiliary, ...] = ()
    dilute: bool = True  # an amount that is too small to measure
    allow_for_auxiliaries: bool = False  # make a mix stronger by as much as they dilute it
    process: Process | None = None  # that the liquor ratio and the auxiliaries came from


USUAL_BENCH = Bench()


@dataclass(frozen=True)
class AddedLine:
    """A line of a sheet of additions."""

    name: str
    quantity: float
    unit: str  # g or mL
    colorant_id: str | None = None
    strength: float = 1.0  # of a stock or dilution: the share that is the colorant itself
    form: str = ""  # such as "stock, 10 g/L"
    is_auxiliary: bool = False


@dataclass(frozen=True)
class Added:
    """What was added to an earlier trial's batch, and the batch that it made."""

    lines: tuple[AddedLine, ...]
    size: float  # in g or mL
    on_top: float = 0.0  # the auxiliaries that it holds besides
