"""What `solve` says besides x: findings in the user's terms, an honest status, warnings, progress and names."""

import csv
import io
import json
import sys
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pylops
import pytest
import scipy.io
from scipy.sparse.linalg import aslinearoperator

from sparsedash import SolveWarning, recovery, solve
from sparsedash.cli import main
from sparsedash.recovery import default, inputs, progress
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Group, Solution, Status
from tests.helpers import planted, relative_error

pytestmark = pytest.mark.filterwarnings("error::sparsedash.SolveWarning")
A, X, Y = planted()


@pytest.fixture
def as_auto(monkeypatch):
    """Puts a function of the problem in the default solver's place."""

    def put(function):
        monkeypatch.setitem(SOLVERS, "auto", replace(SOLVERS["auto"], compute=lambda problem, **_: function(problem)))

    return put


def with_findings(problem, outlier=4):
    """Least squares on the first two columns, a constant and one row, as a solver would report them."""
    M, trials = problem.matrix.M, len(problem.Y)
    design = np.c_[problem.matrix.A[:, :2], np.ones(M), np.eye(M)[outlier]]
    fit, x = problem.Y @ np.linalg.pinv(design).T, problem.zeros()
    x[..., :2] = fit[..., :2]
    return replace(
        Solution.direct(x, np.full(x.shape, 1e-6)),
        offset=fit[..., 2:3],
        outliers=fit[..., 3:] * design[:, 3],
        noise_var=np.full((trials, 1, 1), 1e-8),
        support_probability=(np.arange(x.shape[2]) < 2) * np.full((trials, 1, 1), 0.99),
        groups=np.fromiter([(Group((1, 2, 3), 0.99), Group((0,), 1.0))] * trials, object),
    )


def diverging(problem):
    solution = Solution.direct(problem.zeros())
    solution.reject(np.ones(len(problem.Y), bool))
    return solution


@pytest.mark.parametrize(("scales", "joint"), [(1e3, False), (2j, False), ([1, -5], False), ([1, -5], True)])
def test_findings_are_in_the_users_units_and_numbers(as_auto, scales, joint):
    as_auto(with_findings)
    y = np.ma.array(np.multiply.outer(20 + A[:, 0] - A[:, 1] + 50 * (np.arange(20) == 5), scales))
    y[2] = np.ma.masked
    found = solve(np.insert(A, 1, 0, axis=1), y, joint=joint)
    groups, is_batch = (Group((0,), 1.0), Group((2, 3, 4), 0.99)), np.ndim(scales) and not joint
    assert found.offset == pytest.approx(20 * np.array(scales))
    assert (found.outliers, found.groups) == (([(5,)] * 2, [groups] * 2) if is_batch else ((5,), groups))
    assert "An offset of" in str(found) and ("one of 2–4, with probability 0.99" in repr(found)) != is_batch


def test_another_solver_gets_y_without_the_pilots_offset_and_outliers(as_auto):
    as_auto(with_findings)
    found = solve(A, 20 + A[:, 0] - A[:, 1] + 50 * (np.arange(20) == 4), "omp")
    assert found.x[:3] == pytest.approx([1, -1, 0]) and found.offset == pytest.approx(20) and found.outliers == (4,)


@pytest.mark.parametrize("solver", ["omp", "lasso", "l0"])
def test_a_pilot_that_diverges_stops_no_other_solver(as_auto, solver):
    as_auto(diverging)
    found = solve(A, 2 * A[:, 7], solver)
    assert found.x[7] == pytest.approx(2, rel=0.1) and "pilot diverged, assumed noise" in found.route


def test_likely_columns_are_groups_of_one_and_doubtful_intervals_hold_zero():
    found = solve(A, Y, "vamp")
    assert [group.columns for group in found.groups] == [(3,), (17,), (29,)]
    assert "3, 17, 29, each with probability over 0.99" in str(found)
    assert found.interval()[0][3] > 0.9
    doubtful = replace(found, support_probability=0.9 * found.support_probability)
    assert doubtful.interval(0.95)[0][3] == 0 == doubtful.interval(0.95)[1][17] and doubtful.interval(0.8)[0][3] > 0.9


