import re
import time
from itertools import count

import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.study.files.reading import read_study
from sparsedash.web.reader.app import create_study_app
from sparsedash.web.reader.document import study_files, study_page
from sparsedash.web.reader.editions import Editions
from sparsedash.web.reader.figures import alone
from sparsedash.web.reader.page import page
from sparsedash.web.reader.text import markdown
from tests.web.client import ask, finished

FIGURE = """```figure
title = "<b>Bold</b>"
caption = "<i>Slanted</i>"
N = 20
M = 10
snr = [0, 50]
trials = 4
methods = ["omp"]
sliders = { L = [1, 2] }
```
"""
_sizes = count(1)


def save(path, text):
    """Each save has a size of its own, since two can share a time."""
    path.write_text(text + "\n" * next(_sizes))
    return path


@pytest.fixture
def path(tmp_path):
    return save(tmp_path / "study.md", f"# Title <u>\n\n{FIGURE}")


def client_of(path, scheduler):
    return create_study_app(Editions(path), scheduler).test_client()


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[x](javascript:alert(1))",
        "[x](JaVa&#115;cript:alert(1))",
        "[x](data:image/png;base64,AAAA)",
        "<file:///etc/hosts>",
        "$<img src=x>$",
        "$$</span><img src=x>$$",
    ],
)
def test_an_authors_text_makes_no_tag_or_unsafe_link(text):
    assert set(re.findall(r"<(\w+)", markdown(text))) <= {"p", "span"}


def test_markdown_has_tables_links_and_mathematics_but_money_is_not_mathematics():
    html = markdown("|a|\n|-|\n|$x_1*y_2*z$|\n\n[b](https://b.example) costs $5 or $10 ![c](https://c.example/c.png)")
    assert '<td><span class="math">x_1*y_2*z</span></td>' in html
    assert '<a href="https://b.example">b</a> costs $5 or $10 <a href="https://c.example/c.png">c</a>' in html


def test_ids_are_unique_and_titles_are_escaped(path):
    save(path, f"# Title <u>\n## Notes\n## Notes\n## Figure 1\n{FIGURE}{FIGURE}")
    html = study_page(read_study(path), [])
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert not re.search("<[bui]>", html)
    assert "<title>Title &lt;u&gt;</title>" in html


@pytest.mark.parametrize("text", ["", "$x$"])
def test_a_page_lists_the_files_that_it_names_and_katex_only_for_mathematics(path, text):
    (path.parent / "a b.png").write_bytes(b"image")
    study = read_study(save(path, f"# Title\n{text} ![a](a%20b.png)\n\n{FIGURE}"))
    html = study_page(study, [], root="../")
    files = study_files(study, html)
    named = {address.replace("%20", " ") for address in re.findall(r' (?:src|href)="([^"]+)"', html)}
    assert named <= {f"../{address}" for address in files}
    assert "../images/a b.png" in named
    assert all(file.is_file() for file in files.values())
    assert any("katex" in address for address in files) == bool(text)


def test_a_figure_alone_has_the_dashboards_ids(path):
    html = page("", alone(read_study(path).exhibits["figure-1"]))
    assert {"mse-chart", "control-L", "status", "finding"} <= set(re.findall(r' id="([^"]+)"', html))


def test_a_served_study_gives_the_numbers_of_sweep_and_no_other_exhibit(path, scheduler):
    client = client_of(path, scheduler)
    reply = finished(client, "L=2", path="figure-1")
    [trace] = [trace for trace in reply["charts"]["mse-chart"]["data"] if trace.get("meta") == "omp"]
    rows = sparsedash.sweep(N=20, M=10, L=2, snr=[0, 50], trials=4, methods=["omp"], workers=1).rows
    assert trace["y"] == pytest.approx([row["mse_db"] for row in rows], abs=0.01)
    assert client.get("/export/figure-1/mse.csv?L=2").text.count("omp,") == 2
    assert finished(client, "", path="")["status"] == "error"
    assert client.get("/healthz").status_code == 200
    assert "script-src 'self'" in client.get("/").headers["Content-Security-Policy"]


def test_only_the_images_that_a_study_shows_are_served(path, scheduler):
    for name in ("shown.png", "private.png"):
        (path.parent / name).write_bytes(b"image")
    client = client_of(save(path, "# Title\n![a](./shown.png)"), scheduler)
    with client.get("/images/shown.png") as response:
        assert response.data == b"image"
    for address in ("/images/private.png", "/images/study.md", "/study.md", "/images/../study.md"):
        assert client.get(address).status_code == 404


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("![a](absent.png)", "3: there is no image 'absent.png'"),
        ("![a](study.md)", "3: an image must end in"),
        ("![a](../outside.png)", "3: an image must be in the study's folder"),
        ("```figure\nid = 'export'\n```", "4: the page itself uses the id 'export'"),
        ("```figure\nN = -1\n```", "4: N must be"),
    ],
)
def test_a_mistake_at_the_start_is_one_line(tmp_path, capsys, text, cause):
    (tmp_path / "outside.png").write_bytes(b"image")
    (tmp_path / "study").mkdir()
    assert main(["serve", str(save(tmp_path / "study/study.md", f"# Title\n\n{text}"))]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert f"study.md:{cause}" in line


def test_saving_a_file_that_only_the_bad_version_names_mends_it(path):
    editions = Editions(path)
    first = editions.refresh()
    assert editions.refresh() is first
    save(path, "# Title\n" + FIGURE.replace('"omp"', '"mine.py:solver"'))
    assert editions.refresh() is first
    assert "there is no file 'mine.py'" in editions.mistake
    save(path.parent / "mine.py", "def solver(A, y, noise_var):\n    return A.conj().T @ y")
    assert editions.refresh() is not first
    assert not editions.mistake


def test_a_hung_function_of_a_study_is_stopped(path, request, monkeypatch):
    monkeypatch.setenv("SPARSEDASH_SOLVER_SECONDS", "1")
    scheduler = request.getfixturevalue("scheduler")  # It reads the limit when it is made.
    save(path.parent / "mine.py", "import time\ndef solver(A, y, noise_var):\n    time.sleep(40)\n    return A[0]")
    save(path, "# Title\n" + FIGURE.replace('"omp"', '"mine.py:solver"').replace("[0, 50]", "0"))
    client = client_of(path, scheduler)
    while (reply := ask(client, "", path="figure-1", order=1))["status"] == "running":
        time.sleep(0.1)
    assert reply["message"] == "solver gave no answer for 1 s, and was stopped."
