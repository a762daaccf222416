import csv
import io
import re
import shlex
import subprocess
from html import unescape
from xml.etree import ElementTree

import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.experiment.settings import methods
from sparsedash.io.latex import as_latex
from sparsedash.io.tables import csv_bytes
from sparsedash.study.export import Export
from sparsedash.study.views import sizes
from sparsedash.study.views.base import Canvas
from tests.built_in import EXHIBITS


@pytest.fixture(scope="module")
def figure():
    return sparsedash.figure("thesis-4.5", N=40, trials=4, seed=31)


@pytest.mark.parametrize("suffix", ["svg", "pdf", "png", "csv", "tex"])
def test_settings_seed_and_version_travel_with_each_file(figure, suffix):
    content = figure.to_bytes(suffix).replace(b"\0", b"")
    assert all(mark.encode() in content for mark in ("N=40", "seed=31", sparsedash.__version__))


def test_vector_files_are_fit_for_a_paper(figure):
    svg, pdf = ElementTree.fromstring(figure.to_bytes("svg")), figure.to_bytes("pdf")
    assert {"SNR (dB)", "SBL, told the support"} <= {node.text for node in svg.findall(".//{*}text")}
    assert svg.findall(".//{*}image") == []
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf and b"/FontFile2" in pdf


def test_csv_holds_the_rows_exactly(figure):
    lines = csv.DictReader(io.StringIO(figure.to_bytes("csv").decode()))
    assert [float(line["mse_db"]) for line in lines] == [row["mse_db"] for row in figure.rows]


def test_text_in_a_latex_table_stays_text():
    table = as_latex([{"a_b": r"\input{x} 5% σ", "n": "10¹⁰"}], "50% & more", ["two\nlines"])
    assert table.isascii() and r"\input" not in table and "% two\n% lines" in table
    assert r"a\_b" in table and r"50\% \& more" in table and "10$^{10}$" in table


def latex_cells(table):
    lines = re.findall(r"^(.* & .*) \\\\$", table, re.MULTILINE)
    names, *body = ([cell.strip("$") for cell in line.split(" & ")] for line in lines)
    return [dict(zip(names, line, strict=True)) for line in body]


def caption(table):
    return re.search(r"\\caption{.*}", table)[0]


@pytest.fixture(scope="module")
def pinned():
    common = {"N": 20, "trials": 2, "methods": "sbl,genie", "scale": "entry"}
    return sparsedash.figure("explore", **common, support="none", pin="N:20;trials:2;methods:sbl,genie")


def test_a_pinned_table_marks_its_rows_and_says_how_they_differ(pinned):
    table = pinned.to_bytes("tex").decode()
    rows = latex_cells(table)
    assert len({(row["method"], row[r"snr\_db"], row["curve"]) for row in rows}) == len(rows) == 44
    assert "pinned rows have support = exact" in caption(table) and "curve =" not in caption(table)


def test_an_exported_title_follows_the_settings():
    table = sparsedash.figure("thesis-4.7", N=20, methods="bcrb").to_bytes("tex").decode()
    assert "at N = 20" in caption(table) and "N = 10" not in table


def test_a_column_with_blanks_is_not_constant():
    table = as_latex([{"a": 1, "n": 5, "k": 7, "z": None}, {"a": 2, "n": None, "k": 7, "z": None}], "T", [])
    assert latex_cells(table) == [{"a": "1", "n": "5"}, {"a": "2", "n": ""}]
    assert caption(table) == r"\caption{T. All rows have k = 7}"


def test_the_scale_travels_with_the_numbers(pinned):
    assert "MSE per entry (dB)" in caption(pinned.to_bytes("tex").decode())
    swept = sparsedash.sweep(snr=20, methods="bcrb", scale="entry")
    assert {row["scale"] for row in pinned.rows + swept.rows} == {"entry"}


@pytest.fixture
def small_sizes(monkeypatch):
    monkeypatch.setattr(sizes, "THESIS_SIZES", ((10, 5, 1), (16, 8, 2)))


def test_plain_curves_keep_their_units(small_sizes):
    counts = sparsedash.figure("thesis-4.13", trials=2)
    first = next(csv.DictReader(io.StringIO(counts.to_bytes("csv").decode("utf-8-sig"))))
    assert (first["x"], first["x_label"], first["y"], first["y_label"]) == (
        "10.0",
        "Length N",
        "1.0",
        "log₁₀ of the count",
    )
    first = latex_cells(counts.to_bytes("tex").decode())[0]
    assert first == {"series": "Brute force", "Length N": "10", "log$_{10}$ of the count": "1"}