def test_the_default_gets_the_given_noise_and_knows_that_it_was_rescaled(as_auto):
    seen = []
    as_auto(lambda problem: seen.append(problem) or diverging(problem))
    recovery.solve(A, 1e9 * Y, noise_var=1e-4)
    recovery.solve(A, Y, rescale=False)
    assert seen[0].noise_var / seen[0].mean_power() == pytest.approx(1e-22 / np.mean(Y**2), rel=1e-9, abs=0)
    assert [problem.scale_known for problem in seen] == [False, True]


@pytest.mark.parametrize("wrap", [np.asarray, aslinearoperator])
def test_a_nonnegative_x_is_real_in_a_complex_problem(monkeypatch, wrap):
    monkeypatch.setattr(inputs, "_WRITTEN_OUT", 0)
    A, x, _ = planted(60, 80, field=complex)
    noise = np.random.default_rng(1).standard_normal((60, 2)) @ [0.01, 0.01j]
    found = solve(wrap(A), A @ np.abs(x) + noise, nonnegative=True)
    assert found.x.dtype == float and relative_error(found.x, np.abs(x)) < 0.02
    assert found.noise_var == pytest.approx(np.mean(np.abs(noise) ** 2), rel=0.2) and found.interval()[0].min() == 0
    assert solve(wrap(A), A @ np.abs(x) + noise, nonnegative=True, noise_var=2e-4).noise_var == 2e-4
    with pytest.raises(ValueError, match="gamp cannot take a nonnegative x; these can: auto"):
        solve(A, noise, "gamp", nonnegative=True)


@pytest.mark.parametrize("offset", [20, 3 - 3j])
def test_a_nonnegative_complex_problem_may_have_any_offset(offset):
    A, x, _ = planted(60, 80, field=complex)
    y = A @ np.abs(x) + np.random.default_rng(1).standard_normal((60, 2)) @ [0.01, 0.01j]
    found = solve(A, y + offset, nonnegative=True)
    assert found.offset == pytest.approx(offset, abs=0.01) and relative_error(found.x, np.abs(x)) < 0.02
    assert [group.columns for group in found.groups] == [(3,), (17,), (29,)]
    assert solve(A, y, nonnegative=True).offset == 0


def test_an_operator_is_written_out_where_gamp_is_not_enough(monkeypatch):
    u = (0.08 * np.pi * np.arange(-30, 31)) ** 2
    blur = pylops.signalprocessing.Convolve1D(150, (1 - 2 * u) * np.exp(-u), offset=30)
    x = np.zeros(150)
    x[[40, 75, 110]] = 1, -0.7, 0.5
    y = blur @ x + 0.001 * np.random.default_rng(0).standard_normal(150)
    monkeypatch.setattr(inputs, "_WRITTEN_OUT", 0)
    found = solve(blur, y)
    assert found.route.startswith("A written out") and relative_error(found.x, x) < 0.01
    assert solve(aslinearoperator(A), Y).route == "gamp"
    monkeypatch.setattr(default, "_OVERLAPPING", 2)
    assert solve(aslinearoperator(A + 3), Y + 3 * X.sum()).route.startswith("gamp, A written out")


@pytest.mark.parametrize("solver", ["sbl", "omp", "lasso", "vamp"])
def test_a_residual_beyond_the_given_noise_is_a_poor_fit(solver):
    A, _, y = planted(80, 30, noise=0.1)
    with pytest.warns(
        SolveWarning, match=f"in 2 of 3 columns of y .*{solver} left a residual.*check noise_var"
    ) as said:
        found = solve(A, np.c_[y, A[:, 0], -y], solver, noise_var=1e-4)
    assert len(said) == 1 and list(found.status) == [Status.POOR_FIT, Status.CONVERGED, Status.POOR_FIT]


@pytest.mark.parametrize("solver", ["sbl", "omp", "lasso", "bpdn", "gamp"])
def test_ordinary_problems_raise_no_false_alarm(solver):
    for M, N in (12, 30), (50, 100):
        A, x, _ = planted(M, N)
        many = (A @ x)[:, None] + 0.02 * np.random.default_rng(2).standard_normal((M, 40))
        assert Status.POOR_FIT not in list(recovery.solve(A, many, solver, noise_var=4e-4).status)


def test_an_x_of_zero_is_never_quiet(as_auto):
    as_auto(lambda problem: replace(Solution.direct(problem.zeros()), noise_var=problem.mean_power()))
    rng = np.random.default_rng(0)
    tall = 100 + rng.standard_normal((100, 20))
    for matrix, y in (tall, tall[:, 3] - tall[:, 17]), (np.eye(3), [1, 2, 3]):
        with pytest.warns(SolveWarning, match="cannot tell noise from signal.*give noise_var"):
            solve(matrix, y)
    assert solve(tall, rng.standard_normal(100)).status == solve(A, 0 * Y).status == "converged"


