"""Any sequence of rows as a table. Cells are worked out only when they come into view."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeAlias, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QApplication, QWidget

from colourmatch_gui.colorimetry.screen import Swatch
from colourmatch_gui.errors import UserError
from colourmatch_gui.ui.widgets.number_field import as_typed
from colourmatch_gui.ui.widgets.swatch import swatch_icon
from colourmatch_gui.ui.widgets.text import number, parse_number, tooltip
from colourmatch_gui.ui.widgets.theme import Tone, theme
from colourmatch_gui.words import in_order, unmarked

Row = TypeVar("Row")
Index: TypeAlias = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_DIGITS = re.compile(r"(?<![\d.,])\d+")


@dataclass(frozen=True)
class Column(Generic[Row]):
    """`value` gives text, a number, a date, a bool (shown as a tick box) or None. It sorts too."""

    title: str
    value: Callable[[Row], Any]
    digits: int | None = None  # makes it a column of numbers
    signed: bool = False
    text: Callable[[Row], str] | None = None  # to show something other than the value
    swatch: Callable[[Row], Swatch | Sequence[Swatch] | None] | None = None
    tone: Callable[[Row], Tone] | None = None
    tip: Callable[[Row], str] | None = None
    edit: Callable[[Row, Any], object] | None = None  # given text, a bool, a number or None
    help: str = ""
    stretch: bool = False  # takes a share of the spare width
    width: int | None = None  # fitted to the first rows unless given; the least, if it stretches
    cut_at_end: bool = False  # a first column is otherwise cut in the middle, as suits names
    spare: int = 0  # if not 0, it is hidden rather than scrolled to; the highest go first
    searched: bool = True  # by the filter; columns of numbers never are

    def swatches(self, row: Row) -> Sequence[Swatch]:
        found = self.swatch(row) if self.swatch else None
        return (found,) if isinstance(found, Swatch) else found or ()

    def shown(self, row: Row) -> str:
        if self.text:
            return self.text(row)
        value = self.value(row)
        if self.digits is not None:
            return number(value, self.digits, self.signed)
        if isinstance(value, datetime):
            return f"{value:%Y-%m-%d %H:%M}"
        return "" if value is None or isinstance(value, bool) else str(value)


def _sort_key(value: Any) -> Any:
    if isinstance(value, str):
        # So that "Batch 9" comes before "Batch 10".
        return _DIGITS.sub(lambda digits: digits[0].zfill(12), value.casefold())
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value


class TableModel(QAbstractTableModel, Generic[Row]):
    refused = Signal(str)

    def __init__(self, view: QWidget, columns: Sequence[Column[Row]]) -> None:
        super().__init__(view)
        self.columns = columns
        self.rows: Sequence[Row] = ()  # filtered and sorted
        self._all_rows: Sequence[Row] = ()
        self._searchable: list[str] | None = None
        self._has_failed = False
        self._figures = QApplication.font()
        self._figures.setFeature(QFont.Tag("tnum"), 1)

    def load(self, rows: Sequence[Row], columns: Sequence[Column[Row]]) -> None:
        """Takes effect at the `arrange` that must follow."""
        self._all_rows, self.columns, self._searchable = rows, columns, None
        self._has_failed = False

    def arrange(self, search: str, sort_column: int, descending: bool) -> None:
        rows = self._matching(search.casefold().split())
        if 0 <= sort_column < len(self.columns):
            keys = [_sort_key(value) for value in map(self.columns[sort_column].value, rows)]
            known = [at for at, key in enumerate(keys) if key is not None and key == key]
            known.sort(key=keys.__getitem__, reverse=descending)
            blank = [at for at, key in enumerate(keys) if key is None or key != key]
            rows = [rows[at] for at in known + blank]
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def _matching(self, words: list[str]) -> Sequence[Row]:
        if not words:
            return self._all_rows
        if self._searchable is None:
            searched = [each for each in self.columns if each.searched and each.digits is None]
            texts = [map(each.shown, self._all_rows) for each in searched]
            self._searchable = [" ".join(cells).casefold() for cells in zip(*texts, strict=True)]
        found: Sequence[int] = range(len(self._searchable))
        for word in words:
            found = [at for at in found if word in self._searchable[at]]
        return [self._all_rows[at] for at in found]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return _LEFT if column.digits is None else _RIGHT
        if role == _Role.ToolTipRole:
            return tooltip(column.help)
        return column.title if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        return self._guarded(self._cell, index, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return self._guarded(self._flags, index) or _SELECTABLE

    def _guarded(self, answer: Callable[..., Any], *asked: object) -> Any:
        """PySide crashes if an exception passes through Qt on its way to Python that called Qt.

        Only the first is reported, since closing its message paints the table again.
        """
        try:
            return answer(*asked)
        except Exception as error:
            if not self._has_failed:
                self._has_failed = True
                sys.excepthook(type(error), error, error.__traceback__)
            return None

    def _cell(self, index: Index, role: int) -> Any:
        column, row = self.columns[index.column()], self.rows[index.row()]
        match role:
            case _Role.DisplayRole:
                return column.shown(row)
            case _Role.TextAlignmentRole:
                return _LEFT if column.digits is None else _RIGHT
            case _Role.FontRole if column.digits is not None:
                return self._figures
            case _Role.ForegroundRole if column.tone:
                return QColor(theme().colours.of(column.tone(row)))
            case _Role.DecorationRole if found := column.swatches(row):
                return swatch_icon(*found)
            case _Role.CheckStateRole if isinstance(ticked := column.value(row), bool):
                return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            case _Role.ToolTipRole if column.tip or column.digits is None:
                return tooltip((column.tip or column.shown)(row))
            case _Role.EditRole:
                return _for_editing(column, row)
        return None

    def _flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or not (column := self.columns[index.column()]).edit:
            return _SELECTABLE
        if isinstance(column.value(self.rows[index.row()]), bool):
            return _SELECTABLE | Qt.ItemFlag.ItemIsUserCheckable
        return _SELECTABLE | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        column, row = self.columns[index.column()], self.rows[index.row()]
        if not column.edit or value == _for_editing(column, row):
            return False
        try:
            if role == _Role.CheckStateRole:
                column.edit(row, Qt.CheckState(value) == Qt.CheckState.Checked)
            elif column.digits is None:
                column.edit(row, unmarked(value).strip())
            else:
                column.edit(row, parse_number(value) if value.strip() else None)
        except UserError as error:
            self.refused.emit(str(error))
            return False
        return True


def _for_editing(column: Column[Row], row: Row) -> str:
    """All of a number's digits, so that editing does not round it."""
    value = column.value(row)
    if value is None:
        return ""
    if column.digits is not None:
        return as_typed(value)
    # A recipe that is marked to stay in order must stay so while it is edited.
    shown = column.shown(row)
    return in_order(str(value)) if shown != unmarked(shown) else str(value)
