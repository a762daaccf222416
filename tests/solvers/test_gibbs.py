from itertools import combinations

import numpy as np
import pytest

import sparsedash
from sparsedash.charts.theme import Look
from sparsedash.compute.batch import run_demand
from sparsedash.linalg.arrays import abs2
from sparsedash.solvers import gibbs
from sparsedash.solvers.exhaustive import MMSE
from sparsedash.study.views.base import Canvas
from tests.built_in import EXPLORE
from tests.helpers import planted, trials_of


def exact_probabilities(problem):
    A, c = problem.matrix.A, 1 if problem.matrix.is_complex else 0.5
    masks = np.array([np.isin(range(A.shape[1]), S) for S in combinations(range(A.shape[1]), problem.L)])
    C = (A * masks[:, None]) @ A.conj().T + problem.noise_var[0] * np.eye(len(A))
    misfit = np.einsum("ntk,skl,ntl->ns", problem.Y.conj(), np.linalg.inv(C), problem.Y, optimize=True).real
    log_weight = -c * (misfit + problem.T * np.linalg.slogdet(C)[1])
    weight = np.exp(log_weight - log_weight.max(axis=1, keepdims=True))
    return weight / weight.sum(axis=1, keepdims=True) @ masks


@pytest.mark.parametrize(("field", "snr", "T"), [("real", 15, 1), ("complex", 8, 1), ("real", 3, 3)])
def test_it_meets_enumeration_on_the_same_draws(field, snr, T):
    task = trials_of("gibbs", model="sparse", N=16, M=8, L=2, snr=snr, field=field, T=T)
    _, problem, chain = task.solve(range(300))
    exact = MMSE.compute(problem)
    # Its MSE is the MMSE plus its squared distance from the posterior mean, and 1% is 0.04 dB.
    assert abs2(chain.x - exact.x).sum() < 0.01 * exact.variance.sum()
    assert chain.variance.sum() == pytest.approx(exact.variance.sum(), rel=0.03)
    assert np.abs(chain.variance - exact.variance).sum() < 0.15 * exact.variance.sum()
    missed = np.abs(chain.support_probability[:, 0] - exact_probabilities(problem))
    assert missed.mean() < 0.01 and missed.max() < 0.15


def test_it_finds_the_support_where_a_plain_blind_chain_does_not():
    """The reference has the limit at −21.75 dB, and a chain from the matched filter at +3.9."""
    errors = trials_of("gibbs", N=100, M=25, L=10, snr=30).run(range(60))["error"]
    assert 10 * np.log10(errors.mean()) < -21


def test_a_trial_does_not_depend_on_its_batch_or_on_being_watched():
    task = trials_of("gibbs", N=40, M=12, L=3, snr=12)
    together, alone = task.solve(range(8))[2], task.solve(range(5, 6), keep_history=True)[2]
    assert len(set(together.iterations)) > 1 and alone.x[0] == pytest.approx(together.x[5], abs=1e-9)
    assert len(alone.visits) == together.iterations[5] and np.array_equal(alone.history[-1][0], alone.x)
    assert np.array_equal(alone.visits[-1][0], alone.support_probability)


def test_solve_answers_in_the_units_given():
    A, _, y = planted()
    units = np.geomspace(1e-3, 1e3, A.shape[1])
    plain = sparsedash.solve(A, y, "gibbs", noise_var=0.01, L=3)
    scaled = sparsedash.solve(A * units, 1e5 * y, "gibbs", noise_var=1e8, L=3)
    assert scaled.x * units / 1e5 == pytest.approx(plain.x, abs=1e-7)
    assert scaled.variance * units**2 / 1e10 == pytest.approx(plain.variance, abs=1e-7)
    assert scaled.support_probability.sum() == pytest.approx(3)


def test_it_declines_with_a_reason():
    assert "exactly sparse" in gibbs.GIBBS.declines(trials_of("gibbs", model="compressible").scenario)
    with pytest.raises(ValueError, match="10,000 columns"):
        sparsedash.solve(np.ones((2, 10_001)), np.ones(2), "gibbs", noise_var=1, L=1)


def test_one_draw_shows_without_the_chain_and_then_follows_it():
    def drawn(step, whole=True):
        view = EXPLORE.open(EXPLORE.resolve({"view": "draw", "N": 40, "M": 12, "L": 3, "snr": 0, "step": step}))
        samples = run_demand({task: 1 for task in view.demand if whole or task.comes_first})
        panel = view.draw(samples, Canvas(Look())).panels["spikes"]
        return {trace.get("meta"): trace for trace in panel.chart["data"]}, panel

    (early, before), (first, _), (last, after) = drawn(60, whole=False), drawn(1), drawn(60)
    assert early["gamp"] == last["gamp"] and early["gibbs"]["y"] == [None]
    assert before.chart["layout"] == after.chart["layout"]
    assert first["gibbs"]["y"] != last["gibbs"]["y"] and first["chain"]["x"] != last["chain"]["x"]
    assert len(last["chain"]["x"]) == 3 and sum(row["support_probability"] for row in after.rows) == pytest.approx(3)
