"""EM-SBL's cheap E-steps on a large A, against exact ones."""

from dataclasses import replace

import numpy as np
import pytest

from sparsedash.linalg.gaussian_posterior import posterior
from sparsedash.solvers.accelerated import rough_e_steps
from sparsedash.solvers.accelerated.mean_field import mean_field_e_step
from sparsedash.solvers.sbl_compressible import run_em
from tests.helpers import db, relative_error, trials_of


def posed(trials=1, **settings):
    return trials_of("em-sbl", **{"N": 300, "M": 200, "L": 15, "snr": 30, "field": "real"} | settings).pose(
        range(trials)
    )


def solved(problem, update="fast"):
    return run_em(problem, update, None, None)


def with_exact_steps(problem, monkeypatch):
    monkeypatch.setattr(rough_e_steps, "_PAYS_FROM", np.inf)
    return solved(problem)


@pytest.mark.parametrize("field", ["real", "complex"])
def test_the_mean_field_is_near_the_exact_posterior(field):
    _, problem = posed(2, field=field)
    gamma = np.random.default_rng(0).random((2, 1, 300)) ** 20 / 100
    mu, Phi, S = mean_field_e_step(problem)(np.arange(2), problem.noise_var, gamma)
    exact = posterior(problem.matrix, problem.Y, problem.noise_var, gamma)
    assert np.sum(abs(mu - exact.mean) ** 2) < 1e-3 * exact.variance.sum()
    assert relative_error(Phi, exact.variance) < 0.1 and relative_error(S, exact.S) < 0.1


def test_it_ends_near_the_plain_loop():
    truth, problem = posed()
    fast, plain = solved(problem), solved(problem, "em")
    assert fast.route == "strides, mean-field E-steps"
    assert np.sum((fast.x - plain.x) ** 2) < 0.05 * np.sum((plain.x - truth.x) ** 2)


def test_its_mse_is_that_of_exact_steps(monkeypatch):
    truth, problem = posed(12)
    fast, exact = solved(problem), with_exact_steps(problem, monkeypatch)
    assert abs(db(np.sum((fast.x - truth.x) ** 2) / np.sum((exact.x - truth.x) ** 2))) < 0.1


def test_the_estimate_and_the_last_step_shown_are_exact_at_the_learned_variances():
    problem = replace(posed()[1], keep_history=True)
    solution = solved(problem)
    exact = posterior(problem.matrix, problem.Y, problem.noise_var, solution.gamma)
    for x, variance in (solution.x, solution.variance), solution.history[-1]:
        assert x == pytest.approx(exact.mean) and variance == pytest.approx(exact.variance)


@pytest.mark.parametrize(
    ("settings", "route"),
    [
        ({"L": 110}, "strides, single precision"),
        ({"matrix": "steering", "field": "complex"}, "strides, single precision"),
        ({"matrix": "conditioned", "snr": 70}, "strides"),
    ],
    ids=str,
)
def test_a_full_fit_or_a_structured_matrix_gets_exact_steps(settings, route, monkeypatch):
    truth, problem = posed(**settings)
    fast, exact = solved(problem), with_exact_steps(problem, monkeypatch)
    assert fast.route == route
    assert np.linalg.norm(fast.x - exact.x) < 0.02 * np.linalg.norm(exact.x - truth.x)


def test_only_the_trials_that_fail_the_check_start_again():
    easy, full = posed()[1], posed(L=110)[1]
    Y = np.concatenate([easy.Y, full.Y, 0 * easy.Y])
    batch = replace(easy, Y=Y, noise_var=easy.noise_var.repeat(3, axis=0))
    together = solved(batch)
    for trial in range(3):
        alone = solved(batch.only([trial]))
        assert together.x[trial] == pytest.approx(alone.x[0], abs=1e-3)
        assert (together.iterations[trial], together.status[trial]) == (alone.iterations[0], "converged")
