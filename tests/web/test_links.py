from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparsedash.web.links import read_link, write_link
from tests.built_in import EXPLORE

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


def sizes(query):
    settings, notes = read_link(query, EXPLORE)
    assert notes == [] and read_link(write_link(settings, EXPLORE), EXPLORE) == (settings, [])
    view = EXPLORE.open({name: settings[name] for name in KNOWN})
    assert view.sweep.settings in view.sweep.points
    return [(point["N"], point["M"], point["L"]) for point in view.sweep.points]


@pytest.mark.parametrize(
    ("start", "moved"),
    [
        ("N=100&M=50&L=5", "N=10&M=5&L=1&L_per_N=0.05"),
        ("N=150&M=35&L=7", "N=20&M_per_N=0.2333333333&L_per_N=0.04666666667"),
        ("N=100&M=2&L=1", "N=10&M=1&L=1&M_per_N=0.02&L_per_N=0.01"),
    ],
)
def test_against_N_the_curve_does_not_depend_on_the_cursor(start, moved):
    assert sizes(f"sweep=N&{moved}") == sizes(f"sweep=N&{start}")


def test_against_N_a_link_without_ratios_keeps_those_of_its_sizes():
    assert sizes("N=10&M=5&L=1&sweep=N&v=1") == [(N, N // 2, N // 10) for N in (10, 20, 50, 100, 150, 200)]


def test_a_size_that_contradicts_its_ratio_is_named():
    assert read_link("L=7&L_per_N=0.05", EXPLORE)[1] == ["L = 7 does not apply here; using 5."]
    with pytest.raises(ValueError, match="L = 7, but L_per_N makes it 5"):
        EXPLORE.resolve({"L": 7, "L_per_N": 0.05})


values = st.one_of(
    st.text(max_size=8),
    st.floats(),
    st.floats(0, 1),
    st.integers(-5, 1200),
    st.sampled_from(["real", "M", "sbl", "compressible", "gamma", "em-sbl"]),
)


@given(st.dictionaries(st.sampled_from(list(KNOWN)), values))
def test_any_link_gives_a_valid_state_that_survives_a_round_trip(raw):
    settings, _ = read_link(urlencode(raw), EXPLORE)
    own = {name: settings[name] for name in KNOWN}
    assert EXPLORE.resolve(own) == own
    assert read_link(write_link(settings, EXPLORE), EXPLORE) == (settings, [])


@pytest.mark.parametrize("rest", ["", "&N=200&M=80&L=7", "&pin=N:100;M:30", "&model=compressible", "&claim=matrices"])
def test_a_first_format_link_keeps_its_curves_when_it_is_read_and_written_again(rest):
    settings, notes = read_link(f"v=1{rest}", EXPLORE)
    view = EXPLORE.open(settings)
    assert not notes and not view.sweep.limit and not (view.pinned and view.pinned.limit)
    assert (
        "claim" in rest or "model" in rest or settings["methods"] == ("gamp", "sbl", "sbl-b", "bcrb", "mbcrb", "genie")
    )
    assert "v=3" in (link := write_link(settings, EXPLORE)) and read_link(link, EXPLORE) == (settings, [])


def test_explore_opens_with_the_limit_and_the_link_leaves_that_unsaid():
    settings, _ = read_link("", EXPLORE)
    assert {"bayes-limit", "bcrb", "mbcrb"} < set(settings["methods"])
    assert "methods" not in (link := write_link(settings, EXPLORE)) and read_link(link, EXPLORE) == (settings, [])
