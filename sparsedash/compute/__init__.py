"""Runs tasks: the cache, the process pool and the scheduler that shares it out."""
