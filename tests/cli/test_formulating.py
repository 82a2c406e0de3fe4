"""The options that steer a match, and the tables and lamps that they rest on."""

import numpy as np
import pytest

from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.science import colour_science
from colourmatch_gui.formats.lamps import read_lamp
from colourmatch_gui.library import store
from colourmatch_gui.library.records import Fastness, Grade
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.workflows.libraries.building import save_new
from colourmatch_gui.workflows.libraries.editing import change_unit
from tests import small_libraries as small
from tests.trials.inks import GREEN, NAMES, inks

WAVELENGTHS = BANDS.astype(int)


@pytest.fixture
def ink(tmp_path):
    modelled = inks()
    save_new(tmp_path / "ink.cmlib", modelled.library, modelled.encoded())
    return "--library", tmp_path / "ink.cmlib"


def drawn(amounts, film=1.0):
    return small.inked(film * np.array([amounts], dtype=float), 0.93)[0]


@pytest.fixture
def green(tmp_path):
    return small.write_curves(tmp_path / "green.csv", {"Green": drawn(GREEN)})


def test_colorants_sets_properties_that_a_match_then_uses(run, refusal, ink, green, tmp_path):
    rows = [["yellow", "12,5", "A", "Y1", "4 at 1; 6-7 at 10"], ["Red", 30, "a", "", 3]]
    rows.append(["Blue", 20, "A", "B7", 8])
    table = small.write_csv(
        tmp_path / "p.csv", ["Name", "Price per kg", "group", "code", "light"], rows
    )
    assert "3 colorants" in run("colorants", table, *ink)
    library = store.load(ink[1])[0]
    _, yellow, red, _ = library.colorants
    assert (yellow.price, yellow.code, red.group) == (12.5, "Y1", "A")
    assert yellow.grades == (Grade(Fastness.LIGHT, 4, 1), Grade(Fastness.LIGHT, 6.5, 10))
    assert change_unit(library, "g/kg").colorants[1].grades[1].depth == 100

    options = "--fastness", "light=6", "--cheapest", "--group", "A", "--fix", "Blue=10"
    (found,) = run("match", green, *ink, *options, "--json")
    best = found["recipes"][0]
    assert best["amounts"].keys() == {"Resin", "Yellow", "Blue"} and best["amounts"]["Blue"] == 10
    assert found["in_reach"] and 0 < best["opacity"] < 100 and best["leftover"] == 0

    small.write_csv(table, ["name", "price", "wash"], [["Red", 1, 4], ["Blue", 2, 7]])
    assert "line 3: A wash grade goes from 1 to 5" in refusal("colorants", table, *ink)
    assert store.load(ink[1])[0].colorants[2].price == 30
    small.write_csv(table, ["name", "price"], [["Red", "1,200"]])
    assert "not a plain price" in refusal("colorants", table, *ink)


def test_film_weight_is_a_column_and_an_option(run, refusal, ink, green, shades, tmp_path):
    table = small.write_csv(
        tmp_path / "r.csv", ["name", *NAMES, "film"], [["a", *GREEN, 60], ["b", *GREEN, ""]]
    )
    thin, usual = run("predict", table, *ink, "--json")
    assert (thin["film"], usual["film"]) == (60, 100)
    assert thin["lab"] == pytest.approx(to_lab(drawn(GREEN, 0.6)), abs=1.5)

    out = tmp_path / "out.csv"
    assert "At 50% film weight" in run("match", green, *ink, "--film", 50, "--out", out)
    assert run("predict", out, *ink, "--json")[0]["lab"] == pytest.approx(usual["lab"], abs=1)

    header = ["name", *NAMES, "film", *WAVELENGTHS]
    trial = small.write_csv(
        tmp_path / "t.csv", header, [["Green", *GREEN, 130, *drawn(GREEN, 1.3)]]
    )
    changes = run("correct", green, trial, *ink, "--json")[0]["changes"]
    assert max(map(abs, changes.values())) < 4
    small.write_csv(table, ["name", *NAMES, "film"], [["a", *GREEN, 0.6]])
    assert "percent of the usual" in refusal("predict", table, *ink)
    assert "Only a library of films" in refusal("match", shades, "--film", 80)


def test_train_keeps_each_samples_film_weight(run, tmp_path):
    table, out = small.ink_table(), tmp_path / "two.cmlib"
    rows = [
        [it.name, *amounts, it.backing, "", *it.reflectance]
        for it, amounts in zip(table.readings, table.amounts, strict=True)
    ]
    rows.append(["Thin", *GREEN, "white", "60%", *drawn(GREEN, 0.6)])
    header = ["name", *NAMES, "backing", "Film weight", *WAVELENGTHS]
    run("train", small.write_csv(tmp_path / "two.csv", header, rows), "--out", out, "--unit", "%")
    library = store.load(out)[0]
    assert library.colorant_names == NAMES
    assert [each.readings[0].film for each in library.samples[-2:]] == [None, 60]


