"""A sheet of cells, from text or from a workbook, with all its numbers in one array."""

import csv
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby, product, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.formats.limits import (
    MOST_CELLS,
    MOST_CURVES,
    MOST_LINES,
    check_curves,
    check_limit,
)
from colourmatch_gui.formats.sheets.cells import (
    FORMULA,
    is_cut_short,
    is_missing,
    is_number,
    numbers,
    quoted,
)

_BORDER = "\x03"  # between the cells of a row, which take a tenth of the memory when joined
_ROWS_AT_ONCE = 250
_MOST_HEADINGS = 200  # rows that are as wide as a curve, but are titles or headings
FEWEST_BANDS = 14


class Grid:
    """Rows are counted without the blank ones; `place` names one as the user sees it."""

    def __init__(self, rows: Iterable[tuple[int, Sequence[str]]], sheet: str = "") -> None:
        """Each row comes with its line, counted from 0."""
        self.sheet = sheet
        self.spaced = False  # cells were told apart by spaces, so headings may be split up
        self._is_text = self._ends_abruptly = False
        self._on_sheet = f"sheet {quoted(sheet)}, " if sheet else ""
        joined = ((line, _BORDER.join(cells)) for line, cells in rows)
        filled = {line: text for line, text in joined if text.lstrip(_BORDER + " \t")}
        self._kept, self.lines = list(filled), list(filled.values())
        self.widths = np.array([text.count(_BORDER) + 1 for text in self.lines], int)
        self.width = int(self.widths.max(initial=0))
        check_curves(int(np.count_nonzero(self.widths >= FEWEST_BANDS)) - _MOST_HEADINGS)
        check_curves(self.width // 2)
        check_limit(self.width * len(self), MOST_CELLS, "cells")

    @classmethod
    def of_text(cls, text: str, sheet: str = "") -> "Grid":
        lines = text.replace(_BORDER, " ").split("\n", MOST_LINES)
        check_limit(len(lines), MOST_LINES, "lines")
        separator = _separator(lines)
        if len(lines) > MOST_CURVES * 7:  # a long list has 500 nm once for each curve
            ends = product((separator, "\n"), (separator, f".0{separator}"))
            check_curves(max(text.count("500".join(around)) for around in ends))
        check_limit(max(map(len, lines)), MOST_CELLS, "characters in one line")
        rows = _spaced_rows(lines) if separator == " " else _rows(lines, separator)
        if separator != " " and '"' not in text:  # then no row need be split and joined again
            rows = ([line.replace(separator, _BORDER)] for line in lines)
        grid = cls(enumerate(rows), sheet)
        grid.spaced, grid._is_text = separator == " ", not sheet
        grid._ends_abruptly = not sheet and bool(lines[-1])
        return grid

    def __len__(self) -> int:
        return len(self.lines)

    def line(self, row: int) -> int:
        return self._kept[row] + 1

    def row_at(self, line: int) -> int:
        """The last row at or above this line, or -1."""
        return bisect(self._kept, line - 1) - 1

    def place(self, row: int) -> str:
        return f"{self._on_sheet}{'row' if self.sheet else 'line'} {self.line(max(row, 0))}"

    def column_place(self, column: int) -> str:
        return f"{self._on_sheet}column {column_letters(column)}"

    def row(self, row: int) -> list[str]:
        """Row -1, above the first, is empty."""
        return list(map(self._cleaned, self._split(row, self.width)))

    def text(self, row: int) -> str:
        return " ".join(filter(None, self.row(row)))

    def cells(self, rows: ArrayLike, columns: ArrayLike) -> list[str]:
        """The cell for each pair of a row and a column. NumPy's rules pair them."""
        down, across = (each.ravel().tolist() for each in np.broadcast_arrays(rows, columns))
        order = sorted(range(len(down)), key=down.__getitem__)
        found, width = [""] * len(down), max(across, default=0) + 1
        for row, places in groupby(order, down.__getitem__):
            cells = self._split(row, width)
            for at in places:
                found[at] = self._cleaned(cells[across[at]])
        return found

    def _split(self, row: int, width: int) -> list[str]:
        """At least so many cells. Any beyond them stay joined."""
        cells = self.lines[row].split(_BORDER, width) if row >= 0 else []
        return cells + [""] * (width - len(cells))

    def _cleaned(self, cell: str) -> str:
        guarded = self._is_text and cell.startswith("'") and FORMULA.match(cell)
        return (cell[1:] if guarded else cell).strip()

    @cached_property
    def values(self) -> Floats:
        """The number in each cell, or NaN. Some words in a column slow only the rows near them."""
        values = np.full((len(self), self.width), np.nan)
        for top in range(0, len(self), _ROWS_AT_ONCE):
            lines = self.lines[top : top + _ROWS_AT_ONCE]
            rows = (line.replace(",", ".").split(_BORDER) for line in lines)
            for at, cells in enumerate(zip_longest(*rows, fillvalue="")):
                values[top : top + _ROWS_AT_ONCE, at] = numbers(cells)
        return values

    def curves(self, rows: Indices, columns: Indices) -> tuple[Floats, dict[int, str]]:
        """The numbers in these cells, (curves, bands), and the first fault of each bad curve."""
        values, faults = np.where(rows < 0, np.nan, self.values[rows, columns]), dict[int, str]()
        gaps = np.isnan(values) & (rows >= 0)
        cells = self.cells(rows[gaps], columns[gaps])
        for at, row, cell in zip(gaps.nonzero()[0].tolist(), rows[gaps], cells, strict=True):
            if cell and not is_missing(cell):
                faults.setdefault(at, f"{self.place(row)}: {quoted(cell)} is not a number")
        last = (rows == len(self) - 1) & (columns == self.widths[-1] - 1) & ~gaps
        if self._ends_abruptly and last.any():
            others = (rows >= 0) & ~last
            cells = self.cells(rows[others][-200:], columns[others][-200:])
            if is_cut_short([*cells, *self.cells(rows[last], columns[last])]):
                cut = f"{self.place(len(self) - 1)}: is cut short in the middle of a number"
                faults.setdefault(int(last.nonzero()[0][0]), cut)
        return values, faults


def column_letters(column: int) -> str:
    """As a spreadsheet heads it: A for 0, AA for 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def _rows(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    """A quoted cell may run over several lines, but a stray quotation mark must not."""
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    done, reader = 0, split((f"{line}\n" for line in lines), strict=True)
    with suppress(csv.Error):
        for cells in reader:
            done = reader.line_num
            yield cells
    for line in lines[done:]:
        sound = line.count('"') % 2 == 0 and len(line) < csv.field_size_limit()
        yield next(split([line]), []) if sound else line.split(separator)


def _words(line: str) -> list[str]:
    line = line.strip().removeprefix("# ")
    return next(_rows([line.replace("\t", " ")], " ")) if '"' in line else line.split()


def _spaced_rows(lines: Sequence[str]) -> Iterator[list[str]]:
    width = max(len(_words(lines[len(lines) // 2])), 2)
    # Surplus words in a row of many numbers belong to the name that starts it.
    long_rows = (row for row in map(_words, lines[:200]) if len(row) > FEWEST_BANDS)
    values = min((len(row) - 1 for row in long_rows if is_number(row[-1][-1:])), default=0)
    for line in lines:
        words = _words(line)
        aligned = re.split(r"\s{2,}", line.strip())  # headings of several words each
        if len(aligned) == width and not any(cell.startswith('"') for cell in aligned):
            yield aligned
        elif 0 < values < len(words):
            yield [" ".join(words[:-values]), *words[-values:]]
        else:
            yield words


def _separator(lines: Sequence[str]) -> str:
    """The separator that cuts a sample of the lines most cleanly into numbers."""
    sample = [line[:240] for line in lines[:4]]
    sample += [line[:240] for line in lines[4 :: len(lines) // 23 * 2 + 1]]
    sample = [
        re.sub(r'"([^"]*)("|$)', lambda cell: "0" if is_number(cell[1]) else "x", line)
        for line in sample
    ]

    def score(separator: str) -> tuple[float, int]:
        total, cuts = 0.0, 0
        for line in sample:
            if separator not in line:
                continue
            cells = [cell for cell in line.split(separator) if cell.strip()]
            # In "400, 0.5", the comma is the separator and not a decimal mark.
            numbers = sum(is_number(cell) for cell in cells if not cell.rstrip().endswith(","))
            if separator == " " and (numbers < 2 or numbers < len(cells) / 2):
                continue
            # Beside a tab or a semicolon, a comma is likelier a decimal mark.
            weight = 0.1 if separator in ", " and re.search(r"(?<!,)[\t;]\S", line) else 1
            total += weight * numbers**2 / max(len(cells), 1)
            cuts += line.count(separator)
        return total, cuts if not total else 0

    best = max("\t;|, ", key=score)
    return _between_cells(lines[:40], best) or best


def _between_cells(lines: Sequence[str], inner: str) -> str:
    """Where a whole curve is in one cell, the header shows which separator parts the cells."""
    lines = [re.sub('"[^"]*"', "", line) for line in lines]
    rows = [line for line in lines if line.count(inner) >= FEWEST_BANDS - 1]
    above = lines[: lines.index(rows[0])] if rows else []
    for separator in "\t;,|".replace(inner, ""):
        counts = {row.count(separator) for row in rows}
        if len(counts) == 1 and counts <= {line.count(separator) for line in above} - {0}:
            return separator
    return ""
