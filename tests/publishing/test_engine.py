import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loky.backend.reduction import dumps

from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.sweeps import CurvesWithCursor
from sparsedash.web.publishing.bundles import bundled
from sparsedash.web.publishing.engine import publish_site
from sparsedash.web.publishing.grid import Grid
from sparsedash.web.publishing.packing import shared
from sparsedash.web.publishing.site import Site
from tests.built_in import EXHIBITS, EXPLORE, LESSONS
from tests.publishing.reading import restored, states_of

TREES = st.recursive(
    st.sampled_from([1, 1.0, True, None, "", "long" * 20]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
)


@given(TREES, TREES)
def test_sharing_parts_loses_nothing(one, other):
    document = [one, {"both": [one, other]}, other, [one, other]]
    parts = json.loads(text := json.dumps(shared(document)))
    assert json.dumps(restored(parts)) == json.dumps(document)
    assert text.count("long" * 20) <= 1


def test_the_cursors_states_share_a_chunk():
    grid = Grid(replace(EXPLORE, sliders={"snr": (0.0, 10.0, 20.0), "b": (1e-6, 1.0), "L": (3, 5)}), "key")
    assert len(grid.chunks) == 4
    assert {"snr": 20, "b": 1e-6, "L": 5} in grid.first_chunk.states
    assert grid.chunks[1].states == [{"snr": snr, "b": 1e-6, "L": 5} for snr in (0, 10, 20)]


def test_a_bundle_keeps_the_order_of_styles_and_their_addresses():
    page = "".join(f'<link rel="stylesheet" href="../assets/{name}.css">\n' for name in ("z", "deep/a"))
    styles = {"assets/z.css": b'url("data:x")', "assets/deep/a.css": b"url(font.woff2)"}
    files = bundled({"figures/one.html": page}, styles)
    (name,) = files.keys() - {"figures/one.html"}
    assert files[name] == b'url("data:x")\nurl(deep/font.woff2)'
    assert files["figures/one.html"].decode() == f'<link rel="stylesheet" href="../{name}">\n'


def test_every_built_in_exhibit_reaches_the_process_that_draws_it():
    sent = bytes(dumps([EXPLORE, *EXHIBITS.values(), *LESSONS]))
    subprocess.run([sys.executable, "-c", "import pickle, sys; pickle.load(sys.stdin.buffer)"], input=sent, check=True)


def test_an_absurd_grid_is_refused_with_its_size(tmp_path):
    huge = replace(EXPLORE, sliders=dict.fromkeys(("N", "M", "L", "seed"), tuple(range(1, 101))))
    with pytest.raises(ValueError, match="make 100,000,000 states"):
        publish_site(Site({}, [huge]), tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_state_that_cannot_exist_says_why(tmp_path):
    own = {"N": 12, "M": 6, "L": 2, "trials": 2, "methods": ("omp",)}
    exhibit = Exhibit("small", "Small", "", CurvesWithCursor, assumed=own, sliders={"L": (2, 13)})
    publish_site(Site({}, [exhibit]), tmp_path, workers=1)
    possible, impossible = states_of(tmp_path, "small")
    assert possible["frames"]["phone-dark"]["charts"]["mse-chart"]["data"]
    assert impossible["refusal"].startswith("L ")
