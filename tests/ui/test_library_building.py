import threading

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from colourmatch_gui.formats.read import read_recipes
from colourmatch_gui.formats.write import write_spectra, write_table
from colourmatch_gui.library.records import Optics, Role
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.ui.new_library.plan_dialog import PlanDialog
from colourmatch_gui.ui.new_library.steps import StepsDialog
from colourmatch_gui.ui.preview.dialog import PreviewDialog
from colourmatch_gui.ui.services.training import OUT_OF_DATE
from tests.library.prints import LADDERS, printed, save_curves, save_table
from tests.ui import library_flows as flows
from tests.ui.gestures import cells, click, click_row, drop_and_wait
from tests.ui.matching import answered


@pytest.fixture
def window(open_window, bare_library):
    return open_window(bare_library, "Spectra")


@pytest.fixture
def untrained(window, monkeypatch):
    monkeypatch.setattr(window.session.trainer, "train", lambda: None)
    return window


def best_amounts(qtbot, window, curve):
    """What the Match page offers for a dropped target."""
    write_spectra(path := window.session.path.with_name("shade.qtx"), [Reading("A", BANDS, curve)])
    click(window, "Match")
    drop_and_wait(qtbot, window, path)
    return answered(qtbot, window).offer.recipe.amounts


def test_dropped_dyeings_become_a_library_that_names_its_bad_sample_and_matches(
    qtbot, window, tmp_path
):
    really = LADDERS.copy()
    really[11] *= 2
    path = save_table(tmp_path / "Acrylic.csv", LADDERS / 100, printed(really))
    drop_and_wait(qtbot, window, path)
    qtbot.wait(20)
    click(window, "Build a library…")
    dialog = flows.open_dialog(window)
    assert not dialog.next.isEnabled()
    click(dialog, "Dyeing")
    click(dialog, "Next")
    qtbot.waitUntil(dialog.next.isEnabled)
    assert "100 g of goods: 0.5\xa0g of Yellow" in flows.check(qtbot, dialog).grams.text()
    library = flows.create(qtbot, window, dialog)
    assert (library.settings.name, library.settings.unit) == ("Acrylic", "% owf")

    samples, page = flows.trained(qtbot, window), window.pages["Library"]
    assert samples.isVisible()
    assert "of 21 samples" in samples.verdict.text()
    suspect = samples.suspects.listed[0]
    assert (suspect.name, suspect.reason.endswith("not 0.05% owf")) == ("P11", True)
    click(samples.suspects, "P11")
    assert [curve.name for curve in samples.plot.curves] == ["Measured", "Predicted, unseen"]
    click(samples.suspects, "Mend")
    assert list(window.session.library.samples[11].amounts.values()) == [pytest.approx(0.1, 0.1)]
    assert page.status.text() == OUT_OF_DATE
    assert samples.verdict.text().startswith("Out of date")
    assert not flows.trained(qtbot, window).suspects.listed
    assert not page.status.text()
    assert best_amounts(qtbot, window, printed([[6, 0, 0]])[0])[0] == pytest.approx(0.06, 0.1)


def film(cyan, red, ground):
    """Kubelka's layer of two pigments in a clear base, in %."""
    peaks = np.exp(-(((BANDS - np.array([[630], [520]])) / 60) ** 2))
    scattering = 0.02 + 0.02 * (cyan + red)
    a = 1 + (np.array([cyan, red]) @ (0.1 * peaks + 0.001) + 0.001) / scattering
    b_coth = np.sqrt(a**2 - 1) / np.tanh(np.sqrt(a**2 - 1) * scattering)
    return (1 - ground * (a - b_coth)) / (a - ground + b_coth)


