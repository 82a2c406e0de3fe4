"""The commands of the shade book: `shades`, `replace`, `repeat`, `report` and `ranges`."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colourmatch_gui.cli import options
from colourmatch_gui.cli.output import print_json, print_table, progress, say
from colourmatch_gui.cli.weighing import (
    add_bath,
    add_bench,
    chosen_bench,
    json_of_sheet,
    print_doses,
)
from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.amounts import named_amounts, recipe_in_words
from colourmatch_gui.library.approval import approved_among
from colourmatch_gui.library.jobs import Job
from colourmatch_gui.library.records import Bulk, Lab, Library, Trial
from colourmatch_gui.library.teaching import trial_name
from colourmatch_gui.words import percent
from colourmatch_gui.workflows.libraries.listing import Jobs
from colourmatch_gui.workflows.libraries.ranges import (
    bring_in_ranges,
    held_in_words,
    open_range,
    remove_range,
)
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades.book import searched, shades_in, substrate_of

if TYPE_CHECKING:
    from colourmatch_gui.workflows.shades.replacing import Replacement


def add_commands(commands: options.Commands) -> None:
    lister = options.command(commands, "shades", shades)
    lister.add_argument("--search", default="", metavar="TEXT", help="words that each must hold")
    lister.add_argument("--library", type=Path, metavar="FILE", help="default: the simulated demo")
    lister.add_argument("--range", metavar="NAME", help="default: every dye range")
    options.add_output(lister)

    replacer = options.command(commands, "replace", replace)
    replacer.add_argument("colorant", metavar="COLORANT")
    options.add_library(replacer)
    options.add_output(replacer)

    repeater = options.command(commands, "repeat", repeat)
    repeater.add_argument("shade", metavar="SHADE", help="its name or its colour number")
    options.add_own_library(repeater)
    repeater.add_argument("--substrate", metavar="NAME", help="if it is approved on several")
    repeater.add_argument("--lot", metavar="NUMBER", help="default: the next")
    repeater.add_argument("--machine", default="", metavar="NAME")
    repeater.add_argument("--factor", type=options.positive, default=1.0, help="from lab to bulk")
    add_bench(repeater, "of goods, paste or ink, such as 250kg")
    add_bath(repeater)
    options.add_output(repeater, "the sheet", (".pdf",))

    reporter = options.command(commands, "report", report)
    reporter.add_argument("shades", nargs="+", metavar="SHADE", help="its name or colour number")
    options.add_own_library(reporter)
    reporter.add_argument("--substrate", metavar="NAME", help="if it has jobs on several")
    reporter.add_argument("--order", default="", metavar="TEXT", help="the customer's reference")
    reporter.add_argument("--lab", metavar="NAME", help="default: the name last used")
    reporter.add_argument("--draft", action="store_true", help="mark nothing as submitted")
    reporter.add_argument("--out", type=Path, required=True, metavar="FILE", help="as .pdf")
    reporter.set_defaults(suffixes=(".pdf",))

    ranger = options.command(commands, "ranges", ranges)
    ranger.add_argument("--library", type=Path, required=True, metavar="FILE")
    ranger.add_argument("--add", type=Path, metavar="LIBRARY", help="bring it in, with its shades")
    ranger.add_argument("--remove", metavar="NAME", help="move it to a file among the backups")


def shades(given: Namespace) -> None:
    """List the shade book, with each approved recipe."""
    from colourmatch_gui.workflows.libraries.demo import demo_library
    from colourmatch_gui.workflows.shades.trials import recipe_of

    if given.library is None:
        books = {"": demo_library()}
    elif given.range:
        workspace = open_range(given.library, given.range)
        books = {workspace.range_id: workspace.library}
    else:
        books = {it: Workspace(given.library, it).library for it in store.ranges_in(given.library)}
    libraries = books.values()
    jobs = [job for key, it in books.items() for job in _found(it, key, given.search)]
    if given.json:
        print_json([_json_of_job(*each) for each in jobs])
        return
    rows = [
        [
            *(job.name, job.customer, job.number, substrate_of(library, job)),
            *[library.settings.name] * (len(libraries) > 1),
            job.stages[0],
            f"v{approved.version}: {recipe_of(library, approved)}" if approved else "",
        ]
        for library, job, approved in jobs
    ]
    header = ["Name", "Customer", "Number", "Substrate", *["Range"] * (len(libraries) > 1)]
    if any(each.settings.simulated for each in libraries):
        print("Simulated data")
    print_table([*header, "Status", "Approved recipe"], rows)


def _found(library: Library, range_id: str, text: str) -> list[tuple[Library, Job, Trial | None]]:
    """Each job that holds the words, with its approved trial."""
    shades = shades_in(Jobs(range_id).of(library))
    jobs = searched(shades, text, None, library.settings.substrate, library.colorants)
    ids = [each.id for each in jobs if each.is_approved]
    approved = dict(zip(ids, map(approved_among, library.histories_of(ids)), strict=True))
    return [(library, each, approved.get(each.id)) for each in jobs]


def _json_of_job(library: Library, job: Job, trial: Trial | None) -> dict[str, Any]:
    names = {each.id: each.name for each in library.colorants}
    approved = trial and {
        "amounts": {names.get(key, key): it for key, it in trial.recipe.amounts.items()},
        "version": trial.version,
        "trial": trial.number,
    }
    return {
        "name": job.name,
        "customer": job.customer or None,
        "number": job.number or None,
        "substrate": substrate_of(library, job) or None,
        "range": library.settings.name,
        "simulated": library.settings.simulated,
        "status": job.stages[0],
        "approved": approved,
    }


def replace(given: Namespace) -> None:
    """Propose a recipe without this colorant for each approved one that has it. Saves nothing."""
    from colourmatch_gui.cli.match_output import json_of_recipe
    from colourmatch_gui.workflows.importing.recipe_tables import colorant_named
    from colourmatch_gui.workflows.shades.exports import heading_for
    from colourmatch_gui.workflows.shades.replacing import replacements, shades_using

    matcher = options.open_library(given).matcher()
    library, found = matcher.library, list["Replacement"]()
    dye = colorant_named(library, given.colorant)
    targets = shades_using(library, dye.id)

    def hear(replacement: "Replacement") -> None:
        found.append(replacement)
        progress(len(found) / len(targets))

    replacements(matcher, library, targets, hear, dye.id)
    options.confirm_library(given)
    if given.json:
        print_json(
            [
                {
                    "name": each.name,
                    "old": {"amounts": named_amounts(library, each.old)},
                    "new": each.new and json_of_recipe(matcher, each.new),
                    "cost_change": each.cost_change,
                    "notes": each.notes,
                }
                for each in found
            ]
        )
        return
    say(f"Approved recipes with {dye.name}: {len(found)}. {heading_for(matcher)}".strip())
    for each in found:
        say(f"\n{each.name}", f"  Approved: {recipe_in_words(library, each.old)}")
        if new := each.new:
            cost = "" if each.cost_change is None else f", cost {each.cost_change:+.0%}"
            figures = f"ΔE up to {new.differences.max():.2f}, pass {percent(new.chance)}{cost}"
            say(f"  New:      {recipe_in_words(library, new.amounts)} ({figures})")
        say(f"  {' '.join(each.notes)}")
    if cannot := [each.name for each in found if not each.new]:
        say(f"\nCannot be made without {dye.name}: {', '.join(cannot)}")


def repeat(given: Namespace) -> None:
    """Weigh a shade's approved recipe for a repeat order, and keep it as a production lot."""
    from colourmatch_gui.workflows.libraries.trained_library import models_for
    from colourmatch_gui.workflows.shades import production
    from colourmatch_gui.workflows.shades.exports import note_for
    from colourmatch_gui.workflows.shades.sheets import keep_sheet, kind_of_batch
    from colourmatch_gui.workflows.shades.trials import as_weighed

    if given.batch is None:
        raise UserError("Give the size of the order, as in --batch 250kg")
    workspace = open_range(given.library, given.range)
    library = workspace.library
    target = production.approved_shade(library, given.shade, given.substrate)
    matcher = models_for(workspace, progress).matcher().for_target(target)
    bench = production.floor_bench(matcher, library, target)
    amounts = as_weighed(library, production.approved_or_refuse(library, target))
    bench = chosen_bench(given, library, kind_of_batch(matcher), bench, amounts)
    lot = Bulk(given.lot or production.next_lot_name(library, target), given.machine, given.factor)
    sheet = production.repeat_order(matcher, library, target, bench, lot)
    workspace.edit("", partial(keep_sheet, target=target, sheet=sheet), target.id)
    if given.out:
        from colourmatch_gui.reports.weigh_sheet import weigh_sheets

        weigh_sheets(library, [sheet]).save(given.out)
    if given.json:
        print_json(json_of_sheet(library, sheet, "delta_e") | {"lot": lot.name})
        return
    about = sheet.title, sheet.source, sheet.weighing.batch, note_for(library)
    say(". ".join(filter(None, about)) + f". {sheet.made_with.in_words}".rstrip())
    print_doses(sheet.weighing, (*sheet.weighing.cautions, *sheet.weighing.notes))


