import io
import struct
import zipfile

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from sparsedash.io.arrays import read_arrays
from sparsedash.io.size_limit import MOST_BYTES

REAL = np.array([[1.5, -2, 0], [0.25, 7, -3.125]])
SQUARE = np.array([[1 + 2j, 3 - 4j], [-5j, 6.5]])
VARIABLES = {
    "A": SQUARE,
    "counts": np.array([[1, -2, 3]], np.int16),
    "mask": REAL > 0,
    "S": scipy.sparse.csc_array(REAL * (1 - 2j)),
}


def stored(array):
    if np.iscomplexobj(array):
        return np.rec.fromarrays([array.real, array.imag], names="real,imag")
    return array.astype(np.uint8) if array.dtype == bool else array


def as_matlab(member, matlab_class="double"):
    member.attrs["MATLAB_class"] = np.bytes_(matlab_class)


def save_v73(path, variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            if scipy.sparse.issparse(value):
                member = file.create_group(name)
                member.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
                member.update(data=stored(value.data), ir=value.indices.astype("u8"), jc=value.indptr.astype("u8"))
            else:
                member = file.create_dataset(name, data=stored(value.T), compression="gzip")
            as_matlab(member, {"b": "logical", "i": "int16"}.get(value.dtype.kind, "double"))
        as_matlab(file.create_dataset("note", data=np.array([[104], [105]], np.uint16)), "char")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


SAVERS = {
    "v4": lambda path, variables: scipy.io.savemat(path, variables | {"note": "hi"}, format="4"),
    "v6": lambda path, variables: scipy.io.savemat(path, variables | {"note": "hi"}),
    "v7": lambda path, variables: scipy.io.savemat(path, variables | {"note": "hi"}, do_compression=True),
    "v7.3": save_v73,
}


@pytest.mark.parametrize("version", SAVERS)
def test_every_matlab_version_gives_the_same_arrays(tmp_path, version):
    SAVERS[version](tmp_path / "p.mat", VARIABLES)
    arrays = read_arrays(tmp_path / "p.mat")
    assert arrays.keys() == VARIABLES.keys()
    for name, expected in (VARIABLES | {"S": REAL * (1 - 2j)}).items():
        assert_array_equal(arrays[name], expected)


@pytest.mark.parametrize("version", SAVERS)
def test_a_matlab_file_cut_short_is_named(tmp_path, version):
    SAVERS[version](path := tmp_path / "upload.mat", {"A": np.arange(400.0).reshape(20, 20)})
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(ValueError, match=r"cannot read mine\.mat"):
        read_arrays(path, "mine.mat")


@pytest.mark.parametrize("version", SAVERS)
def test_a_sparse_matrix_too_large_to_be_dense_is_refused(tmp_path, version):
    # Within the limit if it were real.
    SAVERS[version](tmp_path / "p.mat", {"S": scipy.sparse.csc_array(([1j], ([0], [0])), shape=(7000, 7000))})
    with pytest.raises(ValueError, match=r"S \(7000×7000\).*512 MiB"):
        read_arrays(tmp_path / "p.mat")


def test_sizes_are_refused_from_headers_with_no_data_behind_them(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "|i1", "fortran_order": False, "shape": (9000, 9000)})
    (tmp_path / "A.npy").write_bytes(header.getvalue())
    with zipfile.ZipFile(tmp_path / "p.npz", "w") as archive:
        archive.writestr("A.npy", header.getvalue())
    with h5py.File(tmp_path / "v73.mat", "w") as file:
        as_matlab(file.create_dataset("A", (9000, 9000), float, chunks=True))
    scipy.io.savemat(v6 := tmp_path / "v6.mat", {"A": np.ones((11, 13))})
    v6.write_bytes(v6.read_bytes().replace(struct.pack("2i", 11, 13), struct.pack("2i", 9000, 9000)))
    for name in ("A.npy", "p.npz", "v73.mat", "v6.mat"):
        with pytest.raises(ValueError, match=r"A \(9000×9000\).*512 MiB"):
            read_arrays(tmp_path / name)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "A.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(ValueError, match="larger than the limit"):
        read_arrays(tmp_path / "A.csv")


