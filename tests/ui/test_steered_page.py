"""Padlocks, a job's own limits, leftovers and edited additions, in the window."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtTest import QTest

from colourmatch_gui.colorimetry.profile import Metamerism
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Fastness, Leftover, Steering
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.ui.library.colorants import Colorants
from colourmatch_gui.ui.match.steer_dialog import steering_in_words
from colourmatch_gui.ui.shell.profile_dialog import ProfileDialog
from colourmatch_gui.ui.trials.additions import OWN, AdditionsForm
from colourmatch_gui.ui.trials.record import record_trial
from colourmatch_gui.ui.trials.sheet_dialog import SheetDialog
from colourmatch_gui.workflows.libraries.building import save_new
from colourmatch_gui.workflows.libraries.demo import demo_library
from colourmatch_gui.workflows.libraries.editing import change_settings, change_unit
from colourmatch_gui.workflows.shades.leftovers import keep_leftovers
from colourmatch_gui.workflows.shades.sheets import top_up
from colourmatch_gui.workflows.shades.steering import ban, padlock, steer
from tests import small_libraries as small
from tests.trials.inks import GREEN, STANDARD, THINNED, drawdown, ink_of, inks
from tests.ui import library_flows
from tests.ui.gestures import LEFT, cells, click
from tests.ui.matching import answered, dialog, enter, type_into


@pytest.fixture
def window(open_window, tmp_path):
    modelled = inks()
    sky = Leftover("<b>Sky", 4, {modelled.library.colorants[3].id: 20})
    red = small.target_of(drawdown([70, 0, 30, 0]).reflectance, "Red")
    library = replace(change_settings(modelled.library, leftovers=(sky,)), targets=(STANDARD, red))
    save_new(tmp_path / "ink.cmlib", library, modelled.encoded())
    return open_window(tmp_path / "ink.cmlib", "Match")


def test_a_padlock_fixes_an_amount_for_this_shade_alone(qtbot, window):
    results = answered(qtbot, window)
    line = results.card.amounts.lines[0]
    type_into(line.field, "15")
    QTest.mouseClick(line.padlock, LEFT)
    assert answered(qtbot, window).offer.recipe.amounts[1] == 15
    assert results.steer.text().strip() == "Steered: 1 fixed" and line.is_locked
    type_into(line.field, "14,5")
    enter(line.field)
    assert {each.recipe.amounts[1] for each in answered(qtbot, window).recipes.rows} == {14.5}
    library = window.session.library
    assert (library.settings.steering, library.targets[1].steering) == (Steering(), None)
    assert change_unit(library, "g/kg").targets[0].steering.bounds[0].most == 145
    QTest.mouseClick(line.padlock, LEFT)
    assert window.session.current_target.steering is None


def test_a_film_weight_is_set_for_one_shade_and_its_opacity_shown(qtbot, window):
    results = answered(qtbot, window)
    usual = results.offer.recipe
    QTest.mouseClick(results.steer, LEFT)
    steering = dialog(qtbot)
    click(steering, "This shade")
    type_into(steering.film, "50")
    click(steering, "OK")
    thin = answered(qtbot, window).offer.recipe
    assert thin.amounts[1] == pytest.approx(2 * usual.amounts[1], rel=0.1)
    assert results.conditions.plant.text() == "At 50% film weight."
    assert results.numbers.opacity.text() == f"Opacity {thin.opacity:.0f}%"
    assert window.session.library.settings.steering.film == 100


def test_a_printer_sees_no_film_weight_or_opacity(qtbot, open_window, tmp_path):
    save_new(tmp_path / "demo.cmlib", demo_library(), small.modelled("demo").encoded())
    results = answered(qtbot, open_window(tmp_path / "demo.cmlib", "Match"))
    QTest.mouseClick(results.steer, LEFT)
    steering = dialog(qtbot)
    assert not any(
        it.isVisible() for it in (steering.film, steering.opacity, results.numbers.opacity)
    )
    steering.reject()


def test_a_batch_takes_all_of_a_bucket_and_the_shades_that_can_are_listed(qtbot, window):
    answered(qtbot, window)
    window.pages["Match"].leftovers.trigger()
    leftovers = dialog(qtbot)
    qtbot.waitUntil(lambda: leftovers.sheet is not None)
    bucket, *fresh = leftovers.lines.rows
    assert (bucket.name, bucket.quantity) == ("<b>Sky", 4000)
    assert sum(each.quantity for each in fresh) == pytest.approx(16_000, abs=0.05)
    assert leftovers.sheet.predicted.passed
    click(leftovers, "Which shades can take it?")
    qtbot.waitUntil(lambda: bool(leftovers.takers.rows))
    assert leftovers.takers.rows[0].target.name == "Green"
    assert leftovers.takers.rows[0].recipe.leftover > 0.45
    leftovers.reject()


def test_typed_additions_are_weighed_as_typed_and_predicted(qtbot):
    held = np.array([77.0, 13, 0, 10])
    corrector = Corrector(inks().matcher(), held[None], drawdown(held).reflectance[None])
    additions = top_up(corrector, STANDARD, corrector.correct(STANDARD).recipes[0])
    qtbot.addWidget(form := AdditionsForm(additions, Bench()))
    type_into(form.batch.quantity, "1000")
    assert form.plan().predicted.passed and form.quantities[1].value > 20
    for at, grams in {0: "50", 1: "200", 3: "5"}.items():
        type_into(form.quantities[at], grams)
    sheet = form.plan()
    assert form.choice.current == OWN and "Fail" in form.outlook.text()
    assert [each.quantity for each in sheet.weighing.doses] == [50, 200, 5]
    batch = 10 * held + 2.55 * ink_of(sheet.weighing.doses)
    assert sheet.weighing.amounts == pytest.approx(batch / 12.55)


def test_the_sheet_of_a_leftover_is_kept_as_a_trial(qtbot, window, choose_files, tmp_path):
    answered(qtbot, window)
    window.pages["Match"].leftovers.trigger()
    leftovers = dialog(qtbot)
    qtbot.waitUntil(lambda: leftovers.sheet is not None)
    click(leftovers, "Weigh sheet…")
    choose_files(tmp_path / "sheet.pdf")
    click(leftovers.findChild(SheetDialog), "Save as PDF…")
    (trial,) = window.session.library.trials
    assert list(trial.recipe.amounts.values()) == pytest.approx([74, 16, 10], abs=0.5)
    assert (tmp_path / "sheet.pdf").exists()
    assert not window.session.library.settings.leftovers and not leftovers.buckets.rows
    leftovers.reject()


def test_the_sheet_of_a_leftover_has_the_remembered_reducer_and_allows_for_it(qtbot, window):
    window.session.edit("", partial(change_settings, bench=THINNED))
    answered(qtbot, window)
    window.pages["Match"].leftovers.trigger()
    leftovers = dialog(qtbot)
    qtbot.waitUntil(lambda: leftovers.sheet is not None)
    click(leftovers, "Weigh sheet…")
    sheet = leftovers.findChild(SheetDialog)
    grams = {each.name: each.quantity for each in sheet.plan.weighing.doses}
    assert (grams["<b>Sky"], grams["Reducer"], sheet.plan.weighing.total.quantity) == pytest.approx(
        (4000, 3000, 23_000), abs=0.05
    )
    assert sheet.plan.weighing.amounts == pytest.approx(GREEN, abs=0.5)
    sheet.bench.allow.setChecked(False)
    assert sheet.plan.weighing.amounts[1:] == pytest.approx(GREEN[1:] / 1.15, abs=0.5)
    sheet.reject()
    leftovers.reject()


def test_several_buckets_go_into_one_batch_and_lose_that_weight(
    qtbot, window, choose_files, tmp_path
):
    gold = Leftover("Gold", 30, {window.session.library.colorants[1].id: 60})
    window.session.edit("", partial(keep_leftovers, leftovers=[gold]))
    answered(qtbot, window)
    window.pages["Match"].leftovers.trigger()
    leftovers = dialog(qtbot)
    leftovers.buckets.selectAll()
    qtbot.waitUntil(lambda: leftovers.sheet is not None)
    used = {it.name: it.quantity / 1000 for it in leftovers.lines.rows if it.form == "leftover"}
    assert used["<b>Sky"] == 4 and 5 < used["Gold"] < 7
    click(leftovers, "Weigh sheet…")
    choose_files(tmp_path / "sheet.pdf")
    click(leftovers.findChild(SheetDialog), "Save as PDF…")
    (left,) = window.session.library.settings.leftovers
    assert (left.name, left.kilograms) == ("Gold", pytest.approx(30 - used["Gold"], abs=0.001))
    leftovers.reject()


def test_a_padlocked_shade_still_follows_the_limits_of_every_shade():
    library = inks().library
    job, yellow = library.targets[0].id, library.colorants[1].id
    library = steer(padlock(library, job, yellow, 15), Steering(cheapest=True))
    assert steering_in_words(library.targets[0].steering) == "Steered: 1 fixed, cheapest"
    assert ban(library, yellow).targets[0].steering is None
    own = steer(library, Steering(most_colorants=2), job)
    assert steer(own, Steering()).targets[0].steering == Steering(most_colorants=2)


def test_a_profile_takes_a_lamp_and_limits_that_the_match_follows(
    qtbot, window, choose_files, tmp_path
):
    rows = [[band, band / 100] for band in range(380, 781, 10)]
    choose_files(small.write_csv(tmp_path / "Shop LED.csv", ["nm", "power"], rows))
    profile = ProfileDialog(window, window.session)
    profile.open()
    click(profile, "Import a lamp…")
    type_into(profile.differences[2], "0,4")
    profile.index.setCurrentIndex(2)
    click(profile, "Save")
    saved = store.load(window.session.path)[0].settings.profile
    assert (saved.limits, saved.metamerism) == ((None, None, 0.4), Metamerism.DATACOLOR)
    assert "Shop LED" in [each.title for each in answered(qtbot, window).recipes.columns]


def test_a_makers_grades_are_typed_and_then_offered_as_a_limit(qtbot, window):
    window.show_page("Library")
    click(window.pages["Library"], "Maker’s data")
    table = window.pages["Library"].findChild(Colorants).table
    library_flows.type_into(table, 1, "Light", "4 at 1; 6-7 at 10")
    assert cells(table, "Light")[1] == "4 at 1; 6.5 at 10"
    window.show_page("Match")
    QTest.mouseClick(answered(qtbot, window).steer, LEFT)
    steering = dialog(qtbot)
    type_into(steering.grades[Fastness.LIGHT], "7")
    assert "not graded as fast enough" in steering.problem.text()
    steering.reject()


def test_a_trial_that_was_drawn_down_heavy_leaves_its_recipe_alone(qtbot, window):
    answered(qtbot, window)
    session = window.session
    record = record_trial(window, session, session.current_target, [drawdown(1.3 * GREEN)], GREEN)
    type_into(record.film, "130")
    click(record, "Save trial 1")
    assert session.library.trials[0].reading.film == 130
    changes = answered(qtbot, window).offer.changes
    assert changes and max(map(abs, changes.values())) < 4
    results = answered(qtbot, window)
    results.tabs.changed.emit("Trials")
    assert cells(results.trials.table, "Film") == ["130"]
