"""Traits of real files that once gave a wrong reading or a refusal."""

import numpy as np
import pytest

from colourmatch_gui.colorimetry.lab import to_lab, weights
from colourmatch_gui.colorimetry.science import colour_science
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import in_lines
from colourmatch_gui.formats.options import Ambiguous
from colourmatch_gui.formats.read import read_colours
from colourmatch_gui.formats.tables.recipe_text import parse_recipe
from colourmatch_gui.spectra.bands import BANDS, on_bands
from colourmatch_gui.workflows.importing.draft import read_sources
from colourmatch_gui.workflows.importing.files import import_files
from tests.formats.samples import (
    CURVES,
    NAMES,
    NM,
    assert_samples,
    cells,
    in_columns,
    in_rows,
    one_curve,
    read_pasted,
    read_pasted_recipes,
    text,
)
from tests.formats.test_exchange import MIF, PERCENT, QTX, SPEC, cgats
from tests.library.prints import LADDERS, printed


def beside(rows, *columns):
    return text([*row, *more] for row, *more in zip(rows, *columns, strict=True))


@pytest.mark.parametrize(
    "written",
    [
        "305 1.25,77-2 2,",
        "305 1,25; 77-2 2",
        "305 1,25, 77-2 2,0",
        "305:1.25|77-2=2",
        "305 1.25 77-2 2",
        "305 1.25\n77-2 2",
        "305 (1.25) + 77-2 (2)",
        "1.25% 305, 2% 77-2",
        "305 1,25 % owf 77-2 2 % owf",
        "305 1.25，77-2 2",
    ],
)
def test_recipes_as_mills_write_them(written):
    assert [part[:2] for part in parse_recipe(written)] == [("305", 1.25), ("77-2", 2)]


def test_a_comma_is_a_decimal_mark_unless_a_dye_and_its_amount_follow():
    assert [part[:2] for part in parse_recipe("305 1,410 2")] == [("305", 1), ("410", 2)]
    assert parse_recipe("Red 1,5 g/kg") == (("Red", 1.5, "g/kg"),)
    for unclear in ("305 1 410 2", "305 1,410", "305"):
        with pytest.raises(UserError):
            parse_recipe(unclear)


@pytest.mark.parametrize("heading", ["Formula", "abc", "Recipe (% owf)"])
def test_a_column_of_recipe_text_is_found_whatever_its_heading(heading):
    recipes = [heading, "305 1.25,77-2 2,", "blank", "F4I 0.5"]
    table = read_pasted_recipes(beside(in_rows(), recipes, ["Bat. CIE a", -3, 2, 40]))
    assert (table.names, table.ingredients) == (tuple(NAMES), ("305", "77-2", "F4I"))
    assert table.amounts.tolist() == [[1.25, 2, 0], [0, 0, 0], [0, 0, 0.5]]
    assert set(table.units) == {"% owf" * ("%" in heading)}


def test_an_empty_recipe_cell_is_not_taken_for_the_blank():
    draft, told = read_sources([beside(in_rows(), ["Recipe", "Red 1.5", "", "Blue 2.5"])])
    assert [each.reading.name for each in draft.entries] == NAMES[::2]
    assert "line 3: has no recipe" in told.remarks.faults[0].reason


@pytest.mark.parametrize("column", [["Batch (g/kg)", 1, 2, 3], ["Print", 0, 0, 0.5]])
def test_amounts_under_a_heading_that_could_name_samples(column):
    rows = [["TINT", *in_rows()[0][1:]], *in_rows()[1:]]
    table = read_pasted_recipes(beside(rows, column, ["Red", 1, 0, 0]))
    assert (table.names, table.ingredients) == (tuple(NAMES), (column[0][:5], "Red"))


def test_a_dye_headed_like_a_property_is_known_by_the_colour_that_it_adds():
    mixed = np.vstack([LADDERS[:15], [[5, 0, 5], [0, 9, 2], [1, 1, 20], [20, 0, 1], [2, 2, 9]]])
    rows = [[f"p{at}", *it, at % 2, *printed([it])[0]] for at, it in enumerate(mixed)]
    draft, told = read_sources([text([["name", "Yellow", "Red", "Shift", "Rep", *NM], *rows])])
    assert draft.ingredients == ["Yellow", "Red", "Shift"]
    assert in_lines(told.remarks) == ["Pasted text: not used (ignored): column “Rep”"]


