"""Quicker routes to the answers of the solvers beside this folder. Each is tested against its plain loop."""
