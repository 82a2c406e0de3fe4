"""The sheets of xlsx, xls and ods workbooks, with each cell as its user sees it."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO, StringIO
from itertools import chain, repeat
from typing import Any
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.limits import (
    MOST_CELLS,
    MOST_EMPTY_ELEMENTS,
    MOST_LINES,
    MOST_UNPACKED_BYTES,
    check_curves,
    check_limit,
)
from colourmatch_gui.formats.markup import parse_xml
from colourmatch_gui.formats.sheets.grid import Grid

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_SHORTEST_CURVE = 400  # bytes of XML

Sheets = Iterator[tuple[str, Iterable[list[str]]]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_grids(data: bytes) -> list[Grid]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            sheets = _zipped(data) if data.startswith(_ZIP) else _xls(data)
            return [_grid(name, rows) for name, rows in sheets]
    except UserError:
        raise
    except Exception as error:  # the libraries raise nearly every kind of error on damage
        raise UserError(
            "cannot be opened as a workbook: it is damaged, has a password, or is something else"
        ) from error


def _grid(name: str, rows: Iterable[list[str]]) -> Grid:
    kept: list[list[str]] = []
    width = filled = 0
    for row in rows:
        kept.append(row)
        if any(row):
            width, filled = max(width, len(row)), filled + 1
            check_limit(width * filled, MOST_CELLS, "cells")
        check_limit(len(kept), MOST_LINES // 3, "rows")
    if all(sum(map(bool, row)) <= 1 for row in kept):
        # Text that a spreadsheet opened without splitting it into columns.
        return Grid.of_text("\n".join(map("".join, kept)), name)
    padded = ((at, row + [""] * (width - len(row))) for at, row in enumerate(kept) if any(row))
    return Grid(padded, name)


def _shown(value: object, number_format: str | None = None) -> str:
    if not isinstance(value, int | float) or isinstance(value, bool):
        return "" if value is None else str(value).removesuffix(" 00:00:00")
    # A percent sign in quotes or after a backslash is only a label.
    if number_format and "%" in number_format and "%" in re.sub(r'".*?"|\\.', "", number_format):
        return f"{value * 100:.13g}%"
    return repr(value).removesuffix(".0")


def _zipped(data: bytes) -> Sheets:
    with ZipFile(BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > min(MOST_UNPACKED_BYTES, 5_000_000 + 150 * len(data)):
            raise UserError(f"would unpack to {size / 1e6:,.0f} MB, which is past the limit")
        _check_extent(archive)
        if "content.xml" in archive.namelist():
            return _ods(archive.read("content.xml").decode())
        # A script leaves formulas without results. Shown as they are, they cannot pass for zeros.
        return _xlsx(data, b'fullCalcOnLoad="1"' not in archive.read("xl/workbook.xml"))


def _check_extent(archive: ZipFile) -> None:
    """Counts curves and empty elements, which is a hundred times faster than reading them."""
    curves = empty = 0
    for member in archive.infolist():
        if member.filename.endswith((".xml", ".rels")):
            part = archive.read(member)
            rows = part.count(b"</row>") + part.count(b"</table:table-row>")
            if rows and len(part) > _SHORTEST_CURVE * rows:
                check_curves(curves := curves + rows - 1)
            # A value takes a few elements: its cell, its text, its formula, its share of a row.
            values = sum(map(part.count, (b"v>", b"t>", b"p>"))) // 2
            empty += max(part.count(b"<") - part.count(b"</") - 4 * values, 0)
            check_limit(empty, MOST_EMPTY_ELEMENTS, "empty cells and rows")


def _xlsx(data: bytes, calculated: bool) -> Sheets:
    from openpyxl import load_workbook

    book: Any = load_workbook(BytesIO(data), read_only=True, data_only=calculated)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the stated extent is often wrong
        sheet._get_row = partial(_without_empty_cells, sheet._get_row)
        yield sheet.title, map(_xlsx_row, sheet.rows)


def _without_empty_cells(fill: Callable[..., Any], cells: list[Any], *limits: Any) -> Any:
    """openpyxl fills a row up to its last cell, which may be an empty one in column XFD."""
    return fill([cell for cell in cells if cell["value"] not in (None, "")], *limits)


def _xlsx_row(cells: Iterable[Any]) -> list[str]:
    row = ["" if cell.value is None else _shown(cell.value, cell.number_format) for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _xls(data: bytes) -> Sheets:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO()
    )

    def shown(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _shown(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return _shown(cell.value, style and style.format_str)

    for sheet in book.sheets():
        yield sheet.name, (list(map(shown, row)) for row in sheet.get_rows())


def _ods(content: str) -> Sheets:
    for table in parse_xml(content).iter(f"{_TABLE}table"):
        runs = [
            (_ods_row(row), int(row.get(f"{_TABLE}number-rows-repeated", 1)))
            for row in table.iter(f"{_TABLE}table-row")
        ]
        while runs and not runs[-1][0]:
            runs.pop()
        check_limit(sum(count for _, count in runs), MOST_LINES // 3, "rows")
        check_limit(sum(len(row) * count for row, count in runs), MOST_CELLS, "cells")
        rows = chain.from_iterable(repeat(row, count) for row, count in runs)
        yield table.get(f"{_TABLE}name", "Sheet"), rows


def _ods_row(row: Element) -> list[str]:
    cells: list[str] = []
    width = 0
    for cell in row:
        count = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if text := _ods_cell(cell):
            check_limit(width + count, 16_384, "columns")
            cells += [""] * (width - len(cells)) + [text] * count
        width += count
    return cells


def _ods_cell(cell: Element) -> str:
    if value := cell.get(f"{_OFFICE}value"):
        return _shown(float(value), "%" * (cell.get(f"{_OFFICE}value-type") == "percentage"))
    for spaces in cell.iterfind(".//{*}s"):
        spaces.text = " " * min(int(next(iter(spaces.attrib.values()), 1)), 100)
    lines = ("".join(paragraph.itertext()) for paragraph in cell.iterfind("{*}p"))
    return cell.get(f"{_OFFICE}date-value", "").replace("T", " ") or "\n".join(lines)
