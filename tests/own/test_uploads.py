import io
import os
import re
import shlex
import time
from urllib.parse import urlencode

import numpy as np
import pytest
from scipy.io import loadmat, savemat
from scipy.stats import rayleigh

import sparsedash
from sparsedash.cli import main
from sparsedash.web.app import create_app
from sparsedash.web.own.uploads import KEPT_SECONDS, Uploads
from tests.built_in import LIBRARY
from tests.helpers import ROOT, planted, relative_error
from tests.web.client import ask, finished

A, X, Y = planted()
OURS = {"X-Sparsedash": "1"}


@pytest.fixture
def server(scheduler, tmp_path, monkeypatch):
    monkeypatch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path))
    server = create_app(scheduler, library=LIBRARY).server
    server.extensions["sparsedash"].started = True
    return server


def upload(client, name="problem.npz", content=None, query=None, **arrays):
    np.savez(packed := io.BytesIO(), **arrays)
    file = (io.BytesIO(content or packed.getvalue()), name)
    return client.post("/upload", data={"files": file}, headers=OURS, query_string=query)


def test_an_upload_is_solved_for_its_owner_and_for_nobody_else(server, tmp_path):
    owner, other = server.test_client(), server.test_client()
    assert upload(owner, secret_matrix=A, y=Y).status_code == 200
    reply = finished(owner, "solvers=sbl", path="data/upload")
    address = "/export/data/upload/estimate-sbl.npz" + reply["link"]
    assert relative_error(np.load(io.BytesIO(owner.get(address).data))["x"], X) < 0.03
    assert "secret" not in reply["link"] and owner.get_cookie("sparsedash-upload").value not in str(reply)
    assert other.get(address).status_code == 404
    assert ask(other, reply["link"], path="data/upload")["status"] == "error"
    assert (tmp_path / "sparsedash-uploads").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("field", [float, complex])
def test_the_bars_and_the_download_are_the_calibrated_intervals(server, field):
    A, x, _ = planted(field=field)
    x[8], A[:, 10] = 0.02, 0  # An entry that is shrunk to zero, and one that y says nothing of.
    y = A @ x + 0.01 * np.random.default_rng(1).standard_normal(len(A))
    upload(client := server.test_client(), A=A, y=np.c_[y, -y])
    reply = finished(client, "solvers=vamp,omp", path="data/upload")
    estimate = sparsedash.solve(A, np.c_[y, -y], "vamp")
    low, high = estimate.interval()

    (bars,) = (trace for trace in reply["charts"]["spikes-chart"]["data"] if "legendgroup" in trace)
    drawn = np.array(bars["y"], float).reshape(-1, 3)[:, :2]
    expected = np.c_[low[:, 0], high[:, 0]]
    if field is complex:  # The moduli within the 95% disc.
        size, radius = np.abs(estimate.centre[:, 0]), rayleigh.ppf(0.95) * estimate.deviation[:, 0]
        may_be_zero = estimate.support_probability[:, 0] < 0.95
        expected = np.c_[np.where(may_be_zero, 0, np.maximum(size - radius, 0)), size + radius]
    np.testing.assert_allclose(drawn, np.where(np.isinf(expected), np.nan, expected), rtol=1e-4)
    assert drawn[8, 0] < 0.02 < drawn[8, 1] and "too sure" not in reply["content"]["evidence"]
    saved = np.load(io.BytesIO(client.get("/export/data/upload/estimate-vamp.npz" + reply["link"]).data))
    np.testing.assert_allclose([saved["interval_low"], saved["interval_high"]], [low, high])


def test_a_matrix_alone_takes_the_settings_of_an_experiment(server):
    upload(client := server.test_client(), A=A)
    settings = {"amplitudes": "spread", "range_db": 30, "T": 3, "noise_error_db": 6, "metric": "median", "trials": 8}
    reply = finished(client, urlencode(settings | {"solvers": "gamp", "nonzeros": 3}), path="data/upload")
    assert reply["status"] == "done" and not reply["notes"]
    rows = client.get("/export/data/upload/mse.json" + reply["link"]).json["rows"]
    expected = sparsedash.sweep(A=A, L=3, methods="gamp", **settings).rows
    medians = [row["median_db"] for row in rows if row["method"] == "gamp"]
    assert medians == pytest.approx([row["median_db"] for row in expected])


def test_only_bars_from_a_posterior_carry_a_warning(server):
    evidence = finished(server.test_client(), "solvers=vamp,sbl", path="data")["content"]["evidence"]
    assert [sentence.split(",")[0] for sentence in evidence.split(". ") if "too sure" in sentence] == ["For SBL"]


