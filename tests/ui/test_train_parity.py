"""`train` and New Library make the same library of the same table, and say the same of it."""

import json

import msgspec
import numpy as np
import pytest

from colourmatch_gui.cli import libraries, main
from colourmatch_gui.library import store
from colourmatch_gui.library.amounts import named_amounts
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.ui.library.settings_dialog import SettingsDialog
from tests import small_libraries as small
from tests.library.prints import LADDERS, printed, save_table
from tests.ui import library_flows as flows
from tests.ui.gestures import cells, click, drop_and_wait
from tests.ui.matching import answered


@pytest.fixture
def window(open_window, bare_library, monkeypatch):
    window = open_window(bare_library, "Spectra", flows.OWN_PAGES)
    monkeypatch.setattr(window.session.trainer, "train", lambda: None)
    return window


@pytest.fixture
def command_line(monkeypatch, tmp_path):
    """`train` as far as the library that it would train, and what it understood."""

    def untrained(*arguments):
        made = []
        monkeypatch.setattr(libraries, "train", lambda it: made.extend(libraries.new_library(it)))
        assert main(["train", *map(str, arguments), "--out", str(tmp_path / "x.cmlib")]) == 0
        return made

    return untrained


def contents(library):
    """All but the ids and the name."""
    names = {each.id: each.name for each in library.colorants}
    return (
        msgspec.to_builtins(library.settings) | {"name": ""},
        [(each.name, each.role, each.maximum) for each in library.colorants],
        [
            (
                sample.name,
                sample.substrate,
                {names[key]: amount for key, amount in sample.amounts.items()},
                [(each.reflectance.tobytes(), *each[3:]) for each in sample.readings],
            )
            for sample in library.samples
        ],
    )


def awkward_table(path):
    """Two units, two modes, a dye called a salt, real salt and a mill's own columns."""
    header = ["name", "standard", "substrate", "date", "status", "specular", "Yellow (g/kg)"]
    header += ["Red (%)", "Diazo Salt (g/kg)", "Urea (g/kg)", "Gloss", *BANDS]
    rows = []
    for at, (amounts, curve) in enumerate(zip(LADDERS, printed(LADDERS), strict=True)):
        about = [f"P{at}", f"Shade {at // 3}", "Poplin", "2024-03-15", "approved" * (at == 2)]
        for mode, gloss in (("SCI", 0.04), ("SCE", 0)):
            rows.append([*about, mode, *amounts / (1, 10, 1), 100, 3 + at % 2, *curve + gloss])
    return small.write_csv(path, header, rows)


@pytest.mark.parametrize("work", [[], ["--work", "print"]], ids=["guessed", "stated"])
def test_an_awkward_table_gives_one_library_and_one_set_of_cautions(
    qtbot, window, command_line, capsys, tmp_path, work
):
    path = awkward_table(tmp_path / "mill.csv")
    dialog = flows.start(window, "Textile print")
    flows.bring(qtbot, dialog, path)
    check = flows.check(qtbot, dialog)
    flows.pick(qtbot, dialog, check.mode, "SCE")
    cautions = check.gaps.text().split("\n\n")
    library = flows.create(qtbot, window, dialog)

    typed, told = command_line(path, "--mode", "sce", *work)
    assert contents(typed) == contents(library)
    said = [each.partition(" ")[2] for each in capsys.readouterr().err.splitlines()]
    assert [*told.gaps, *said] == cautions
    assert "Readings not taken in SCE, and so left out: 22." in cautions
    assert [(each.name, each.maximum) for each in typed.colorants] == [
        (name, 50) for name in ("Yellow", "Red", "Diazo Salt")
    ]
    (reading,) = typed.samples[2].readings
    assert (reading.standard, reading.substrate, reading.approved) == ("Shade 0", "Poplin", True)
    assert (reading.measured_at.day, reading.conditions.specular) == (15, "SCE")


@pytest.mark.parametrize(
    ("heading", "modes"), [("specular", ("SCI", "SCE")), ("measurement mode", ("M0", "M2"))]
)
def test_where_the_window_asks_for_a_mode_train_names_its_option(capsys, tmp_path, heading, modes):
    rows = [[f"p{at}", at, it, *np.full(31, 0.8 / (1 + at))] for at in range(4) for it in modes]
    path = small.write_csv(tmp_path / "s.csv", ["name", "Red", heading, *BANDS], rows)
    assert main(["train", str(path), "--out", str(tmp_path / "s.cmlib")]) == 2
    assert '--mode "{}" or --mode "{}"'.format(*modes) in capsys.readouterr().err


