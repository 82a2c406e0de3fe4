"""Where each job stands: the line that lists and searches go by, which the file keeps too."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from itertools import chain

import msgspec

from colourmatch_gui.library.approval import approved_trial, in_play, proposal_stands
from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.ids import made_at
from colourmatch_gui.library.lists import changes_between, with_ids
from colourmatch_gui.library.lookups import awaits_reading
from colourmatch_gui.library.records import Library, Status, Target


class Stage(StrEnum):
    NEW = "new"
    AWAITING_READING = "awaiting a reading"
    PROPOSED = "new recipe proposed"
    IN_THE_LAB = "in the lab"
    AWAITING_CUSTOMER = "awaiting the customer"
    APPROVED = "approved"


class Job(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A struct, since a list reads tens of thousands at once."""

    id: str  # its target's
    range_id: str
    name: str
    customer: str
    number: str
    substrate: str | None  # None for the one in use
    stages: tuple[Stage, ...]  # an approved shade may await something too; the chief comes first
    date: datetime | None  # of the last thing that happened to it
    words: str  # all that a search looks through
    shade: int  # a number that the jobs of one standard share
    trials: int  # with its production lots
    is_batch: bool
    dyes: tuple[str, ...] = ()  # ids, from its approved recipe, latest trial or chosen recipe

    @property
    def is_approved(self) -> bool:
        return Stage.APPROVED in self.stages


def is_batch(target: Target) -> bool:
    """It names a standard, so it is not a shade itself."""
    return bool(target.reading and target.reading.standard)


def jobs_touched(before: Library, after: Library) -> set[str]:
    """The ids of the targets that differ, themselves or in their trials."""
    targets = chain(*changes_between(before.targets, after.targets))
    trials = chain(*changes_between(before.trials, after.trials))
    return {each.id for each in targets} | {each.target_id for each in trials}


def jobs_of(library: Library, target_ids: Iterable[str], range_id: str = "") -> list[Job]:
    """Of those that the library holds."""
    targets = with_ids(library.targets, target_ids)
    library.histories_of([each.id for each in targets])
    return [_job_of(library, each, range_id) for each in targets]


def _job_of(library: Library, target: Target, range_id: str) -> Job:
    history = library.history_of(target.id)
    open_ones = [*in_play(library, target), *library.production_of(target)]
    holds = {
        Stage.APPROVED: approved_trial(library, target),
        Stage.AWAITING_CUSTOMER: any(each.status is Status.SUBMITTED for each in open_ones),
        Stage.AWAITING_READING: any(map(awaits_reading, open_ones)),
        Stage.PROPOSED: proposal_stands(library, target),
    }
    stages = tuple(filter(holds.get, holds)) or (Stage.IN_THE_LAB if history else Stage.NEW,)
    dates = [(it.status_at or it.recipe.saved_at).replace(tzinfo=None) for it in history]
    made = approved_trial(library, target) or next(reversed(history), None)
    recipe = made.recipe if made else target.chosen
    details = target.name, target.customer, target.number
    notes = (f"{it.comment} {it.bulk.name if it.bulk else ''}" for it in history)
    words = " ".join((*details, target.substrate or "", *stages, *notes))
    colour = target.reading.reflectance.tobytes() if target.reading else encode(target.stated)
    shade = hashlib.blake2b(encode(target.name) + colour, digest_size=7).digest()
    return Job(
        target.id,
        range_id,
        *details,
        target.substrate,
        stages,
        max(dates) if dates else made_at(target.id),
        words.casefold(),
        int.from_bytes(shade),
        len(history),
        is_batch(target),
        tuple(recipe.amounts) if recipe else (),
    )
