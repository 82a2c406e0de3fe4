"""Finding and changing records in the lists of a library.

A list is a tuple, or else `Shelved`: the targets or trials of a large book. These functions read
only the records that they give, whereas a loop over a shelved list reads it all into memory.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from operator import attrgetter, is_
from typing import Any, overload

from colourmatch_gui.library.shelf import Lookup, Record, Shelf, ids_after


class Shelved(Sequence[Record]):
    """The records on a shelf, with every edit since, in the order of their ids. It is immutable."""

    def __init__(self, shelf: Shelf[Record], edits: Mapping[str, Record | None]) -> None:
        self.shelf, self.edits = shelf, edits  # None for one that has been deleted
        self._indexes: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def ids(self) -> list[str]:
        return ids_after(self.shelf.ids, self.edits)

    def edited(self, edits: Mapping[str, Record | None]) -> "Shelved[Record]":
        return Shelved(self.shelf, {**self.edits, **edits}) if edits else self

    def get(self, ids: Sequence[str]) -> list[Record | None]:
        stored = iter(self.shelf.get([each for each in ids if each not in self.edits]))
        return [self.edits[each] if each in self.edits else next(stored) for each in ids]

    def ids_under(self, lookup: Lookup[Record], keys: Collection[str]) -> list[str]:
        if lookup.name not in self._indexes:
            self._indexes[lookup.name] = lookup.index(self.edits.values())
        ids = {it for key in keys for it in self._indexes[lookup.name].get(key, ())}
        stored = filterfalse(self.edits.__contains__, self.shelf.ids_under(lookup, keys))
        return sorted(dict.fromkeys([*stored, *ids]))

    def counts(self, lookup: Lookup[Record]) -> Counter[str]:
        old, new = (
            Counter(key for each in records for key in lookup.keys_of(each))
            for records in (self.shelf.get(list(self.edits)), self.edits.values())
        )
        return self.shelf.counts(lookup) + new - old

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Record]:
        return filter(None, self.get(self.ids))

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return tuple(self.get(self.ids[at]))
        return self.get([self.ids[at]])[0]


def ids_in(records: Sequence[Record]) -> list[str]:
    return records.ids if isinstance(records, Shelved) else [each.id for each in records]


def find(records: Sequence[Record], wanted: str | None) -> Record | None:
    if isinstance(records, Shelved):
        return records.get([wanted])[0] if wanted else None
    return next((record for record in records if record.id == wanted), None)


def with_ids(records: Sequence[Record], ids: Iterable[str]) -> list[Record]:
    """Those that there are, in the list's order."""
    wanted = set(ids)
    if isinstance(records, Shelved):
        return list(filter(None, records.get(sorted(wanted))))
    return [each for each in records if each.id in wanted]


def in_passing(records: Sequence[Record]) -> Iterator[Sequence[Record]]:
    """All of them, some at a time and in any order, without keeping them in memory."""
    if not isinstance(records, Shelved):
        yield records
        return
    yield list(filter(None, records.edits.values()))
    for some in records.shelf.passing([it for it in records.ids if it not in records.edits]):
        yield list(filter(None, some.values()))


def ids_under(records: Sequence[Record], lookup: Lookup[Record], *keys: str) -> list[str]:
    wanted = set(keys) - {""}
    if isinstance(records, Shelved):
        return records.ids_under(lookup, wanted)
    return [each.id for each in records if not wanted.isdisjoint(lookup.keys(each))]


def under(records: Sequence[Record], lookup: Lookup[Record], *keys: str) -> list[Record]:
    """Those with any of the keys, in the list's order."""
    return with_ids(records, ids_under(records, lookup, *keys))


def keys_in(records: Sequence[Record], lookup: Lookup[Record]) -> set[str]:
    if isinstance(records, Shelved):
        return set(records.counts(lookup))
    return {key for each in records for key in lookup.keys(each)} - {""}


@overload
def with_records(records: tuple[Record, ...], changed: Iterable[Record]) -> tuple[Record, ...]: ...
@overload
def with_records(records: Sequence[Record], changed: Iterable[Record]) -> Sequence[Record]: ...
def with_records(records: Sequence[Record], changed: Iterable[Record]) -> Sequence[Record]:
    """The records with each changed one in place of its old self, and new ones at the end."""
    if isinstance(records, Shelved):
        return records.edited({each.id: each for each in changed})
    return tuple({record.id: record for record in (*records, *changed)}.values())


@overload
def without_records(records: tuple[Record, ...], ids: Iterable[str]) -> tuple[Record, ...]: ...
@overload
def without_records(records: Sequence[Record], ids: Iterable[str]) -> Sequence[Record]: ...
def without_records(records: Sequence[Record], ids: Iterable[str]) -> Sequence[Record]:
    gone = set(ids)
    if isinstance(records, Shelved):
        return records.edited(dict.fromkeys(gone))
    return tuple(record for record in records if record.id not in gone)


@overload
def put_back(records: tuple[Record, ...], back: Sequence[Record]) -> tuple[Record, ...]: ...
@overload
def put_back(records: Sequence[Record], back: Sequence[Record]) -> Sequence[Record]: ...
def put_back(records: Sequence[Record], back: Sequence[Record]) -> Sequence[Record]:
    """Each in its old place."""
    merged = with_records(records, back) if back else records
    if isinstance(merged, Shelved) or not back:
        return merged
    return tuple(sorted(merged, key=attrgetter("id")))


def changes_between(
    old: Sequence[Record], new: Sequence[Record]
) -> tuple[list[Record], list[Record]]:
    """The records that are new or altered, and those that have gone."""
    if old is new:
        return [], []
    if isinstance(old, Shelved) and isinstance(new, Shelved) and old.shelf is new.shelf:
        ids = {key for key, _ in old.edits.items() ^ new.edits.items()}
        old, new = with_ids(old, ids), with_ids(new, ids)
    changed = list(filterfalse(set(old).__contains__, new))
    replaced = {each.id for each in changed}
    left = filterfalse(set(new).__contains__, old)
    return changed, [each for each in left if each.id not in replaced]


def same_records(one: Sequence[Any], other: Sequence[Any]) -> bool:
    if isinstance(one, Shelved):
        return not any(changes_between(one, other))
    return one is other or (len(one) == len(other) and all(map(is_, one, other)))


def shelved_like(old: Sequence[Record], new: Sequence[Record]) -> Sequence[Record]:
    """`new`, which may have been built as a tuple, as an edit of `old` if that is shelved."""
    if isinstance(new, Shelved) or not isinstance(old, Shelved):
        return new
    changed, gone = changes_between(old, new)
    return without_records(with_records(old, changed), (each.id for each in gone))