def test_the_dyehouse_gives_one_library_and_the_same_answers(
    qtbot, open_window, bare_library, reference_data, capsys, tmp_path
):
    history, typed = reference_data / "libraries" / "dyehouse.csv", tmp_path / "typed.cmlib"
    window = open_window(bare_library, "Spectra")
    dialog = flows.start(window, "Dyeing")
    flows.bring(qtbot, dialog, history)
    flows.check(qtbot, dialog)
    library = flows.create(qtbot, window, dialog)  # which trains in a process of its own
    assert main(["train", str(history), "--unit", "% owf", "--out", str(typed)]) == 0
    assert contents(store.load(typed)[0]) == contents(library)
    readings = [each for sample in library.samples for each in sample.readings]
    dips = [each for each in readings if each.standard]
    assert (len(dips), len({each.standard for each in dips})) == (5806, 788)
    assert all(each.substrate for each in readings) and all(each.measured_at for each in dips)
    assert any(each.approved for each in dips)

    header, *rows = (reference_data / "targets" / "dyehouse-standards.csv").read_text().splitlines()
    (standards := tmp_path / "standards.csv").write_text("\n".join([header, *rows[::160]]))
    capsys.readouterr()
    assert main(["match", str(standards), "--library", str(typed), "--json"]) == 0
    matches = json.loads(capsys.readouterr().out)
    qtbot.waitUntil(lambda: window.session.trainer.current, timeout=600_000)
    window.show_page("Match")
    drop_and_wait(qtbot, window, standards)
    assert len(matches) == 5
    for target, said in zip(window.session.library.targets, matches, strict=True):
        window.session.set_current_target(target.id)
        answer = answered(qtbot, window).answer
        pairs = [[library.colorant_names[at] for at in it.colorants] for it in answer.match.pairs]
        assert pairs == [it["colorants"] for it in said["pairs"]]
        recipes = [named_amounts(library, it.recipe.amounts) for it in answer.offers]
        assert recipes == [it["amounts"] for it in said["recipes"]]
        used = cells(window.pages["Match"].results.recipes, "Used")
        assert [it == "New pair" for it in used] == [
            it["new_combination"] for it in said["recipes"]
        ]


def test_only_a_tick_marks_a_library_simulated_and_it_can_be_cleared(qtbot, window, tmp_path):
    dialog = flows.start(window, "Textile print")
    flows.bring(qtbot, dialog, save_table(tmp_path / "simulated.csv", LADDERS, printed(LADDERS)))
    assert not flows.check(qtbot, dialog).simulated.isChecked()
    click(dialog, "These samples are simulated, not measured")
    qtbot.waitUntil(lambda: not dialog.check.runner.busy)
    assert flows.create(qtbot, window, dialog).settings.simulated
    (settings := SettingsDialog(window, window.session)).show()
    click(settings, "The samples are simulated, not measured")
    click(settings, "OK")
    assert not window.session.library.settings.simulated


def test_only_an_option_marks_a_library_and_an_export_keeps_the_mark(command_line, tmp_path):
    def marked_after(*arguments):
        assert main([*map(str, arguments), "--library", str(path)]) == 0
        return store.load(path)[0].settings.simulated

    tables = [
        save_table(tmp_path / f"simulated {seed}.csv", LADDERS, printed(LADDERS, seed))
        for seed in range(3)
    ]
    store.create(path := tmp_path / "a.cmlib", command_line(tables[0])[0])
    assert not marked_after("add", tables[1])
    assert marked_after("add", tables[2], "--simulated")
    assert marked_after("export", "--out", tmp_path / "out")
    (exported,) = (tmp_path / "out").glob("*-samples.csv")
    assert command_line(exported.rename(tmp_path / "renamed.csv"))[0].settings.simulated
    assert not command_line(tmp_path / "renamed.csv", "--no-simulated")[0].settings.simulated
    assert not marked_after("mark", "measured")
