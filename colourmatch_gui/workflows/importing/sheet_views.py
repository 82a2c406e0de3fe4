"""How each sheet of a file was understood: the role of every column, and which rows were read."""

from collections.abc import Collection
from typing import NamedTuple

from colourmatch_gui.formats.contents import Contents
from colourmatch_gui.formats.labels import MAYBE_REFLECTANCE
from colourmatch_gui.formats.options import FieldRole, Layout
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables.records import SourceSheet, plain_records
from colourmatch_gui.formats.tables.table import Table


class SheetView(NamedTuple):
    grid: Grid
    layout: Layout  # the user's choices, by place
    header: int  # a row of the grid, or -1
    in_columns: bool
    columns: dict[int, FieldRole]
    rows: dict[int, FieldRole]  # where samples are in columns, of the rows that describe them
    read: Collection[int]  # the rows that hold values


def sheet_views(contents: Contents) -> list[SheetView]:
    """A sheet that was not chosen has one too, with nothing read."""
    chosen = {id(sheet.grid): sheet for sheet in contents.sheets}
    return [
        _view(
            chosen.get(id(sheet.grid), sheet),
            [table for table in contents.tables if table.records.grid is sheet.grid],
        )
        for sheet in contents.file.sheets
    ]


def _view(sheet: SourceSheet, tables: list[Table]) -> SheetView:
    layout = sheet.layout
    if not tables:
        header = records.header if (records := plain_records(sheet)) else -1
        in_columns = bool(layout.in_columns)
        return SheetView(sheet.grid, layout, header, in_columns, layout.columns, layout.rows, ())
    columns: dict[int, FieldRole] = {}
    rows: dict[int, FieldRole] = {}
    for table in reversed(tables):
        records = table.records
        if records.sideways:
            rows |= records.roles
            for at, curve in zip(records.samples, table.curves, strict=True):
                is_sample = curve.label.quantity in MAYBE_REFLECTANCE
                columns[at] = FieldRole.CURVE if is_sample else FieldRole.IGNORE
        else:
            columns |= records.roles
        columns |= table.columns
    first = tables[0].records
    named = first.having(FieldRole.NAME) if first.sideways else []
    read = {row for table in tables for row in table.rows}
    header = named[0] if named else first.header
    return SheetView(sheet.grid, layout, header, first.sideways, columns, rows, read)
