"""A trial's day in the window, from its weigh sheet to its approval."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication

from colourmatch_gui.formats.read import read_spectra
from colourmatch_gui.formats.write import write_spectra
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Auxiliary
from colourmatch_gui.library.records import Status, Work
from colourmatch_gui.spectra.reading import MeasuringConditions
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.spectra.page import SpectraPage
from colourmatch_gui.ui.trials.panel import TrialsPanel
from colourmatch_gui.ui.trials.record import record_trial
from colourmatch_gui.ui.trials.weigh import open_weigh_sheet
from colourmatch_gui.units import UNKNOWN_UNIT
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.quality.comparison import compare
from colourmatch_gui.workflows.shades.trials import as_weighed
from tests.trials.shop import MOSS, TARGET, demo, printed, recipe
from tests.ui.gestures import cells, click, drop_and_wait

PALE = recipe(Yellow=10.004, Red=1.5, Blue_C=6)
STANDARD = replace(TARGET, reading=TARGET.reading._replace(conditions=MeasuringConditions("SCI")))


@pytest.fixture
def session(tmp_path):
    """The demo's models on a library that is quick to save, and is never trained again."""
    library = replace(demo().library, samples=demo().library.samples[:20], targets=(STANDARD,))
    store.create(tmp_path / "Mill.cmlib", library)
    session = Session(Workspace(tmp_path / "Mill.cmlib"))
    session.trainer.modelled, session.trainer.current = demo(), True
    session.notices = []
    session.notice.connect(lambda notice: session.notices.append(notice.text))
    return session


@pytest.fixture
def panel(qtbot, session):
    panel = TrialsPanel(session)
    qtbot.addWidget(panel)
    panel.resize(620, 220)
    panel.show()
    yield panel
    for runner in panel.findChildren(type(panel.importer.runner)):
        runner.close()


def retype(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)


def change_settings(session, **changes):
    session.edit("test", lambda old: replace(old, settings=replace(old.settings, **changes)))
    session.trainer.modelled = demo()._replace(
        library=replace(demo().library, settings=session.library.settings)
    )


def sheet_for(panel, session, amounts=PALE):
    return open_weigh_sheet(panel, session, STANDARD, amounts, session.trainer.matcher())


def figures(dialog):
    return {dose.name: dose.figure for dose in dialog.plan.weighing.doses}


def record(panel, session, amounts=PALE):
    click(record_trial(panel, session, STANDARD, [printed(amounts)], amounts), "Save trial 1")


def test_from_weigh_sheet_to_approval_and_back_after_a_restart(
    qtbot, panel, session, choose_files, tmp_path
):
    dialog = sheet_for(panel, session)
    retype(qtbot, dialog.form.batch.quantity, "250")
    click(dialog, "Add")
    qtbot.keyClicks(dialog.form.auxiliaries[0].name, "Urea")
    qtbot.keyClicks(dialog.form.auxiliaries[0].amount, "80")
    assert figures(dialog) == {
        **{"Yellow": "2.50", "Red": "0.38", "Blue-C": "1.50"},
        **{"Urea": "20.00", "Thickener": "225.62"},
    }
    assert not session.library.trials
    choose_files(tmp_path / "sheet.pdf")
    click(dialog, "Save as PDF…")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
    assert cells(panel.table, "Recipe") == ["10 Yellow + 1.52 Red + 6 Blue-C"]
    assert "Red 1.52 g/kg" in panel.summary.text()
    assert not panel.table.horizontalScrollBar().maximum()

    panel.weigh.trigger()
    click(QApplication.activeModalWidget(), "Save as PDF…")
    assert len(session.library.trials) == len(session.workspace.undo_steps) == 1

    write_spectra(tmp_path / "print.qtx", [STANDARD.reading, printed(PALE)])
    choose_files(tmp_path / "print.qtx")
    click(panel, "Add measurement…")
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
    click(QApplication.activeModalWidget(), "Save trial 1")
    assert cells(panel.table, "Verdict") == ["✕ Fail"]

    panel.additions.trigger()
    dialog = QApplication.activeModalWidget()
    assert dialog.preview.problem.text() == "Paste left: type a number"
    qtbot.keyClicks(dialog.form.batch.quantity, "200")
    assert list(figures(dialog)) == ["Yellow"]
    assert float(figures(dialog)["Yellow"]) == pytest.approx(0.8, abs=0.12)
    choose_files(tmp_path / "additions.pdf")
    click(dialog, "Save as PDF…")
    second = printed(as_weighed(session.library, session.library.trials[1]))
    click(record_trial(panel, session, STANDARD, [second], MOSS), "Save trial 2")
    assert cells(panel.table, "Verdict") == ["✕ Fail", "✓ Pass"]

    panel.marks[1].trigger()
    dialog = QApplication.activeModalWidget()
    qtbot.keyClicks(dialog.comment, "Good in the booth")
    qtbot.keyClick(dialog.comment, Qt.Key.Key_Return)
    again, _ = store.load(session.path)
    assert [(each.status, each.comment) for each in again.trials] == [
        *((Status.OPEN, ""), (Status.APPROVED, "Good in the booth"))
    ]
    assert again.settings.bench.auxiliaries == (Auxiliary("Urea", 80, "g/kg"),)


