"""Weigh sheets and sheets of additions: the quantities, the colour they give, and the cautions."""

from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.bench import Added, Bench
from colourmatch_gui.library.records import Bulk, Library, Steering, Target, Trial
from colourmatch_gui.matching.advice import unavailable_note
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.weighing.additions import (
    addition_kind,
    after_adding,
    growth_from,
    shortfall,
    weigh_additions,
    worth_adding,
)
from colourmatch_gui.weighing.batches import Basis, BatchKind, batch_kind
from colourmatch_gui.weighing.dilution import Dilution, dilution_on
from colourmatch_gui.weighing.doses import Weighing, added_lines
from colourmatch_gui.weighing.few_additions import FewAdditions
from colourmatch_gui.weighing.leftovers import allowing_for, weigh_with_leftovers
from colourmatch_gui.weighing.processes import for_recipe
from colourmatch_gui.weighing.quantities import check_sizes, size_on, weigh
from colourmatch_gui.workflows.quality.comparison import Comparison, compare, shade_of
from colourmatch_gui.workflows.shades.made_with import MadeWith, made_as, made_with, other_lots_note
from colourmatch_gui.workflows.shades.offers import (
    Advisor,
    cautions_for,
    cautions_on,
    matcher_of,
    predicted_curve,
)
from colourmatch_gui.workflows.shades.remaking import Departure, departure, remade, to_repeat
from colourmatch_gui.workflows.shades.trials import (
    as_finished,
    curve_of,
    equivalent,
    finished_amounts,
    freeze,
    lots_of,
    terms_given,
    trial_for_sheet,
)

WEIGH_SHEET = "Weigh sheet"


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str  # of the shade
    weighing: Weighing  # with every caution, and the recipe of the finished batch
    curve: Floats  # predicted for that recipe
    predicted: Comparison  # of that curve with what is `beside` it
    beside: str
    made_with: MadeWith
    bench: Bench | None  # None for additions
    kind: str = WEIGH_SHEET
    trial: int | None = None
    added: Added | None = None  # for additions, as a trial keeps them
    bulk: Bulk | None = None  # for a production lot
    source: str = ""  # which of the job's recipes it is
    is_reprint: bool = False
    is_measured: bool = False  # `curve` is a trial's reading

    @property
    def title(self) -> str:
        return f"{self.name} {self.corner[:1].lower()}{self.corner[1:]}".strip()

    @property
    def film(self) -> float:
        return self.made_with.film or Steering.film

    @property
    def corner(self) -> str:
        if self.bulk:
            return f"Lot {self.bulk.name}"
        return f"Trial {self.trial}" if self.trial else ""


def kind_of_batch(advisor: Advisor) -> BatchKind:
    """Raises UserError for a library whose unit cannot be weighed."""
    matcher = matcher_of(advisor)
    return batch_kind(matcher.library, matcher.measured_space.total)


def usual_bench(library: Library, advisor: Advisor, amounts: Floats) -> Bench:
    """As last used. A correction is of the finished batch, so it allows for the auxiliaries."""
    bench = for_recipe(library, library.settings.bench, amounts)
    return as_finished(bench) if isinstance(advisor, Corrector) else bench


def weigh_finished(advisor: Advisor, amounts: Floats, bench: Bench) -> Weighing:
    """The quantities for a recipe, with the recipe that they make once the auxiliaries are in."""
    matcher, kind = matcher_of(advisor), kind_of_batch(advisor)
    dilution = dilution_on(matcher, kind, amounts, size_on(kind, bench), bench)
    mix = dilution.mix_for(amounts) if bench.allow_for_auxiliaries else amounts
    weighing = weigh(matcher.library, matcher.measured_space.total, mix, bench)
    return _diluted(advisor, weighing, dilution)


def weigh_sheet(advisor: Advisor, shade: Target | str, amounts: Floats, bench: Bench) -> Sheet:
    """For a target, or for a recipe that has only a name, and so is set beside its own colour."""
    weighing = weigh_finished(advisor, amounts, bench)
    kind, total = kind_of_batch(advisor), matcher_of(advisor).measured_space.total
    if kind.basis is Basis.MULTIPLE and bench.auxiliaries:
        unknown = "The prediction holds only if the samples had these auxiliaries too."
        weighing = replace(weighing, cautions=(*weighing.cautions, unknown))
    if isinstance(shade, Target):
        return _sheet(advisor, shade, weighing, bench)
    if total and kind.basis is Basis.MIX and not kind.rest:
        amounts = amounts * total / amounts.sum()
    asked = Target(shade, Reading(shade, BANDS, predicted_curve(advisor, amounts)))
    return replace(_sheet(advisor, asked, weighing, bench), beside="the recipe as given")


