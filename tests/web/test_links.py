from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparsedash.catalogue.explore import EXPLORE
from sparsedash.web.links import read_link, write_link

KNOWN = EXPLORE.parameters()


def test_format_1_links_keep_their_meaning():
    settings, notes = read_link("?N=200&M=80&L=7&snr=12.5&b=1e-3&seed=4&v=1", EXPLORE)
    assert notes == []
    assert (
        settings.items()
        >= {
            **{"N": 200, "M": 80, "L": 7, "snr": 12.5, "b": 1e-3, "seed": 4, "trials": 100, "sweep": "snr"},
            **{"scale": "total", "field": "complex", "support": "exact", "a": 1e-6, "b_support": 0.1},
            **{"update": "fast", "tol": None, "max_iter": None},
            "methods": ("gamp", "sbl", "sbl-b", "bcrb", "mbcrb", "genie"),
        }.items()
    )


@pytest.mark.parametrize(
    ("query", "name", "value"),
    [
        ("snr=999", "snr", 40),
        ("N=abc", "N", 100),
        ("N=55.4", "N", 55),
        ("b=0", "b", 1e-6),
        ("b=nan", "b", 1e-6),
        ("M=500", "M", 100),
        ("M=20&L=30", "L", 20),
        ("methods=gamp,magic", "methods", ("gamp",)),
        ("support=maybe", "support", "exact"),
    ],
)
def test_a_bad_value_is_corrected_with_a_note(query, name, value):
    settings, (note,) = read_link(query, EXPLORE)
    assert settings[name] == value and note.startswith(name)


values = st.one_of(
    st.text(max_size=8),
    st.floats(),
    st.integers(-5, 1200),
    st.sampled_from(["real", "M", "sbl", "compressible", "gamma", "em-sbl"]),
)


@given(st.dictionaries(st.sampled_from(list(KNOWN)), values))
def test_any_link_gives_a_valid_state_that_survives_a_round_trip(raw):
    settings, _ = read_link(urlencode(raw), EXPLORE)
    own = {name: settings[name] for name in KNOWN}
    assert EXPLORE.resolve(own) == own
    assert read_link(write_link(settings, EXPLORE), EXPLORE) == (settings, [])
