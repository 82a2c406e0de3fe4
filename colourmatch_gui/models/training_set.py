"""A library's samples and measured trials, as arrays."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices, labels
from colourmatch_gui.library.records import Amounts, Colorant, Library, Role, Sample
from colourmatch_gui.library.teaching import teaching_samples
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.near_copies import joined, near_copies
from colourmatch_gui.spectra.bands import BANDS, on_bands
from colourmatch_gui.spectra.reading import Reading

# Stand in for a white and a black ground that nobody measured.
_USUAL_GROUNDS = (0.85, 0.04)
# With fewer, the build-up of a colorant is a guess.
FEWEST_DEPTHS = 3
# In quarters. Older samples all count as this old.
OLDEST = 6
_DAYS_IN_A_QUARTER = 91


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """One row for each reading."""

    amounts: Floats  # (rows, colorants)
    curves: Floats  # (rows, bands)
    conditions: Conditions  # with a value for each row
    days: Floats  # when each was made, counted from 1 January of year 1; NaN if unknown
    sample: Indices  # where each row's sample stands in `teaching_samples`
    copies: Indices  # a number that near copies under the same conditions share
    shade: Indices  # a number that all the attempts at one shade share
    is_attempt: Flags  # at a shade: it names one or has a date, unlike a designed sample
    is_trial: Flags  # rather than a sample of the library
    roles: tuple[Role, ...]
    grounds: Floats  # (white and black, bands): what a film lies on
    largest: Floats  # each colorant's largest amount, which only sets the models' scale

    def __len__(self) -> int:
        return len(self.amounts)

    def take(self, rows: Indices | Flags) -> "TrainingSet":
        return replace(
            self,
            amounts=self.amounts[rows],
            curves=self.curves[rows],
            conditions=self.conditions.take(rows),
            days=self.days[rows],
            sample=self.sample[rows],
            copies=self.copies[rows],
            shade=self.shade[rows],
            is_attempt=self.is_attempt[rows],
            is_trial=self.is_trial[rows],
        )

    def without(self, rows: Indices) -> "TrainingSet":
        return self.take(~np.isin(np.arange(len(self)), rows)) if len(rows) else self

    @property
    def over_black(self) -> Flags:
        return np.asarray(self.conditions.over_black)

    @property
    def is_colour(self) -> Flags:
        return np.array([role is Role.COLOUR for role in self.roles], dtype=bool)

    @property
    def present(self) -> Flags:
        """Which colours each row holds, leaving out white and base."""
        return (self.amounts > 0) & self.is_colour

    @property
    def colour_count(self) -> Indices:
        return np.asarray(self.present.sum(axis=1))

    @property
    def most_colorants(self) -> int:
        """In any row, with white and base."""
        return int(np.count_nonzero(self.amounts, axis=1).max(initial=1))

    def shades_among(self, rows: Flags | Indices) -> int:
        """Repeats of one shade are not so many tests of a model."""
        return len(np.unique(self.shade[rows]))

    @property
    def untinted(self) -> Flags:
        """The colours of a library with white that were only ever measured on their own."""
        mixed = np.count_nonzero(self.amounts, axis=1) > 1
        alone = self.present.any(axis=0) & ~self.present[mixed].any(axis=0)
        return np.asarray(alone & (Role.WHITE in self.roles))

    @property
    def family(self) -> Indices:
        """A number that the rows with one set of colours share."""
        return labels(np.packbits(self.present, axis=1))

    def witnesses(self) -> tuple[Indices, Indices]:
        """The most typical row of each set of near copies, and which of those each row is of."""
        _, witness, sizes = np.unique(self.copies, return_inverse=True, return_counts=True)
        roots = np.sqrt(self.amounts / self.largest)
        middles = np.zeros((len(sizes), roots.shape[1]))
        np.add.at(middles, witness, roots / sizes[witness, None])
        order = np.lexsort((np.sum((roots - middles[witness]) ** 2, axis=1), witness))
        return order[np.cumsum(sizes) - sizes], witness

    @property
    def rarity(self) -> Floats:
        """One over the uses of each row's rarest colorant, plus the same for its substrate."""
        used = self.amounts > 0
        _, substrate, on_each = np.unique(
            self.conditions.substrate, return_inverse=True, return_counts=True
        )
        return np.asarray(
            (used / np.maximum(used.sum(axis=0), 1)).max(axis=1) + 1 / on_each[substrate]
        )

    def spread_of(self, rows: int) -> Indices:
        """A seeded draw that bounds the cost of a fit and favours what is rarely used."""
        if len(self) <= rows:
            return np.arange(len(self))
        # Ladders pin down each colorant on its own, and the blank pins down the substrate.
        rarity, blank = self.rarity, ~self.amounts.any(axis=1)
        priority = np.where(self.colour_count <= 1, 4 * rarity + blank, rarity)
        order = np.random.default_rng(0).exponential(size=len(self)) / priority
        return np.sort(np.argsort(order)[:rows])


