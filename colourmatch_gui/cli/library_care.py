"""The commands that look after a library, such as `add`, `lot` and `export`."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from colourmatch_gui.cli import intake, options, reading
from colourmatch_gui.cli.output import about, complain, progress, say
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Library
from colourmatch_gui.words import plural
from colourmatch_gui.workflows.libraries.ranges import open_range
from colourmatch_gui.workflows.libraries.workspace import Workspace

if TYPE_CHECKING:
    from colourmatch_gui.formats.recipe_table import RecipeTable
    from colourmatch_gui.matching.matcher import Matcher
    from colourmatch_gui.workflows.importing.draft import Draft


def add_commands(commands: options.Commands) -> None:
    adder = _with_prints(options.command(commands, "add", add))
    adder.add_argument(
        "--original-lots", action="store_true", help="made with the library's lots, not today's"
    )
    adder.add_argument("--new-colorants", action="store_true", help="allow names it does not know")
    intake.add_options(adder)
    marker = options.command(commands, "mark", mark)
    marker.add_argument("kind", choices=("simulated", "measured"))
    options.add_own_library(marker)
    describer = options.command(commands, "colorants", colorants)
    describer.add_argument("table", type=Path, metavar="TABLE")
    options.add_own_library(describer)
    _with_prints(options.command(commands, "lot", lot)).add_argument(
        "--substrate",
        metavar="NAME",
        help='that it was made on, if the file does not say; "" for the unnamed one',
    )
    _with_prints(options.command(commands, "substrate", substrate)).add_argument(
        "--name", required=True
    )
    exporter = options.command(commands, "export", export)
    options.add_own_library(exporter)
    exporter.add_argument("--out", type=Path, required=True, dest="folder")


def _with_prints(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="measurements, and their recipes"
    )
    options.add_own_library(parser)
    reading.add_reading(parser)
    return parser


def _draft(given: Namespace, library: Library) -> "Draft":
    """Where the window would ask, this refuses."""
    draft = intake.draft_of(given.files, reading.read_options(given, library))
    for entry in draft.entries:
        if entry.recipe is None and not entry.is_backing:
            name = entry.reading.name
            raise UserError(f"“{name}”: it has no recipe; give it one in a table, by name")
    return draft


def add(given: Namespace) -> int:
    """Add samples to a library. It learns from them when next used."""
    from colourmatch_gui.workflows.libraries.assembly import Answers
    from colourmatch_gui.workflows.libraries.assembly_summary import newcomers
    from colourmatch_gui.workflows.libraries.editing import add_samples

    workspace = open_range(given.library, given.range)
    draft, held = _draft(given, workspace.library), workspace.library.samples
    with about(given.files[0]):
        answers = Answers(workspace.library.settings.work)
        assembly, told = intake.assembled(given, draft, answers, workspace.library)
        if (names := newcomers(assembly)) and not given.new_colorants:
            raise UserError(f"the library has no {' or '.join(names)}; --new-colorants adds it")
    workspace.edit("", partial(add_samples, assembly=assembly, todays_lots=not given.original_lots))
    print(f"Added {len(workspace.library.samples) - len(held):,} to {len(held):,} samples")
    for caution in told.gaps:
        say(caution)
    return 2 if told.bad_records else 0


def mark(given: Namespace) -> None:
    """Mark a library's samples as simulated, or as measured."""
    from colourmatch_gui.workflows.libraries.editing import change_settings

    open_range(given.library, given.range).edit(
        "", partial(change_settings, simulated=given.kind == "simulated")
    )
    print(f"{given.library.name} is marked as {given.kind}")


def colorants(given: Namespace) -> None:
    """Set colorants' prices, groups, codes, suppliers and fastness grades from a table."""
    from colourmatch_gui.formats.properties import read_properties
    from colourmatch_gui.workflows.libraries.properties import set_properties

    rows, unused = read_properties(given.table)
    workspace = open_range(given.library, given.range)
    with about(given.table):
        workspace.edit("", partial(set_properties, rows=rows))
    if unused:
        complain(f"{given.table.name}: not used (no such property): {', '.join(unused)}")
    count = sum(bool(row.cells) for row in rows)
    say(f"Set the properties of {count:,} {plural(count, 'colorant')}")


def _checked_prints(given: Namespace) -> tuple[Workspace, "Matcher", "RecipeTable"]:
    """The library, its models, and the prints that were given, in its terms."""
    from colourmatch_gui.workflows.libraries.lots_and_substrates import prints_for
    from colourmatch_gui.workflows.libraries.trained_library import models_for

    workspace = open_range(given.library, given.range)
    matcher = models_for(workspace, progress).matcher()
    draft = _draft(given, matcher.library)
    reading.tell(draft.remarks)
    with about(given.files[0]):
        return workspace, matcher, prints_for(matcher.library, draft)


def lot(given: Namespace) -> None:
    """Learn a new dye lot's strength and hue from a sample of it alone, and put it in use."""
    from colourmatch_gui.workflows.libraries.lots_and_substrates import (
        WhichSubstrate,
        assess_lot,
        use_lot,
    )

    workspace, matcher, prints = _checked_prints(given)
    with about(given.files[0]):
        try:
            found = assess_lot(matcher, prints, given.substrate)
        except WhichSubstrate as error:
            raise UserError(f"{error}, with --substrate; the library has several") from error
    workspace.edit("", partial(use_lot, lot=found))
    say(found.in_words)


def substrate(given: Namespace) -> None:
    """Add a substrate from its blank and a few check samples, and put it in use."""
    from colourmatch_gui.workflows.libraries.lots_and_substrates import add_substrate, samples_of

    workspace, matcher, prints = _checked_prints(given)
    with about(given.files[0]):
        samples = samples_of(matcher, prints)
    workspace.edit("", partial(add_substrate, name=given.name, samples=samples))
    dyed = sum(bool(each.amounts) for each in samples)
    blank = "its blank and " * (dyed < len(samples))
    made = plural(dyed, matcher.library.settings.work.specimen)
    say(f"Now matching on {given.name.strip()}, from {blank}{dyed} check {made}")


def export(given: Namespace) -> None:
    """Write everything in a library as CSV tables."""
    from colourmatch_gui.workflows.libraries.archive import export_tables

    print(*export_tables(open_range(given.library, given.range).library, given.folder), sep="\n")
