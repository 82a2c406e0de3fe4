"""Finding and changing records in the lists of a library."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Protocol, TypeVar


class Identified(Protocol):
    @property
    def id(self) -> str: ...


Record = TypeVar("Record", bound=Identified)


def with_records(records: tuple[Record, ...], changed: Iterable[Record]) -> tuple[Record, ...]:
    """The records with each changed one in place of its old self, and new ones at the end."""
    return tuple({record.id: record for record in (*records, *changed)}.values())


def without_records(records: tuple[Record, ...], ids: Iterable[str]) -> tuple[Record, ...]:
    gone = set(ids)
    return tuple(record for record in records if record.id not in gone)


def changes_between(
    old: tuple[Record, ...], new: tuple[Record, ...]
) -> tuple[list[Record], list[Record]]:
    """The records that are new or altered, and those that have gone."""
    if old is new:
        return [], []
    changed = list(filterfalse(set(old).__contains__, new))
    replaced = {each.id for each in changed}
    left = filterfalse(set(new).__contains__, old)
    return changed, [each for each in left if each.id not in replaced]


def find(records: tuple[Record, ...], wanted: str | None) -> Record | None:
    return next((record for record in records if record.id == wanted), None)
