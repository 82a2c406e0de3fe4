"""Another program changes the open library."""

import inspect
import pkgutil
from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from colourmatch_gui import ui
from colourmatch_gui.cli import main, match_output
from colourmatch_gui.library import store
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.shell.profile_dialog import ProfileDialog
from colourmatch_gui.ui.trials.record import record_trial
from colourmatch_gui.ui.widgets import files
from colourmatch_gui.workflows.libraries import lots_and_substrates
from colourmatch_gui.workflows.libraries.editing import change_colorant, change_unit
from colourmatch_gui.workflows.libraries.lots_and_substrates import add_substrate
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades.book import set_details
from colourmatch_gui.workflows.shades.targets import add_targets
from tests import small_libraries as small
from tests.mill import blank
from tests.trials.inks import GREEN, STANDARD, drawdown, inks
from tests.ui.gestures import click
from tests.ui.matching import answered, dialog


def weaker_yellow(library):
    return change_colorant(library, library.colorants[1].id, strength=0.8)


def another_board(library):
    return add_substrate(library, "Kraft", blank(drawdown([98, 2, 0, 0])))


CHANGES = pytest.mark.parametrize(
    "change", [weaker_yellow, another_board, partial(change_unit, unit="g/kg")]
)


@pytest.fixture
def path(tmp_path):
    store.create(tmp_path / "Inks.cmlib", inks().library, inks().encoded())
    return tmp_path / "Inks.cmlib"


@pytest.fixture
def elsewhere(path):
    return lambda change: Workspace(path).edit("", change)


@pytest.fixture
def window(open_window, qtbot, path):
    window = open_window(path, "Match")
    answered(qtbot, window)
    return window


@pytest.fixture
def results(window):
    return window.pages["Match"].results


def test_the_window_notices_unasked_and_matches_again(qtbot, window, results, elsewhere):
    before = results.offer.recipe.amounts[1]
    elsewhere(weaker_yellow)
    qtbot.waitUntil(lambda: "Yellow at 80%" in results.conditions.plant.text())
    assert results.offer.recipe.amounts[1] == pytest.approx(before / 0.8, rel=0.03)


@CHANGES
def test_choose_saves_nothing_from_an_older_state(window, results, elsewhere, path, change):
    elsewhere(change)
    results.choose.trigger()
    assert store.load(path)[0].targets[0].chosen is None
    assert "nothing was saved" in window.notices.notices[0].text


@CHANGES
@pytest.mark.parametrize("noticed", [False, True])
def test_an_open_sheet_is_not_saved(
    qtbot, window, results, elsewhere, path, monkeypatch, change, noticed
):
    def ask(_):
        """The change comes while the user is choosing where to save."""
        elsewhere(change)
        if noticed:
            window.session.catch_up()
        return [path.with_suffix(".pdf")]

    monkeypatch.setattr(files, "_answer", ask)
    results.weigh.trigger()
    click(sheet := dialog(qtbot), "Save as PDF…")
    assert not path.with_suffix(".pdf").exists() and not store.load(path)[0].trials
    assert sheet.outdated.isVisible() and not sheet.form.isEnabled()
    click(sheet, "Close")
    assert not window.session.outdated_dialogs


def test_a_trial_is_not_recorded_in_an_older_unit(qtbot, window, results, elsewhere, path):
    record = record_trial(results, window.session, STANDARD, [drawdown(GREEN)], GREEN)
    elsewhere(partial(change_unit, unit="g/kg"))
    record.save.click()
    assert record.outdated and not store.load(path)[0].trials


@pytest.mark.parametrize("which", [0, 1, 2])
def test_no_export_is_of_an_older_state(qtbot, window, elsewhere, choose_files, tmp_path, which):
    choose_files(tmp_path / "out.csv")
    elsewhere(weaker_yellow)
    window.pages["Match"].export_actions()[which].trigger()
    qtbot.waitUntil(lambda: window.session.library.colorants[1].strength == 0.8)
    answered(qtbot, window)
    assert not (tmp_path / "out.csv").exists()
    window.pages["Match"].export_actions()[which].trigger()
    qtbot.waitUntil((tmp_path / "out.csv").exists)
    assert "Yellow at 80%" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_nothing_is_kept_from_models_that_are_being_trained_again(window, results, elsewhere):
    elsewhere(lambda library: replace(library, samples=library.samples[:-1]))
    window.session.catch_up()
    actions = [results.choose, results.weigh, *window.pages["Match"].export_actions()]
    assert not any(each.isEnabled() for each in actions)


