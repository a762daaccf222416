import json
import math

import pytest

import sparsedash
from sparsedash.web.links import read_link
from tests.built_in import EXPLORE, LIBRARY

EVIDENCE = LIBRARY.sections["Where we depart from the slides"]


def values(key, **settings):
    figure = sparsedash.figure(f"slides-printed-{key}", **settings)
    return [list(row.values())[-1] for row in figure.rows], figure.drawing.finding


def test_the_printed_block_for_x_is_random_and_its_mean_is_the_one_in_use():
    (lowest, highest, used, checked), _ = values("x-block")
    (bcrb,) = sparsedash.sweep(methods="bcrb-x", snr=20, nu=3).rows
    assert highest - lowest > 0.5 and used == pytest.approx(checked) == pytest.approx(bcrb["mse_db"])


def test_quadrature_sides_with_the_block_for_gamma_in_use():
    found, finding = values("gamma-block")
    assert found == pytest.approx([26.667, 33.333, 33.333], abs=1e-3) and "25% too high" in finding


def test_a_random_noise_enters_by_its_mean_precision():
    (high, mean, low, used, checked), _ = values("noise", snr=40)
    assert low < used < mean < high and used == pytest.approx(checked)
    assert mean - used == pytest.approx(10 * math.log10(3 / 2), abs=0.01)


def test_the_printed_zero_blocks_leave_entries_undefined():
    assert values("zero-blocks", N=10)[0] == [20, 0]


@pytest.mark.parametrize(("tau", "printed"), [(0.4, -3735), (0.3, 139782)])
def test_the_printed_information_is_finite_where_its_integral_diverges(tau, printed):
    (formula, used, near, nearer, _), finding = values("tau", tau=tau)
    assert formula == pytest.approx(printed, abs=1) and used == "infinite"
    assert nearer > 100 * near and "diverges" in finding


def test_the_hessian_gives_the_information_only_without_a_cusp():
    assert values("tau", tau=2)[0] == pytest.approx([2 * 4 / 6] * 5)
    *agreeing, hessian = values("tau", tau=1)[0]
    assert agreeing == pytest.approx([4 * 16 / 15] * 4) and hessian < 0
    assert values("tau", tau=0.5)[0][:2] == ["undefined", "infinite"]


def test_the_variance_is_not_the_inverse_of_lambda():
    assert values("lambda")[0] == pytest.approx([1, 201, 201])


def test_a_singular_information_looks_finite_when_inverted_anyway():
    (printed, used, _), finding = values("rank", measurements=12)
    assert math.isfinite(printed) and used == "infinite" and f"rank {12 * 11 // 2 + 1} of 128" in finding
    (printed, used, _), finding = values("rank", measurements=24)
    assert printed == pytest.approx(used) and "rank 128 of 128" in finding


def test_the_printed_row_falls_as_the_hcrb_does():
    assert values("row")[0] == pytest.approx([50, 58.1 / 9.1, 50], rel=1e-3)


@pytest.mark.parametrize("exhibit", EVIDENCE, ids=lambda exhibit: exhibit.id)
def test_evidence_holds_at_the_ends_of_its_sliders_and_its_links_open(exhibit):
    for end in (0, 1):
        figure = sparsedash.figure(exhibit.id, **{name: p.limits[end] for name, p in exhibit.parameters().items()})
        json.dumps([figure.rows, figure.panel.chart], allow_nan=False)
        assert "nan" not in figure.drawing.finding
    assert not any(read_link(address, EXPLORE)[1] for address in exhibit.links.values() if address[0] == "?")
