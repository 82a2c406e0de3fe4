"""What differs between two states of a library."""

from dataclasses import fields, replace
from typing import Any

from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.lists import (
    Shelved,
    changes_between,
    find,
    put_back,
    same_records,
    without_records,
)
from colourmatch_gui.library.records import LISTS, Library, Settings


def is_opened_afresh(old: Library, new: Library) -> bool:
    """Whether a large book's file was replaced between the two, so that `old` cannot be read."""
    shelves = [it.shelf if isinstance(it, Shelved) else None for it in (old.targets, new.targets)]
    return shelves[0] is not None and shelves[0] is not shelves[1]


def sharing_unchanged(old: Library, new: Library) -> Library:
    """`new`, read afresh, with the very records of `old` wherever they are the same.

    Records are compared by identity everywhere else, so only what really changed is done again.
    """
    shared: dict[str, Any] = {}
    for name in LISTS:
        before, records = getattr(old, name), getattr(new, name)
        if not (isinstance(before, Shelved) or same_records(before, records)):
            known = {record.id: record for record in before}
            records = tuple(_as_known(known.get(record.id), record) for record in records)
        shared[name] = before if same_records(before, records) else records
    shared["settings"] = old.settings if old.settings == new.settings else new.settings
    shared["backings"] = _as_known(old.backings, new.backings)
    unchanged = all(getattr(old, name) is part for name, part in shared.items())
    return old if unchanged else replace(new, **shared)


def _as_known(known: Any, read: Any) -> Any:
    return known if known is read or encode(known) == encode(read) else read


def same_basis(then: Library, now: Library, target_id: str | None = None) -> bool:
    """Whether what was worked out then, for this target if one is named, would be the same now.

    Other targets and the bench as it was last used make no odds. Their trials teach a little, but
    a busy lab would never get a sheet saved if each of those outdated it.
    """
    parts = ("colorants", "samples", "backings")
    return (
        replace(then.settings, bench=now.settings.bench) == now.settings
        and all(same_records(getattr(then, name), getattr(now, name)) for name in parts)
        and same_job(then, now, target_id)
    )


def same_job(then: Library, now: Library, target_id: str | None) -> bool:
    if is_opened_afresh(then, now):
        return False
    return find(then.targets, target_id) is find(now.targets, target_id) and same_records(
        then.history_of(target_id), now.history_of(target_id)
    )


def taken_back(before: Library, after: Library, now: Library) -> Library | None:
    """`now`, less the edit that led from `before` to `after`. None if later work rests on that."""
    if now is after:
        return before
    # Amounts mean something only in their unit, and beside their colorants.
    terms = [(it.settings.unit, [c.id for c in it.colorants]) for it in (before, after, now)]
    is_alone = all(same_records(getattr(after, name), getattr(now, name)) for name in LISTS)
    if not (terms[1] == terms[2] and (is_alone or terms[0] == terms[1])):
        return None
    touched, theirs = (_touched(after, each) for each in (before, now))
    # The bench is only as it was last used, so anyone's will do.
    if not touched.isdisjoint(theirs - {"bench"}):
        return None
    own = {it.name for it in fields(Settings)} & (touched - theirs)
    settings = replace(now.settings, **{name: getattr(before.settings, name) for name in own})
    backings = (before if "backings" in touched else now).backings
    parts: dict[str, Any] = {"settings": settings, "backings": backings}
    for name in LISTS:
        back, made = changes_between(getattr(after, name), getattr(before, name))
        if back or made:
            kept = without_records(getattr(now, name), (each.id for each in made))
            parts[name] = put_back(kept, back)
    return replace(now, **parts)


def _touched(one: Library, other: Library) -> set[str]:
    """The settings and the records that differ. A trial counts as its target: a job is one."""
    ids = {
        getattr(record, "target_id", record.id)
        for name in LISTS
        for records in changes_between(getattr(one, name), getattr(other, name))
        for record in records
    }
    names = (each.name for each in fields(Settings))
    settings = {it for it in names if getattr(one.settings, it) != getattr(other.settings, it)}
    return ids | settings | (set() if one.backings is other.backings else {"backings"})
