"""The window and the command line give the same pairs, recipes, sheets and cautions."""

import json
from dataclasses import replace

import pytest

from colourmatch_gui.cli import main
from colourmatch_gui.demo.print_house import DYES
from colourmatch_gui.formats.read import read_spectra
from colourmatch_gui.library import store
from colourmatch_gui.library.amounts import named_amounts
from colourmatch_gui.library.records import Target
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.ui.trials.record import record_trial
from colourmatch_gui.workflows.libraries.editing import change_colorant
from colourmatch_gui.workflows.libraries.lots_and_substrates import add_substrate
from tests import small_libraries as small
from tests.mill import blank
from tests.trials.shop import MOSS, demo, printed, recipe
from tests.ui.gestures import click
from tests.ui.matching import answered, dialog, type_into


@pytest.fixture
def shades(tmp_path):
    """One shade within reach, and one far too deep."""
    curves = {"Moss": printed(MOSS).reflectance, "Pit": printed(recipe(Red=60)).reflectance / 3}
    return small.write_curves(tmp_path / "shades.csv", curves)


@pytest.fixture
def window(open_window, tmp_path, shades):
    library = add_substrate(demo().library, "Poplin", blank(printed(0 * MOSS)))
    library = change_colorant(library, library.colorants[DYES.index("Red")].id, strength=0.9)
    targets = tuple(Target(each.name, each) for each in read_spectra(shades))
    store.create(tmp_path / "Mill.cmlib", replace(library, targets=targets), demo().encoded())
    return open_window(tmp_path / "Mill.cmlib", "Match")


@pytest.fixture
def command(window, capsys):
    def command(*arguments):
        assert main([*map(str, arguments), "--library", str(window.session.path), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


def recipes_in(window, offers):
    return [named_amounts(window.session.library, offer.recipe.amounts) for offer in offers]


def assert_same_sheet(sheet, said):
    weighing = sheet.weighing
    doses = [(dose["name"], dose["quantity"]) for dose in said["doses"]]
    assert [(dose.name, dose.quantity) for dose in weighing.doses] == doses
    assert [*weighing.cautions, *weighing.notes] == said["notes"] and weighing.cautions
    assert sheet.predicted.batch_labs[0] == pytest.approx(said["lab"])
    assert (sheet.made_with.substrate, sheet.made_with.lots) == (said["substrate"], said["lots"])


def test_match_and_weigh(qtbot, window, command, shades, choose_files, tmp_path):
    matches = command("match", shades, "--out", tmp_path / "theirs.csv")
    for target, said in zip(window.session.library.targets, matches, strict=True):
        window.session.set_current_target(target.id)
        results = answered(qtbot, window)
        assert recipes_in(window, results.recipes.rows) == [it["amounts"] for it in said["recipes"]]
        for view, key in (("Any", "dye_sets"), ("Pairs", "pairs")):
            click(results, view)
            rows = [it for it in results.dyes.table.rows if it.colorants]
            listed = [([DYES[at] for at in it.colorants], it.probability) for it in rows]
            assert listed == [(it["colorants"], it["probability"]) for it in said[key]]
        assert results.offer.notes == said["notes"]
    assert results.chart.banner.text() == matches[1]["notes"][0]

    choose_files(tmp_path / "ours.csv")
    window.pages["Match"].export_actions()[2].trigger()
    qtbot.waitUntil((tmp_path / "ours.csv").exists)
    assert (tmp_path / "ours.csv").read_bytes() == (tmp_path / "theirs.csv").read_bytes()

    results.weigh.trigger()
    type_into((sheet := dialog(qtbot)).form.batch.quantity, "750")
    assert_same_sheet(sheet.plan, command("weigh", tmp_path / "theirs.csv", "--batch", 750)[1])
    sheet.reject()


def test_correct_and_additions(qtbot, window, command, shades, tmp_path):
    session, stated, made = (
        window.session,
        recipe(Yellow=1.2, Red=1.5, Blue_C=6),
        printed(0.9 * MOSS),
    )
    row = ["Moss", *stated, *made.reflectance]
    trial = small.write_csv(tmp_path / "trial.csv", ["name", *DYES, *BANDS.astype(int)], [row])
    (said,) = command("correct", shades, trial, "--batch", 800)

    record_trial(
        answered(qtbot, window), session, session.current_target, [made], stated
    ).save.click()
    results = answered(qtbot, window)
    corrected = [offer for offer in results.recipes.rows if offer.origin == "Corrected"]
    assert recipes_in(window, corrected) == [pytest.approx(it["amounts"]) for it in said["recipes"]]
    assert said["notes"][0] in results.card.cautions.text() and "Check" in said["notes"][0]

    click(results, "Trials")
    results.trials.additions.trigger()
    type_into((sheet := dialog(qtbot)).form.batch.quantity, "800")
    assert_same_sheet(sheet.plan, said["additions"])
    sheet.reject()
