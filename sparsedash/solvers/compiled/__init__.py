"""Solvers whose steps Numba compiles. Importing one loads Numba, so each is imported on first use."""
