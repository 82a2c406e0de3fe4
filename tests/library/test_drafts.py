from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import read_recipes
from colourmatch_gui.formats.tables.recipe_text import Part, parse_recipe, recipe_in_name
from colourmatch_gui.formats.write import write_spectra
from colourmatch_gui.library.bench import Auxiliary
from colourmatch_gui.library.records import Optics, Role, Work
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading
from colourmatch_gui.workflows.importing.draft import Draft, read_sources
from colourmatch_gui.workflows.libraries.assembly import Answers, Assembly, Use
from colourmatch_gui.workflows.libraries.assembly_summary import understand
from colourmatch_gui.workflows.libraries.planning import Design, plan_samples
from tests.formats.samples import text
from tests.library.prints import LADDERS, THREE, printed, save_curves, save_table
from tests.small_libraries import write_csv


def draft_of(*sources):
    found, told = read_sources(sources)
    assert not told.problems
    draft = Draft()
    draft.take_in(found)
    return draft


def recipes(library):
    names = {each.id: each.name for each in library.colorants}
    return {s.name: {names[key]: v for key, v in s.amounts.items()} for s in library.samples}


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Red 0.5%", [("Red", 0.5, "%")]),
        ("red_0,5%", [("red", 0.5, "%")]),
        ("Red0.5%", [("Red", 0.5, "%")]),
        ("Red-0.5%", [("Red", 0.5, "%")]),
        ("0.5% Basic Red 46", [("Basic Red 46", 0.5, "%")]),
        ("Basic Red 46 0.5 % owf #2", [("Basic Red 46", 0.5, "% owf")]),
        ("Navy 200% 12 g/kg", [("Navy 200%", 12, "g/kg")]),
        ("Yellow G 1% Blue 2%", [("Yellow G", 1, "%"), ("Blue", 2, "%")]),
        ("1% Yellow 2% Blue", [("Yellow", 1, "%"), ("Blue", 2, "%")]),
        ("Red 1% owf + 藍 2% owf", [("Red", 1, "% owf"), ("藍", 2, "% owf")]),
        ("Blank", []),
        ("Sample 12", None),
        ("Red 1,250%", None),
        ("Red 1% + red 2%", None),
        ("50%", None),
        ("Red 2G", None),
    ],
)
def test_a_name_gives_a_recipe_only_where_it_plainly_holds_one(name, parts):
    found = recipe_in_name(name)
    assert (found if found is None else list(found)) == parts


def test_recipes_join_by_name_whatever_the_order_and_case(tmp_path):
    curves = save_curves(tmp_path / "a.qtx", [("B 1", [0, 5, 0]), ("a_1", [9, 0, 0])])
    table = "name\tYellow\tRed\nA 1\t9\t0\nb 1\t0\t5\nC 1\t1\t1\n"
    for draft in (draft_of(curves, table), draft_of(table, curves, curves)):
        library = Assembly(draft, Answers(Work.PRINT)).library("x")
        assert recipes(library) == {"B 1": {"Red": 5}, "a_1": {"Yellow": 9}}
        assert [len(each.readings) for each in library.samples] == [1, 1]
        assert draft.unmeasured == ["C 1"]


def test_each_kind_of_doubtful_join_asks_and_assumes_nothing(tmp_path):
    measured = [("twice", [1, 0, 0]), ("P7", [2, 0, 0]), ("two", [0, 1, 0]), ("two", [0, 40, 0])]
    repeats = [("again", [5, 0, 0]), ("again", [5.1, 0, 0])]
    table = "name,Yellow,Red\ntwice,1,0\ntwice,3,0\nP-007,2,0\ntwo,0,1\nagain,5,0\n"
    draft = draft_of(save_curves(tmp_path / "a.csv", measured + repeats), table)
    assert [len(each.choices) for each in draft.questions] == [2, 1, 1, 1]
    assert [each.text for each in draft.entries] == ["", "", "", "", "Yellow 5", "Yellow 5"]


