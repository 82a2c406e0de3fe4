"""A file or pasted text, parsed as far as it can be before anything is guessed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.cgats import cgats_sheets, is_cgats
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.cxf import cxf_entries, is_xml
from colourmatch_gui.formats.jcamp import is_jcamp, jcamp_entries
from colourmatch_gui.formats.limits import MOST_BYTES, check_limit
from colourmatch_gui.formats.mif import is_mif, mif_entries
from colourmatch_gui.formats.qtx import is_qtx, qtx_entries
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.sheets.text import decoded, tidied
from colourmatch_gui.formats.sheets.workbooks import is_workbook, workbook_grids
from colourmatch_gui.formats.tables.colours import Colour, hex_list
from colourmatch_gui.formats.tables.records import SourceSheet

_LISTS = (
    (is_xml, cxf_entries),
    (is_qtx, qtx_entries),
    (is_mif, mif_entries),
    (is_jcamp, jcamp_entries),
)


class SourceFile:
    """Its structure tells its kind, never its suffix. It has sheets, or else it lists shades."""

    def __init__(self, source: Path | str) -> None:
        self.name = name_of(source)
        self.stem = source.stem if isinstance(source, Path) else "Pasted"
        self.sheets: list[SourceSheet] = []
        self.curves: list[Curve] = []
        self.colours: list[Colour] = []
        self.account = Account()
        with self.named_in_errors():
            data = _bytes_of(source) if isinstance(source, Path) else source
            check_limit(len(data), MOST_BYTES, "bytes")
            if isinstance(data, bytes) and is_workbook(data):
                self.sheets = [SourceSheet(grid) for grid in workbook_grids(data) if len(grid)]
            else:
                self._parse(tidied(data if isinstance(data, str) else decoded(data)))

    def _parse(self, text: str) -> None:
        for is_of_kind, entries in _LISTS:
            if is_of_kind(text):
                found = list(entries(text, self.account))
                self.curves = [each for each in found if isinstance(each, Curve)]
                self.colours = [each for each in found if isinstance(each, Colour)]
                return
        if is_cgats(text):
            self.sheets = cgats_sheets(text, self.account)
        elif colours := hex_list(text):
            self.colours = colours
        elif len(grid := Grid.of_text(text)):
            self.sheets = [SourceSheet(grid)]

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            error.args = (" ".join(f"{self.name}: {error}".splitlines()),)
            raise


def name_of(source: Path | str) -> str:
    return source.name if isinstance(source, Path) else "Pasted text"


def _bytes_of(path: Path) -> bytes:
    try:
        check_limit(path.stat().st_size, MOST_BYTES, "bytes")
        if not path.is_file():
            raise UserError("is a folder, not a file" if path.is_dir() else "is not a plain file")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise UserError("there is no such file") from error
    except OSError as error:
        raise UserError(f"cannot be opened ({error.strerror})") from error
