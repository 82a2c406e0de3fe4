"""A large book stays in its file, and must behave just as one that is read whole."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import backups, change_log, shelf, store, teaching
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.database import Damaged
from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.lookups import named
from colourmatch_gui.library.records import Target, Trial
from colourmatch_gui.library.salvage import salvage
from colourmatch_gui.workflows.libraries import editing
from colourmatch_gui.workflows.libraries.listing import Jobs
from colourmatch_gui.workflows.libraries.workspace import Outdated, Workspace
from colourmatch_gui.workflows.shades.book import distances_from, searched, set_details
from colourmatch_gui.workflows.shades.past_dips import fill_book
from colourmatch_gui.workflows.shades.targets import add_targets, delete_targets, rename_target
from tests import mill
from tests.book.test_keeping import SKY, spoil


@pytest.fixture
def path(tmp_path, mill_models, monkeypatch):
    """Of 60 shades with two trials each, which counts as large."""
    monkeypatch.setattr(store, "MOST_READ_WHOLE", 100)
    store.create(tmp_path / "Book.cmlib", fill_book(mill_models.library))
    return tmp_path / "Book.cmlib"


def shade(workspace, number):
    return named(workspace.library, f"Shade {number}")[0]


def rename(workspace, number, name):
    workspace.edit("", partial(rename_target, target_id=shade(workspace, number).id, name=name))


def test_opening_searching_and_editing_read_only_the_records_concerned(path, monkeypatch):
    read, decode = set(), shelf.decode

    def noting(data, kind):
        record = decode(data, kind)
        if kind in (Target, Trial):
            read.add(getattr(record, "target_id", record.id))
        return record

    monkeypatch.setattr(shelf, "decode", noting)
    ours, theirs = Workspace(path), Workspace(path)
    assert len(searched(ours.jobs(), "approved")) == 54 and not read
    rename(ours, 1, "Moss")
    ours.edit("", SKY)
    theirs.edit("", partial(delete_targets, ids=[shade(theirs, 2).id]))
    assert ours.catch_up() and ours.library.substrates == ("Jersey", "Poplin")
    names = [each.name for each in ours.jobs()]
    assert (names[:2], names[-1], len(read)) == (["Moss", "Shade 3"], "Sky", 3)


def test_a_state_reads_as_it_was_whatever_is_saved_afterwards(path):
    ours, theirs, whole = Workspace(path), Workspace(path), store.load(path)[0]
    then, jersey = ours.library, [it.id for it in whole.targets if it.substrate == "Jersey"]
    rename(theirs, 2, "Moss")
    theirs.edit("", partial(delete_targets, ids=jersey))
    theirs.edit("", partial(add_targets, incoming=[mill.standard("Shade 3", [1, 1, 1])]))
    theirs.edit("", partial(set_details, ids=[shade(theirs, 5).id], details={"customer": "Acme"}))
    assert len(named(then, "Shade 3")) == 1 and not named(then, "Moss")
    assert ours.jobs() == Jobs().of(whole) and encode(then) == encode(whole)
    ours.catch_up()
    now = store.load(path)[0]
    assert ours.jobs() == Workspace(path).jobs() == Jobs().of(now)
    near = partial(distances_from, whole.targets[0], profile=now.settings.profile)
    assert near(ours.library) == pytest.approx(near(now)) and encode(ours.library) == encode(now)


def test_an_edit_of_every_record_passes_the_lock_and_is_undone(path):
    ours, before = Workspace(path), encode(store.load(path)[0].trials)
    ours.edit("", partial(editing.change_settings, unit="%"))
    ours.edit("", partial(editing.change_unit, unit="g/kg"))
    assert not ours.is_read_whole and encode(store.load(path)[0].trials) != before
    ours.undo()
    assert encode(store.load(path)[0].trials) == before


def test_a_restored_backup_is_opened_afresh_and_nothing_older_is_saved_over_it(path):
    ours = Workspace(path)
    ours.edit("", SKY)
    backups.restore(next(iter(backups.daily_backups(path).values())), path)
    with pytest.raises(Outdated):
        ours.edit("", SKY)
    assert len(ours.jobs()) == 60 and not ours.undo_steps


def test_the_log_is_cut_short_and_a_window_that_slept_opens_afresh(path, monkeypatch):
    monkeypatch.setattr(change_log, "_KEPT_FOR", timedelta())
    asleep, awake, theirs = (Workspace(path) for _ in range(3))
    awake.edit("", SKY)
    theirs.catch_up()
    for number in (1, 2, 3):
        rename(theirs, number, f"New {number}")
        awake.catch_up()
    awake.undo()
    with pytest.raises(UserError, match="replaced"):
        shade(asleep, 9)
    assert asleep.catch_up() and asleep.jobs() == awake.jobs() == Jobs().of(store.load(path)[0])


def test_damage_is_found_on_reading_the_record_and_by_the_daily_backup(path, tmp_path):
    spoil(path, b'"comment":"Shade 7-2', b'"comment":"Shade 7-3')
    ours = Workspace(path)
    assert approved_trial(ours.library, shade(ours, 6))
    for attempt in (
        lambda: approved_trial(ours.library, shade(ours, 7)),
        partial(ours.edit, "", SKY),
        partial(backups.copy_library, path, tmp_path / "Copy.cmlib"),
    ):
        with pytest.raises(Damaged, match=r"Book\.cmlib"):
            attempt()
    assert not backups.daily_backups(path)
    assert salvage(path, tmp_path / "New.cmlib").lost == ["Trial 2 of “Shade 7”"]


def test_damage_that_is_met_after_the_days_backup_stops_all_saving(path):
    ours = Workspace(path)
    rename(ours, 1, "Moss")
    spoil(path, b'"comment":"Shade 7-2', b'"comment":"Shade 7-3')
    for attempt in (partial(rename, ours, 7, "Rust"), partial(ours.edit, "", SKY)):
        with pytest.raises(Damaged):
            attempt()


def test_a_lookup_that_has_lost_an_approved_trial_is_noticed(path):
    whole = store.load(path)[0]
    approved = approved_trial(whole, whole.targets[0])
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM lookups WHERE id = ?", (approved.id,))
    with pytest.raises(Damaged):
        approved_trial(Workspace(path).library, whole.targets[0])


def test_only_the_latest_trials_teach_and_the_oldest_retire_together(path, monkeypatch):
    monkeypatch.setattr(teaching, "MOST_TRIALS", 100)
    monkeypatch.setattr(teaching, "_RETIRED_TOGETHER", 15)
    whole = store.load(path)[0]
    for count, first in ((100, 0), (101, 15), (115, 15), (116, 30)):
        fewer = replace(whole, trials=whole.trials[:count])
        assert teaching.teaching_trials(fewer) == list(whole.trials[first:count])
    assert encode(teaching.teaching_trials(Workspace(path).library)) == encode(whole.trials[30:])