def test_printing_freezes_the_trial_unless_it_is_cancelled(panel, session, monkeypatch, tmp_path):
    dialog = sheet_for(panel, session)
    monkeypatch.setattr(QPrintDialog, "exec", lambda _: 0)
    click(dialog, "Print…")
    assert not session.library.trials
    path = tmp_path / "printed.pdf"
    monkeypatch.setattr(
        QPrintDialog, "exec", lambda it: it.printer().setOutputFileName(str(path)) or 1
    )
    click(dialog, "Print…")
    assert len(session.library.trials) == 1
    assert path.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("locale", "typed", "yellow"),
    [
        *(("en_GB", "1,000", None), ("de_DE", "1.000", None), ("en_GB", "lots", None)),
        *(("en_GB", "-5", None), ("de_DE", "250,5", "2.51"), ("en_GB", "250,5", "2.51")),
    ],
)
def test_a_batch_size_is_taken_as_meant_or_no_sheet_is_shown(
    qtbot, panel, session, locale, typed, yellow
):
    QLocale.setDefault(QLocale(locale))
    dialog = sheet_for(panel, session)
    retype(qtbot, dialog.form.batch.quantity, typed)
    assert (dialog.plan and figures(dialog)["Yellow"]) == yellow
    assert (dialog.preview.document is None) == (yellow is None)


def test_a_dyer_types_stocks_and_a_liquor_ratio(qtbot, panel, session):
    change_settings(session, work=Work.DYEING, unit="% owf")
    dialog = sheet_for(panel, session, recipe(Yellow=1.2))
    retype(qtbot, dialog.form.liquor_ratio, "20")
    qtbot.keyClicks(next(iter(dialog.form.stocks.values())), "5")
    assert figures(dialog) == {"Yellow": "24.00", "Water": "176.00"}


def test_a_library_with_no_unit_gets_no_sheet(panel, session):
    change_settings(session, unit=UNKNOWN_UNIT)
    assert sheet_for(panel, session) is None
    assert "does not state its unit" in session.notices[-1]


def test_a_slip_is_questioned_until_the_real_weight_is_typed(
    qtbot, panel, session, choose_files, tmp_path
):
    choose_files(tmp_path / "sheet.pdf")
    click(sheet_for(panel, session), "Save as PDF…")
    slipped = recipe(Yellow=10, Red=15, Blue_C=6)
    dialog = record_trial(panel, session, STANDARD, [printed(slipped)], None)
    assert "Check" in dialog.doubts.text()
    assert dialog.save.text() == "Save trial 1 anyway"
    # The sheet asked for 1.50 g of a 1 in 10 dilution, and 96.90 g of thickener.
    _, red, _, thickener = dialog.weighed.quantities
    retype(qtbot, red, "15")
    retype(qtbot, thickener, "83.4")
    click(dialog, "Save trial 1")
    assert as_weighed(session.library, session.library.trials[0]).tolist() == slipped.tolist()


def test_unlike_conditions_are_pointed_out_and_an_empty_recipe_refused(qtbot, panel, session):
    reading = printed(PALE, conditions=MeasuringConditions("SCE"))
    dialog = record_trial(panel, session, STANDARD, [reading], None)
    assert not dialog.save.isEnabled()
    for at in PALE.nonzero()[0].tolist():
        dialog.weighed.add_colorant(at)
        qtbot.keyClicks(dialog.weighed.fields[at], str(PALE[at]))
    assert dialog.doubts.text().split("\n\n") == [
        "Measured unlike the standard: SCE against SCI.",
        "Measured unlike the library’s samples: SCE against SCI.",
    ]
    assert dialog.save.isEnabled()


def test_the_qtx_reads_back_as_a_standard_with_its_batch(
    qtbot, panel, session, choose_files, tmp_path
):
    record(panel, session)
    choose_files(tmp_path / "out.qtx")
    panel.export.trigger()
    qtbot.waitUntil(lambda: "Saved out.qtx." in session.notices)
    standard, batch = read_spectra(tmp_path / "out.qtx")
    assert (standard.name, batch.name, batch.standard) == (
        "Test moss",
        "Test moss trial 1",
        "Test moss",
    )
    assert [f"{compare(standard, batch, session.profile).delta_e[0]:.2f}"] == cells(
        panel.table, "D65"
    )
    assert "simulated" in (tmp_path / "out.qtx").read_text()


def test_report_and_delete(qtbot, panel, session, choose_files, tmp_path):
    record(panel, session)
    choose_files(tmp_path / "report.pdf")
    panel.report.trigger()
    qtbot.waitUntil((tmp_path / "report.pdf").exists)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    panel.delete.trigger()
    assert not panel.table.rows
    session.undo()
    assert cells(panel.table, "Trial") == ["1"]


def test_pass_or_fail_offers_the_report(qtbot, spectra_window, choose_files, tmp_path):
    write_spectra(tmp_path / "lot.qtx", [TARGET.reading, printed(PALE, standard=TARGET.name)])
    drop_and_wait(qtbot, spectra_window, tmp_path / "lot.qtx")
    click(spectra_window, "Pass or fail")
    choose_files(tmp_path / "report.pdf")
    spectra_window.findChild(SpectraPage).exports.report.trigger()
    qtbot.waitUntil((tmp_path / "report.pdf").exists)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
