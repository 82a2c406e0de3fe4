"""Bringing back what was deleted."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.library.lists import put_back, with_ids, without_records
from colourmatch_gui.library.records import Deleted, Library, Trial
from colourmatch_gui.words import plural
from colourmatch_gui.workflows.libraries.editing import change_unit, with_samples

_MOST_NAMED = 3


def count_trials(trials: Sequence[Trial]) -> dict[str, int]:
    lots = sum(bool(each.bulk) for each in trials)
    return {"trial": len(trials) - lots, "production lot": lots}


def counts_in_words(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {plural(count, kind)}" for kind, count in counts.items() if count)


def contents_in_words(library: Library, deleted: Deleted) -> str:
    """Such as "2 shades, 5 trials: Navy, Moss"."""
    lists = {"shade": deleted.targets, "colorant": deleted.colorants, "sample": deleted.samples}
    counts = {kind: len(records) for kind, records in lists.items()} | count_trials(deleted.trials)
    owners = with_ids(library.targets, (trial.target_id for trial in deleted.trials))
    names = [it.name for it in deleted.targets or deleted.colorants or deleted.samples or owners]
    named = ", ".join(names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)
    counted = counts_in_words(counts)
    return f"{counted}: {named}" if named else counted


def bring_back(library: Library, ids: Collection[str]) -> Library:
    """The latest deletion first, so that a shade is back before a trial that went earlier."""
    for deleted in reversed([each for each in library.bin if each.id in ids]):
        library = _with_deleted(library, deleted)
    return empty_bin(library, ids)


def empty_bin(library: Library, ids: Collection[str]) -> Library:
    return replace(library, bin=without_records(library.bin, ids))


def _with_deleted(library: Library, deleted: Deleted) -> Library:
    settings = replace(library.settings, unit=deleted.unit)
    then = Library(
        settings, deleted.colorants, deleted.samples, (), deleted.targets, deleted.trials
    )
    back = change_unit(then, library.settings.unit)
    for colorant in back.colorants:
        if folded(colorant.name) in map(folded, library.colorant_names):
            raise UserError(f"There is another “{colorant.name}” now; rename that first")
    colorants = put_back(library.colorants, back.colorants)
    known = {each.id for each in colorants}
    targets = put_back(
        library.targets,
        tuple(
            replace(it, chosen=None) if it.chosen and it.chosen.amounts.keys() - known else it
            for it in back.targets
        ),
    )
    tried = {each.target_id for each in back.trials}
    if len(with_ids(targets, tried)) < len(tried):
        raise UserError("Bring back the shade that these trials belong to first")
    needed = [it.amounts for it in back.samples]
    needed += [it.recipe.amounts for it in back.trials if it.version]
    if set().union(*needed) - known:
        raise UserError("Bring back the colorant that these were made with first")
    trials = put_back(library.trials, back.trials)
    library = replace(library, colorants=colorants, targets=targets, trials=trials)
    return with_samples(library, put_back(library.samples, back.samples))
