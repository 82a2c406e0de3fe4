"""Every expected quantity here was worked out on paper, or in exact fractions."""

import re
from fractions import Fraction

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Role, Work
from colourmatch_gui.units import UNITS, UNKNOWN_UNIT
from colourmatch_gui.weighing.batches import batch_kind, batch_size
from colourmatch_gui.weighing.quantities import weigh
from tests.trials.shop import library_in

PASTE, DYEING = library_in("g/kg"), library_in("% owf", Work.DYEING)
INK = library_in("%", Work.INK, Clear=Role.BASE)


def weighed(library, amounts, total=None, **bench):
    return weigh(library, total, np.array(amounts, float), Bench(**bench))


def lines(weighing):
    return [f"{each.name} {each.figure} {each.unit} {each.form}".strip() for each in weighing.doses]


def test_paste_is_made_up_with_thickener_after_its_auxiliaries():
    extras = (Auxiliary("Urea", 80, "g/kg"), Auxiliary("Soda", 2.5, "%"))
    sheet = weighed(PASTE, [12.437, 6.1, 0], batch=250, auxiliaries=extras)
    assert lines(sheet) == [
        *("Red 3.11 g", "Blue 1.53 g", "Urea 20.00 g", "Soda 6.25 g", "Thickener 219.11 g")
    ]
    assert sheet.total.figure == "250.00"
    assert sheet.amounts.tolist() == [12.44, 6.12, 0]
    assert not any("only" in note for note in sheet.notes)


def test_a_small_amount_is_diluted_in_thickener_that_comes_off_its_line():
    sheet = weighed(PASTE, [20, 0.317, 0.0123], batch=100)
    assert lines(sheet) == [
        "Red 2.00 g",
        "Blue 0.32 g dilution, 1 in 10",
        "Yellow 1.23 g dilution, 1 in 1000",
        "Thickener 96.45 g",
    ]
    assert sheet.amounts.tolist() == [20, 0.32, 0.0123]
    assert "mix 1 g of Yellow with 999 g of thickener" in sheet.notes[1]
    assert "Dyes only: no auxiliaries are listed." in sheet.notes
    assert not sheet.cautions


def test_without_dilution_a_small_amount_is_questioned_and_a_lost_one_refused():
    sheet = weighed(PASTE, [20, 0.317, 0], batch=100, dilute=False)
    assert lines(sheet)[1] == "Blue 0.03 g"
    assert sheet.amounts[1] == 0.3
    assert sheet.cautions[0].startswith("Blue is too little")
    with pytest.raises(UserError, match="Blue rounds to nothing; dilute it"):
        weighed(PASTE, [20, 0.04, 0], batch=100, dilute=False)


def test_a_production_scale_rounds_to_its_own_step():
    sheet = weighed(PASTE, [12.4, 6.13, 0], batch=25_000, balance=5)
    assert lines(sheet) == ["Red 310 g", "Blue 155 g", "Thickener 24535 g"]
    assert sheet.amounts.tolist() == [12.4, 6.2, 0]


def test_dyeing_from_stocks_has_water_to_the_liquor_ratio():
    extras = (
        *(Auxiliary("Salt", 40, "g/L"), Auxiliary("Acid", 2, "mL/L")),
        Auxiliary("Leveller", 2, "% owf"),
    )
    stocks = (("Red", 10), ("Blue", 2), ("Yellow", 10))
    sheet = weighed(
        DYEING, [1.5, 0.25, 0.004], batch=20, liquor_ratio=15, stocks=stocks, auxiliaries=extras
    )
    assert lines(sheet) == [
        "Red 30.00 mL stock, 10 g/L",  # 0.3 g
        "Blue 25.00 mL stock, 2 g/L",  # 0.05 g
        "Yellow 0.80 mL solution, 1 g/L",  # 0.8 mg
        *("Salt 12.00 g", "Acid 0.60 mL", "Leveller 0.40 g"),
        "Water 243.60 mL to make 300 mL",
    ]
    assert "make 1 mL of the stock up to 10 mL with water" in sheet.notes[0]
    assert sheet.batch == "Goods: 20 g, liquor ratio 1:15"
    assert sheet.amounts.tolist() == [1.5, 0.25, 0.004]


def test_dye_powder_is_weighed_or_else_dissolved():
    sheet = weighed(DYEING, [3, 0.5, 0], batch=10)
    assert lines(sheet) == [
        *("Red 0.30 g", "Blue 5.00 mL solution, 10 g/L", "Water 95.00 mL to make 100 mL")
    ]
    assert "make 1 g of Blue up to 100 mL with water" in sheet.notes[0]


def test_a_solution_that_would_overflow_the_bath_gives_way_to_powder():
    sheet = weighed(DYEING, [2.4, 2, 0.1], batch=10, liquor_ratio=4)
    assert lines(sheet) == [
        "Red 0.24 g",
        "Blue 20.00 mL solution, 10 g/L",
        "Yellow 1.00 mL solution, 10 g/L",
        "Water 19.00 mL to make 40 mL",
    ]
    assert [each.split()[0] for each in sheet.cautions] == ["Red"]


