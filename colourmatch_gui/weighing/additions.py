"""Saving a batch that is already made, when nothing can be taken out of it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Library, Work
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.search import refine
from colourmatch_gui.weighing.batches import Basis, BatchKind, batch_kind
from colourmatch_gui.weighing.doses import (
    FEWEST_STEPS,
    Dose,
    Weighing,
    in_floor_units,
    to_step,
)
from colourmatch_gui.weighing.quantities import auxiliaries_on_top, check_sizes, colorant_doses

# How much of each amount's share may be left once the batch has grown: a tenth is tenfold.
_SHARES_KEPT = (1, 0.97, 0.9, 0.8, 0.65, 0.5, 0.3, 0.1)
MOST_GROWTH = 10.5
_NEGLIGIBLE = 0.003  # of what the batch holds of that colorant
# Against the least batch that would do. A larger one has room for what stocks and dilutions bring.
_LARGER = (1, 1.01, 1.02, 1.05, 1.1, 1.15, 1.2, 1.3, 1.4, 1.5, 1.75, 2)
# The error in an amount that is worth putting up with, to spare a doubled batch or a dilution.
_DOUBLING, _DILUTING = 0.05, 0.01
_FINER = "use a finer balance or pipette"


def addition_kind(library: Library, total: float | None) -> BatchKind:
    kind = batch_kind(library, total)
    if kind.basis is Basis.MULTIPLE and library.settings.work is Work.DYEING:
        raise UserError(
            "Additions to cloth go on the weight of the goods, which recipes in "
            f"{library.settings.unit} do not give; weigh the corrected recipe afresh"
        )
    return kind


def what_is_left(kind: BatchKind) -> str:
    """The name of the size that additions are worked out on."""
    if kind.basis is Basis.GOODS:
        return "Dry goods"
    return "Resin in the batch" if kind.basis is Basis.RESIN else f"{kind.name} left"


def worth_adding(corrector: Corrector, wanted: Recipe) -> Recipe:
    """The best recipe that additions can make. Raises UserError where none would help."""
    if (result := best_reachable(corrector, wanted)) is None:
        raise UserError("No addition brings this cloth on shade: it must be stripped")
    if np.allclose(result.amounts, corrector.amounts[-1], rtol=1e-9, atol=0):
        raise UserError("No addition would bring this batch visibly nearer the standard")
    return result


def shortfall(corrector: Corrector, result: Recipe, weighing: Weighing) -> str:
    """Why the additions as weighed will not pass; empty if they should."""
    if not corrector.assess(result.standard, weighing.amounts[None])[0].failing_lights:
        return ""
    if result.failing_lights:
        return "No addition brings this batch within tolerance; these come nearest."
    return f"As rounded, these additions miss the tolerance; {_FINER}."


def best_reachable(corrector: Corrector, wanted: Recipe) -> Recipe | None:
    """The recipe that the batch should be brought to. None if cloth must be stripped."""
    held, standard, space = corrector.amounts[-1], wanted.standard, corrector.solver.space
    kind = addition_kind(corrector.matcher.library, corrector.matcher.measured_space.total)
    free = np.arange(len(held)) != space.filler
    own = ((held > 0) | (wanted.amounts > 0))[None] & free

    def keeping(share: float, chosen: Flags) -> Recipe:
        """The best recipe that has at least this share of each amount now in the batch."""
        least = share * held * free
        # What is in the batch stays there, whatever has been banned or capped since.
        most = np.maximum(space.most, least)
        if space.total and not kind.rest:
            # The base stays too, so only the room that the batch grows by can be filled.
            most = np.where(free, np.minimum(most, least + (1 - share) * space.total), most)
        room = replace(space.loosened, least=least, most=most, most_colour=None, fill=None)
        start = np.tile(wanted.amounts, (len(chosen), 1))
        found = refine(standard, replace(corrector.solver, space=room), chosen, start)
        # The solver rounds, and an amount that it holds must stay just as it is.
        found = room.complete(np.where(found < 1.002 * least, least, found))
        return min(corrector.assess(standard, found), key=_miss)

    # A small gain in colour is not worth a larger batch, or another colorant.
    slack = 0.2
    if kind.basis is Basis.GOODS:
        tried = [keeping(1, own), keeping(1, own | space.choose(space.colours[:, None]))]
    else:
        growths = {
            (recipe := keeping(share, own)): _growth(kind, held, recipe.amounts)
            for share in _SHARES_KEPT
        }
        tried = sorted(
            (it for it in growths if growths[it] <= MOST_GROWTH), key=growths.__getitem__
        )
    tried.insert(0, corrector.assess(standard, held[None])[0])
    best = min(map(_miss, tried))
    result = next(each for each in tried if _miss(each) <= min(best + slack, max(best, 1)))
    if kind.basis is Basis.GOODS and not result.in_reach:
        return None

    # Nor is it worth another line on the sheet.
    limit = min(_miss(result) + slack / 2, max(_miss(result), 1))
    added, diluent, _ = to_add(kind, held, result.amounts, 1)
    for at in sorted(np.flatnonzero(added * free), key=lambda at: added[at]):
        fewer = np.where(np.arange(len(held)) == at, 0, added)
        amounts = after_adding(kind, held, np.append(fewer, diluent))
        if _miss(simpler := corrector.assess(standard, amounts[None])[0]) <= limit:
            result, added = simpler, fewer
    return result


def _miss(recipe: Recipe) -> float:
    """In tolerances. Any pass under the main light comes before any failure under it."""
    shares = (recipe.differences / recipe.standard.tolerances)[: len(recipe.standard.lights)]
    return float(shares.max() + 100 * max(shares[0] - 1, 0))


def to_add(
    kind: BatchKind, held: Floats, wanted: Floats, size: float
) -> tuple[Floats, float, float]:
    """The least of each colorant and of diluent that turns `held` into `wanted`, and the new size.

    In a mix, the ingredient most in excess sets the new size, and gets no addition.
    """
    now, then = _shares(kind, held), _shares(kind, wanted)
    if kind.basis is Basis.GOODS:
        return size * np.maximum(then - now, 0)[:-1], 0, size
    final = size * _growth(kind, held, wanted)
    if final == np.inf:
        raise UserError("The corrected recipe leaves out something that is in this batch")
    added = final * then - size * now
    added = np.where(added > 1e-9 * final, added, 0)
    return added[:-1], float(added[-1]), final


def growth_from(kind: BatchKind, added: Floats) -> Floats:
    """The batch's new size over its old. `added` is as for `after_adding`."""
    return np.asarray(1 + added[..., -1] + added[..., :-1].sum(axis=-1) * _takes_room(kind))


