"""What a library holds. Records are immutable: an edit makes a new one.

The fields of these records are the file format, so a change needs a step in `migrations`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import TypeAlias

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.profile import INK, PAINT, TEXTILE, Profile
from colourmatch_gui.library.bench import USUAL_BENCH, Added, Bench, Process
from colourmatch_gui.library.ids import new_id
from colourmatch_gui.library.lists import Shelved, keys_in, under
from colourmatch_gui.library.map_settings import USUAL_MAP, MapSettings
from colourmatch_gui.library.shelf import Lookup
from colourmatch_gui.spectra.reading import Reading

Amounts: TypeAlias = dict[str, float]  # by colorant id, in the library's unit, without zeros


class Optics(StrEnum):
    AUTO = "auto"
    DYE = "dye"
    OPAQUE = "opaque"
    FILM = "film"


class Work(StrEnum):
    PRINT = "Textile print"
    DYEING = "Dyeing"
    INK = "Ink"
    PAINT = "Paint"
    PLASTIC = "Plastic"

    @property
    def usual_unit(self) -> str:
        return {Work.PRINT: "g/kg", Work.DYEING: "% owf"}.get(self, "%")

    @property
    def specimen(self) -> str:
        """What one sample is called in this trade."""
        names = {Work.PRINT: "print", Work.DYEING: "dyeing", Work.PLASTIC: "plaque"}
        return names.get(self, "drawdown")

    @property
    def usual_profile(self) -> Profile:
        return {Work.PRINT: TEXTILE, Work.DYEING: TEXTILE, Work.INK: INK}.get(self, PAINT)


class Role(StrEnum):
    """A white or a base is always available, and counts toward no limit on colorants."""

    COLOUR = "colour"
    WHITE = "white"
    BASE = "base"


class Fastness(StrEnum):
    LIGHT = "light"
    WASH = "wash"
    RUB = "rub"


@dataclass(frozen=True)
class Grade:
    """A maker's fastness grade, or the lowest that a job will take."""

    test: Fastness
    grade: float
    depth: float | None = None  # in the library's unit; None for any depth


