"""The shade book: where each job stands, and finding one."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.library.approval import approved_trial, in_play, proposal_stands
from colourmatch_gui.library.lists import changes_between, with_records
from colourmatch_gui.library.records import Library, Status, Target, Trial, made_at, spelt_as
from colourmatch_gui.spectra.bands import on_bands

# Nearer than this, two curves are one measurement that has been through a file.
SAME_CURVE = 2e-6


class Stage(StrEnum):
    NEW = "new"
    AWAITING_READING = "awaiting a reading"
    PROPOSED = "new recipe proposed"
    IN_THE_LAB = "in the lab"
    AWAITING_CUSTOMER = "awaiting the customer"
    APPROVED = "approved"


class Job(NamedTuple):
    target: Target
    range_id: str
    substrate: str
    stages: tuple[Stage, ...]  # an approved shade may await something too; the chief comes first
    approved: Trial | None
    date: datetime | None  # of the last thing that happened to it
    words: str  # all that a search looks through
    shade: int  # a number that the jobs of one standard share


class Jobs:
    """Those of one range. After an edit, only the jobs that it touched are worked out again."""

    def __init__(self, range_id: str = "") -> None:
        self._range_id, self._jobs = range_id, dict[Target, Job]()
        self._library: Library | None = None

    def of(self, library: Library) -> list[Job]:
        before, known = self._library, self._jobs
        if before is None or before.settings.substrate != library.settings.substrate:
            known = {}
        elif before.trials is not library.trials:
            trials = chain(*changes_between(before.trials, library.trials))
            tried = {each.target_id for each in trials}
            known = {target: job for target, job in known.items() if target.id not in tried}
        self._library = library
        self._jobs = {
            each: known.get(each) or job_of(library, each, self._range_id)
            for each in library.targets
            if not is_batch(each)
        }
        return list(self._jobs.values())


def is_batch(target: Target) -> bool:
    """It names a standard, so it is not a shade itself."""
    return bool(target.reading and target.reading.standard)


def shades_among(jobs: Sequence[Job]) -> int:
    """One standard on two substrates, or with two ranges, is one shade."""
    return len({each.shade for each in jobs})


def job_of(library: Library, target: Target, range_id: str = "") -> Job:
    history, approved = library.history_of(target.id), approved_trial(library, target)
    open_ones = [*in_play(library, target), *library.production_of(target)]
    holds = {
        Stage.APPROVED: approved,
        Stage.AWAITING_CUSTOMER: any(each.status is Status.SUBMITTED for each in open_ones),
        Stage.AWAITING_READING: any(map(awaits_reading, open_ones)),
        Stage.PROPOSED: proposal_stands(library, target),
    }
    stages = tuple(filter(holds.get, holds)) or (Stage.IN_THE_LAB if history else Stage.NEW,)
    dates = [(it.status_at or it.recipe.saved_at).replace(tzinfo=None) for it in history]
    substrate = library.settings.substrate if target.substrate is None else target.substrate
    notes = (f"{it.comment} {it.bulk.name if it.bulk else ''}" for it in history)
    words = " ".join((target.name, target.customer, target.number, substrate, *stages, *notes))
    date = max(dates) if dates else made_at(target.id)
    colour = target.reading.reflectance.tobytes() if target.reading else target.stated
    shade = hash((target.name, colour))
    return Job(target, range_id, substrate, stages, approved, date, words.casefold(), shade)


def awaits_reading(trial: Trial) -> bool:
    return trial.reading is None and trial.status in (Status.OPEN, Status.SUBMITTED)


def searched(jobs: Sequence[Job], text: str = "", stage: Stage | None = None) -> Sequence[Job]:
    """Those that hold every word, in their names, comments or lot numbers."""
    for word in text.casefold().split():
        jobs = [each for each in jobs if word in each.words]
    return [each for each in jobs if stage in each.stages] if stage else jobs


def labs_of(targets: Sequence[Target], profile: Profile) -> Floats:
    """Under the main light, or for a stated colour under its own."""
    labs = np.array([each.stated.lab if each.stated else (0, 0, 0) for each in targets], float)
    curves = on_bands([each.reading for each in targets if each.reading])
    labs = labs.reshape(-1, 3)
    labs[[bool(it.reading) for it in targets]] = to_lab(
        curves, profile.main_light, profile.observer
    )
    return labs


def distances_from(wanted: Target, jobs: Sequence[Job], profile: Profile) -> list[float]:
    labs = labs_of([wanted, *(each.target for each in jobs)], profile)
    return list(delta_e(labs[0], labs[1:], profile.formula).tolist())


def job_for(library: Library, wanted: Target) -> Target | None:
    """The book's own record of a standard that has been read from a file again."""
    on = library.substrate_of(wanted)
    alike = [
        each
        for each in library.targets
        if wanted.name in (each.name, each.reading and each.reading.name)
        and _same_colour(each, wanted)
    ]
    same = [each for each in alike if library.substrate_of(each) == on]
    return next(iter(same or (alike if wanted.substrate is None else ())), None)


def _same_colour(one: Target, other: Target) -> bool:
    if one.reading and other.reading:
        return bool(np.ptp(on_bands([one.reading, other.reading]), axis=0).max() < SAME_CURVE)
    return one.stated == other.stated


def set_details(library: Library, ids: Collection[str], details: dict[str, Any]) -> Library:
    """Their customer or number. A known customer is spelt as before."""
    if "customer" in details:
        known = [each.name for each in library.settings.customers]
        known += dict.fromkeys(each.customer for each in library.targets)
        details = details | {"customer": spelt_as(known, details["customer"])}
    wanted = set(ids)
    changed = [replace(each, **details) for each in library.targets if each.id in wanted]
    return replace(library, targets=with_records(library.targets, changed))
