"""The manual, read inside the application."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from colourmatch_gui.resources import resource
from colourmatch_gui.ui.widgets.controls import Card, open_at, row
from colourmatch_gui.ui.widgets.theme import theme

_PICTURE_WIDTH = 680


def _pages() -> dict[str, Path]:
    """Each page by its heading, in the order of the contents page, which comes first."""
    folder = resource("manual")
    if not folder.is_dir():  # a checkout has no copy among the resources
        folder = Path(__file__).resolve().parents[3] / "docs"
    contents = folder / "contents.md"
    linked = re.findall(r"\]\((\S+\.md)\)", contents.read_text("utf-8"))
    paths = [contents, *(folder / name for name in linked)]
    return {path.read_text("utf-8").partition("\n")[0].lstrip("# "): path for path in paths}


def anchor_of(heading: str) -> str:
    """The name by which a link finds a heading, as on the web."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _make_anchor(heading: QTextBlock) -> None:
    mark, cursor = QTextCharFormat(), QTextCursor(heading)
    mark.setAnchor(True)
    mark.setAnchorNames([anchor_of(heading.text())])
    cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
    cursor.mergeCharFormat(mark)


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Screenshots are wider than the page, and Qt's own shrinking makes their text ragged."""
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        picture, scale = QImage.fromData(found), self.devicePixelRatioF()
        width = round(min(picture.width(), _PICTURE_WIDTH) * scale)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(scale)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget, topic: str) -> None:
        """Opens at the page whose file is named `topic`, if there is one."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("ColourMatch manual")
        open_at(self, 1020, 640)
        self._pages = _pages()
        self.contents = QListWidget()
        self.contents.setFixedWidth(220)
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems(list(self._pages))
        self.contents.currentTextChanged.connect(self._show_page)
        self.browser = _Browser(openLinks=False)
        self.browser.anchorClicked.connect(self._follow)
        layout = row(Card("Manual", self.contents), Card("", self.browser), margin=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        stems = [path.stem for path in self._pages.values()]
        self.contents.setCurrentRow(stems.index(topic) if topic in stems else 0)
        theme().changed.connect(self._restyle)

    def _restyle(self) -> None:
        """Links and tables keep the colours that they were loaded with."""
        place = self.browser.verticalScrollBar().value()
        self.browser.reload()
        self._lay_out()
        self.browser.verticalScrollBar().setValue(place)

    def _follow(self, link: QUrl) -> None:
        names = [path.name for path in self._pages.values()]
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        if link.fileName() in names:
            self.contents.setCurrentRow(names.index(link.fileName()))
        self.browser.scrollToAnchor(link.fragment())

    def _show_page(self, title: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(self._pages[title]))
        self._lay_out()

    def _lay_out(self) -> None:
        document = self.browser.document()
        document.setDocumentMargin(12)
        block = document.begin()
        while block.isValid():
            if (spacing := block.blockFormat()).headingLevel() > 1:
                spacing.setTopMargin(18)
                spacing.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(spacing)
                _make_anchor(block)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setBorderCollapse(True)
                style.setBorderBrush(QColor(theme().colours.line))
                style.setBorderStyle(style.BorderStyle.BorderStyle_Solid)
                style.setBorder(1)
                style.setCellSpacing(0)
                style.setCellPadding(5)
                style.setTopMargin(8)
                style.setBottomMargin(10)
                frame.setFormat(style)