def test_drawdowns_over_white_and_black_become_a_library_that_matches(qtbot, window, tmp_path):
    inks = [(0, 0), *(ink for depth in (1, 3, 8, 20, 40) for ink in ((depth, 0), (0, depth)))]
    grounds, folder = {"white": 0.85, "black": 0.04}, tmp_path / "drawdowns"
    folder.mkdir()
    for over, ground in grounds.items():
        made = [
            Reading(f"D{at} over {over}", BANDS, film(*ink, ground)) for at, ink in enumerate(inks)
        ]
        bare = Reading(f"{over} backing", BANDS, np.full(len(BANDS), ground))
        write_spectra(folder / f"{over}.qtx", [bare, *made])
    rows = [[f"D{at}", *ink, 100 - sum(ink)] for at, ink in enumerate(inks)]
    write_table(folder / "recipes.csv", ["name", "Cyan", "Red", "Varnish"], rows)

    dialog = flows.start(window, "Ink")
    flows.bring(qtbot, dialog, folder)
    assert flows.check(qtbot, dialog).ingredients.uses["Varnish"].currentText() == "Base"
    library = flows.create(qtbot, window, dialog)
    assert (library.settings.optics, library.settings.profile.main_light) == (Optics.FILM, "D50")
    assert len(library.backings) == 2
    assert [[r.backing for r in each.readings] for each in library.samples] == [
        ["black", "white"]
    ] * 11
    flows.trained(qtbot, window)
    assert library.settings.name == "drawdowns"
    assert best_amounts(qtbot, window, film(5, 10, 0.85)) == pytest.approx([5, 10, 85], 0.1)

    assert best_amounts(qtbot, window, film(5, 10, 0.04)) != pytest.approx([5, 10, 85], 0.1)
    click(window, "Over black")
    results, season = answered(qtbot, window), window.pages["Match"].all_targets
    assert results.offer.recipe.amounts == pytest.approx([5, 10, 85], 0.2)
    assert not results.dyes.table.rows
    qtbot.waitUntil(lambda: not season.unmatched)
    for target in window.session.library.targets:
        assert season.recipes[target.id].recipe.amounts == pytest.approx([5, 10, 85], 0.2)


def test_recipes_are_named_chosen_typed_and_pasted(qtbot, untrained, tmp_path):
    names = ["Red 5 g/kg", "twice", "c", "d", "e", "Red 25", "stray"]
    curves = save_curves(tmp_path / "a.qtx", list(zip(names, LADDERS[8:], strict=False)))
    (tmp_path / "bad.csv").write_text("nothing of use here\n")
    dialog = flows.start(untrained, "Textile print")
    intake = dialog.intake
    flows.bring(qtbot, dialog, curves, tmp_path / "bad.csv")
    assert intake.problem.text().startswith("bad.csv")
    QApplication.clipboard().setText("name\tRed\tSoda\ntwice\t1\t20\ntwice\t2\t20\n")
    click(dialog, "Paste")
    qtbot.waitUntil(lambda: "More than one" in intake.question.text())
    assert not dialog.next.isEnabled()
    intake._choices.actions()[1].trigger()
    flows.type_into(intake.table, 2, "Recipe", "red")
    assert "not a name and an amount" in intake.problem.text()
    flows.type_into(intake.table, 2, "Recipe", "red 2,5")
    QApplication.clipboard().setText("Red 1%\nRed 12 + Navy 1\n")
    click(dialog, "Paste")
    click(dialog, "Read recipes from names")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert "will be lost" in dialog.problem.text()

    check = flows.check(qtbot, dialog)
    assert "left out: stray" in check.gaps.text()
    assert check.ingredients.uses["Soda"].currentText() == "Auxiliary"
    flows.pick(qtbot, dialog, check.ingredients.uses["Navy"], "Ignored")
    library = flows.create(qtbot, untrained, dialog)
    assert [each.name for each in library.colorants] == ["Red"]
    assert [sum(each.amounts.values()) for each in library.samples] == [5, 2, 2.5, 10, 12, 25]


def test_a_file_that_can_be_read_two_ways_asks(qtbot, untrained, tmp_path):
    rows = [[f"{band:g}", 20 + at] for at, band in enumerate(BANDS)]
    write_table(tmp_path / "Red 1%.csv", ["Wavelength", "Transmittance (%)"], rows)
    dialog = flows.start(untrained, "Ink")
    answering = QTimer(dialog, interval=10)
    answering.timeout.connect(
        lambda: [each.ok.click() for each in dialog.findChildren(PreviewDialog)]
    )
    answering.start()
    flows.bring(qtbot, dialog, tmp_path / "Red 1%.csv")
    qtbot.waitUntil(lambda: len(dialog.intake.table.rows) == 1)
    assert dialog.intake.table.rows[0].reading.reflectance[0] == 0.2
    click_row(dialog.intake.table, 0)
    assert cells(dialog.intake.table, "Recipe") == ["Red 1%"]


