"""The table that every page uses: it sorts, filters, copies and edits."""

import csv
import io
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import compress, count, groupby, islice
from typing import Generic, NamedTuple

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from colourmatch_gui.ui.widgets.controls import action, paint_focus
from colourmatch_gui.ui.widgets.swatch import ICON_SIDE
from colourmatch_gui.ui.widgets.table_model import Column, Index, Row, TableModel
from colourmatch_gui.ui.widgets.text import menu_text
from colourmatch_gui.ui.widgets.theme import theme
from colourmatch_gui.words import unmarked

__all__ = ["Column", "Table"]

_ROWS_TO_FIT = 30
_WIDEST_FIT = 280
_TABBING = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class _Typing(NamedTuple):
    """A cell that is being edited."""

    editor: QLineEdit
    row: Hashable  # its key
    column: str  # its title
    was: str  # what it held when the typing began


class _Cell(QStyledItemDelegate):
    opened = Signal(object, object)  # an editor, and the index of its cell

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = super().createEditor(parent, option, index)
        self.opened.emit(editor, index)
        return editor

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        # A failure stays red while its row is selected.
        option.palette.setBrush(QPalette.ColorRole.HighlightedText, option.palette.text())
        model = index.model()
        if (
            index.column() == 0
            and isinstance(model, TableModel)
            and not model.columns[0].cut_at_end
        ):
            option.textElideMode = Qt.TextElideMode.ElideMiddle


