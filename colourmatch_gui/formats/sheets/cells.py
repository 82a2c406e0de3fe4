"""What the text of one cell means."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from unicodedata import normalize

import numpy as np

from colourmatch_gui.arrays import Floats

DIGITS = r"[-+−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(rf"\s*'?({DIGITS})\s*(?:%|nm)?\s*")
_NONE = re.compile(r"[-–—]*|nil|\(?none\)?", re.IGNORECASE)
_MISSING = re.compile(rf"{_NONE.pattern}|#?n/?a|n\.a\.|nan|null|[-+]?inf(inity)?", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2\d\d")
# Spreadsheets run text that starts like this as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[-=+@]")


def number(cell: str) -> float:
    """The number shown, with a decimal point or comma, or NaN. "0.5%" is 0.5."""
    if not 0 < len(cell) < 64 or "_" in cell:
        return math.nan
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        shown = _NUMBER.fullmatch(normalize("NFKC", cell))
        value = float(shown[1].replace(",", ".").replace("−", "-")) if shown else math.nan
    return value if abs(value) < 1e100 else math.nan


def numbers(cells: Sequence[str]) -> Floats:
    """The `number` of each cell. It is several times quicker where all are plain numbers."""
    with suppress(ValueError):
        values = np.fromiter(map(float, cells), float, len(cells))
        if (abs(values) < 1e100).all() and "_" not in "".join(cells):
            return values
    return np.array(list(map(number, cells)))


def is_number(cell: str) -> bool:
    return math.isfinite(number(cell))


def is_none(cell: str) -> bool:
    """Whether it says that there is none, rather than that the figure is not known."""
    return bool(_NONE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_cut_short(cells: Sequence[str]) -> bool:
    """Whether the last of these numbers lacks decimals that all the others are written with."""
    *others, last = (len(re.sub(r"^[^.,]*.?", "", cell.strip())) for cell in cells)
    return len(others) > 13 and len(set(others)) == 1 and last < others[0] - 1


def folded(name: str) -> str:
    """The same for every way of typing one name."""
    return " ".join(normalize("NFKC", name).casefold().split()).rstrip(".")


def quoted(text: str) -> str:
    """A file's own words, short enough for a one-line message."""
    plain = " ".join("".join(c if c.isprintable() else " " for c in text[:200]).split())
    return f"“{plain[:60]}…”" if len(plain) > 60 else f"“{plain}”"


def dates(cells: Sequence[str]) -> list[datetime | None]:
    """Clock times. 04/10/2024 is left unknown unless its column shows which part is the day."""
    distinct = set(cells)
    parts = [found for cell in distinct if (found := _DAY_AND_MONTH.search(cell))]
    day_first = any(int(part[1]) > 12 or part[2] == "." for part in parts)
    settled = day_first != any(int(part[3]) > 12 for part in parts)
    parsed = {cell: _date(cell, day_first, settled) for cell in distinct}
    return [parsed[cell] for cell in cells]


def _date(cell: str, day_first: bool, settled: bool) -> datetime | None:
    if 25_000 < (days := number(cell)) < 75_000:  # a spreadsheet's count of days
        return datetime(1899, 12, 30) + timedelta(seconds=round(days * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    part = _DAY_AND_MONTH.search(cell)
    if part and not settled and int(part[1]) != int(part[3]):
        return None
    if not part and not re.search(r"\d{4}[-/.]\d+[-/.]\d|[A-Za-z]{3}.*\d{4}", cell[:80]):
        return None
    from dateutil.parser import parse

    with suppress(ValueError, ArithmeticError):
        return parse(cell[:80].split("GMT")[0], dayfirst=bool(part) and day_first, ignoretz=True)
    return None
