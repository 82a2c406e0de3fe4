"""One table, saved in each of the ways that people and instruments save it."""

import csv
import locale
from datetime import datetime

import numpy as np
import pytest

from colourmatch_gui.formats.account import in_lines
from colourmatch_gui.formats.options import FieldRole, Layout, ReadOptions
from colourmatch_gui.formats.read import read_spectra
from colourmatch_gui.spectra.bands import BANDS, on_bands
from colourmatch_gui.spectra.reading import MeasuringConditions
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
    text,
)


def commas(rows):
    return [[cell if cell in NAMES else cell.replace(".", ",") for cell in row] for row in rows]


WAYS = {
    "plain": text,
    "tabs": lambda rows: text(rows, "\t"),
    "bars": lambda rows: text(rows, "|"),
    "spaces": lambda rows: text(rows, " "),
    "semicolons, decimal commas": lambda rows: text(commas(rows), ";"),
    "tabs, decimal commas": lambda rows: text(commas(rows), "\t"),
    "quoted decimal commas": lambda rows: text(commas(rows)),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "sep line": lambda rows: "sep=;\n" + text(rows, ";"),
    "bare CR": lambda rows: text(rows, lineterminator="\r"),
    "no last line end": lambda rows: text(rows).rstrip(),
    "titles": lambda rows: text([["Spring 2024, dyes (%)"], ["Operator:", "Ann"], [], *rows]),
    "footnote": lambda rows: text([*rows, [], ["Checked on 3 May"]]),
    "empty rows": lambda rows: text(line for row in rows for line in (row, [""] * len(row))),
    "empty columns": lambda rows: text(["", "", *row, "", ""] for row in rows),
    "padded cells": lambda rows: text([f" {cell} " for cell in row] for row in rows),
    "upper-case header": lambda rows: text([[rows[0][0].upper(), *rows[0][1:]], *rows[1:]]),
    "no corner": lambda rows: text([["", *rows[0][1:]], *rows[1:]]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("layout", [in_rows, in_columns])
@pytest.mark.parametrize("scale", [1, 100])
def test_every_way_of_saving_reads_the_same(way, layout, scale):
    assert_samples(read_pasted(WAYS[way](layout(scale))))


@pytest.mark.parametrize("layout", [in_rows, in_columns])
@pytest.mark.parametrize(
    "heading", ["{}nm", "{} nm", "{}[nm]", "R{} nm", "nm{}", "R_{}", "{}.0", "%R ({} nm)", "X{}"]
)
def test_wavelengths_in_any_spelling(layout, heading):
    assert_samples(read_pasted(text(layout(100, heading=heading))))


@pytest.mark.parametrize("layout", [in_rows, in_columns])
@pytest.mark.parametrize("form", ["{:.4f}%", "{:.6e}"])
def test_values_in_any_spelling(layout, form):
    assert_samples(read_pasted(text(layout(100, form=form))))


def test_axes_that_descend_or_are_in_micrometres():
    assert_samples(read_pasted(text([row[0], *row[:0:-1]] for row in in_rows())))
    head, *rows = in_columns(corner="Filename")
    assert_samples(read_pasted(text([head, *rows[::-1]])))
    rows = [head, *([int(row[0]) / 1000, *row[1:]] for row in rows)]
    assert_samples(read_pasted(text(rows)))
    assert_samples(read_pasted(text(zip(*rows, strict=True))))


@pytest.mark.parametrize("by_wavelength", [False, True])
def test_one_long_list(by_wavelength):
    rows = [
        [name, nm, value, "Ann"]
        for name, curve in zip(NAMES, CURVES, strict=True)
        for nm, value in zip(NM, curve, strict=True)
    ]
    rows.sort(key=lambda row: row[1] if by_wavelength else "")
    assert_samples(read_pasted(text([["Sample", "nm", "R", "Operator"], *rows])))
    assert_samples(read_pasted(text(row[:3] for row in rows)))


def test_cary_pairs_with_baselines_unequal_lengths_and_a_trailer():
    names = ["Baseline 100%T", "Baseline 0%T", *NAMES]
    curves = [np.full(31, 99.0), np.zeros(31), *CURVES * 100]
    rows = [[cell for name in names for cell in (name, "")], ["Wavelength (nm)", "%R"] * 5]
    rows += [[cell for curve in curves for cell in (NM[at], curve[at])] for at in range(30, -1, -1)]
    rows += [["", ""] * 4 + [nm, 4] for nm in (390, 380, 370)]
    rows += [[], ["Écru", ""], ["Y Mode    Abs"], ["<Current Wavelength> ", " 225.0"]]
    readings = read_pasted(text(rows))
    assert_samples(readings)
    assert [each.wavelengths[0] for each in readings] == [400, 400, 370]


def test_counts_beside_the_result_are_passed_over():
    rows = [["Wave", "Dark", "Sample", "Reflectance"], ["[nm]", "[counts]", "[counts]", "[%]"]]
    rows += [[nm, 3, 90, value] for nm, value in zip(NM, CURVES[0] * 100, strict=True)]
    np.testing.assert_allclose(on_bands(read_pasted(text(rows, ";"))), CURVES[:1])


@pytest.mark.parametrize("layout", [in_rows, in_columns])
def test_two_blocks_on_one_sheet(layout):
    readings = read_pasted(text([*layout(), [], ["Second day"], *layout(100)]))
    assert_samples(readings[:3])
    assert_samples(readings[3:])
    readings = read_pasted(text([*row, "", *row] for row in layout()))
    assert_samples(readings[:3])
    assert_samples(readings[3:])
    assert_samples(read_pasted(text([["%R"], *layout(100), ["K/S"], *layout(7)])))


def test_the_wavelengths_need_not_be_the_first_column():
    assert_samples(read_pasted(text([at, *row[1:], row[0]] for at, row in enumerate(in_columns()))))
    rows = [[at or "No.", row[1], row[0], *row[2:]] for at, row in enumerate(in_columns())]
    found = import_files([text(rows)])
    assert [each.name for each in found.readings] == NAMES[1:]
    assert in_lines(found.remarks)[0].endswith("columns A “No.”, B “Écru”")
    picked = ReadOptions(layouts={"": Layout(columns={1: FieldRole.CURVE})})
    assert_samples(read_pasted(text(rows), picked))


def test_a_stray_quotation_mark_does_not_swallow_the_rows_below():
    header, first, *others = text(in_rows()).splitlines()
    readings = read_pasted("\n".join([header, f'"{first}', *others]))
    assert [each.name for each in readings] == [f'"{NAMES[0]}', *NAMES[1:]]


def test_sample_numbers_are_not_wavelengths():
    numbers = range(380, 720)
    readings = read_pasted(text([["id", *NM], *([n, *CURVES[0]] for n in numbers)]))
    assert [each.name for each in readings] == list(map(str, numbers))
    rows = [[nm, *[value] * len(numbers)] for nm, value in zip(NM, CURVES[0], strict=True)]
    readings = read_pasted(text([["nm", *numbers], *rows]))
    assert [each.name for each in readings] == list(map(str, numbers))


@pytest.mark.parametrize("sideways", [False, True])
def test_what_a_table_says_about_its_samples_is_kept(sideways):
    rows = [
        ["Batch name", "Std name", "Date", "Specular", "Aperture", "UV", "Backing", *NM],
        ["b1", "Navy", "04/10/2024 17:09", "Included", "LAV", "UV Inc", "Over White", *CURVES[0]],
        ["b2", "Navy", "25/10/2024 08:00", "SCE", "8 mm", "400 Cut", "black", *CURVES[1]],
    ]
    first, second = read_pasted(text(zip(*rows, strict=True) if sideways else rows))
    assert (first.name, first.standard, first.backing) == ("b1", "Navy", "white")
    assert first.measured_at == datetime(2024, 10, 4, 17, 9)
    assert first.conditions == MeasuringConditions("SCI", "UV Inc", "LAV")
    assert second.conditions == MeasuringConditions("SCE", "UV 400", "8 mm")


def test_a_date_that_could_be_either_is_left_unknown():
    (reading,) = read_pasted(text([["name", "date", *NM], ["a", "04/10/2024", *CURVES[0]]]))
    assert reading.measured_at is None


def test_a_gap_is_left_out_rather_than_filled():
    rows = in_rows()
    rows[1][10], rows[2][-1] = "", "------"
    first, second, third = read_pasted(text(rows))
    assert 490 not in first.wavelengths
    assert (second.wavelengths[-1], len(third.wavelengths)) == (690, 31)
    np.testing.assert_allclose(on_bands([first]), CURVES[:1], atol=1e-3)


@pytest.mark.parametrize("filler", [0, -999])
def test_padding_past_an_instruments_range_is_not_a_measurement(filler):
    (reading,) = read_pasted(one_curve([filler, filler, *CURVES[0][2:]]))
    assert np.array_equal(reading.wavelengths, BANDS[2:])
    sloping = np.linspace(-0.02, 0.58, 31).clip(0)
    assert len(read_pasted(one_curve(sloping))[0].wavelengths) == 31


@pytest.mark.parametrize(
    "extras",
    [["Delta %R"], ["Difference", "Red std dev"], ["Red SD"], ["Energy (eV)"], ["x bar"]],
)
def test_columns_worked_out_from_the_curves_are_passed_over(extras):
    rows = [[nm, value, *[0.01] * len(extras)] for nm, value in zip(NM, CURVES[0], strict=True)]
    (reading,) = read_pasted(text([["nm", "Red mean", *extras], *rows]))
    assert reading.name == "Red mean"


def test_statistics_under_a_list_are_passed_over():
    assert_samples(read_pasted(text([*in_rows(100), ["Std Dev", *[0.1] * 31]])))


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("##TITLE= Olive\n##YUNITS= REFLECTANCE\n", "Olive"),
        ("YUNITS,%R\nMINY,5\nXYDATA\n", "Pasted"),
        ("Olive,,\nWavelength (nm),%R,\n", "Olive"),
    ],
)
def test_an_instruments_settings_are_not_names(header, name):
    assert read_pasted(one_curve(CURVES[0] * 100, header))[0].name == name


