"""`format-2.cmlib` must open whole in every release. Once released, it is never written again."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pytest

from colourmatch_gui.library import store
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.lookups import named, trials_holding
from colourmatch_gui.workflows.libraries.bin import bring_back
from colourmatch_gui.workflows.libraries.workspace import Workspace
from tests.library import make_format_2 as made


@pytest.fixture(params=["read whole", "read as needed"])
def path(request, tmp_path, monkeypatch):
    if request.param == "read as needed":
        monkeypatch.setattr(store, "MOST_READ_WHOLE", 0)
    return Path(shutil.copy(made.PATH, tmp_path))


def plain(library):
    """With its curves rounded, as another machine may simulate other last digits."""
    library = replace(library, targets=tuple(library.targets), trials=tuple(library.trials))
    return msgspec.to_builtins(library, enc_hook=lambda curve: np.round(curve, 6).tolist())


def test_both_ranges_hold_all_that_was_put_in(path):
    dyes, inks = (Workspace(path, key).library for key in store.ranges_in(path))
    assert plain(dyes) == plain(made.dye_range())
    shared = replace(made.ink_range().settings, customers=(made.ACME,), lab=made.LAB)
    assert plain(inks) == plain(replace(made.ink_range(), settings=shared))
    store.check(path, path.name)


def test_its_book_is_listed_looked_up_and_edited(path):
    workspace = Workspace(path)
    library = workspace.library
    assert [(it.name, it.customer, it.stages) for it in workspace.jobs()] == [
        ("Moss", "Acme", ("approved", "awaiting a reading")),
        ("Sky", "", ("new",)),
    ]
    (moss,) = named(library, "c-204")
    approved = approved_trial(library, moss)
    assert (approved.version, approved.recipe.amounts) == (2, {"c1": 1, "c2": 0.2, "c3": 0.6})
    assert trials_holding(library, [approved.reading]) == [approved]
    assert [each.bulk for each in library.production_of(moss)] == [made.BULK]
    workspace.edit("", partial(bring_back, ids=["d1"]))
    assert [each.name for each in Workspace(path).jobs()] == ["Moss", "Sky", "Gone"]
