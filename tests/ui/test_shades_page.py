"""A colourist's week in the window."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from colourmatch_gui.formats.write import write_spectra
from colourmatch_gui.library import store
from colourmatch_gui.library.records import Status
from colourmatch_gui.ui.library.lot_and_substrate_dialogs import LotDialog
from colourmatch_gui.ui.match import all_targets
from colourmatch_gui.ui.services.folder_watcher import FolderWatcher
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.shades.recovery import ask_to_remove_range
from colourmatch_gui.ui.trials.columns import trial_columns, trial_rows
from colourmatch_gui.workflows.importing.files import Imported
from colourmatch_gui.workflows.libraries.bin import contents_in_words
from colourmatch_gui.workflows.libraries.demo import demo_path
from colourmatch_gui.workflows.libraries.ranges import bring_in_ranges
from colourmatch_gui.workflows.shades.targets import add_targets
from colourmatch_gui.workflows.shades.trials import as_weighed
from tests import mill
from tests import small_libraries as small
from tests.book.lab import OLIVE, OTHER_BENCH, RUST, Lab
from tests.book.test_keeping import spoil
from tests.trials.test_printouts import pages_of
from tests.ui import library_flows as flows
from tests.ui.gestures import cells, click, click_row, drop_and_wait, when_dialog_opens
from tests.ui.matching import answered, dialog, type_into


def ready(qtbot, window):
    page = window.show_page("Shades")
    qtbot.waitUntil(lambda: window.session.trainer.current and bool(page.job.offer), timeout=60_000)
    return page


def pick(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def notice_action(window, text):
    (found,) = (each.actions[text] for each in window.notices.notices if text in each.actions)
    found()


def test_a_tray_goes_out_and_its_readings_file_themselves(
    qtbot, open_window, lab, choose_files, tmp_path
):
    window = open_window(lab.path, "Shades")
    page = ready(qtbot, window)
    page.list.table.selectAll()
    click(page, "Tray sheet…")
    pick((tray := dialog(qtbot)).form.process.box, "Reactive, lab")
    choose_files(tmp_path / "tray.pdf")
    click(tray, "Save as PDF…")
    (sheet,) = pages_of(tmp_path / "tray.pdf")
    assert all(it in sheet for it in ("Olive trial 1", "Rust trial 1", "91 g/L", "68 g/L", "80 °C"))
    page.list.filter.setCurrentText("Awaiting a reading")
    assert cells(page.list.table, "Name") == ["Olive", "Rust"]

    dips = [
        mill.dip((1, 0.75)[n] * as_weighed(lab.library, it), name=f"#{n}")
        for n, it in enumerate(lab.library.trials)
    ]
    write_spectra(path := tmp_path / "tray.csv", [*dips[::-1], mill.dip([0, 0, 2], name="Sky")])
    shown = []

    def confirm(filing):
        shown.extend(cells(filing.table, "Goes under"))
        filing.table.columns[0].edit(
            filing.table.rows[0], True
        )  # too far from its prediction to start ticked
        click(filing, "File 2 readings")

    when_dialog_opens(confirm)
    drop_and_wait(qtbot, window, path)
    assert shown == ["Rust trial 1", "Olive trial 1"] and not page.list.table.rows
    drop_and_wait(qtbot, window, path)
    assert [each.name for each in lab.library.targets] == ["Olive", "Rust", "Sky"]
    assert [each.reading.name for each in lab.library.trials] == ["#0", "#1"]


def test_after_a_restart_a_repeat_order_is_three_clicks_away(
    qtbot, open_window, lab, choose_files, tmp_path
):
    approved = as_weighed(lab.library, lab.approve_olive())
    lab.weigh("Rust", OTHER_BENCH)
    window = open_window(lab.path, "Match")
    results = answered(qtbot, window)
    assert results.card.verdict.text() == "✓ Approved, version 1"
    assert results.card.weigh.text() == "Repeat order…" and results.card.choose.isHidden()
    qtbot.waitUntil(lambda: cells(window.pages["Match"].targets.table, "ΔE")[0].startswith("✓"))

    click(window.rail, "Shades")
    click_row((page := ready(qtbot, window)).list.table, 0)
    click(page, "Repeat order…")
    order = dialog(qtbot)
    assert order.plan is None
    QTest.keyClicks(order.focusWidget(), "250")
    quantities = [each.quantity for each in order.plan.weighing.doses]
    assert quantities == pytest.approx([*2500 * approved, 50_000, 2.5e6], abs=0.05)
    choose_files(tmp_path / "order.pdf")
    click(order, "Save as PDF…")
    assert "Goods: 250 kg, liquor ratio 1:10" in pages_of(tmp_path / "order.pdf")[0]
    assert cells(page.job.panels["Trials"].table, "Status") == ["Open", "Approved, v1"]
    click(page, "Production lots")
    lots = page.job.panels["Production lots"]
    assert cells(lots.table, "Made") == ["250 kg, version 1"]

    write_spectra(tmp_path / "lot.csv", [mill.dip(0.56 * approved)])
    choose_files(tmp_path / "lot.csv")
    click(lots, "Add measurement…")
    dialog(qtbot).save.click()
    assert cells(lots.table, "Verdict") == ["✕ Fail"] and page.job.offer.is_approved
    lots.additions.trigger()
    choose_files(tmp_path / "additions.pdf")
    click(dialog(qtbot), "Save as PDF…")
    assert cells(lots.table, "Lot") == ["1", "1, added to"]
    click(page, "Repeat order…")
    click(order := dialog(qtbot), order.form.offer.text())
    assert order.form.factor.value == pytest.approx(0.8 / 0.56, abs=0.06)
    order.reject()


def test_the_customers_report_can_be_sent_as_it_is(qtbot, open_window, lab, choose_files, tmp_path):
    lab.mark(lab.dye(lab.weigh(), 0.97), Status.OPEN, "Secret remark")
    page = ready(qtbot, open_window(lab.path, "Shades"))
    flows.type_into(page.list.table, 0, "Customer", "<b>Acme</b>")
    flows.type_into(page.list.table, 0, "Number", "C-204")
    click(page, "Customer’s report…")
    type_into((report := dialog(qtbot)).order, "PO 77")
    type_into(report.lab, "Brook Dyers")
    (logo := QImage(2000, 400, QImage.Format.Format_RGB32)).fill(QColor("teal"))
    logo.save(str(tmp_path / "logo.png"))
    choose_files(tmp_path / "logo.png")
    click(report, "Choose…")
    choose_files(tmp_path / "report.pdf")
    click(report, "Save as PDF…")
    (text,) = pages_of(tmp_path / "report.pdf")
    for words in ("Brook Dyers", "PO 77", "<b>Acme</b>", "C-204", "TL84", "ΔH*", "Signature"):
        assert words in text
    assert not any(words in text for words in ("Yellow", "owf", "Secret"))
    assert b"/Image" in (tmp_path / "report.pdf").read_bytes()
    assert lab.library.settings.lab.name == "Brook Dyers"
    page.list.search.setText("acme 204")
    assert cells(page.list.table, "Status") == ["Submitted"]


def test_past_dips_fill_the_book_and_shades_are_found_by_nearness(
    qtbot, open_window, lab, choose_files, tmp_path
):
    window = open_window(lab.path, "Shades")
    drop_and_wait(qtbot, window, mill.write_standards(tmp_path / "standards.csv"))
    notice_action(window, "Fill the book")
    page = ready(qtbot, window)
    assert page.list.count.text() == "62 shades"
    assert cells(page.list.table, "Status").count("Approved") == 54
    name, cloth, amounts, _ = list(mill.shades())[22]
    choose_files(
        small.write_curves(tmp_path / "swatch.csv", {"Swatch": mill.dyed(amounts * 1.01, cloth)})
    )
    flows.choose(window.menus, "Find shades near a measurement…")
    qtbot.waitUntil(lambda: cells(page.list.table, "Name")[0] == name)
    assert len(lab.library.targets) == 62


def test_a_replacement_is_a_proposal_until_its_trial_is_approved(
    qtbot, open_window, lab, choose_files, tmp_path
):
    lab.edit(partial(add_targets, incoming=[mill.standard("Amber", [1.0, 0.5, 0.002])]))
    for name, amounts in (("Amber", [1.0, 0.5, 0.002]), ("Olive", OLIVE)):
        lab.mark(lab.dye(lab.weigh(name, amounts=np.array(amounts))))
    window = open_window(lab.path, "Shades")
    page = ready(qtbot, window)
    flows.choose(window.menus, "Replace a dye…")
    qtbot.waitUntil(lambda: dialog(qtbot).dye.count() > 0)
    pick((review := dialog(qtbot)).dye, "Blue, in 2 approved recipes")
    qtbot.waitUntil(review.save.isEnabled, timeout=30_000)
    assert "1 cannot be made without it: Olive." in review.summary.text()
    click(review, "Propose 1 recipe")
    approved, proposed, *_ = lab.offers("Amber")
    assert (approved.origin, proposed.origin, proposed.recipe.amounts[2]) == (
        "Approved",
        "Proposed",
        0,
    )

    qtbot.waitUntil(lambda: window.session.trainer.current)
    page.list.filter.setCurrentText("New recipe proposed")
    page.list.table.selectAll()
    click(page, "Tray sheet…")
    choose_files(tmp_path / "tray.pdf")
    click(dialog(qtbot), "Save as PDF…")
    lab.mark(lab.dye(lab.library.trials[-1]))
    assert (lab.standing("Amber").trial.version, lab.standing("Amber").recipe.amounts[2]) == (2, 0)


def test_a_process_is_edited_and_fills_the_next_sheet(qtbot, open_window, lab):
    window = open_window(lab.path, "Match")
    answered(qtbot, window).weigh.trigger()
    pick((sheet := dialog(qtbot)).form.process.box, "Reactive, machine")
    assert (sheet.plan.bench.liquor_ratio, sheet.plan.bench.auxiliaries[0].amount) == (8, 91)
    sheet.form.process._edit()
    (editor,) = sheet.findChildren(SessionDialog)
    pick(editor.which, "Reactive, machine")
    editor.lines[0].amounts[3].clear()
    click(editor, "Save")
    assert editor.problem.text() == "Amount: type a number"
    type_into(editor.lines[0].amounts[3], "70,5")
    click(editor, "Save")
    assert sheet.plan.bench.auxiliaries[0].amount == 70.5
    sheet.reject()


def test_deleted_shades_come_back_after_a_restart(qtbot, open_window, lab):
    lab.approve_olive()
    page = ready(qtbot, window := open_window(lab.path, "Shades"))
    page.list.table.selectAll()
    when_dialog_opens(lambda asking: click(asking, "Delete"))
    page.list.table.actions()[-1].trigger()
    assert not lab.library.targets
    window.close()
    window = open_window(lab.path, "Shades")
    flows.choose(window.menus, "Bin…")
    click(bin_ := dialog(qtbot), "Bring back")
    click(bin_, "Close")
    assert ready(qtbot, window).job.heading.text() == "Approved, version 1"


@pytest.mark.parametrize("way", ["Salvage…", "Restore a backup…"])
def test_a_window_on_a_damaged_file_saves_nothing_and_offers_a_way_on(qtbot, open_window, lab, way):
    lab.weigh()
    ready(qtbot, window := open_window(lab.path, "Shades"))
    damaged = lab.path.read_bytes().replace(b'"Rust","reading', b'"Rust","rEading')
    lab.path.write_bytes(damaged)
    assert not window.session.edit(
        "", partial(add_targets, incoming=[mill.standard("Sky", RUST / 2)])
    )
    assert lab.path.read_bytes() == damaged
    when_dialog_opens(lambda it: click(it, "OK" if way == "Salvage…" else "Restore"))
    notice_action(window, way)
    expected = (["Olive"], 1) if way == "Salvage…" else (["Olive", "Rust"], 0)
    assert (
        cells(ready(qtbot, window).list.table, "Name"),
        len(window.session.library.trials),
    ) == expected


def test_a_standard_is_matched_with_another_range_of_the_file(
    qtbot, open_window, lab, choose_files
):
    page = ready(qtbot, window := open_window(lab.path, "Shades"))
    (ranges,) = (
        it.menu() for it in window.menus.named["File"].actions() if it.text() == "&Dye ranges"
    )
    ranges.aboutToShow.emit()
    choose_files(demo_path())
    ranges.actions()[-1].trigger()
    assert cells(page.list.table, "Range")[:3] == [
        "Mill",
        "Mill",
        "Vat dyes on viscose (simulated)",
    ]
    click_row(page.list.table, 1)
    assert (window.session.library.settings.name, window.session.current_target.name) == (
        "Mill",
        "Rust",
    )
    (others,) = (it.menu() for it in page.list.table.actions() if it.menu())
    others.aboutToShow.emit()
    others.actions()[0].trigger()
    results = answered(qtbot, window)
    assert (results.chart.title.text(), len(results.offer.recipe.amounts)) == ("Rust", 10)
    assert window.show_page("Shades").list.count.text() == "11 shades"


def test_a_watched_folder_brings_in_a_reading_unasked(
    qtbot, open_window, lab, choose_files, tmp_path
):
    window = open_window(lab.path, "Shades")
    (folder := tmp_path / "exports").mkdir()
    choose_files(folder)
    flows.choose(window.menus, "Watch a folder…")
    qtbot.waitUntil(lambda: bool(window.findChild(FolderWatcher).watched))
    small.write_curves(folder / "a.csv", {"Sky": mill.dyed([0, 0, 2])})
    qtbot.waitUntil(lambda: window.session.library.targets[-1].name == "Sky", timeout=10_000)
    flows.choose(window.menus, "Stop watching exports")


def test_a_seasons_recipes_are_kept_until_what_they_rest_on_changes(
    qtbot, open_window, lab, monkeypatch
):
    def matched_on_opening():
        matched.clear()
        window = open_window(lab.path, "Match")
        season = window.pages["Match"].all_targets
        qtbot.waitUntil(lambda: len(season.recipes) == 4 and not season.runner.busy, timeout=30_000)
        shown = cells(window.pages["Match"].targets.table, "ΔE")
        window.close()
        return list(matched), shown

    def in_this_process(work, targets, hear, check, here):
        matched.extend(each.name for each in targets)
        share_out(work, targets, hear, check, here=True)

    matched, share_out = [], all_targets.share_out
    monkeypatch.setattr(all_targets, "_MOST_IN_THREAD", 0)
    monkeypatch.setattr(all_targets, "share_out", in_this_process)
    lab.edit(partial(add_targets, incoming=[mill.standard(f"Tan {n}", RUST / n) for n in (2, 3)]))
    names, shown = matched_on_opening()
    assert len(names) == 4 and matched_on_opening() == ([], shown)
    Lab(lab.path).weigh("Rust")
    assert matched_on_opening()[0] == ["Rust"]
    lab.dye(lab.library.trials[0], 0.9)
    assert len(matched_on_opening()[0]) == 4


def test_standards_tried_in_the_demo_go_into_the_first_library(qtbot, open_window, tmp_path):
    window = open_window(demo_path(), "Spectra")
    drop_and_wait(
        qtbot, window, small.write_curves(tmp_path / "own.csv", {"Rust": mill.dyed(RUST)})
    )
    wizard = flows.start(window, "Dyeing")
    flows.bring(qtbot, wizard, small.write_table_csv(tmp_path / "dyes.csv", small.dye_table()))
    flows.check(qtbot, wizard)
    flows.create(qtbot, window, wizard)
    notice_action(window, "Bring along")
    assert [each.name for each in store.load(window.session.path)[0].targets] == ["Rust"]


def test_a_passed_trial_is_approved_from_its_card_and_moves_to_another_substrate(
    qtbot, open_window, lab, monkeypatch
):
    monkeypatch.setattr(store, "MOST_READ_WHOLE", 0)
    monkeypatch.setattr(all_targets, "_MOST_UNASKED", 0)
    lab.dye(lab.weigh(amounts=OLIVE))
    results = answered(qtbot, window := open_window(lab.path, "Match"))
    listed = window.pages["Match"].targets.table
    qtbot.waitUntil(lambda: all(cells(listed, "ΔE")))
    assert "Trial 1 passed" in results.card.passed.text()
    click(results.card, "Approve…")
    click(dialog(qtbot), "Save")
    assert answered(qtbot, window).offer.is_approved and results.card.approve.isHidden()
    pick(results.conditions.substrate, "On Jersey")
    assert cells(listed, "Name") == ["Olive, Poplin", "Rust", "Olive, Jersey"]
    assert "stays approved on Poplin" in window.notices.notices[-1].text


def test_a_reading_is_filed_in_a_range_that_is_not_open_which_can_then_be_removed(
    qtbot, open_window, lab, tmp_path
):
    trial = lab.weigh(amounts=OLIVE)
    (other,) = bring_in_ranges(lab.workspace, demo_path())
    page = ready(qtbot, window := open_window(lab.path, "Shades"))
    page.list.search.setText("olive")
    window.session.open(lab.path, other)
    write_spectra(dips := tmp_path / "dips.csv", [mill.dip(OLIVE * 0.99, name="Olive trial 1")])
    when_dialog_opens(lambda filing: click(filing, "File 1 reading"))
    drop_and_wait(qtbot, window, dips)
    (filed,) = lab.library.trials
    assert filed.id == trial.id and filed.reading and len(window.session.library.targets) == 9
    when_dialog_opens(lambda asking: click(asking, "Remove"))
    ask_to_remove_range(window, window.session)
    assert list(page.list.ranges.values()) == ["Mill"] and page.list.search.text() == "olive"
    window.session.open(demo_path())
    assert (page.list.search.text(), len(page.list.table.rows)) == ("", 9)


def test_a_new_lot_asks_which_cloth_its_dyeing_was_made_on(qtbot, open_window, lab, tmp_path):
    ready(qtbot, window := open_window(lab.path, "Shades"))
    (asking := LotDialog(window, window.session)).open()
    name = f"{lab.library.colorant_names[0]} 1%"
    write_spectra(
        path := tmp_path / "lot.csv", [mill.dip([1, 0, 0], name=name)._replace(substrate="")]
    )
    flows.bring(qtbot, asking, path)
    assert "which substrate the dyeing" in asking.problem.text() and not asking.next.isEnabled()
    assert "Over" not in [each.title for each in asking.intake.table.columns]
    strengths = []
    for cloth in ("Jersey", "Poplin"):
        pick(asking.substrate, cloth)
        assert asking.outcome.text().startswith(f"Judged on {cloth}.")
        strengths.append(asking.lot.strength)
    assert strengths[0] != pytest.approx(strengths[1], abs=0.03)
    flows.finish(qtbot, asking, "Use this lot")
    assert lab.library.samples[-1].substrate == "Poplin"


def test_an_approved_shade_is_deleted_only_after_asking(qtbot, open_window, lab):
    lab.approve_olive()
    lab.order(250, "L1")
    page = ready(qtbot, window := open_window(lab.path, "Shades"))
    (deleting,) = (each for each in page.list.table.actions() if each.text() == "&Delete")
    for answer, left in (("Cancel", 2), ("Delete", 1)):
        when_dialog_opens(lambda asking, answer=answer: click(asking, answer))
        deleting.trigger()
        assert len(lab.library.targets) == left
    binned = contents_in_words(lab.library, window.session.library.bin[-1])
    assert binned == "1 shade, 2 trials, 1 production lot: Olive"


def test_the_job_on_show_is_among_those_listed(qtbot, open_window, lab, tmp_path):
    lab.dye(lab.weigh("Rust", amounts=RUST * (1, 1, 0)))
    page = ready(qtbot, window := open_window(lab.path, "Shades"))
    first, _, unused = lab.library.colorant_names
    for text, found in ((unused, []), (first, ["Rust"])):
        page.list.search.setText(text)
        assert cells(page.list.table, "Name") == found
    page.list.filter.setCurrentText("In the lab")
    assert page.job.card.title.text() == "Rust"
    write_spectra(path := tmp_path / "new.csv", [mill.dip([0, 0, 2], name="Sky")])
    drop_and_wait(qtbot, window, path)
    assert page.list.table.current_row().name == page.job.card.title.text() == "Sky"
    page.list.search.setText("sky")
    window.show_page("Library")
    window.session.set_current_target(lab.library.targets[0].id)
    window.show_page("Shades")
    assert page.list.table.current_row().name == page.job.card.title.text() == "Olive"


def test_a_trial_that_passes_the_main_light_says_where_it_fails(lab):
    lab.dye(lab.weigh(amounts=OLIVE), 0.95)
    _, library, olive = lab.job()
    (row,) = trial_rows(library, olive, library.trials_of(olive), {})
    row = row._replace(comparison=replace(row.comparison, delta_e=(0.9, 0.9, 1.5)))
    (verdict,) = (
        it for it in trial_columns([row], ("D65",), print, False) if it.title == "Verdict"
    )
    assert verdict.shown(row) == "✕ Fail under A"


def test_readings_turned_down_in_a_watched_folder_stay_on_offer(qtbot, open_window, lab):
    lab.weigh(amounts=OLIVE)
    ready(qtbot, window := open_window(lab.path, "Shades"))
    when_dialog_opens(lambda filing: click(filing, "Cancel"))
    window.findChild(FolderWatcher)._bring_in(
        Imported([mill.dip(0.99 * OLIVE, name="Olive trial 1")])
    )
    when_dialog_opens(lambda filing: click(filing, "File 1 reading"))
    notice_action(window, "Bring in")
    assert lab.library.trials[0].reading.name == "Olive trial 1"


def test_damage_in_a_large_book_is_found_behind_the_window(qtbot, open_window, lab, monkeypatch):
    monkeypatch.setattr(store, "MOST_READ_WHOLE", 0)
    monkeypatch.setattr("colourmatch_gui.ui.services.watcher._CHECK_EVERY_MS", 10)
    spoil(lab.path, b'{"name":"Rust","reading"', b'{"name":"Rust","readinG"')
    window = open_window(lab.path, "Library")
    qtbot.waitUntil(lambda: any("Salvage…" in each.actions for each in window.notices.notices))
