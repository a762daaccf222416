"""The figures that show why we depart from the printed slides."""

from typing import Any

from sparsedash.study.catalogue.slides import GAMMA_CELLS, IN_EXPLORE
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views import printed


def _evidence(key: str, title: str, kind: type[printed.BesidePrinted], caption: str, **more: Any) -> Exhibit:
    return Exhibit(f"slides-printed-{key}", "As printed", title, kind, caption, **more)


def _in_explore(query: str) -> dict[str, str]:
    return {"This bound in Explore": IN_EXPLORE + query}


PRINTED = {
    "Where we depart from the slides": (
        _evidence(
            "x-block",
            "The BCRB's block for x",
            printed.RandomPrecision,
            "The slides keep Γ⁻¹ in the Bayesian information, although γ is random there. The information is an average"
            " over γ, and the mean of Γ⁻¹ is λI.",
            links=_in_explore("x"),
        ),
        _evidence(
            "gamma-block",
            "The BCRB's block for γ",
            printed.GammaBlock,
            "The slides print λ²(ν+1)(ν+7)/(2ν). Integrating the squared score numerically gives ν+2 in place of ν+1.",
            links=_in_explore("gamma&variances=random"),
        ),
        _evidence(
            "noise",
            "Equation 6: a random ξ",
            printed.RandomNoise,
            "Equation 6 keeps 1/ξ in the block for x, although ξ is random; its mean is c/d. The slides call the result"
            " an HCRB, which it is only if γ is fixed. With γ random too, as here, it is a BCRB.",
            links=_in_explore("x&noise=random"),
        ),
        _evidence(
            "zero-blocks",
            "Equations 5 and 6: the zero blocks",
            printed.ZeroBlocks,
            "Both x and γ come before ξ, so the zeros that border their block must be as long as the two together.",
        ),
        _evidence(
            "tau",
            "The generalised prior at small τ",
            printed.Cusp,
            "For τ ≤ 1/2 the integral behind equation 2 diverges, but the formula goes on giving numbers, some of them"
            " negative. For τ ≤ 1 the density has a cusp or a kink, so only the squared score defines the information.",
            links=_in_explore("x&sweep=tau&nu=3"),
        ),
        _evidence(
            "lambda",
            "λ and the variance",
            printed.Variance,
            "The slides call λ the inverse variance. It is an inverse squared scale: the variance is ν/(λ(ν − 2)),"
            " which nears 1/λ only for light tails.",
            links={"The prior's draws": "figures/slides-decay"},
        ),
        _evidence(
            "rank",
            "The marginal CRB on γ, with few measurements",
            printed.Rank,
            "With entries of ±1, M measurements tell at most M(M − 1)/2 + 1 variances apart. With more unknowns than"
            " that the information is singular, and inverting it anyway makes fewer measurements look better.",
            links=_in_explore("gamma&sweep=M&methods=hcrb-gamma,marginal-crb-gamma"),
        ),
        _evidence(
            "row",
            "The row called BCRB",
            printed.RowName,
            "The HCRB on γ falls as 1/T. The BCRB falls far more slowly, because the prior's information does not grow"
            " with the snapshots.",
            options={"row": [cell for cell in GAMMA_CELLS if cell.method == "hcrb-gamma"]},
            links={"The whole table": "figures/slides-table-gamma"},
        ),
    )
}
