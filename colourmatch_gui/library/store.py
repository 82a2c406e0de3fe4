"""The library file: a row for each record, of one dye range or several."""

import sqlite3
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.library import catalogue, change_log
from colourmatch_gui.library.catalogue import TrialShelf
from colourmatch_gui.library.database import (
    APPLICATION_ID,
    DAMAGED,
    IN_RANGE,
    ChangedElsewhere,
    Damaged,
    check_structure,
    get_entry,
    opened,
    put_entry,
    row_of,
    sound_rows,
    transaction,
    version_of,
)
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.ids import key_in, new_id
from colourmatch_gui.library.jobs import Job, jobs_of, jobs_touched
from colourmatch_gui.library.lists import Shelved, changes_between, ids_in
from colourmatch_gui.library.lookups import LOOKUPS
from colourmatch_gui.library.migrations import FORMAT_1_TABLES, FORMAT_VERSION, Contents, upgrade
from colourmatch_gui.library.records import LISTS, Lab, Library, Settings, Target, Trial
from colourmatch_gui.library.shelf import Shelf
from colourmatch_gui.spectra.reading import Reading

SUFFIX = ".cmlib"
# Up to this many targets and trials are read at once, which takes no time that can be felt. They
# are then all checked at each reading, and stay at hand if the network goes.
MOST_READ_WHOLE = 2000
_TABLES = (*LISTS, "jobs")  # of rows with checksums, besides the entries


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

    def read(self, known: Library | None = None, whole: bool = False) -> Library:
        """Checks every row that it reads. `known` is the state that was last read or written."""
        stamp, checksums = _stamp_of(self.path), dict[tuple[str, str], int]()
        with opened(self.path) as database:
            if version_of(database) < FORMAT_VERSION:
                library = _read_older(database)
            else:
                settings = self._settings(database)
                lists = {} if whole else self._shelved(database, known)
                for name in LISTS.keys() - lists.keys():
                    lists[name] = self._records(database, name, known, checksums)
                backings = get_entry(database, key_in(self.range_id, "backings"))
                library = Library(settings, backings=decode(backings, tuple[Reading, ...]), **lists)
            if not (known and _same_samples(known, library)) and not _is_whole(library):
                raise ValueError("samples")
            self.revision = get_entry(database, "revision").decode()
        self._stamp, self._checksums = stamp, checksums
        return library

    def write(self, old: Library, new: Library) -> None:
        """Saves what differs between two states, all or nothing.

        A file in an older format is upgraded by its first edit, and not by being read.
        """
        if any(each.is_damaged for each in _shelves_of(old)):
            raise Damaged(f"{self.path.name}: {DAMAGED}")
        difference = _difference(self.range_id, old, new)
        with opened(self.path, "IMMEDIATE") as database:
            if get_entry(database, "revision").decode() != self.revision:
                raise ChangedElsewhere(f"{self.path.name}: another window has changed the library")
            if not _same_samples(old, new) and not _is_whole(new):
                raise UserError(
                    f"{self.path.name}: the change needs a colorant that has been deleted"
                )
            if (version := version_of(database)) == FORMAT_VERSION:
                written = _write(database, difference)
            else:
                # The copy waits until the file has proved writable, and the upgrade for the copy.
                original = database.serialize()
                _lay_out(database)
                written = _write(database, _difference(self.range_id, None, new))
                _copy_aside(original, self.path, version)
            revision = get_entry(database, "revision").decode()
        self.revision, self._stamp = revision, _stamp_of(self.path)
        self._checksums |= written
        for shelf in _shelves_of(old):  # or they would fall behind the log as it is cut short
            with suppress(UserError), shelf.reading():
                pass

    def _shelved(self, database: sqlite3.Connection, known: Library | None) -> dict[str, Any]:
        """The lists that stay in the file: none, for a book that is read whole."""
        if known and not isinstance(known.targets, Shelved):
            return {}
        seen = [self.revision, *(each.revision for each in _shelves_of(known))]
        if known and all(change_log.place_of(database, each) for each in seen):
            return {name: self._caught_up(database, getattr(known, name)) for name in LOOKUPS}
        rows = "SELECT 1 FROM targets UNION ALL SELECT 1 FROM trials LIMIT 1 OFFSET ?"
        if not database.execute(rows, (MOST_READ_WHOLE,)).fetchone():
            return {}
        file, revision = (self.path, self.range_id), get_entry(database, "revision").decode()
        return {
            "targets": Shelved(Shelf(*file, "targets", Target, revision), {}),
            "trials": Shelved(TrialShelf(*file, "trials", Trial, revision), {}),
        }

    def _caught_up(self, database: sqlite3.Connection, known: Shelved[Any]) -> Shelved[Any]:
        shelf = known.shelf
        shelf.follow(database)
        saved = shelf.saved(database, shelf.changes_since(database, self.revision))
        pairs = zip(saved.items(), known.get(list(saved)), strict=True)
        return known.edited({key: new for (key, new), old in pairs if encode(new) != encode(old)})

    def _settings(self, database: sqlite3.Connection) -> Settings:
        stored = get_entry(database, key_in(self.range_id, "settings"))
        if self.range_id and not stored:
            raise UserError(f"{self.path.name}: this dye range has been removed; open another")
        own = decode(stored, Settings)
        return replace(own, **decode(get_entry(database, "shared"), Shared)._asdict())

    def _records(
        self,
        database: sqlite3.Connection,
        table: str,
        known: Library | None,
        checksums: dict[tuple[str, str], int],
    ) -> Any:
        before, records = getattr(known, table, ()), []
        held = {} if isinstance(before, Shelved) else {each.id: each for each in before}
        for key, data, checksum in sound_rows(database, table):
            range_id, _, record_id = key.rpartition("/")
            if range_id == self.range_id:
                same = record_id in held and self._checksums.get((table, record_id)) == checksum
                records.append(held[record_id] if same else decode(data, LISTS[table]))
                checksums[table, records[-1].id] = checksum
        return tuple(records)