def leftover_sheet(advisor: Advisor, target: Target, recipe: Recipe, bench: Bench) -> Sheet:
    """For a recipe that uses up leftovers. Its trial keeps no bench, which could not repeat it."""
    matcher, kind = matcher_of(advisor), kind_of_batch(advisor)
    size = size_on(kind, bench)
    dilution = dilution_on(matcher, kind, recipe.amounts, size, bench)
    mix = allowing_for(dilution, recipe) if bench.allow_for_auxiliaries else recipe
    weighing = weigh_with_leftovers(matcher.library, kind, mix, size, bench)
    sheet = _sheet(advisor, target, _diluted(advisor, weighing, dilution), None)
    if dilution.growth and recipe.passes and not sheet.predicted.passed:
        weak = "Diluted by the auxiliaries, this batch is predicted to fail."
        return replace(sheet, weighing=_cautioned(sheet.weighing, weak))
    return sheet


def keep_sheet(library: Library, target: Target, sheet: Sheet) -> Library:
    """As the target's next trial, unless it is the sheet of one that it has."""
    if sheet.is_reprint:
        return library
    amounts, curve = sheet.weighing.amounts, sheet.curve
    return freeze(library, target, amounts, curve, sheet.bench, sheet.added, sheet.bulk, sheet.film)


def numbered(library: Library, target: Target, sheet: Sheet) -> tuple[Sheet, bool]:
    """With the number of its trial, and whether the library has that trial already."""
    if sheet.is_reprint:
        return sheet, True
    amounts = sheet.weighing.amounts
    trial = trial_for_sheet(library, target, amounts, sheet.curve, sheet.bulk, sheet.film)
    return replace(sheet, trial=trial.number), trial in library.history_of(target.id)


def weigh_again(
    advisor: Advisor, library: Library, target: Target, trial: Trial, bench: Bench
) -> Sheet:
    """A trial's recipe in today's lots, as near as the batch has room for."""
    matcher = matcher_of(advisor)
    sheet = weigh_sheet(advisor, target, to_repeat(matcher, library, target, trial), bench)
    if found := departure(matcher, library, target, trial, sheet.weighing.amounts):
        caution = f"These quantities do not repeat trial {trial.number}: they are predicted "
        caution += f"ΔE {found.from_trial.delta_e[0]:.2f} from it."
        return replace(sheet, weighing=_cautioned(sheet.weighing, caution))
    return sheet


def not_as_approved(found: Departure) -> str:
    return f"These quantities do not make the approved recipe. They are predicted {found.in_words}."


def _lot_caution(matcher: Matcher, library: Library, target: Target, lot: Trial) -> str:
    """As its repeat order had."""
    if not lot.bulk or lot.added:
        return ""
    approved = next(
        (it for it in library.trials_of(target) if it.version == lot.bulk.version), None
    )
    made = equivalent(matcher, library, lot)
    then = replace(matcher, conditions=replace(matcher.conditions, lots=lots_of(library, lot)))
    found = approved and departure(then, library, target, approved, made, lot.bulk.factor)
    return not_as_approved(found) if found else ""


def reprint(matcher: Matcher, library: Library, target: Target, trial: Trial) -> Sheet:
    """The sheet of an approved trial or a lot, as on its day, whatever has changed since."""
    bench, amounts = as_finished(trial.bench or Bench()), finished_amounts(matcher, library, trial)
    weighing, curve = weigh_finished(matcher, amounts, bench), curve_of(trial)
    assert curve is not None
    cautions = (
        _lot_caution(matcher, library, target, trial),
        unavailable_note(matcher, amounts),
        other_lots_note(matcher, trial, remade(matcher, library, target, trial)),
    )
    terms = terms_given(library, target, trial)
    version = trial.bulk.version if trial.bulk else trial.version
    return Sheet(
        target.name,
        _cautioned(weighing, *cautions),
        curve,
        compare(shade_of(target), trial.reading or Reading("", BANDS, curve), terms),
        "the standard",
        made_as(matcher, trial),
        bench,
        trial=trial.number,
        bulk=trial.bulk,
        source=f"Approved, version {version}",
        is_reprint=True,
        is_measured=bool(trial.reading),
    )