def report(given: Namespace) -> None:
    """Write the customer's report on each shade's latest measured trial, and mark it submitted."""
    from colourmatch_gui.reports.customer_report import customer_report
    from colourmatch_gui.workflows.shades import submission

    workspace = open_range(given.library, given.range)
    library, lab = workspace.library, workspace.library.settings.lab
    trials = [submission.trial_to_report(library, it, given.substrate) for it in given.shades]
    lab = lab if given.lab is None else Lab(given.lab.strip(), lab.logo)
    submitted = submission.to_submit(library, list(dict.fromkeys(trials)))
    customer_report(library, lab, given.order, submitted).save(given.out)
    if not given.draft:
        workspace.edit("", partial(submission.sent, lab=lab, trials=trials))
    say(*(f"{trial_name(it.target, it.trial)}: {it.comparison.verdict}" for it in submitted))


def ranges(given: Namespace) -> None:
    """List a library's dye ranges, bring in another library as one, or remove one."""
    if given.remove:
        leaving = open_range(given.library, given.remove)
        held, kept = held_in_words(leaving), remove_range(given.library, leaving.range_id)
        say(f"Removed {leaving.library.settings.name}, with its {held}. It is now {kept}")
    if given.add:
        bring_in_ranges(Workspace(given.library), given.add)
    say(*store.ranges_in(given.library).values())
