import ast
import re
import subprocess
import sys

import pytest

from sparsedash.cli import main
from tests.helpers import ROOT

LAYERS = [
    {"version", "params", "compiler"},
    {"registry", "linalg"},
    {"model"},
    {"method", "chains"},
    {"solvers", "bounds"},
    {"recovery"},
    {"experiment", "diagnosis"},
    {"compute", "io"},
    {"charts"},
    {"study"},
    {"api", "interactive", "studies"},
    {"web", "sklearn"},
    {"dashboard", "publication"},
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


def test_only_the_entry_points_choose_the_built_in_studies():
    # A figure block may borrow a built-in figure by its id.
    allowed = {"api.py", "dashboard.py", "publication.py", "study/files/figure.py"}
    for path in SOURCES:
        names = [name[1:3] for name in imports(path) if name[0] == "sparsedash"]
        assert not any(name[0] == "studies" for name in names), path
        assert ["study", "built_in"] not in names or path.parts[0] == "cli" or path.as_posix() in allowed, path


def test_no_page_names_a_source_or_its_figures():
    for path in SOURCES:
        if path.parts[0] == "web":
            nodes = list(ast.walk(ast.parse((ROOT / "sparsedash" / path).read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
            assert not re.search(r"Alhowaish|Prasad|\b(thesis|slides)-\w", " ".join(texts)), path


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import sparsedash; sparsedash.sweep(snr=0, trials=2).figure()", "dash"),
        ("import sparsedash; str(sparsedash.solve([[1], [2], [3]], [1, 2, 3], 'omp', noise_var=1e-4))", "plotly"),
        ("import sparsedash.web.app; sparsedash.solve", "sklearn"),
        ("import sparsedash.cli", "numpy"),
        ("import sparsedash.web.app; sparsedash.sweep(snr=0, trials=2, workers=1, methods=['gamp', 'genie'])", "numba"),
    ],
)
def test_heavy_imports_stay_out(code, absent):
    subprocess.run([sys.executable, "-c", f"{code}; import sys; assert {absent!r} not in sys.modules"], check=True)


def test_a_cached_sweep_loads_only_what_reads_its_numbers():
    words = ["sweep", "--snr", "0", "--trials", "2", "--methods", "gamp,genie"]
    assert main(words) == 0
    code = f"import sys; from sparsedash.cli import main; main({words}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    ours = ("charts", "compute.pool", "compute.scheduler", "io.arrays", "study.views", "study.files", "web")
    others = ("dash", "loky", "markdown_it", "matplotlib", "plotly", "scipy.optimize", "scipy.stats", "tqdm")
    assert "sparsedash.api" in loaded and not loaded & {*others, *(f"sparsedash.{name}" for name in ours)}


def test_the_pool_starts_before_the_server_loads_its_app():
    code = """
import os, sys, loky, sparsedash.dashboard
loky.ProcessPoolExecutor = lambda *_, **__: os._exit(bool({"dash", "scipy.linalg"} & set(sys.modules)))
sparsedash.dashboard.build("")
sys.exit("the pool did not start")
"""
    subprocess.run([sys.executable, "-c", code], check=True)
