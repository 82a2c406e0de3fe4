"""Approved recipes: which one stands, and the lock that every edit must pass."""

import math
from datetime import datetime

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.lists import changes_between, find, with_ids
from colourmatch_gui.library.records import Library, Status, Target, Trial
from colourmatch_gui.library.teaching import trial_name
from colourmatch_gui.units import factor_between


def approved_trial(library: Library, target: Target) -> Trial | None:
    return approved_among(library.history_of(target.id))


def approved_among(history: list[Trial]) -> Trial | None:
    """The latest version that has not been withdrawn."""
    standing = (it for it in history if it.status is Status.APPROVED and not it.bulk)
    return max(standing, key=lambda it: it.version, default=None)


def proposal_stands(library: Library, target: Target) -> bool:
    """Whether a recipe has been chosen since the last approval."""
    approved, chosen = approved_trial(library, target), target.chosen
    return bool(approved and chosen and chosen.saved_at > _approved_at(approved))


def in_play(library: Library, target: Target) -> list[Trial]:
    """Its lab trials, less those that an approval has settled."""
    trials, approved = library.trials_of(target), approved_trial(library, target)
    return [it for it in trials if not approved or it.recipe.saved_at > _approved_at(approved)]


def _approved_at(trial: Trial) -> datetime:
    """The date of an approval is typed, so it may be set before the trial was weighed."""
    return max(trial.recipe.saved_at, trial.status_at or datetime.min)


def check_lock(before: Library, after: Library) -> None:
    """Raises UserError if the edit between the two would alter an approved recipe or lose it.

    It may go to the bin with its shade, and may be withdrawn by marking it rejected.
    """
    changed, gone = changes_between(before.trials, after.trials)
    lost = {it.id: it.name for it in changes_between(before.colorants, after.colorants)[1]}

    def refuse(trial: Trial, why: str) -> None:
        if target := find(after.targets, trial.target_id):
            raise UserError(f"{trial_name(target, trial)} was approved, so {why}")

    factor = factor_between(before.settings.unit, after.settings.unit) or 1
    now = {each.id: each for each in changed}
    for old in with_ids(before.trials, now):
        if old.version and not _is_kept(old, now[old.id], factor):
            refuse(old, "it cannot be changed. Approve another trial as a new version")
    kept = {it.id for it in with_ids(after.targets, (each.target_id for each in gone))}
    for old in gone:
        if old.version and old.target_id in kept:
            refuse(old, "it is kept for as long as its shade is")
    for trial in after.trials if lost else ():
        for key in lost.keys() & trial.recipe.amounts if trial.version else ():
            refuse(trial, f"its {lost[key]} cannot be deleted. Mark that as not available instead")


def _is_kept(old: Trial, new: Trial, factor: float) -> bool:
    """One that was approved by eye may still be given its reading."""

    def making(trial: Trial) -> object:
        made_with = trial.bench, trial.added, trial.lots, trial.lot_numbers, trial.substrate
        return trial.target_id, trial.version, trial.recipe.amounts.keys(), *made_with

    amounts = new.recipe.amounts
    return (
        making(old) == making(new)
        and all(math.isclose(it * factor, amounts[key]) for key, it in old.recipe.amounts.items())
        and (old.reading is None or old.reading is new.reading)
        and old.terms in (None, new.terms)
        and new.status in (Status.APPROVED, Status.REJECTED)
    )
