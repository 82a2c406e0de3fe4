import threading

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QObject, QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QMenu

from colourmatch_gui.colorimetry.profile import TEXTILE
from colourmatch_gui.colorimetry.screen import Swatch
from colourmatch_gui.errors import UserError
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.spectra.views import View
from colourmatch_gui.ui.match.tables import RecipeList
from colourmatch_gui.ui.widgets.lights import UnderLights
from colourmatch_gui.ui.widgets.spectrum_plot import Curve, SpectrumPlot
from colourmatch_gui.ui.widgets.swatch import SwatchPair
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.ui.widgets.text import number, parse_number, tooltip
from colourmatch_gui.ui.widgets.theme import legible, theme
from tests.ui.gestures import CONTROL, LEFT, cells, click_row


def test_numbers_follow_the_locale():
    assert [number(-0.004), number(-1.5, 1), number(2, 1, True)] == ["0.00", "−1.5", "+2.0"]
    assert number(None) == number(float("nan")) == "–"
    QLocale.setDefault(QLocale("de_DE"))
    assert number(1234.5) == "1234,50"
    assert parse_number(number(-0.25)) == -0.25
    with pytest.raises(UserError):
        parse_number("nan")


def test_a_tooltip_shows_markup_as_text():
    text = "<b>Navy</b> & co"
    assert QTextDocumentFragment.fromHtml(tooltip(text)).toPlainText() == text


@pytest.mark.parametrize("name", ["Light", "Dark"])
def test_white_and_black_curves_stand_out_from_the_panel(name):
    theme().apply(name)
    panel = QColor(theme().colours.panel).lightnessF()
    assert all(abs(legible(each).lightnessF() - panel) > 0.28 for each in ("#fff", "#000"))


def test_swatches_touch_and_only_the_unshowable_one_is_notched(qtbot):
    pair = SwatchPair()
    qtbot.addWidget(pair)
    pair.resize(101, 60)
    pair.set_swatches(Swatch("#204080", True), Swatch("#008040", False))
    image = pair.grab().toImage()
    assert {image.pixelColor(x, 30).name() for x in range(2, 99)} == {"#204080", "#008040"}
    assert image.pixelColor(46, 4).name() == "#204080"
    assert image.pixelColor(96, 4).name() != "#008040"


@pytest.fixture
def table(qtbot):
    edits = []
    amount = Column("Amount", lambda row: row[1], 1, edit=lambda *edit: edits.append(edit))
    table = Table([Column("Name", lambda row: row[0]), amount], key=lambda row: row[0])
    table.set_rows([("Lot 10", 2.25), ("=1+1", None), ("lot 9", -10.0)])
    table.edits = edits
    qtbot.addWidget(table)
    table.show()
    return table


def test_a_table_sorts_as_people_count_and_keeps_its_selection(qtbot, table):
    header = table.horizontalHeader()
    click_row(table, 0)
    for column, expected in ((0, ["=1+1", "lot 9", "Lot 10"]), (1, ["lot 9", "Lot 10", "=1+1"])):
        qtbot.mouseClick(
            header.viewport(), LEFT, pos=QPoint(header.sectionPosition(column) + 20, 8)
        )
        assert cells(table, "Name") == expected
        assert table.selected_rows() == [("Lot 10", 2.25)]
    table.set_filter("9 LOT")
    assert cells(table, "Name") == ["lot 9"]


def test_a_copied_table_has_numbers_that_a_spreadsheet_reads_and_no_formula(qtbot, table):
    click_row(table, 1)
    click_row(table, 2, CONTROL)
    qtbot.keyClick(table, Qt.Key.Key_C, CONTROL)
    assert QApplication.clipboard().text() == "Name\tAmount\n'=1+1\t\nlot 9\t-10.0\n"


def test_a_cell_takes_either_decimal_mark_and_is_not_rounded_by_a_visit(table):
    model = table.model()
    cell = model.index(0, 1)
    for typed in (cell.data(Qt.ItemDataRole.EditRole), "lots", "3,5"):
        model.setData(cell, typed)
    assert table.edits == [(("Lot 10", 2.25), 3.5)]


def test_a_plot_reads_out_each_view_and_saves_as_drawn(qtbot, tmp_path):
    plot = SpectrumPlot()
    qtbot.addWidget(plot)
    plot.setProperty("simulated", True)
    plot.set_curves([Curve("Ramp", np.linspace(0.2, 0.8, 31), "#c02020")])
    plot.show()
    plot.set_cursor(15)
    for view, value in ((View.KS, "0.250"), (View.MIN_MAX, "0.500"), (View.REFLECTANCE, "50.00")):
        plot.set_view(view)
        assert plot.read_out() == [value]
    plot.set_cursor(-1)
    plot.save(tmp_path / "plot.svg")
    drawing = (tmp_path / "plot.svg").read_text("utf-8")
    assert all(each in drawing for each in ("#c02020", "Wavelength (nm)", "Simulated data"))
    assert "<image" not in drawing
    plot.save(tmp_path / "plot.png")
    image = QImage(tmp_path / "plot.png")
    spot = 3 * plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPoint(550, 50).toPointF()))
    near = [image.pixelColor(spot + QPoint(0, down)).name() for down in range(-5, 6)]
    assert "#c02020" in near


