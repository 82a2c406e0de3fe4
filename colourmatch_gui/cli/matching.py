"""The commands that use a library's models: `predict`, `match` and `correct`."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from colourmatch_gui.cli import options, reading
from colourmatch_gui.cli.matcher_options import add_models, add_steering, chosen_matcher, for_job
from colourmatch_gui.cli.measurements import show_curves
from colourmatch_gui.cli.output import about, json_of, progress
from colourmatch_gui.cli.weighing import add_bench, chosen_bench
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.write import SPECTRA_SUFFIXES, TABLE_SUFFIXES
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Library, Steering, Target
from colourmatch_gui.workflows.shades.book import job_for

if TYPE_CHECKING:
    from colourmatch_gui.cli.match_output import Report
    from colourmatch_gui.matching.correction import Corrector
    from colourmatch_gui.matching.matcher import Matcher

Item = TypeVar("Item")


def add_commands(commands: options.Commands) -> None:
    predictor = options.command(commands, "predict", predict)
    predictor.add_argument("recipes", type=Path, metavar="RECIPES")
    options.add_output(predictor, "the curves", SPECTRA_SUFFIXES)
    matcher = options.command(commands, "match", match)
    matcher.add_argument("targets", nargs="+", type=Path, metavar="TARGETS")
    matcher.add_argument(
        "--leftover", type=Path, metavar="TABLE", help="use as much of these recipes as will pass"
    )
    corrector = options.command(commands, "correct", correct)
    corrector.add_argument("targets", type=Path, metavar="TARGETS")
    corrector.add_argument("trials", type=Path, metavar="TRIALS")
    add_bench(corrector, "give additions to this much paste, ink, liquor, resin or dyed goods")
    corrector.add_argument("--vessel", metavar="SIZE", help="the most that the batch may grow to")
    for parser in (predictor, matcher, corrector):
        add_models(parser)
        reading.add_reading(parser)
    for parser in (matcher, corrector):
        options.add_output(parser, "the best recipes", TABLE_SUFFIXES)
        add_steering(parser)


def predict(given: Namespace) -> None:
    """Give the curve and colour of each recipe in a table."""
    from colourmatch_gui.workflows.shades.exports import heading_for, write_predictions
    from colourmatch_gui.workflows.shades.predictions import predict_table

    matcher = chosen_matcher(given)
    table = reading.recipes_in(given.recipes, given, matcher.library)
    with about(given.recipes):
        predictions = predict_table(matcher, table, bounds=given.json)
    options.confirm_library(given)
    if given.out:
        write_predictions(given.out, matcher, predictions)
    show_curves(
        given,
        [each.reading for each in predictions],
        matcher.library.settings.profile,
        heading_for(matcher),
        columns={"caution": [" ".join(each.cautions) or None for each in predictions]},
        keys=[
            {"caution": each.beyond_the_samples or None, "notes": each.cautions}
            | {"delta_e_90": each.likely_worst}
            | json_of(each.made_with)
            for each in predictions
        ],
    )


def match(given: Namespace) -> int:
    """Name the likely dyes and find recipes for each target."""
    from colourmatch_gui.cli.match_output import show_matches
    from colourmatch_gui.workflows.shades.standing import for_another_process

    matcher = chosen_matcher(given)
    targets, status = options.read_targets(given.targets, given, matcher.library.settings.profile)
    if given.leftover:
        from colourmatch_gui.workflows.shades.leftovers import buckets_in

        with about(given.leftover):
            buckets = buckets_in(matcher, given.leftover, reading.read_options(given))
        matcher = replace(matcher, buckets=tuple(buckets))
    jobs = [(_job_in_book(given, matcher.library, each), each) for each in targets]
    lean = for_another_process(matcher, matcher.library, [job for job, _ in jobs if job])[0]
    lean = replace(lean, solves_dye_sets=given.json)
    asked = Namespace(opacity=given.opacity, film=given.film, json=given.json)
    reports = _on_every_core(partial(_matched, asked, lean, targets), jobs)
    options.confirm_library(given)
    show_matches(given, matcher, reports)
    return status


def _matched(
    given: Namespace, matcher: "Matcher", targets: list[Target], pair: tuple[Target | None, Target]
) -> "Report":
    from colourmatch_gui.cli.match_output import Report, outcome_of

    job, target = pair
    own = for_job(given, matcher, job or target, targets)
    return Report.of(outcome_of(own, job or target, None, bool(job)), matcher, given.json)


def _on_every_core(work: Callable[[Item], "Report"], items: Sequence[Item]) -> list["Report"]:
    from colourmatch_gui.workflows.subprocess_work import share_out

    reports: dict[int, Report] = {}

    def hear(at: int, report: "Report") -> None:
        reports[at] = report
        progress(len(reports) / len(items))

    share_out(work, items, hear, here=True)
    return [reports[at] for at in range(len(items))]


def _job_in_book(given: Namespace, library: Library, target: Target) -> Target | None:
    """Limits on the recipe ask for a new one, and terms that are given outrank the customer's."""
    steered = given.leftover or given.opacity or given.film
    if not given.workspace or steered or library.settings.steering != Steering():
        return None
    job = job_for(library, target)
    # Like the library's limits, the job's own are the window's. Its film weight is a fact of it.
    if job and job.steering:
        job = replace(job, steering=Steering(film=job.steering.film))
    if job and library.settings.profile != given.workspace.library.settings.profile:
        return replace(job, customer="")
    return job


def correct(given: Namespace) -> int:
    """Give the next recipe for each target, from its measured trials."""
    from colourmatch_gui.cli.match_output import show_matches
    from colourmatch_gui.weighing.additions import addition_kind
    from colourmatch_gui.weighing.batches import batch_size
    from colourmatch_gui.workflows.importing.recipe_tables import amounts_in, trials_by_target
    from colourmatch_gui.workflows.shades.recording import corrector_from
    from colourmatch_gui.workflows.shades.standing import for_another_process

    matcher, bench = chosen_matcher(given), None
    library, vessel = matcher.library, None
    if given.vessel and given.batch is None:
        raise UserError("--vessel needs --batch, to say how much is in it now")
    if given.batch is not None:
        with about(given.library):
            kind = addition_kind(library, matcher.measured_space.total)
        bench = chosen_bench(given, library, kind, library.settings.bench)
        vessel = batch_size(given.vessel, kind) if given.vessel else None
    targets, status = options.read_targets([given.targets], given, library.settings.profile)
    table = reading.recipes_in(given.trials, given, library)
    lean = for_another_process(matcher, library, [])[0]
    with about(given.trials):
        amounts = amounts_in(matcher, table)
        trials = trials_by_target(targets, table, given.backing)
        correctors = [
            corrector_from(
                for_job(given, lean, target, targets),
                target,
                amounts[rows],
                [table.readings[at] for at in rows],
            )
            for target, rows in trials.items()
        ]
    work = partial(_corrected, lean, bench, vessel, given.json)
    reports = _on_every_core(work, list(zip(correctors, trials, strict=True)))
    options.confirm_library(given)
    show_matches(given, matcher, reports)
    return status


def _corrected(
    usual: "Matcher",
    bench: Bench | None,
    vessel: float | None,
    as_json: bool,
    job: tuple["Corrector", Target],
) -> "Report":
    from colourmatch_gui.cli.match_output import Report, outcome_of

    return Report.of(outcome_of(*job, bench, vessel=vessel), usual, as_json)
