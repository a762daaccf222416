import io
import struct
import zipfile
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from sparsedash.io.arrays import read_arrays, read_files
from tests.io.test_arrays import REAL, SQUARE, as_matlab, read_text, save_v73

OCTAVE = Path(__file__).with_name("octave")
SAVED = {
    **dict.fromkeys(("A", "S", "f", "s.A"), REAL),
    **dict.fromkeys(("C", "SC", "s.S"), SQUARE),
    **dict.fromkeys(("mask", "SB"), REAL > 0),
    "Z": np.zeros((2, 3)),
    "D": np.diag([1, 2, 3]),
    "DC": np.diag([1j, 2]),
    "DR": np.eye(2, 3),
    "P": np.eye(3)[:, [1, 2, 0]],
    "PR": np.eye(3)[[1, 2, 0]],
    "r": [[0, 0.1, 0.2, 0.3]],
    "down": [[5, 3, 1]],
    "snr": 20,
    "z": 1 - 2j,
    "found": [[2, 3]],
    "counts": [[1, -2, 3], [4, 5, 6]],
    "cube": np.arange(1, 13).reshape((2, 3, 2), order="F"),
    "gaps": [[np.nan, np.nan, np.inf, -np.inf]],
    "g": [[8, 9]],
    "s.inner.y": [[1], [2]],
    "s.after": 4,
}


def contents(path):
    return next(read_files([(path, None)]))[1]


@pytest.mark.parametrize("name", ["text.mat", "hdf5.mat", "v7.mat"])
def test_what_octave_saves(name):
    found = contents(OCTAVE / name)
    # Octave 7 writes a sparse logical matrix wrongly in MATLAB's format.
    saved = {key: value for key, value in SAVED.items() if (name, key) != ("v7.mat", "SB")}
    assert found.arrays.keys() == saved.keys()
    for key, expected in saved.items():
        assert_array_equal(np.atleast_2d(found.arrays[key]), np.atleast_2d(expected) * 1.0, key, strict=True)
    assert found.skipped.keys() >= {"c", "e", "note", "s.list"}


def octave_text(body):
    return f"# Created by Octave 9.2.0\n# name: B\n# type: {body}\n"


def test_octaves_text_is_known_under_a_text_ending(tmp_path):
    diagonal = octave_text("diagonal matrix\n# rows: 2\n# columns: 2\n3\n4")
    assert_array_equal(read_text(tmp_path, diagonal.replace("\n", "\r\n"), "A.txt"), np.diag([3, 4]))
    assert read_arrays(OCTAVE / "text.mat", "saved.data").keys() == SAVED.keys()


