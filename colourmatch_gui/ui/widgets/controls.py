"""Small controls and containers in the house style."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from PySide6.QtCore import QObject, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from colourmatch_gui.ui.widgets.preferences import remembered
from colourmatch_gui.ui.widgets.text import ElidedLabel, tooltip
from colourmatch_gui.ui.widgets.theme import icon, theme

Command: TypeAlias = Callable[[], object]
Part: TypeAlias = QWidget | QLayout | None  # None takes up the spare room
GAP = 8


def action(
    parent: QObject, text: str, command: Command, shortcut: str | QKeySequence.StandardKey = ""
) -> QAction:
    made = QAction(text, parent)
    if isinstance(shortcut, str):
        made.setShortcut(QKeySequence(shortcut))
    else:
        made.setShortcuts(shortcut)
    made.triggered.connect(lambda: command())
    return made


def separator(parent: QObject) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made


def button(
    text: str, command: Command | QMenu, kind: str = "", icon_name: str = "", tip: str = ""
) -> QPushButton:
    """Runs a command or drops a menu. `kind` is primary (one to a view) or quiet."""
    made = QPushButton(f" {text}" if icon_name else text)
    made.setProperty("kind", kind)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        made.setIcon(icon(icon_name))
    if isinstance(command, QMenu):
        made.setMenu(command)
        made.setProperty("menu", True)
    else:
        made.clicked.connect(lambda: command())
    return made


def action_button(source: QAction, kind: str = "") -> QPushButton:
    """A button that does what a menu action does, and is enabled when that is."""
    made = button(source.text().replace("&", ""), source.trigger, kind)
    made.setEnabled(source.isEnabled())
    source.enabledChanged.connect(made.setEnabled)
    return made


def icon_button(icon_name: str, tip: str, command: Command) -> QToolButton:
    made = QToolButton()
    made.setProperty("kind", "quiet")
    made.setIcon(icon(icon_name))
    made.setToolTip(tooltip(tip))
    made.setAccessibleName(tip)
    made.clicked.connect(lambda: command())
    return made


def dialog_buttons(
    dialog: QDialog, kinds: QDialogButtonBox.StandardButton, accept: Command
) -> QDialogButtonBox:
    # Given the dialog as their parent, they would come before its fields and take the keyboard.
    made = QDialogButtonBox(kinds)
    for each in made.buttons():
        each.setIcon(QIcon())
    made.accepted.connect(accept)
    made.rejected.connect(dialog.reject)
    return made


def paint_focus(surface: QWidget, box: QRect) -> None:
    """The ring that shows where the keyboard is, for what the style sheet cannot reach."""
    with QPainter(surface) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme().colours.accent))
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)


def open_at(window: QWidget, width: int, height: int) -> None:
    """Sizes a window or dialog, leaving room on a small screen for its title bar."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(0, 32)))


def search_box(changed: Callable[[str], object], hint: str = "Search") -> QLineEdit:
    made = QLineEdit()
    made.setPlaceholderText(hint)
    made.setAccessibleName(hint)
    made.setClearButtonEnabled(True)
    made.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    made.textChanged.connect(changed)
    return made


def row(*parts: Part, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, gap)


def column(*parts: Part, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def _filled(layout: QBoxLayout, parts: Sequence[Part], margin: int, gap: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def splitter(name: str, parts: dict[QWidget, int], vertical: bool = False) -> QSplitter:
    """Widgets with their first sizes. The window remembers the user's sizes under `name`."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setObjectName(name)
    made.setHandleWidth(GAP)
    made.setChildrenCollapsible(False)
    for at, (widget, size) in enumerate(parts.items()):
        made.addWidget(widget)
        made.setStretchFactor(at, 1)
        widget.resize(size, size)
    made.setSizes(list(parts.values()))
    made.restoreState(remembered(f"splitters/{name}"))
    return made


class Card(QFrame):
    """A panel. Its header holds the title and any tools; more can go in `header` and `body`."""

    def __init__(self, title: str = "", *content: Part, tools: Sequence[Part] = ()) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.title = ElidedLabel(title, kind="heading")
        self.title.setMinimumHeight(26)
        self.header = row(self.title, None, *tools)
        self.body = column(self.header, *content, gap=6)
        self.body.setContentsMargins(12, 8, 12, 10)
        self.setLayout(self.body)
        if not title:
            self.title.hide()


class Segments(QFrame):
    """A few choices side by side, of which one is on."""

    changed = Signal(str)

    def __init__(self, choices: Sequence[str]) -> None:
        super().__init__()
        self.setProperty("kind", "segments")
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        for choice in choices:
            self.buttons[choice] = made = button(choice, self._announce, "segment")
            made.setCheckable(True)
            self._group.addButton(made)
        self.setLayout(row(*self.buttons.values(), margin=2, gap=0))
        self.set_current(choices[0])

    @property
    def current(self) -> str:
        return next(choice for choice, each in self.buttons.items() if each.isChecked())

    def set_current(self, choice: str) -> None:
        """Only a click emits `changed`."""
        self.buttons[choice].setChecked(True)
        if any(each.hasFocus() for each in self.buttons.values()):  # whose ring looks like a choice
            self.buttons[choice].setFocus()
        # Tab stops at the one that is on, and the arrow keys reach the others.
        for name, each in self.buttons.items():
            each.setFocusPolicy(
                Qt.FocusPolicy.TabFocus if name == choice else Qt.FocusPolicy.NoFocus
            )

    def _announce(self) -> None:
        self.set_current(self.current)
        self.changed.emit(self.current)
