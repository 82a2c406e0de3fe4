"""What holds for every sheet, whatever the recipe, the bench and the unit."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from colourmatch_gui.demo.print_house import DYES, MAXIMA
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.units import factor_between
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from colourmatch_gui.workflows.shades.offers import offers_for
from colourmatch_gui.workflows.shades.sheets import keep_sheet, weigh_sheet
from colourmatch_gui.workflows.shades.true_weights import sheet_lines
from tests import small_libraries as small
from tests.printing import cmc
from tests.trials.inks import STANDARD, drawdown, ink_of, inks
from tests.trials.shop import demo_matcher

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
benches = st.builds(
    Bench,
    batch=st.sampled_from([20.0, 137.5, 2000.0, 25_000.0]),
    balance=st.sampled_from([0.001, 0.01, 0.1]),
    auxiliaries=st.lists(
        st.builds(Auxiliary, st.just("Reducer"), st.floats(5, 200), st.just("g/kg")), max_size=2
    ).map(tuple),
    dilute=st.booleans(),
    allow_for_auxiliaries=st.booleans(),
)


def shares(count):
    """Of each colorant's maximum, with at least one colorant there."""
    share = st.one_of(st.just(0.0), st.floats(0.001, 1))
    return st.lists(share, min_size=count, max_size=count).filter(any).map(np.array)


def sheet_or_skip(matcher, amounts, bench):
    try:
        return weigh_sheet(matcher, "Shade", amounts, bench)
    except UserError as error:
        assume("rounds to nothing" not in str(error))
        raise


@seeded
@given(shares(len(DYES)), benches)
def test_a_pastes_quantities_add_up_and_give_the_colour_on_its_sheet(shares, bench):
    matcher = demo_matcher()
    sheet = sheet_or_skip(matcher, shares * MAXIMA / 3, bench)
    doses = sheet.weighing.doses
    total = sum(dose.quantity for dose in doses)
    assert total == pytest.approx(bench.batch) == sheet.weighing.total.quantity
    grams = {dose.name: dose.quantity * dose.strength for dose in doses}
    paste = np.array([1000 * grams.get(dye, 0) / total for dye in DYES])
    assert sheet.curve == pytest.approx(matcher.model(matcher.kind).predict(paste))


@seeded
@given(shares(3), benches)
def test_an_inks_quantities_add_up_and_give_the_colour_on_its_sheet(shares, bench):
    matcher = inks().matcher()
    sheet = sheet_or_skip(matcher, small.made_up(25 * shares[None])[0], bench)
    doses = sheet.weighing.doses
    assert sum(it.quantity for it in doses if it.name != "Reducer") == pytest.approx(bench.batch)
    assert sum(it.quantity for it in doses) == pytest.approx(sheet.weighing.total.quantity)
    assert sheet.weighing.amounts == pytest.approx(ink_of(doses))
    assert cmc(drawdown(ink_of(doses)).reflectance, sheet.curve) < 0.5
    (trial,) = keep_sheet(matcher.library, STANDARD, sheet).trials
    lines = sheet_lines(matcher, trial)
    assert lines.planned == pytest.approx([dose.quantity for dose in doses])
    true = lines.planned * np.linspace(0.5, 2, len(doses))
    made = ink_of(replace(it, quantity=q) for it, q in zip(doses, true, strict=True))
    assert lines.recipe(true) == pytest.approx(made)


@cache
def priced_in(unit):
    """The same measured dyeings, with their amounts stated in this unit, and trained so."""
    table = small.dye_table(mixed=12)
    table = replace(table, amounts=table.amounts * factor_between("%", unit))
    library = small.library_of(table, unit=unit)
    priced = (replace(each, price=10.0 * at) for at, each in enumerate(library.colorants, 1))
    return trained_afresh(replace(library, colorants=tuple(priced))).matcher()


@settings(seeded, max_examples=12)
@given(shares(3), st.sampled_from(["g/kg", "ppm", "wt%"]))
def test_a_recipe_its_cost_and_its_sheet_are_the_same_in_any_unit(shares, unit):
    target, bench = small.target_of(small.dyed(0.05 + shares / 2)), Bench(5000)
    found = []
    for each in ("%", unit):
        best = offers_for(priced_in(each), target)[1][0]
        doses = weigh_sheet(best.advisor, target, best.recipe.amounts, bench).weighing.doses
        percent = best.recipe.amounts * factor_between(each, "%")
        assert best.recipe.cost == pytest.approx(percent @ [0.1, 0.2, 0.3])
        found.append([*percent, best.recipe.cost, *(dose.quantity for dose in doses)])
    assert found[1] == pytest.approx(found[0], rel=0.002)