def test_nothing_from_an_upload_reaches_the_shared_cache(server, scheduler, monkeypatch):
    saved = []
    monkeypatch.setattr(scheduler.cache.store, "save", lambda key, samples: saved.append(key))
    upload(client := server.test_client(), A=A, y=Y)
    finished(client, "", path="data/upload")
    reply = finished(client, "y=none&trials=2&solvers=gamp", path="data/upload")
    scheduler.close()
    assert {trace.get("meta") for trace in reply["charts"]["mse-chart"]["data"]} >= {"gamp", "genie"}
    assert saved == []


def test_an_upload_expires_with_all_that_came_of_it(server, scheduler, tmp_path):
    service, client = server.extensions["sparsedash"], server.test_client()
    upload(client, A=A, y=Y)
    finished(client, "", path="data/upload")
    (folder,) = (tmp_path / "sparsedash-uploads").iterdir()
    os.utime(folder, (0, time.time() - KEPT_SECONDS - 1))
    assert ask(client, "", path="data/upload")["status"] == "error"
    for token in service.uploads.expired():
        service.discard(token)
    assert not folder.exists() and not scheduler.cache.entries


@pytest.mark.parametrize(("name", "content"), [("notes.docx", b"PK"), ("broken.mat", b"not a matrix" * 20)])
def test_a_bad_file_is_named_and_the_good_one_is_kept(server, name, content):
    upload(client := server.test_client(), A=A, y=Y)
    response = upload(client, name, content)
    assert response.status_code == 400 and name in response.json["message"]
    assert finished(client, "", path="data/upload")["status"] == "done"


@pytest.mark.parametrize(
    ("arrays", "words"),
    [({"A": A, "y": np.r_[Y[:19], np.nan]}, "NaN"), ({"A": A, "y": Y[:19]}, "19"), ({"P": A, "Q": A, "y": Y}, "Q")],
)
def test_what_is_wrong_with_the_variables_is_said(server, arrays, words):
    upload(client := server.test_client(), **arrays)
    assert words in finished(client, "", path="data/upload")["content"]["finding"]


@pytest.mark.parametrize(
    ("arrays", "query", "way_out"),
    [
        ({"P": A, "Q": A, "y": Y}, "", "choose one under “Matrix A”"),
        ({"A": A, "y": Y[:19]}, "", "save it with 20 rows"),
        ({"A": A, "y": Y}, "A=1&y=1", "choose another variable"),
        ({"A": A, "y": Y}, "A=2&y=none", "choose another variable"),
    ],
)
def test_variables_that_do_not_fit_come_with_a_way_out(server, arrays, query, way_out):
    upload(client := server.test_client(), **arrays)
    assert way_out in finished(client, query, path="data/upload")["content"]["finding"]


@pytest.mark.parametrize(
    ("files", "way_out"),
    [
        ({"A.csv": b""}, "save it again"),
        ({"A.npz": b"PK, and no more"}, "save it again"),
        ({"A.csv": b"1.5,2\n3.5,?\n"}, "put a number there"),
        ({"A.csv": b"1.5,2\n3.5\n"}, "make the rows equally long"),
        ({"A.csv": b"1.5\n", "A.txt": b"2.5\n"}, "rename one"),
    ],
)
def test_a_refused_file_comes_with_a_way_out(server, files, way_out):
    sent = [(io.BytesIO(content), name) for name, content in files.items()]
    response = server.test_client().post("/upload", data={"files": sent}, headers=OURS)
    assert response.status_code == 400 and way_out in response.json["message"]


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_matrix_alone_that_is_not_finite_gives_one_message_and_starts_no_work(server, caplog, bad):
    spoilt = A.copy()
    spoilt[2, 3] = bad
    upload(client := server.test_client(), A=spoilt)
    reply = finished(client, "trials=2", path="data/upload")
    assert (reply["status"], reply["message"], reply["content"]["remarks"]) == ("done", "", [])
    assert reply["content"]["finding"].startswith("A has NaN or infinity at index 2, 3")
    assert caplog.records == []


def test_a_nan_in_a_variable_with_no_role_does_no_harm(server):
    upload(client := server.test_client(), A=A, y=Y, gain=np.nan)
    assert "unexplained" in finished(client, "solvers=omp", path="data/upload")["content"]["finding"]


def test_oversized_and_cross_site_uploads_are_refused(server):
    client = server.test_client()
    assert client.post("/upload").status_code == 403
    huge = client.post("/upload", headers=OURS, environ_overrides={"CONTENT_LENGTH": str(2**30)})
    assert huge.status_code == 413 and "256 MB" in huge.json["message"]