def create(path: Path, library: Library, models: bytes | None = None) -> None:
    """Writes a library to a path that holds nothing yet, or an empty file."""
    with transaction(path, "IMMEDIATE") as database:
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        _lay_out(database)
        _write(database, _difference("", None, library))
        if models:
            put_entry(database, "models", models)


def add_range(path: Path, library: Library, models: bytes = b"") -> str:
    """To a file in today's format, whose shared settings it takes on. Returns the range's id."""
    with opened(path, "IMMEDIATE") as database:
        shared, range_id = get_entry(database, "shared"), new_id()
        _write(database, _difference(range_id, None, library))
        put_entry(database, "shared", shared)
        put_entry(database, key_in(range_id, "models"), models)
    return range_id


def remove_range(path: Path, range_id: str, revision: str) -> None:
    """One of several, unless the file has moved on. The second takes the place of the first."""
    heir = "" if range_id else list(ranges_in(path))[1]
    inherited = heir and _difference("", None, load(path, heir)[0])
    with opened(path, "IMMEDIATE") as database:
        if get_entry(database, "revision").decode() != revision:
            raise ChangedElsewhere(f"{path.name}: another window has just changed it; try again")
        models = get_entry(database, key_in(heir, "models")) if heir else b""
        shared = get_entry(database, "shared")
        for each in {range_id, heir or range_id}:
            its = {"range": key_in(each, "")}
            for table in ("entries", *_TABLES):
                database.execute(f"DELETE FROM {table} WHERE {IN_RANGE}", its)
            catalogue.drop_lookups(database, each)
        database.execute("DELETE FROM changes")  # so that other windows open the file afresh
        if inherited:
            _write(database, inherited)
            put_entry(database, "models", models)
        put_entry(database, "shared", shared)
        change_log.end_save(database)


