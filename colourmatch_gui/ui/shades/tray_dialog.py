"""One sheet for the next dips of several shades."""

from PySide6.QtWidgets import QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Library
from colourmatch_gui.reports.document import Document
from colourmatch_gui.reports.tray_sheet import tray_sheet
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.trials.bench_form import BenchForm
from colourmatch_gui.ui.trials.print_dialog import PrintDialog
from colourmatch_gui.ui.widgets.text import counted
from colourmatch_gui.workflows.libraries.changes import same_basis
from colourmatch_gui.workflows.libraries.workspace import Outdated
from colourmatch_gui.workflows.shades.sheets import Sheet, kind_of_batch, numbered, usual_bench
from colourmatch_gui.workflows.shades.tray import Tray


class TrayDialog(PrintDialog):
    edit_label = "tray sheet"

    def __init__(self, parent: QWidget, session: Session, tray: Tray, form: BenchForm) -> None:
        super().__init__(parent, session, "Tray sheet", form)
        self._tray, self._bench_form = tray, form
        self.sheets: list[Sheet] = []
        form.changed.connect(self.refresh)
        self.refresh()

    @classmethod
    def open_on(cls, parent: QWidget, session: Session, tray: Tray) -> None:
        offers = [offer for _, offer in tray.pots]
        try:
            if not same_basis(tray.library, session.library):
                raise Outdated
            kind = kind_of_batch(offers[0].advisor)
            bench = usual_bench(session.library, offers[0].advisor, offers[0].recipe.amounts)
        except UserError as error:
            session.notify(str(error))
            return
        form = BenchForm(session, kind, bench, [each.recipe.amounts for each in offers])
        cls(parent, session, tray, form).open()

    def lay_out(self) -> tuple[Document, str]:
        library, tray = self.session.library, self._tray
        sheets = zip(tray.pots, tray.sheets(library, self._bench_form.bench), strict=True)
        self.sheets = [numbered(library, target, sheet)[0] for (target, _), sheet in sheets]
        message = "Saving or printing keeps each pot as a trial of its shade."
        if tray.left_out:
            count = counted(len(tray.left_out), "shade")
            message += f" Left out, as already passed or approved: {count}."
        return tray_sheet(library, self.sheets), message

    def keep(self, library: Library) -> Library:
        kept = self._tray.keep(library, self.sheets)
        self._tray = self._tray._replace(library=kept)  # in case the printing must be tried again
        return kept
