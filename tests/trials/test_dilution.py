"""Auxiliaries that go on top of a mix, and the weights that a batch was really made with."""

from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Work
from colourmatch_gui.workflows.libraries.editing import change_settings
from colourmatch_gui.workflows.quality.comparison import compare
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.offers import offers_for
from colourmatch_gui.workflows.shades.sheets import keep_sheet, top_up, usual_bench, weigh_sheet
from colourmatch_gui.workflows.shades.true_weights import sheet_lines
from tests import small_libraries as small
from tests.trials.inks import GREEN, STANDARD, THINNED, drawdown, ink_of, inks
from tests.trials.shop import demo_matcher, recipe


def quantities(sheet):
    return {dose.name: dose.quantity for dose in sheet.weighing.doses}


def trial_with(matcher, amounts, bench):
    return replace(trials.new_trial(matcher.library, STANDARD, amounts, None), bench=bench)


def miss(amounts):
    return compare(STANDARD.reading, drawdown(amounts), inks().library.settings.profile).delta_e[0]


@pytest.fixture
def thinned():
    """The library and its corrector, once a sheet with a reducer has been made up and measured."""
    matcher = inks().matcher()
    sheet = weigh_sheet(matcher, STANDARD, GREEN, THINNED)
    library = keep_sheet(matcher.library, STANDARD, sheet)
    measured = replace(library.trials[0], reading=drawdown(ink_of(sheet.weighing.doses)))
    library = trials.save_trial(library, measured)
    return library, trials.corrector_for(matcher, library, STANDARD)


def test_a_reducer_counts_in_the_prediction():
    sheet = weigh_sheet(inks().matcher(), STANDARD, GREEN, THINNED)
    assert quantities(sheet) == {"Yellow": 320, "Blue": 200, "Resin": 1480, "Reducer": 300}
    assert sheet.weighing.amounts == pytest.approx(np.array([1780, 320, 0, 200]) / 23)
    really = miss(ink_of(sheet.weighing.doses))
    assert really > 1 and sheet.predicted.delta_e[0] == pytest.approx(really, abs=0.15)


def test_the_mix_can_be_made_stronger_to_allow_for_it_as_far_as_its_base_goes():
    bench = replace(THINNED, allow_for_auxiliaries=True)
    sheet = weigh_sheet(inks().matcher(), STANDARD, GREEN, bench)
    assert quantities(sheet) == {"Yellow": 368, "Blue": 230, "Resin": 1402, "Reducer": 300}
    strong = weigh_sheet(inks().matcher(), STANDARD, np.array([5.0, 95, 0, 0]), bench)
    assert quantities(strong) == {"Yellow": 2000, "Reducer": 300}
    assert strong.weighing.amounts[1] == pytest.approx(100 / 1.15)


def test_a_thinned_trial_is_recorded_as_thinned_and_reprints_as_it_was():
    matcher = inks().matcher()
    sheet = weigh_sheet(matcher, STANDARD, GREEN, THINNED)
    library = keep_sheet(matcher.library, STANDARD, sheet)
    (trial,) = library.trials
    amounts = trials.as_weighed(library, trial)
    assert amounts == pytest.approx(ink_of(sheet.weighing.doses))
    again = weigh_sheet(matcher, STANDARD, amounts, trials.bench_to_weigh_again(library, trial))
    assert quantities(again) == quantities(sheet)
    assert keep_sheet(library, STANDARD, again) is library


def test_its_correction_is_on_shade_with_the_reducer_in(thinned):
    library, corrector = thinned
    corrected = offers_for(corrector, STANDARD)[1][0].recipe.amounts
    sheet = weigh_sheet(corrector, STANDARD, corrected, usual_bench(library, corrector, corrected))
    assert quantities(sheet)["Reducer"] == 300 and miss(ink_of(sheet.weighing.doses)) < 0.15


