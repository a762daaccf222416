"""Numbers as a reader sees them."""

from sparsedash.params import Values, spell


def db(value: float) -> str:
    return f"{round(value, 1) + 0.0:.1f}".replace("-", "−")


def duration(seconds: float) -> str:
    for limit, unit, size in ((1, "ms", 1e-3), (90, "s", 1), (5400, "min", 60)):
        if seconds < limit:
            return f"{float(f'{seconds / size:.2g}'):g} {unit}"
    return f"{seconds / 3600:.1f} h"


def position(point: Values, axis: str) -> str:
    value = spell(point[axis]).replace("-", "−")
    return f"{value} dB SNR" if axis == "snr" else f"{axis} = {value}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
