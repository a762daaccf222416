"""Which chain the Bayes limit runs for each prior, and where it has none."""

from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from sparsedash.bounds.base import Bound, Condition, unless
from sparsedash.bounds.compressible import NINE, prior_of
from sparsedash.bounds.known_support import GENIE
from sparsedash.bounds.oracle import ORACLE
from sparsedash.chains.spikes import walk_spikes
from sparsedash.chains.supports import sweep_work, walk_supports
from sparsedash.chains.variances import walk_variances
from sparsedash.chains.walk import QUIETEST, Walk
from sparsedash.model.priors.amplitudes import GaussianSpikes, SpreadSpikes, UnitSpikes
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.scenario import Scenario, Truth

_HYBRID = next(bound for bound in NINE if bound.key == Compressible.oracle)


class Chain(NamedTuple):
    """How to walk the posterior of one kind of prior."""

    from_truth: Callable[[Scenario, Truth, int, list[Generator]], Walk]
    oracle: Bound | None
    """The MSE with the chain's state known, if a bound gives it."""
    sweep_work: Callable[[Scenario], float]


def _over_supports(scenario: Scenario, truth: Truth, sweeps: int, streams: list[Generator]) -> Walk:
    # The support comes in a random order, as the start of a scan must.
    assert truth.signal.support is not None
    return walk_supports(scenario.matrix, truth.Y, truth.noise_var, truth.signal.support, sweeps, streams)


def _over_spikes(scenario: Scenario, truth: Truth, sweeps: int, streams: list[Generator]) -> Walk:
    assert isinstance(scenario.prior, UnitSpikes | SpreadSpikes)
    return walk_spikes(scenario.matrix, truth.Y, truth.noise_var, truth.signal, sweeps, streams, scenario.prior.sizes)


def _over_variances(scenario: Scenario, truth: Truth, sweeps: int, streams: list[Generator]) -> Walk:
    prior, noise_prior = prior_of(scenario), scenario.noise.prior
    return walk_variances(scenario.matrix, truth.Y, truth.noise_var, truth.x, sweeps, streams, prior, noise_prior)


def chain_for(scenario: Scenario) -> Chain | None:
    if isinstance(prior := scenario.prior, GaussianSpikes):
        return Chain(_over_supports, GENIE, lambda s: sweep_work(s.N, prior.L, s.T))
    if isinstance(prior, UnitSpikes | SpreadSpikes):
        quadrature = 3000 if isinstance(prior, SpreadSpikes) else 200
        return Chain(_over_spikes, ORACLE, lambda s: prior.L * s.T * (8 * s.N + quadrature))
    if isinstance(prior, Compressible):
        # With ξ random, the hybrid bound is below the oracle's MSE, so the trials supply that instead.
        oracle = _HYBRID if prior.has_variances and not scenario.noise.prior else None
        calls = 4e4 if prior.has_variances else 2e5
        # LAPACK does about 16 multiplications in the time of a kernel's one.
        return Chain(_over_variances, oracle, lambda s: calls + s.N * s.M * (min(s.M, s.N) + 8 * s.T + 32) / 16)
    return None


def _audible(scenario: Scenario) -> bool:
    power = scenario.prior.power if isinstance(scenario.prior, Compressible) else 1
    return scenario.noise.effective_variance >= QUIETEST * power * scenario.source.column_energy


_HAS_CHAIN: Condition = (lambda s: chain_for(s) is not None, "there is no chain for this prior")
_AUDIBLE: Condition = (_audible, "the noise is too weak for the chain's arithmetic")
_FOR_COMPRESSIBLE: tuple[Condition, ...] = (
    (lambda s: not prior_of(s).fixed, "with γ fixed x is Gaussian, and the HCRB is itself the least MSE at a known ξ"),
    (lambda s: s.T == 1 or prior_of(s).has_variances, "snapshots share their variances γ, which exist only at τ = 2"),
    (lambda s: prior_of(s).tails()[0] > 2, "for ν ≤ 2 x has no finite power, so a mean over trials need not settle"),
)


def why_no_chain(scenario: Scenario) -> str | None:
    own = _FOR_COMPRESSIBLE if isinstance(scenario.prior, Compressible) else ()
    return unless(_HAS_CHAIN, *own, _AUDIBLE)(scenario)