def ranges_in(path: Path) -> dict[str, str]:
    """Their names by their ids, oldest first."""
    with opened(path) as database:
        keys = database.execute("SELECT id FROM entries WHERE id LIKE '%settings'").fetchall()
        names = {key: decode(get_entry(database, key), dict)["name"] for (key,) in keys}
    return dict(sorted((key.rpartition("/")[0], name) for key, name in names.items()))


def load(path: Path, range_id: str = "") -> tuple[Library, str]:
    """The library, read whole, and its revision."""
    file = RangeFile(path, range_id)
    return file.read(whole=True), file.revision


def check(path: Path, shown_as: str) -> None:
    """Raises Damaged unless every row of every range is sound. It holds none in memory."""
    try:
        with opened(path) as database:
            is_older = version_of(database) < FORMAT_VERSION
            for table in FORMAT_1_TABLES if is_older else _TABLES:
                deque(sound_rows(database, table), maxlen=0)
            if not is_older:
                check_structure(database, "lookups")
    except Damaged as error:
        raise Damaged(f"{shown_as}: {DAMAGED}") from error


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


def _shelves_of(library: Library | None) -> list[Shelf[Any]]:
    lists = (getattr(library, name, ()) for name in LOOKUPS)
    return [each.shelf for each in lists if isinstance(each, Shelved)]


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
    return library_from(contents)


def library_from(contents: Contents) -> Library:
    read = decode(encode(contents), Library)
    return replace(read, targets=tuple(read.targets), trials=tuple(read.trials))


def _lay_out(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for table in FORMAT_1_TABLES:
        database.execute(f"DROP TABLE IF EXISTS {table}")
    for table in ("entries", *_TABLES):
        database.execute(
            f"CREATE TABLE IF NOT EXISTS {table} "
            "(id TEXT PRIMARY KEY, data BLOB NOT NULL, checksum INTEGER NOT NULL)"
        )
    catalogue.lay_out(database)
    change_log.lay_out(database)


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


class _Difference(NamedTuple):
    """Worked out before the file is locked, since that may mean reading from it."""

    range_id: str
    old: Library | None
    new: Library
    lists: dict[str, tuple[list[Any], list[Any]]]  # the records that are changed, and gone
    touched: Collection[str]  # targets' ids
    jobs: list[Job]


def _difference(range_id: str, old: Library | None, new: Library) -> _Difference:
    lists = {it: changes_between(getattr(old, it, ()), getattr(new, it)) for it in LISTS}
    touched = jobs_touched(old, new) if old else ids_in(new.targets)
    return _Difference(range_id, old, new, lists, touched, jobs_of(new, touched, range_id))


def _write(database: sqlite3.Connection, difference: _Difference) -> dict[tuple[str, str], int]:
    """Gives the checksum of each row that it wrote."""
    range_id, old, new, lists, touched, jobs = difference
    checksums = {}
    for table, (changed, gone) in lists.items():
        if table in LOOKUPS:
            keys = [key_in(range_id, each.id) for each in (*changed, *gone)]
            change_log.note(database, table, keys if old else [])
            catalogue.write_lookups(database, range_id, table, changed, gone)
        deleted = [(key_in(range_id, each.id),) for each in gone]
        database.executemany(f"DELETE FROM {table} WHERE id = ?", deleted)
        for each in changed:
            row = row_of(key_in(range_id, each.id), encode(each))
            database.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", row)
            checksums[table, each.id] = row[2]
    catalogue.write_jobs(database, range_id, touched, jobs)
    if old is None or old.settings is not new.settings:
        own = replace(new.settings, customers=(), lab=Lab())
        put_entry(database, key_in(range_id, "settings"), encode(own))
        put_entry(database, "shared", encode(Shared(new.settings.customers, new.settings.lab)))
    put_entry(database, key_in(range_id, "backings"), encode(new.backings))
    change_log.end_save(database)
    return checksums
