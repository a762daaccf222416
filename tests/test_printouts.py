"""A sweep that is typed again is answered from what it printed, unless that could have changed."""

import subprocess
import sys

import numpy as np
import pytest

from sparsedash.cli import main, printouts
from sparsedash.experiment.fingerprint import fingerprint
from tests.helpers import ROOT

WORDS = ["sweep", "--snr", "0", "--trials", "2", "--methods", "genie"]


@pytest.fixture
def typed(monkeypatch, tmp_path, capsys):
    """Runs a command as if the process were new, and returns what it printed."""
    monkeypatch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(printouts, "sys", type("NewProcess", (), {"modules": {}}))

    def run(*words):
        assert main(words) == 0
        return capsys.readouterr().out

    return run


def test_the_same_command_prints_the_same_and_loads_no_method(typed):
    first = typed(*WORDS)
    code = f"import sys; from sparsedash.cli import main; main({WORDS}); assert 'scipy.linalg' not in sys.modules"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == first and "genie" in first
    assert typed(*WORDS, "-N", "40") != first


@pytest.mark.parametrize("changed", ["io/tables.py", "cli/sweep.py", "solvers/base.py"])
def test_a_change_of_any_code_retires_a_printout(typed, changed, monkeypatch, request):
    before, edited, read = printouts.key_of(WORDS), ROOT / "sparsedash" / changed, type(ROOT).read_text
    monkeypatch.setattr(type(ROOT), "read_text", lambda path, **how: read(path, **how) + "x = 1" * (path == edited))
    fingerprint.cache_clear()
    request.addfinalizer(fingerprint.cache_clear)
    assert printouts.key_of(WORDS) != before


def test_a_users_files_are_read_and_written_every_time(typed, tmp_path):
    printed = set()
    for number in (1, 10):
        np.save("A.npy", np.random.default_rng(number).standard_normal((10, 20 + number)))
        (tmp_path / "mine.py").write_text(f"def flat(A, y, noise_var):\n    return 0 * A[0] + {number}\n")
        printed |= {typed(*WORDS, "-AA.npy"), typed(*WORDS[:-1], "mine.py:flat"), typed(*WORDS, "--own=mine.py:flat")}
        typed(*WORDS, "-o", "rows.csv")
        (tmp_path / "rows.csv").unlink()
    assert len(printed) == 6


def test_no_cache_leaves_the_cache_alone(typed, tmp_path):
    typed(*WORDS, "--no-cache")
    assert not (tmp_path / "cache").exists()


def test_a_program_that_may_have_added_methods_gets_no_printout():
    assert printouts.key_of(WORDS) is None
