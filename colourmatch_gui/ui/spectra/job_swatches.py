"""The colours of a list's lines, worked out for a screenful at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.colorimetry.screen import Swatch
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.jobs import Job
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.library.records import Library
from colourmatch_gui.ui.spectra.entries import entries_of


class JobSwatches:
    def __init__(self, in_view: Callable[[], Sequence[Job]]) -> None:
        self._in_view = in_view
        self._known: dict[tuple[int, Profile], Swatch] = {}  # by the shade's number

    def of(self, job: Job, library: Library, profile: Profile) -> Swatch | None:
        """None while its record cannot be read, since painting is no time to say so."""
        if (job.shade, profile) not in self._known:
            jobs = {it.id: it for it in (job, *self._in_view()) if it.range_id == job.range_id}
            with suppress(UserError):
                for each in entries_of(with_ids(library.targets, jobs), profile):
                    self._known[jobs[each.id].shade, profile] = each.swatch
        return self._known.get((job.shade, profile))
