import csv
import io
import json
import socket
import sys

import pytest

import sparsedash
from sparsedash.cli import COMMANDS, main


def run(capsys, command):
    status = main(command.split())
    return status, *capsys.readouterr()


def test_json_has_the_rows_of_the_python_call(capsys):
    status, out, err = run(
        capsys,
        "sweep -N 60 -M 30 -L 3 -b 1e-6 --snr -10,20 --methods gamp,sbl,bcrb --trials 9 --seed 2 --format json",
    )
    expected = sparsedash.sweep(N=60, M=30, L=3, snr=[-10, 20], methods=["gamp", "sbl", "bcrb"], trials=9, seed=2)
    assert (status, err) == (0, "")
    assert json.loads(out)["rows"] == expected.rows
    assert json.loads(out)["settings"]["snr"] == [-10, 20]


@pytest.mark.parametrize(
    ("flags", "column", "values"),
    [
        ("--snr 20", "snr_db", [20]),
        ("", "snr_db", list(range(-10, 41, 5))),
        ("-M 20,40", "M", [20, 40]),
        ("-N 50,200", "L", [2, 10]),
        ("-N 50,200 -L 4", "L", [4, 4]),
    ],
)
def test_the_list_is_what_is_swept(capsys, flags, column, values):
    _, out, _ = run(capsys, f"sweep --methods bcrb --format csv {flags}")
    assert [float(row[column]) for row in csv.DictReader(io.StringIO(out))] == values


def test_the_default_format_is_a_table(capsys):
    assert run(capsys, "sweep --methods bcrb --snr 20")[1].split()[7:] == [
        "bcrb",
        "100",
        "50",
        "5",
        "1e-6",
        "20",
        "-50.00",
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sweep -L 60 -M 50", "L must not exceed M"),
        ("sweep --snr ten", "snr must be a number"),
        ("sweep --snr 0,10 -M 20,30 -L 2,3", "two settings can be swept"),
        ("sweep --methods magic", "'magic'"),
        ("sweep --trials 0", "trials must be from 1"),
        ("sweep -N 1e9", "N must be from"),
        ("sweep -b -1", "b must be from"),
        ("sweep --colour red", "--colour"),
        ("figure thesis-9.9", "no figure"),
        ("figure thesis-4.3 -o figure.doc", "must end in"),
        ("figure thesis-4.3 -o missing/figure.pdf", "folder does not exist"),
        ("figure thesis-2.2 -N 5", "unknown setting"),
        ("serve --port 99999", "port must be from"),
        ("", "required"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(capsys, command, cause):
    status, out, err = run(capsys, command)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


def in_code_page(monkeypatch, command):
    """Standard output as Windows redirects it."""
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "cp1252"))
    try:
        status = main(command.split())
    except SystemExit as stop:
        status = stop.code
    sys.stdout.flush()
    assert status == 0
    return printed.getvalue().decode()


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_prints_in_a_code_page_without_greek(monkeypatch, command):
    assert in_code_page(monkeypatch, f"{command} --help").startswith("usage: sparsedash")


def test_redirected_output_loses_no_letter(monkeypatch):
    assert "MSE of γ against SNR" in in_code_page(monkeypatch, "figure --list")
    rows = sparsedash.figure("thesis-3.2").rows
    assert json.loads(in_code_page(monkeypatch, "figure thesis-3.2 --format json"))["rows"] == rows
    lines = csv.DictReader(io.StringIO(in_code_page(monkeypatch, "figure thesis-3.2 --format csv")))
    assert [{name: float(value) for name, value in line.items()} for line in lines] == rows


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run(capsys, f"serve --port {taken.getsockname()[1]}")
    assert status == 2 and "in use" in err
