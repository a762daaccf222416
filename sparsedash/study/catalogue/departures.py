"""Where the product departs from the printed thesis and slides, each with a link to the evidence."""

from sparsedash.study.claim import Departure

FROM_THESIS = (
    Departure(
        "4.15–16 and both listings",
        "σ²B and σ²ΦAy",
        "B/σ² and ΦAᴴy/σ²",
        "The derivation has the noise precision here. As printed, the error does not fall with the noise.",
        "?claim=sbl-printed",
    ),
    Departure(
        "Both listings",
        "α starts at ã/b̃⁰, with b̃⁰ not defined",
        "α = 1",
        "This gives the thesis's order, GAMP under SBL. Taking b̃⁰ = b hands SBL the genie's answer.",
        "?claim=sbl-start",
    ),
    Departure(
        "Algorithm 1",
        "Stop at ε = 0.01",
        "Run to the fixed point",
        "At high SNR the listed update is still improving when its steps fall under 1%.",
        "?claim=stop",
    ),
    Departure(
        "Algorithm 2",
        "A squared stopping test",
        "The test of Algorithm 1",
        "The squared test stops after a few steps, and the error levels off.",
        "?claim=stop-2",
    ),
    Departure("4.32", "c̃ = c + 1", "c + a", "Equation 4.35 and the listing both have c + a.", "?claim=sbl-b-printed"),
    Departure("4.42", "π·ν", "π·κ", "ν is a variance, and 4.43–44 need the mean κ.", "?claim=gamp-printed"),
    Departure(
        "Table 4.1, N = 100",
        "1M and 50000",
        "10¹⁰ and 500,000",
        "These follow from the table's own formulas.",
        "figures/thesis-table-4.1",
    ),
    Departure(
        "3.15 and the text after Figure 4.3",
        "GAMP is within a few dB of the BCRB",
        "The formula is kept, and the gap shown",
        "The gap is small only if error per entry is set against the bound on the total.",
        "?claim=scale",
    ),
    Departure(
        "Figure 4.3",
        "Algorithm 2 beats Algorithm 1",
        "Both are shown",
        "We find that order when the assumed support has wrong entries, and not when it is exact.",
        "?claim=algorithm-2",
    ),
    Departure(
        "3.9 and 4.19",
        "The bound has a = 1, the solver a = 10⁻⁶",
        "Both are kept, and a is a control",
        "SBL does better with the bound's value.",
        "?claim=shape",
    ),
)

FROM_SLIDES = (
    Departure(
        "BCRB, block for x",
        "The random Γ⁻¹",
        "Its mean, λI",
        "A Bayesian information matrix is an average over γ.",
        "figures/slides-printed-x-block",
    ),
    Departure(
        "BCRB, block for γ",
        "λ²(ν+1)(ν+7)/(2ν)",
        "λ²(ν+2)(ν+7)/(2ν)",
        "At ν = 3 and λ = 2, quadrature gives 33.33, and the printed form 26.67.",
        "figures/slides-printed-gamma-block",
    ),
    Departure(
        "Equation 6",
        "1/ξ in the block for x, under the name HCRB",
        "c/d; Bayesian if γ is random",
        "ξ is random there, so its inverse is averaged too.",
        "figures/slides-printed-noise",
    ),
    Departure(
        "Equations 5 and 6",
        "Zero blocks as long as x",
        "Twice as long",
        "Both x and γ come before ξ.",
        "figures/slides-printed-zero-blocks",
    ),
    Departure(
        "The bound for the generalised prior",
        "Any τ; information from the Hessian",
        "τ > 1/2; information from the squared score",
        "The integral diverges for smaller τ, and for τ ≤ 1 the density has no second derivative at zero.",
        "figures/slides-printed-tau",
    ),
    Departure(
        "The prior",
        "λ is an inverse variance",
        "An inverse squared scale",
        "The variance is ν/(λ(ν − 2)), which is 201/λ at ν = 2.01.",
        "figures/slides-printed-lambda",
    ),
    Departure(
        "Marginal CRB on γ",
        "The information is always inverted",
        "Its rank is checked first",
        "With too few measurements γ is not identifiable, and a pseudo-inverse would hide that.",
        "figures/slides-printed-rank",
    ),
    Departure(
        "The table for γ",
        "A row called BCRB",
        "HCRB",
        "It falls 50-fold at T = 50, where the BCRB falls less than 8-fold.",
        "figures/slides-printed-row",
    ),
)

DEPARTURES = FROM_THESIS + FROM_SLIDES
