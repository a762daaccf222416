"""The built-in site's pages. Computing it takes minutes, so the browser test publishes a small part."""

import re
from html import unescape
from posixpath import dirname, join, normpath

import pytest

from sparsedash.study.built_in import built_in
from sparsedash.study.explore import ClaimFigure
from sparsedash.study.recipe import recipe
from sparsedash.web.publishing.dashboard import dashboard_site
from sparsedash.web.publishing.site import SCRIPTS


@pytest.fixture(scope="module")
def site():
    return dashboard_site(built_in())


def test_every_link_and_image_is_a_file_of_the_site(site):
    known, reached = {*site.pages, *site.files, *SCRIPTS}, set()
    for path, document in site.pages.items():
        for address in map(unescape, re.findall(r' (?:href|src)="([^"]+)"', document)):
            file, _, anchor = address.partition("#")
            target = normpath(join(dirname(path), file)) if file else path
            assert target in known, f"{path} links to {address}"
            assert not anchor or f' id="{anchor}"' in site.pages[target], f"{path} links to {address}"
            reached.add(target)
    assert reached >= site.pages.keys()
    assert all(file.is_file() for file in site.files.values())


def test_every_page_with_a_figure_can_link_its_terms(site):
    drawn = [document for document in site.pages.values() if " data-figure=" in document]
    assert drawn and all('id="term-index"' in document and "assets/terms.js" in document for document in drawn)
    assert 'id="term-snr"' in site.pages["method/index.html"]


def test_it_holds_every_figure_claim_and_lesson_and_explores_five_sliders(site):
    library, shown = built_in(), {exhibit.id: exhibit for exhibit in site.exhibits}
    expected = ["explore", *library.exhibits, *(c.key for c in library.claims), *(each.id for each in library.lessons)]
    assert sorted(exhibit.id for exhibit in site.exhibits) == sorted(expected)
    assert shown["explore"].sliders.keys() == {"snr", "N", "M", "L", "b"}
    assert site.pages["method/index.html"].count("See the evidence") == len(library.departures)


def test_a_claim_gives_a_command_that_exists():
    figure = ClaimFigure.of(built_in().claims[0])
    command = recipe(figure, figure.open(figure.complete({})), None)
    assert re.search(f"sparsedash figure explore .*--claim {figure.claim.key} ", command)
