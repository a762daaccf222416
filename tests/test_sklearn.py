import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_diabetes
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from sparsedash.sklearn import SparseRegressor


@pytest.mark.filterwarnings("ignore::sparsedash.SolveWarning", "ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_check_estimator():
    check_estimator(SparseRegressor())


def test_it_works_in_a_pipeline_and_a_grid_search():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    pipeline = make_pipeline(StandardScaler(), SparseRegressor())
    search = GridSearchCV(pipeline, {"sparseregressor__solver": ["auto", "omp"]}, cv=3).fit(X, y)
    assert search.best_score_ > 0.46


def test_names_intercept_and_sparse_input():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(5 + rng.standard_normal((40, 4)), columns=list("abcd")).assign(e=0.1)
    y = 7 + 2 * X.b + 0.01 * rng.standard_normal(40)
    model = SparseRegressor().fit(X, y)
    assert list(model.feature_names_in_) == list(model.estimate_.names) == list("abcde")
    assert model.coef_ == pytest.approx([0, 2, 0, 0, 0], abs=0.01) and model.intercept_ == pytest.approx(7, abs=0.05)
    sparse = SparseRegressor().fit(csr_array(X), y)
    np.testing.assert_allclose(sparse.predict(csr_array(X), return_std=True), model.predict(X, return_std=True))
    assert SparseRegressor(fit_intercept=False).fit(X, y - 7).intercept_ == 0


def test_the_deviation_holds_and_allows_for_correlated_columns():
    rng, scores = np.random.default_rng(0), []
    for _ in range(12):
        X = np.repeat(rng.standard_normal((340, 10)), 3, axis=1) + 0.02 * rng.standard_normal((340, 30))
        y = 3 + X[:, [1, 10, 22]] @ [2, -2, 1] + 0.3 * rng.standard_normal(340)
        mean, deviation = SparseRegressor().fit(X[:40], y[:40]).predict(X[40:], return_std=True)
        scores.append((y[40:] - mean) / deviation)
    # Adding up each entry's own variance would give deviations several times too large, which would always hold.
    assert np.mean(np.abs(scores) < 1.96) == pytest.approx(0.95, abs=0.03)
    assert np.mean(np.abs(scores) < 0.674) == pytest.approx(0.5, abs=0.06)


def test_a_missing_scikit_learn_is_named():
    code = "import sys; sys.modules['sklearn'] = None; import sparsedash.sklearn"
    assert "needs scikit-learn" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
