"""The part of a table that describes its samples: names, conditions, amounts, colour values."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.formats.labels import Label
from colourmatch_gui.formats.options import FieldRole, Layout
from colourmatch_gui.formats.sheets.cells import is_missing, is_number
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables import headings as known

MOST_TITLES = 120
NO_NAMES = {"", "-", "------"}


class SourceSheet(NamedTuple):
    """A grid to find tables on, with whatever is known of it from elsewhere."""

    grid: Grid
    keywords: Sequence[str] = ()  # of a CGATS file, which stand for titles
    label: Label | None = None  # that they give
    layout: Layout = Layout()
    colorants: Sequence[str] = ()

    @property
    def header(self) -> int | None:
        """The grid's row that the user chose, or -1 if they said that there is none."""
        return None if self.layout.header is None else self.grid.row_at(self.layout.header)

    def titles_above(self, row: int, start: int = 0) -> list[str]:
        """Nearest first."""
        rows = range(row - 1, max(start, row - MOST_TITLES) - 1, -1)
        lines = [self.grid.text(above)[:300] for above in rows]
        return [*lines, *self.keywords, *filter(None, [self.grid.sheet])]


@dataclass(frozen=True)
class Records:
    """Samples and their fields, whichever way round the sheet has them."""

    grid: Grid
    samples: Sequence[int]  # rows of the grid, or columns if `sideways`
    headings: dict[int, str]  # by column of the grid, or by row if `sideways`
    titles: Sequence[str] = ()  # the lines above the table, nearest first
    sideways: bool = False
    header: int = 0  # the last row above the values
    # `with_roles` fills these in. Where several fields name the samples, the best comes first.
    roles: dict[int, FieldRole] = field(default_factory=dict)
    chosen: Collection[int] = ()  # the fields whose roles the user gave
    _cells: dict[int, list[str]] = field(default_factory=dict)

    def cells(self, at: int) -> list[str]:
        if at not in self._cells:
            fields = [each for each in {at, *self.headings} if each not in self._cells]
            places = np.ix_(fields, self.samples)
            cells = iter(self.grid.cells(*(places if self.sideways else places[::-1])))
            self._cells.update({each: list(islice(cells, len(self.samples))) for each in fields})
        return self._cells[at]

    def figures(self, at: int) -> Floats:
        """The number in each cell of a field, or nought."""
        values = self.grid.values.T if self.sideways else self.grid.values
        return np.nan_to_num(values[self.samples, at])

    def place(self, sample: int, at: int) -> str:
        return self.grid.place(at if self.sideways else self.samples[sample])

    def find(self, kind: re.Pattern[str]) -> list[int]:
        return [at for at, heading in self.headings.items() if kind.match(known.plain(heading))]

    def having(self, role: FieldRole) -> list[int]:
        return [at for at, each in self.roles.items() if each is role]

    def stated(self, role: FieldRole) -> list[str]:
        """The cells of the first field in this role, or none."""
        return self._first_of(self.having(role))

    def condition(self, kind: re.Pattern[str]) -> list[str]:
        """The cells of the first condition that is headed so, or none."""
        return self._first_of([at for at in self.find(kind) if self.is_condition(at)])

    def is_condition(self, at: int) -> bool:
        return self.roles.get(at) is FieldRole.CONDITION

    def _first_of(self, fields: list[int]) -> list[str]:
        return ["" if is_missing(cell) else cell for at in fields[:1] for cell in self.cells(at)]

    def is_words(self, at: int) -> bool:
        cells = [cell for cell in self.cells(at)[:50] if not is_missing(cell)]
        amounts = sum(
            bool(re.fullmatch(r"[-−]?[\d.,]+ ?(%.*|\w*/\w+|m?[gl]|kg)?", c[:60])) for c in cells
        )
        return amounts < len(cells) / 2

    def is_specular_flag(self, at: int) -> bool:
        """Konica Minolta puts SCI and SCE under whatever heading is to hand."""
        flagged = re.fullmatch(r"(?i)SC[IE]|(SP|RS)(IN|EX)", self.cells(at)[0])
        return bool(flagged) and not known.NAMES[0].match(known.plain(self.headings[at]))

    @cached_property
    def names(self) -> list[str]:
        """Empty for a sample that has none."""
        names = [""] * len(self.samples)
        flagged = any(map(self.is_specular_flag, self.having(FieldRole.CONDITION)))
        for at in self.having(FieldRole.NAME):
            cells, above = self.cells(at), ""
            if flagged:  # SCE may be unnamed under its SCI
                cells = [above := cell or above for cell in cells]
            # A dash stands for "no name" only where the whole column has none.
            unused = NO_NAMES.issuperset(names)
            names = [b if b and (unused or not a) else a for a, b in zip(names, cells, strict=True)]
        return names


def plain_records(sheet: SourceSheet) -> Records | None:
    """A table without wavelengths."""
    grid, header = sheet.grid, sheet.header
    if header is None:
        header = 0 if sheet.label else _likely_header(grid)
    if header is None:
        return None
    headings = grid.row(header)
    repeated = grid.lines[header] if header >= 0 else None
    samples = [at for at in range(header + 1, len(grid)) if grid.lines[at] != repeated]
    if not samples:
        return None
    titles = sheet.titles_above(header)
    return Records(grid, samples, dict(enumerate(headings)), titles, header=header)


def _likely_header(grid: Grid) -> int | None:
    """The first of the rows with the most words that has figures under it."""
    rows = [grid.row(at) for at in range(min(len(grid), 60))]
    words = [
        # A line such as "Customer:, Acme, Order:, 12" is a title, however many words it has.
        0
        if row[0].endswith(":") and not "".join(row[1:2]).endswith(":")
        else (not is_number(row[0]))
        + sum(not (is_number(cell) or is_missing(cell)) for cell in row[1:])
        for row in rows
    ]
    followed = [
        at
        for at in range(len(rows) - 1)
        if any(re.search(r"\d", "".join(row)) for row in rows[at + 1 : at + 4])
        # A dye may be known by a number, but not by 0.05.
        and sum(is_number(cell) and not cell.isdigit() for cell in rows[at])
        <= max(words[at] - 1, 0)
    ]
    return max(
        followed,
        key=lambda at: (words[at], any(map(known.describes_sample, filter(None, rows[at])))),
        default=None,
    )
