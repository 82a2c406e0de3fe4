"""Repeat orders: an approved recipe, weighed for a machine and kept as a production lot."""

from dataclasses import replace
from statistics import median

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library import lookups
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.lists import find, ids_under, with_ids
from colourmatch_gui.library.records import Bulk, Library, Target, Trial
from colourmatch_gui.library.teaching import film_of
from colourmatch_gui.matching.advice import unavailable_note
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.views import perceptual
from colourmatch_gui.weighing.doses import in_floor_units
from colourmatch_gui.weighing.processes import for_recipe
from colourmatch_gui.weighing.quantities import size_on
from colourmatch_gui.workflows.shades.book import jobs_called
from colourmatch_gui.workflows.shades.made_with import made_with
from colourmatch_gui.workflows.shades.remaking import Departure, departure, to_repeat
from colourmatch_gui.workflows.shades.sheets import (
    Sheet,
    kind_of_batch,
    not_as_approved,
    reprint,
    weigh_finished,
)
from colourmatch_gui.workflows.shades.trials import as_finished, in_todays_lots

REPEAT_ORDER = "Repeat order"
# A store's scales and a machine's flow meter, in g and mL.
_FLOOR = Bench(balance=0.1, pipette=10.0)
_FACTORS = (0.5, 2.0)
_LOTS_THAT_TEACH = 10  # the latest on a machine
_RECENT_LOTS = 1000  # of any shade and machine


def approved_or_refuse(library: Library, target: Target) -> Trial:
    if trial := approved_trial(library, target):
        return trial
    raise UserError(f"{target.name} has no approved recipe yet")


def approved_shade(library: Library, name: str, substrate: str | None = None) -> Target:
    """The one approved job with that name or colour number."""
    named = jobs_called(library, name, substrate)
    approved = [each for each in named if approved_trial(library, each)]
    if not approved:
        raise UserError(f"No shade called “{name}” has an approved recipe")
    if approved[1:]:
        substrates = ", ".join(library.substrate_of(each) or "no substrate" for each in approved)
        raise UserError(f"{len(approved)} approved shades are called “{name}”, on {substrates}")
    return approved[0]


def latest_lot(library: Library, target: Target) -> Trial | None:
    """This shade's, or else the range's."""
    lots = library.production_of(target) or _recent_lots(library)
    return next((each for each in reversed(lots) if each.bench), None)


def _recent_lots(library: Library) -> list[Trial]:
    ids = ids_under(library.trials, lookups.BY_STATE, lookups.LOT)
    return with_ids(library.trials, ids[-_RECENT_LOTS:])


def floor_bench(matcher: Matcher, library: Library, target: Target) -> Bench:
    """The floor's scales and process as last used. Auxiliaries never come from another shade."""
    approved, last = approved_or_refuse(library, target), latest_lot(library, target)
    floor = (last and last.bench) or _FLOOR
    if floor.process:
        return for_recipe(library, floor, in_todays_lots(matcher, library, approved))
    if last and last.bulk and (last.target_id, last.bulk.version) == (target.id, approved.version):
        return floor
    lab = approved.bench or Bench()
    solids = tuple(replace(each, stock=None) for each in lab.auxiliaries)
    return replace(floor, liquor_ratio=lab.liquor_ratio, auxiliaries=solids)


def next_lot_name(library: Library, target: Target) -> str:
    names = {each.bulk.name for each in library.production_of(target) if each.bulk}
    return next(name for n in range(1, len(names) + 2) if (name := str(n)) not in names)