def test_names_that_are_typed_only_once():
    named = list(zip(NAMES, CURVES, strict=True))
    assert_samples(read_pasted("".join(one_curve(c, text([[n], ["nm", "R"]])) for n, c in named)))
    rows = [[n * (at == 0), NM[at], c[at]] for n, c in named for at in range(31)]
    assert_samples(read_pasted(text([["Sample", "nm", "R"], *rows])))


def test_columns_aligned_with_spaces():
    assert_samples(read_pasted("\n".join("   ".join(row) for row in in_columns())))


def test_headings_merged_over_two_rows():
    head, *rows = in_rows()
    lines = [["Sample", "Dyes", "Reflectance"], ["", "Kind", *head[1:]]]
    assert_samples(read_pasted(text([*lines, *([row[0], "vat", *row[1:]] for row in rows)])))


def test_fine_noisy_steps_are_averaged():
    nm = np.arange(380, 720, 0.25)
    noisy = 40 + np.random.default_rng(0).normal(0, 5, len(nm))
    assert np.abs(on_bands(read_pasted(one_curve(noisy, "", nm))) - 0.4).max() < 0.03


def test_curves_without_names_are_named_after_the_file(tmp_path):
    path = tmp_path / "Olive.csv"
    path.write_text(one_curve(CURVES[0], "nm,Reflectance\n"))
    assert [each.name for each in read_spectra(path)] == ["Olive"]
    path.write_text(text([NM, cells(CURVES[0]), cells(CURVES[1])]))
    assert [each.name for each in read_spectra(path)] == ["Olive 1", "Olive 2"]