def after_adding(kind: BatchKind, held: Floats, added: Floats) -> Floats:
    """The batch's recipe. `added` is each colorant and then the diluent, as shares of its size."""
    contents = _shares(kind, held)[:-1] + added[..., :-1]
    return np.asarray(contents / growth_from(kind, added)[..., None] * (kind.whole or held.sum()))


def has_diluent(kind: BatchKind) -> bool:
    """Besides the library's own colorants."""
    return kind.basis is not Basis.GOODS and (kind.basis is not Basis.MIX or bool(kind.rest))


def _growth(kind: BatchKind, held: Floats, wanted: Floats) -> float:
    now, then = _shares(kind, held), _shares(kind, wanted)
    with np.errstate(divide="ignore"):
        return max(float(np.max(now[now > 0] / then[now > 0])), 1)


def _shares(kind: BatchKind, amounts: Floats) -> Floats:
    """Of each colorant, and last of what makes up the batch, which is 1 if they go on top."""
    if not kind.whole or (kind.basis is Basis.MIX and not kind.rest):
        return np.append(amounts / amounts.sum(), 0)
    shares = amounts / kind.whole
    if not _takes_room(kind):
        return np.append(shares, 1)
    if shares.sum() > 1 + 1e-9:
        raise UserError("The recipe comes to more than the whole batch")
    return np.append(shares, max(round(1 - shares.sum(), 12), 0))


def _takes_room(kind: BatchKind) -> bool:
    return kind.basis in (Basis.MIX, Basis.LIQUOR) and kind.measure == kind.unit


class _Additions(NamedTuple):
    doses: list[Dose]
    diluent: float
    size: float  # of the batch afterwards
    contents: Floats  # the g or mL of each colorant in it


