"""What both servers are given."""

THREADS = 48
"""A reply may wait briefly for results, and a waiting thread costs nothing."""
IDLE_SECONDS = 30
"""How long a silent connection is kept."""
IN_WORKER = "SPARSEDASH_IN_WORKER"
"""A variable that is set once gunicorn has forked its worker. Until then, no pool may start."""
