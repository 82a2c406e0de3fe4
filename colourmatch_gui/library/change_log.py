"""What each save changed, with the rows as they were before it.

From it a window takes in another's edit at the cost of that edit alone, and can still read a
record as it stood when the window opened the file.
"""

import sqlite3
from collections.abc import Iterable
from datetime import timedelta

from colourmatch_gui.library.database import get_entry, is_sound, put_entry
from colourmatch_gui.library.ids import new_id

# A window that has slept for longer opens the file afresh.
_KEPT_FOR = timedelta(days=1)


def lay_out(database: sqlite3.Connection) -> None:
    database.execute(
        "CREATE TABLE changes "
        "(place INTEGER PRIMARY KEY, revision TEXT UNIQUE, list, id, data, checksum)"
    )


def note(database: sqlite3.Connection, table: str, keys: Iterable[str]) -> None:
    """Before these rows are added, replaced or deleted."""
    database.executemany(
        "INSERT INTO changes (list, id, data, checksum) SELECT :list, :id, data, checksum "
        f"FROM (SELECT 1) LEFT JOIN {table} ON id = :id",
        ({"list": table, "id": key} for key in keys),
    )


def end_save(database: sqlite3.Connection) -> None:
    """Gives the file a new revision, which marks this place in the log."""
    last, revision = get_entry(database, "revision").decode(), new_id()
    put_entry(database, "revision", revision.encode())
    database.execute("INSERT INTO changes (revision) VALUES (?)", (revision,))
    database.execute(
        "DELETE FROM changes WHERE place < "
        "(SELECT place FROM changes NOT INDEXED WHERE revision >= ? ORDER BY place LIMIT 1)",
        (min(last, new_id(ago=_KEPT_FOR)),),
    )


def place_of(database: sqlite3.Connection, revision: str) -> int | None:
    """None if the log does not go back to it, as when a backup has taken the file's place."""
    row = database.execute("SELECT place FROM changes WHERE revision = ?", (revision,)).fetchone()
    return row[0] if row else None


def since(database: sqlite3.Connection, table: str, place: int) -> dict[str, bytes | None]:
    """By its key, what each row that has changed held then. None if it has been added."""
    held: dict[str, bytes | None] = {}
    for key, data, checksum in database.execute(
        "SELECT id, CAST(data AS BLOB), checksum FROM changes "
        "WHERE place > ? AND list = ? ORDER BY place",
        (place, table),
    ):
        if data is not None and not is_sound(key, data, checksum):
            raise ValueError(table)
        held.setdefault(key, data)
    return held