def test_plain_percent_in_a_dyeing_library_is_on_the_goods():
    sheet = weighed(library_in("%", Work.DYEING), [2, 0, 0], batch=50_000, liquor_ratio=8)
    assert lines(sheet) == ["Red 1000.00 g", "Water 400000.00 mL to make 400 L"]


def test_an_auxiliary_may_be_in_the_librarys_own_unit():
    salt = (Auxiliary("Salt", 10, "%"),)
    sheet = weighed(library_in("%", Work.DYEING), [3, 0, 0], batch=20, auxiliaries=salt)
    assert lines(sheet)[1] == "Salt 2.00 g"


def test_stocks_that_overflow_the_bath_are_refused():
    with pytest.raises(UserError, match="300 mL, more than the whole 100 mL; use stronger stocks"):
        weighed(DYEING, [3, 0, 0], batch=10, stocks=(("Red", 1),))


@pytest.mark.parametrize(
    ("unit", "amount", "red", "rest"),
    [
        ("%", 2.5, "12.50 g", "Thickener 487.50 g"),
        ("% w/w", 2.5, "12.50 g", "Thickener 487.50 g"),
        ("g/100 g", 2.5, "12.50 g", "Thickener 487.50 g"),
        ("ppm", 800, "0.40 g", "Thickener 499.60 g"),
        ("mg/kg", 800, "0.40 g", "Thickener 499.60 g"),
        ("g/L", 30, "15.00 g", "Water 500.00 mL to make 500 mL"),
        ("% w/v", 3, "15.00 g", "Water 500.00 mL to make 500 mL"),
        ("mg/l", 900, "0.45 g", "Water 500.00 mL to make 500 mL"),
        ("mL/L", 30, "15.00 mL", "Water 485.00 mL to make 500 mL"),
        ("phr", 2, "10.00 g", "Resin 500.00 g"),
    ],
)
def test_a_batch_of_500_in_each_unit(unit, amount, red, rest):
    sheet = weighed(library_in(unit), [amount, 0, 0], batch=500)
    assert lines(sheet) == [f"Red {red}", rest]
    assert sheet.amounts[0] == amount


def test_a_listed_base_makes_up_the_batch_and_carries_the_dilutions():
    sheet = weighed(INK, [12.345, 0.05, 0, 87.605], 100, batch=200)
    assert lines(sheet) == ["Red 24.69 g", "Blue 1.00 g dilution, 1 in 10", "Clear 174.31 g"]
    assert sheet.amounts.tolist() == [12.345, 0.05, 0, 87.605]
    assert "with 9 g of Clear" in sheet.notes[0]


def test_auxiliaries_go_on_top_of_a_recipe_that_is_whole():
    sheet = weighed(INK, [10, 0, 0, 90], 100, batch=200, auxiliaries=(Auxiliary("Drier", 1, "%"),))
    assert lines(sheet) == ["Red 20.00 g", "Clear 180.00 g", "Drier 2.00 g"]
    assert (sheet.total.quantity, sheet.amounts.tolist()) == (202, [10, 0, 0, 90])


@pytest.mark.parametrize("total", [16, None])
@pytest.mark.parametrize(("unit", "measure"), [("parts", "g"), ("g", "g"), ("mL", "mL")])
def test_parts_with_a_base_are_shares_of_the_batch(unit, measure, total):
    library = library_in(unit, Work.PAINT, Clear=Role.BASE)
    sheet = weighed(library, [1, 3, 0, 12], total, batch=400)
    assert lines(sheet) == [
        f"{each} {measure}" for each in ("Red 25.00", "Blue 75.00", "Clear 300.00")
    ]
    assert sheet.amounts.tolist() == [1, 3, 0, 12]


def test_among_colours_alone_the_largest_makes_up_the_batch():
    sheet = weighed(library_in("parts"), [5.04, 2.44, 2.52], 10, batch=100, balance=1)
    assert lines(sheet) == ["Blue 24 g", "Yellow 25 g", "Red 51 g"]
    assert (sheet.total.quantity, sheet.amounts.tolist()) == (100, [5.1, 2.4, 2.5])


def test_resin_in_a_dilution_counts_toward_the_hundred():
    sheet = weighed(library_in("phr"), [0.2, 0, 0], batch=100)
    assert lines(sheet) == ["Red 2.00 g dilution, 1 in 10", "Resin 98.20 g"]
    assert sheet.amounts[0] == 0.2


@pytest.mark.parametrize("library", [PASTE, DYEING, INK, library_in("phr"), library_in("parts")])
def test_weighing_a_trial_again_gives_the_same_trial(library):
    random, total = np.random.default_rng(1), 100 if library is INK else None
    for _ in range(200):
        # Round about where dilution sets in.
        amounts = random.uniform(0.235, 0.255, 3) * random.choice([1, 10], 3)
        asked = np.append(amounts, [100 - amounts.sum()] * (library is INK))
        bench = {"batch": float(random.choice([100, 100.004])), "balance": 0.01}
        first = weighed(library, asked, total, **bench).amounts
        assert weighed(library, first, total, **bench).amounts == pytest.approx(first, rel=1e-10)


