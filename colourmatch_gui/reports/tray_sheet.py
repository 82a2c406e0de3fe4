"""One sheet for a tray of dips, with a few lines for each pot."""

from collections.abc import Sequence

from colourmatch_gui.library.records import Library
from colourmatch_gui.reports import parts
from colourmatch_gui.reports.document import BAD, MUTED, RIGHT, Document, Text
from colourmatch_gui.reports.figures import localised
from colourmatch_gui.units import with_unit
from colourmatch_gui.weighing import processes
from colourmatch_gui.words import plural
from colourmatch_gui.workflows.shades.exports import note_for
from colourmatch_gui.workflows.shades.sheets import Sheet

_WIDTHS, _LINE = (4, 30, 26, 18, 17, 5), 26


def tray_sheet(library: Library, sheets: Sequence[Sheet]) -> Document:
    document = Document("Tray sheet", note_for(library))
    document.new_page()
    pots = f"{len(sheets)} {plural(len(sheets), 'pot')}"
    parts.title(document, "Tray sheet", library.settings.name, Text(pots, 28))
    first = sheets[0]
    process = first.bench and first.bench.process
    document.paragraph(Text(f"Each pot. {localised(first.weighing.batch)}", 20, True), 8)
    document.facts({"Process": processes.in_words(process) if process else ""})
    names = [*library.colorant_names, *(each.name for each in sheets)]
    for pot, sheet in enumerate(sheets, 1):
        doses = sheet.weighing.doses
        if document.room < 70 + _LINE * len(doses):
            document.new_page()
        document.y += 10
        about = " ".join(
            filter(None, [sheet.source and f"{sheet.source}.", sheet.made_with.in_words])
        )
        heads = [Text(str(pot), 19, True), Text(sheet.title[:200], 19, True)]
        document.row((4, 52, 44), [*heads, Text(about, 14, False, MUTED, RIGHT)], 32)
        for dose in doses:
            amount = "" if dose.amount is None else with_unit(dose.amount, dose.amount_unit)
            figure, unit = dose.shown
            cells = [
                *(Text(""), Text(dose.name[:200])),
                Text(localised(dose.form), 15, bool(dose.preparation)),
                Text(localised(amount), 14, False, MUTED, RIGHT),
                *(Text(localised(figure), 17, True, align=RIGHT), Text(unit, 15, align=RIGHT)),
            ]
            parts.tick_box(document, document.row(_WIDTHS, cells, _LINE, ruled=False))
        for caution in sheet.weighing.cautions:
            document.paragraph(Text(localised(caution, names), 14, True, BAD), 2)
    if notes := sorted({note for each in sheets for note in each.weighing.notes}):
        document.heading("Solutions and notes")
    for note in notes:
        document.paragraph(Text(localised(note, names), 14), 2)
    return document
