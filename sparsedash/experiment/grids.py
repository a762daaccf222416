"""The values that a setting is swept over when none are listed."""

from typing import Any

from sparsedash.experiment.settings import parameters, scaled
from sparsedash.params import Number, Values

_LENGTHS = (10, 20, 50, 100, 150, 200, 350, 500, 750, 1000)
_POINTS = 7


def _evenly_spaced(parameter: Number) -> list[Any]:
    low, high = parameter.page_limits or parameter.limits
    shares = [step / (_POINTS - 1) for step in range(_POINTS)]
    values = [low * (high / low) ** share if parameter.log else low + (high - low) * share for share in shares]
    return sorted({round(value) if parameter.whole else min(max(float(f"{value:.3g}"), low), high) for value in values})


def usual_values(axis: str, settings: Values) -> list[Any]:
    """Past N = 200 the cost climbs steeply, so N goes only as far as needed."""
    N, M, L = settings["N"], settings["M"], settings["L"]
    if axis == "N":
        reach = 200 if N <= 200 else 500 if N <= 500 else 1000
        return [length for length in _LENGTHS if length <= reach]
    if axis in ("M", "L"):
        least, most = (L, N) if axis == "M" else (1, min(M, N))
        tenths = {scaled(most, tenth, 10) for tenth in range(1, 11)} | ({1} if axis == "L" else set())
        return sorted(value for value in tenths if value >= least)
    parameter = parameters()[axis]
    assert isinstance(parameter, Number)
    return [parameter.parse(value) for value in parameter.grid or _evenly_spaced(parameter)]


def few_values(axis: str, settings: Values) -> list[Any]:
    """For a second swept setting, which has a curve for each: its present value, and two from far off on its grid."""
    grid = usual_values(axis, settings)
    far = [grid[len(grid) // 6], grid[len(grid) // 2], grid[-1 - len(grid) // 6]]
    if (present := settings[axis]) is not None:
        far.remove(min(far, key=lambda value: abs(sum(each < present for each in grid) - grid.index(value))))
        far.append(present)
    return sorted(set(far))
