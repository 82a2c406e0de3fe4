"""The library file: a row for each record, of one dye range or several.

A key starts with its range's id and a slash. The first range has no id, so its keys are bare.
"""

import sqlite3
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.library.database import (
    APPLICATION_ID,
    get_entry,
    opened,
    put_entry,
    row_of,
    sound_rows,
    transaction,
    version_of,
)
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.lists import changes_between
from colourmatch_gui.library.migrations import FORMAT_1_TABLES, FORMAT_VERSION, Contents, upgrade
from colourmatch_gui.library.records import LISTS, Lab, Library, Settings, new_id
from colourmatch_gui.spectra.reading import Reading

SUFFIX = ".cmlib"


class ChangedElsewhere(UserError):
    """Another window has saved to the file since this one read it."""


class Shared(NamedTuple):
    """The settings that all of a file's ranges have in common."""

    customers: tuple[Profile, ...]
    lab: Lab


class RangeFile:
    """One range in a file. It remembers what it last saw there, and decodes only what differs."""

    def __init__(self, path: Path, range_id: str = "") -> None:
        self.path, self.range_id, self.revision = path, range_id, ""
        self._stamp: object = None
        self._checksums: dict[tuple[str, str], int] = {}

    def is_behind(self) -> bool:
        """Whether anything may have happened to the file, damage included."""
        return revision_of(self.path) != self.revision or _stamp_of(self.path) != self._stamp

    def read(self, known: Library | None = None) -> Library:
        """Checks every row. `known` is the state that was last read or written."""
        stamp, checksums = _stamp_of(self.path), dict[tuple[str, str], int]()
        with opened(self.path) as database:
            if version_of(database) < FORMAT_VERSION:
                library = _read_older(database)
            else:
                lists = {name: self._records(database, name, known, checksums) for name in LISTS}
                backings = get_entry(database, key_in(self.range_id, "backings"))
                grounds = decode(backings, tuple[Reading, ...])
                library = Library(self._settings(database), backings=grounds, **lists)
            if not (known and _same_samples(known, library)) and not _is_whole(library):
                raise ValueError("samples")
            self.revision = get_entry(database, "revision").decode()
        self._stamp, self._checksums = stamp, checksums
        return library

    def write(self, old: Library, new: Library) -> None:
        """Saves what differs between two states, all or nothing.

        A file in an older format is upgraded by its first edit, and not by being read.
        """
        with opened(self.path, "IMMEDIATE") as database:
            if get_entry(database, "revision").decode() != self.revision:
                raise ChangedElsewhere(f"{self.path.name}: another window has changed the library")
            if not _same_samples(old, new) and not _is_whole(new):
                raise UserError(
                    f"{self.path.name}: the change needs a colorant that has been deleted"
                )
            if (version := version_of(database)) == FORMAT_VERSION:
                written = _write_changes(database, self.range_id, old, new)
            else:
                # The copy waits until the file has proved writable, and the upgrade for the copy.
                original = database.serialize()
                _lay_out(database)
                written = _write_changes(database, self.range_id, None, new)
                _copy_aside(original, self.path, version)
            revision = get_entry(database, "revision").decode()
        self.revision, self._stamp = revision, _stamp_of(self.path)
        self._checksums |= written

    def _settings(self, database: sqlite3.Connection) -> Settings:
        own = decode(get_entry(database, key_in(self.range_id, "settings")), Settings)
        return replace(own, **decode(get_entry(database, "shared"), Shared)._asdict())

    def _records(
        self,
        database: sqlite3.Connection,
        table: str,
        known: Library | None,
        checksums: dict[tuple[str, str], int],
    ) -> Any:
        held, records = {each.id: each for each in getattr(known, table, ())}, []
        for key, data, checksum in sound_rows(database, table):
            range_id, _, record_id = key.rpartition("/")
            if range_id == self.range_id:
                same = record_id in held and self._checksums.get((table, record_id)) == checksum
                records.append(held[record_id] if same else decode(data, LISTS[table]))
                checksums[table, records[-1].id] = checksum
        return tuple(records)


def key_in(range_id: str, name: str) -> str:
    return f"{range_id}/{name}" if range_id else name


def create(path: Path, library: Library, models: bytes | None = None) -> None:
    """Writes a library to a path that holds nothing yet, or an empty file."""
    with transaction(path, "IMMEDIATE") as database:
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        _lay_out(database)
        _write_changes(database, "", None, library)
        if models:
            put_entry(database, "models", models)


