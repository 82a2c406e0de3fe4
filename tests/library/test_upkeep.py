import csv
from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.cli import main
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import read_colours, read_recipes, read_spectra
from colourmatch_gui.formats.write import write_spectra
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.records import (
    SavedRecipe,
    Settings,
    StatedColour,
    Steering,
    Target,
    Trial,
)
from colourmatch_gui.models.sample_designs import pair_mixtures
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.units import UNKNOWN_UNIT
from colourmatch_gui.workflows.libraries import editing
from colourmatch_gui.workflows.libraries.build_up import build_up
from colourmatch_gui.workflows.libraries.building import library_from_table
from colourmatch_gui.workflows.libraries.gamut import gamut_of
from colourmatch_gui.workflows.libraries.trained_library import open_trained, trained_afresh
from tests.library.prints import LADDERS, printed, save_curves, save_table

MIXED = np.vstack([LADDERS, pair_mixtures(np.full(3, 50), [(0, 1), (0, 2), (1, 2)], (0.6, 0.1))])
MIXED = MIXED.round(4)
UNSEEN = np.array([[12.0, 7, 0], [0, 14, 9], [20, 3, 6]])


@pytest.fixture(scope="module")
def modelled(tmp_path_factory):
    path = save_table(tmp_path_factory.mktemp("prints") / "a.csv", MIXED, printed(MIXED))
    return trained_afresh(library_from_table(read_recipes(path), Settings("Three")))


@pytest.fixture
def path(tmp_path, modelled):
    store.create(tmp_path / "a.cmlib", modelled.library, modelled.encoded())
    return tmp_path / "a.cmlib"


@pytest.fixture
def busy(modelled):
    """A library in which Red has a part in everything."""
    library = modelled.library
    red, sample = library.colorants[1].id, library.samples[11]
    reading = sample.readings[0]
    recipe = SavedRecipe({red: 7.0}, reading.reflectance)
    targets = (
        Target("=Rose", reading, chosen=recipe),
        Target("Grey", stated=StatedColour((50.0, 1.0, -2.0), "A", 2)),
    )
    steering = Steering(required=frozenset({red}), most_in_total=30.0)
    return replace(
        editing.change_settings(library, steering=steering, bench=Bench(stocks=((red, 10.0),))),
        targets=targets,
        trials=(Trial(targets[0].id, 1, recipe, reading, comment="too red"),),
    )


def run(*arguments):
    return main([str(each) for each in arguments])


def misses(path, truth):
    """How far recipes for unseen shades come out when `truth` makes them."""
    matcher, found = open_trained(path).matcher(), []
    for curve in truth(UNSEEN):
        amounts = matcher.match(Target("", Reading("", BANDS, curve))).recipes[0].amounts
        made = truth(amounts[None])[0]
        found.append(delta_e(to_lab(curve), to_lab(made), matcher.library.settings.profile.formula))
    return float(np.mean(found))


def test_a_change_of_unit_converts_every_amount(busy):
    red, changed = busy.colorants[1].id, editing.change_unit(busy, "%")
    assert changed.colorants[1].maximum == 5
    assert changed.samples[11].amounts == {red: 0.5}
    assert changed.targets[0].chosen.amounts == changed.trials[0].recipe.amounts == {red: 0.7}
    assert changed.settings.steering.most_in_total == 3
    assert encode(editing.change_unit(changed, "g/kg")) == encode(busy)
    for library in (busy, changed):
        with pytest.raises(UserError, match="cannot be converted"):
            editing.change_unit(library, "% owf")


def test_an_unknown_unit_is_only_named_and_old_models_never_answer_in_a_new_one(busy, modelled):
    unnamed = editing.change_settings(busy, unit=UNKNOWN_UNIT)
    assert editing.change_unit(unnamed, "%").samples is busy.samples
    assert not modelled.can_serve(editing.change_unit(busy, "%"))


def test_a_deleted_colorant_is_left_only_in_the_record_of_trials(busy):
    red = busy.colorants[1].id
    left = editing.delete_colorants(busy, [red])
    assert red.encode() not in encode(replace(left, trials=()))
    assert (len(left.samples), left.trials) == (np.sum(MIXED[:, 1] == 0), busy.trials)


def test_a_maximum_follows_the_samples_until_the_user_sets_it(busy):
    red, top = busy.colorants[1].id, busy.samples[14].id
    mended = editing.change_samples(busy, [top], amounts=editing.typed_amounts(busy, "red 6%"))
    assert mended.colorants[1].maximum == 60
    capped = editing.change_colorant(busy, red, maximum=40.0)
    assert editing.delete_samples(capped, [top]).colorants[1].maximum == 40


@pytest.mark.parametrize(
    "change", [{"name": " yellow"}, {"name": ""}, {"maximum": None}, {"price": -1}, {"strength": 0}]
)
def test_impossible_colorants_are_refused(busy, change):
    with pytest.raises(UserError):
        editing.change_colorant(busy, busy.colorants[1].id, **change)


def test_a_weak_lot_is_found_from_one_print_and_recipes_allow_for_it(path, tmp_path):
    def with_weak_red(amounts):
        return printed(amounts * (1, 0.8, 1))

    before = misses(path, with_weak_red)
    one = save_curves(tmp_path / "lot.qtx", [("Red 15 g/kg", [0, 12, 0])])
    for _ in range(2):  # the same print again changes nothing
        assert run("lot", one, "--library", path) == 0
        assert store.load(path)[0].colorants[1].strength == pytest.approx(0.8, abs=0.02)
    assert misses(path, with_weak_red) < before / 3

    another = save_curves(tmp_path / "more.qtx", [("Red 20 g/kg", [0, 16, 0])])
    assert run("add", another, "--library", path) == 0
    assert list(store.load(path)[0].samples[-1].amounts.values()) == [pytest.approx(16, abs=0.4)]
    assert run("add", another, "--library", path) == run("add", one, "--library", path) == 2