MARKET = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("A.mat", octave_text("sparse matrix\n# nnz: 0\n# rows: 90000\n# columns: 90000"), "512 MiB"),
        ("A.mat", octave_text("diagonal matrix\n# rows: 1\n# columns: 900000000\n1"), "512 MiB"),
        ("A.mat", octave_text("double_range\n# base, limit, increment\n0 1e12 1"), "512 MiB"),
        ("A.mat", octave_text("double_range\n# base, limit, increment\n0 Inf 1"), "no end"),
        ("A.mat", octave_text("sparse matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n0 1 5"), "outside its size"),
        ("A.mat", octave_text("matrix\n# rows: 2\n# columns: 2\n1 2\n3"), "as many values"),
        ("A.mat", octave_text("cell\n# rows: 90000\n# columns: 90000"), "cut short"),
        ("A.mtx", MARKET + "90000 90000 1\n1 1 2\n", "512 MiB"),
        ("A.mtx", MARKET + "2 2 90000000000\n1 1 2\n", "512 MiB"),
        ("A.mtx", MARKET + "2 2 1\n3 1 2\n", "out of bounds"),
        ("A.csv", "1.5\n#SPILL!\n2.5\n", "line 2, column 1 is not a number"),
        ("A.mtx", MARKET + "2 2 1\n1 1 1,5\n", "',' among its numbers"),
        ("A.csv", "y\n1.5\n2.5\n\n3.5\n", "line 4 is empty"),
        ("A.csv", "1.5\n\n2.5\n\n\n\n3.5\n", "line 6 is empty"),
    ],
)
def test_what_is_too_large_damaged_or_has_a_gap_is_refused(tmp_path, name, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(tmp_path, text, name)


def test_blank_lines_that_are_no_cells_are_skipped(tmp_path):
    for text in ("1.5\r\r\n2.5\r\r\n3.5\r\r\n", "Run 3\n\n1.5\n2.5\n# later\n3.5\n\n\n"):
        assert_array_equal(read_text(tmp_path, text, "A.data"), [[1.5], [2.5], [3.5]])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8", "cp1252"])
def test_text_in_the_encodings_of_excel(tmp_path, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    (tmp_path / "A.txt").write_bytes(f"{mark}Größe\tµ\ty\r\n1,5\t-2\t0\r\n0,25\t7\t-3,125\r\n".encode(encoding))
    found = contents(tmp_path / "A.txt")
    assert_array_equal(found.arrays["A"], REAL)
    assert found.headings["A"][2] == ("y", 2)


@pytest.mark.parametrize("y", ["y\n1,5\n-2\n", "1,500\n-2,000\n"])
def test_decimal_commas_in_one_file_settle_those_of_another(tmp_path, y):
    for name, text in {"y.csv": y, "A.csv": "1,5;2\n3;4,25\n", "B.csv": "1.5;2\n3;4.25\n"}.items():
        (tmp_path / name).write_text(text)
    found = dict(read_files([(tmp_path / "y.csv", None), (tmp_path / "A.csv", None)]))
    assert_array_equal(found[0].arrays["y"], [[1.5], [-2]])
    with pytest.raises(ValueError, match="could be two whole numbers"):
        list(read_files([(tmp_path / "y.csv", None), (tmp_path / "B.csv", None)]))


@pytest.mark.parametrize("matrix", [REAL, scipy.sparse.coo_array(SQUARE), scipy.sparse.coo_array(REAL.T @ REAL)])
def test_matrix_market(tmp_path, matrix):
    scipy.io.mmwrite(tmp_path / "A.mtx", matrix)
    assert_array_equal(read_arrays(tmp_path / "A.mtx")["A"], scipy.sparse.coo_array(matrix).toarray())


def test_matrix_market_needs_no_last_newline(tmp_path):
    assert_array_equal(read_text(tmp_path, MARKET + "1 2 1\n1 2 1.5 ", "A.mtx"), [[0, 1.5]])


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_a_variable_for_each_sheet(tmp_path):
    rows = [[], [None, "Run 3"], [None, "a", "b", "c"], *([None, *row] for row in REAL.tolist())]
    np.testing.assert_equal(read_arrays(save_workbook(tmp_path / "Phi.xlsx", Sheet1=rows)), {"Phi": REAL})
    sheets = {"A": [["1+2i", "3-4i"], ["-5i", 6.5]], "y": [[True], [1 / 3]], "gap": [[1], [None], [2], [3]]}
    found = contents(save_workbook(tmp_path / "p.xlsx", **sheets))
    np.testing.assert_equal(found.arrays, {"A": SQUARE, "y": [[1], [1 / 3]]})
    assert found.skipped["gap"].startswith("line 2 is empty")


def test_a_small_workbook_cannot_stand_for_a_huge_one(tmp_path):
    with zipfile.ZipFile(save_workbook(tmp_path / "bomb.xlsx", A=[[1]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2**23)
    with pytest.raises(ValueError, match="100 times its size"):
        read_arrays(tmp_path / "bomb.xlsx")
    with pytest.raises(ValueError, match="spans over"):
        read_arrays(save_workbook(tmp_path / "far.xlsx", A=[{"XFD": 1}] * 600))


@pytest.mark.parametrize("compressed", [False, True])
def test_the_fields_of_a_struct_are_variables_and_a_huge_one_costs_only_itself(tmp_path, compressed):
    fields = {"A": SQUARE, "huge": scipy.sparse.csc_array((9000, 9000)), "run": {"y": REAL}, "note": "hi"}
    scipy.io.savemat(tmp_path / "p.mat", {"s": fields, "b": REAL}, do_compression=compressed)
    found = contents(tmp_path / "p.mat")
    np.testing.assert_equal(found.arrays, {"b": REAL, "s.A": SQUARE, "s.run.y": REAL})
    assert "512 MiB" in found.skipped["s.huge"]


def test_a_cell_in_a_struct_is_never_allocated(tmp_path):
    scipy.io.savemat(file := io.BytesIO(), {"s": {"c": np.full((1, 3), 1.0, object), "A": REAL}})
    (tmp_path / "p.mat").write_bytes(file.getvalue().replace(struct.pack("2i", 1, 3), struct.pack("2i", 2**30, 2**30)))
    np.testing.assert_equal(read_arrays(tmp_path / "p.mat"), {"s.A": REAL})


def test_a_v73_struct_is_read_but_not_its_links_or_loops(tmp_path):
    save_v73(other := tmp_path / "other.mat", {"A": REAL})
    with h5py.File(tmp_path / "p.mat", "w") as file:
        as_matlab(group := file.create_group("s"), "struct")
        as_matlab(group.create_dataset("A", data=REAL.T))
        group["link"] = h5py.ExternalLink(other, "A")
        as_matlab(loop := file.create_group("loop"), "struct")
        loop["again"] = loop
    found = contents(tmp_path / "p.mat")
    np.testing.assert_equal(found.arrays, {"s.A": REAL})
    assert "only data stored in the file itself" in found.skipped["s.link"]
