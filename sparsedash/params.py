"""Parameter records. One record gives a setting its URL key, flag, keyword, control and validation."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Values = Mapping[str, Any]
"""Settings by parameter name."""


def quote(raw: object) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    text = repr(raw) if isinstance(raw, str) else " ".join(str(raw).split())
    return text if len(text) <= 40 else text[:37] + "..."


def spell(value: Any) -> str:
    """A value as it is typed in a link or a command; parsing the text gives the value back."""
    if isinstance(value, tuple | list):
        return ",".join(map(spell, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e-0", "e-")
    return str(value)


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def split(raw: Any) -> list[Any]:
    """The items of a list, given as a sequence or as comma-separated text."""
    if isinstance(raw, str):
        return [item.strip() for item in raw.split(",") if item.strip()]
    return list(raw) if isinstance(raw, Iterable) and getattr(raw, "ndim", 1) > 0 else [raw]


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    label: str
    default: Any
    help: str
    only_with: tuple[str, str] | None = field(default=None, kw_only=True)
    """Another setting, and the value of it without which this one has no effect."""

    def parse(self, raw: Any) -> Any:
        """The valid value that `raw` stands for, or a ValueError that names the cause."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Number(Parameter):
    """`limits` hold everywhere; the page keeps to the narrower `page_limits` where those are given."""

    limits: tuple[float, float]
    page_limits: tuple[float, float] | None = None
    whole: bool = False
    log: bool = False
    step: float = 1
    """One key press on the slider; in decades on a logarithmic one."""
    unit: str = ""
    grid: tuple[float, ...] = ()
    """What it is swept over when no values are listed, if not evenly spaced ones."""

    def number(self, raw: Any) -> float:
        """`raw` as a finite number, whatever its range."""
        try:
            value = float(raw.replace("−", "-") if isinstance(raw, str) else raw)
        except TypeError, ValueError, OverflowError:
            value = math.nan
        if isinstance(raw, bool) or not math.isfinite(value):
            raise ValueError(f"{self.name} must be a number, not {quote(raw)}")
        return value

    def parse(self, raw: Any) -> Any:
        value = self.number(raw)
        low, high = self.limits
        if self.whole and not value.is_integer():
            raise ValueError(f"{self.name} must be a whole number, not {spell(value)}")
        if not low <= value <= high:
            raise ValueError(f"{self.name} must be from {spell(low)} to {spell(high)}, not {spell(value)}")
        return int(value) if self.whole else value + 0.0


@dataclass(frozen=True, eq=False)
class Choice(Parameter):
    options: Mapping[str, str] = field(default_factory=dict)
    """The label of each key."""

    def parse(self, raw: Any) -> Any:
        for key in self.options:
            if isinstance(raw, str) and raw.strip().lower() == key.lower():
                return key
        raise ValueError(f"{self.name} must be one of {', '.join(self.options)}, not {quote(raw)}")


@dataclass(frozen=True, eq=False)
class Choices(Choice):
    def parse(self, raw: Any) -> Any:
        chosen = tuple(dict.fromkeys(Choice.parse(self, item) for item in split(raw)))
        if not chosen:
            raise ValueError(f"{self.name} must name at least one of {', '.join(self.options)}")
        return chosen


@dataclass(frozen=True, eq=False)
class OptionalChoice(Choice):
    """The key "none" stands for None."""

    def parse(self, raw: Any) -> Any:
        return None if (key := super().parse(raw)) == "none" else key


def parse_values(raw: Values, known: Mapping[str, Parameter]) -> dict[str, Any]:
    """Parse each value by its parameter. None stands for the default."""
    for name in raw:
        if name not in known:
            raise ValueError(f"unknown setting {quote(name)}; expected one of {', '.join(known)}")
    return {name: known[name].parse(value) for name, value in raw.items() if value is not None}


def switch(name: str, label: str, help: str) -> Choice:
    return Choice(name, label, "no", help, {"no": "No", "yes": "Yes"})


