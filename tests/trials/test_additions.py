from types import SimpleNamespace

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import read_recipes
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Optics, Role, Settings, Steering, Target, Work
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.weighing.additions import (
    addition_kind,
    best_reachable,
    to_add,
    weigh_additions,
)
from colourmatch_gui.workflows.libraries.building import library_from_table
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from colourmatch_gui.workflows.quality.comparison import compare
from tests.trials.shop import MOSS, TARGET, demo, demo_matcher, library_in, printed, recipe


def added(library, held, wanted, size, total=None):
    grams, diluent, final = to_add(
        addition_kind(library, total), np.array(held), np.array(wanted), size
    )
    return [*grams, diluent, final]


def test_what_is_added_counts_toward_the_mass():
    # The 392 g of thickener become 80% of 490 g, which hold 98 g of red where there were 8.
    assert added(library_in("g/kg"), [20, 0, 0], [200, 0, 0], 400) == pytest.approx(
        [90, 0, 0, 0, 490]
    )


def test_a_colour_in_excess_is_diluted_and_the_others_kept_up():
    # 10 g of red at 8 g/kg needs 1250 g, which needs 7.5 g of blue where there are 5.
    assert added(library_in("g/kg"), [10, 5, 0], [8, 6, 0], 1000) == pytest.approx(
        [0, 2.5, 0, 247.5, 1250]
    )


def test_a_listed_base_is_added_as_itself():
    ink = library_in("%", Work.INK, Clear=Role.BASE)
    assert added(ink, [10, 0, 0, 90], [5, 1, 0, 94], 200, 100) == pytest.approx(
        [0, 4, 0, 196, 0, 400]
    )


def test_cloth_takes_additions_on_its_weight():
    dyeing = library_in("% owf", Work.DYEING)
    assert added(dyeing, [1, 0.5, 0], [1.2, 0.5, 0.1], 5000) == pytest.approx([10, 0, 5, 0, 5000])


def test_liquor_is_diluted_by_volume():
    assert added(library_in("g/L"), [20, 5, 0], [16, 5, 0], 2000) == pytest.approx(
        [0, 2.5, 0, 500, 2500]
    )


@pytest.mark.parametrize(("unit", "work"), [("units", Work.PRINT), ("g", Work.DYEING)])
def test_amounts_that_say_nothing_of_the_batch_are_refused(unit, work):
    with pytest.raises(UserError):
        addition_kind(library_in(unit, work), None)


def sheet_of(library, held, wanted, size, **bench):
    kind = addition_kind(library, None)
    sheet = weigh_additions(library, kind, np.array(held), np.array(wanted), size, Bench(**bench))
    return [(each.name, each.figure, each.unit) for each in sheet.doses], sheet.amounts


def test_a_dilution_brings_its_own_thickener():
    # 0.025 g of blue is 0.25 g at 1 in 10, which holds 0.225 g of the 24.975 g of thickener.
    doses, made = sheet_of(library_in("g/kg"), [10, 1, 0], [8, 1, 0], 100)
    assert doses == [("Blue", "0.25", "g"), ("Thickener", "24.75", "g")]
    assert made.tolist() == [8, 1, 0]


@pytest.mark.parametrize(
    ("unit", "held", "wanted", "size", "bench"),
    [
        ("g/kg", [10, 20, 2], [12, 23, 2.4], 500, {"balance": 0.1}),
        ("g/L", [10, 20, 0], [14, 26, 0], 1000, {"stocks": (("Red", 100), ("Blue", 100))}),
    ],
)
def test_what_dilutions_and_stocks_bring_does_not_weaken_the_batch(unit, held, wanted, size, bench):
    library = library_in(unit)
    kind, grams = addition_kind(library, None), np.array(held) * size / 1000
    sheet = weigh_additions(library, kind, np.array(held), np.array(wanted), size, Bench(**bench))
    for dose in sheet.doses:
        size += float(dose.figure)
        if dose.colorant is not None:
            strength = {"": 1, "dilution, 1 in 10": 0.1, "stock, 100 g/L": 0.1}[dose.form]
            grams[dose.colorant] += float(dose.figure) * strength
    assert 1000 * grams / size == pytest.approx(wanted, rel=0.01)
    assert 1000 * grams / size == pytest.approx(sheet.amounts)


def test_additions_that_a_coarse_balance_would_spoil_are_refused_or_cautioned():
    library, held, bench = library_in("g/kg"), np.array([5.4, 1.7, 0.6]), Bench(balance=0.1)
    kind = addition_kind(library, None)
    with pytest.raises(UserError, match="too small"):
        weigh_additions(library, kind, held, np.array([5.2, 1.6, 0.65]), 10, bench)
    assert weigh_additions(library, kind, held, np.array([20, 8, 3]), 10, bench).cautions


def test_a_compound_takes_additions_on_its_resin():
    # 20 g of red at 0.8 phr needs 2500 g of resin, which needs 15 g of blue where there are 10.
    doses, made = sheet_of(library_in("phr", Work.PLASTIC), [1, 0.5, 0], [0.8, 0.6, 0], 2000)
    assert doses == [("Blue", "5.00", "g"), ("Resin", "500.00", "g")]
    assert made.tolist() == [0.8, 0.6, 0]


def test_a_batch_with_no_stated_base_is_diluted_by_a_share():
    # Ten batches hold 20 mL of red, which is enough for 12.5, and those need 15 mL of blue.
    doses, made = sheet_of(library_in("mL", Work.INK), [2, 1, 0], [1.6, 1.2, 0], 10)
    assert doses == [("Blue", "5.00", "mL"), ("Everything else", "25.0", "%")]
    assert made.tolist() == [1.6, 1.2, 0]


