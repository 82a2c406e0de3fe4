"""SQLite as the library file uses it.

No connection outlives a call, so the file is whole, and free to be copied, between edits.
SQLite notices only damage to its own structure, so each row carries a checksum.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.migrations import FORMAT_VERSION

APPLICATION_ID = int.from_bytes(b"CMLB")
ROW = "CAST(id AS TEXT), CAST(data AS BLOB), checksum"  # damage may change a value's type
IN_RANGE = "substr(id, 1, instr(id, '/')) = :range"  # given how its keys start
_SECONDS_TO_WAIT = 10  # for another program to finish saving
DAMAGED = "the library is damaged; salvage its sound records, or restore a backup"
_NOT_A_LIBRARY = "this is not a ColourMatch library"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program is using the library; try again in a moment",
    sqlite3.SQLITE_CANTOPEN: "the library cannot be opened; check its folder and your rights there",
    sqlite3.SQLITE_FULL: "the disk is full, so the change was not saved",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so nothing was changed",
    sqlite3.SQLITE_NOTADB: f"{_NOT_A_LIBRARY}; if it was one, restore a backup",
    sqlite3.SQLITE_READONLY: "the library is read-only, so the change was not saved; "
    "ask for the right to change it, or work in a copy",
}


class Damaged(UserError):
    """The file is left as it is, and nothing more is saved into it."""


class ChangedElsewhere(UserError):
    """Another window has saved to the file since this one read it."""


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def row_of(key: str, data: bytes) -> tuple[str, bytes, int]:
    return key, data, zlib.crc32(data, zlib.crc32(key.encode()))


def is_sound(key: str | None, data: bytes | None, checksum: object) -> bool:
    return key is not None and data is not None and row_of(key, data)[2] == checksum


def check_structure(database: sqlite3.Connection, table: str) -> None:
    """A broken page or index could otherwise drop or repeat rows without a word."""
    if database.execute(f"PRAGMA integrity_check({table})").fetchone()[0] != "ok":
        raise ValueError(table)


def sound_rows(database: sqlite3.Connection, table: str) -> Iterator[tuple[str, bytes, int]]:
    """In the order of their keys. Raises ValueError at any damage."""
    check_structure(database, table)
    for row in database.execute(f"SELECT {ROW} FROM {table} ORDER BY id"):
        if not is_sound(*row):
            raise ValueError(table)
        yield row


def rows_with(database: sqlite3.Connection, table: str, keys: Iterable[str]) -> dict[str, bytes]:
    """Those that there are. Raises ValueError if one is damaged."""
    rows = {}
    for key in keys:
        if row := database.execute(f"SELECT {ROW} FROM {table} WHERE id = ?", (key,)).fetchone():
            if not is_sound(key, *row[1:]):
                raise ValueError(key)
            rows[key] = row[1]
    return rows


def get_entry(database: sqlite3.Connection, key: str) -> bytes:
    """Empty if there is none. Raises ValueError if it is damaged."""
    return rows_with(database, "entries", [key]).get(key, b"")


def put_entry(database: sqlite3.Connection, key: str, data: bytes) -> None:
    database.execute("REPLACE INTO entries VALUES (?, ?, ?)", row_of(key, data))


def is_library(path: Path) -> bool:
    """By its header alone, so that a damaged one passes."""
    with path.open("rb") as file:
        return int.from_bytes(file.read(72)[68:]) == APPLICATION_ID


@contextmanager
def opened(path: Path, lock: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
    try:
        if not path.is_file():
            raise UserError(f"{path}: there is no such library")
    except OSError as error:
        raise UserError(f"{path}: the library cannot be reached ({error.strerror})") from error
    with transaction(path, lock) as database:
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise UserError(f"{path.name}: {_NOT_A_LIBRARY}")
        if version_of(database) > FORMAT_VERSION:
            raise UserError(
                f"{path.name}: a newer ColourMatch saved this library; upgrade to open it"
            )
        yield database


@contextmanager
def transaction(path: Path, lock: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            with database:
                database.execute(f"BEGIN {lock}")
                yield database
    except (sqlite3.Error, ValueError) as error:
        if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise UserError(f"{path.name}: {cause}") from error
        raise Damaged(f"{path.name}: {DAMAGED}") from error
