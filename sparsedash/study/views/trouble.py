"""What a page says of a run that went wrong. `recovery.summary.trouble` speaks of Python's keywords instead."""

from sparsedash.solvers.base import Status

_CAUSES: dict[str, str] = {
    Status.DIVERGED: "failed by diverging, so there is no estimate",
    Status.POOR_FIT: "gave a poor fit: more of y is left than the noise can explain, so do not trust x",
    Status.UNDETERMINED: "cannot tell noise from signal in these data, so x may be far too small",
    Status.ITERATION_LIMIT: "stopped at the iteration limit, before x had settled",
}


def trouble(label: str, status: str) -> list[str]:
    """One sentence, or none if the run converged."""
    return [f"{label} {_CAUSES[status]}."] if status in _CAUSES else []
