"""What reading and editing do to a format 1 file."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.records import Lab
from colourmatch_gui.library.teaching import teaching_samples
from colourmatch_gui.weighing.quantities import weigh
from colourmatch_gui.workflows.libraries.editing import change_settings
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.sheets import weigh_sheet
from tests.trials.inks import GREEN, STANDARD, drawdown, inks

FORMAT_1 = Path(__file__).with_name("format-1.cmlib")
rename = partial(change_settings, name="Renamed")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "Old.cmlib"))


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return database.execute("PRAGMA user_version").fetchone()[0], list(database.iterdump())


def contents(library):
    """With the fields that format 1 lacks, which are left out until a record is made anew."""
    return encode(replace(library, settings=replace(library.settings, lab=Lab())))


def rewrite(path, table, key, copy_as=None, **changes):
    """Changes a record as release 0.1.0 would have saved it."""
    with closing(sqlite3.connect(path)) as database, database:
        (data,) = database.execute(f"SELECT data FROM {table} WHERE id = ?", (key,)).fetchone()
        key = copy_as or key
        data = json.dumps(json.loads(data) | changes | {"id": key}).encode()
        row = key, data, zlib.crc32(data, zlib.crc32(key.encode()))
        database.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", row)


def test_reading_changes_nothing(path):
    Workspace(path).catch_up()
    assert path.read_bytes() == FORMAT_1.read_bytes()
    assert [each.name for each in path.parent.glob("*.cmlib")] == ["Old.cmlib"]


def test_the_first_edit_keeps_a_format_1_copy_and_loses_nothing(path):
    workspace = Workspace(path)
    expected = contents(rename(workspace.library))
    workspace.edit("", rename)
    assert dump(path)[0] == 2 and contents(store.load(path)[0]) == expected
    workspace.undo()
    (copy,) = set(path.parent.glob("*.cmlib")) - {path}
    assert copy.name == "Old (format 1).cmlib" and dump(copy) == dump(FORMAT_1)
    assert dump(copy)[0] == 1 and contents(store.load(copy)[0]) == contents(store.load(path)[0])


def test_an_earlier_copy_is_not_written_over(path):
    (earlier := path.with_stem("Old (format 1)")).write_text("Kept")
    Workspace(path).edit("", rename)
    assert earlier.read_text() == "Kept"
    assert dump(path.with_stem("Old (format 1, 2)")) == dump(FORMAT_1)


def test_a_second_window_follows_the_upgrade(path):
    first, second = Workspace(path), Workspace(path)
    samples = second.library.samples
    first.edit("", rename)
    assert second.catch_up() and second.library.settings.name == "Renamed"
    assert second.library.samples is samples


def test_a_read_only_file_opens_and_refuses_an_edit(path, monkeypatch):
    connect = sqlite3.connect
    # Permissions do not bind the root user, whom tests may run as.
    monkeypatch.setattr(
        sqlite3, "connect", lambda to, **how: connect(f"{to.as_uri()}?mode=ro", uri=True, **how)
    )
    workspace = Workspace(path)
    with pytest.raises(UserError, match="read-only"):
        workspace.edit("", rename)
    assert path.read_bytes() == FORMAT_1.read_bytes()
    assert list(path.parent.glob("*.cmlib")) == [path]


def test_nothing_is_upgraded_where_no_copy_can_be_kept(path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    workspace = Workspace(path)
    with monkeypatch.context() as folder, pytest.raises(UserError, match="a copy must be kept"):
        folder.setattr("io.open", refuse)
        workspace.edit("", rename)
    assert path.read_bytes() == FORMAT_1.read_bytes()


def test_a_trial_on_a_deleted_substrate_is_not_taken_for_one_on_another(path):
    rewrite(path, "trials", "r1", substrate_id="gone")
    rewrite(path, "trials", "r1", copy_as="r2", number=4, substrate_id=None)
    assert [it.substrate for it in store.load(path)[0].trials] == ["A deleted substrate", ""]


def test_each_strength_of_a_dye_becomes_a_lot(path):
    for number, lots in enumerate(({"c2": 1.2}, {"c2": 0.9, "c1": 0.8}, {}), 2):
        rewrite(path, "trials", "r1", copy_as=f"r{number}", number=number + 2, lots=lots)
    library = store.load(path)[0]
    numbers = [each.lot_numbers for each in library.trials]
    assert numbers == [{"c2": 1}, {"c2": 2}, {"c2": 1, "c1": 1}, {}]
    assert [each.lot for each in library.colorants] == [0, 1, 0, 0, 0]


def test_a_trial_with_a_reducer_weighs_again_to_the_same_quantities():
    """Format 1 kept the mix as it was before the reducer went in."""
    matcher, bench = inks().matcher(), Bench(2000, auxiliaries=(Auxiliary("Reducer", 150, "g/kg"),))
    library = replace(matcher.library, targets=(STANDARD,))
    trial = trials.new_trial(library, STANDARD, GREEN, drawdown(GREEN).reflectance)
    trial = replace(trial, bench=bench)
    first = weigh(library, matcher.measured_space.total, GREEN, bench)
    amounts = trials.in_todays_lots(matcher, library, trial)
    again = weigh_sheet(matcher, STANDARD, amounts, trials.bench_to_weigh_again(library, trial))
    assert [(it.name, it.quantity) for it in again.weighing.doses] == [
        (it.name, it.quantity) for it in first.doses
    ]
    assert amounts[1:] == pytest.approx(np.array(GREEN[1:]) / 1.15)


def test_a_trial_with_a_reducer_does_not_teach_with_its_undiluted_amounts():
    library = replace(inks().library, targets=(STANDARD,))
    trial = trials.new_trial(library, STANDARD, GREEN, None)
    trial = replace(trial, reading=drawdown(np.array(GREEN) / 1.15))
    reduced = Bench(2000, auxiliaries=(Auxiliary("Reducer", 150, "g/kg"),))
    for bench, lessons in ((reduced, 0), (replace(reduced, allow_for_auxiliaries=True), 1)):
        taught = teaching_samples(replace(library, trials=(replace(trial, bench=bench),)))
        assert len(taught) == len(library.samples) + lessons
