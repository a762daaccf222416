import csv
import io
import re
import shlex
from xml.etree import ElementTree

import pytest

import sparsedash
from sparsedash.catalogue.index import EXHIBITS
from sparsedash.cli import main
from sparsedash.files.latex import as_latex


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


def test_the_list_gives_ids_and_titles(capsys):
    assert main(["figure", "--list"]) == 0
    assert [line.split(None, 1) for line in capsys.readouterr().out.splitlines()] == [
        [key, exhibit.title] for key, exhibit in EXHIBITS.items()
    ]