def test_only_an_iteration_limit_that_the_user_did_not_set_warns(as_auto):
    assert solve(A, Y, "sbl", noise_var=1e-4, max_iter=1).status == "iteration limit"
    as_auto(lambda problem: replace(with_findings(problem), status=np.array([Status.ITERATION_LIMIT], object)))
    with pytest.warns(SolveWarning, match="raise max_iter"):
        solve(A, Y)


def test_a_long_run_shows_its_stage_on_a_terminal_only(as_auto, monkeypatch):
    shown = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "sampling:  40%" in text:
                shown.set()
            return super().write(text)

    def slow(problem):
        problem.progress("sampling", 0.4)
        assert shown.wait(60)
        return with_findings(problem)

    with progress.terminal_progress() as report:
        assert report is None
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "DELAY", 600)
    solve(A, Y, "vamp")
    assert sys.stderr.getvalue() == ""
    monkeypatch.setattr(progress, "DELAY", 0)
    as_auto(slow)
    solve(A, A[:, 0])


def test_a_frames_names_reach_the_summary_and_the_chart_as_text():
    names = [f"<b>g{k}\x1b" for k in range(40)]
    found = solve(pd.DataFrame(A, columns=names), Y, "vamp")
    assert found.names == tuple(names) and "<b>g17" in str(found) and "\x1b" not in str(found)
    figure = found.figure()
    assert figure.layout.xaxis.ticktext == tuple(f"&lt;b>g{k} " for k in (3, 17, 29))
    assert figure.data[-1].customdata[5] == "&lt;b>g5 " and figure.data[-1].y == pytest.approx(found.x, abs=1e-3)
    assert solve(pd.DataFrame(A), Y, "vamp").names is None
    with pytest.raises(ValueError, match="40 columns, but there are 2 names"):
        solve(A, Y, names="ab")


def test_the_command_carries_names_and_findings(as_auto, tmp_path, monkeypatch, capsys):
    as_auto(with_findings)
    monkeypatch.chdir(tmp_path)
    names = ["=a", *(f"g{k}" for k in range(1, 40))]
    table = pd.DataFrame(A, columns=names)
    table.to_csv("A.csv", index=False)
    table.insert(1, "y", y := 20 + A[:, 0] - A[:, 1] + 50 * (np.arange(20) == 4))
    table.to_csv("all.csv", index=False)
    np.save("y.npy", y)

    def printed(words):
        assert main(["solve", *words.split()]) == 0
        return capsys.readouterr().out

    text = printed("all.csv -o out.mat")
    assert all(part in text for part in ("offset of 20", "outlier: row 4", "one of g1, g2, g3, with", "0  =a "))
    saved = scipy.io.loadmat("out.mat", squeeze_me=True)
    assert (list(saved["names"]), saved["outliers"], list(saved["group"][:5])) == (names, 4, [0, 1, 1, 1, -1])
    for files in "A.csv y.npy", "all.csv y.npy":
        document = json.loads(printed(f"{files} --format json -o out.npz"))
        assert document["names"] == names == list(np.load("out.npz")["names"]) and document["outliers"] == [4]
    assert document["groups"][1] == {"columns": [1, 2, 3], "probability": 0.99}
    row = next(csv.DictReader(printed("all.csv --format csv").splitlines()))
    assert (row["name"], row["outliers"], float(row["offset_re"])) == ("'=a", "4", pytest.approx(20))


def test_the_command_prints_and_saves_a_failure_and_then_exits_with_1(tmp_path, capsys):
    A, _, y = planted(80, 30, noise=0.1)
    np.savez(path := tmp_path / "p.npz", A=A, y=y)
    words = ["solve", str(path), "--solver", "sbl", "--noise-var", "1e-4", "-o", str(tmp_path / "out.npz")]
    assert main(words) == 1
    out, err = capsys.readouterr()
    assert "poor fit" in out and "sbl left a residual" in err and np.load(tmp_path / "out.npz")["status"] == "poor fit"
    assert main([*words, "--max-iter", "1"]) == 0
    assert main([*words, "--nonnegative"]) == 2
