"""One list of a large book as it stood when the file was opened, read as it is needed.

The file moves on, so each reading first takes from the change log what has been overwritten.
Any thread may read: what is learnt is only ever added to, and is the same whoever learns it.
"""

import sqlite3
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from colourmatch_gui.library import change_log
from colourmatch_gui.library.database import (
    IN_RANGE,
    ChangedElsewhere,
    Damaged,
    get_entry,
    opened,
    rows_with,
)
from colourmatch_gui.library.encoding import decode, encode
from colourmatch_gui.library.ids import key_in

_AT_A_TIME = 500  # rows, so that a long reading holds up no writer


class Identified(Protocol):
    @property
    def id(self) -> str: ...


Record = TypeVar("Record", bound=Identified)


@dataclass(frozen=True)
class Lookup(Generic[Record]):
    """A way to find records without reading the rest. The file holds each record's keys."""

    name: str
    keys: Callable[[Record], Iterable[str]]

    def keys_of(self, record: Record | None) -> set[str]:
        return set(self.keys(record)) - {""} if record else set()

    def index(self, records: Iterable[Record | None]) -> dict[str, list[str]]:
        """The ids under each key."""
        ids: dict[str, list[str]] = {}
        for record in filter(None, records):
            for key in self.keys_of(record):
                ids.setdefault(key, []).append(record.id)
        return ids


class Shelf(Generic[Record]):
    def __init__(
        self, path: Path, range_id: str, table: str, kind: type[Record], revision: str
    ) -> None:
        self.path, self.range_id, self.table, self._kind = path, range_id, table, kind
        self.revision = revision  # up to which the log has been read
        self.is_damaged = False  # as far as is known
        self._known: dict[str, Record | None] = {}  # kept, as records are compared by identity
        self._overwritten: dict[str, Record | None] = {}
        self._under: dict[tuple[str, str], list[str]] = {}
        self._counts: dict[str, Counter[str]] = {}

    @cached_property
    def ids(self) -> list[str]:
        with self.reading() as database:
            (listed,) = database.execute(
                "SELECT CAST(json_group_array(substr(id, length(:range) + 1)) AS BLOB) "
                f"FROM {self.table} WHERE {IN_RANGE}",
                {"range": key_in(self.range_id, "")},
            ).fetchone()
            ids = decode(listed, list[str])
        return ids_after(ids, self._overwritten.copy())

    def get(self, ids: Sequence[str]) -> list[Record | None]:
        for some in self.passing([each for each in ids if each not in self._known]):
            for key, record in some.items():
                self._known.setdefault(key, record)
        return [self._known[each] for each in ids]

    def passing(self, ids: Sequence[str]) -> Iterator[dict[str, Record | None]]:
        """Reads them some at a time, and keeps none."""
        for start in range(0, len(ids), _AT_A_TIME):
            with self.reading() as database:
                saved = self.saved(database, ids[start : start + _AT_A_TIME])
            yield {key: self._overwritten.get(key, record) for key, record in saved.items()}

    def ids_under(self, lookup: Lookup[Record], keys: Collection[str]) -> list[str]:
        if unread := [key for key in keys if (lookup.name, key) not in self._under]:
            with self.reading() as database:
                now = {key: self._saved_under(database, lookup, key) for key in unread}
            overwritten = self._overwritten.copy()
            then = lookup.index(overwritten.values())
            for key, ids in now.items():
                kept = [each for each in ids if each not in overwritten]
                self._under[lookup.name, key] = kept + then.get(key, [])
        return [each for key in keys for each in self._under[lookup.name, key]]

    def counts(self, lookup: Lookup[Record]) -> Counter[str]:
        """How many records are under each key."""
        if lookup.name not in self._counts:
            with self.reading() as database:
                overwritten = self._overwritten.copy()
                rows = database.execute(
                    "SELECT key, count(*) FROM lookups WHERE lookup = ? "
                    "AND id NOT IN (SELECT value FROM json_each(?)) GROUP BY key",
                    (key_in(self.range_id, lookup.name), encode(list(overwritten)).decode()),
                ).fetchall()
            then = Counter(key for it in overwritten.values() for key in lookup.keys_of(it))
            self._counts[lookup.name] = Counter(dict(rows)) + then
        return self._counts[lookup.name]

    def overwritten(self, database: sqlite3.Connection) -> set[str]:
        """The ids of all that has been added, changed or deleted in the file since."""
        self.follow(database)
        return set(self._overwritten)

    def saved(self, database: sqlite3.Connection, ids: Collection[str]) -> dict[str, Record | None]:
        """As the file now has them."""
        keys = {each: key_in(self.range_id, each) for each in ids}
        rows = rows_with(database, self.table, list(keys.values()))
        return {it: self._decoded(rows.get(key)) for it, key in keys.items()}

    def follow(self, database: sqlite3.Connection) -> None:
        """Takes from the log what has been overwritten since it last looked."""
        for key, data in self.changes_since(database, self.revision).items():
            if key not in self._known:
                self._known.setdefault(key, self._decoded(data))
            self._overwritten[key] = self._known[key]
        self.revision = get_entry(database, "revision").decode()

    def changes_since(self, database: sqlite3.Connection, revision: str) -> dict[str, bytes | None]:
        if (place := change_log.place_of(database, revision)) is None:
            raise ChangedElsewhere(f"{self.path.name}: another window has replaced the library")
        rows = change_log.since(database, self.table, place).items()
        keyed = ((key.rpartition("/"), data) for key, data in rows)
        return {key: data for (range_id, _, key), data in keyed if range_id == self.range_id}

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with opened(self.path) as database:
                self.follow(database)
                yield database
        except Damaged:
            self.is_damaged = True
            raise

    def _saved_under(
        self, database: sqlite3.Connection, lookup: Lookup[Record], key: str
    ) -> list[str]:
        query = "SELECT id FROM lookups WHERE lookup = ? AND key = ?"
        return [it for (it,) in database.execute(query, (key_in(self.range_id, lookup.name), key))]

    def _decoded(self, data: bytes | None) -> Record | None:
        return None if data is None else decode(data, self._kind)


def ids_after(ids: list[str], edits: Mapping[str, object]) -> list[str]:
    """In order, with those that the edits add and without those that they make None."""
    ids = sorted(ids)
    for key, record in sorted(edits.items()):
        at = bisect_left(ids, key)
        ids[at : at + (ids[at : at + 1] == [key])] = [key] if record else []
    return ids