def test_a_leftover_may_be_a_recipe_or_a_reading(run, ink, green, tmp_path):
    recipe = small.write_csv(tmp_path / "left.csv", ["name", "Blue"], [["Sky", 20]])
    reading = small.write_curves(tmp_path / "read.csv", {"Sky": drawn([80, 0, 0, 20])})
    for table in (recipe, reading):
        (found,) = run("match", green, *ink, "--leftover", table, "--json")
        best = found["recipes"][0]
        assert best["leftover"] == pytest.approx(0.53, abs=0.06)
        assert sum(best["amounts"].values()) == pytest.approx(100)
        assert any("of it is Sky. Fresh:" in note for note in found["notes"])


def test_the_smallest_additions_are_fewer_and_all_keep_to_the_vessel(run, ink, green, tmp_path):
    made = [77, 13, 0.1, 9.9]
    trial = small.write_csv(
        tmp_path / "t.csv", ["name", *NAMES, *WAVELENGTHS], [["Green", *made, *drawn(made)]]
    )

    def additions(*more):
        (found,) = run("correct", green, trial, *ink, "--batch", 1000, *more, "--json")
        return found["additions"], found.get("smallest_additions")

    def grams(sheet):
        return sum(each["quantity"] for each in sheet["doses"])

    closest, smallest = additions()
    assert [each["name"] for each in smallest["doses"]] == ["Yellow"]
    assert grams(smallest) < grams(closest) and max(smallest["delta_e"].values()) <= 1
    assert 10 < grams(additions("--vessel", "1.02 kg")[0]) <= 20


def test_an_imported_lamp_gives_the_colours_of_its_spectrum(run, shades, tmp_path):
    lamp = colour_science().SDS_ILLUMINANTS["FL11"]
    path = small.write_csv(
        tmp_path / "Shop.csv", ["nm", "power"], np.c_[lamp.wavelengths, lamp.values]
    )
    curve = drawn(GREEN)
    assert to_lab(curve, read_lamp(path)) == pytest.approx(to_lab(curve, "F11"), abs=0.01)
    found = run("match", shades, "--lamp", path, "--lights", "shop,TL84,U35,Horizon", "--json")
    differences = found[0]["recipes"][0]["delta_e"]
    assert list(differences) == ["Shop", "F11", "U35", "Horizon"]
    assert differences["Shop"] == pytest.approx(differences["F11"], abs=0.01)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([545, "7o.2"], "at 545 nm is “7o.2”"),
        ([545, ""], "545 nm is missing"),
        (["S45", 9], "“S45”"),
    ],
)
def test_a_bad_cell_in_a_lamp_is_named(refusal, shades, tmp_path, row, cause):
    rows = [row if band == 545 else [band, 50] for band in range(380, 781, 5)]
    path = small.write_csv(tmp_path / "Shop.csv", ["nm", "power"], rows)
    assert cause in refusal("match", shades, "--lamp", path)


def test_a_lot_that_was_drawn_down_thin_is_not_taken_for_weak(run, ink, tmp_path):
    row = ["Lot", 60, 80, 20, *drawn([84, 0, 0, 16], film=0.6)]
    path = small.write_csv(
        tmp_path / "lot.csv", ["name", "film", "Resin", "Blue", *WAVELENGTHS], [row]
    )
    run("lot", path, *ink)
    library = store.load(ink[1])[0]
    assert library.colorants[3].strength == pytest.approx(0.8, abs=0.03)
    assert library.samples[-1].readings[0].film == 60


def test_a_substrates_thin_prints_are_learnt_at_their_weight(run, ink, green, tmp_path):
    recipes = [GREEN, [80, 0, 20, 0], [80, 0, 0, 20], [80, 20, 0, 0]]
    rows = [[f"Check {at}", 50, *it, *drawn(it, film=0.5)] for at, it in enumerate(recipes)]
    path = small.write_csv(tmp_path / "board.csv", ["name", "film", *NAMES, *WAVELENGTHS], rows)
    run("substrate", path, "--name", "Board", *ink)
    (found,) = run("match", green, *ink, "--json")
    assert found["substrate"] == "Board"
    assert found["recipes"][0]["amounts"]["Yellow"] == pytest.approx(GREEN[1], rel=0.05)


def test_a_lamps_power_may_come_before_its_wavelengths(tmp_path):
    rows = [[band, band % 37] for band in range(380, 781, 5)]
    usual = read_lamp(small.write_csv(tmp_path / "Shop.csv", ["nm", "power"], rows))
    turned = small.write_csv(tmp_path / "Shop.csv", ["power", "nm"], [it[::-1] for it in rows])
    assert read_lamp(turned) == usual
