"""Tables with a sample in each column, beside shared wavelengths or wavelengths of its own."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Remark, RemarkKind
from colourmatch_gui.formats.labels import (
    LETTERS,
    Label,
    Quantity,
    first_label,
    is_lamp,
    label_in,
    title_label,
)
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sheets.cells import is_number
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.axes import Axis
from colourmatch_gui.formats.tables.ingredients import unit_in
from colourmatch_gui.formats.tables.long_list import is_long, long_tables
from colourmatch_gui.formats.tables.records import MOST_TITLES, Records, SourceSheet
from colourmatch_gui.formats.tables.roles import with_roles
from colourmatch_gui.formats.tables.table import Spectra, Table

# Headings such as "%R" or "Reflectance (0-1)" say what a column holds, not which sample it is.
_NOT_A_NAME = re.compile(
    r"(?i)\W*([rtpy]|refl\w*|r[eé]fle\w+|transmi\w*|values?|(raw)?data|percent|fraction|processed|)"
    r"( ?(factor|percent|fraction|\d ?- ?1\d*|\W)){0,9}"
)

# Beside the result, spectrometers write the dark, white and sample counts that it came from.
_STEPS = ({"d", "r", "s", "p"}, {"dark", "reference", "raw", "processed"})
_SPREAD = re.compile(r"(?i)(?<![a-z])(sd|std|se)$")

Rows = dict[int, list[str]]


def column_tables(sheet: SourceSheet, axes: Sequence[Axis]) -> list[Table]:
    grid, chosen = sheet.grid, sheet.layout.columns
    tables: list[Table] = []
    ends = sorted({0, *(axis.rows.stop for axis in axes)})
    ordered = sorted(axes, key=lambda axis: (axis.rows.start, axis.column))
    for start, group in groupby(ordered, lambda axis: axis.rows.start):
        beside = list(group)
        top = ends[bisect(ends, start) - 1]
        # With an empty cell at the end, for wavelengths that are in no column.
        above = {row: [*grid.row(row), ""] for row in range(max(top, start - MOST_TITLES), start)}
        titles = sheet.titles_above(start, top)
        rights = [*(axis.column for axis in beside[1:]), grid.width]
        for axis, right in zip(beside, rights, strict=True):
            columns = _filled(grid, axis.rows, range(axis.column + 1, right))
            shifted = _shifted_rows(grid, axis, above) if len(beside) == 1 else {}
            if len(beside) == 1 and axis.stated:
                picked = [at for at in range(axis.column) if chosen.get(at) is FieldRole.CURVE]
                columns = sorted({*picked, *(columns or _to_the_left(grid, axis))})
            if columns and len(beside) == 1 and axis.stated and is_long(grid, axis):
                tables += long_tables(sheet, axis, columns, top, shifted)
            elif columns := [at for at in columns if chosen.get(at) in (None, FieldRole.CURVE)]:
                alone = len(beside) == len(columns) == 1
                records, names = _records(sheet, axis, columns, above, titles, alone, len(ends) > 2)
                tables.append(_table(sheet, axis, records, names, shifted))
    return tables


def _filled(grid: Grid, rows: range, columns: range) -> list[int]:
    """The columns with numbers enough for a curve; a stray figure beside the table is not one."""
    counts = np.isfinite(grid.values[rows.start : rows.stop, columns.start : columns.stop]).sum(0)
    return list((np.flatnonzero(counts >= 4) + columns.start).tolist())


def _to_the_left(grid: Grid, axis: Axis) -> list[int]:
    """For wavelengths in the last column. Whole numbers are likelier to count rows."""
    columns = _filled(grid, axis.rows, range(axis.column))
    return [at for at in columns if (grid.values[axis.rows, at] % 1 > 0).any()] or columns[-1:]


def _shifted_rows(grid: Grid, axis: Axis, above: Rows) -> dict[int, str]:
    """A row with a cell too many or too few would hand its values to the wrong samples."""
    rows = axis.rows
    widths, values = grid.widths[rows.start : rows.stop], grid.values[rows.start : rows.stop]
    if 1 < max((grid.widths[row] for row in above), default=0) < np.median(widths):
        numbers = values[np.isfinite(values)]
        if not (numbers % 1).any():
            raise UserError("seems to use the comma both between values and as the decimal mark")
    usual = int(np.median(widths))
    odd = np.flatnonzero(widths != usual)
    faults = {}
    # A curve may be shorter than its neighbours, but not by one row in the middle.
    for at in odd.tolist() if len(odd) < 3 else ():
        low, high = sorted((usual, widths[at]))
        if high > 2 and np.isfinite(values[[at, abs(at - 1)], low:high]).any():
            faults[at] = f"{grid.place(rows[at])}: has more or fewer values than the other rows"
    return faults


def _records(
    sheet: SourceSheet,
    axis: Axis,
    columns: list[int],
    above: Rows,
    titles: list[str],
    alone: bool,
    stacked: bool,
) -> tuple[Records, list[str]]:
    """The rows that speak of each sample, and the samples' names."""
    grid, chosen = sheet.grid, sheet.layout.rows
    header = {
        row: cells
        for row, cells in above.items()
        if row == sheet.header or row in chosen or _heads(grid, row, cells, axis, columns)
    }
    if not alone:  # what a row says of one sample does not hold for the others
        start = axis.rows.start
        titles = [text for at, text in enumerate(titles) if start - 1 - at not in header]
    fields = {
        row: cells[axis.column] or cells[0] * (0 not in columns) for row, cells in header.items()
    }
    records = Records(grid, columns, fields, titles, sideways=True, header=axis.rows.start - 1)
    named = [row for row in header if chosen.get(row) is FieldRole.NAME]
    named = named or [row for row in header if row == sheet.header and row not in chosen]
    if not named and sheet.header != -1:
        named = _name_rows(
            records, axis, {r: c for r, c in header.items() if r not in chosen}, alone
        )
    for row in header:
        cells = records.cells(row)
        # An instrument's settings, and headings such as "%R", are read as titles and labels.
        said = all(_NOT_A_NAME.fullmatch(it[:40]) or any(label_in(it)) for it in cells)
        is_setting = alone and not (known.describes_sample(fields[row]) or unit_in(fields[row]))
        if said or (is_setting and not known.HUE.search(fields[row])):
            records.roles[row] = FieldRole.CONDITION
    records.roles.update(dict.fromkeys(named[:1], FieldRole.NAME))
    names = records.cells(named[0]) if named else [""] * len(columns)
    over = above.get(axis.rows.start - 2)
    # A name may stand above its own wavelengths: in Cary's files, and in curves one under another.
    if names == [""] and over and axis.labelled and not over[columns[0]]:
        is_name = stacked or grid.widths[axis.rows.start - 2] > 2
        names = [over[axis.column] if is_name and ": " not in over[axis.column] else ""]
    return with_roles(records, sheet), names