class Table(QTableView, Generic[Row]):
    """`key` tells rows apart, so that the selection outlives sorting and new rows.

    Actions given to `addAction` make up the context menu.
    """

    selection_changed = Signal()  # by the user or by `select`; never by `set_rows`
    row_activated = Signal(object)
    refused = Signal(str)  # why an edit was not taken, for the owner to show

    def __init__(
        self,
        columns: Sequence[Column[Row]],
        key: Callable[[Row], Hashable] = id,
        multiple: bool = True,
        empty_text: str = "",
    ) -> None:
        super().__init__()
        self.empty_text = empty_text
        self._key, self._search, self._quiet = key, "", False
        self._fitted: list[int] = []
        self._by_keyboard = False
        self._model = TableModel(self, columns)
        self._model.refused.connect(self.refused)
        self.setModel(self._model)
        modes = self.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if multiple else modes.SingleSelection)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setIconSize(QSize(8 * ICON_SIDE, ICON_SIDE))
        self._typing: _Typing | None = None
        self.setItemDelegate(cell := _Cell(self))
        cell.opened.connect(self._began_typing)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        # A header that shares the selection visits every selected row each time it is painted.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sortIndicatorChanged.connect(self._rearrange)
        self.activated.connect(self._activate)
        self._fit_columns()

    @property
    def rows(self) -> Sequence[Row]:
        """As shown: filtered and sorted."""
        return self._model.rows

    def rows_in_view(self) -> Sequence[Row]:
        top, height = max(self.rowAt(0), 0), self.verticalHeader().defaultSectionSize()
        return self.rows[top : top + self.viewport().height() // height + 2]

    @property
    def columns(self) -> Sequence[Column[Row]]:
        return self._model.columns

    def set_rows(self, rows: Sequence[Row], columns: Sequence[Column[Row]] | None = None) -> None:
        old = self._model.columns
        columns = columns or old
        if [each.title for each in columns] != [each.title for each in old]:
            self._fitted = []
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._model.load(rows, columns)
        self._rearrange()
        self._fit_columns()

    def set_filter(self, search: str) -> None:
        """Keeps the rows whose text holds every word."""
        before = len(self.selected_rows())
        self._search = search
        self._rearrange()
        if len(self.selected_rows()) != before:
            self.selection_changed.emit()

    def selected_rows(self) -> list[Row]:
        spans = self.selectionModel().selection()
        places = {
            place
            for span in map(spans.at, range(spans.count()))
            for place in range(span.top(), span.bottom() + 1)
        }
        return [self.rows[place] for place in sorted(places)]

    def current_row(self) -> Row | None:
        """The selected row that has the cursor, or else the first that is selected."""
        index = self.currentIndex()
        if self.selectionModel().isSelected(index):
            return self.rows[index.row()]
        return next(iter(self.selected_rows()), None)

    def select(self, keys: Iterable[Hashable], quietly: bool = False) -> None:
        """Selects rows by key and brings the first into view. `quietly` never interrupts typing."""
        if quietly and self._typing:
            return
        self._select(set(keys), None)
        self.scrollTo(self.currentIndex())
        if not quietly:
            self.selection_changed.emit()

    def copy(self) -> None:
        """Puts the selected rows, or all of them, on the clipboard for a spreadsheet."""
        columns, text = self._model.columns, io.StringIO()
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        writer.writerow(_as_text(each.title) for each in columns)
        for row in self.selected_rows() or self.rows:
            writer.writerow(_copied(each, row) for each in columns)
        QApplication.clipboard().setText(text.getvalue())

    def _rearrange(self) -> None:
        keys, current = set(map(self._key, self.selected_rows())), self.current_row()
        header, scrolled = self.horizontalHeader(), self.verticalScrollBar().value()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        editing = self.state() == self.State.EditingState and self.isAncestorOf(
            self.window().focusWidget()
        )
        typing, self._typing = self._typing, None
        self._model.arrange(self._search, header.sortIndicatorSection(), descending)
        if editing:  # the editor has gone with the old rows, and would take the keyboard with it
            self.setFocus()
        if current is not None:
            self._select(keys, self._key(current))
        self.verticalScrollBar().setValue(scrolled)
        if typing:
            self._go_on_typing(typing)

    def _began_typing(self, editor: QLineEdit, index: Index) -> None:
        row, column = self.rows[index.row()], self.columns[index.column()]
        was = index.data(Qt.ItemDataRole.EditRole)
        self._typing = _Typing(editor, self._key(row), column.title, was)

    def _go_on_typing(self, typing: _Typing) -> None:
        """In the same cell among the new rows, unless that has itself changed or gone."""
        old, titles = typing.editor, [each.title for each in self.columns]
        row = next((at for at, it in enumerate(self.rows) if self._key(it) == typing.row), -1)
        column = titles.index(typing.column) if typing.column in titles else -1
        index = self._model.index(row, column)
        if index.isValid() and index.data(Qt.ItemDataRole.EditRole) == typing.was:
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.edit(index)
        if self._typing:
            editor, cursor = self._typing.editor, old.cursorPosition()
            ends = old.selectionStart() + old.selectionEnd()
            anchor = ends - cursor if old.hasSelectedText() else cursor
            editor.setText(old.text())
            editor.setSelection(anchor, cursor - anchor)
        elif old.text() != typing.was:
            self.refused.emit(f"“{old.text()}” was not saved, as its cell changed while you typed.")

    def commitData(self, editor: QWidget) -> None:
        self._typing = None
        super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        self._typing = None
        super().closeEditor(editor, hint)

    def _select(self, keys: set[Hashable], current: Hashable) -> None:
        found = compress(count(), map(keys.__contains__, map(self._key, self.rows)))
        places = {self._key(self.rows[at]): at for at in islice(found, len(keys))}
        index, last_column = self._model.index, len(self._model.columns) - 1
        selection = QItemSelection()
        for _, run in groupby(enumerate(places.values()), lambda pair: pair[1] - pair[0]):
            rows = [place for _, place in run]
            selection.select(index(rows[0], 0), index(rows[-1], last_column))
        cursor = places.get(current, next(iter(places.values()), -1))
        flag = QItemSelectionModel.SelectionFlag
        self._quiet = True
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(index(cursor, 0), flag.NoUpdate)
        self.selectionModel().select(selection, flag.ClearAndSelect)
        self.setAutoScroll(True)
        self._quiet = False

    def _fit_columns(self) -> None:
        """To their content. One that the user has sized is only ever widened."""
        header, columns = self.horizontalHeader(), self._model.columns
        widths = [each.width or self._width_for(each) for each in columns]
        for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
            header.setSectionResizeMode(at, QHeaderView.ResizeMode.Interactive)
            untouched = not self._fitted or header.sectionSize(at) == self._fitted[at]
            if column.stretch or untouched or width > self._fitted[at]:
                header.resizeSection(at, width)
        self._fitted = widths
        self._share_spare_width()

    def _width_for(self, column: Column[Row]) -> int:
        # Windows gives item views a font of their own until they are shown.
        measure = QFontMetrics(QApplication.font()).horizontalAdvance
        if column.stretch:
            return max(110, measure(column.title) + 20)
        sample = [*self.rows[:: max(1, len(self.rows) // _ROWS_TO_FIT)]]
        if column.digits is None:  # which may be blank in all but a few rows
            sample += islice(filter(column.value, self.rows), _ROWS_TO_FIT)
        # Figures are shown all as wide as each other.
        cells = [
            measure(column.shown(row).replace("1", "0"))
            + (ICON_SIDE + 5) * len(column.swatches(row))
            for row in sample
        ]
        return min(max([measure(column.title), *cells]) + 20, _WIDEST_FIT)

    def _share_spare_width(self) -> None:
        header = self.horizontalHeader()
        stretchy = [at for at, each in enumerate(self._model.columns) if each.stretch]
        if not stretchy or len(self._fitted) != header.count():
            return
        self._hide_spare_columns()
        taken = header.length() - sum(header.sectionSize(at) - self._fitted[at] for at in stretchy)
        share = max(0, self.viewport().width() - taken) // len(stretchy)
        for at in stretchy:
            header.resizeSection(at, self._fitted[at] + share)

    def _hide_spare_columns(self) -> None:
        ranks = [each.spare for each in self.columns]
        shown = max(ranks)
        if not shown and not self.horizontalHeader().sectionsHidden():
            return
        while shown and self._width_up_to(shown) > self.viewport().width():
            shown -= 1
        for at, rank in enumerate(ranks):
            self.setColumnHidden(at, rank > shown)

    def _width_up_to(self, rank: int) -> int:
        columns = zip(self.columns, self._fitted, strict=True)
        return sum(width for column, width in columns if column.spare <= rank)

    def _activate(self, index: QModelIndex) -> None:
        self.row_activated.emit(self.rows[index.row()])

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._quiet:
            self.selection_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_spare_width()
        # The current row stays in view when something else takes room from the table.
        row = self.visualRect(self.currentIndex())
        if event.size().height() <= row.bottom() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._show_cursor(event.reason() in _TABBING)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._show_cursor(False)

    def _show_cursor(self, shown: bool) -> None:
        self._by_keyboard = shown
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._show_cursor(True)
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions())
        menu.addSeparator()
        menu.addAction("Copy", self.copy)
        if self.horizontalHeader().isVisible():
            self._offer_sorting(menu.addMenu("Sort by"))
        menu.popup(event.globalPos())

    def _offer_sorting(self, menu: QMenu) -> None:
        """The headings are out of the keyboard's reach. Choosing one again turns the order."""
        header, order = self.horizontalHeader(), Qt.SortOrder
        for at, column in enumerate(self.columns):
            sorts = at == header.sortIndicatorSection()
            turn = sorts and header.sortIndicatorOrder() == order.AscendingOrder
            way = order.DescendingOrder if turn else order.AscendingOrder
            choice = action(
                menu, menu_text(column.title), partial(header.setSortIndicator, at, way)
            )
            choice.setCheckable(True)
            choice.setChecked(sorts)
            menu.addAction(choice)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._by_keyboard and self.hasFocus():
            cell = self.visualRect(self.currentIndex())
            paint_focus(self.viewport(), cell if cell.isValid() else self.viewport().rect())
        if not self.rows:
            text = "Nothing matches the search." if self._search.strip() else self.empty_text
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme().colours.muted)
                box = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


def _copied(column: Column[Row], row: Row) -> str:
    value, shown = column.value(row), unmarked(column.shown(row))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if column.digits is None:
        return _as_text(shown)
    return shown.replace("−", "-").replace("–", "").lstrip("+")


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
