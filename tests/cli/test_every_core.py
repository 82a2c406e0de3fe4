"""Work that is shared among processes gives what one process would."""

import os

import pytest

from colourmatch_gui.cli import main
from colourmatch_gui.demo.print_house import print_recipes
from colourmatch_gui.errors import UserError
from colourmatch_gui.workflows import subprocess_work
from tests.printing import random_recipes
from tests.small_libraries import write_curves


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(subprocess_work, "_WORTH_A_PROCESS", 1)


def test_matches_are_the_same_and_in_order_on_two_cores(tmp_path, capsys, request):
    curves = dict(zip("ABC", print_recipes(random_recipes(3, 3, seed=2)), strict=True))
    command = ["match", str(write_curves(tmp_path / "shades.csv", curves)), "--json"]
    assert main(command) == 0
    alone = capsys.readouterr().out
    request.getfixturevalue("two_cores")
    assert main(command) == 0
    assert capsys.readouterr().out == alone


def refuse_odd(number):
    if number % 2:
        raise UserError(f"{number} is odd")
    return number


def test_an_error_in_another_process_is_raised_here(two_cores):
    heard = {}
    with pytest.raises(UserError, match="1 is odd"):
        subprocess_work.share_out(refuse_odd, [0, 1, 2], heard.__setitem__, here=True)
    assert heard == {0: 0, 2: 2}
