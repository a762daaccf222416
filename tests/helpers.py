import json
import re
from pathlib import Path

import numpy as np

from sparsedash.bounds import BOUNDS
from sparsedash.experiment.bound_values import BoundValues
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.trials import Trials
from sparsedash.model.scenario import Scenario
from sparsedash.solvers import SOLVERS
from tests.built_in import EXHIBITS

ROOT = Path(__file__).parents[1]
THESIS = json.loads((ROOT / "tests/reference/thesis.json").read_text())
SMALL = THESIS["small_case"]


def as_complex(parts):
    return np.array(parts["re"]) + 1j * np.array(parts["im"])


def db(value):
    return 10 * np.log10(value)


def scenario_at(**settings):
    return Scenario.at(resolve(settings))


def drawn_matrix(**settings):
    return scenario_at(**settings).matrix.A


def trials_of(key, **settings):
    return Trials.at(SOLVERS[key], resolve(settings))


def bound_of(key, **settings):
    return BoundValues.at(BOUNDS[key], resolve(settings)).run(range(1))["value"][0]


def planted(M=20, N=40, seed=0, noise=0.01, field=float):
    """A, x with three spikes, and y."""
    rng = np.random.default_rng(seed)
    A = rng.standard_normal((M, N)) + (1j * rng.standard_normal((M, N)) if field is complex else 0)
    A /= np.linalg.norm(A, axis=0)
    x = np.zeros(N, field)
    x[[3, 17, 29]] = 1, -2, 1.5
    return A, x, A @ x + noise * rng.standard_normal(M)


def relative_error(estimate, truth):
    return np.linalg.norm(estimate - truth) / np.linalg.norm(truth)


def small_budget(key):
    return {"trials": 2} if "trials" in EXHIBITS[key].controls else {}


def untimed(rows):
    """Without the measured times, which alone differ from run to run."""
    return [{name: value for name, value in row.items() if not name.startswith("seconds")} for row in rows]


def code_blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def documented(page):
    """The names that a page's examples define."""
    names = {}
    exec("".join(code_blocks(page)), names)
    return names
