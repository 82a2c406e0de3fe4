import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.options import FieldRole, Layout, ReadOptions
from colourmatch_gui.formats.read import read_colours
from colourmatch_gui.spectra.bands import on_bands
from tests.formats.samples import CURVES, NM, read_pasted_recipes, text

BY_COLUMN = "name,BLUE 424,Yellow G\nSea,0.5,1.25\nSky,2,\n"
PAIRS = "Shade,Dye 1,Conc 1,Dye 2,Conc 2\nSea,BLUE 424,0.5,Yellow G,1.25\nSky,blue  424,2,,\n"
LISTED = "Recipe,Dye,Amount\nSea,BLUE 424,0.5\n,Yellow G,1.25\nSky,BLUE 424,2\n"
LAYOUTS = {
    BY_COLUMN: "",
    PAIRS: "",
    LISTED: "",
    "Amounts in g/kg\n" + BY_COLUMN.replace("name", "Product"): "g/kg",
    PAIRS.replace("Conc ", "C"): "",
    "Name,Dye1,Dye2,Amount1,Amount2\nSea,BLUE 424,Yellow G,0.5,1.25\nSky,BLUE 424,,2,\n": "",
    "Colour,Weight (g),BLUE 424,Yellow G\nSea,10,0.5,1.25\nSky,10,2,\n": "",
    LISTED.replace("\n,", "\nSEA,") + "Weighed by Ann on Monday": "",
    "Lab dips\nDyer:;Ann\n\nname;BLUE 424;Yellow G\nSea;0,5;1,25\nSky;2;-\nTotal;2,5;1,25": "",
    "name\tBLUE 424 (g/kg)\tYellow G [g/kg]\nSea\t0.5\t1.25\nSky\t2\t0\n": "g/kg",
    "name,BLUE 424 %,Yellow G %\nSea,0.5,1.25\nSky,2,0\n": "%",
    "name,BLUE 424,Yellow G\nSea,0.5 % owf,1.25%owf\nSky,2 % o.w.f.,\n": "% owf",
    "name,BLUE 424,Yellow G\n,g/l,g/l\nSea,0.5,1.25\nSky,2,0\n": "g/L",
    "No.,Date,Sample,Operator,BLUE 424,Yellow G,Total,L*,a*,b*,dE,pH,Notes,Lot no,Finish\n"
    "1,2024-05-01,Sea,Ann,0.5,1.25,1.75,50,-3,2,0.4,5,ok,17,matt\n"
    "2,2024-05-02,Sky,Bo,2,0,2,40,1,-9,0.2,5,12,18,soft\n": "",
    "Shade,Dye,%,Dye,%\nSea,BLUE 424,0.5,Yellow G,1.25\nSky,,,BLUE 424,2\n": "%",
    "Recipe,Colorant,Qty,Unit\nSea,BLUE 424,0.5,g\nSky,BLUE 424,2,g\nSea,Yellow G,1.25,g\n": "g",
    PAIRS.replace("Conc 1", "Dye 1 %").replace("Conc 2", "Dye 2 %"): "%",
    PAIRS.replace("Dye 1,Conc 1,Dye 2,Conc 2", "Blue,%,Yellow,%"): "%",
    LISTED.replace("Dye,Amount", "Raw material,Shots"): "",
    "Customer:,Acme,Order:,Rush\n" + BY_COLUMN.replace("2,", "２,nil"): "",
    "name,BLUE 424 (units),Yellow G (units),result,ΔE CMC(2:1) D65,chance of passing,cost\n"
    "Sea,0.5,1.25,in reach,0.1,0.9,\nSky,2,0,in reach,0.2,0.8,\n": "",
    "Recette;Colorant;Quantité;Unité\nSea;BLUE 424;0,5;g\n;Yellow G;1,25;g\nSky;BLUE 424;2;g": "g",
    PAIRS.replace("2,,", "2,NaN,NaN"): "",
    "name,BLUE 424,Yellow G,Fabric weight (g),Dyeing temp\nSea,0.5,1.25,5,98\nSky,2,none,5,98": "",
    "Dye,Sea,Sky\nBLUE 424,0.5,2\nYellow G,1.25,\nTotal,1.75,2\n": "",
}


def assert_sea_and_sky(table):
    assert table.ingredients == ("BLUE 424", "Yellow G")
    assert table.names == ("Sea", "Sky")
    assert table.amounts.tolist() == [[0.5, 1.25], [2, 0]]


@pytest.mark.parametrize("source", LAYOUTS, ids=range(len(LAYOUTS)))
def test_layouts(source):
    table = read_pasted_recipes(source)
    assert_sea_and_sky(table)
    assert (table.units, table.readings) == ((LAYOUTS[source],) * 2, ())