def test_estimates_made_elsewhere_are_scored_on_the_same_draws(server):
    client, query = server.test_client(), "N=30&trials=5&methods=omp"
    problems = np.load(io.BytesIO(client.get(f"/export/data/compare/problems.npz?{query}").data))
    assert set(problems) == {"A", "Y", "noise_var", "snr_db", "settings", "tag"}
    pages = zip(problems["Y"].transpose(2, 0, 1), problems["noise_var"], strict=True)
    estimates = [
        sparsedash.solve(problems["A"], page, "omp", noise_var=noise, rescale=False).x for page, noise in pages
    ]
    assert upload(client, estimates=np.stack(estimates, axis=2), tag=problems["tag"]).json["estimates"]

    traces = {t.get("meta"): t for t in finished(client, query, path="data/compare")["charts"]["mse-chart"]["data"]}
    assert traces["yours"]["y"] == pytest.approx(traces["omp"]["y"], abs=2e-3)
    assert "other settings" in str(finished(client, query + "&seed=2", path="data/compare")["content"]["remarks"])


def test_a_result_outlasts_other_visitors_work_and_its_recipe_reproduces_it(server, scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr("sparsedash.compute.memory_cache._BYTES", 0)
    upload(client := server.test_client(), **(arrays := {"P": A.T, "q": Y}))
    query = "?A=1&y=2&x=none&transpose=yes&noise_var=0.01&solvers=gamp"
    finished(client, query, path="data/upload")
    finished(client, "trials=2&methods=gamp")
    scheduler.close()
    served = np.load(io.BytesIO(client.get(f"/export/data/upload/estimate-gamp.npz{query}").data))["x"]

    monkeypatch.chdir(tmp_path)
    np.savez("mine.npz", **arrays)
    recipe = client.get(f"/export/data/upload/spikes.txt{query}").text
    assert main(shlex.split(recipe.replace("YOUR_FILE", "mine.npz").replace(".mat", ".npz"))[1:]) == 0
    assert np.load("gamp.npz")["x"] == pytest.approx(served)


@pytest.mark.parametrize(("field", "title"), [(float, "Value"), (complex, "Modulus |x|")])
def test_the_axis_names_the_modulus_only_of_complex_data(server, field, title):
    A, _, y = planted(field=field)
    upload(client := server.test_client(), A=A, y=y)
    uploaded = finished(client, "solvers=omp", path="data/upload")
    drawn = finished(client, f"view=draw&N=20&field={'real' if field is float else 'complex'}")
    for reply in (uploaded, drawn):
        assert reply["charts"]["spikes-chart"]["layout"]["yaxis"]["title"]["text"] == title


@pytest.mark.parametrize("solver", ["omp", "gamp", "vamp"])
def test_a_column_of_zeros_costs_a_sweep_only_its_own_entry(server, solver):
    A = np.random.default_rng(0).standard_normal((40, 80))
    A[:, 0] = 0
    upload(client := server.test_client(), A=A)
    reply = finished(client, f"solvers={solver}&trials=20", path="data/upload")
    rows = client.get("/export/data/upload/mse.json" + reply["link"]).json["rows"]
    at_20_db = {row["method"]: row for row in rows if row["snr_db"] == 20}
    assert at_20_db[solver]["failed"] == 0 and at_20_db[solver]["mse_db"] < at_20_db["genie"]["mse_db"] + 1


def laid_out(client, path, query=""):
    """The text of a page's layout, as the browser gets it before anything is drawn."""
    body = {
        "output": "..page.children...opened.data..",
        "outputs": [{"id": "page", "property": "children"}, {"id": "opened", "property": "data"}],
        "inputs": [{"id": "route", "property": "data", "value": {"path": path, "query": query}}],
    }
    return str(client.post("/_dash-update-component", json=body).json)


def links(layout, start):
    return re.findall(f"'href': '({start}[^']*)'", layout)


def yours(client, address):
    reply = finished(client, address.partition("?")[2], path="data/compare")
    return next((trace["y"] for trace in reply["charts"]["mse-chart"]["data"] if trace.get("meta") == "yours"), None)


def test_a_tab_never_gets_the_file_that_replaced_its_own(server):
    upload(client := server.test_client(), "first.npz", A=A, y=Y)
    layout = laid_out(client, "data/upload", "solvers=omp")
    (mark,) = re.findall("'data-upload': '(\\w+)'", layout)
    (link,) = links(layout, "export/data/upload/estimate-omp.npz")
    finished(client, "solvers=omp", path="data/upload", upload=mark)
    assert relative_error(np.load(io.BytesIO(client.get(link).data))["x"], X) < 0.03

    upload(client, "second.npz", A=A, y=-Y)
    finished(client, "solvers=omp", path="data/upload")
    reply, download = ask(client, "solvers=omp", path="data/upload", upload=mark), client.get(link)
    assert reply["outdated"] and "charts" not in reply and "replaced by second.npz" in reply["message"]
    assert download.status_code == 409 and "replaced by second.npz" in download.text
    assert client.delete(f"/upload?path=data/upload&upload={mark}", headers=OURS).status_code == 409
    assert "second.npz" in laid_out(client, "data/upload")


def test_links_are_right_before_the_first_draw(server):
    (link,) = links(laid_out(client := server.test_client(), "data/compare", "N=30"), ".{0,20}problems.npz")
    assert np.load(io.BytesIO(client.get(link).data))["A"].shape[1] == 30


def test_an_upload_that_arrives_late_does_not_replace_one_chosen_after_it(server, tmp_path):
    (client := server.test_client()).get("/upload", headers=OURS)
    upload(client, "later.npz", query={"chosen": 2000}, A=A, y=Y)
    slow = upload(client, "slow.npz", query={"chosen": 1000}, A=A, y=-Y)
    assert slow.status_code == 409 and "slow.npz was not kept" in slow.json["message"]
    assert "later.npz" in laid_out(client, "data/upload")

    # One that set off before the other arrived does not carry its cookie, and still replaces it.
    client.delete_cookie("sparsedash-upload")
    assert upload(client, "last.npz", query={"chosen": 3000}, A=A, y=Y).status_code == 200
    assert len(list((tmp_path / "sparsedash-uploads").iterdir())) == 1


def test_answers_bring_their_settings_back_and_leave_the_visitors_file_alone(server):
    upload(client := server.test_client(), "mine.npz", A=A, y=Y)
    query = "N=12&M=9&L=2&trials=3&seed=4000000000&field=real&matrix=conditioned&condition=31.7"
    problems = loadmat(io.BytesIO(client.get(f"/export/data/compare/problems.mat?{query}").data))
    assert "M = 9" in problems["settings"][0]
    savemat(answers := io.BytesIO(), {"estimates": np.zeros((12, 3, 11)), "tag": problems["tag"]})
    address = upload(client, "answers.mat", answers.getvalue()).json["address"]

    assert set(address.partition("?")[2].split("&")) == {*query.split("&"), "v=3"} and yours(client, address)
    layout = laid_out(client, "data/upload")
    assert "mine.npz" in layout and links(layout, "data/compare") == [address]
    moved = finished(client, query + "&seed=2&methods=genie", path="data/compare")
    assert "They need seed = 4000000000." in str(moved["content"]["remarks"])
    client.delete("/upload?path=data/compare", headers=OURS)
    assert yours(client, address) is None and "mine.npz" in laid_out(client, "data/upload")


def test_the_tag_keeps_its_meaning(server):
    query = "N=12&M=8&L=2&trials=2&seed=7&field=real&matrix="
    for place, matrix in enumerate(["gaussian", "sign", "fourier", "steering", "conditioned"]):
        file = server.test_client().get(f"/export/data/compare/problems.npz?{query}{matrix}").data
        assert np.load(io.BytesIO(file))["tag"][1:].tolist() == [12, 8, 1, 7, place, 100, 2, 2]


def test_answers_whose_tag_is_only_a_checksum_still_open(server):
    """The file and its curve were made by commit 54eecfc, with the pseudoinverse as the solver."""
    content = (ROOT / "tests/reference/answers-with-checksum.npz").read_bytes()
    curve = pytest.approx([14.044, 9.65, 5.256, 1.213, -1.534, -2.736, -3.081, -3.135, -3.12, -3.098, -3.081], abs=1e-3)
    client, query = server.test_client(), "?N=12&M=8&L=2&trials=2&seed=7&field=real&methods=genie"
    upload(client, content=content)
    assert yours(client, query) == curve
    assert "does not say which" in str(finished(client, query + "&seed=8", path="data/compare")["content"]["remarks"])

    upload(client, content=content, query={"settings": query})
    assert yours(client, links(laid_out(client, "data"), "data/compare")[0] + "&methods=genie") == curve


@pytest.mark.parametrize("tag", [np.nan, 1j, [1, 2], np.full(9, np.inf), np.full(9, 1e300), -np.ones((30, 30))])
def test_a_damaged_tag_is_explained(server, tag):
    assert upload(client := server.test_client(), estimates=np.ones((12, 2, 11)), tag=tag).status_code == 200
    assert "“tag”" in str(finished(client, "N=12&trials=2&methods=genie", path="data/compare")["content"]["remarks"])


def test_a_stopping_server_takes_no_more_and_spares_the_uploads_of_another(server, tmp_path):
    others = Uploads().create("127.0.0.1")
    upload(client := server.test_client(), A=A, y=Y)
    server.extensions["sparsedash"].stop()
    assert "stopping" in upload(client, A=A, y=Y).json["message"]
    assert list((tmp_path / "sparsedash-uploads").iterdir()) == [others]
