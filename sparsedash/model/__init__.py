"""How problems are made: matrices, priors and noise, the truth behind a trial, and what a solver gets to see."""