@pytest.mark.parametrize("heading", ["Actual weight (g)", "QTY ADDED", "Pigment weight"])
def test_a_list_of_ingredients_under_other_headings(heading):
    table = read_pasted_recipes(f"Formula,Pigment,Lot,{heading}\nA,Red,x,2\nA,Blue,y,3\nB,Red,x,1")
    assert (table.ingredients, table.amounts.tolist()) == (("Red", "Blue"), [[2, 3], [1, 0]])


@pytest.mark.parametrize("place", [1, 3])
def test_a_header_that_was_sorted_in_among_the_samples(place):
    header, *rows = in_rows(100)
    assert_samples(read_pasted(text([*rows[:place], header, *rows[place:]])))


@pytest.mark.parametrize("layout", [in_rows, in_columns])
def test_a_sample_may_be_called_baseline(layout):
    assert read_pasted(text(layout()).replace("Écru", "Baseline"))[0].name == "Baseline"


@pytest.mark.parametrize("lamp", ["D50", "Illuminant A", "CIE_D65"])
def test_a_lamps_column_beside_the_samples_is_no_sample(lamp):
    observer = ([part, *it] for part, it in zip("xyz", 10 * weights("D65", 2).T, strict=True))
    assert_samples(read_pasted(beside(in_columns(), [lamp, *range(80, 111)], *observer)))


@pytest.mark.parametrize("odd", [in_rows(100)[1], in_rows()[1]])
def test_the_advice_on_mixed_scales_gives_every_curve_right(odd):
    rows = [*in_rows(100 if odd == in_rows()[1] else 1), odd]
    with pytest.raises(Ambiguous, match="use --scale mixed") as asked:
        read_pasted(text(rows))
    readings = read_pasted(text(rows), asked.value.choices[0].options)
    np.testing.assert_allclose(on_bands(readings), CURVES[[0, 1, 2, 0]])


def test_a_range_padded_with_copies_of_its_ends():
    assert_samples(read_pasted(text([r[0], r[1], r[1], *r[1:], r[-1]] for r in in_rows(100))))


@pytest.mark.parametrize("cell", [" ".join, lambda it: f"[{', '.join(it)}]", ",".join, "|".join])
def test_a_whole_curve_in_one_cell(cell):
    rows = [[name, 400, cell(cells(it)), 10] for name, it in zip(NAMES, CURVES, strict=True)]
    assert_samples(read_pasted(text([["Sample", "Start nm", "Values", "Interval"], *rows])))


def test_qtx_with_short_headings_or_one_at_the_end_of_a_line():
    short = QTX.replace("_DATA", "").replace("STD_R", "BAT_R")
    for source in (short, QTX.replace(",\n[BATCH", ",[BATCH")):
        standard, batch = read_pasted(source)
        assert (standard.name, batch.name, batch.standard) == ("Navy = 7", "dip 1", "Navy = 7")
        np.testing.assert_allclose(standard.reflectance, CURVES[0])


@pytest.mark.parametrize(
    "source",
    [
        cgats(SPEC, PERCENT, 'SPECTRUM_TYPE "Emissive-light"'),
        one_curve(CURVES[0] * 20, "Illuminance,512 lx\nCCT,4100\n"),
        one_curve(CURVES[0] * 20, "CRI(Ra),91.5\n"),
    ],
)
def test_light_sources_are_not_shades(source):
    with pytest.raises(UserError, match="lamp"):
        read_pasted(source)


@pytest.mark.parametrize(
    ("keys", "pair"),
    [
        ("##YFACTOR=0.0001", lambda nm, it: f"{nm:g},{round(it * 10_000)}"),
        ("", lambda nm, it: f"{nm:.1f}, {it * 100:.2f}".replace(".", ",")),
        ("##XUNITS=MICROMETERS\n##XFACTOR=0.001", lambda nm, it: f"{nm:g} {it}; $$ a comment"),
    ],
)
def test_jcamp_with_factors_or_decimal_commas(keys, pair):
    pairs = "\n".join(map(pair, BANDS, CURVES[2]))
    (reading,) = read_pasted(f"##TITLE=Rust\n{keys}\n##XYPOINTS=(XY..XY)\n{pairs}\n##END=\n")
    assert reading.name == "Rust"
    np.testing.assert_allclose(on_bands([reading])[0], CURVES[2], atol=1e-9)