def test_many_ingredients_are_all_listed_and_read_back_with_a_decimal_comma(
    qtbot, untrained, tmp_path
):
    QLocale.setDefault(QLocale("de_DE"))
    names = [f"C.I. {at}.1 Red" for at in range(20)]
    path = save_table(tmp_path / "a.csv", 6.481 * np.eye(20), printed(LADDERS[1:21]), names)
    dialog = flows.start(untrained, "Textile print")
    flows.bring(qtbot, dialog, path)
    check = flows.check(qtbot, dialog)
    assert "6,481\xa0g of C.I. 0.1 Red" in check.grams.text()
    qtbot.waitUntil(lambda: list(check.ingredients.units) == names)
    flows.pick(qtbot, dialog, check.unit, "%")
    qtbot.waitUntil(lambda: check.ingredients.units[names[-1]].currentText() == "%")


def test_the_wrong_table_of_recipes_can_be_forgotten(qtbot, untrained, tmp_path):
    dialog = flows.start(untrained, "Textile print")
    write_table(tmp_path / "wrong.csv", ["name", "Navy"], [["A", 1], ["B", 2]])
    write_table(tmp_path / "right.csv", ["name", "Red"], [["A", 5]])
    curves = save_curves(tmp_path / "a.qtx", [("A", [0, 5, 0])])
    flows.bring(qtbot, dialog, curves, tmp_path / "wrong.csv")
    click(dialog, "Forget the table of recipes")
    assert cells(dialog.intake.table, "Recipe") == ["None yet"]
    flows.bring(qtbot, dialog, tmp_path / "right.csv")
    assert cells(dialog.intake.table, "Recipe") == ["Red 5"] and dialog.next.isEnabled()


def test_cancelling_does_not_wait_for_a_file_that_is_being_read(qtbot, untrained):
    dialog, begun, let_go, ended = (
        flows.start(untrained, "Ink"),
        threading.Event(),
        threading.Event(),
        [],
    )
    dialog.intake.runner.run(lambda _: (begun.set(), ended.append(let_go.wait(5))), len)
    begun.wait()
    click(dialog, "Cancel")
    assert not (dialog.isVisible() or ended)
    let_go.set()
    qtbot.waitUntil(lambda: not untrained.findChildren(StepsDialog))


def test_a_plan_is_typed_and_saved(untrained, tmp_path, choose_files):
    flows.choose(untrained.menus, "New library…")
    click(dialog := flows.open_dialog(untrained), "Paint")
    click(dialog, "Plan samples…")
    plan = flows.open_dialog(dialog, PlanDialog)
    QTest.keyClicks(plan.colorants, "Ochre")
    assert "not a name and an amount" in plan.outcome.text()
    QTest.keyClicks(plan.colorants, " 20")
    choose_files(tmp_path / "plan.xlsx")
    click(plan, "Save the plan…")
    table = read_recipes(tmp_path / "plan.xlsx")
    assert (table.ingredients, table.amounts[1].tolist()) == (("Ochre", "White"), [20, 80])


@pytest.mark.parametrize(
    ("names", "work", "unit", "counts", "grounds"),
    [
        (["acrylic-dyeings"], "Dyeing", "% owf", (3, 22, 0), {}),
        (["acrylic-paints"], "Paint", "parts", (13, 75, 0), {"white": Role.WHITE}),
        (["fluorescent-coatings"], "Paint", "%", (4, 45, 0), {}),
        (["litho-inks-simulated"], "Ink", "%", (6, 270, 0), {"Resin": "base", "White": "white"}),
        (["plastics"], "Plastic", "parts", (14, 213, 0), {"TIO2-R350": Role.WHITE}),
        (["silicone", "silicone-backings"], "Plastic", "%", (12, 26, 2), None),
        (["vat-prints-simulated"], "Textile print", "g/kg", (10, 1431, 0), {}),
        (["watercolour"], "Paint", "mL", (13, 937, 0), {}),
    ],
)
def test_every_reference_library_comes_in(
    qtbot, untrained, reference_data, names, work, unit, counts, grounds
):
    dialog = flows.start(untrained, work)
    flows.bring(qtbot, dialog, *(reference_data / "libraries" / f"{name}.csv" for name in names))
    flows.pick(qtbot, dialog, flows.check(qtbot, dialog).unit, unit)
    library = flows.create(qtbot, untrained, dialog)
    readings = sum(len(each.readings) for each in library.samples)
    assert (len(library.colorants), readings, len(library.backings)) == counts
    assert (library.settings.unit, library.settings.simulated) == (unit, False)
    found = {each.name: each.role for each in library.colorants if each.role is not Role.COLOUR}
    assert grounds is None or found == grounds
