"""The preview grid: seeing what was understood of a table, and putting it right."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.formats.samples import CURVES, NAMES, NM, in_rows, one_curve, text
from tests.formats.test_workbooks import save_xlsx
from tests.ui import library_flows as flows
from tests.ui.gestures import LEFT, cells, click, drop_and_wait, when_dialog_opens


@pytest.fixture
def window(open_window, bare_library, monkeypatch):
    window = open_window(bare_library, "Spectra", flows.OWN_PAGES)
    monkeypatch.setattr(window.session.trainer, "train", lambda: None)
    return window


def saved(path, rows):
    path.write_bytes(text(rows).encode())
    return path


def settled(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.runner.busy)


def roles(dialog, count):
    titles = (
        dialog.grid.model().headerData(at, Qt.Orientation.Horizontal, 0) for at in range(count)
    )
    return [title.split("\n")[1].removesuffix(" ▾") for title in titles]


def take(qtbot, dialog, text):
    menu = QApplication.activePopupWidget()
    (action,) = (each for each in menu.actions() if each.text() == text)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    settled(qtbot, dialog)


def give_role(qtbot, dialog, column, role):
    header = dialog.grid.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(column) + 20, 10)
    QTest.mouseClick(header.viewport(), LEFT, pos=spot)
    take(qtbot, dialog, role)


def preview_from_the_notice(qtbot, window, answer):
    when_dialog_opens(answer)
    click(window.notices, "Preview…")
    qtbot.waitUntil(lambda: not window.importer.busy)
    return window.session.library.targets


def mill_sheet(path, prefix):
    rows = [["Ann", f"{prefix}{at}", "twill", *curve] for at, curve in enumerate(CURVES)]
    return saved(path, [["Wer", "Karte", "Ware", *NM], *rows])


def test_a_wrong_guess_is_put_right_with_clicks_and_remembered(qtbot, window, tmp_path):
    drop_and_wait(qtbot, window, mill_sheet(tmp_path / "may.csv", "K"))
    assert "columns “Karte”, “Ware”" in window.notices.notices[0].text

    def put_right(dialog):
        assert roles(dialog, 4) == ["Name", "Ignore", "Ignore", "Wavelength"]
        give_role(qtbot, dialog, 1, "Name")
        give_role(qtbot, dialog, 2, "Substrate")
        assert cells(dialog.outcomes.table, "Name") == ["K0", "K1", "K2"]
        assert dialog.account.text.toPlainText() == "Not used (ignored): column “Wer”"
        click(dialog, "Import")

    targets = preview_from_the_notice(qtbot, window, put_right)
    assert [each.name for each in targets] == ["K0", "K1", "K2"]  # in place of the three Anns
    drop_and_wait(qtbot, window, mill_sheet(tmp_path / "june.csv", "J"))
    last = window.session.library.targets[-1].reading
    assert (last.name, last.substrate) == ("J2", "twill")


def test_a_refusal_leads_to_the_grid_where_wavelengths_can_be_typed(qtbot, window, tmp_path):
    drop_and_wait(qtbot, window, saved(tmp_path / "bare.csv", in_rows()[1:]))
    assert "--" not in window.notices.notices[0].text

    def supply(dialog):
        assert not dialog.ok.isEnabled() and "has no spectra" in dialog.message.text()
        for field, typed in ((dialog.bar.first, "390"), (dialog.bar.last, "690")):
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, typed)
            settled(qtbot, dialog)
        click(dialog, "Import")

    targets = preview_from_the_notice(qtbot, window, supply)
    assert [each.name for each in targets] == NAMES
    assert targets[0].reading.wavelengths[[0, -1]].tolist() == [390, 690]


def test_a_question_about_the_scale_is_answered_beside_the_curves(qtbot, window, tmp_path):
    (tmp_path / "a.csv").write_text(one_curve(np.linspace(0.6, 2, 31)))

    def answer(dialog):
        assert "Which scale" in dialog.message.text()
        dialog.bar.scale.textActivated.emit("Fractions (0 to 1)")
        settled(qtbot, dialog)
        click(dialog, "Remember for files of this layout")
        click(dialog, "Import")

    when_dialog_opens(answer)
    drop_and_wait(qtbot, window, tmp_path / "a.csv")
    assert window.session.library.targets[0].reading.reflectance[0] == 0.6
    assert not list(tmp_path.rglob("layouts.json"))


def test_a_preview_on_request_picks_the_sheet_and_works_by_keyboard(
    qtbot, window, tmp_path, choose_files
):
    save_xlsx(path := tmp_path / "a.xlsx", {"Old": in_rows(100)[:2], "New": in_rows(50)})
    choose_files(path)

    def pick(dialog):
        dialog.bar.sheet.setCurrentText("New")
        click(dialog, "Only this one")
        settled(qtbot, dialog)
        dialog.grid.setCurrentIndex(dialog.grid.model().index(1, 1))
        QTest.keyClick(dialog.grid, Qt.Key.Key_Space)
        take(qtbot, dialog, "Standard")
        click(dialog, "Import")

    when_dialog_opens(pick)
    flows.choose(window.menus, "Import with a preview…")
    qtbot.waitUntil(lambda: not window.importer.busy)
    assert [each.reading.standard for each in window.session.library.targets] == NAMES


def test_new_library_reads_a_file_again_as_its_preview_was_left(qtbot, window, tmp_path):
    recipes = ["Kommentar", "Red 1", "Red 2", "Blue 1"]
    path = saved(
        tmp_path / "a.csv", [[it, *row] for it, row in zip(recipes, in_rows(), strict=True)]
    )
    dialog = flows.start(window, "Dyeing")
    flows.bring(qtbot, dialog, path)
    assert "column “Kommentar”" in dialog.intake.left_out.text()
    flows.type_into(dialog.intake.table, 2, "Recipe", "410 1.5,305 0.25")

    def put_right(preview):
        give_role(qtbot, preview, 0, "Recipe text")
        assert cells(preview.outcomes.table, "Recipe") == recipes[1:]
        click(preview, "Import")

    when_dialog_opens(put_right)
    dialog.intake.previews.actions()[0].trigger()
    qtbot.waitUntil(lambda: not dialog.intake.runner.busy)
    assert cells(dialog.intake.table, "Recipe") == ["Red 1", "Red 2", "410: 1.5 + 305: 0.25"]
    assert not dialog.intake.left_out.isVisible()


def test_the_bar_goes_once_it_no_longer_applies(qtbot, window, tmp_path):
    drop_and_wait(qtbot, window, mill_sheet(tmp_path / "may.csv", "K"))
    assert "not used" in window.notices.notices[0].text
    window.session.undo()
    assert not window.notices.notices

    rows = in_rows()
    rows[1][5] = "0.o5"
    drop_and_wait(qtbot, window, saved(tmp_path / "june.csv", rows))
    drop_and_wait(qtbot, window, mill_sheet(tmp_path / "july.csv", "J"))
    assert [each.text[:8] for each in window.notices.notices] == ["july.csv", "june.csv"]
    drop_and_wait(qtbot, window, saved(tmp_path / "june.csv", in_rows()))
    assert not window.notices.notices
