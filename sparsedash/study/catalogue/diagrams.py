"""The thesis's three block diagrams, each drawn from the text around it."""

from sparsedash.charts.diagram import Block

BRANCHES = (
    Block("Statistical inference", "conclusions from observations", 0, 0.75, "ink", ("Nonparametric", "Parametric")),
    Block("Nonparametric", "no family of distributions is assumed", 1, 0, feeds=("Supervised learning",)),
    Block("Parametric", "a known family, with unknown θ", 1, 1.5, "ink", ("Point estimation", "Bayesian estimation")),
    Block("Point estimation", "θ is fixed:<br>find a value", 2, 1, "purple", ("Maximum likelihood",)),
    Block("Bayesian estimation", "θ is random:<br>find its posterior", 2, 2, "blue", ("Least expected cost",)),
    Block("Supervised learning", "such as neural networks", 3, 0),
    Block("Maximum likelihood", "the θ that best explains the data", 3, 1, "purple"),
    Block("Least expected cost", "posterior mean, median or mode", 3, 2, "blue"),
)

PRIORS = (
    Block("True p(h)", "the rate of nonzeros<br>λ = L/N", 0, 0, "blue", ("Bernoulli-Gaussian",)),
    Block("Assumed q(h)", "each entry's precision<br>α ~ Gamma(a, b)", 0, 1, "vermilion", ("Gamma-Normal",)),
    Block("Bernoulli-Gaussian", "p(x | h)<br>zero, or CN(0, 1)", 1, 0, "blue", ("Likelihood",)),
    Block("Gamma-Normal", "q(x | h)<br>CN(0, 1/α)", 1, 1, "vermilion", ("Likelihood",)),
    Block("Likelihood", "y = Ax + w<br>w ~ CN(0, σ²I)<br>the same in both", 2, 0.5, "ink", ("p(x | y)", "q(x | y)")),
    Block("p(x | y)", "correctly specified<br>GAMP and the BCRB", 3, 0, "blue"),
    Block("q(x | y)", "misspecified<br>SBL and the MBCRB", 3, 1, "vermilion"),
)

MIXING = (
    Block("Input h", "the prior's known parameters", 0, 0, feeds=("Input channel",)),
    Block("Input channel", "x ~ p(x | h)<br>N entries, one by one", 1, 0, "ink", ("Linear mixing",)),
    Block("Linear mixing", "z = Ax<br>A is known", 2, 0, "ink", ("Output channel",)),
    Block("Output channel", "y ~ p(y | z)<br>M entries, one by one", 3, 0, "ink", ("Output y",)),
    Block("Output y", "observed", 3, 1, feeds=("Estimate z",)),
    Block("Estimate z", "first, from y and the output channel", 2, 1, "blue", ("Estimate x",)),
    Block("Estimate x", "then, through A and the input channel", 1, 1, "blue"),
)
