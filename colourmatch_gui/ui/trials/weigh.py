"""The weigh sheet of a recipe."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Target, Trial
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.trials.bench_form import BenchForm
from colourmatch_gui.ui.trials.sheet_dialog import SheetDialog
from colourmatch_gui.ui.widgets.text import label
from colourmatch_gui.workflows.shades.offers import Advisor
from colourmatch_gui.workflows.shades.sheets import (
    WEIGH_SHEET,
    Sheet,
    kind_of_batch,
    reprint,
    usual_bench,
    weigh_again,
    weigh_sheet,
)
from colourmatch_gui.workflows.shades.trials import bench_to_weigh_again


def open_weigh_sheet(
    parent: QWidget,
    session: Session,
    target: Target,
    amounts: Floats,
    advisor: Advisor,
    source: str = "",
    again: Trial | None = None,
) -> SheetDialog | None:
    """Opens without blocking, on the library's bench or that of the trial to make `again`.

    None if it is refused.
    """
    library = session.library
    try:
        kind = kind_of_batch(advisor)
        bench = (
            bench_to_weigh_again(library, again)
            if again
            else usual_bench(library, advisor, amounts)
        )
    except UserError as error:
        session.notify(str(error))
        return None
    form = BenchForm(session, kind, bench, [amounts])

    def plan() -> Sheet:
        if again:
            return weigh_again(advisor, library, target, again, form.bench)
        return replace(weigh_sheet(advisor, target, amounts, form.bench), source=source)

    dialog = SheetDialog(parent, session, target, WEIGH_SHEET, form, plan)
    form.changed.connect(dialog.refresh)
    dialog.open()
    form.batch.start_typing()
    return dialog


def open_reprint(
    parent: QWidget, session: Session, matcher: Matcher, target: Target, trial: Trial
) -> SheetDialog:
    """Of an approved trial or a production lot. Raises UserError if it cannot be weighed."""
    sheet = reprint(matcher.under(substrate=trial.substrate), session.library, target, trial)
    advice = (
        "This is the sheet as it was made, and nothing on it can be changed. For another size, "
    )
    form = label(f"{advice}or for today’s dye lots, choose Repeat order.", "muted", wrap=True)
    form.setAlignment(Qt.AlignmentFlag.AlignTop)
    dialog = SheetDialog(parent, session, target, WEIGH_SHEET, form, lambda: sheet)
    dialog.open()
    return dialog
