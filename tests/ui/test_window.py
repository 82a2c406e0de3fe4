import logging
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtWidgets import QApplication, QLabel, QSplitter

from colourmatch_gui.library import store
from colourmatch_gui.library.records import Library, Settings
from colourmatch_gui.ui import app
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell import faults
from colourmatch_gui.ui.shell.manual import Manual
from colourmatch_gui.ui.shell.pages import PAGES
from colourmatch_gui.ui.shell.profile_dialog import ProfileDialog
from colourmatch_gui.ui.widgets.theme import theme
from colourmatch_gui.workflows.libraries.workspace import Workspace
from tests.ui.gestures import click, drop, drop_and_wait, when_dialog_opens
from tests.ui.shades import three_shades


@pytest.fixture
def start(qtbot):
    def start(*files):
        window = app.start(list(files))
        qtbot.addWidget(window)
        with qtbot.waitSignal(window.loaded, timeout=30_000):
            pass
        qtbot.waitUntil(lambda: not window.importer.busy)
        return window

    return start


def renamed(name):
    return lambda library: replace(library, settings=replace(library.settings, name=name))


def test_the_first_start_opens_the_demo_and_later_ones_the_last_library(start, tmp_path):
    window = start()
    assert window.header.badge.isVisible()
    store.create(own := tmp_path / "Own.cmlib", Library(Settings("Own"), (), ()))
    drop(window, own)
    assert not window.header.badge.isVisible()
    window.close()
    window = start(three_shades(tmp_path))
    assert (window.session.path, len(window.session.library.targets)) == (own, 3)
    window.close()
    own.unlink()
    window = start()
    assert window.header.badge.isVisible()
    assert any("no such library" in each.text for each in window.notices.notices)


def test_the_window_needs_no_slow_library_to_appear():
    code = "import sys, colourmatch_gui.ui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "colourmatch_gui.ui.shell.window" in loaded
    assert not {"colour", "scipy", "pyqtgraph", "openpyxl"} & set(loaded)


def test_every_page_opens_from_the_rail_and_not_before(open_window, bare_library):
    window = open_window(bare_library, "Spectra")
    assert list(window.pages) == ["Spectra"]
    for entry in PAGES:
        click(window.rail, entry.title)
        assert window.pages[entry.title].isVisible()


def test_the_layout_is_remembered(qtbot, spectra_window, open_window, tmp_path):
    drop_and_wait(qtbot, spectra_window, three_shades(tmp_path))
    before = spectra_window.findChild(QSplitter, "spectra-lower")
    before.setSizes([600, 600])
    spectra_window.close()
    after = open_window(spectra_window.session.path, "Spectra").findChild(
        QSplitter, "spectra-lower"
    )
    assert after.sizes() == pytest.approx(before.sizes(), abs=10)


def test_a_file_that_is_no_library_leaves_the_open_one(spectra_window, bare_library, tmp_path):
    (wrong := tmp_path / "letter.cmlib").write_text("Dear Sir, " * 50)
    drop(spectra_window, wrong)
    assert spectra_window.session.path == bare_library
    assert "not a ColourMatch library" in spectra_window.notices.notices[0].text


def test_a_refused_undo_shows_the_other_windows_work(spectra_window, bare_library):
    spectra_window.session.edit("renaming", renamed("Mine"))
    Session(Workspace(bare_library)).edit("renaming", renamed("Theirs"))
    spectra_window.session.undo()
    assert spectra_window.windowTitle().startswith("Theirs")
    assert "another window" in spectra_window.notices.notices[0].text


def test_a_notices_button_acts_and_dismisses_it(spectra_window):
    acted = []
    spectra_window.session.notify("Build?", "info", {"Build": lambda: acted.append(True)})
    spectra_window.layout().activate()
    click(spectra_window.notices, "Build")
    assert acted
    assert not spectra_window.notices.isVisible()


