"""Markov chains that keep the posterior invariant. `bayes-limit` starts them at the truth, and `gibbs` blind."""
