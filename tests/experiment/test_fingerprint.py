import numpy as np
import pytest
import scipy

from sparsedash.experiment.fingerprint import fingerprint
from tests.built_in import find
from tests.helpers import ROOT


def keys():
    fingerprint.cache_clear()
    exhibits = map(find, ("explore", "mri", "radar"))
    return {cell.key for exhibit in exhibits for cell in exhibit.open(exhibit.complete({})).demand}


@pytest.fixture
def before(monkeypatch):
    first = keys()
    yield first
    monkeypatch.undo()
    assert keys() == first


@pytest.mark.parametrize(
    ("changed", "retires"),
    [
        ("solvers/l1.py", True),
        ("solvers/__init__.py", True),
        ("recovery/units.py", True),
        ("study/examples.py", True),
        ("params.py", True),
        ("charts/theme.py", False),
        ("web/app.py", False),
    ],
)
def test_a_change_of_numerical_code_retires_every_result(changed, retires, before, monkeypatch):
    edited, read = ROOT / "sparsedash" / changed, type(ROOT).read_text
    assert edited.is_file()
    monkeypatch.setattr(type(ROOT), "read_text", lambda path, **how: read(path, **how) + "x = 1" * (path == edited))
    assert keys() & before == (set() if retires else before)


@pytest.mark.parametrize("library", [np, scipy])
def test_another_numpy_or_scipy_retires_every_result(library, before, monkeypatch):
    monkeypatch.setattr(library, "__version__", "99")
    assert not keys() & before
