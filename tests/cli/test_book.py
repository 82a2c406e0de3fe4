"""The shade book on the command line."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import numpy as np
import pytest

from colourmatch_gui.demo.print_house import DYES, print_recipes
from colourmatch_gui.library import store
from colourmatch_gui.library.records import Status, Target
from colourmatch_gui.workflows.libraries.editing import change_colorant
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.targets import delete_targets
from tests import mill
from tests import small_libraries as small
from tests.book.lab import OLIVE
from tests.library.test_migration import FORMAT_1
from tests.printing import cmc
from tests.trials.shop import MOSS, demo, printed, recipe


def test_train_fills_the_book_and_shades_lists_it(run, tmp_path):
    history, path = mill.write_history(tmp_path / "dips.csv"), tmp_path / "Mill.cmlib"
    standards = mill.write_standards(tmp_path / "standards.csv")
    said = run("train", history, "--standards", standards, "--unit", "% owf", "--out", path)
    assert "Shades: 60. Trials: 120. Approved recipes: 54" in said
    book = run("shades", "--library", path, "--json")
    _, cloth, amounts, _ = list(mill.shades())[1]
    assert (len(book), book[1]["substrate"], book[1]["status"]) == (60, cloth, "approved")
    assert book[1]["approved"]["version"] == 1
    assert [book[1]["approved"]["amounts"].get(it, 0) for it in small.HUES] == pytest.approx(
        amounts
    )
    found = run("shades", "--library", path, "--json", "--search", "jersey 10")
    assert [(it["name"], it["status"], it["approved"]) for it in found] == [
        ("Shade 10", "in the lab", None)
    ]


def test_match_gives_a_shade_in_the_book_its_approved_recipe(run, lab, tmp_path):
    approved = trials.as_weighed(lab.library, lab.approve_olive())
    target = small.write_curves(tmp_path / "t.csv", {"Olive": mill.dyed(OLIVE)})
    job = "match", target, "--library", lab.path
    (match,) = run(*job, "--json", "--out", tmp_path / "out.csv")
    assert [it["approved"] for it in match["recipes"][:2]] == [True, False]
    assert list(match["recipes"][0]["amounts"].values()) == pytest.approx(approved)
    assert match["status"] == "approved" and "first recipe is approved" in run(*job)
    (sheet,) = run("weigh", tmp_path / "out.csv", "--library", lab.path, "--json")
    assert list(sheet["amounts"].values()) == pytest.approx(approved)
    (fresh,) = run(*job, "--json", "--ban", "Red")
    assert not any(it["approved"] or "Red" in it["amounts"] for it in fresh["recipes"])


def test_repeat_weighs_the_approved_recipe_and_keeps_the_lot(run, refusal, lab):
    approved = trials.as_weighed(lab.library, lab.approve_olive())
    job = "repeat", "olive", "--library", lab.path, "--batch", "250kg"
    sheet = run(*job, "--process", "reactive, machine", "--json")
    quantities = [each["quantity"] for each in sheet["doses"]]
    assert quantities == pytest.approx([*2500 * approved, 182_000, 16_000, 2e6], abs=0.05)
    assert "2000 L" in run(*job, "--machine", "Jet 2")
    assert [it.bulk.name for it in lab.library.trials if it.bulk] == ["1", "2"]
    assert "No shade called “Rust”" in refusal("repeat", "Rust", *job[2:])


def test_weigh_takes_each_recipes_salt_from_the_process(run, lab, tmp_path):
    rows = [["Pale", 0.1, 0.1, 0], ["Deep", 1, 1, 1]]
    recipes = small.write_csv(tmp_path / "r.csv", ["name", *small.HUES], rows)
    sheets = run("weigh", recipes, "--library", lab.path, "--process", "Reactive, lab", "--json")
    salt = [it["quantity"] for sheet in sheets for it in sheet["doses"] if it["name"] == "Salt"]
    assert salt == [19, 45.5]


def test_replace_matches_the_approved_print_and_saves_nothing(run, tmp_path):
    """On the day, every dye was 15% weak, which the new recipe must allow for too."""
    shades = {"Moss": MOSS, "Sea": recipe(Blue_C=25), "Gold": recipe(Yellow=20, Red=1)}
    library = replace(
        demo().library, targets=tuple(Target(n, printed(0.84 * it)) for n, it in shades.items())
    )
    for target, amounts in zip(library.targets, shades.values(), strict=True):
        trial = trials.new_trial(library, target, amounts, printed(amounts).reflectance)
        library = trials.save_trial(library, replace(trial, reading=printed(0.85 * amounts)))
        library = trials.mark(library, [trial.id], Status.APPROVED, datetime.now(), None)
    unavailable = (replace(it, available=it.name != "Green") for it in library.colorants)
    path = tmp_path / "Prints.cmlib"
    store.create(path, replace(library, colorants=tuple(unavailable)), demo().encoded())
    revision = store.revision_of(path)
    moss, sea = run("replace", "blue-c", "--library", path, "--json")
    assert moss["old"]["amounts"] == {"Yellow": 14, "Red": 1.5, "Blue-C": 6}
    new = np.array([moss["new"]["amounts"].get(dye, 0) for dye in DYES])
    assert not new[[DYES.index("Blue-C"), DYES.index("Green")]].any()
    assert cmc(printed(0.85 * MOSS).reflectance, print_recipes(0.85 * new[None])[0]) < 1
    assert 0 < moss["new"]["pass_probability"] <= 1 and moss["cost_change"]
    assert sea["name"] == "Sea" and store.revision_of(path) == revision
    other_blue = library.colorants[DYES.index("Blue-I")].id
    Workspace(path).edit("", partial(change_colorant, colorant_id=other_blue, available=False))
    assert run("replace", "Blue-C", "--library", path, "--json")[1]["new"] is None
    assert "Cannot be made without Blue-C: Sea" in run("replace", "Blue-C", "--library", path)


def test_bin_restore_and_salvage(run, refusal, lab, tmp_path):
    own = "--library", lab.path
    lab.edit(lambda library: delete_targets(library, [library.targets[0].id]))
    assert "1 shade: Olive" in run("bin", *own)
    run("bin", *own, "--bring-back", 1)
    lab.path.write_bytes(lab.path.read_bytes().replace(b'"Rust","reading', b'"Rust","rEading'))
    assert "salvage its sound records" in refusal("shades", *own)
    assert "The shade “Rust”" in run("salvage", *own, "--out", tmp_path / "New.cmlib")
    assert [it["name"] for it in run("shades", "--library", tmp_path / "New.cmlib", "--json")] == [
        "Olive"
    ]
    run("restore", run("restore", *own).strip(), *own)
    assert len(run("shades", *own, "--json")) == 2


def test_a_second_range_is_listed_and_matched_with(run, refusal, lab, shades, tmp_path):
    own = "--library", lab.path
    store.create(tmp_path / "Prints.cmlib", demo().library, demo().encoded())
    _, name = run("ranges", *own, "--add", tmp_path / "Prints.cmlib").splitlines()
    assert [it["range"] for it in run("shades", *own, "--json")] == ["Mill"] * 2 + [name] * 9
    assert run("match", shades, *own, "--range", name, "--json") == run("match", shades, "--json")
    assert "has no range called" in refusal("match", shades, *own, "--range", "Acid")


def test_report_writes_the_customers_pages_and_marks_the_trial(qapp, run, refusal, lab, tmp_path):
    job = "report", "olive", "--library", lab.path, "--out", tmp_path / "report.pdf"
    assert "has a measured trial" in refusal(*job)
    lab.dye(lab.weigh(amounts=OLIVE))
    assert "Olive trial 1: Pass" in run(*job, "--draft")
    assert lab.library.trials[0].status is Status.OPEN
    run(*job, "--order", "PO 7", "--lab", "Mill Lab")
    assert (lab.library.trials[0].status, lab.library.settings.lab.name) == (
        "submitted",
        "Mill Lab",
    )
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("leaving", ["Mill", "Format 1 (simulated)"])
def test_a_range_is_removed_to_a_library_of_its_own(run, refusal, lab, leaving):
    lab.mark(lab.dye(lab.weigh(amounts=OLIVE)))
    library = "--library", lab.path
    run("ranges", *library, "--add", FORMAT_1)
    book = run("shades", *library, "--json")
    assert "2 shades and 1 approved recipe" in run("ranges", *library, "--remove", leaving)
    left = [each for each in book if each["range"] != leaving]
    assert run("shades", *library, "--json") == left
    assert "only dye range" in refusal("ranges", *library, "--remove", left[0]["range"])
    (kept,) = lab.path.parent.glob("Mill backups/Removed*")
    run("ranges", *library, "--add", kept)
    assert run("shades", *library, "--json") == left + [it for it in book if it not in left]
