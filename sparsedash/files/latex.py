"""Rows as a LaTeX table. It needs the booktabs package, and longtable if it is long."""

import re

from pylatexenc.latexencode import unicode_to_latex

from sparsedash.files.tables import Rows, as_cells

_ROWS_ON_A_PAGE = 40
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def _escaped(text: str) -> str:
    if re.fullmatch(r"[-−]?[\d.]+", text):
        return f"${text.replace('−', '-')}$"
    parts = re.split(f"([{_RAISED}]+)", text.replace("−", "-"))
    digits = str.maketrans(_RAISED, "0123456789")
    return "".join(
        f"$^{{{part.translate(digits)}}}$" if place % 2 else unicode_to_latex(part, unknown_char_policy="replace")
        for place, part in enumerate(parts)
    )


def as_latex(rows: Rows, caption: str, comments: list[str]) -> str:
    names, *cells = as_cells(rows)
    # A page has no room for columns with one value throughout, so those go in the caption.
    distinct = [set(column) - {""} for column in zip(*cells, strict=True)]
    fixed = {names[place]: found.pop() for place, found in enumerate(distinct) if len(found) == 1 and len(cells) > 1}
    caption += "".join(f", {name} = {value}" for name, value in fixed.items())
    kept = [[cell for name, cell in zip(names, line, strict=True) if name not in fixed] for line in (names, *cells)]
    header, *body = (" & ".join(map(_escaped, line)) + r" \\" for line in kept)
    columns, title = "l" + "r" * header.count(" & "), rf"\caption{{{_escaped(caption)}}}"
    if len(body) > _ROWS_ON_A_PAGE:
        opening = [r"{\footnotesize\setlength{\tabcolsep}{3pt}", rf"\begin{{longtable}}{{{columns}}}", title + r" \\"]
        lines = [*opening, r"\toprule", header, r"\midrule \endhead", *body, r"\bottomrule", r"\end{longtable}}"]
    else:
        opening = [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}", title]
        table = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        lines = [*opening, *table, r"\end{tabular}", r"\end{table}"]
    notes = [*comments, r"Needs \usepackage{booktabs,longtable}"]
    return "".join(f"% {line}\n" for note in notes for line in note.splitlines()) + "\n".join(lines) + "\n"
