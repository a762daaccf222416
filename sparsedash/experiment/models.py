"""The two signal models: their settings, their defaults, and the bounds that their solvers are measured from."""

import math
from typing import ClassVar

from sparsedash import params
from sparsedash.bounds import BOUNDS
from sparsedash.model.priors import PRIORS, prior_kind
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.scenario import Scenario
from sparsedash.params import Choice, Number, Parameter, Values, spell
from sparsedash.solvers.base import Solver


class SignalModel:
    label: ClassVar[str]
    sliders: ClassVar[tuple[Number, ...]]
    in_rows: ClassVar[tuple[str, ...]]

    def own(self) -> tuple[Parameter, ...]:
        """Settings that mean nothing in another model."""
        raise NotImplementedError

    def defaults(self, given: Values) -> Values:
        """The defaults that differ in this model."""
        return {}

    def ill_posed(self, scenario: Scenario, target: str) -> str | None:
        """The reason, if every estimator has an infinite MSE on this target."""
        return None

    def own_bound(self, solver: Solver, scenario: Scenario, target: str) -> str:
        """The bound that a penalty is measured from."""
        raise NotImplementedError

    def loss_bound(self, target: str) -> str:
        raise NotImplementedError

    def unit(self, point: Values) -> float:
        """What a normalised error is divided by."""
        raise NotImplementedError

    def describe(self, point: Values) -> str:
        raise NotImplementedError


class SparseModel(SignalModel):
    label = "Sparse"
    sliders = (params.SNR, params.N, params.M, params.L, params.B)
    in_rows = ("N", "M", "L", "b")

    def own(self) -> tuple[Parameter, ...]:
        priors = {key: prior for key, prior in PRIORS.items() if prior.model == "sparse"}
        labels = {key: prior.label for key, prior in priors.items()}
        amplitudes = Choice("amplitudes", "Amplitudes", "gaussian", "The law of the nonzeros, at unit power.", labels)
        theirs = (parameter for prior in priors.values() for parameter in prior.reads)
        return params.L, params.FIELD, params.SUPPORT, amplitudes, *theirs, params.PRECISION

    def own_bound(self, solver: Solver, scenario: Scenario, target: str) -> str:
        """The thesis's bounds are for Gaussian amplitudes. With others, the usual yardstick is the CRB."""
        return solver.bound if isinstance(scenario.prior, GaussianSpikes) else "crb"

    def loss_bound(self, target: str) -> str:
        return "bcrb"

    def unit(self, point: Values) -> float:
        return float(point["L"])

    def describe(self, point: Values) -> str:
        prior = prior_kind(point)
        amplitudes = "" if prior is GaussianSpikes else f", {prior.key} amplitudes"
        varies = "T" in (point["sweep"], point["across"])
        snapshots = ", error per snapshot" if varies else f", error per snapshot of {point['T']}" * (point["T"] > 1)
        return f"{point['field'].capitalize()} data{amplitudes}{snapshots}, SNR = L/(Mσ²)."


class CompressibleModel(SignalModel):
    label = "Compressible"
    sliders = (params.SNR, params.N, params.M, params.NU, params.TAU, params.T)
    in_rows = ("target", "N", "M", "nu", "tau", "T")
    # A redrawn γ has no finite MSE at these tails, and one snapshot says little about it.
    _FOR_TARGET: ClassVar[dict[str, Values]] = {
        "x": {"M": 64},
        "gamma": {"M": 96, "variances": "fixed", "nu": 6.0, "T": 50},
        "noise": {"M": 96, "variances": "fixed", "nu": 2.1, "noise": "unknown"},
    }

    def own(self) -> tuple[Parameter, ...]:
        prior = params.NU, params.TAU, params.VARIANCES, params.POWER
        return *prior, params.TARGET, params.NOISE, params.C, params.NOISE_VAR

    def defaults(self, given: Values) -> Values:
        bounds = tuple(f"{kind}-{target}" for target in self._FOR_TARGET for kind in ("hcrb", "bcrb", "marginal-crb"))
        shared = {"N": 128, "L": 1, "field": "real", "matrix": "sign", "trials": 50}
        return {**shared, "methods": ("vb-sbl", "em-sbl", *bounds), **self._FOR_TARGET[given["target"]]}

    def ill_posed(self, scenario: Scenario, target: str) -> str | None:
        prior, noise = scenario.prior, scenario.noise
        assert isinstance(prior, Compressible)
        if scenario.is_complex:
            return "the compressible model is for real data"
        if not prior.has_variances and scenario.T > 1:
            return "snapshots share their variances γ, which exist only at τ = 2"
        if target == "gamma" and not prior.has_variances:
            return "the variances γ exist only at τ = 2"
        if target == "gamma" and not prior.fixed and prior.tails()[0] <= 4:
            return "with γ redrawn and ν ≤ 4, every estimator of γ has infinite MSE; fix γ or raise ν"
        if target == "noise" and noise.known:
            return "the noise variance is known, so there is nothing to estimate"
        if target == "noise" and noise.prior and noise.prior[0] <= 2:
            return "with ξ redrawn and c ≤ 2, every estimator of ξ has infinite MSE; fix ξ or raise c"
        return None

    def own_bound(self, solver: Solver, scenario: Scenario, target: str) -> str:
        """The first that applies of the marginal, hybrid and Bayesian bounds."""
        keys = [f"{kind}-{target}" for kind in ("marginal-crb", "hcrb", "bcrb")]
        return next((key for key in keys if not BOUNDS[key].declines(scenario)), keys[0])

    def loss_bound(self, target: str) -> str:
        return f"bcrb-{target}"

    def unit(self, point: Values) -> float:
        if point["target"] == "noise":
            return Scenario.at(point).noise.variance ** 2
        return float(point["N"] * point["power"] ** (1 if point["target"] == "x" else 2))

    def describe(self, point: Values) -> str:
        scenario = Scenario.at(point)
        assert isinstance(scenario.prior, Compressible)
        snr = scenario.prior.median_energy(scenario.N) / (scenario.M * scenario.noise.variance)
        measured = {"x": "x, per snapshot", "gamma": "γ", "noise": "ξ"}[point["target"]]
        typical = spell(round(10 * math.log10(snr))).replace("-", "−")
        return f"Error in {measured}. Heavy tails make the median draw's SNR {typical} dB here."


MODELS: dict[str, SignalModel] = {"sparse": SparseModel(), "compressible": CompressibleModel()}


def model_of(point: Values) -> SignalModel:
    return MODELS[point["model"]]


def decibels(total_error: float, point: Values) -> float:
    """The one conversion from a total error to the displayed scale, for solvers and bounds alike."""
    entries = 1 if point["target"] == "noise" else point["N"]
    per = model_of(point).unit(point) if point["scale"] == "normalised" else entries if point["scale"] == "entry" else 1
    return 10 * math.log10(total_error / per) if total_error else -math.inf
