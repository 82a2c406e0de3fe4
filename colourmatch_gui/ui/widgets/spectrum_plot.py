"""Curves against wavelength, in any view, with a cursor that reads them out."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPen,
)

from colourmatch_gui.arrays import Floats
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.views import View
from colourmatch_gui.ui.widgets.curves import DASHED, DOTTED, SOLID, Curve, CurveLayer, area, line
from colourmatch_gui.ui.widgets.plot import Plot, small_font
from colourmatch_gui.ui.widgets.text import number
from colourmatch_gui.ui.widgets.theme import legible, theme

__all__ = ["DASHED", "DOTTED", "SOLID", "Curve", "SpectrumPlot", "link_cursors"]

MOST_IN_CROWD = 250
_MOST_NAMED = 6
_AXIS_NAMES = {
    View.REFLECTANCE: "Reflectance (%)",
    View.MIN_MAX: "R, min-max (0–1)",
    View.KS_MIN_MAX: "K/S, min-max (0–1)",
    View.KS: "K/S",
}
_RAINBOW = {
    400: "#6a4c9c", 450: "#4662c4", 490: "#3aa6b9", 530: "#55b05a",
    575: "#e2cf4a", 605: "#e58a3c", 645: "#d2483f", 700: "#8c3030",
}  # fmt: skip


class SpectrumPlot(Plot):
    """With no view, values are drawn as given, about a zero line: for differences."""

    cursor_moved = Signal(int)  # the index of a band, or -1

    def __init__(
        self, view: View | None = View.REFLECTANCE, y_label: str = "", legend: bool = False
    ) -> None:
        super().__init__()
        self.legend_shown, self._key_above = legend, False
        self.cursor_band = -1
        self.curves: Sequence[Curve] = ()
        self._values: Floats = np.empty((0, len(BANDS)))
        self._crowd: Floats = self._values
        self._crowd_colours: Sequence[str] = ()
        self._crowd_top = 0.0
        self._behind, self._front = CurveLayer(), CurveLayer()
        for layer in (self._behind, self._front):
            self.plotItem.addItem(layer, ignoreBounds=True)
        self.plotItem.setXRange(BANDS[0], BANDS[-1], padding=0)
        self.set_view(view, y_label)

    def set_view(self, view: View | None, y_label: str = "") -> None:
        self.view = view
        self.set_labels("Wavelength (nm)", _AXIS_NAMES[view] if view and not y_label else y_label)
        self._draw_crowd()
        self._draw_curves()

    def set_curves(self, curves: Sequence[Curve]) -> None:
        """The curves to look at: up to a few dozen. The first few are named and read out."""
        was_alone = not self.curves
        self.curves = curves
        if was_alone != (not curves):
            self._draw_crowd()
        self._draw_curves()

    def set_crowd(self, reflectance: Floats, colours: Sequence[str]) -> None:
        """Any number of thin curves (n, bands), which fade behind those of `set_curves`.

        Past MOST_IN_CROWD an even pick of them is drawn, over shading that spans them all.
        """
        self._crowd, self._crowd_colours = reflectance, colours
        self._draw_crowd()
        self._fit()

    def show_wavelengths(self, shown: bool) -> None:
        """A plot directly above another can leave the naming of the axis to it."""
        axis = self.plotItem.getAxis("bottom")
        if shown != axis.label.isVisible():
            axis.showLabel(shown)
            axis.setStyle(showValues=shown)
            axis.setHeight(None if shown else 6)

    def set_cursor(self, band: int) -> None:
        if band != self.cursor_band:
            self.cursor_band = band
            self.viewport().update()
            self.cursor_moved.emit(band)

    def read_out(self) -> list[str]:
        """The named curves' values at the cursor."""
        digits = 3 if self.view in (View.MIN_MAX, View.KS_MIN_MAX, View.KS) else 2
        values = self._values[:_MOST_NAMED, self.cursor_band]
        return [number(value, digits, signed=self.view is None) for value in values]

    def restyle(self) -> None:
        super().restyle()
        self._draw_crowd()
        self._draw_curves()

    def _in_view(self, reflectance: Floats) -> Floats:
        if self.view is View.REFLECTANCE:
            return 100 * reflectance
        return self.view.of(reflectance) if self.view else reflectance

    def _draw_crowd(self) -> None:
        values, lines, areas = self._in_view(self._crowd), [], []
        count = len(values)
        # Width 0 is Qt's hairline, which it draws many times faster. Fine pixels make it fainter.
        width = 0 if count > 30 else 1.3 if self.curves else 2
        faded = (0.16 if count > 100 else 0.3) * (1 if width else min(self.devicePixelRatioF(), 2))
        for at in np.linspace(0, count - 1, min(count, MOST_IN_CROWD)).round().astype(int):
            ink = legible(self._crowd_colours[at])
            ink.setAlphaF(faded if self.curves else 0.85)
            lines.append((line(values[at]), QPen(ink, width)))
        if count > MOST_IN_CROWD:
            areas.append((area(values.min(axis=0), values.max(axis=0)), QColor(128, 128, 128, 26)))
        self._crowd_top = float(values.max(initial=0))
        self._behind.set_shapes(lines, areas)

    def _draw_curves(self) -> None:
        measured = np.array([curve.reflectance for curve in self.curves]).reshape(-1, len(BANDS))
        self._values = self._in_view(measured)
        lines, areas = [], []
        if self.view is None:
            lines.append((line(np.zeros(len(BANDS))), QPen(QColor(theme().colours.faint), 1)))
        for curve, values in zip(self.curves, self._values, strict=True):
            lines.append((line(values), curve.pen()))
            if curve.band:
                fill = curve.pen().color()
                fill.setAlphaF(0.18)
                areas.append((area(*self._band_in_view(curve)), fill))
        self._front.set_shapes(lines, areas)
        self._fit()

    def _band_in_view(self, curve: Curve) -> Floats:
        edges = np.array(curve.band)
        if self.view not in (View.MIN_MAX, View.KS_MIN_MAX):
            return self._in_view(edges)
        # The edges are stretched as their curve is, or they would not enclose it.
        plain = View.KS if self.view is View.KS_MIN_MAX else View.REFLECTANCE
        centre = plain.of(curve.reflectance)
        return np.asarray((plain.of(edges) - centre.min()) / max(np.ptp(centre), 1e-6))

    def _fit(self) -> None:
        low, high = 0.0, max(float(np.abs(self._values).max(initial=0)), self._crowd_top)
        if self.view is None:
            high = _stepped(1.1 * max(high, 0.5), 1.4)
            low = -high
        elif self.view in (View.MIN_MAX, View.KS_MIN_MAX):
            low, high = -0.02, 1.03
        else:
            high = _stepped(1.03 * high, 1.1) or (100 if self.view is View.REFLECTANCE else 1)
            low = min(0.0, float(self._values.min(initial=0)))
        self.plotItem.setYRange(low, high, padding=0)
        # The cursor's dots and the key lie outside the layers, which repaint only themselves.
        if self.cursor_band >= 0 or self._key_above:
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        box, point = self.plotItem.vb, self.mapToScene(event.position().toPoint())
        nearest = int(np.abs(BANDS - box.mapSceneToView(point).x()).argmin())
        inside = box.sceneBoundingRect().adjusted(-8, 0, 8, 0).contains(point)
        self.set_cursor(nearest if inside else -1)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.set_cursor(-1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Right:
            self.set_cursor(min(self.cursor_band + 1, len(BANDS) - 1))
        elif event.key() == Qt.Key.Key_Left:
            self.set_cursor(max(self.cursor_band % len(BANDS) - 1, 0))
        else:
            event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.set_cursor(-1)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        frame = self.plotItem.vb.mapRectToScene(self.plotItem.vb.rect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        rainbow = QLinearGradient(frame.topLeft(), frame.topRight())
        for wavelength, colour in _RAINBOW.items():
            rainbow.setColorAt((wavelength - BANDS[0]) / np.ptp(BANDS), QColor(colour))
        painter.fillRect(QRectF(frame.left(), frame.bottom(), frame.width(), 2), rainbow)
        if self._key_above:
            self._paint_key_above(painter, frame)
        if self.cursor_band >= 0:
            self._paint_cursor(painter, frame)
        elif self.legend_shown and self.curves:
            self._paint_key(painter, frame, "", [])

    def put_key_above(self) -> None:
        """In a row of its own, for a plot so short that a box would cover its few curves."""
        self._key_above = True
        left, top, right, bottom = self.plotItem.layout.getContentsMargins()
        self.plotItem.layout.setContentsMargins(left, top + 12, right, bottom)

    def _paint_key_above(self, painter: QPainter, frame: QRectF) -> None:
        metrics, left = painter.fontMetrics(), frame.left()
        y = frame.top() - metrics.height() / 2 - 2
        for at, curve in enumerate(self.curves):
            room = (frame.right() - left) / (len(self.curves) - at) - 30
            name = metrics.elidedText(curve.name, Qt.TextElideMode.ElideMiddle, int(room))
            painter.setPen(curve.pen())
            painter.drawLine(QLineF(left, y, left + 19, y))
            painter.setPen(QColor(theme().colours.text))
            painter.drawText(QPointF(left + 24, y + metrics.capHeight() / 2), name)
            left += metrics.horizontalAdvance(name) + 38

    def _paint_cursor(self, painter: QPainter, frame: QRectF) -> None:
        wavelength, to_scene = BANDS[self.cursor_band], self.plotItem.vb.mapViewToScene
        x = to_scene(QPointF(wavelength, 0)).x()
        painter.setPen(QPen(QColor(theme().colours.faint), 1))
        painter.drawLine(QLineF(x, frame.top(), x, frame.bottom()))
        painter.setPen(QPen(QColor(theme().colours.panel), 1.5))
        for curve, values in zip(self.curves[:_MOST_NAMED], self._values, strict=False):
            painter.setBrush(curve.pen().color())
            painter.drawEllipse(to_scene(QPointF(wavelength, values[self.cursor_band])), 4, 4)
        self._paint_key(painter, frame, f"{wavelength:.0f} nm", self.read_out())

    def _clearest_corner(self, frame: QRectF, size: QSizeF) -> QRectF:
        """The corner where a key hides least of the curves, and is not under the cursor."""

        def hidden(box: QRectF) -> tuple[bool, int]:
            part = self.plotItem.vb.mapSceneToView(box).boundingRect()
            across = (part.left() <= BANDS) & (part.right() >= BANDS)
            values = self._values[:, across]
            count = np.count_nonzero((part.top() <= values) & (values <= part.bottom()))
            return self.cursor_band >= 0 and bool(across[self.cursor_band]), int(count)

        lefts = (frame.left() + 6, frame.right() - size.width() - 4)
        tops = (frame.top() + 2, frame.bottom() - size.height() - 5)
        corners = (QRectF(QPointF(left, top), size) for top in tops for left in lefts)
        return min(corners, key=hidden)

    def _paint_key(self, painter: QPainter, frame: QRectF, title: str, values: list[str]) -> None:
        colours, metrics = theme().colours, painter.fontMetrics()
        step, measure = metrics.height() + 2, metrics.horizontalAdvance
        named = self.curves[: min(_MOST_NAMED, max(1, int(frame.height() - 12) // step - 1))]
        figures = max((measure(value) + 10 for value in values), default=0)
        room = int(max(frame.width() / 2 - figures - 48, 36 if values else 70))
        names = [
            metrics.elidedText(each.name, Qt.TextElideMode.ElideMiddle, room) for each in named
        ]
        width = max([measure(title), *(measure(name) + 24 + figures for name in names)]) + 14
        box = self._clearest_corner(frame, QSizeF(width, step * (len(named) + bool(title)) + 8))
        backdrop = QColor(colours.panel)
        backdrop.setAlphaF(0.9)
        painter.setPen(QPen(QColor(colours.grid), 1))
        painter.setBrush(backdrop)
        painter.drawRoundedRect(box, 5, 5)
        entry = QRectF(box.left() + 7, box.top() + 4, width - 14, step)
        middle = Qt.AlignmentFlag.AlignVCenter
        if title:
            painter.setPen(QColor(colours.muted))
            painter.drawText(entry, middle, title)
            entry.translate(0, step)
        for at, (curve, name) in enumerate(zip(named, names, strict=True)):
            painter.setPen(curve.pen())
            y = entry.center().y()
            painter.drawLine(QLineF(entry.left(), y, entry.left() + 19, y))
            painter.setPen(QColor(colours.text))
            painter.drawText(entry.adjusted(24, 0, 2, 0), middle, name)
            if values:
                painter.drawText(entry, middle | Qt.AlignmentFlag.AlignRight, values[at])
            entry.translate(0, step)


def _stepped(limit: float, step: float) -> float:
    """The next power of `step`, so that the axis holds still while a curve is dragged."""
    return limit and float(step ** np.ceil(np.log(limit) / np.log(step)))


def link_cursors(*plots: SpectrumPlot) -> None:
    for one, other in permutations(plots, 2):
        one.cursor_moved.connect(other.set_cursor)