def _table(
    sheet: SourceSheet, axis: Axis, records: Records, names: list[str], shifted: dict[int, str]
) -> Table:
    labels, columns = _labels(records, names), records.samples
    if any(label.quantity is Quantity.COUNTS for label in labels):
        names = [""] * len(names)  # the headings are the steps of one measurement
    for at, column in enumerate(columns):
        if column in sheet.layout.columns:
            labels[at] = labels[at]._replace(quantity=Quantity.REFLECTANCE)
    rows = np.array(axis.rows)
    rows[list(shifted)] = -1
    spectra = Spectra(sheet.grid, rows, np.c_[columns], axis.wavelengths, labels, names=names)
    roles = {axis.column: FieldRole.WAVELENGTH} if axis.stated else {}
    remarks = [Remark(RemarkKind.FAULT, fault) for fault in shifted.values()]
    return Table(records, axis.rows, spectra, roles, remarks)


def _heads(grid: Grid, row: int, cells: list[str], axis: Axis, columns: list[int]) -> bool:
    """Whether a row above the values speaks of each column, rather than being a title."""
    start = axis.rows.start
    if grid.spaced:
        return bool(row == start - 1 and grid.widths[row] == grid.widths[start])
    filled = [cells[at] for at in columns if cells[at]]
    if len(columns) == 1:
        return bool(filled)
    is_note = len(filled) == 1 and (cells[axis.column].endswith(":") or not is_number(filled[0]))
    return bool(filled) and (not is_note or row == start - 1)


def _name_rows(records: Records, axis: Axis, header: Rows, alone: bool) -> list[int]:
    """A row headed "name", else the row that heads the wavelengths, or one near it."""
    nearest = [row for row in header if row >= axis.rows.start - 2 and records.header in header]
    named = [row for kind in known.NAMES[:3] for row in records.find(kind)]
    beside_axis = records.find(known.WAVELENGTH) + [
        row for row in header if not header[row][axis.column] and (row in nearest or not alone)
    ]
    others = nearest[-1:] if alone else [row for row in header if all(records.cells(row))]
    for row in (*(row for row in named if all(records.cells(row))), *beside_axis, *others):
        cells = records.cells(row) if row in header else []
        if not all(_NOT_A_NAME.fullmatch(cell[:40]) for cell in cells) and (
            not all(label_in(cell).quantity for cell in cells) or len(set(cells)) == len(cells)
        ):
            return [row]
    return []


def _labels(records: Records, names: list[str]) -> list[Label]:
    general = title_label(records.titles)
    nearest = list(reversed(records.headings))[:3]
    words = [[records.cells(row)[at] for row in nearest] for at in range(len(names))]
    if nearest and set(records.cells(nearest[0])) <= set(LETTERS):
        words = [[LETTERS[cells[0]], *cells[1:]] for cells in words]
    labels = [first_label(cells, general) for cells in words]
    if set(names) == {"A"} and not general.quantity:
        return [Label(Quantity.ABSORBANCE_OR_NAME)] * len(names)
    headings = set(map(str.lower, names))
    counts = {step for steps in _STEPS if steps <= headings for step in steps} - {"p", "processed"}
    # Beside a lamp, x, y and z are the observer's curves.
    weights = set("xyz") if headings >= set("xyz") and any(map(is_lamp, names)) else set()
    for at, name in enumerate(names):
        if name.lower() in weights:
            labels[at] = Label(Quantity.AUXILIARY)
        elif name.lower() in counts:
            labels[at] = Label(Quantity.COUNTS)
        elif is_lamp(name):
            labels[at] = Label(Quantity.LIGHT)
        elif label_in(name).quantity is Quantity.AUXILIARY or (
            _SPREAD.search(name) and _SPREAD.sub("mean", name.lower()) in headings
        ):
            labels[at] = Label(Quantity.AUXILIARY)
    return labels