def add_range(path: Path, library: Library, models: bytes = b"") -> str:
    """To a file in today's format, whose shared settings it takes on. Returns the range's id."""
    with opened(path, "IMMEDIATE") as database:
        shared, range_id = get_entry(database, "shared"), new_id()
        _write_changes(database, range_id, None, library)
        put_entry(database, "shared", shared)
        put_entry(database, key_in(range_id, "models"), models)
    return range_id


def ranges_in(path: Path) -> dict[str, str]:
    """Their names by their ids, oldest first."""
    with opened(path) as database:
        keys = database.execute("SELECT id FROM entries WHERE id LIKE '%settings'").fetchall()
        names = {key: decode(get_entry(database, key), dict)["name"] for (key,) in keys}
    return dict(sorted((key.rpartition("/")[0], name) for key, name in names.items()))


def load(path: Path, range_id: str = "") -> tuple[Library, str]:
    """The library, and its revision."""
    file = RangeFile(path, range_id)
    return file.read(), file.revision


def revision_of(path: Path) -> str:
    """Quick to read, and new after every save."""
    with opened(path) as database:
        return get_entry(database, "revision").decode()


def load_cache(path: Path, range_id: str, name: str) -> bytes:
    """Empty if there is none or it is damaged, since it can be worked out again."""
    with opened(path) as database:
        try:
            return get_entry(database, key_in(range_id, name))
        except ValueError:
            return b""


def save_cache(path: Path, range_id: str, name: str, data: bytes) -> None:
    with opened(path, "IMMEDIATE") as database:
        put_entry(database, key_in(range_id, name), data)


def load_models(path: Path, range_id: str = "") -> bytes:
    return load_cache(path, range_id, "models")


def save_models(path: Path, models: bytes, range_id: str = "") -> None:
    save_cache(path, range_id, "models", models)


def _stamp_of(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _read_older(database: sqlite3.Connection) -> Library:
    contents: Contents = {"settings": decode(get_entry(database, "settings"), dict)}
    contents["backings"] = decode(get_entry(database, "backings"), list)
    for table in FORMAT_1_TABLES:
        contents[table] = [decode(data, dict) for _, data, _ in sound_rows(database, table)]
    upgrade(contents, version_of(database))
    return decode(encode(contents), Library)


def _lay_out(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for table in FORMAT_1_TABLES:
        database.execute(f"DROP TABLE IF EXISTS {table}")
    for table in ("entries", *LISTS):
        database.execute(
            f"CREATE TABLE IF NOT EXISTS {table} "
            "(id TEXT PRIMARY KEY, data BLOB NOT NULL, checksum INTEGER NOT NULL)"
        )


def _copy_aside(original: bytes, path: Path, version: int) -> None:
    """For the release that wrote it, which cannot open the upgraded file."""
    names = (f"{path.stem} (format {version}{f', {n}' * (n > 1)}){path.suffix}" for n in count(1))
    copy = next(copy for copy in map(path.with_name, names) if not copy.exists())
    try:
        with replacing(copy) as draft:
            draft.write_bytes(original)
    except UserError as error:
        raise UserError(
            f"{path.name}: the change was not saved, because a copy must be kept before the "
            f"library is upgraded, but {error}"
        ) from error


def _same_samples(one: Library, other: Library) -> bool:
    return one.samples == other.samples and one.colorants == other.colorants


def _is_whole(library: Library) -> bool:
    used = set().union(*(sample.amounts for sample in library.samples))
    return used <= {colorant.id for colorant in library.colorants}


def _write_changes(
    database: sqlite3.Connection, range_id: str, old: Library | None, new: Library
) -> dict[tuple[str, str], int]:
    """Gives the checksum of each row that it wrote."""
    checksums = {}
    for table in LISTS:
        changed, gone = changes_between(getattr(old, table, ()), getattr(new, table))
        keys = [(key_in(range_id, each.id),) for each in gone]
        database.executemany(f"DELETE FROM {table} WHERE id = ?", keys)
        for each in changed:
            row = row_of(key_in(range_id, each.id), encode(each))
            database.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", row)
            checksums[table, each.id] = row[2]
    if old is None or old.settings is not new.settings:
        own = replace(new.settings, customers=(), lab=Lab())
        put_entry(database, key_in(range_id, "settings"), encode(own))
        put_entry(database, "shared", encode(Shared(new.settings.customers, new.settings.lab)))
    put_entry(database, key_in(range_id, "backings"), encode(new.backings))
    put_entry(database, "revision", new_id().encode())
    return checksums