def weigh_additions(
    library: Library,
    kind: BatchKind,
    held: Floats,
    wanted: Floats,
    size: float,
    bench: Bench,
    most_growth: float = np.inf,
    least_growth: float = 1,
) -> Weighing:
    """The additions as the balance can weigh them, and the recipe that the batch then has.

    The batch grows past `most_growth` only as far as the recipe cannot do without.
    """
    check_sizes(size, bench)
    # The bucket's weight includes any auxiliaries that went on top of the mix.
    on_top = sum(each.quantity for each in auxiliaries_on_top(library, kind, held, size, bench))
    mix = size / (1 + on_top / size)
    least = max(to_add(kind, held, wanted, mix)[2], least_growth * mix)
    shares = _shares(kind, wanted)[:-1]

    def penalty(found: _Additions) -> float:
        off = np.abs(found.contents - found.size * shares)
        for dose in found.doses:
            off[dose.colorant] += dose.step * dose.strength / 2
        worst = np.max(off[shares > 0] / (found.size * shares[shares > 0]))
        diluted = any(dose.preparation for dose in found.doses)
        return float(worst + _DOUBLING * (found.size / least - 1) + _DILUTING * diluted)

    ways = [
        _measured_out(library, kind, held, wanted, mix, least * larger, each)
        for larger in _LARGER[: 1 if kind.basis is Basis.GOODS else None]
        if larger == 1 or least * larger <= most_growth * mix
        for each in (replace(bench, dilute=False), bench)
    ]
    found = min(ways, key=penalty)
    made = np.round(found.contents / found.size * (kind.whole or wanted.sum()), 12)
    before, after = (
        np.abs(_shares(kind, each)[:-1][shares > 0] / shares[shares > 0] - 1)
        for each in (held, made)
    )
    if after.sum() > before.sum() or not (
        found.diluent or any(dose.quantity for dose in found.doses)
    ):
        raise UserError("The additions are too small for this balance to weigh")
    more = auxiliaries_on_top(library, kind, held, found.size - mix, bench)
    grown = found.size + size - mix + sum(each.quantity for each in more)
    sheet = _sheet(kind, size, bench, found._replace(doses=found.doses + more, size=grown), made)
    sheet = replace(sheet, size=found.size)
    if after.max() > 0.02 and not sheet.cautions:
        return replace(sheet, cautions=(f"An amount ends up {after.max():.0%} out; {_FINER}.",))
    return sheet


def _measured_out(
    library: Library,
    kind: BatchKind,
    held: Floats,
    wanted: Floats,
    size: float,
    final: float,
    bench: Bench,
) -> _Additions:
    """What takes the batch from `size` to `final`, as nearly as the bench can measure it."""
    now = size * _shares(kind, held)
    exact = final * _shares(kind, wanted) - now
    needed = np.where(exact > _NEGLIGIBLE * now, exact, 0)[:-1]
    doses, added = colorant_doses(library, kind, needed, bench), np.zeros(len(held))
    for dose in doses:
        added[dose.colorant] = dose.quantity * dose.strength
    if kind.basis is Basis.GOODS:
        return _Additions(doses, 0, size, now[:-1] + added)

    # Stocks and dilutions bring some of the diluent with them.
    own = float(added.sum())
    poured = sum(dose.quantity for dose in doses if dose.unit == kind.unit)
    if kind.basis in (Basis.RESIN, Basis.MULTIPLE):
        poured = sum(dose.quantity for dose in doses) - own
    lacking = max(float(exact[-1]) - poured + own * _takes_room(kind), 0)
    diluent = to_step(lacking, _step(kind, bench) if kind.rest else size / 1000)
    return _Additions(doses, diluent, size + poured + diluent, now[:-1] + added)


def _step(kind: BatchKind, bench: Bench) -> float:
    return bench.balance if kind.unit == "g" else bench.pipette


def _sheet(kind: BatchKind, size: float, bench: Bench, found: _Additions, made: Floats) -> Weighing:
    cautions = tuple(
        f"{dose.name} cannot be measured finely enough; {_FINER}."
        for dose in found.doses
        if dose.colorant is not None
        and dose.step * dose.strength * FEWEST_STEPS > found.contents[dose.colorant]
    )
    doses = [
        dose if dose.colorant is None else replace(dose, amount=float(made[dose.colorant]))
        for dose in found.doses
        if dose.quantity
    ]
    notes = [each.preparation for each in doses if each.preparation]
    notes.append("Add only these. The recipe column is what the batch then holds.")
    growth, total = found.size / size - 1, None
    if growth >= 0.0005:
        notes.append(f"The batch grows by {growth:.1%}.")
    if found.diluent and kind.rest:
        doses.append(Dose(kind.rest, found.diluent, kind.unit, _step(kind, bench)))
    elif found.diluent:
        more = to_step(100 * growth, 0.1)
        doses.append(Dose("Everything else", more, "%", 0.1, form="of what the batch holds"))
        notes.append("Everything else is what goes into a batch besides the library’s colorants.")
    if kind.rest and kind.basis is Basis.RESIN and growth >= 0.0005:
        notes.append(f"Add {growth:.1%} more of anything else that the compound holds.")
    elif kind.rest and bench.auxiliaries and found.diluent:
        notes.append(f"Use {kind.rest.lower()} that holds the auxiliaries at their usual strength.")
    if kind.basis in (Basis.MIX, Basis.LIQUOR):
        step = _step(kind, bench)
        total = Dose("The batch then", to_step(found.size, step), kind.unit, step)
    title = f"{what_is_left(kind)}: {in_floor_units(size, kind.unit)}"
    title += " the library’s amounts" * (kind.unit == "×")
    return Weighing(title, tuple(doses), total, made, tuple(notes), cautions)
