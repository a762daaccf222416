import ast
import subprocess
import sys

import pytest

from tests.helpers import ROOT

LAYERS = [
    {"version", "params"},
    {"registry", "linalg"},
    {"model"},
    {"method", "chains"},
    {"solvers", "bounds"},
    {"recovery"},
    {"experiment", "diagnosis"},
    {"compute", "io"},
    {"charts"},
    {"study"},
    {"api", "interactive"},
    {"web", "sklearn"},
    {"cli"},
    {"__init__", "__main__"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
SOURCES = sorted(path.relative_to(ROOT / "sparsedash") for path in (ROOT / "sparsedash").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse((ROOT / "sparsedash" / path).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_flow_one_way():
    for path in SOURCES:
        layer = path.parts[0].removesuffix(".py")
        for top, *rest in imports(path):
            assert top != "dash" or layer == "web", path
            if top == "sparsedash" and rest[0] != layer:
                assert RANK[rest[0]] < RANK[layer], f"{path} imports {rest[0]}"


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import sparsedash; sparsedash.sweep(snr=0, trials=2).figure()", "dash"),
        ("import sparsedash; str(sparsedash.solve([[1], [2], [3]], [1, 2, 3], 'omp', noise_var=1e-4))", "plotly"),
        ("import sparsedash.web.app; sparsedash.solve", "sklearn"),
        ("import sparsedash.cli", "numpy"),
        ("import sparsedash.web.app; sparsedash.sweep(snr=0, trials=2, workers=1)", "numba"),
    ],
)
def test_heavy_imports_stay_out(code, absent):
    subprocess.run([sys.executable, "-c", f"{code}; import sys; assert {absent!r} not in sys.modules"], check=True)
