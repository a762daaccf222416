"""Numbers as a reader sees them."""

import math
import re

from sparsedash.params import Values, spell

SYMBOLS = {"nu": "ν", "tau": "τ", "gamma": "γ", "noise": "ξ", "noise_var": "ξ"}
_IN_DECIBELS = {"noise_error_db": "noise error", "range_db": "range"}
_ENTITIES = {"&": "&amp;", "<": "&lt;", "%": "&#37;", "$": "&#36;"}
_MARKUP = re.compile(r"&(?=#?\w+;)|<|%(?=\{)|\$")
"""What Plotly would read as an entity, a tag, a template or TeX."""
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def as_text(words: str) -> str:
    """Escapes Plotly's markup, so that a chart shows the words as they are."""
    return _MARKUP.sub(lambda found: _ENTITIES[found[0]], words)


def without_markup(text: str) -> str:
    """What a chart shows for this text."""
    letters = {entity: letter for letter, entity in _ENTITIES.items()} | {"<b>": "", "</b>": "", "<br>": "\n"}
    return re.sub("|".join(letters), lambda found: letters[found[0]], text)


def in_sentence(label: str) -> str:
    """A name without its leading capital, unless it is an abbreviation or a person's."""
    return label if label[:2].isupper() or label.startswith("Bayes") else label[0].lower() + label[1:]


def with_minus(text: str) -> str:
    """A true minus sign in place of each hyphen."""
    return text.replace("-", "−")


def signed(value: float, decimals: int) -> str:
    return with_minus(f"{round(value, decimals) + 0.0:.{decimals}f}")


def db(value: float) -> str:
    return signed(value, 1)


def duration(seconds: float) -> str:
    for limit, unit, size in ((1, "ms", 1e-3), (90, "s", 1), (5400, "min", 60)):
        if seconds < limit:
            return f"{float(f'{seconds / size:.2g}'):g} {unit}"
    return f"{seconds / 3600:.1f} h"


def power_of_ten(value: float) -> str:
    """As in 10⁻⁶ and 2×10⁻⁶."""
    digits, power = f"{value:.2e}".split("e")
    return f"{float(digits):g}×".removeprefix("1×") + "10" + str(int(power)).translate(_RAISED)


def setting_is(name: str, values: str) -> str:
    """A setting with its spelled value or values, as in "M = 30" and "0 to 10 dB SNR"."""
    if name == "snr":
        return f"{values} dB SNR"
    return f"{_IN_DECIBELS[name]} = {values} dB" if name in _IN_DECIBELS else f"{SYMBOLS.get(name, name)} = {values}"


def unit_suffix(unit: str) -> str:
    """The unit, with a space before it unless it is ° or %."""
    return unit if unit in ("", "°", "%") else f" {unit}"


def own_unit(point: Values, axis: str) -> str:
    """What follows the value of a setting of the user's own problem."""
    own = point["problem"].parameters.get(axis) if "problem" in point and axis != "snr" else None
    return unit_suffix(own.unit) if own else ""


def position(point: Values, axis: str) -> str:
    return setting_is(axis, with_minus(spell(point[axis]))) + own_unit(point, axis)


def text_width(text: str, size: float) -> float:
    """About how many pixels a line takes in the charts' typeface. It errs on the wide side."""
    widths = {**dict.fromkeys(" ,.:;'|()ijlI1ftr", 0.36), **dict.fromkeys("mwMW\N{EM SPACE}", 1.0)}
    return size * sum(widths.get(letter, 0.7 if letter.isupper() else 0.6) for letter in text)


def wrapped(text: str, width: float, size: float) -> list[str]:
    """Lines of at most `width` pixels, broken at spaces and hyphens outside brackets. `<br>` ends one."""
    lines = []
    for paragraph in text.split("<br>"):
        lines.append("")
        for word in re.split(r"(?<=[ -])(?![^(]*\))", paragraph):
            if lines[-1] and text_width((lines[-1] + word).rstrip(), size) > width:
                lines.append("")
            lines[-1] += word
    return [line.rstrip() for line in lines]


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def count(number: float) -> str:
    """An operation count, which may be too large for a float."""
    if number < 1e9:
        return f"{round(number):,}"
    power = math.floor(math.log10(number) + 1e-9)
    digits = f"{10 ** (math.log10(number) - power):.1f} × ".removeprefix("1.0 × ")
    return digits + "10" + str(power).translate(_RAISED)
