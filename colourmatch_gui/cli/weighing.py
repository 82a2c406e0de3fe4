"""`weigh`, and the bench and sheets that it shares with `correct`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colourmatch_gui.arrays import Floats
from colourmatch_gui.cli import options, reading
from colourmatch_gui.cli.matcher_options import add_models, chosen_matcher
from colourmatch_gui.cli.output import about, json_of, print_json, say
from colourmatch_gui.colorimetry.profile import light_key, light_label
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.tables.amounts import amount_in
from colourmatch_gui.library.amounts import named_amounts
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Library
from colourmatch_gui.units import unit_named, with_unit

if TYPE_CHECKING:
    from colourmatch_gui.weighing.batches import BatchKind
    from colourmatch_gui.weighing.doses import Weighing
    from colourmatch_gui.workflows.shades.sheets import Sheet


def add_commands(commands: options.Commands) -> None:
    parser = options.command(commands, "weigh", weigh)
    parser.add_argument("recipes", type=Path, metavar="RECIPES")
    add_bench(parser, "of paste, ink, goods or liquor, such as 500g, 2kg or 5L")
    add_bath(parser)
    options.add_output(parser, "a sheet for each recipe", (".pdf",))
    add_models(parser)
    reading.add_reading(parser)


def add_bath(parser: ArgumentParser) -> None:
    parser.add_argument("--process", metavar="NAME", help="gives the liquor ratio and auxiliaries")
    parser.add_argument("--liquor-ratio", type=options.positive, metavar="N", help="10 for 1:10")
    parser.add_argument("--auxiliary", action="append", metavar="NAME=AMOUNT", help="Salt=40g/L")
    parser.add_argument(
        "--allow-for-auxiliaries",
        action=BooleanOptionalAction,
        help="make the mix stronger by as much as they dilute it",
    )


def add_bench(parser: ArgumentParser, batch_help: str) -> None:
    group = parser.add_argument_group("the bench; by default, as the library was last weighed")
    group.add_argument("--batch", metavar="SIZE", help=batch_help)
    group.add_argument(
        "--balance", type=options.positive, metavar="GRAMS", help="its step, such as 0.01"
    )
    group.add_argument("--pipette", type=options.positive, metavar="ML", help="its step")
    group.add_argument("--stock", action="append", metavar="DYE=G_PER_L")
    group.add_argument("--no-dilution", action="store_true", help="weigh small amounts neat")
    parser.set_defaults(process=None, liquor_ratio=None, auxiliary=None, allow_for_auxiliaries=None)


def weigh(given: Namespace) -> None:
    """Give the quantities to weigh for each recipe in a table."""
    from colourmatch_gui.weighing.processes import for_recipe
    from colourmatch_gui.workflows.importing.recipe_tables import amounts_in
    from colourmatch_gui.workflows.shades.exports import heading_for
    from colourmatch_gui.workflows.shades.predictions import matchers_for_rows
    from colourmatch_gui.workflows.shades.sheets import kind_of_batch, weigh_sheet

    matcher = chosen_matcher(given)
    library = matcher.library
    with about(given.library):
        kind = kind_of_batch(matcher)
    chosen_bench(given, library, kind, library.settings.bench)  # so that a bad option is told first
    table, sheets = reading.recipes_in(given.recipes, given, library), []
    with about(given.recipes):
        rows = matchers_for_rows(matcher, table), table.names, amounts_in(matcher, table)
        for own, name, amounts in zip(*rows, strict=True):
            try:
                usual = for_recipe(library, library.settings.bench, amounts)
                bench = chosen_bench(given, library, kind, usual, amounts)
                sheets.append(weigh_sheet(own, name, amounts, bench))
            except UserError as error:
                raise UserError(f"“{name}”: {error}") from error
    options.confirm_library(given)
    if given.out:
        from colourmatch_gui.reports.weigh_sheet import weigh_sheets

        weigh_sheets(library, sheets).save(given.out)
    if given.json:
        print_json([json_of_sheet(library, sheet, "rounding_delta_e") for sheet in sheets])
        return
    say(f"{library.settings.name}. {heading_for(matcher)}".strip())
    for sheet in sheets:
        weighing, shift = sheet.weighing, sheet.predicted
        say(f"\n{sheet.name}. {weighing.batch}")
        print_doses(weighing, (*weighing.cautions, *weighing.notes))
        light = light_label(shift.profile.main_light)
        say(f"  As weighed, it is ΔE {shift.delta_e[0]:.2f} from {sheet.beside} under {light}.")


def chosen_bench(
    given: Namespace,
    library: Library,
    kind: "BatchKind",
    bench: Bench,
    amounts: Floats | None = None,
) -> Bench:
    """`bench` with the options, which override what a process gives for these amounts."""
    from colourmatch_gui.weighing.batches import batch_size
    from colourmatch_gui.weighing.processes import depth_of, process_named, run_as
    from colourmatch_gui.weighing.quantities import check_sizes
    from colourmatch_gui.workflows.importing.recipe_tables import colorant_named

    if given.process:
        depth = 0 if amounts is None else depth_of(library, amounts)
        bench = run_as(bench, process_named(library, given.process), depth)
    as_given = ("balance", "pipette", "liquor_ratio", "allow_for_auxiliaries")
    changes = {name: getattr(given, name) for name in as_given}
    changes["dilute"] = False if given.no_dilution else None
    if given.batch is not None:
        changes["batch"] = batch_size(given.batch, kind)
    if given.stock:
        if not kind.takes_stocks:
            raise UserError(f"Recipes in {library.settings.unit} are not made from stock solutions")
        stocks = [_named_amount(text, ("g/L",)) for text in given.stock]
        changes["stocks"] = tuple((colorant_named(library, it.name).id, it.amount) for it in stocks)
    if given.auxiliary:
        units = kind.auxiliary_units
        changes["auxiliaries"] = tuple(_named_amount(text, units) for text in given.auxiliary)
    stated = {name: value for name, value in changes.items() if value is not None}
    bench = replace(bench, **stated)
    check_sizes(kind.usual if bench.batch is None else bench.batch, bench)
    return bench


def _named_amount(text: str, units: tuple[str, ...]) -> Auxiliary:
    """The unit may be left out only where there is just one that it could be."""
    name, _, quantity = (part.strip() for part in text.rpartition("="))
    clear = bool(name) and "," not in quantity
    amount, unit = amount_in(quantity, ".") if clear else (0, "")
    known = {unit_named(each): each for each in units} | ({"": units[0]} if len(units) == 1 else {})
    if not clear or unit not in known:
        raise UserError(
            f"“{text}” should be a name, = and an amount in {' or '.join(units)}, without commas"
        )
    return Auxiliary(name, amount, known[unit])


def json_of_sheet(library: Library, sheet: "Sheet", difference: str) -> dict[str, Any]:
    """`difference` is the key for its ΔE from what it is set beside."""
    weighing, predicted = sheet.weighing, sheet.predicted
    return {
        "name": sheet.name,
        "simulated": library.settings.simulated,
        **json_of(sheet.made_with),
        "batch": weighing.batch,
        "process": sheet.bench.process.name if sheet.bench and sheet.bench.process else None,
        "doses": [
            {"name": it.name, "quantity": it.quantity, "unit": it.unit, "as": it.form or None}
            for it in weighing.doses
        ],
        "amounts": named_amounts(library, weighing.amounts),
        "notes": [*weighing.cautions, *weighing.notes],
        "lab": predicted.batch_labs[0],
        difference: dict(
            zip(map(light_key, predicted.profile.lights), predicted.delta_e, strict=True)
        ),
    }


def print_doses(weighing: "Weighing", notes: Sequence[str], indent: str = "  ") -> None:
    doses = [*weighing.doses, *filter(None, [weighing.total])]
    names, figures = max(len(it.name) for it in doses), max(len(it.shown[0]) for it in doses)
    for dose in doses:
        amount = "" if dose.amount is None else f"({with_unit(dose.amount, dose.amount_unit)})"
        line = f"{indent}{dose.name:{names}}  {dose.shown[0]:>{figures}} {dose.shown[1]:2}"
        say("  ".join(filter(None, (line, dose.form, amount))).rstrip())
    for note in notes:
        say(f"{indent}{note}")