def test_mixed_units_are_converted_and_auxiliaries_kept_apart(tmp_path):
    amounts = np.column_stack([LADDERS / (1, 10, 1), np.full(len(LADDERS), 100)])
    headings = ["Yellow (g/kg)", "Red (%)", "Blue-C (g/kg)", "Urea (g/kg)"]
    draft = draft_of(save_table(tmp_path / "a.csv", amounts, printed(LADDERS), headings))
    library = Assembly(draft, Answers(Work.PRINT)).library("x")
    assert [(each.name, each.maximum) for each in library.colorants] == [(n, 50) for n in THREE]
    assert library.settings.bench.auxiliaries == (Auxiliary("Urea", 100, "g/kg"),)
    assert (library.settings.unit, library.settings.optics) == ("g/kg", Optics.DYE)
    ignoring = Assembly(draft, Answers(Work.PRINT, uses={"Urea": Use.IGNORED})).library("x")
    assert not ignoring.settings.bench.auxiliaries
    varying = Assembly(draft, Answers(Work.PRINT, uses={"Red": Use.AUXILIARY}))
    assert [each.name for each in varying.library("x").settings.bench.auxiliaries] == ["Urea"]
    assert "No one amount for Red" in understand(varying).gaps[-1]


@pytest.mark.parametrize(
    ("work", "unit", "grams"),
    [
        (Work.PRINT, "", "in 1 kg of paste: 50 g of Yellow"),
        (Work.PRINT, "%", "in 1 kg of paste: 500 g of Yellow"),
        (Work.DYEING, "", "for 100 g of goods: 50 g of Yellow"),
    ],
)
def test_one_recipe_is_read_back_in_grams(tmp_path, work, unit, grams):
    draft = draft_of(save_table(tmp_path / "a.csv", LADDERS[1:9], printed(LADDERS[1:9])))
    told = understand(Assembly(draft, Answers(work, unit)))
    assert grams in told.in_grams
    assert [gap.split(".")[0].split(",")[0] for gap in told.gaps] == [
        "No blank",
        "Fewer than three depths of Red",
        "No mixtures",
    ]


def test_units_that_cannot_be_right_stop_the_library(tmp_path):
    path = save_table(tmp_path / "a.csv", 4 * LADDERS, printed(LADDERS))
    assert "more than the whole" in understand(Assembly(draft_of(path), Answers(Work.PAINT))).fault
    save_table(path, LADDERS, printed(LADDERS), ["Yellow (g/kg)", "Red (g/L)", "Blue (g/kg)"])
    assert "Red is in g/L" in understand(Assembly(draft_of(path), Answers(Work.PRINT))).fault


def test_a_bare_amount_follows_the_unit_of_the_others(tmp_path):
    draft = draft_of(save_curves(tmp_path / "a.csv", [("Red 0.5%", [0, 5, 0]), ("b", [9, 0, 0])]))
    draft.entries[1].type_in("Yellow 0,9")
    library = Assembly(draft, Answers(Work.PRINT)).library("x")
    assert (library.settings.unit, recipes(library)["b"]) == ("%", {"Yellow": 0.9})


def test_weights_of_whole_batches_become_percentages(tmp_path):
    amounts = np.array([[0, 30], [1, 3], [5, 45]])
    path = save_table(tmp_path / "a.csv", amounts, printed(LADDERS[:3]), ["Red (g)", "White (g)"])
    library = Assembly(draft_of(path), Answers(Work.PAINT, whole_batches=True)).library("x")
    assert library.settings.unit == "%"
    assert recipes(library)["P1"] == {"Red": 25, "White": 75}


@pytest.mark.parametrize(
    "text",
    [
        "Black B 133% gran 0.125% Red 2%",
        "0.125% Black B 133% gran 2% Red",
        "Black B 133% gran 0.125% + 2% Red",
    ],
)
def test_a_brands_strength_is_part_of_its_name(text):
    assert parse_recipe(text) == (("Black B 133% gran", 0.125, "%"), ("Red", 2, "%"))
    assert parse_recipe("0.5% Navy 200%") == (("Navy 200%", 0.5, "%"),)