N = Number("N", "Length N", 100, "Entries in the unknown x.", (2, 5000), page_limits=(10, 1000), whole=True, step=10)
M = Number("M", "Measurements M", 50, "Rows of A.", (1, 5000), page_limits=(2, 1000), whole=True)
L = Number("L", "Nonzeros L", 5, "Nonzero entries in x.", (1, 5000), page_limits=(1, 1000), whole=True)
SNR = Number(
    "snr",
    "SNR",
    20.0,
    "Expected signal energy over noise energy, L/(Mσ²).",
    (-60, 100),
    page_limits=(-10, 40),
    unit="dB",
    grid=tuple(range(-10, 41, 5)),
)
B = Number(
    "b",
    "Prior rate b",
    1e-6,
    "Rate of the Gamma prior on each precision, in SBL and in its bound. Smaller means sparser.",
    (1e-15, 1000),
    page_limits=(1e-6, 1),
    log=True,
    step=0.25,
    grid=(*(float(f"{digit}e{power}") for power in range(-6, 0) for digit in (1, 3)), 1),
)
SEED = Number("seed", "Seed", 1, "Fixes A and every draw.", (0, 2**32 - 1), whole=True, grid=tuple(range(1, 9)))
TRIALS = Number(
    "trials",
    "Trials",
    100,
    "Draws of x and noise per point.",
    (1, 100_000),
    page_limits=(2, 5000),
    whole=True,
    grid=(10, 30, 100, 300),
)
PRECISION = Number(
    "precision_db",
    "Precision",
    None,
    "Sets the trials of each point, in place of a number: about how far an MSE's 95% band should reach each way.",
    (0.1, 3),
    unit="dB",
)
FIELD = Choice(
    "field", "Data", "complex", "Whether A, x and the noise are real.", {"complex": "Complex", "real": "Real"}
)
SUPPORT = Choice(
    "support",
    "Assumed support",
    "exact",
    "What SBL is told about where the nonzeros are. Partial: 80% of them, with 15% of the zeros mixed in.",
    {"exact": "Exact, as in the thesis", "partial": "Partial, with wrong entries", "none": "None (blind)"},
)
MATRIX = Choice(
    "matrix",
    "Matrix",
    "gaussian",
    "How A is made. Its columns always have norm 1.",
    {
        "gaussian": "Gaussian",
        "sign": "Random ±1",
        "fourier": "Partial Fourier",
        "steering": "Steering vectors",
        "conditioned": "Chosen condition number",
    },
)
CONDITION = Number(
    "condition",
    "Condition number",
    100.0,
    "Largest singular value of A over its smallest. Only the conditioned matrix uses it.",
    (1, 1e6),
    log=True,
    step=0.25,
    grid=(1, 3, 10, 30, 100, 300, 1000, 10_000),
    only_with=("matrix", "conditioned"),
)
MATRICES = Number(
    "matrices",
    "Matrices",
    1,
    "How many draws of A the trials are spread over. With several, bounds are averaged too, and bands cover A.",
    (1, 10_000),
    page_limits=(1, 200),
    whole=True,
    grid=(1, 2, 5, 10, 20),
)
NOISE_ERROR = Number(
    "noise_error_db",
    "Error in the noise variance",
    0.0,
    "Solvers are told a noise variance that is this many dB too high.",
    (-60, 60),
    page_limits=(-20, 20),
    unit="dB",
    grid=(-10, -6, -3, 0, 3, 6, 10),
    only_with=("noise", "known"),
)

NU = Number(
    "nu",
    "Tail ν",
    2.05,
    "Smaller gives heavier tails. The power of x is finite only above 2.",
    (2.001, 1000),
    (2.01, 8),
    step=0.01,
    grid=(2.01, 2.05, 2.2, 2.5, 3, 4, 5, 6, 8),
)
TAU = Number(
    "tau",
    "Shape τ",
    2.0,
    "2 is Student-t, and smaller is more peaked.",
    (0.1, 10),
    (0.6, 4),
    step=0.1,
    grid=(0.6, 0.8, 1, 1.5, 2, 2.5, 3, 4),
)
T = Number(
    "T",
    "Snapshots T",
    1,
    "Measurement vectors that share one support, or one set of variances.",
    (1, 10_000),
    (1, 100),
    whole=True,
    grid=(1, 2, 5, 10, 20, 50, 100),
)
POWER = Number(
    "power", "Signal power", 1e-3, "E[x²] of each entry.", (1e-9, 1e6), log=True, grid=(1e-4, 1e-3, 1e-2, 0.1, 1)
)
TARGET = Choice(
    "target",
    "Estimate",
    "x",
    "What the error is measured on.",
    {"x": "Signal x", "gamma": "Variances γ", "noise": "Noise ξ"},
)
NOISE = Choice(
    "noise",
    "Noise ξ",
    "known",
    "What is known of the noise variance.",
    {"known": "Known", "unknown": "Fixed but unknown", "random": "Random"},
)
VARIANCES = Choice(
    "variances",
    "Variances γ",
    "random",
    "Redrawn each trial, or fixed at the quantiles of their prior.",
    {"random": "Redrawn", "fixed": "Fixed"},
)
C = Number(
    "c",
    "Noise prior shape c",
    3.0,
    "Shape of the inverse-gamma prior on a random ξ.",
    (1.01, 1000),
    grid=(2.5, 3, 5, 10, 30),
    only_with=("noise", "random"),
)
NOISE_VAR = Number(
    "noise_var",
    "Fixed ξ",
    None,
    "A noise variance, in place of the SNR.",
    (1e-12, 1e6),
    log=True,
    grid=(1e-6, 1e-5, 1e-4, 1e-3, 1e-2),
)
