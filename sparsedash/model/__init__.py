"""The signal model: matrices, draws and priors."""