@pytest.mark.parametrize(
    ("source", "curves", "sideways"),
    [
        (BY_COLUMN, [0, 1], False),
        (BY_COLUMN, [0, 1], True),
        (PAIRS, [0, 1], False),
        (LISTED, [0, None, 1], False),
        (LISTED.replace("\n,", "\nSea,"), [0, 0, 1], False),
    ],
    ids=range(5),
)
def test_layouts_with_spectra(source, curves, sideways):
    spectra = [NM, *([""] * 31 if at is None else CURVES[at] for at in curves)]
    rows = [[*a.split(","), *b] for a, b in zip(source.splitlines(), spectra, strict=True)]
    table = read_pasted_recipes(text(zip(*rows, strict=True) if sideways else rows))
    assert_sea_and_sky(table)
    np.testing.assert_allclose(on_bands(table.readings), CURVES[:2])


@pytest.mark.parametrize(
    "dyes",
    [
        ("A", "B", "C"),
        ("Y", "R", "G", "B"),
        ("K", "C", "M", "Y", "L", "a", "B", "H"),
        ("X", "Y", "Z"),
        ("Total Black", "Red BY", "ID Blue"),
        ("D101", "D205", "D310", "D424", "D515", "D620", "D733"),
        ("Dye 1", "Dye 2"),
        ("Navy 200%", "Red No. 40", "Base"),
        ("424", "2000"),
        ("Red", "195"),
        ("Red 400", "Red 410"),
        ("D Blue", "Blue (C)", "Gloss Varnish"),
    ],
)
@pytest.mark.parametrize("spectra", [False, True])
def test_dyes_may_be_called_almost_anything(dyes, spectra):
    rows = [["name", *dyes, *NM * spectra], ["a", *[1] * len(dyes), *list(CURVES[0]) * spectra]]
    assert read_pasted_recipes(text(rows)).ingredients == dyes


def test_values_tell_dyes_from_what_they_are_named_like():
    ladders = "Lab dip,L,a,b,N,Total Black\n1,20,0,0,0,0\n2,0,20,0,0,0.5\n3,0,0,20,0,0\n"
    ladders += "4,0,0,0,5,0\n5,0,0,0,10,0\n"
    assert read_pasted_recipes(ladders).ingredients == ("L", "a", "b", "N", "Total Black")
    measured = "name,L,a,b,N,C,h,Red lot no,Red\nx,52,3,0,4,3,0,17,1\ny,40,9,2,4,9,12,17,2\n"
    assert read_pasted_recipes(measured).ingredients == ("Red",)


@pytest.mark.parametrize("heading", ["standard", "Target"])
def test_trials_name_their_standard(heading):
    table = read_pasted_recipes(text([["name", heading, "K", *NM], ["t1", 45, 2, *CURVES[0]]]))
    assert (table.names, table.ingredients, table.readings[0].standard) == (("t1",), ("K",), "45")


def test_a_column_that_no_longer_names_the_samples_is_no_ingredient():
    named = ReadOptions(layouts={"": Layout(columns={1: FieldRole.NAME})})
    table = read_pasted_recipes("Sample,Kunde,Red\n17,Acme,1\n18,Bolt,2\n", named)
    assert (table.names, table.ingredients) == (("Acme", "Bolt"), ("Red",))


def test_blanks_and_backings_are_kept():
    table = read_pasted_recipes("name,Cyan,backing\ncard,,White\ntint,5,over black\n")
    assert (table.backings, table.amounts.tolist()) == (("white", "black"), [[0], [5]])


BAD = {
    "line 2: for “Yellow G”, “1.2S” is not an amount": BY_COLUMN.replace("1.25", "1.2S"),
    "line 2: for “Yellow G”, “some” is not an amount": BY_COLUMN.replace("1.25", "some"),
    "line 3: for “BLUE 424”, “two”": BY_COLUMN.replace(",2,", ",two,"),
    "negative": BY_COLUMN.replace("0.5", "-0.5"),
    "could mean 1250 or 1.25": "name\tRed\tBase\na\t0.5\t1,250\n",
    "is in g/kg here, but in %": "name,Red\na,1%\nb,5 g/kg\n",
    "twice": "name,Red,red\na,1,2\n",
    "“5” has no heading": "name,Red,Blue\na,1,2\nb,0,1,5\n",
    "has no dye": PAIRS.replace("Yellow G", ""),
    "has no amount": PAIRS.replace("1.25", ""),
    "line 3: “b” has amounts but no spectrum": text(
        [["name", "Red", *NM], ["a", 1, *CURVES[0]], ["b", 2, *[""] * 31]]
    ),
    "no recipes": text([["name", *NM], ["a", *CURVES[0]]]),
}


@pytest.mark.parametrize("cause", BAD)
def test_faults_are_named(cause):
    with pytest.raises(UserError, match=cause):
        read_pasted_recipes(BAD[cause])


