"""The lines of a book's lists, kept up to date at the cost of what changes."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from colourmatch_gui.library.catalogue import saved_jobs
from colourmatch_gui.library.jobs import Job, jobs_of, jobs_touched
from colourmatch_gui.library.records import Library
from colourmatch_gui.workflows.libraries.changes import is_opened_afresh

_ID = attrgetter("id")


class Jobs:
    """A line for each target of one range. Any thread may ask."""

    def __init__(self, range_id: str = "") -> None:
        self._range_id = range_id
        self._last: tuple[Library | None, list[Job]] = None, []

    @property
    def is_read(self) -> bool:
        return self._last[0] is not None

    def of(self, library: Library) -> list[Job]:
        """In the order of their ids. It is the same list until one of them changes."""
        before, jobs = self._last
        if before is None or is_opened_afresh(before, library):
            jobs, stale = saved_jobs(library, self._range_id)
            jobs.sort(key=_ID)
        elif stale := jobs_touched(before, library):
            jobs = jobs.copy()
        fresh = {each.id: [each] for each in jobs_of(library, stale, self._range_id)}
        for key in sorted(stale):
            start, end = bisect_left(jobs, key, key=_ID), bisect_right(jobs, key, key=_ID)
            jobs[start:end] = fresh.get(key, [])
        self._last = library, jobs
        return jobs
