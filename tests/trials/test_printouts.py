"""`weigh`, and the PDFs as a reader of them gets their text."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QTextLayout, QTextOption

from colourmatch_gui.cli import main
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Role, StatedColour, Status, Target, Work
from colourmatch_gui.reports.document import Text, height_of
from colourmatch_gui.reports.figures import localised_recipe
from colourmatch_gui.reports.quality_report import quality_report
from colourmatch_gui.reports.weigh_sheet import weigh_sheets
from colourmatch_gui.weighing.quantities import weigh
from colourmatch_gui.workflows.quality.comparison import compare, judge
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.made_with import MadeWith
from colourmatch_gui.workflows.shades.sheets import Sheet
from tests.trials.shop import MOSS, TARGET, demo, library_in, printed


@pytest.fixture(autouse=True)
def english(qapp):
    QLocale.setDefault(QLocale("en_GB"))


@pytest.fixture
def recipes(tmp_path):
    path = tmp_path / "recipes.csv"
    path.write_text("name,Yellow,Red\n<b>Moss</b> & co,12.437,0.317\nSand,3,0\n")
    return path


def pages_of(path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF takes poppler's pdftotext")
    text = subprocess.check_output(["pdftotext", "-layout", path, "-"], encoding="utf-8")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def test_weigh_gives_json(recipes, capsys):
    assert main(["weigh", str(recipes), "--batch", "2kg", "--auxiliary", "Urea=8%", "--json"]) == 0
    moss, _ = json.loads(capsys.readouterr().out)
    assert [(each["name"], each["quantity"]) for each in moss["doses"]] == [
        *(("Yellow", 24.87), ("Red", 0.63), ("Urea", 160), ("Thickener", 1814.5))
    ]
    assert moss["amounts"] == {"Yellow": 12.435, "Red": 0.315}
    assert moss["simulated"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--batch", "1,000"], "not a batch size"),
        (
            ["--batch", "1", "--no-dilution"],
            "recipes.csv: “<b>Moss</b> & co”: Red rounds to nothing",
        ),
        (["--stock", "Red=10"], "not made from stock solutions"),
        (["--auxiliary", "Urea=80"], "an amount in g/kg or %"),
        (["--auxiliary", "Urea=1,500 g/kg"], "without commas"),
        (["--out", "sheet.docx"], "must end in .pdf"),
    ],
)
def test_weigh_refuses_in_one_line(recipes, capsys, options, cause):
    assert main(["weigh", str(recipes), *options]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


def test_qt_loads_only_for_a_pdf_and_then_needs_no_screen(recipes, tmp_path):
    script = (
        "import sys; from colourmatch_gui.cli import main; job = ['weigh', sys.argv[1]]\n"
        "assert main(job) == 0 and 'PySide6' not in sys.modules\n"
        "assert main([*job, '--batch', '250', '--out', sys.argv[2]]) == 0"
    )
    bare = {key: it for key, it in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-c", script, recipes, tmp_path / "sheets.pdf"]
    subprocess.run(command, env=bare | {"LC_ALL": "C.UTF-8"}, check=True, capture_output=True)
    moss, sand = pages_of(tmp_path / "sheets.pdf")
    for words in (
        "<b>Moss</b> & co",
        "3.11 g",
        "dilution, 1 in 10",
        "0.79 g",
        "246.10 g",
        "Dyes only",
    ):
        assert words in moss
    assert "Simulated data" in moss
    assert "Simulated data" in sand


def test_a_sheet_has_the_locales_decimal_comma(recipes, tmp_path):
    QLocale.setDefault(QLocale("de_DE"))
    main(["weigh", str(recipes), "--balance", "0.001", "--out", str(tmp_path / "de.pdf")])
    assert "1,244 g" in pages_of(tmp_path / "de.pdf")[0]


def test_the_report_names_the_light_that_fails(reference_data, tmp_path):
    export = reference_data / "exports" / "datacolor-mixed-ranges.qtx"
    assert main(["compare", str(export), "--out", str(tmp_path / "report.pdf")]) == 0
    (page,) = pages_of(tmp_path / "report.pdf")
    for words in ("CARTER 376#5", "Fail under TL84, A", "4.45"):
        assert words in page
    assert "Simulated" not in page


def report_on(target, count, path):
    library = replace(demo().library, targets=(target,))
    for step in range(count):
        amounts = MOSS * (1.01 + 0.04 * step)
        trial = trials.new_trial(library, target, amounts, TARGET.reading.reflectance)
        library = trials.save_trial(library, replace(trial, reading=printed(amounts)))
    when = datetime(2026, 5, 4)
    library = trials.mark(library, [library.trials[0].id], Status.APPROVED, when, "<i>Fine</i>")
    pairs = [(target, batch) for batch in trials.as_batches(target, library.trials)]
    quality_report(library, judge(pairs, library.settings.profile), with_recipes=True).save(path)
    return pages_of(path)


def test_a_report_of_trials_is_one_page_with_their_record(tmp_path):
    (page,) = report_on(TARGET, 6, tmp_path / "report.pdf")
    for words in ("Simulated data", "Vat dyes on viscose", "Approved 2026-05-04", "<i>Fine</i>"):
        assert words in page
    assert "Yellow 14.14 g/kg" in page


def test_a_long_list_runs_on_and_loses_no_batch(tmp_path):
    stated = Target("Lab", stated=StatedColour((55, -15, 12), "D65", 10))
    pages = report_on(stated, 30, tmp_path / "report.pdf")
    assert all("Simulated data" in page for page in pages)
    assert all(f"Lab trial {number} " in " ".join(pages) for number in range(1, 31))


def sheet_text(path, name="Moss", backing=""):
    library = library_in("% owf", Work.DYEING, **{"Navy 2.5": Role.COLOUR})
    weighing = weigh(library, None, np.array([0, 0, 1, 0.001]), Bench())
    profile = replace(library.settings.profile, tolerances=(0.8, 1, 1))
    predicted = compare(TARGET.reading, TARGET.reading, profile)
    conditions, curve = MadeWith("", {}, backing), TARGET.reading.reflectance
    sheet = Sheet(name, weighing, curve, predicted, "the standard", conditions, None, trial=1)
    weigh_sheets(library, [sheet]).save(path)
    return pages_of(path)[0]


def test_a_sheet_has_decimal_commas_throughout_but_not_in_names(tmp_path):
    QLocale.setDefault(QLocale("de_DE"))
    text = sheet_text(tmp_path / "sheet.pdf")
    assert "Navy 2.5, solution, 0,1 g/L" in text and "at most 0,8 under D65" in text


def test_a_sheet_names_its_backing_and_the_whole_of_a_long_shade(tmp_path):
    name = "Spring collection, customer’s pattern 4711 on heavy upholstery cloth"
    text = sheet_text(tmp_path / "sheet.pdf", name, backing="black")
    assert "Predicted from these quantities, over black" in text
    assert "pattern 4711" in text.partition("Goods")[0]


def test_a_name_with_no_spaces_wraps():
    assert height_of(Text("W" * 40), 200) > 2 * height_of(Text("W"), 200)


def test_an_amount_stays_on_its_own_side_of_an_arabic_name():
    recipe = localised_recipe("أحمر 1% + أزرق 2%")
    layout = QTextLayout(recipe)
    option = QTextOption()
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    places = [line.cursorToX(recipe.index(letter))[0] for letter in "ح1ز2"]
    assert places == sorted(places)