@dataclass(frozen=True)
class Colorant:
    name: str
    maximum: float
    role: Role = Role.COLOUR
    price: float | None = None  # per kg
    strength: float = 1.0  # of the lot in use, against the lot that the samples were made with
    available: bool = True
    id: str = field(default_factory=new_id)
    lot: int = 0  # the number of the lot in use; the first samples were made with lot 0
    group: str = ""  # colours of different groups are not mixed; one with none goes with any
    code: str = ""
    supplier: str = ""
    grades: tuple[Grade, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """A recipe and its readings. With no amounts, it is the blank.

    Its readings say which shade it aimed at, and when. Substrates are known by name alone.
    """

    name: str
    amounts: Amounts
    readings: tuple[Reading, ...]
    excluded: bool = False
    id: str = field(default_factory=new_id)
    substrate: str = ""
    lots: dict[str, int] = field(default_factory=dict)  # by colorant id, if not lot 0


@dataclass(frozen=True)
class StatedColour:
    """A colour with no curve, which holds only under the light that it was stated for."""

    lab: tuple[float, float, float]
    light: str
    observer: int


@dataclass(frozen=True, eq=False)
class SavedRecipe:
    """Amounts, with the curve predicted for them at the time. Retraining never alters it."""

    amounts: Amounts
    predicted: Floats | None  # None for a past dip that came in from a table
    saved_at: datetime = field(default_factory=datetime.now)


@dataclass(frozen=True, eq=False)
class Target:
    """A shade to look at or to match. It has either a reading or a stated colour.

    With its trials it is a job: that shade on one substrate, with one dye range.
    """

    name: str
    reading: Reading | None = None
    stated: StatedColour | None = None
    chosen: SavedRecipe | None = None
    last_deleted_trial: int = 0  # whose number may still be on a sheet or a swatch
    id: str = field(default_factory=new_id)
    substrate: str | None = None  # None for the one in use
    customer: str = ""  # whose profile, if the library has one of that name, gives its terms
    number: str = ""  # the customer's or the lab's colour number
    steering: "Steering | None" = None  # None for the library's


@dataclass(frozen=True)
class Bound:
    """The least and the most of an ingredient. Where they are the same, it is fixed."""

    colorant_id: str
    least: float | None = None
    most: float | None = None

    @property
    def is_fixed(self) -> bool:
        return self.least is not None and self.least == self.most


@dataclass(frozen=True)
class Steering:
    """What a recipe may hold."""

    most_colorants: int = 3
    required: frozenset[str] = frozenset()  # colorant ids
    banned: frozenset[str] = frozenset()
    most_in_total: float | None = None  # of the colours, without white or base
    bounds: tuple[Bound, ...] = ()
    smallest_dose: float | None = None  # of anything that a recipe holds, bar what makes it up
    group: str = ""  # the only one to take colours from
    fastness: tuple[Grade, ...] = ()
    cheapest: bool = False
    opacity: float | None = None  # the lowest contrast ratio, in percent
    film: float = 100.0  # its weight, in percent of the usual

    def bound_on(self, colorant_id: str) -> Bound:
        return next((it for it in self.bounds if it.colorant_id == colorant_id), Bound(colorant_id))

    def with_bound(self, bound: Bound) -> "Steering":
        """In place of any other on that ingredient."""
        others = (it for it in self.bounds if it.colorant_id != bound.colorant_id)
        bounds = (it for it in (*others, bound) if (it.least, it.most) != (None, None))
        return replace(self, bounds=tuple(sorted(bounds, key=lambda it: it.colorant_id)))


@dataclass(frozen=True)
class Leftover:
    """A bucket of mixed colour that is waiting to be used up."""

    name: str
    kilograms: float
    amounts: Amounts
    id: str = field(default_factory=new_id)


class Status(StrEnum):
    OPEN = "open"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Bulk:
    """What makes a trial a production lot of an approved recipe."""

    name: str  # the lot's number on the floor
    machine: str
    factor: float = 1.0  # by which its colours were raised, for the step from lab to bulk
    version: int = 0  # of the approved recipe
    size: str = ""  # as its sheet gave it, such as "250 kg"


@dataclass(frozen=True, eq=False)
class Trial:
    """One numbered attempt at a target. Production lots are numbered apart from lab trials."""

    target_id: str
    number: int
    recipe: SavedRecipe  # as weighed
    reading: Reading | None = None
    status: Status = Status.OPEN
    status_at: datetime | None = None
    comment: str = ""
    bench: Bench | None = None  # None if it had no weigh sheet
    lots: dict[str, float] = field(default_factory=dict)  # strengths on the day, if not 1
    lot_numbers: dict[str, int] = field(default_factory=dict)  # by colorant id, if not 0
    substrate: str = ""
    id: str = field(default_factory=new_id)
    added: Added | None = None  # if its sheet was one of additions
    film: float = 100.0  # the weight that it was meant to have, unless its reading states one
    terms: Profile | None = None  # that its reading was judged on
    version: int = 0  # given when it is approved, and from then on it is locked
    bulk: Bulk | None = None


@dataclass(frozen=True)
class Lab:
    """Whose name goes on a customer's report."""

    name: str = ""
    logo: bytes = b""  # PNG


@dataclass(frozen=True)
class Settings:
    name: str
    work: Work = Work.PRINT
    unit: str = "g/kg"
    optics: Optics = Optics.AUTO
    cpann: MapSettings = USUAL_MAP
    simulated: bool = False
    profile: Profile = TEXTILE  # the one in use
    customers: tuple[Profile, ...] = ()
    steering: Steering = Steering()
    substrate: str = ""  # for targets that name none
    bench: Bench = USUAL_BENCH
    leftovers: tuple[Leftover, ...] = ()
    processes: tuple[Process, ...] | None = None  # None for the usual ones
    lab: Lab = Lab()


@dataclass(frozen=True, eq=False)
class Deleted:
    """All that one edit deleted, as the bin keeps it."""

    unit: str  # of its amounts
    colorants: tuple[Colorant, ...]
    samples: tuple[Sample, ...]
    targets: tuple[Target, ...]
    trials: tuple[Trial, ...]
    deleted_at: datetime = field(default_factory=datetime.now)
    id: str = field(default_factory=new_id)


BY_TARGET = Lookup[Trial]("target", lambda trial: [trial.target_id])
BY_SUBSTRATE = Lookup[Trial]("substrate", lambda trial: [trial.substrate])


@dataclass(frozen=True, eq=False)
class Library:
    """One dye range of a library file at one moment, with its jobs, bar its trained models."""

    settings: Settings
    colorants: tuple[Colorant, ...]
    samples: tuple[Sample, ...]
    # The bare white and black grounds, where the blank is a clear film rather than the ground.
    backings: tuple[Reading, ...] = ()
    # A large book's stay in the file until they are needed, so look through them with `lists`.
    targets: Sequence[Target] = ()
    trials: Sequence[Trial] = ()
    bin: tuple[Deleted, ...] = ()

    @property
    def colorant_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.colorants)

    @cached_property
    def substrates(self) -> tuple[str, ...]:
        """The names of those that samples or trials were made on, in order."""
        names = {it.substrate for it in self.samples} | keys_in(self.trials, BY_SUBSTRATE)
        return tuple(sorted(names - {""}, key=str.casefold))

    def steering_for(self, target: Target | None) -> Steering:
        return (target and target.steering) or self.settings.steering

    def substrate_of(self, target: Target) -> str:
        if target.substrate is None:
            return self.settings.substrate
        return spelt_as(self.substrates, target.substrate)

    def terms_for(self, target: Target) -> Profile:
        """Its customer's lights and tolerances, or else those in use."""
        customers, name = self.settings.customers, target.customer.casefold()
        return next((it for it in customers if it.name.casefold() == name), self.settings.profile)

    def trials_of(self, target: Target) -> list[Trial]:
        """Those made in the lab, in order."""
        return [each for each in self.history_of(target.id) if not each.bulk]

    def production_of(self, target: Target) -> list[Trial]:
        return [each for each in self.history_of(target.id) if each.bulk]

    def history_of(self, target_id: str | None) -> list[Trial]:
        return self.histories_of([target_id])[0] if target_id else []

    def histories_of(self, target_ids: Sequence[str]) -> list[list[Trial]]:
        """For many targets, far quicker than asking for each in turn."""
        known = self._histories
        if isinstance(self.trials, Shelved):
            unread = [each for each in target_ids if each not in known]
            found = _by_target(under(self.trials, BY_TARGET, *unread))
            known.update({each: found.get(each, []) for each in unread})
        return [known.get(each, []) for each in target_ids]

    @cached_property
    def _histories(self) -> dict[str, list[Trial]]:
        return {} if isinstance(self.trials, Shelved) else _by_target(self.trials)


def _by_target(trials: Iterable[Trial]) -> dict[str, list[Trial]]:
    histories: dict[str, list[Trial]] = {}
    for trial in sorted(trials, key=attrgetter("number")):
        histories.setdefault(trial.target_id, []).append(trial)
    return histories


# The fields of Library that list records, each with their kind.
LISTS: dict[str, type] = {
    "colorants": Colorant,
    "samples": Sample,
    "targets": Target,
    "trials": Trial,
    "bin": Deleted,
}


def spelt_as(known: Iterable[str], name: str) -> str:
    """The known name that differs from this one only in letter case and spacing, or else itself."""
    name = " ".join(name.split())
    return next((each for each in known if each.casefold() == name.casefold()), name)