def test_exported_tables_compile(pinned, tmp_path):
    names = [r"\input{x} 5% #1 $a_b^c$ & ~ |<>", "[1]", "*", "two\n\nlines", "σ² γ ξ Ω ‖x‖ 10⁻³", "Жук 信号 😀 \0", "}"]
    alphabet = "".join(map(chr, range(0x2300)))
    tables = [
        as_latex([{"α_%": name, "same": "\\bye", "n": n} for n, name in enumerate(names)], " ".join(names), names),
        as_latex([{"text": alphabet[at : at + 28], "n": at} for at in range(0, len(alphabet), 28)], "All", []),
        pinned.to_bytes("tex").decode(),
        *(sparsedash.figure(key).to_bytes("tex").decode() for key in ("thesis-table-2.1", "thesis-3.2", "slides-map")),
    ]
    opening = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text("\n".join([opening, *tables, r"\end{document}"]), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")
    assert r"\ensuremath{\gamma}" in tables[0] and "U+0416" in tables[0]


def test_a_csv_opens_in_excel_with_its_letters_and_runs_no_formula():
    names = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=A1", "γ\r=A1"]
    content = csv_bytes([{"=name": name, "number": -1.5, "dB": "−3.0"} for name in names])
    assert content.startswith(b"\xef\xbb\xbf") and csv_bytes([{"a": "b"}]) == b"a\nb\n"
    header, *lines = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert header == ["'=name", "number", "dB"]
    assert lines == [[text, "-1.5", "-3.0"] for text in (*("'" + name for name in names[:-1]), "γ\n=A1")]
    assert sparsedash.figure("thesis-3.2").to_bytes("csv").startswith("\ufeffentry,λ = 1".encode())


@pytest.mark.parametrize("key", ["thesis-4.4", "thesis-table-4.1", "thesis-4.13", "thesis-4.14", "thesis-4.16"])
def test_a_figure_draws_any_methods_that_it_accepts(key, small_sizes):
    known = [name for name, method in methods().items() if method.model == "sparse"]
    common = {"trials": 2, "N": 10, "M": 5, "L": 1, "max_iter": 5}
    everything = sparsedash.figure(key, methods=known, workers=1, **common)
    assert everything.to_bytes("svg")
    for chosen in (["omp", "genie"], *([name] for name in known)):
        view = EXHIBITS[key].open(EXHIBITS[key].resolve({"methods": chosen, **common}))
        assert list(view.draw({}, Canvas()).panels) == list(view.panel_names)
        export = Export(EXHIBITS[key], view, everything.samples, None)
        assert export.to_bytes("json") and "fill in" not in export.drawing.finding


def test_a_chart_that_its_methods_leave_empty_says_so():
    with pytest.raises(ValueError, match="methods put nothing in “Penalty"):
        sparsedash.figure("explore", methods="genie", chart="penalty").to_bytes("csv")


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("explore", {"N": 30, "trials": 3, "snr": -7, "pin": "N:30;M:9;trials:3", "chart": "penalty"}),
        ("explore", {"N": 30, "view": "draw", "draw": 2}),
        ("thesis-4.14", {"N": 30, "trials": 3}),
        ("thesis-2.2", {"shrink": 0.2}),
        ("thesis-table-2.1", {}),
        ("thesis-table-2.1", {"chart": "bounds"}),
    ],
)
def test_the_recipe_reproduces_the_view(key, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    original = sparsedash.figure(key, **settings)
    shell, python = original.recipe().replace("figure.pdf", "figure.csv").split("# Python")
    for command in shell.strip().splitlines()[1:]:
        assert main(shlex.split(command)[1:]) == 0
    assert (tmp_path / "figure.csv").read_bytes() == original.to_bytes("csv")
    (tmp_path / "figure.csv").unlink()
    exec(python, {})
    assert (tmp_path / "figure.csv").read_bytes() == original.to_bytes("csv")


@pytest.mark.parametrize(("suffix", "chart"), [("tex", "values"), ("csv", "values"), ("svg", "bounds")])
def test_table_2_1_is_a_table_as_text_and_a_chart_as_an_image(suffix, chart, tmp_path):
    plain, named = tmp_path / f"plain.{suffix}", tmp_path / f"named.{suffix}"
    assert main(["figure", "thesis-table-2.1", "-o", str(plain)]) == 0
    assert main(["figure", "thesis-table-2.1", "--chart", chart, "-o", str(named)]) == 0
    assert plain.read_bytes() == named.read_bytes()
    assert (b"Applies to" in plain.read_bytes()) == (chart == "values")


def test_the_report_holds_every_figure_and_fetches_nothing(tmp_path):
    assert main(["report", "--trials", "2", "-o", str(tmp_path / "report.html")]) == 0
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall(r'<article id="(.*?)"', report) == list(EXHIBITS)
    assert not re.findall(r'<script|(?:src|href)="(?!data:|#)', report)
    assert len(report) < 5e6

    article = re.search(r'<article id="slides-table-gamma".*?</article>', report, re.DOTALL)[0]
    command = unescape(re.search("<code>sparsedash (.*) -o figure.pdf</code>", article)[1])
    assert main([*shlex.split(command), "-o", str(tmp_path / "again.tex")]) == 0
    again = latex_cells((tmp_path / "again.tex").read_text(encoding="utf-8"))
    assert "trials = 2 (was 20)" in article and "trials = 20" not in article
    assert "--trials 2" in command and all(f"<td>{row['Ours']}</td>" in article for row in again)


def test_the_list_gives_ids_and_titles(capsys):
    assert main(["figure", "--list"]) == 0
    assert [line.split(None, 1) for line in capsys.readouterr().out.splitlines()] == [
        [key, exhibit.title] for key, exhibit in EXHIBITS.items()
    ]
