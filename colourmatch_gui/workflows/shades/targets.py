"""The library's list of targets: adding, renaming, averaging and deleting."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from string import digits
from typing import NamedTuple

from colourmatch_gui.colorimetry.profile import Profile, light_named
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.tables.colours import Colour
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.ids import new_id
from colourmatch_gui.library.lists import find, ids_under, with_ids, with_records, without_records
from colourmatch_gui.library.lookups import kin_of
from colourmatch_gui.library.records import BY_TARGET, Library, StatedColour, Target, spelt_as
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.spectra.standards import keys_as_standard, standard_among
from colourmatch_gui.workflows.importing.files import Imported, average_repeats
from colourmatch_gui.workflows.quality.pairing import as_named, linked_standards
from colourmatch_gui.workflows.shades.book import job_for


def as_targets(imported: Imported, profile: Profile) -> list[Target]:
    """A colour whose file names no light or observer is taken to be on the profile's terms."""
    return [
        Target(each.name, each, substrate=each.substrate or None)
        if isinstance(each, Reading)
        else Target(each.name, stated=_stated(each, profile))
        for each in imported.shades
    ]


def _stated(colour: Colour, profile: Profile) -> StatedColour:
    light = light_named(colour.light or profile.main_light, profile.lights)
    observer = colour.observer or profile.observer
    lightness, a, b = map(float, colour.lab_under(light, observer))
    return StatedColour((lightness, a, b), light, observer)


def add_targets(library: Library, incoming: Sequence[Target]) -> Library:
    """Adds those that the library does not hold yet, so a file dropped twice comes in once."""
    kin = kin_of(library, incoming)
    known = set(map(_content, kin))
    standards = linked_standards(incoming)
    latest = {key: each for each in kin for key in keys_as_standard(as_named(each))}
    added: list[Target] = []

    def add(target: Target) -> None:
        # Ids give the order of the list, on which the links between its entries rest.
        added.append(replace(target, id=new_id()))
        latest.update(dict.fromkeys(keys_as_standard(as_named(target)), target))
        known.add(_content(target))

    for target in incoming:
        if _content(target) in known:
            continue
        if standard := standards.get(target.id):
            # A namesake from another file must not stand between a batch and its standard.
            nearest = standard_among(latest, as_named(target))
            if nearest is None or _content(nearest) != _content(standard):
                add(standard)
        add(target)
    return replace(library, targets=with_records(library.targets, added))


def ids_of(library: Library, wanted: Sequence[Target]) -> list[str]:
    """The ids under which the library holds these readings and colours."""
    ids = {_content(target): target.id for target in kin_of(library, wanted)}
    return list(dict.fromkeys(ids[key] for key in map(_content, wanted) if key in ids))


def rename_target(library: Library, target_id: str, name: str) -> Library:
    """The reading keeps the instrument's name, by which its batches know it."""
    if not name.strip():
        raise UserError("A target needs a name")
    kin = kin_of(library, with_ids(library.targets, [target_id]))
    links = linked_standards(kin)

    def renamed(each: Target) -> Target:
        standard = links.get(each.id)
        # A stated colour has no reading to keep its old name, so its batches take the new one.
        if each.reading and standard and standard.id == target_id and standard.stated:
            return replace(each, reading=each.reading._replace(standard=name.strip()))
        return replace(each, name=name.strip()) if each.id == target_id else each

    return replace(library, targets=with_records(library.targets, map(renamed, kin)))


def with_backing(library: Library, target_id: str | None, backing: str) -> Library:
    target = find(library.targets, target_id)
    if not (target and target.reading) or target.reading.backing == backing:
        return library
    laid = replace(target, reading=target.reading._replace(backing=backing))
    return replace(library, targets=with_records(library.targets, [laid]))


def set_substrate(library: Library, target_ids: Collection[str], name: str) -> Library:
    """The substrate that these targets are to be matched on. A new name is a new one.

    An approved shade stays on its own, and gets another job on this one.
    """
    name = spelt_as(library.substrates, name)
    moving = [
        it for it in with_ids(library.targets, target_ids) if library.substrate_of(it) != name
    ]
    for target in moving:
        if approved_trial(library, target):
            library = add_jobs(library, [replace(target, substrate=name)])
        else:
            moved = with_records(library.targets, [replace(target, substrate=name)])
            library = replace(library, targets=moved)
    return library


def add_jobs(library: Library, shades: Sequence[Target]) -> Library:
    """For shades from another substrate, range or library, unless this one has them already."""
    new = [
        replace(each, chosen=None, last_deleted_trial=0, id=new_id())
        for each in shades
        if job_for(library, each) is None
    ]
    return replace(library, targets=with_records(library.targets, new)) if new else library


def delete_targets(library: Library, ids: Collection[str]) -> Library:
    """Their trials go with them, and their batches do not pass to a namesake."""
    kin = kin_of(library, with_ids(library.targets, ids))
    kept = without_records(kin, ids)
    before, after = linked_standards(kin), linked_standards(kept)
    unlinked = (
        replace(each, reading=each.reading._replace(standard=""))
        for each in kept
        if each.reading and each.id in after and after[each.id] is not before[each.id]
    )
    return replace(
        library,
        targets=with_records(without_records(library.targets, ids), unlinked),
        trials=without_records(library.trials, ids_under(library.trials, BY_TARGET, *ids)),
    )


class Mean(NamedTuple):
    target: Target  # not yet in the library
    repeats: int
    spread: float  # the mean ΔE of the repeats from their mean
    standard: Target | None


def means_of(library: Library, targets: Sequence[Target], as_one_shade: bool = False) -> list[Mean]:
    """The mean of each set of repeats: like readings of one name, shade and standard.

    With `as_one_shade`, names that all differ, such as "Navy 1" and "Navy 2", count as one.
    """
    links = linked_standards(kin_of(library, targets))
    names = [each.name for each in targets if each.reading]
    one_name = None
    if as_one_shade and names and len(set(names)) == len(names):
        stems = {name.rstrip(digits).rstrip(" -_#./") for name in names}
        one_name = (len(stems) == 1 and stems.pop()) or names[0]
    groups: dict[Target | None, list[Reading]] = {}
    for each in targets:
        if each.reading:
            named = each.reading._replace(name=one_name or each.name)
            groups.setdefault(links.get(each.id), []).append(named)
    means = []
    for standard, readings in groups.items():
        for found in average_repeats(readings, library.settings.profile):
            if found.count > 1:
                name = f"{found.reading.name} (mean of {found.count})"
                target = Target(name, found.reading._replace(name=name))
                means.append(Mean(target, found.count, found.spread, standard))
    return means


def add_means(library: Library, means: Sequence[Mean]) -> Library:
    """The repeats stay, as measured."""
    pairs = ((mean.standard, mean.target) for mean in means)
    return add_targets(library, [each for pair in pairs for each in pair if each])


def readings_to_export(library: Library, targets: Sequence[Target]) -> list[Reading]:
    """The curves among the targets, under the names that they and their standards now have."""
    links = linked_standards(kin_of(library, targets))
    return [
        each.reading._replace(
            name=each.name,
            substrate=each.substrate or "",
            standard=links[each.id].name if each.id in links else each.reading.standard,
        )
        for each in targets
        if each.reading
    ]


def _content(target: Target) -> Hashable:
    """What the file said, whatever the target has been renamed to since."""
    if target.reading is None:
        return target.name, target.stated
    name, wavelengths, reflectance, *details = target.reading
    return name, wavelengths.tobytes(), reflectance.tobytes(), *details