@pytest.mark.parametrize(
    ("unit", "size", "red"),
    [("mL", 50, "2.00 mL"), ("parts", 25, "1.00 g"), ("kg", 2, "80.00 g"), ("lb", 1, "18.14 g")],
)
def test_amounts_with_no_base_are_multiplied_and_never_scaled_to_a_total(unit, size, red):
    weak, strong = (weighed(library_in(unit), [each, 0, 0], batch=size) for each in (0.04, 0.16))
    assert lines(weak) == [f"Red {red}"]
    assert strong.doses[0].quantity == pytest.approx(4 * weak.doses[0].quantity, abs=0.02)


@pytest.mark.parametrize(
    ("library", "amounts", "bench", "cause"),
    [
        (library_in(UNKNOWN_UNIT), [1, 0, 0], {}, "does not state its unit"),
        (library_in("mL/kg"), [1, 0, 0], {}, "“mL/kg” cannot be turned into weights"),
        (library_in("drops"), [1, 0, 0], {}, "“drops” cannot"),
        (PASTE, [0, 0, 0], {}, "nothing to weigh"),
        (PASTE, [np.nan, 1, 0], {}, "nothing to weigh"),
        (PASTE, [600, 500, 0], {}, "comes to 1100 g/kg"),
        (INK, [5, 0, 0, 50], {}, "comes to 55%"),
        (PASTE, [1, 0, 0], {"batch": 0}, "batch must be above zero"),
        (PASTE, [1, 0, 0], {"batch": np.inf}, "batch must be above zero"),
        (PASTE, [1, 0, 0], {"balance": np.nan}, "step must be above zero"),
        (DYEING, [1, 0, 0], {"stocks": (("Red", -1),)}, "stock must be above zero"),
        (PASTE, [1, 0, 0], {"auxiliaries": (Auxiliary("Salt", 5, "g/L"),)}, "Salt is given in g/L"),
        (PASTE, [90, 0, 0], {"auxiliaries": (Auxiliary("Gum", 95, "%"),)}, "more than the whole"),
    ],
)
def test_what_cannot_be_weighed_is_refused(library, amounts, bench, cause):
    with pytest.raises(UserError, match=cause):
        weighed(library, amounts, 100 if library is INK else None, **bench)


def test_every_unit_on_offer_can_be_weighed():
    assert all(weighed(library_in(unit), [5, 2, 0]).doses for unit in UNITS)


@pytest.mark.parametrize(
    ("library", "whole"), [(PASTE, 1000), (DYEING, 100), (library_in("g/L"), 1000), (INK, 100)]
)
def test_following_the_printed_words_makes_the_recipe(library, whole):
    """Reads each sheet as a person would, from its figures and its notes alone."""
    random = np.random.default_rng(6)
    for _ in range(150):
        amounts = whole * 10 ** random.uniform(-5.5, -1.7, 3)
        size = int(random.choice([500, 1000, 20_000]))
        asked = np.append(amounts, [whole - amounts.sum()] * (library is INK))
        bench = {"batch": size, "balance": float(random.choice([0.001, 0.01, 0.1]))}
        sheet = weighed(
            library, asked, 100 if library is INK else None, stocks=(("Red", 50),), **bench
        )
        for at, dose in enumerate(sheet.doses[:3]):
            neat = Fraction(dose.figure)
            if dose.form.startswith("stock") or "of the stock" in dose.preparation:
                neat *= Fraction(50, 1000)
            if dose.preparation:
                taken, other = map(
                    Fraction, re.findall(r"[\d.]+", dose.preparation.split(":")[1])[:2]
                )
                made = other if "up to" in dose.preparation else taken + other
                assert made >= Fraction(dose.figure)
                neat *= taken / made
            assert float(neat / size * whole) == pytest.approx(sheet.amounts[at], rel=1e-7)
            assert sheet.amounts[at] == pytest.approx(amounts[at], rel=0.0205)
        poured = sum(Fraction(it.figure) for it in sheet.doses if it.unit == sheet.total.unit)
        assert poured == size * (10 if library is DYEING else 1)


@pytest.mark.parametrize(("text", "size"), [("500", 500), ("2.5 kg", 2500), (" 40G", 40)])
def test_batch_sizes_as_typed(text, size):
    assert batch_size(text, batch_kind(PASTE, None)) == size


@pytest.mark.parametrize("text", ["1,000", "5 L", "-3", "", "nan", "1e3"])
def test_unclear_batch_sizes_are_refused(text):
    with pytest.raises(UserError, match="not a batch size"):
        batch_size(text, batch_kind(PASTE, None))