def test_additions_to_it_count_the_reducer_that_it_holds_and_gets(thinned):
    library, corrector = thinned
    (trial,), corrected = library.trials, offers_for(corrector, STANDARD)[1][0].recipe
    bench = trials.bench_for_additions(library, trial)
    sheet = top_up(corrector, STANDARD, corrected).sheet(2300, bench)
    first = weigh_sheet(corrector.matcher, STANDARD, GREEN, THINNED)
    bucket = ink_of([*first.weighing.doses, *sheet.weighing.doses])
    assert sheet.weighing.amounts == pytest.approx(bucket, abs=0.01) and miss(bucket) < 0.3

    topped_up = keep_sheet(library, STANDARD, sheet).trials[1]
    later = change_settings(keep_sheet(library, STANDARD, sheet), bench=Bench())
    assert trials.bench_for_additions(later, topped_up).auxiliaries == THINNED.auxiliaries
    lines = sheet_lines(corrector.matcher, topped_up)
    true = 3 * lines.planned  # three times too much of everything was added
    bucket = ink_of([*first.weighing.doses, *3 * sheet.weighing.doses])
    assert lines.recipe(true) == pytest.approx(bucket, abs=0.01)
    assert sheet_lines(corrector.matcher, lines.kept_in(topped_up, true)).planned == pytest.approx(
        true
    )


def test_a_thinner_leaves_a_hiding_paint_as_it_is_and_a_plasticiser_dilutes_a_compound():
    paints = small.modelled("paint")
    matcher = paints.matcher(library=change_settings(paints.library, unit="%", work=Work.PAINT))
    tint = np.array([90.0, 6, 0, 4])
    assert weigh_sheet(matcher, "Tint", tint, THINNED).weighing.amounts == pytest.approx(tint)
    bench = Bench(1000, auxiliaries=(Auxiliary("Plasticiser", 25, "phr"),))
    sheet = weigh_sheet(demo_matcher(unit="phr"), "Sheet", recipe(Red=5), bench)
    assert sheet.weighing.amounts == pytest.approx(recipe(Red=4))


def test_a_line_that_was_left_out_leaves_no_trace(thinned):
    library, corrector = thinned
    lines = sheet_lines(corrector.matcher, library.trials[0])
    assert lines.recipe(lines.planned * [0, 1, 1, 1]).nonzero()[0].tolist() == [0, 3]


def test_too_much_of_one_line_makes_a_larger_batch():
    matcher, planned = inks().matcher(), np.array([65.15, 0, 0, 34.85])
    lines = sheet_lines(matcher, trial := trial_with(matcher, planned, Bench(2000)))
    assert lines.planned.tolist() == [697, 1303]
    true = np.array([897.0, 1303])
    assert lines.size(true) == 2200
    assert lines.recipe(true)[3] == pytest.approx(40.8, abs=0.03)
    again = sheet_lines(
        matcher, trial_with(matcher, lines.recipe(true), lines.kept_in(trial, true).bench)
    )
    assert again.planned.tolist() == true.tolist()


@pytest.mark.parametrize(
    ("unit", "work", "line", "times", "red"),
    [
        ("g/kg", Work.PRINT, "Thickener", 1100 / 900, 20 / 1.2),
        ("g/kg", Work.PRINT, "Urea", 2, 20 / 1.08),
        ("% owf", Work.DYEING, "Goods", 1.25, 16),
        ("% owf", Work.DYEING, "Water", 2, 20),
        ("g/L", Work.DYEING, "Water", 1.25, 16),
        ("phr", Work.PLASTIC, "Resin", 1.25, 16),
        ("g", Work.PRINT, "Red", 1.25, 25),
    ],
)
def test_each_line_counts_as_its_unit_says(unit, work, line, times, red):
    auxiliaries = (Auxiliary("Urea", 80, "g/kg"),) * (unit == "g/kg")
    bench = Bench(1000, auxiliaries=auxiliaries)
    matcher = demo_matcher(unit=unit, work=work)
    lines = sheet_lines(matcher, trial_with(matcher, recipe(Red=20), bench))
    true = lines.planned * [times if dose.name == line else 1 for dose in lines.doses]
    assert lines.recipe(true) == pytest.approx(recipe(Red=red))
    assert lines.recipe(lines.quantities_for(recipe(Red=7), true)) == pytest.approx(recipe(Red=7))