@pytest.mark.parametrize(
    ("source", "light", "observer"),
    [
        ("name,L,a,b\nSky,50,0,-20\n", "", None),
        ("Name;L*(10°/D65);a*(10°/D65);b*(10°/D65)\nSky;50,0;0;−20\n", "D65", 10),
        ("Targets for TL84/10\nShade,CIE L,CIE a,CIE b\nSky,50,0,-20\n", "F11", 10),
        ("name\tL*\tC*\th°\tIlluminant\tObserver\nSky\t50\t20\t270\tA\t2°\n", "A", 2),
    ],
)
def test_colours(source, light, observer):
    (colour,) = read_colours(source)
    assert (colour.name, colour.light, colour.observer) == ("Sky", light, observer)
    np.testing.assert_allclose(colour.lab, [50, 0, -20], atol=1e-9)


@pytest.mark.parametrize("source", ["name,hex\nRed,ff0000\n", "Red #F00", "Red\t#ff0000\n"])
def test_hex_is_srgb(source):
    (colour,) = read_colours(source)
    assert (colour.name, colour.light, colour.observer) == ("Red", "D65", 2)
    np.testing.assert_allclose(colour.lab, [53.24, 80.09, 67.2], atol=0.05)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("5O,0,0,A", "not a number"), ("500,0,0,A", "not a possible"), ("5,0,0,F9", "known light")],
)
def test_bad_colours(row, cause):
    with pytest.raises(UserError, match=f"line 2: .*{cause}"):
        read_colours(f"name,L,a,b,Light\nSky,{row}\n")


def test_a_dye_with_the_name_of_a_measurement_is_known_by_its_noughts_or_by_the_library():
    ladders = "name,DE,Gloss,Red\na,1,0,0\nb,0,2,0\nc,0,0,3\n"
    assert read_pasted_recipes(ladders).ingredients == ("DE", "Gloss", "Red")
    checked = "name,Red,DL,DE\na,1,0,0\nb,2,0,0\nc,3,0.4,0.5\n"
    assert read_pasted_recipes(checked).ingredients == ("Red",)
    single = "name,de,N,Gloss,Red\na,1,2,80,4\n"
    assert read_pasted_recipes(single).ingredients == ("Red",)
    table = read_pasted_recipes(single, ReadOptions(colorants=("DE", "N", "Red")))
    assert (table.ingredients, table.amounts.tolist()) == (("de", "N", "Red"), [[1, 2, 4]])


def test_dashes_under_the_header_are_no_recipe():
    for under in ("-,-", "g/kg,-"):
        table = read_pasted_recipes(f"name,Red,Blue\n,{under}\nblank,-,-\nPlum,12,3\n")
        assert (table.names, table.amounts.tolist()) == (("blank", "Plum"), [[0, 0], [12, 3]])


def test_full_width_units_and_backings_are_read():
    table = read_pasted_recipes("name,红\uff08g/kg\uff09,backing\na,1,\uff22\nb,2,白\n")
    assert (table.ingredients, table.units) == (("红",), ("g/kg",))
    assert table.backings == ("black", "white")


@pytest.mark.parametrize("cell", ["NaN", "n/a", "NA", "null", "#N/A", "#REF!", "?", "###"])
@pytest.mark.parametrize("other", ["2", None])
def test_an_unknown_amount_is_not_taken_for_none(cell, other):
    with pytest.raises(UserError, match=r"line 2: for “R1”, .* is not an amount"):
        read_pasted_recipes(f"name,R1,B1\na,{cell},1\nb,{other or cell},3\n")


@pytest.mark.parametrize("word", ["whte", "grey", "black and white", "1"])
def test_an_unknown_backing_is_named(word):
    with pytest.raises(UserError, match=f"line 3: the backing “{word}”"):
        read_pasted_recipes(f"name,Red,Backing\na,1,black\nb,1,{word}\n")


def test_backings_that_are_neither_white_nor_black_by_design():
    table = read_pasted_recipes("name,Red,Backing\na,1,Self\nb,1,n/a\nc,1,BLK\n")
    assert table.backings == ("", "", "black")
    assert read_pasted_recipes("name,Red,Ground\na,1,viscose\n").backings == ("",)


@pytest.mark.parametrize(
    "source",
    [
        "name,Red,Opacity\nblank,,\na,1,\nb,2,\nc,,1\n",  # it has a ladder
        "name,Red,Opacity\na,10,90\nb,30,70\nc,55,45\n",  # it makes up the whole
        "name,Red (g/kg),Opacity (g/kg)\na,1,2\n",
    ],
)
def test_the_recipes_show_a_dye_that_is_headed_like_a_measurement(source):
    table = read_pasted_recipes(source)
    assert (table.ingredients, table.passed_over) == (("Red", "Opacity"), {})


def test_figures_that_are_not_taken_for_amounts_are_listed():
    table = read_pasted_recipes(
        "name,Red (%),Gloss (%),pH,L*,Total\nblank,0,80,5,90,0\nblank,0,81,5,90,0\na,1,70,6,50,1\n"
    )
    assert (table.ingredients, list(table.passed_over)) == (("Red",), ["Gloss (%)", "pH", "L*"])
