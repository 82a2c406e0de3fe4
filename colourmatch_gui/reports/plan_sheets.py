"""The weigh sheets of a plan, several samples to a page."""

from colourmatch_gui.library.bench import Bench
from colourmatch_gui.reports import parts
from colourmatch_gui.reports.document import BAD, MUTED, RIGHT, Document, Text
from colourmatch_gui.reports.figures import localised
from colourmatch_gui.units import with_unit
from colourmatch_gui.weighing.doses import Weighing
from colourmatch_gui.workflows.libraries.planning import Plan
from colourmatch_gui.workflows.shades.exports import note_for

_WIDTHS, _LINE = (9, 28, 23, 14, 13, 4, 14), 30
_TITLES = ("Sample", "Ingredient", "Taken as", "Recipe", "Quantity", "", "Really weighed")


def plan_sheets(plan: Plan, bench: Bench) -> Document:
    weighings = plan.weighings(bench)
    made = [each for each in weighings if each]
    document = Document("Samples to make", note_for(plan.library))
    document.new_page()
    parts.title(document, "Weigh sheets", f"{len(weighings)} samples to make", Text(""))
    over = " Read each over white and over black." * bool(plan.backings)
    document.facts(
        parts.library_facts(plan.library, plan.substrate)
        | {"Each batch": localised(made[0].batch) if made else ""}
        | {"Measuring": f"Give each reading its sample’s name, such as {plan.names[0]}.{over}"}
    )
    for note in dict.fromkeys(note for each in made for note in each.notes):
        document.paragraph(Text(localised(note, plan.library.colorant_names), 15))
    _head(document)
    for name, weighing in zip(plan.names, weighings, strict=True):
        if document.room < _LINE * (len(weighing.doses) + 2 if weighing else 2):
            document.new_page()
            _head(document)
        _sample(document, plan, name, weighing)
        document.rule(document.y + 2)
        document.y += 6
    return document


def _head(document: Document) -> None:
    heads = [Text(words, 14, colour=MUTED) for words in _TITLES]
    document.row(_WIDTHS, [*heads[:3], *(each._replace(align=RIGHT) for each in heads[3:])], 36)


def _sample(document: Document, plan: Plan, name: str, weighing: Weighing | None) -> None:
    if weighing is None:
        bare = "The bare card" if plan.backings else "The blank: the whole process, with no colour"
        cells = [Text(name, 18, True), Text(bare, 17)]
        document.row((_WIDTHS[0], sum(_WIDTHS[1:])), cells, _LINE, ruled=False)
        return
    for at, dose in enumerate(weighing.doses):
        amount = "" if dose.amount is None else with_unit(dose.amount, dose.amount_unit)
        cells = [
            Text("" if at else name, 18, True),
            Text(dose.name[:200], 17),
            Text(localised(dose.form), 15, bool(dose.preparation)),
            Text(localised(amount), 15, False, MUTED, RIGHT),
            Text(localised(dose.figure), 18, True, align=RIGHT),
            Text(dose.unit, 15, align=RIGHT),
            Text(""),
        ]
        document.row(_WIDTHS, cells, _LINE, ruled=False)
    for caution in weighing.cautions:
        document.paragraph(Text(localised(caution, plan.library.colorant_names), 15, True, BAD))
