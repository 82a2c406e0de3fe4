"""What goes to the customer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.approval import approved_trial, in_play
from colourmatch_gui.library.lists import find, with_ids
from colourmatch_gui.library.records import Lab, Library, Status, Target, Trial
from colourmatch_gui.workflows.quality.comparison import Comparison
from colourmatch_gui.workflows.shades.book import jobs_called
from colourmatch_gui.workflows.shades.trials import mark, verdict_on


class Submitted(NamedTuple):
    target: Target
    trial: Trial
    comparison: Comparison


def to_submit(library: Library, trials: Sequence[Trial]) -> list[Submitted]:
    submitted = [
        Submitted(target, trial, found)
        for trial in trials
        if (target := find(library.targets, trial.target_id))
        if (found := verdict_on(library, target, trial))
    ]
    if not submitted:
        raise UserError("There is no measured trial to report on")
    return submitted


def latest_measured(library: Library, targets: Sequence[Target]) -> list[Trial]:
    """For each, the latest trial that is still in play, or else the approved one."""
    found = []
    for target in targets:
        trials = filter(None, (approved_trial(library, target), *in_play(library, target)))
        found += [it for it in trials if it.reading and it.status is not Status.REJECTED][-1:]
    return found


def trial_to_report(library: Library, name: str, substrate: str | None = None) -> Trial:
    """Of the one job with that name or colour number that has any."""
    found = latest_measured(library, jobs_called(library, name, substrate))
    if not found:
        raise UserError(f"No shade called “{name}” has a measured trial to report on")
    if found[1:]:
        substrates = ", ".join(each.substrate or "no substrate" for each in found)
        raise UserError(f"{len(found)} shades are called “{name}”, on {substrates}")
    return found[0]


def sent(library: Library, lab: Lab, trials: Sequence[Trial]) -> Library:
    """Keeps the letterhead, and marks as submitted those of the trials that are still open."""
    if lab != library.settings.lab:
        library = replace(library, settings=replace(library.settings, lab=lab))
    saved = with_ids(library.trials, (each.id for each in trials))
    ids = [it.id for it in saved if it.status is Status.OPEN]
    return mark(library, ids, Status.SUBMITTED, datetime.now(), None)
