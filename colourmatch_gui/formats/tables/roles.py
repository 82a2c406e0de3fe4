"""The role of each field of a table: as the user says, or else as its heading and cells show."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.formats.labels import backing_in, label_in
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sheets.cells import folded, is_missing
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.amounts import split_heading
from colourmatch_gui.formats.tables.ingredients import colour_values, ingredient_roles
from colourmatch_gui.formats.tables.recipe_text import recipe_in
from colourmatch_gui.formats.tables.records import NO_NAMES, Records, SourceSheet

_BY_HEADING = (
    (known.STANDARD, FieldRole.STANDARD),
    (known.SUBSTRATE, FieldRole.SUBSTRATE),
    (known.DATE, FieldRole.DATE),
    (known.STATUS, FieldRole.STATUS),
    (known.APPROVED, FieldRole.STATUS),
    (known.BACKING, FieldRole.BACKING),
    (known.FILM, FieldRole.FILM),
)
_MOST_NAME_FIELDS = 8  # that may fill each other's gaps
_CONDITIONS = (*known.CONDITIONS.values(), known.TIME, known.SCALE, known.UNIT)
_CONDITIONS += (known.LIGHT, known.OBSERVER)


def with_roles(records: Records, sheet: SourceSheet) -> Records:
    """Any roles that the records have already are kept, unless the user has chosen others."""
    chosen = sheet.layout.rows if records.sideways else sheet.layout.columns
    roles = {at: role for at, role in chosen.items() if at in records.headings}
    roles |= {at: role for at, role in records.roles.items() if at not in roles}

    def rest() -> Records:
        free = {at: text for at, text in records.headings.items() if at not in roles}
        return replace(records, headings=free, roles=roles)

    roles |= dict.fromkeys(filter(records.is_specular_flag, rest().headings), FieldRole.CONDITION)
    if FieldRole.RECIPE not in roles.values():
        roles |= dict.fromkeys(_recipe_texts(rest())[:1], FieldRole.RECIPE)
    # Where the user names the samples, a field that we would have taken is still no ingredient.
    names, named = _name_fields(rest()), FieldRole.NAME in roles.values()
    roles |= ingredient_roles(rest(), names, sheet.colorants)
    for at in [at for at in names if at not in roles and not named][:_MOST_NAME_FIELDS]:
        so_far = replace(records, roles=roles).names
        if NO_NAMES.issuperset(so_far) or ("" in so_far and at not in records.find(known.STANDARD)):
            roles[at] = FieldRole.NAME
    for kind, role in _BY_HEADING:
        if role not in roles.values():
            roles |= {at: _role_of(records, at, role) for at in rest().find(kind)[:1]}
    for at, heading in rest().headings.items():
        is_condition = any(kind.match(known.plain(heading)) for kind in _CONDITIONS)
        if is_condition or (not heading and label_in(records.cells(at)[0]).quantity):
            roles[at] = FieldRole.CONDITION
    roles |= dict.fromkeys(sorted(colour_values(rest())), FieldRole.COLOUR)
    roles |= dict.fromkeys(rest().headings, FieldRole.IGNORE)
    return replace(records, roles=roles, chosen=chosen.keys())


def _role_of(records: Records, at: int, role: FieldRole) -> FieldRole:
    """A "ground" that is never white or black is the cloth, and no backing at all."""
    is_cloth = "ground" in known.plain(records.headings[at])
    if is_cloth and not any(map(backing_in, set(records.cells(at)))):
        return FieldRole.IGNORE
    # A "film" in words is what was printed on.
    return FieldRole.IGNORE if role is FieldRole.FILM and records.is_words(at) else role


def _name_fields(records: Records) -> list[int]:
    """The fields that may name a sample, best first."""
    fields = {at: text for at, text in records.headings.items() if not _holds_amounts(records, at)}
    records = replace(records, headings=fields)
    *named, numbered, counted = (records.find(kind) for kind in known.NAMES)
    unknown = [
        at
        for at, heading in list(fields.items())[:3]
        if not known.plain(heading)
        or not (known.describes_sample(heading) or known.HUE.search(heading))
    ]
    worded = [
        at
        for at in unknown
        if not any(named) and not is_missing(records.cells(at)[0]) and records.is_words(at)
    ]
    unheaded = [at for at in unknown if not known.plain(fields[at])]
    ranked = [*(at for each in named for at in each), *worded]
    return [*ranked, *records.find(known.STANDARD), *numbered, *counted, *unheaded]


def _holds_amounts(records: Records, at: int) -> bool:
    """Of a field that is headed like a name, as "Mix" is. No two samples are called nought."""
    heading = records.headings[at]
    if not known.is_name(heading) or records.is_words(at):
        return False
    noughts = sum(cell.strip("0.,") == "" != cell for cell in records.cells(at))
    weighed = noughts > 1 and np.any(records.figures(at) % 1)
    return bool(split_heading(heading)[1] or weighed)


def _recipe_texts(records: Records) -> list[int]:
    """ "Lot 12" reads as a recipe too, so there must be mixtures or weighed amounts."""
    dyes = {folded(split_heading(heading)[0]) for heading in records.headings.values()}
    found = []
    for at, heading in records.headings.items():
        headed = known.RECIPE.search(known.plain(heading))
        if not headed and known.describes_sample(heading) and known.plain(heading):
            continue
        cells = [cell for cell in records.cells(at)[:200] if not is_missing(cell)][:50]
        recipes = [each for each in map(recipe_in, cells) if each is not None]
        parts = [part for each in recipes for part in each]
        if len(recipes) <= len(cells) / 2 or any(folded(part.name) in dyes for part in parts):
            continue
        mixed = any(len(each) > 1 for each in recipes)
        weighed = any(part.unit or part.amount % 1 for part in parts)
        found += [at] * bool((mixed and weighed) or (headed and (mixed or weighed)))
    return found