def test_a_new_substrate_is_learnt_from_a_few_prints_and_outlives_a_new_lot(path, tmp_path, capsys):
    def on_cream(amounts):
        return printed(amounts * 0.75 + (0.25, 0.03, 0))

    before = misses(path, on_cream)
    checks = np.array([[0.0, 0, 0], [15, 0, 0], [0, 10, 0], [0, 0, 15], [8, 5, 5]])
    table = save_table(tmp_path / "cream.csv", checks, on_cream(checks))
    assert run("substrate", table, "--name", "Cream", "--library", path) == 0
    assert misses(path, on_cream) < before / 3

    def with_strong_blue(amounts):
        return on_cream(amounts * (1, 1, 1.3))

    reading = Reading("Blue-C 10 g/kg", BANDS, with_strong_blue(np.array([[0, 0, 10]]))[0])
    write_spectra(tmp_path / "lot.csv", [reading])
    lot = "lot", tmp_path / "lot.csv", "--library", path
    assert run(*lot) == run(*lot, "--substrate", "Silk") == 2
    refusals = capsys.readouterr().err
    assert "with --substrate" in refusals and "no substrate “Silk”" in refusals
    assert run(*lot, "--substrate", "cream") == 0
    assert "Judged on Cream" in "".join(capsys.readouterr())
    assert misses(path, with_strong_blue) < before / 3


def test_the_batch_commands_refuse_what_the_window_would_ask(path, tmp_path, capsys):
    for command, name, cause in (
        (["add"], "Rde 5 g/kg", "has no Rde"),
        (["add"], "Rose", "it has no recipe"),
        (["add"], "Red 5 g/L", "cannot be converted"),
        (["lot"], "Red 5 g/kg + Yellow 1 g/kg", "alone"),
        (["substrate", "--name", " "], "Red 5 g/kg", "needs a name"),
    ):
        file, before = save_curves(tmp_path / "a.csv", [(name, [0, 4, 0])]), path.read_bytes()
        assert run(*command, file, "--library", path) == 2
        assert cause in capsys.readouterr().err
        assert path.read_bytes() == before


def test_build_up_and_gamut_agree_with_the_print_house(modelled):
    found = build_up(modelled.samples, 1, modelled)
    assert 510 <= found.wavelength <= 540
    assert np.interp(found.points[:, 0], *found.line.T) == pytest.approx(found.points[:, 1], 0.06)
    gamut, (lightness, *inside) = gamut_of(modelled.matcher()), to_lab(printed([[8, 5, 5]]))[0]
    shades, _, outline = gamut.at(lightness)
    assert np.linalg.norm(shades - inside, axis=1).min() < 4
    assert np.abs(outline).max() < 70
    assert gamut.at(99)[2] is None


def test_exported_tables_hold_everything_and_read_back(busy, tmp_path):
    library = editing.change_samples(busy, [busy.samples[1].id], excluded=True)
    store.create(path := tmp_path / "a.cmlib", library)
    out = tmp_path / "out"
    assert run("export", "--library", path, "--out", out) == 0
    table = read_recipes(out / "samples.csv")
    assert np.array_equal(table.amounts, np.delete(MIXED, 1, axis=0))
    assert set(table.units) == {"g/kg"}
    assert table.readings[3].reflectance == pytest.approx(printed(MIXED)[4], abs=1e-9)
    assert read_recipes(out / "excluded-samples.csv").names == ("P1",)
    assert read_spectra(out / "targets.csv")[0].name == "=Rose"
    assert tuple(read_colours(out / "stated-targets.csv")[0].lab) == (50, 1, -2)
    with (out / "trials.csv").open(encoding="utf-8-sig") as file:
        (trial,) = csv.DictReader(file)
    assert (trial["target"], trial["Red (g/kg)"], trial["comment"]) == ("'=Rose", "7.0", "too red")
    assert "steering required 1,Red" in (out / "settings.csv").read_text("utf-8-sig")
    others = {"colorants", "chosen-recipes", "trial-readings"}
    assert others < {each.stem for each in out.iterdir()}
    assert run("export", "--library", path, "--out", out) == 2


def test_a_backup_is_whole_and_never_costs_another_file(path, tmp_path):
    copy, notes = tmp_path / "copy.cmlib", tmp_path / "notes.txt"
    notes.write_text("Not a library, but somebody wants it.")
    outcomes = [run("backup", "--library", path, "--out", to) for to in (copy, copy, path, notes)]
    assert outcomes == [0, 0, 2, 2]
    assert encode(store.load(copy)[0]) == encode(store.load(path)[0])
    assert store.load_models(copy) == store.load_models(path)
    assert len(list(tmp_path.glob("copy*"))) == 2
    assert notes.read_text().startswith("Not")


def test_the_plan_command_writes_the_sheet(tmp_path):
    assert run("plan", "Red=2", "Navy 4", "--work", "dyeing", "--out", tmp_path / "a.csv") == 0
    table = read_recipes(tmp_path / "a.csv")
    assert (table.units, table.amounts.max(axis=0).tolist()) == (("% owf",) * 2, [2, 4])
