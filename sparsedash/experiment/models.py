"""The two signal models: all that the sweep engine and the charts need to know of either."""

from typing import ClassVar

from sparsedash import params
from sparsedash.bounds import BOUNDS
from sparsedash.experiment.cell import Cell
from sparsedash.experiment.compressible_cell import CompressibleCell
from sparsedash.experiment.sparse_cell import SparseCell
from sparsedash.model.compressible import nominal_noise, typical_snr_db
from sparsedash.params import Number, Parameter, Values
from sparsedash.solvers.base import Solver


class SignalModel:
    label: ClassVar[str]
    cell: ClassVar[type[Cell]]
    sweepable: ClassVar[tuple[Number, ...]]
    own: ClassVar[tuple[Parameter, ...]]
    """Settings that mean nothing in another model."""
    in_rows: ClassVar[tuple[str, ...]]
    baseline: ClassVar[str | None] = None
    """A bound that is part of every solver's MSE, exactly; trials then measure only the excess over it."""

    def defaults(self, given: Values) -> Values:
        """Those that differ from the parameters' own."""
        return {}

    def own_bound(self, solver: Solver, point: Values) -> str:
        """The bound that a penalty is measured from."""
        raise NotImplementedError

    def loss_bound(self, point: Values) -> str:
        raise NotImplementedError

    def floor(self, point: Values) -> tuple[str, str] | None:
        """The MSE of an oracle whom no estimator beats, and what that oracle knows."""
        raise NotImplementedError

    def unit(self, point: Values) -> float:
        """What a normalised error is divided by."""
        raise NotImplementedError

    def describe(self, point: Values) -> str:
        raise NotImplementedError


class Sparse(SignalModel):
    label = "Sparse"
    cell = SparseCell
    sweepable = (params.SNR, params.N, params.M, params.L, params.B)
    own = (params.L, params.B, params.FIELD, params.SUPPORT)
    in_rows = ("N", "M", "L", "b")
    baseline = "genie"

    def own_bound(self, solver: Solver, point: Values) -> str:
        return solver.bound

    def loss_bound(self, point: Values) -> str:
        return "bcrb"

    def floor(self, point: Values) -> tuple[str, str]:
        return "genie", "a genie who knows the support"

    def unit(self, point: Values) -> float:
        return float(point["L"])

    def describe(self, point: Values) -> str:
        return f"{point['field'].capitalize()} data, SNR = L/(Mσ²)."


class Compressible(SignalModel):
    label = "Compressible"
    cell = CompressibleCell
    sweepable = (params.SNR, params.N, params.M, params.NU, params.TAU, params.T)
    own = (
        *(params.NU, params.TAU, params.T, params.TARGET, params.NOISE),
        *(params.VARIANCES, params.POWER, params.C, params.NOISE_VAR),
    )
    in_rows = ("target", "N", "M", "nu", "tau", "T")
    # A redrawn γ has no finite MSE at these tails, and one snapshot says little about it.
    _FOR_TARGET: ClassVar[dict[str, Values]] = {
        "x": {"M": 64},
        "gamma": {"M": 96, "variances": "fixed", "nu": 6.0, "T": 50},
        "noise": {"M": 96, "variances": "fixed", "nu": 2.1, "noise": "unknown"},
    }

    def defaults(self, given: Values) -> Values:
        bounds = tuple(f"{kind}-{target}" for target in self._FOR_TARGET for kind in ("hcrb", "bcrb", "marginal-crb"))
        shared = {"N": 128, "L": 1, "field": "real", "matrix": "sign", "trials": 50}
        return {**shared, "methods": ("vb-sbl", "em-sbl", *bounds), **self._FOR_TARGET[given["target"]]}

    def own_bound(self, solver: Solver, point: Values) -> str:
        """The first that applies of the marginal, hybrid and Bayesian bounds."""
        keys = [f"{kind}-{point['target']}" for kind in ("marginal-crb", "hcrb", "bcrb")]
        return next((key for key in keys if not BOUNDS[key].declines(point)), keys[0])

    def loss_bound(self, point: Values) -> str:
        return f"bcrb-{point['target']}"

    def floor(self, point: Values) -> tuple[str, str] | None:
        return ("hcrb-x", "an oracle who knows γ") if point["target"] == "x" else None

    def unit(self, point: Values) -> float:
        if point["target"] == "noise":
            return float(nominal_noise(point) ** 2)
        return float(point["N"] * point["power"] ** (1 if point["target"] == "x" else 2))

    def describe(self, point: Values) -> str:
        measured = {"x": "x, per snapshot", "gamma": "γ", "noise": "ξ"}[point["target"]]
        typical = f"{typical_snr_db(point):.0f}".replace("-", "−")
        return f"Error in {measured}. Heavy tails make the median draw's SNR {typical} dB here."


MODELS: dict[str, SignalModel] = {"sparse": Sparse(), "compressible": Compressible()}


def model_of(point: Values) -> SignalModel:
    return MODELS[point["model"]]
