"""Where the window speaks: a bar for what needs attention, and a passing line for the rest."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from colourmatch_gui.ui.services.session import Notice
from colourmatch_gui.ui.widgets.controls import GAP, Command, button, column, icon_button, row
from colourmatch_gui.ui.widgets.text import label, menu_text
from colourmatch_gui.ui.widgets.theme import Tone, icon, theme

_MOST_SHOWN = 2
_LONGEST = 400
_TONES: dict[str, Tone] = {"info": "accent", "warning": "warning", "problem": "bad"}


class NoticeBar(QWidget):
    """Shows the newest notices. Older ones come forward as those are dismissed."""

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.notices: list[Notice] = []
        self._rows = column(gap=4)
        self._rows.setContentsMargins(0, 0, 0, GAP)
        self.setLayout(self._rows)
        self.toast = label(kind="toast")
        self.toast.setParent(window)
        self.toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._toast_time = QTimer(self, singleShot=True, interval=4500)
        self._toast_time.timeout.connect(self.toast.hide)
        theme().changed.connect(self._rebuild)
        self.clear()

    def add(self, notice: Notice) -> None:
        if notice.level == "info" and not notice.actions:
            self._show_toast(notice.text)
        else:
            if notice.level == "problem":  # or "Saving…" would outlast the failure to save
                self.toast.hide()
            self.notices = [notice, *(each for each in self.notices if each.text != notice.text)]
            self._rebuild()

    def drop_outdated(self) -> None:
        current = [each for each in self.notices if each.applies()]
        if len(current) < len(self.notices):
            self.notices = current
            self._rebuild()

    def clear(self) -> None:
        self.notices = []
        self.toast.hide()
        self._rebuild()

    def _show_toast(self, text: str) -> None:
        toast, room = self.toast, self.window().rect()
        cut = toast.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width() - 90)
        toast.setText(cut)
        toast.adjustSize()
        # High enough to clear the buttons along the foot of a page.
        toast.move(room.center().x() - toast.width() // 2, room.bottom() - toast.height() - 84)
        toast.show()
        toast.raise_()
        self._toast_time.start()

    def _rebuild(self) -> None:
        while (item := self._rows.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for notice in self.notices[:_MOST_SHOWN]:
            self._rows.addWidget(self._row_for(notice))
        self.setVisible(bool(self.notices))

    def _row_for(self, notice: Notice) -> QFrame:
        sign = QLabel()
        shape = "info" if notice.level == "info" else "warning"
        sign.setPixmap(icon(shape, theme().colours.of(_TONES[notice.level])).pixmap(16, 16))
        text = label(notice.text[:_LONGEST] + "…" * (len(notice.text) > _LONGEST), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = [
            button(menu_text(name), partial(self._dismiss, notice, command))
            for name, command in notice.actions.items()
        ]
        close = icon_button("close", "Dismiss", partial(self._dismiss, notice))
        layout = row(sign, text, *buttons, close)
        layout.setStretchFactor(text, 1)
        layout.setContentsMargins(12, 4, 5, 4)
        frame = QFrame()
        frame.setProperty("kind", "card")
        frame.setProperty("tone", _TONES[notice.level])
        frame.setLayout(layout)
        return frame

    def _dismiss(self, notice: Notice, command: Command | None = None) -> None:
        self.notices = [each for each in self.notices if each is not notice]
        self._rebuild()
        if command:
            command()