@pytest.mark.parametrize("filler", [0, -999])
def test_noughts_in_the_middle_of_a_curve_are_gaps(filler):
    found = import_files([one_curve(np.where(np.isin(BANDS, (470, 480, 640)), filler, CURVES[0]))])
    np.testing.assert_allclose(on_bands(found.readings), CURVES[:1], atol=1e-3)
    assert in_lines(found.remarks)[0].endswith("at 470, 480, 640 nm")


def test_a_flat_curve_that_could_be_a_black_gets_a_caution():
    flat = 0.62 + 0.02 * np.sin(BANDS / 40)
    assert "if it is a black in percent" in import_files([one_curve(flat)]).remarks[0].reason
    assert not import_files([one_curve(flat, "nm,Reflectance (0-1)\n")]).remarks


def test_a_sample_called_a_is_asked_about():
    with pytest.raises(Ambiguous) as asked:
        read_pasted(source := one_curve(CURVES[0], "Wavelength,A\n"))
    assert [each.name for each in read_pasted(source, asked.value.choices[0].options)] == ["A"]


@pytest.mark.filterwarnings("ignore:Aligning")
@pytest.mark.parametrize("step", [1, 2, 5])
def test_fine_steps_give_the_colour_of_astm_e308(step):
    colour, nm = colour_science(), np.arange(380.0, 781, step)
    curve = 0.04 + 0.8 / (1 + np.exp((575 - nm) / 9))
    every_nm = np.arange(380.0, 781)
    fine = colour.SpectralDistribution(0.04 + 0.8 / (1 + np.exp((575 - every_nm) / 9)), every_nm)
    observer = colour.MSDS_CMFS["CIE 1964 10 Degree Standard Observer"]
    white = colour.CCS_ILLUMINANTS[observer.name]["D65"]
    xyz = colour.sd_to_XYZ(fine, observer, colour.SDS_ILLUMINANTS["D65"]) / 100
    ours = to_lab(on_bands(read_pasted(one_curve(curve, "", nm))))[0]
    np.testing.assert_allclose(ours, colour.XYZ_to_Lab(xyz, white), atol=0.06)


@pytest.mark.parametrize("terms", [("D50", 2), ("D50", 10), ("A", 10), ("D65", 2)])
@pytest.mark.parametrize("scale", [1, 100])
def test_xyz_beside_lab_shows_the_light_and_observer(terms, scale):
    xyz, lab = scale * CURVES[0] @ weights(*terms), to_lab(CURVES[0], *terms)
    (colour,) = read_colours(text([[*"XYZ", "L*", "a*", "b*"], [*xyz.round(4), *lab.round(2)]]))
    assert (colour.light, colour.observer) == terms


@pytest.mark.parametrize("scale", [1, 100])
def test_xyz_alone_is_a_colour(scale):
    xyz = scale * CURVES[2] @ weights("D50", 2)
    (colour,) = read_colours(text([["name", *"XYZ", "Illuminant"], ["Rust", *xyz, "D50/2"]]))
    np.testing.assert_allclose(colour.lab, to_lab(CURVES[2], "D50", 2), atol=1e-3)


def test_the_instruments_lamp_is_not_the_light_of_its_lab():
    def terms(keywords):
        (colour,) = read_colours(cgats(["LAB_L", "LAB_A", "LAB_B"], ["50", "1", "2"], keywords))
        return colour.light, colour.observer

    assert terms('MEASUREMENT_SOURCE "D50"') == ("", None)
    weighting = 'WEIGHTING_FUNCTION "ILLUMINANT, UL30"\nWEIGHTING_FUNCTION "OBSERVER, 10 degree"'
    assert terms(f'{weighting}\nDESCRIPTOR "For the D65 booth"') == ("F12", 10)


def test_cgats_comments_and_doubled_quotes():
    source = cgats(SPEC, PERCENT, name='"3"" tape"')
    found = import_files(
        [source.replace("END_DATA\n", f"#2 old 0 {' '.join(PERCENT)}\nEND_DATA\n")]
    )
    assert [each.name for each in found.readings] == ['3" tape']
    assert "(a comment): line 9" in in_lines(found.remarks)[0]