def test_recipes_that_add_up_to_one_are_parts_and_not_percent(tmp_path):
    rows = [[f"t{at}", at / 8, 1 - at / 8, *np.full(31, 0.8 / (1 + at))] for at in range(5)]
    path = write_csv(tmp_path / "a.csv", ["name", "Blue", "White", *BANDS], rows)
    assert Assembly(draft_of(path), Answers(Work.PAINT)).unit == "parts"
    assert Assembly(draft_of(path), Answers(Work.DYEING)).unit == "% owf"


def test_readings_with_and_without_gloss_are_never_mixed(tmp_path):
    reading = Reading("Red 1%", BANDS, printed([[0, 10, 0]])[0], MeasuringConditions("SCE"))
    glossy = reading._replace(
        reflectance=reading.reflectance + 0.04, conditions=MeasuringConditions("SCI")
    )
    write_spectra(tmp_path / "a.csv", [glossy, reading])
    assembly = Assembly(draft_of(tmp_path / "a.csv"), Answers(Work.PRINT))
    for mode in ("SCI", "SCE"):
        chosen = replace(assembly, answers=Answers(mode=mode))
        assert [each.conditions.specular for each in chosen.table.readings] == [mode]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_plan_comes_back_with_the_instruments_files(tmp_path, suffix):
    plan = plan_samples(parse_recipe("Yellow 100 + Red 5% + Blue-C 80"), Work.PRINT, Design.CHECKED)
    plan.save(sheet := tmp_path / f"plan{suffix}")
    table = read_recipes(sheet)
    assert table.amounts.max(axis=0).tolist() == [100, 50, 80]
    curves = save_curves(tmp_path / "a.qtx", list(zip(table.names, table.amounts, strict=True)))
    library = Assembly(draft_of(sheet, curves), Answers(Work.DYEING)).library("x")
    assert (len(library.samples), library.settings.unit) == (1 + 3 * 6 + 3 * 2, "g/kg")
    assert recipes(library)["S20"] == {"Yellow": 25, "Red": 12.5}


def test_an_ink_plan_comes_back_once_its_curves_are_filled_in(tmp_path):
    plan = plan_samples([Part("Cyan", 40), Part("Red", 40)], Work.INK, Design.CHECKED)
    plan.save(sheet := tmp_path / "plan.csv")
    header, *rows = sheet.read_text("utf-8-sig").splitlines()
    filled = [row + (",0.8" if "white" in row else ",0.05") * len(BANDS) for row in rows]
    sheet.write_text("\n".join([header, *filled]))
    library = Assembly(draft_of(sheet), Answers(Work.INK)).library("x")
    assert library.colorants[-1].role is Role.BASE
    assert {round(sum(each.amounts.values()), 6) for each in library.samples} == {0, 100}
    assert {len(each.readings) for each in library.samples} == {2}


def test_the_full_plan_is_the_papers_design():
    dyes = [Part(f"Dye {letter}", 80) for letter in "ABCDEFGHIJ"]
    assert len(plan_samples(dyes, Work.PRINT, Design.FULL).amounts) == 1 + 1430
    with pytest.raises(UserError, match="at most 100%"):
        plan_samples([Part("Red", 150)], Work.PAINT, Design.LADDERS)


def test_a_column_that_was_not_taken_for_an_ingredient_is_pointed_out():
    def understood(heading):
        rows = [["name", "Red", heading, *BANDS], ["a", 1, 80, *[0.4] * 31]]
        return understand(Assembly(draft_of(text(rows)), Answers(Work.PRINT)))

    assert any("column “Gloss”" in gap for gap in understood("Gloss").left_out)
    assert [each.name for each in understood("Dye Gloss").ingredients] == ["Red", "Dye Gloss"]