def amounts_array(colorants: tuple[Colorant, ...], recipes: list[Amounts]) -> Floats:
    column = {colorant.id: at for at, colorant in enumerate(colorants)}
    amounts = np.zeros((len(recipes), len(colorants)))
    for row, recipe in enumerate(recipes):
        for colorant, amount in recipe.items():
            amounts[row, column[colorant]] = amount
    return amounts


def amounts_by_id(colorants: tuple[Colorant, ...], amounts: Floats) -> Amounts:
    return {
        each.id: float(amount)
        for each, amount in zip(colorants, amounts, strict=True)
        if amount > 0
    }


def training_set(library: Library) -> TrainingSet:
    taught = teaching_samples(library)
    kept = [at for at, sample in enumerate(taught) if not sample.excluded]
    sample = np.repeat(kept, [len(taught[at].readings) for at in kept]).astype(int)
    readings = [reading for at in kept for reading in taught[at].readings]
    amounts = amounts_array(library.colorants, [each.amounts for each in taught])[sample]
    curves, days = on_bands(readings), _days(readings)
    conditions = _conditions(library, [taught[at] for at in sample.tolist()], readings, days)
    largest = amounts.max(axis=0, initial=0)
    largest = np.where(largest > 0, largest, 1)

    # A recipe is one shade over either backing, and with any lots.
    substrates = np.unique(conditions.substrate, return_inverse=True)[1]
    recipes = near_copies(amounts / largest, labels(np.column_stack([amounts > 0, substrates])))
    film = np.rint(100 * np.asarray(conditions.film_weight)).astype(int)
    made_with = [conditions.over_black, film, conditions.age, conditions.lots]
    copies = labels(np.column_stack([recipes, *made_with]))
    named = [each.standard or f"\0{at}" for at, each in zip(sample, readings, strict=True)]
    shade = joined(recipes, np.unique(np.array(named, dtype=object), return_inverse=True)[1])

    is_attempt = np.array([bool(each.standard) for each in readings], bool) | ~np.isnan(days)

    roles = tuple(colorant.role for colorant in library.colorants)
    grounds = _grounds(library, curves, ~amounts.any(axis=1), np.asarray(conditions.over_black))
    return TrainingSet(
        amounts,
        curves,
        conditions,
        days,
        sample,
        copies,
        shade,
        is_attempt,
        sample >= len(library.samples),
        roles,
        grounds,
        largest,
    )


def _days(readings: list[Reading]) -> Floats:
    """A day that has not come yet is a slip, and says nothing."""
    days = np.array([r.measured_at.toordinal() if r.measured_at else np.nan for r in readings])
    return np.where(days <= date.today().toordinal() + 1, days, np.nan)


def _conditions(
    library: Library, samples: list[Sample], readings: list[Reading], days: Floats
) -> Conditions:
    age = np.zeros(len(days))
    if not np.isnan(days).all():
        # However long nothing was made, it counts as one quarter.
        dates = np.unique(days[~np.isnan(days)])
        worked = np.cumsum(np.minimum(np.diff(dates, prepend=dates[0]), _DAYS_IN_A_QUARTER))
        since = worked[-1] - np.interp(days, dates, worked)
        age = np.where(np.isnan(days), np.nan, since // _DAYS_IN_A_QUARTER)
        # Samples with no date are usually the ladders, which came before the others.
        age[np.isnan(age)] = np.nanmax(age) + 1
    lots = amounts_array(library.colorants, [dict(each.lots) for each in samples])
    return Conditions(
        over_black=np.array([reading.backing == "black" for reading in readings], dtype=bool),
        substrate=np.array([each.substrate for each in samples], dtype=str),
        film_weight=np.array([(reading.film or 100) / 100 for reading in readings]),
        lots=lots.astype(int),
        age=np.minimum(age, OLDEST).astype(int),
    )


def _grounds(library: Library, curves: Floats, blank: Flags, over_black: Flags) -> Floats:
    grounds = np.empty((2, len(BANDS)))
    for black in (0, 1):
        given = [each for each in library.backings if (each.backing == "black") == black]
        measured = on_bands(given) if given else curves[blank & (over_black == black)]
        grounds[black] = measured.mean(axis=0) if len(measured) else _USUAL_GROUNDS[black]
    return grounds


def constant_total(amounts: Floats) -> float | None:
    """What every recipe adds up to, bar rounding and the odd slip, or None if they differ."""
    recipes = amounts[amounts.any(axis=1)]
    totals = recipes.sum(axis=1)
    # Single colorants at one amount share a total without its being a rule.
    if (np.count_nonzero(recipes, axis=1) > 1).sum() < 2:
        return None
    usual = float(np.median(totals))
    return float(f"{usual:.4g}") if np.mean(np.abs(totals / usual - 1) < 0.005) >= 0.9 else None
