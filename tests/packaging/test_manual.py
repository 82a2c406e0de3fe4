"""The manual's pages hang together."""

import re
from pathlib import Path

from colourmatch_gui.ui.shell.manual import anchor_of

CHECKOUT = Path(__file__).parents[2]
DOCS = CHECKOUT / "docs"


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return set(map(anchor_of, headings))


def test_every_link_leads_somewhere():
    for page in [*CHECKOUT.glob("*.md"), *DOCS.rglob("*.md")]:
        for name, anchor in links(page):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"


def test_the_contents_list_every_page():
    """The manual in the window shows only the pages that they list."""
    listed = {DOCS / name for name, _ in links(DOCS / "contents.md")}
    assert listed == set(DOCS.rglob("*.md")) - {DOCS / "contents.md"}