def test_auxiliaries_on_top_of_an_ink_are_not_taken_for_ink():
    # The 220 g are 200 g of ink and 20 g of drier, and the ink is doubled.
    ink, bench = (
        library_in("%", Work.INK, Clear=Role.BASE),
        Bench(auxiliaries=(Auxiliary("Drier", 10, "%"),)),
    )
    held, wanted = np.array([10, 0, 0, 90]), np.array([5, 1, 0, 94])
    sheet = weigh_additions(ink, addition_kind(ink, 100), held, wanted, 220, bench)
    assert [each.quantity for each in (*sheet.doses, sheet.total)] == [4, 196, 20, 440]


def test_cloth_is_shaded_from_the_stocks():
    dyeing = library_in("% owf", Work.DYEING)
    doses, made = sheet_of(dyeing, [1, 0.5, 0], [1.2, 0.5, 0], 10, stocks=(("Red", 5),))
    assert (doses, made.tolist()) == ([("Red", "4.00", "mL")], [1.2, 0.5, 0])


def test_a_stock_adds_to_the_volume_of_a_liquor():
    doses, made = sheet_of(library_in("g/L"), [20, 5, 0], [16, 5, 0], 2000, stocks=(("Blue", 50),))
    assert (doses, made.tolist()) == (
        [("Blue", "50.00", "mL"), ("Water", "450.00", "mL")],
        [16, 5, 0],
    )


def additions(corrector, wanted, mass):
    if (result := best_reachable(corrector, wanted)) is None:
        return None
    kind = addition_kind(corrector.matcher.library, corrector.matcher.measured_space.total)
    grams, diluent, final = to_add(kind, corrector.amounts[-1], result.amounts, mass)
    return SimpleNamespace(grams=grams, diluent=diluent, final_mass=final, result=result)


def rescue(held, mass, **settings):
    corrector = Corrector(demo_matcher(**settings), held[None], printed(held).reflectance[None])
    return additions(corrector, corrector.correct(TARGET).recipes[0], mass)


def verdict(amounts):
    return compare(TARGET.reading, printed(amounts), demo().library.settings.profile)


@pytest.mark.parametrize("off", [(0.75, 1, 1), (1.3, 1.3, 1.3), (1, 1.8, 0.85), (0.7, 0.6, 0.75)])
def test_the_bucket_passes_once_the_additions_are_stirred_in(off):
    held = recipe(Yellow=14 * off[0], Red=1.5 * off[1], Blue_C=6 * off[2])
    assert not verdict(held).passed
    found = rescue(held, 800)
    mass = 800 + found.grams.sum() + found.diluent
    assert found.grams.min() >= 0
    assert found.final_mass == pytest.approx(mass)
    assert mass < 800 * max(1.02, 1.15 * max(off))
    assert verdict((0.8 * held + found.grams) / mass * 1000).passed


def test_ink_keeps_the_base_that_is_in_it(reference_data):
    table = read_recipes(reference_data / "libraries" / "litho-inks-simulated.csv")
    library = library_from_table(table, Settings("Inks", Work.INK, "%", Optics.FILM))
    matcher, random = trained_afresh(library, folds=2).matcher(), np.random.default_rng(0)
    model, is_colour = matcher.solver.model, matcher.samples.is_colour
    for sample in library.samples[40::12]:
        target = Target("Ink", next(it for it in sample.readings if it.backing != "black"))
        held = matcher.match(target).recipes[0].amounts
        strengths = np.where(is_colour, random.lognormal(0, 0.3, len(held)), 1)
        corrector = Corrector(matcher, held[None], model.predict(held * strengths)[None])
        found = additions(corrector, corrector.correct(target).recipes[0], 1000)
        assert found.grams.min() >= 0
        mixed = (10 * held + found.grams) / (1000 + found.grams.sum()) * 100
        assert mixed == pytest.approx(found.result.amounts)
        assert (
            found.result.differences[0]
            <= corrector.assess(found.result.standard, held[None])[0].differences[0] + 0.2
        )


def test_a_batch_on_shade_needs_nothing():
    found = rescue(MOSS, 800)
    assert (found.grams.sum(), found.diluent, found.final_mass) == (0, 0, 800)


def test_pale_cloth_is_topped_up_and_dark_cloth_stripped():
    # The demo's amounts, read as grams on each kilogram of goods.
    found = rescue(0.7 * MOSS, 2000, work=Work.DYEING)
    assert (found.diluent, found.final_mass) == (0, 2000)
    assert verdict(0.7 * MOSS + found.grams / 2).passed
    assert rescue(1.6 * MOSS, 2000, work=Work.DYEING) is None


@pytest.mark.parametrize("off", [0.7, 1.4])
def test_a_compound_passes_once_the_additions_are_mixed_in(off):
    # The demo's amounts, read as grams on each 100 g of resin.
    held = MOSS * recipe(Yellow=off, Red=1, Blue_C=1)
    found = rescue(held, 500, unit="phr", work=Work.PLASTIC)
    assert not verdict(held).passed
    assert verdict((5 * held + found.grams) / (500 + found.diluent) * 100).passed


def test_a_cap_on_the_total_takes_nothing_out_of_cloth():
    held = MOSS * recipe(Yellow=0.7, Red=1, Blue_C=1)
    found = rescue(held, 1000, work=Work.DYEING, steering=Steering(most_in_total=10))
    assert found.result.amounts == pytest.approx(held + found.grams)