def test_an_unexpected_error_is_logged_and_shown(qtbot, spectra_window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    faults.install()
    shown = []
    when_dialog_opens(lambda it: shown.extend(each.text() for each in it.findChildren(QLabel)))
    spectra_window.menus.named["File"].addAction("Break", lambda: 1 / 0).trigger()
    qtbot.waitUntil(lambda: bool(shown))
    logging.getLogger().handlers[0].close()
    logging.captureWarnings(False)
    assert "Something unexpected went wrong" in shown
    assert "ZeroDivisionError" in faults.log_path().read_text("utf-8")
    assert spectra_window.isVisible()


def test_the_manual_opens_at_the_page_in_view(qtbot, spectra_window):
    qtbot.keyClick(spectra_window, Qt.Key.Key_F1)
    assert "tolerance ellipse" in spectra_window.findChild(Manual).browser.toPlainText()


def test_a_link_in_the_manual_leads_to_its_heading(spectra_window):
    (manual := Manual(spectra_window, "match")).show()
    manual.browser.anchorClicked.emit(QUrl("spectra.md#lights-and-tolerances"))
    top = manual.browser.cursorForPosition(QPoint(20, 10))
    assert top.block().text() == "Lights and tolerances"


def test_pages_built_ahead_wait_unseen_and_then_show_the_library(qtbot, open_window, bare_library):
    window = open_window(bare_library, "Models")
    window.prepare_pages()
    qtbot.waitUntil(lambda: len(window.pages) == len(PAGES))
    assert [title for title, page in window.pages.items() if page.isVisible()] == ["Models"]
    drop_and_wait(qtbot, window, three_shades(bare_library.parent))
    assert len(window.show_page("Spectra").measurements.table.rows) == 3


def test_a_change_of_theme_reaches_the_open_window(spectra_window):
    def shade_of_a_button():
        image = spectra_window.header.export_button.grab().toImage()
        return image.pixelColor(4, image.height() // 2).lightnessF()

    light = shade_of_a_button()
    theme().apply("Dark")
    assert shade_of_a_button() < 0.3 < 0.7 < light


def test_a_change_of_theme_reaches_the_links_in_the_open_manual(spectra_window):
    manual = Manual(spectra_window, "match")
    theme().apply("Dark")
    link = manual.browser.document().find("Spectra page").charFormat()
    assert link.foreground().color().name() == theme().colours.accent


def test_no_page_or_long_name_pushes_the_window_off_a_small_screen(qtbot, start):
    window = start()
    window.resize(1093, 540)
    window.session.edit("renaming", renamed("Реактивные красители на хлопке, цех № 2" * 2))
    window.session.notify("A notice takes room too.")
    window.prepare_pages()
    qtbot.waitUntil(lambda: len(window.pages) == len(PAGES), timeout=30_000)
    QApplication.processEvents()
    assert window.size().toTuple() == (1093, 540)
    assert window.header.profile_button.geometry().right() < 1093


def test_a_dialog_takes_typing_at_once_and_saves_on_enter(qtbot, spectra_window):
    (dialog := ProfileDialog(spectra_window, spectra_window.session, new=True)).open()
    qtbot.waitUntil(dialog.isActiveWindow)
    qtbot.keyClicks(QApplication.focusWidget(), "Mill & Co")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert spectra_window.session.library.settings.customers[0].name == "Mill & Co"


def test_a_renamed_profile_is_not_kept_under_its_old_name_too(spectra_window):
    session = spectra_window.session
    for new, name in ((True, "Acme"), (False, "Acme Mills")):
        dialog = ProfileDialog(spectra_window, session, new)
        dialog.show()
        dialog.name.setText(name)
        click(dialog, "Save")
    assert [each.name for each in session.library.settings.customers] == ["Acme Mills"]


def test_a_customers_profile_need_not_judge_the_other_shades(spectra_window):
    session, usual = spectra_window.session, spectra_window.session.profile
    (dialog := ProfileDialog(spectra_window, session, new=True)).show()
    dialog.name.setText("Acme")
    dialog.for_all.setChecked(False)
    click(dialog, "Save")
    spectra_window.menus.profiles.aboutToShow.emit()
    spectra_window.menus.profiles.actions()[-1].menu().actions()[0].trigger()
    dialog = spectra_window.findChildren(ProfileDialog)[-1]
    dialog.tolerances[0].setText("0.5")
    click(dialog, "Save")
    assert session.profile == usual
    assert [(it.name, it.tolerances[0]) for it in session.library.settings.customers] == [
        ("Acme", 0.5)
    ]
