"""What the file keeps beside a book's records, so that a large book need not be read whole.

`lookups` has the keys that records are found by, and `jobs` a line for each target. Both are
written with the records, and hold nothing that could not be worked out from them again.
"""

import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from colourmatch_gui.library.database import IN_RANGE, opened, row_of, rows_with
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.ids import key_in
from colourmatch_gui.library.jobs import Job
from colourmatch_gui.library.lists import Shelved, ids_in
from colourmatch_gui.library.lookups import LOOKUPS
from colourmatch_gui.library.records import BY_TARGET, Library, Trial
from colourmatch_gui.library.shelf import Lookup, Shelf

_LINES_AT_A_TIME = 5000  # since the window waits while any are decoded


class TrialShelf(Shelf[Trial]):
    """A lookup has no checksum, and one that had lost a trial could bring back an old recipe."""

    def _saved_under(
        self, database: sqlite3.Connection, lookup: Lookup[Trial], key: str
    ) -> list[str]:
        ids = super()._saved_under(database, lookup, key)
        if lookup is BY_TARGET:
            lines = rows_with(database, "jobs", [key_in(self.range_id, key)]).values()
            if any(decode(each, Job).trials != len(ids) for each in lines):
                raise ValueError(key)
        return ids


def lay_out(database: sqlite3.Connection) -> None:
    database.execute(
        "CREATE TABLE lookups (lookup TEXT, key TEXT, id TEXT, PRIMARY KEY (lookup, key, id)) "
        "WITHOUT ROWID"
    )
    database.execute("CREATE INDEX lookups_by_id ON lookups (id, lookup)")


def write_lookups(
    database: sqlite3.Connection,
    range_id: str,
    table: str,
    changed: Sequence[Any],
    gone: Sequence[Any],
) -> None:
    for lookup in LOOKUPS[table]:
        name = key_in(range_id, lookup.name)
        database.executemany(
            "DELETE FROM lookups INDEXED BY lookups_by_id WHERE id = ? AND lookup = ?",
            ((each.id, name) for each in (*changed, *gone)),
        )
        database.executemany(
            "INSERT INTO lookups VALUES (?, ?, ?)",
            ((name, key, each.id) for each in changed for key in lookup.keys_of(each)),
        )


def drop_lookups(database: sqlite3.Connection, range_id: str) -> None:
    names = ([key_in(range_id, each.name)] for lookups in LOOKUPS.values() for each in lookups)
    database.executemany("DELETE FROM lookups WHERE lookup = ?", names)


def write_jobs(
    database: sqlite3.Connection, range_id: str, ids: Collection[str], jobs: Sequence[Job]
) -> None:
    """In place of the lines with these ids."""
    database.executemany("DELETE FROM jobs WHERE id = ?", ([key_in(range_id, it)] for it in ids))
    rows = (row_of(key_in(range_id, each.id), encode(each)) for each in jobs)
    database.executemany("INSERT INTO jobs VALUES (?, ?, ?)", rows)


def saved_jobs(library: Library, range_id: str) -> tuple[list[Job], set[str]]:
    """The lines that the file has, and the ids of those to work out from the library instead."""
    targets, trials = library.targets, library.trials
    if not (isinstance(targets, Shelved) and isinstance(trials, Shelved)):
        return [], set(ids_in(targets))
    with targets.shelf.reading() as database:
        (last,) = database.execute("SELECT ifnull(max(rowid), 0) FROM jobs").fetchone()
        jobs: list[Job] = []
        for start in range(0, last + 1, _LINES_AT_A_TIME):
            (lines,) = database.execute(
                "SELECT CAST('[' || ifnull(group_concat(data), '') || ']' AS BLOB) FROM jobs "
                f"WHERE rowid >= :start AND rowid < :start + {_LINES_AT_A_TIME} AND {IN_RANGE}",
                {"range": key_in(range_id, ""), "start": start},
            ).fetchone()
            jobs += decode(lines, list[Job])
        moved = list(trials.shelf.overwritten(database) | trials.edits.keys())
        tried = [*trials.shelf.saved(database, moved).values()]
        stale = targets.shelf.overwritten(database) | targets.edits.keys()
    return jobs, stale | {it.target_id for it in (*tried, *trials.get(moved)) if it}


def first_jobs(path: Path, range_id: str, most: int) -> list[Job]:
    """As the file has them."""
    with opened(path) as database:
        query = f"SELECT CAST(data AS BLOB) FROM jobs WHERE {IN_RANGE} ORDER BY id LIMIT :most"
        rows = database.execute(query, {"range": key_in(range_id, ""), "most": most})
        return [decode(data, Job) for (data,) in rows]
