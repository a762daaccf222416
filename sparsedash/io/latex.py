"""Rows as a LaTeX table. It needs the booktabs package, and longtable if it is long."""

import re
import unicodedata

from pylatexenc.latexencode import unicode_to_latex

from sparsedash.io.tables import Rows, as_cells

_ROWS_ON_A_PAGE = 40
_LONGEST_UNWRAPPED = 28
_LINE_IN_FOOTNOTE_SIZE = 72
"""Characters across a page, beyond which the type is made smaller."""
_SCRIPTS = {"^": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "_": "₀₁₂₃₄₅₆₇₈₉₊₋"}
_PIECES = re.compile("|".join(f"[{signs}]+" for signs in _SCRIPTS.values()) + "|.")
_TYPESET = re.compile("(?![«»ÐÞðþĄąĐđĘęĮįŉŊŋŲų])[ -~¡-žΑ-ΡΣ-ώ–—‖‘’“”•…′ℓ€←→∂∈∑√∝∞≈≠≤≥]")
"""What pdflatex has with no further package."""
_OURS = {"|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "`": r"\`{}", "−": "$-$"}
r"""LaTeX prints | as a dash, and reads [ or * at the start of a row as an argument of the `\\` before it."""


def _piece(text: str) -> str:
    for mark, signs in _SCRIPTS.items():
        if text[0] in signs:
            return f"${mark}{{{text.translate(str.maketrans(signs, '0123456789+-'))}}}$"
    if text in _OURS:
        return _OURS[text]
    return str(unicode_to_latex(text)) if _TYPESET.match(text) else f"{{[}}U+{ord(text):04X}{{]}}"


def _escaped(text: str) -> str:
    if re.fullmatch(r"[-−]?[0-9.]+", text):
        return f"${text.replace('−', '-')}$"
    pieces = _PIECES.findall(unicodedata.normalize("NFC", " ".join(text.split())))
    return re.sub("-(?=-)", "-{}", "".join(map(_piece, pieces)))


def _alignment(place: int, width: int) -> str:
    return r"p{0.24\linewidth}" if width > _LONGEST_UNWRAPPED else "r" if place else "l"


def as_latex(rows: Rows, caption: str, comments: list[str]) -> str:
    columns = list(zip(*as_cells(rows), strict=True))
    # A page has no room for columns with one value throughout, so those go in the caption. A blank is a value too.
    kept = [column for column in columns if len(set(column[1:])) > 1] or columns
    fixed = [f"{column[0]} = {column[1]}" for column in columns if column not in kept and column[1]]
    caption += f". All rows have {', '.join(fixed)}" if fixed else ""
    title = rf"\caption{{{_escaped(caption)}}}"
    header, *body = (" & ".join(map(_escaped, line)) + r" \\" for line in zip(*kept, strict=True))
    widths = [max(map(len, column)) for column in kept]
    layout = "".join(_alignment(place, width) for place, width in enumerate(widths))
    is_wide = sum(min(width, _LONGEST_UNWRAPPED) for width in widths) > _LINE_IN_FOOTNOTE_SIZE
    size = r"\scriptsize\setlength{\tabcolsep}{2pt}" if is_wide else r"\footnotesize\setlength{\tabcolsep}{3pt}"
    # Both kinds of table stay centred even if they are wider than the text.
    if len(body) > _ROWS_ON_A_PAGE:
        centred = r"\setlength{\LTleft}{0pt plus 1fil minus 1fil}\setlength{\LTright}{\LTleft}"
        opening = ["{" + size + centred, rf"\begin{{longtable}}{{{layout}}}", title + r" \\"]
        lines = [*opening, r"\toprule", header, r"\midrule \endhead", *body, r"\bottomrule", r"\end{longtable}}"]
    else:
        opening = [r"\begin{table}", r"\centering" + size, title, r"\makebox[\linewidth]{%"]
        table = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        lines = [*opening, *table, r"\end{tabular}}", r"\end{table}"]
    notes = [*comments, r"Needs \usepackage{booktabs,longtable}"]
    return "".join(f"% {line}\n" for note in notes for line in note.splitlines()) + "\n".join(lines) + "\n"