@dataclass(frozen=True, eq=False)
class TopUp:
    """The best that additions can do for the batch of a corrector's last trial."""

    corrector: Corrector
    target: Target
    kind: BatchKind
    result: Recipe

    def sheet(self, size: float, bench: Bench, vessel: float | None = None) -> Sheet:
        """The closest. `size` is what is left of the batch, and `vessel` the most that it may be.

        Raises UserError for what cannot be weighed.
        """
        growth = self._room(size, vessel)
        nearest = FewAdditions(self.corrector, self.kind, self.result).nearest(growth)
        return _within(self._sheet(nearest, size, bench, growth), vessel)

    def smallest(self, size: float, bench: Bench, vessel: float | None = None) -> Sheet:
        """The fewest and smallest additions that pass."""
        growth, held = self._room(size, vessel), self.corrector.amounts[-1:]
        if self.corrector.assess(self.result.standard, held)[0].passes:
            raise UserError("The batch passes as it is")
        found = FewAdditions(self.corrector, self.kind, self.result).smallest(growth)
        if found is None and not (self.result.passes and vessel is None):
            raise UserError("No addition" + " that fits the vessel" * bool(vessel) + " will pass")
        return _within(self._sheet(found or self.result, size, bench, 1), vessel)

    def as_typed(
        self, quantities: Floats, size: float, bench: Bench, vessel: float | None = None
    ) -> Sheet:
        """`quantities` are of each colorant itself, and last of the diluent."""
        check_sizes(size, bench)
        if (quantities < 0).any() or not quantities.any():
            raise UserError("Type what to add, in quantities above zero")
        dilution = self._dilution(size, bench)
        added = quantities / size * (1 + dilution.growth)
        mix = after_adding(self.kind, dilution.mix_for(self.corrector.amounts[-1]), added)
        (made,) = self.corrector.assess(self.result.standard, dilution.finished(mix)[None])
        sheet = self._sheet(made, size, bench, 1, float(growth_from(self.kind, added)))
        return _within(sheet, vessel)

    def _room(self, size: float, vessel: float | None) -> float:
        """How many times its size the batch may become, leaving a little for rounding."""
        if vessel is not None and not 0 < size < vessel:
            raise UserError("The vessel must hold more than the batch does now")
        return np.inf if vessel is None else 1 + 0.98 * (vessel / size - 1)

    def _dilution(self, size: float, bench: Bench) -> Dilution:
        # The batch was weighed at the bench's size, and keeps its share of auxiliaries as it grows.
        first = size_on(self.kind, replace(bench, batch=bench.batch or size))
        corrector = self.corrector
        return dilution_on(corrector.matcher, self.kind, corrector.amounts[-1], first, bench)

    def _sheet(
        self, result: Recipe, size: float, bench: Bench, most: float, typed: float | None = None
    ) -> Sheet:
        """`most` and `typed` are growths: the largest to consider, and that of typed additions."""
        corrector, dilution = self.corrector, self._dilution(size, bench)
        mixes = dilution.mix_for(corrector.amounts[-1]), dilution.mix_for(result.amounts)
        library = corrector.matcher.library
        weighing = weigh_additions(library, self.kind, *mixes, size, bench, most, typed or 1)
        weighing = _diluted(corrector, weighing, dilution)
        missed = shortfall(corrector, result, weighing)
        if missed and result is not self.result and result.failing_lights:
            missed = f"These additions miss the tolerance{'' if typed else '; no more will fit'}."
        cautions = (missed, *weighing.cautions)
        weighing = replace(weighing, cautions=tuple(filter(None, cautions)))
        lines = added_lines(corrector.matcher.library, weighing.doses)
        added = Added(lines, weighing.size, dilution.growth * weighing.size)
        return replace(
            _sheet(corrector, self.target, weighing, None), kind="Additions", added=added
        )


def _within(sheet: Sheet, vessel: float | None) -> Sheet:
    assert sheet.added
    if vessel and sheet.added.size + sheet.added.on_top > vessel:
        raise UserError("As they can be weighed, these additions do not fit in the vessel")
    return sheet


def top_up(corrector: Corrector, target: Target, corrected: Recipe) -> TopUp:
    """Raises UserError where there is nothing to add."""
    kind = addition_kind(corrector.matcher.library, corrector.matcher.measured_space.total)
    return TopUp(corrector, target, kind, worth_adding(corrector, corrected))


def _cautioned(weighing: Weighing, *cautions: str) -> Weighing:
    return replace(weighing, cautions=(*filter(None, cautions), *weighing.cautions))


def _diluted(advisor: Advisor, weighing: Weighing, dilution: Dilution) -> Weighing:
    finished = dilution.finished(weighing.amounts)
    if np.array_equal(finished, weighing.amounts):
        return weighing
    recipe = recipe_in_words(matcher_of(advisor).library, finished)
    note = f"Diluted by the auxiliaries, the batch is predicted as {recipe}."
    return replace(weighing, amounts=finished, notes=(*weighing.notes, note))


def _sheet(advisor: Advisor, target: Target, weighing: Weighing, bench: Bench | None) -> Sheet:
    matcher, curve = matcher_of(advisor), predicted_curve(advisor, weighing.amounts)
    standard, shade = advisor.standard(target), shade_of(target)
    doubts = *cautions_for(advisor, standard), *cautions_on(advisor, weighing.amounts)
    if standard.gloss and standard.curve is not None:
        shade = Reading(target.name, BANDS, standard.curve)
    return Sheet(
        target.name,
        _cautioned(weighing, *doubts),
        curve,
        compare(shade, Reading("", BANDS, curve), matcher.library.terms_for(target)),
        "the standard",
        made_with(matcher, weighing.amounts),
        bench,
    )
