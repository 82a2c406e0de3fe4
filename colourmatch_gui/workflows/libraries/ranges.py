"""Several dye ranges in one file."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.library import store
from colourmatch_gui.library.backups import backups_folder, free_path
from colourmatch_gui.library.records import Library, spelt_as
from colourmatch_gui.words import plural
from colourmatch_gui.workflows.libraries.workspace import Workspace


def open_range(path: Path, name: str | None) -> Workspace:
    """The first, unless one is named."""
    if name is None:
        return Workspace(path)
    ids = {each: key for key, each in store.ranges_in(path).items()}
    if (name := spelt_as(ids, name)) not in ids:
        raise UserError(f"{path.name}: has no range called “{name}”; it has {', '.join(ids)}")
    return Workspace(path, ids[name])


def bring_in_ranges(workspace: Workspace, source: Path) -> list[str]:
    """Every range of another library, with its shades and customers. Returns their new ids."""
    incoming, names = store.ranges_in(source), store.ranges_in(workspace.path).values()
    for name in incoming.values():
        if spelt_as(names, name) in names:
            raise UserError(f"There is already a range called “{name}”; rename one of the two")
    libraries = {key: store.load(source, key)[0] for key in incoming}

    def with_their_customers(library: Library) -> Library:
        own = library.settings.customers
        known = {each.name.casefold() for each in own}
        new = (it for it in libraries[""].settings.customers if it.name.casefold() not in known)
        return replace(library, settings=replace(library.settings, customers=(*own, *new)))

    workspace.edit("bringing in of customers", with_their_customers)  # and any upgrade
    return [
        store.add_range(workspace.path, library, store.load_models(source, key))
        for key, library in libraries.items()
    ]


def remove_range(path: Path, range_id: str) -> Path:
    """It becomes a library of its own among the backups, whose path is returned."""
    if len(store.ranges_in(path)) < 2:
        raise UserError(f"{path.name}: its only dye range cannot be removed")
    library, revision = store.load(path, range_id)
    folder = backups_folder(path)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"{folder}: cannot be written to ({error.strerror})") from error
    kept = free_path(folder, f"Removed {date.today()} {library.settings.name}")
    with replacing(kept) as draft:
        store.create(draft, library, store.load_models(path, range_id))
    try:
        store.remove_range(path, range_id, revision)
    except UserError:
        kept.unlink()
        raise
    return kept


def held_in_words(workspace: Workspace) -> str:
    """Such as "12 shades and 9 approved recipes"."""
    jobs = [each for each in workspace.jobs() if not each.is_batch]
    counts = {"shade": len(jobs), "approved recipe": sum(each.is_approved for each in jobs)}
    return " and ".join(f"{count:,} {plural(count, kind)}" for kind, count in counts.items())


class OtherRanges:
    """The rest of the shade book, for looking through."""

    def __init__(self) -> None:
        self._workspaces: dict[tuple[Path, str], Workspace] = {}

    def beside(self, own: Workspace) -> list[Workspace]:
        """As they now stand."""
        wanted = [(own.path, key) for key in store.ranges_in(own.path) if key != own.range_id]
        self._workspaces = {it: self._workspaces.get(it) or Workspace(*it) for it in wanted}
        for workspace in self._workspaces.values():
            workspace.catch_up()
        return list(self._workspaces.values())
