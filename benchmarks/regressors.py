"""Other packages' sparse regressions, at their stock settings and told nothing of the noise or the sparsity.

Each takes a real A, y and whether to fit a constant, and returns x and that constant.
"""

from importlib.util import find_spec

import numpy as np
from sklearn.linear_model import ARDRegression, LassoCV, OrthogonalMatchingPursuitCV


def estimator(make):
    def call(A, y, offset):
        model = make(fit_intercept=offset).fit(A, y)
        return model.coef_, model.intercept_

    return call


def abess(**options):
    from abess import LinearRegression

    return LinearRegression(**options)


def fastrvm(A, y, offset):
    # RVR wants a square kernel, and rows of zeros would spoil its noise estimate. This is its own call.
    from fastrvm import RVR
    from fastrvm._sparsebayes_bindings import Likelihood, SparseBayes

    stock = RVR()
    priorities = stock.prioritize_addition, stock.prioritize_deletion
    model = SparseBayes(Likelihood.Gaussian, stock.max_iter, offset, False, *priorities, False, stock.noise_std_init)
    fit = model.inference(np.asfortranarray(A), y)
    weights = np.zeros(A.shape[1] + 1)
    weights[fit["relevant_idx"].ravel()] = fit["mean"].ravel()
    return weights[:-1], weights[-1]


def pysusie(A, y, offset):
    from pysusie import coef_susie, susie

    weights = coef_susie(susie(A, y, intercept=offset))
    return weights[1:], weights[0]


def millipede(A, y, offset):
    import pandas as pd
    from millipede import NormalLikelihoodVariableSelector

    # Its prior has a fixed width, meant for columns of unit size.
    scale = np.sqrt(np.mean(A**2, axis=0))
    frame = pd.DataFrame(A / scale).rename(columns=str).assign(y=y)
    selector = NormalLikelihoodVariableSelector(frame, "y", include_intercept=offset)
    selector.run(verbosity=None, seed=0)
    return selector.beta.to_numpy()[: len(scale)] / scale, selector.beta.get("Intercept", 0.0)


REGRESSORS = (
    ("LassoCV", "sklearn", estimator(LassoCV)),
    ("OMP-CV", "sklearn", estimator(OrthogonalMatchingPursuitCV)),
    ("ARD", "sklearn", estimator(ARDRegression)),
    ("abess", "abess", estimator(abess)),
    ("fastrvm", "fastrvm", fastrvm),
    ("pysusie", "pysusie", pysusie),
    ("millipede", "millipede", millipede),
)


def installed():
    return {name: call for name, package, call in REGRESSORS if find_spec(package)}


def stacked(call, A, y, offset):
    """Complex data go to a regressor as real parts over imaginary parts."""
    if not np.iscomplexobj(A):
        return call(A, y, offset)
    x, _ = call(np.block([[A.real, -A.imag], [A.imag, A.real]]), np.concatenate([y.real, y.imag]), False)
    real, imaginary = np.split(x, 2)
    return real + 1j * imaginary, 0.0
