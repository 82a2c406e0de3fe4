"""Finding the tables on a sheet, by their structure, and what is on it besides."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import runs_of
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.options import FieldRole, Layout
from colourmatch_gui.formats.sheets.cells import folded, is_missing, quoted
from colourmatch_gui.formats.sheets.grid import Grid, column_letters
from colourmatch_gui.formats.tables.amounts import split_heading
from colourmatch_gui.formats.tables.axes import FEWEST, column_axes, is_visible, unusual_axes
from colourmatch_gui.formats.tables.columns import column_tables
from colourmatch_gui.formats.tables.ingredients import RECIPE_ROLES, upright
from colourmatch_gui.formats.tables.records import MOST_TITLES, Records, SourceSheet, plain_records
from colourmatch_gui.formats.tables.roles import with_roles
from colourmatch_gui.formats.tables.rows import row_tables
from colourmatch_gui.formats.tables.table import Table
from colourmatch_gui.formats.tables.unmarked import packed_tables, unmarked_tables

_NO_ROLE = "ignored"
_REASONS = dict.fromkeys(RECIPE_ROLES, "recipes, which only a library takes") | {
    FieldRole.COLOUR: "colour values"
}


def tables_in(sheet: SourceSheet) -> list[Table]:
    """Surer signs of wavelengths go first: sample numbers and ramps can pass for the others."""
    if not len(sheet.grid):
        return []
    if tables := _with_wavelengths(sheet):
        return tables
    records = plain_records(sheet)
    tables = (records and packed_tables(sheet, records)) or unmarked_tables(sheet)
    if tables or records is None:
        return tables
    rows = records.samples
    return [Table(with_roles(upright(records, sheet.layout.in_columns), sheet), rows)]


def _with_wavelengths(sheet: SourceSheet) -> list[Table]:
    grid, in_columns = sheet.grid, sheet.layout.in_columns
    if in_columns is None and sheet.label and "SPECTRAL_NM" not in grid.row(0):
        in_columns = False  # CGATS
    axes = [] if in_columns is False else column_axes(grid, sheet.layout.columns)
    sure = in_columns or any(axis.labelled and is_visible(axis.wavelengths) for axis in axes)
    tables = [] if sure else row_tables(sheet)
    if not tables and in_columns is not False:
        tables = column_tables(sheet, axes or unusual_axes(grid, sheet.layout.columns))
    return tables or ([] if in_columns else row_tables(sheet, micrometres=True))


def placed(layout: Layout, grid: Grid) -> tuple[Layout, set[str]]:
    """With the roles that it gives by heading put in their places, and the headings so found."""
    if not layout.headed:
        return layout, set()
    cells: dict[str, tuple[int, int]] = {}
    for row in range(min(len(grid), MOST_TITLES)):
        for at, cell in enumerate(grid.row(row)):
            for spelling in (cell, split_heading(cell)[0]):
                cells.setdefault(folded(spelling), (row, at))
    letters = {column_letters(at): (-1, at) for at in range(grid.width)}
    columns, rows, found = dict(layout.columns), dict(layout.rows), set()
    for heading, role in layout.headed.items():
        if place := cells.get(folded(heading)) or letters.get(heading):
            found.add(heading)
            row, at = place
            # In the first column, it heads a row if the samples are in columns.
            rows |= {row: role} if at == 0 <= row and role is not FieldRole.WAVELENGTH else {}
            columns |= {at: role}
    return replace(layout, columns=columns, rows=rows, headed={}), found


def account_for_the_rest(
    grid: Grid, tables: Sequence[Table], used: set[FieldRole], account: Account
) -> None:
    """Names each row and column that is in none of these tables, or has a role that is not used."""
    taken = np.zeros(len(grid), bool)
    claimed = {at for table in tables for at in table.columns}
    for table in tables:
        records = table.records
        taken[[*table.rows, *([records.header] if records.header >= 0 else [])]] = True
        if records.sideways:
            taken[list(records.headings)] = True
        claimed.update(records.samples if records.sideways else records.headings)
        account.extend(table.remarks)
        _unused_fields(records, used, account)
    # The lines above the first table are its titles, unless they hold as much as a sample does.
    first = min(min(table.rows) for table in tables)
    taken[:first] |= np.isfinite(grid.values[:first]).sum(axis=1) < FEWEST
    for run in runs_of(~taken):
        place = grid.place(run[0]) + f" to {grid.line(run[-1])}" * (len(run) > 1)
        account.unused(f"{place} {quoted(grid.text(run[0]))}", "outside the table")
    if tables[0].records.sideways and not tables[0].spectra:
        claimed.add(0)  # the dyes' names
    others = [at for at in range(grid.width) if at not in claimed]
    rows = sorted({row for table in tables for row in table.rows})
    cells, headings = grid.cells(np.c_[rows], others) if others else [], grid.row(first - 1)
    for count, at in enumerate(others):
        if any(cells[count :: len(others)]):
            heading = quoted(headings[at]) if headings[at] else ""
            account.unused(f"{grid.column_place(at)} {heading}".strip(), _NO_ROLE)


def _unused_fields(records: Records, used: set[FieldRole], account: Account) -> None:
    grid = records.grid
    for at, heading in records.headings.items():
        role = records.roles[at]
        if role not in used and not all(map(is_missing, records.cells(at))):
            place = grid.place(at) if records.sideways else grid.column_place(at)
            if heading:
                place = re.sub(r"\w+$", "", place) + quoted(heading)
            account.unused(place, _REASONS.get(role, _NO_ROLE))