def test_mif_lots_have_their_own_names_and_a_prediction_is_no_batch():
    curve = f"[MEASUREMENT]\nANGL=45 {' '.join(PERCENT)}\n"
    more = f"[STANDARD]\nNAME=Teal\n{curve}[SAMPLE]\nNAME=Gold\nLOT=77\nCTYPE=T\n{curve}"
    found = import_files([f"{MIF}{more}[SAMPLE]\nNAME=Teal\nLOT=\nCTYPE=M\n{curve}"])
    assert [(each.name, each.standard) for each in found.readings[3:]] == [
        ("Teal", ""),
        ("77", "Gold"),
    ]
    assert "a prediction" in found.remarks[0].reason


def cxf(*objects, custom=""):
    return (
        f"<CxF><Resources><ObjectCollection>{''.join(objects)}</ObjectCollection></Resources>"
        f"<CustomResources>{custom}</CustomResources></CxF>"
    )


def cxf_object(name, key, values="", standard=""):
    curve = " ".join(cells(CURVES[0]))
    values = (
        values or f'<ReflectanceSpectrum StartWL="400" Increment="10">{curve}</ReflectanceSpectrum>'
    )
    link = f'<ColorDifferenceValues><DeltaCIELab StandardRef="{standard}"/></ColorDifferenceValues>'
    body = f"<ColorValues>{values}</ColorValues>{link * bool(standard)}"
    return f'<Object Name="{name}" Id="{key}">{body}</Object>'


def test_cxf_batches_follow_the_standard_that_they_refer_to():
    objects = [cxf_object("Navy", "s1"), cxf_object("Navy", "s2"), cxf_object("Teal", "s3")]
    objects += [cxf_object("lot 1", "t1", standard="s1"), cxf_object("lot 2", "t2", standard="s3")]
    found = [(each.name, each.standard) for each in read_pasted(cxf(*objects))]
    assert found == [("Navy", ""), ("lot 1", "Navy"), ("Navy", ""), ("Teal", ""), ("lot 2", "Teal")]


def test_every_kind_of_cxf_object_comes_in_or_is_named():
    pairs = zip(NM, CURVES[1], strict=True)
    points = "".join(f'<SpectralPoint WL="{nm}">{it}</SpectralPoint>' for nm, it in pairs)
    kinds = {
        "custom": f"<CustomSpectrum>{points}</CustomSpectrum>",
        "lch": "<ColorCIELCh><L>50</L><C>20</C><H>90</H></ColorCIELCh>",
        "xyz": "<ColorCIEXYZ><X>94.81</X><Y>100</Y><Z>107.3</Z></ColorCIEXYZ>",
        "srgb": "<ColorSRGB><R>255</R><G>0</G><B>0</B></ColorSRGB>",
        "density": "<ColorDensity/>",
    }
    found = import_files([cxf(*(cxf_object(name, name, it) for name, it in kinds.items()))])
    np.testing.assert_allclose(on_bands(found.readings), CURVES[1:2])
    labs = [[50, 0, 20], [100, 0, 0], [53.24, 80.09, 67.2]]
    np.testing.assert_allclose([each.lab for each in found.colours], labs, atol=0.05)
    assert in_lines(found.remarks)[0].endswith("object 5 “density”")


def test_cxf_x4_gives_each_tint_and_its_backing():
    sets = "".join(
        f'<MeasurementSet Background="{over}"><Measurement TintLevel="40" ObjectRef="{key}"/>'
        "</MeasurementSet>"
        for key, over in (("a", "Substrate"), ("b", "Process_Black"))
    )
    ink = f'<SpotInkCharacterisation SpotInkName="Teal">{sets}</SpotInkCharacterisation>'
    readings = read_pasted(cxf(cxf_object("1", "a"), cxf_object("2", "b"), custom=ink))
    assert [(each.name, each.backing) for each in readings] == [
        ("Teal 40%", "white"),
        ("Teal 40%", "black"),
    ]


@pytest.mark.parametrize("text", ["900 9o, 540 10", "900 o.5"])
def test_a_mistyped_amount_beside_a_dyes_number_is_no_dye(text):
    with pytest.raises(UserError, match="is not a name and an amount"):
        parse_recipe(text)
