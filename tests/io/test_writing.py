import os
import resource
from contextlib import contextmanager
from pathlib import Path

import pytest

import sparsedash
from sparsedash.io.writing import write_file


@contextmanager
def disk_full_after(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    figure, path = sparsedash.figure("thesis-3.2"), tmp_path / "figure.csv"
    path.write_text("earlier")
    with pytest.raises(OSError, match=r"figure\.csv"), disk_full_after(1000):
        figure.save(path)
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


def test_a_link_stays_a_link_and_permissions_are_kept(tmp_path):
    target, link, plain = tmp_path / "target", tmp_path / "link", tmp_path / "plain"
    link.symlink_to("target")
    plain.touch()
    write_file(link, b"first")
    assert target.stat().st_mode == plain.stat().st_mode
    target.chmod(0o640)
    write_file(link, b"second")
    assert link.is_symlink() and target.read_bytes() == b"second" and target.stat().st_mode & 0o777 == 0o640


def test_streams_are_written_to_and_never_replaced(tmp_path, capfd):
    os.write(1, b"before ")
    write_file(Path("/dev/stdout"), b"report")
    assert capfd.readouterr().out == "before report"

    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"report")
        assert reader.read() == b"report" and pipe.is_fifo()
