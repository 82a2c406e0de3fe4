"""A tray of dips: the next trial of several shades, on one sheet."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Library, Target
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.weighing.processes import for_recipe
from colourmatch_gui.workflows.libraries.changes import same_job
from colourmatch_gui.workflows.libraries.workspace import Outdated
from colourmatch_gui.workflows.shades.offers import Offer
from colourmatch_gui.workflows.shades.sheets import Sheet, keep_sheet, weigh_sheet
from colourmatch_gui.workflows.shades.standing import next_to_try, passed_trial
from colourmatch_gui.workflows.shades.trials import as_finished

MOST_POTS = 48


class Tray(NamedTuple):
    library: Library  # that its recipes were worked out from
    pots: list[tuple[Target, Offer]]
    left_out: list[Target]  # passed or approved, with nothing proposed

    def sheets(self, library: Library, bench: Bench) -> list[Sheet]:
        """Under a process, each pot has the auxiliaries for its own depth."""
        sheets = []
        for target, offer in self.pots:
            own = for_recipe(library, bench, offer.recipe.amounts) if self.pots[1:] else bench
            own = as_finished(own) if isinstance(offer.advisor, Corrector) else own
            try:
                sheet = weigh_sheet(offer.advisor, target, offer.recipe.amounts, own)
            except UserError as error:
                raise UserError(f"“{target.name}”: {error}") from error
            sheets.append(replace(sheet, source=offer.origin))
        return sheets

    def keep(self, library: Library, sheets: Sequence[Sheet]) -> Library:
        """Each as its shade's next trial."""
        if not all(same_job(self.library, library, target.id) for target, _ in self.pots):
            raise Outdated
        for (target, _), sheet in zip(self.pots, sheets, strict=True):
            library = keep_sheet(library, target, sheet)
        return library


def tray_of(matcher: Matcher, library: Library, targets: Sequence[Target]) -> Tray:
    if len(targets) > MOST_POTS:
        raise UserError(f"A tray takes up to {MOST_POTS} shades; select fewer")
    offers = [
        (each, None if passed_trial(library, each) else next_to_try(matcher, library, each))
        for each in targets
    ]
    if not (pots := [(target, offer) for target, offer in offers if offer]):
        raise UserError(
            "These shades have passed or are approved, and nothing new is proposed for them"
        )
    return Tray(library, pots, [target for target, offer in offers if not offer])
