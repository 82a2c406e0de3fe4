"""Work that is sent to another process."""

from colourmatch_gui.workflows.subprocess_work import share_out
from tests import small_libraries as small


def test_caches_stay_behind_since_another_thread_may_be_filling_them():
    matcher, heard = small.modelled("ladders").matcher(), {}
    assert matcher.solver and "solver" in vars(matcher)
    share_out(vars, [matcher], heard.__setitem__)
    assert "library" in heard[0] and "solver" not in heard[0]