@pytest.mark.parametrize(
    "name", ["ABS grey", "Reference", "Baseline blue", "T", "5%T", "#12", "NA"]
)
@pytest.mark.parametrize("layout", [in_rows, in_columns])
def test_names_are_not_mistaken_for_labels(layout, name):
    readings = read_pasted(text(layout()).replace("Écru", name))
    assert [each.name for each in readings] == [name, *NAMES[1:]]


@pytest.mark.parametrize(
    ("encoding", "own", "name"),
    [
        *((each, "utf-8", "Türkis 青") for each in ("utf-8", "utf-8-sig", "utf-16")),
        ("utf-8", "cp1251", "Türkis"),
        ("cp1252", "utf-8", "Écru – 5 € œ"),
        ("cp1251", "cp1251", "Синий"),
        ("cp932", "cp932", "藍色"),
    ],
)
def test_names_come_out_exact(tmp_path, monkeypatch, encoding, own, name):
    monkeypatch.setattr(locale, "getencoding", lambda: own)
    path = tmp_path / "named.csv"
    path.write_bytes(text([["name", *NM], [name, *CURVES[0]]]).encode(encoding))
    assert read_spectra(path)[0].name == name


@pytest.mark.parametrize("encoding", ["gbk", "cp932", "utf-16-le", "utf-16-be"])
def test_numbers_survive_a_foreign_encoding(tmp_path, encoding):
    path = tmp_path / "foreign.csv"
    path.write_bytes(text([["name", *NM], ["青、赤", *CURVES[0]]]).encode(encoding))
    (reading,) = read_spectra(path)
    assert np.array_equal(reading.wavelengths, BANDS)
    assert np.array_equal(reading.reflectance, CURVES[0])


@pytest.mark.parametrize("separator", [", ", ",\t"])
@pytest.mark.parametrize("units", [[], [["", "-", "nm", "%"]], [["", "", "-", "-"]]])
def test_a_long_list_with_padded_commas_or_a_row_of_units(separator, units):
    rows = [
        [name, "black", nm, f"{value:g}"]
        for name, curve in zip(["Ecru", "Navy dark", "Red 5"], CURVES * 100, strict=True)
        for nm, value in zip(NM, curve, strict=True)
    ]
    lines = map(separator.join, [["Sample", "Backing", "Wavelength", "Value"], *units, *rows])
    readings = read_pasted("\n".join(lines))
    assert [(each.name, each.backing) for each in readings][1] == ("Navy dark", "black")
    np.testing.assert_allclose(on_bands(readings), CURVES)
