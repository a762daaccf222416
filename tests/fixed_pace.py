"""Keeps the estimates of work at their guesses, so that what a page does is the same on a slow or busy machine.

Run as a module, it serves the dashboard that way. `compute/test_costs.py` tests the real estimates, on a staged clock.
"""

from sparsedash.cli import main
from sparsedash.compute.costs import Timing


def fix_pace(assign=setattr):
    assign(Timing, "pace", lambda _, expected: expected)


if __name__ == "__main__":
    fix_pace()
    main(["serve"])