@pytest.fixture
def runner():
    owner = QObject()
    runner = TaskRunner(owner)
    yield runner
    runner.close()


def test_the_newest_request_wins(qtbot, runner):
    started, release, results, ran = threading.Event(), threading.Event(), [], []
    runner.run(lambda job: (started.set(), release.wait(5)), results.append)
    started.wait(5)
    runner.run(lambda job: ran.append("second"), results.append)
    runner.run(lambda job: "third", results.append)
    release.set()
    qtbot.waitUntil(lambda: not runner.busy)
    assert (results, ran) == (["third"], [])


def test_cancelling_stops_work_that_reports_progress(qtbot, runner):
    stopped, results = threading.Event(), []

    def endless(job):
        try:
            while not stopped.wait(0.005):
                job.report(0.5, "Half")
        finally:
            stopped.set()

    with qtbot.waitSignal(runner.progressed):
        runner.run(endless, results.append)
    runner.cancel()
    assert stopped.wait(5)
    QApplication.processEvents()
    assert not results


def test_errors_reach_the_window_thread(qtbot, runner):
    with qtbot.waitSignal(runner.failed) as failure:
        runner.run(lambda job: parse_number("x"), print)
    assert failure.args == ["“x” is not a number"]
    with qtbot.captureExceptions() as raised:
        runner.run(lambda job: 1 / 0, print)
        qtbot.waitUntil(lambda: bool(raised))
    assert raised[0][0] is ZeroDivisionError


def test_a_recipe_takes_the_decimal_comma_and_its_names_keep_their_points():
    QLocale.setDefault(QLocale("de_DE"))
    recipe = localised_recipe("Red 2.1 0.5% owf + No. 1.5 Blue 12.25 g/kg + Navy 0.1")
    assert recipe == "Red 2.1 0,5% owf + No. 1.5 Blue 12,25 g/kg + Navy 0,1"


def test_a_column_fits_text_that_only_a_few_rows_have(qtbot):
    text = "SCI, UV included, large aperture"
    table = Table([Column("Name", str), Column("Note", lambda row: text * (row == 501))])
    qtbot.addWidget(table)
    table.set_rows(range(1000))
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance(text)


def test_a_table_sorts_from_its_menu_and_turns_when_asked_again(qtbot):
    qtbot.addWidget(table := Table([Column("Name", str)]))
    table.set_rows(["Navy", "Rose", "Moss"])
    table.show()
    for expected in (["Moss", "Navy", "Rose"], ["Rose", "Navy", "Moss"]):
        key = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
        QApplication.sendEvent(table, key)
        menu = QApplication.activePopupWidget()
        menu.findChild(QMenu).actions()[0].trigger()
        menu.close()
        assert table.rows == expected


def test_the_arrow_keys_read_a_curve_out(qtbot):
    qtbot.addWidget(plot := SpectrumPlot())
    plot.set_curves([Curve("Ramp", np.linspace(0.1, 0.4, 31), None)])
    for key in (Qt.Key.Key_Right,) * 3 + (Qt.Key.Key_Left,):
        qtbot.keyClick(plot, key)
    assert plot.read_out() == ["11.00"]


@pytest.mark.parametrize(("width", "shown"), [(400, "TL84 ≤ 1.00"), (170, "TL84")])
def test_a_tolerance_is_shown_whole_or_not_at_all(qtbot, width, shown):
    qtbot.addWidget(lights := UnderLights())
    labs = np.full((3, 3), 30.0)
    lights.show_colours(TEXTILE, labs, labs, [0, 0, 0])
    lights.resize(width, 100)
    lights.show()
    assert lights.panels[1].light.shown() == shown


def test_a_fault_in_a_cell_is_reported_once_and_the_table_lives_on(qtbot):
    qtbot.addWidget(table := RecipeList())
    table.show()
    with qtbot.captureExceptions() as caught:
        table.set_rows([1, 2], [Column("Faulty", lambda row: [][row], stretch=True)])
        table.grab()
    assert [kind for kind, *_ in caught] == [IndexError]


def test_the_current_row_stays_in_view_when_its_table_shrinks(qtbot):
    table = Table([Column("Number", str)], key=int)
    qtbot.addWidget(table)
    table.resize(200, 400)
    table.show()
    table.set_rows(range(100))
    table.select([99])
    table.resize(200, 300)
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))
