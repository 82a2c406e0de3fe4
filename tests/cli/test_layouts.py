"""Putting a table right on the command line, and having that remembered."""

import json

import numpy as np
import pytest

from colourmatch_gui.cli import main
from colourmatch_gui.library import store
from tests import small_libraries as small
from tests.formats.samples import CURVES, NM, cells, in_columns, in_rows, one_curve, text
from tests.formats.test_workbooks import save_xlsx
from tests.library.prints import LADDERS, printed


@pytest.fixture
def read(capsys):
    """The curves, and what was said on standard error."""

    def read(*arguments, status=0):
        assert main(["read", *map(str, arguments), "--json"]) == status
        out, err = capsys.readouterr()
        return json.loads(out or "[]"), err

    return read


def saved(path, rows):
    path.write_bytes(text(rows).encode())
    return path


def each(curves, key):
    return [curve[key] for curve in curves]


def mill_sheet(path, titles=()):
    rows = [[f"K{at}", f"Shade {at}", "twill", *curve] for at, curve in enumerate(CURVES)]
    return saved(path, [*titles, ["Karte", "Vorlage", "Ware", *NM], *rows])


def test_roles_are_given_by_heading_or_letter_and_remembered_for_that_layout(read, run, tmp_path):
    roles = "--column", "vorlage=standard", "--column", "C=substrate"
    curves, _ = read(mill_sheet(tmp_path / "may.csv"), *roles, "--remember")
    assert (curves[1]["standard"], curves[1]["substrate"]) == ("Shade 1", "twill")
    june = mill_sheet(tmp_path / "june.csv", [["Juni"], []])
    again, said = read(june)
    assert again == curves and "remembered from may.csv" in said
    assert read(june, "--guess")[0][1]["standard"] is None
    assert read(saved(tmp_path / "other.csv", in_rows()))[1] == ""
    assert "vorlage=standard, ware=substrate" in run("layouts")
    assert "No layout" in run("layouts", "--forget", 1)
    assert read(june)[0][1]["standard"] is None


def test_a_sheet_is_chosen_and_remembered(read, tmp_path):
    for name in ("a", "b"):
        save_xlsx(tmp_path / f"{name}.xlsx", {"Old": in_rows(100)[:2], "New": in_rows(50)})
    assert len(read(tmp_path / "a.xlsx")[0]) == 4
    read(tmp_path / "a.xlsx", "--sheet", "new", "--remember")
    curves, said = read(tmp_path / "b.xlsx")
    assert len(curves) == 3 and "(not chosen): sheet “Old”" in said
    assert "only Old, New" in read(tmp_path / "a.xlsx", "--sheet", "x", status=2)[1]


def test_the_header_row_names_samples_in_columns(read, tmp_path):
    path = saved(tmp_path / "a.csv", [["", "x", "y", "z"], *in_columns()])
    assert each(read(path, "--header-row", 1)[0], "name") == ["x", "y", "z"]
    assert each(read(path, "--column", "C=ignore")[0], "name") == ["Écru", 'Red 5" 0.5%']


BARE = {
    "one column": ([[it] for it in CURVES[0]], CURVES[:1]),
    "columns": ([["a", "b", "c"], *CURVES.T], CURVES),
    "numbered lines": ([[at, *it] for at, it in enumerate(CURVES.T, 1)], CURVES),
    "rows": (in_rows()[1:], CURVES),
    "bands by number": ([["name", *(f"R{at}" for at in range(31))], *in_rows()[1:]], CURVES),
    "a square": (np.tile(CURVES, (7, 1)), np.tile(CURVES, (7, 1))),
    "cells": ([["name", "R"], ["a", ";".join(cells(CURVES[0]))]], CURVES[:1]),
}


@pytest.mark.parametrize("shape", BARE)
def test_the_advice_on_missing_wavelengths_gives_the_curves(read, tmp_path, shape):
    rows, expected = BARE[shape]
    path = saved(tmp_path / "bare.csv", rows)
    advice = read(path, status=2)[1].partition(", use ")[2].split()
    assert advice == ["--wavelengths", "400-700"]
    curves, _ = read(path, *advice, "--remember")
    np.testing.assert_allclose(each(curves, "reflectance"), expected)
    assert read(path)[0] == curves


def test_wavelengths_that_do_not_fit_the_values_are_refused(read, tmp_path):
    path = saved(tmp_path / "bare.csv", [[7.5, *curve] for curve in CURVES])
    assert "32 values" in read(path, "--wavelengths", "400-700", status=2)[1]
    assert len(read(path, "--wavelengths", "400-700", "--column", "A=ignore")[0]) == 3


def test_a_remembered_scale_settles_doubts_but_overrules_no_curve(read, tmp_path):
    def curve(name, values):
        (tmp_path / name).write_text(one_curve(values, f"nm,{name}\n"))
        return tmp_path / name

    read(curve("Coal", np.linspace(0.6, 2, 31)), "--scale", "percent", "--remember")
    assert read(curve("Soot", np.linspace(0.7, 2, 31)))[0][0]["reflectance"][0] == pytest.approx(
        0.007
    )
    assert "looks like fractions" in read(curve("Ecru", CURVES[0]), status=2)[1]
    assert read(curve("Rust", CURVES[2]))[0][0]["reflectance"] == CURVES[2].tolist()


def test_a_bad_row_is_named_on_standard_error_and_the_rest_are_trained(capsys, tmp_path):
    rows = [[f"p{at}", *it, "Ann", *printed([it])[0]] for at, it in enumerate(LADDERS)]
    rows[5][2] = "1.o"
    path = small.write_csv(tmp_path / "s.csv", ["name", *"YRB", "Operator", *NM], rows)
    assert main(["train", str(path), "--out", str(tmp_path / "s.cmlib")]) == 2
    assert capsys.readouterr().err.replace("colourmatch-cli: s.csv: ", "").splitlines() == [
        "left out, line 7: for “R”, “1.o” is not an amount",
        "not used (ignored): column “Operator”",
    ]
    assert len(store.load(tmp_path / "s.cmlib")[0].samples) == len(LADDERS) - 1


def test_the_light_that_is_assumed_for_a_colour_is_stated(capsys, tmp_path):
    path = saved(tmp_path / "lab.csv", [["name", *"Lab"], ["a", 50, 0, 0], ["b", 50, 1, 0]])
    assert main(["compare", str(path)]) == 0
    assert "taken as D65/10°" in capsys.readouterr().err


def test_a_file_of_colours_alone_is_listed_and_saved(read, run, tmp_path):
    rows = [["name", "L*", "a*", "b*", "light"], ["Sky", 50, -3, -20, "TL84/2"]]
    path = saved(tmp_path / "lab.csv", [*rows, ["Ash", 60, 0, 1, ""]])
    colours, said = read(path, "--out", tmp_path / "copy.csv")
    assert each(colours, "lab") == [[50, -3, -20], [60, 0, 1]]
    assert (each(colours, "observer"), colours[0]["reflectance"]) == ([2, 10], None)
    assert "were taken as D65/10°" in said
    assert read(tmp_path / "copy.csv") == (colours, "")
    assert "Colour only, for D65/10°" in run("read", tmp_path / "copy.csv")
