"""The page relies on a few names that Dash and Plotly do not document. An upgrade that changes one fails here."""

import gzip
import re
from pathlib import Path

import dash

from sparsedash.web.static import ASSETS, PLOTLY_PATH


def own(pattern):
    paths = [path for path in ASSETS.rglob(pattern) if "vendor" not in path.parts]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def test_the_classes_and_colours_that_we_restyle_are_still_there():
    names = set(re.findall(r"(?<=\.)_?dash-[\w-]+|--Dash-[\w-]+", own("*.css")))
    folder = Path(dash.__file__).parent
    bundles = [*folder.glob("dcc/*.js"), folder / "dash-renderer/build/dash_renderer.min.js"]
    found = set(re.findall(rb"[_-]*[dD]ash-[\w-]+", b" ".join(path.read_bytes() for path in bundles)))
    assert "dash-slider-thumb" in names and not names - {name.decode() for name in found}
    plotly = (ASSETS.parent / PLOTLY_PATH).read_text(encoding="utf-8")
    assert "js-plotly-plot" in plotly and "nsewdrag" in plotly


def test_our_scripts_read_no_private_attribute():
    assert not re.findall(r"\._\w+", own("*.js"))


def test_dashs_scripts_are_cached_as_static_files_and_pages_are_not(client):
    def fetched(path):
        response = client.get(path, headers={"Accept-Encoding": "gzip"})
        return gzip.decompress(response.data).decode()

    page = fetched("/method")
    assert "Method" in page and "Figure 4.3" in fetched("/figures/thesis-4.3")
    script = re.search(r'src="(/_dash-component-suites/[^"]*dash_renderer[^"]*)"', page)[1]
    # Any fingerprint in the name gives the same file, so made-up ones must not fill the memory.
    assert fetched(script) == fetched(re.sub(r"m\d+\.", "m1.", script))
    assert len(client.application.extensions["compress"].cache) == 1
