"""The commands that make and check a library: `train` and `evaluate`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from colourmatch_gui.cli import intake, options, reading
from colourmatch_gui.cli.output import about, print_json, print_table, progress, say
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.options import ReadOptions
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.formats.tables.amounts import split_heading
from colourmatch_gui.library.map_settings import USUAL_MAP, InputForm, MapSettings, Rule
from colourmatch_gui.library.records import Library, Optics, Role, Work
from colourmatch_gui.units import UNKNOWN_UNIT
from colourmatch_gui.words import percent
from colourmatch_gui.workflows.importing.remembered import whole_spectra
from colourmatch_gui.workflows.libraries.listing import Jobs
from colourmatch_gui.workflows.shades.book import shades_among, shades_in
from colourmatch_gui.workflows.shades.past_dips import fill_book
from colourmatch_gui.workflows.shades.targets import add_targets

if TYPE_CHECKING:
    from colourmatch_gui.training.scoreboard import ColourScore
    from colourmatch_gui.workflows.libraries.assembly_summary import Understanding
    from colourmatch_gui.workflows.libraries.trained_library import TrainedLibrary


def add_commands(commands: options.Commands) -> None:
    trainer = options.command(commands, "train", train)
    trainer.add_argument(
        "samples", nargs="+", type=Path, metavar="SAMPLES", help="measurements, and their recipes"
    )
    trainer.add_argument("--out", type=Path, required=True, metavar="LIBRARY")
    trainer.add_argument(
        "--standards", type=Path, metavar="FILE", help="also fill the shade book from the samples"
    )
    trainer.add_argument(
        "--unit",
        type=options.unit,
        help='such as g/kg, "%% owf", %% or parts',
    )
    trainer.add_argument("--optics", **options.one_of(Optics), default=Optics.AUTO)
    trainer.add_argument(
        "--work", choices=[work.name.lower() for work in Work], help="sets the lights and tolerance"
    )
    trainer.add_argument(
        "--backings", type=Path, metavar="FILE", help="the bare white and black grounds"
    )
    trainer.add_argument(
        "--whole-batches", action="store_true", help="keep weights as %% of each recipe's total"
    )
    intake.add_options(trainer)
    trainer.add_argument(
        "--colorant",
        action="append",
        default=[],
        metavar="HEADING",
        help="a column of amounts, although headed like a measurement or an auxiliary",
    )
    reading.add_reading(trainer)
    _add_map_options(trainer)

    evaluator = options.command(commands, "evaluate", evaluate)
    evaluator.add_argument("--folds", type=int, default=5, metavar="K")
    options.add_library(evaluator)
    options.add_output(evaluator)
    _add_map_options(evaluator)


def _add_map_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the CP-ANN")
    group.add_argument("--rule", **options.one_of(Rule))
    group.add_argument("--input-form", dest="form", **options.one_of(InputForm))
    group.add_argument("--map-size", dest="side", type=int, metavar="N", help="neurons a side")
    group.add_argument("--epochs", type=int)
    group.add_argument("--first-rate", type=float, help="for the published rule")
    group.add_argument("--last-rate", type=float)
    group.add_argument("--seed", type=int)


def _map_settings(given: Namespace, settings: MapSettings) -> MapSettings:
    chosen = {field.name: getattr(given, field.name) for field in fields(MapSettings)}
    return replace(settings, **{name: value for name, value in chosen.items() if value is not None})


def train(given: Namespace) -> int:
    """Make a trained library from a table of recipes and spectra."""
    from colourmatch_gui.workflows.libraries.building import save_new
    from colourmatch_gui.workflows.libraries.trained_library import trained_afresh

    library, told = new_library(given)
    status = 0
    if given.standards:
        library, status = _with_book(given, library)
    with about(given.samples[0]):
        modelled = trained_afresh(library, progress)
    kept = save_new(given.out, library, modelled.encoded())
    _describe(modelled)
    say("", told.facts, *told.gaps)
    if given.standards:
        jobs = shades_in(Jobs().of(library))
        approved = sum(each.is_approved for each in jobs)
        print(
            f"Shades: {shades_among(jobs):,}. Trials: {len(library.trials):,}. "
            f"Approved recipes: {approved:,}"
        )
    print(
        f"\nSaved {given.out}"
        + (f"; the library that was there is now {kept.name}" if kept else "")
    )
    return 2 if told.bad_records else status


def _with_book(given: Namespace, library: Library) -> tuple[Library, int]:
    """Also gives the exit status."""
    standards, status = options.read_targets([given.standards], given, library.settings.profile)
    library = add_targets(library, standards)
    filled = fill_book(library)
    known = {each.name for each in library.targets}
    if missing := list(dict.fromkeys(it.name for it in filled.targets if it.name not in known)):
        say(f"Not among the standards, so a dip stands in for each: {', '.join(missing)}")
    return filled, status


def new_library(given: Namespace) -> "tuple[Library, Understanding]":
    """The untrained library that New Library would make, given these options for its answers."""
    from colourmatch_gui.workflows.libraries.assembly import Answers

    named = tuple(split_heading(heading)[0] for heading in given.colorant)
    draft = intake.draft_of(given.samples, replace(reading.read_options(given), colorants=named))
    if given.backings:
        with about(given.backings):
            draft.add_backings(
                whole_spectra(given.backings, ReadOptions(given.scale, given.as_reflectance))
            )
    work = Work[given.work.upper()] if given.work else None
    answers = Answers(
        work,
        given.unit or "",
        colorants=named,
        whole_batches=given.whole_batches,
        optics=given.optics,
    )
    with about(given.samples[0]):
        for name in named:
            if folded(name) not in map(folded, draft.ingredients):
                raise UserError(f"has no column of amounts headed “{name}”")
        assembly, told = intake.assembled(given, draft, answers)
        if given.unit and assembly.unit != given.unit and not given.whole_batches:
            raise UserError(f"gives its amounts in {assembly.unit}, not {given.unit}")
        library = assembly.library(given.out.stem)
    settings = replace(library.settings, cpann=_map_settings(given, USUAL_MAP))
    return replace(library, settings=settings), told


def evaluate(given: Namespace) -> None:
    """Score the models on samples that they have not seen, and name suspect samples."""
    from colourmatch_gui.training.scoreboard import OUTCOMES, scoreboard
    from colourmatch_gui.training.suspects import suspects
    from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
    from colourmatch_gui.workflows.libraries.trust import trust_in

    if not 2 <= given.folds <= 100:
        raise UserError("--folds takes a number from 2 to 100")
    modelled = options.open_library(given)
    library = modelled.library
    settings = replace(library.settings, cpann=_map_settings(given, library.settings.cpann))
    if settings != library.settings or given.folds != 5:
        modelled = trained_afresh(replace(library, settings=settings), progress, given.folds)
    board, doubted = scoreboard(*modelled[1:], settings.profile), suspects(*modelled)
    names = library.colorant_names
    if given.json:
        print_json(
            {
                "library": settings.name,
                "simulated": settings.simulated,
                "folds": given.folds,
                "optics": modelled.trained.models.km.optics,
                "best": modelled.trained.best,
                "formula": settings.profile.formula,
                "colorants": names,
                "models": board.colour,
                "latest": board.latest,
                "dye_sets": board.dye_sets,
                "cpann": asdict(board.cpann) | {"both_right": board.cpann.both_right},
                "combined": board.combined,
                "trust": trust_in(modelled, settings.profile)._asdict(),
                "suspects": [{"name": each.name, "reason": each.reason} for each in doubted],
            }
        )
        return
    _describe(modelled)
    if board.cpann.both_right is not None:
        print("\nThe CP-ANN on held-out pairs")
        total = board.cpann.outcomes.sum()
        print_table(
            ["Outcome", "Samples", "Share"],
            [
                [name, count, percent(count / total)]
                for name, count in zip(OUTCOMES, board.cpann.outcomes.tolist(), strict=True)
            ],
        )
        print("\nWhere one was right: each colorant, what it was taken for, and its correlation")
        rows = zip(
            names, board.cpann.confusion.tolist(), board.cpann.correlations.tolist(), strict=True
        )
        print_table(
            ["", "", *map(str, range(1, len(names) + 1)), "r"],
            [[at, name, *row, r] for at, (name, row, r) in enumerate(rows, 1)],
        )
    print(f"\nSuspect samples: {len(doubted) or 'none'}")
    for suspect in doubted:
        say(f"  {suspect.name}: {suspect.reason}")


def _describe(modelled: "TrainedLibrary") -> None:
    from colourmatch_gui.models.training_set import constant_total
    from colourmatch_gui.training.scoreboard import scoreboard
    from colourmatch_gui.workflows.libraries.trust import trust_in

    library, samples, trained = modelled
    settings = library.settings
    counted = "Simulated samples" if settings.simulated else "Samples"
    print(f"{settings.name}. {counted}: {len(library.samples):,}")
    print(
        f"Work: {settings.work.lower()}. Optics: {trained.models.km.optics}. Best model: "
        f"{trained.best.label}."
    )
    print(
        "Unit: not stated (--unit names it)"
        if settings.unit == UNKNOWN_UNIT
        else f"Unit: {settings.unit}"
    )
    for role in Role:
        listed = [
            f"{each.name} (up to {each.maximum:g})" if role is Role.COLOUR else each.name
            for each in library.colorants
            if each.role is role
        ]
        if listed:
            say(f"{role.capitalize()}{'s' * (len(listed) > 1)}: {', '.join(listed)}")
    if total := constant_total(samples.amounts):
        print(f"Recipes total {total:g}")
    trust = trust_in(modelled, settings.profile)
    say(f"\n{trust.headline}. {trust.evidence}", *trust.cautions)
    board = scoreboard(samples, trained, settings.profile)
    if not board.colour:
        print("Too few samples to hold any out, so there is no score.")
        return
    print(f"\nOn {board.colour[0].readings:,} held-out readings, {settings.profile.summary}")
    _print_scores(board.colour)
    if board.latest:
        print(f"\n{board.latest.in_words}")
        _print_scores(board.latest.models)
    if board.dye_sets:
        print(f"\n{board.dye_sets.in_words}")
    if board.combined:
        print(
            f"Both colorants right: CP-ANN {percent(board.cpann.both_right)}, "
            f"combined {percent(board.combined.both_right)}"
        )


def _print_scores(scores: "list[ColourScore]") -> None:
    rows = [
        [
            score.model.label,
            score.mean,
            score.median,
            score.percentile_90,
            percent(score.within_tolerance),
            score.mixtures_mean,
        ]
        for score in scores
    ]
    print_table(["Model", "Mean", "Median", "9 in 10 under", "In tolerance", "Mixtures"], rows)