def test_work_on_another_shade_disturbs_nothing(
    qtbot, window, results, elsewhere, choose_files, path
):
    shown = results.answer
    results.weigh.trigger()
    elsewhere(partial(add_targets, incoming=[small.target_of(np.full(31, 0.3), "Grey")]))
    choose_files(path.with_suffix(".pdf"))
    window.session.catch_up()
    assert results.answer is shown
    click(dialog(qtbot), "Save as PDF…")
    saved = store.load(path)[0]
    assert (len(saved.targets), len(saved.trials)) == (2, 1) and path.with_suffix(".pdf").exists()


def test_a_dialog_does_not_put_back_older_settings(window, elsewhere, path):
    (terms := ProfileDialog(window, window.session)).open()
    strict = replace(window.session.profile, tolerances=(0.5, 0.5, 0.5))
    elsewhere(lambda it: replace(it, settings=replace(it.settings, profile=strict)))
    click(terms, "Save")
    assert terms.outdated and store.load(path)[0].settings.profile == strict


def test_a_new_profile_does_not_rest_on_the_dye_lots(window, elsewhere, path):
    (terms := ProfileDialog(window, window.session, new=True)).open()
    terms.name.setText("Acme")
    elsewhere(weaker_yellow)
    window.session.catch_up()
    click(terms, "Save")
    assert [each.name for each in store.load(path)[0].settings.customers] == ["Acme"]


def test_typing_in_a_cell_outlives_any_change_but_to_that_cell(window, elsewhere, path):
    def type_number(text):
        table.setCurrentIndex(cell := table.model().index(0, 2))
        table.edit(cell)
        QTest.keyClicks(window.focusWidget(), text)

    table = window.show_page("Shades").list.table
    type_number("C-04")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Left)
    elsewhere(partial(add_targets, incoming=[small.target_of(np.full(31, 0.3), "Grey")]))
    window.session.catch_up()
    assert len(table.rows) == 2
    QTest.keyClicks(window.focusWidget(), "7\r")
    QApplication.processEvents()
    assert [each.number for each in store.load(path)[0].targets] == ["C-074", ""]
    assert table.state() != table.State.EditingState

    type_number("Mine")
    elsewhere(partial(set_details, ids=[table.rows[0].id], details={"number": "Theirs"}))
    window.session.catch_up()
    assert "“Mine” was not saved" in window.notices.notices[-1].text
    assert store.load(path)[0].targets[0].number == "Theirs"


def test_a_dialog_with_typing_in_it_can_look_again(qtbot, window, elsewhere):
    click(window.show_page("Library"), "Add samples…")
    adding = dialog(qtbot)
    elsewhere(weaker_yellow)
    window.session.catch_up()
    assert not adding.intake.isEnabled()
    click(adding, "Look again")
    assert adding.intake.isEnabled() and adding.check.into is window.session.library
    assert not window.session.outdated_dialogs
    adding.reject()


def test_every_dialog_that_is_given_the_session_is_guarded():
    modules = map(
        import_module, (it.name for it in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."))
    )
    classes = {kind for each in modules for _, kind in inspect.getmembers(each, inspect.isclass)}
    dialogs = [it for it in classes if issubclass(it, QDialog) and "colourmatch" in it.__module__]
    given = [it for it in dialogs if "session" in inspect.signature(it.__init__).parameters]
    assert len(given) > 10 and all(issubclass(it, SessionDialog) for it in given)


def test_commands_save_nothing_if_the_library_changes_as_they_work(
    path, elsewhere, tmp_path, monkeypatch, capsys
):
    def interrupted(module, name, change):
        work = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: elsewhere(change) or work(*given))

    row = ["Lot", 20, *drawdown([86, 0, 0, 14]).reflectance]
    lot = small.write_csv(tmp_path / "lot.csv", ["name", "Blue", *range(400, 701, 10)], [row])
    interrupted(lots_and_substrates, "assess_lot", another_board)
    assert main(["lot", str(lot), "--library", str(path)]) == 2
    assert store.load(path)[0].colorants[3].strength == 1
    interrupted(match_output, "outcome_of", weaker_yellow)
    assert main(["match", str(lot), "--library", str(path), "--out", str(tmp_path / "o.csv")]) == 2
    assert not (tmp_path / "o.csv").exists()
    assert capsys.readouterr().err.count("nothing was saved") == 2