def repeat_order(
    matcher: Matcher, library: Library, target: Target, bench: Bench, lot: Bulk
) -> Sheet:
    """The approved recipe at its own film weight, in today's dye lots, times the lot's factor."""
    approved = approved_or_refuse(library, target)
    matcher = matcher.at_film(film_of(approved))
    if not lot.name:
        raise UserError("The lot needs a number")
    if not _FACTORS[0] <= lot.factor <= _FACTORS[1]:
        raise UserError("The factor from lab to bulk must be from {:g} to {:g}".format(*_FACTORS))
    amounts = _times(matcher, to_repeat(matcher, library, target, approved), lot.factor)
    bench = as_finished(bench)
    weighing = weigh_finished(matcher, amounts, bench)
    cautions = (*filter(None, [unavailable_note(matcher, amounts)]), *weighing.cautions)
    kind = kind_of_batch(matcher)
    size = in_floor_units(size_on(kind, bench), kind.unit)
    source = f"Approved, version {approved.version}, from trial {approved.number}"
    sheet = replace(
        reprint(matcher, library, target, approved),
        weighing=replace(weighing, cautions=cautions),
        made_with=made_with(matcher, amounts),
        bench=bench,
        kind=REPEAT_ORDER,
        bulk=replace(lot, version=approved.version, size=size),
        source=source + f", × {lot.factor:g} from lab to bulk" * (lot.factor != 1),
        is_reprint=False,
    )
    if found := departure(matcher, library, target, approved, weighing.amounts, lot.factor):
        sheet = _departing(sheet, found)
    for old in library.production_of(target):
        if old.bulk and old.bulk.name == lot.name and (old.bulk, old.bench) != (sheet.bulk, bench):
            raise UserError(f"{target.name} has a lot {lot.name} already; give this another number")
    return sheet


def _departing(sheet: Sheet, found: Departure) -> Sheet:
    """With its own predicted colour in place of the approved one. Refuses one that would fail."""
    if found.fails:
        raise UserError(
            f"{not_as_approved(found)} That would fail. A lot is too weak or of another hue, or "
            "the batch is too small to weigh: use other lots, less of any auxiliary or a larger "
            "batch, or make a new trial"
        )
    cautions = not_as_approved(found), *sheet.weighing.cautions
    return replace(
        sheet,
        weighing=replace(sheet.weighing, cautions=cautions),
        curve=found.curve,
        predicted=found.from_standard,
        source=f"As near as can be made to: {sheet.source}",
        is_measured=False,
    )


def step_to_bulk(
    matcher: Matcher, library: Library, target: Target, machine: str
) -> tuple[float, int] | None:
    """The factor that would have brought earlier lots to their approved depth, and from how many.

    It is from this shade's lots on that machine, or else from recent ones on the same substrate.
    """
    substrate = library.substrate_of(target)
    lots = [
        each
        for each in dict.fromkeys([*library.production_of(target), *_recent_lots(library)])
        if each.bulk and each.reading and not each.added and each.substrate == substrate
        if each.bulk.machine.casefold() == machine.casefold()
    ]
    lots = [each for each in lots if each.target_id == target.id] or lots
    found = (_factor_wanted(matcher, library, each) for each in lots[-_LOTS_THAT_TEACH:])
    factors = [each for each in found if each]
    return (round(median(factors), 2), len(factors)) if factors else None


def _factor_wanted(matcher: Matcher, library: Library, lot: Trial) -> float | None:
    assert lot.bulk and lot.reading
    target = find(library.targets, lot.target_id)
    trials = library.trials_of(target) if target else []
    approved = next((it for it in trials if it.version == lot.bulk.version), None)
    if not (approved and approved.reading):
        return None
    # The share of the approved recipe that would, in the lab, have come out as the lot did.
    shares = np.geomspace(*_FACTORS, 281)
    amounts = in_todays_lots(matcher, library, approved)
    model = matcher.at_film(film_of(approved)).theory
    moves = perceptual(model.predict(_times(matcher, amounts, shares[:, None])))
    moves -= perceptual(model.predict(amounts))
    in_lab, in_bulk = perceptual(on_bands([approved.reading, lot.reading]))
    return lot.bulk.factor / float(shares[np.argmin(np.sum((in_lab + moves - in_bulk) ** 2, 1))])


def _times(matcher: Matcher, amounts: Floats, factor: float | Floats) -> Floats:
    """Its colours alone, with any base giving way."""
    if np.all(factor == 1):
        return amounts
    space = matcher.measured_space
    return space.complete(np.where(space.is_colour, amounts * factor, amounts))