@pytest.mark.parametrize("kind", ["link", "storage", "virtual"])
def test_hdf5_never_reads_another_file(tmp_path, kind):
    save_v73(other := tmp_path / "other.mat", {"A": REAL})
    with h5py.File(tmp_path / "p.mat", "w") as file:
        if kind == "link":
            file["A"] = h5py.ExternalLink(other, "A")
        elif kind == "storage":
            as_matlab(file.create_dataset("A", (2, 2), "u1", external=[(other, 0, 4)]))
        else:
            layout = h5py.VirtualLayout((3, 2), float)
            layout[:] = h5py.VirtualSource(other, "A", (3, 2))
            as_matlab(file.create_virtual_dataset("A", layout))
    with pytest.raises(ValueError, match="only data stored in the file itself"):
        read_arrays(tmp_path / "p.mat")


def test_numpy_files_give_their_numbers_and_no_objects(tmp_path):
    np.savez_compressed(tmp_path / "p.npz", A=SQUARE, settings={"a": 1}, note="hi")
    np.save(tmp_path / "upload.npy", np.asfortranarray(REAL, ">f4"))
    scipy.sparse.save_npz(tmp_path / "S.npz", scipy.sparse.csr_array(REAL))
    np.testing.assert_equal(read_arrays(tmp_path / "p.npz"), {"A": SQUARE})
    np.testing.assert_equal(read_arrays(tmp_path / "upload.npy", "Phi.NPY"), {"Phi": REAL})
    np.testing.assert_equal(read_arrays(tmp_path / "S.npz"), {"S": REAL})
    np.save(tmp_path / "objects.npy", np.array([1, 2], object))
    with pytest.raises(ValueError, match="never unpickled"):
        read_arrays(tmp_path / "objects.npy")


def read_text(tmp_path, text, name="A.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return read_arrays(tmp_path / name)["A"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff1.5,-2,0,\r\n,,,\r\n\r\n0.25, 7, -3.125,\r\n", REAL),
        ("Run 3;;\na;b;c\n1,5;-2;0\n0,25;7;-3,125", REAL),
        ("1,5\t-2\t0\n0,25\t7\t-3,125", REAL),
        ('"1,5","-2","0"\n"0,25","7","-3,125"', REAL),
        ("% by MATLAB\n   1.5e+00  -2 0\n# more\n   2.5E-01   7 −3.125\n", REAL),
        (",0,1,2\n0,1.5,-2,0\n1,0.25,7,-3.125", REAL),
        ('"","V1","V2","V3"\n"1",1.5,-2,0\n"2",0.25,7,-3.125', REAL),
        ("1+2i,3-4i\n-5i,6.5", SQUARE),
        (" (1+2j)  (3+-4j)\n (0-5j)  (6.5+0j)", SQUARE),
        ("1 + 2i   3 - 4i\n0 - 5i   6.5 + 0i", SQUARE),
        ("1.5\n2+1j\n3", [[1.5], [2 + 1j], [3]]),
        ("1;0\n0;1\n", np.eye(2)),
    ],
)
def test_text_as_people_write_it(tmp_path, text, expected):
    assert_array_equal(read_text(tmp_path, text), expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,5\n2,25\n", "line 1: '1,5' could be two whole numbers"),
        ("0,1,2\n1.5,2,3\n", "line 1: the first row counts"),
        ("n,a\n0,1.5\n1,2.5\n2,4\n", "line 2: the first column counts"),
        (",1.5,2\n7,8,9.5\n", "line 1, column 1 is empty"),
        ("oops,1.5,2\n7,8,9.5\n", "line 1 mixes text and numbers"),
        ("#N/A\n1.5\n", "line 1, column 1 is not a number"),
        ("1.5,2\n\n3.5\n", "line 3 has 1 values, but line 1 has 2"),
        ("1,234\t5\n7\t8\n", "decimals or thousands"),
        ("1.234,5;2\n", "one decimal mark"),
        ("1 +2i\n3 -4i\n", "one number or two"),
        ("2.5\n(1.5)\n", "line 2: '.1.5.' could be negative"),
        ("about 1.5\n2.5\n", "line 1 mixes text and numbers"),
        ('1.5\n""\n2.5\n', "line 2, column 1 is empty"),
        ("words\n", "no line starts with a number"),
        ("", "it is empty"),
    ],
)
def test_doubtful_text_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "cause"), [("A.docx", "must end in"), ("A.xlsx", "not a"), ("A.mat", "not a MATLAB"), ("A.npz", "not a")]
)
def test_a_wrong_type_is_named(tmp_path, name, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read_text(tmp_path, "1.5,2\n" * 50, name)
