import os
import pickle
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

from sparsedash.compute.store import BoundedFiles, Store, open_store

SAMPLES = {"value": np.array([0.1 + 0.2, np.inf])}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "tasks"


def test_entries_survive_exactly_in_a_private_folder(folder):
    Store(BoundedFiles(folder)).save("key", SAMPLES)
    assert np.array_equal(Store(BoundedFiles(folder)).load("key")["value"], SAMPLES["value"])
    assert folder.stat().st_mode & 0o777 == 0o700


def test_the_size_stays_bounded_across_restarts_and_keeps_what_is_used(folder):
    for number in range(120):
        if number % 25 == 0:
            BoundedFiles.bytes_in.clear()
            store = Store(BoundedFiles(folder, most_bytes=200_000))
        store.save(str(number), {"value": np.arange(1000.0)})
        assert store.load("0")
        assert sum(path.stat().st_size for path in folder.iterdir()) <= 200_000
    assert store.load("119") and not store.load("1")


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b.replace(b"0.3", b"0.4"), lambda b: b"\xff"])
def test_a_damaged_entry_counts_as_missing(folder, damage):
    store = Store(BoundedFiles(folder))
    store.save("key", SAMPLES)
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert store.load("key") == {}


def test_a_planted_pickle_is_not_run(folder, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    store = Store(BoundedFiles(folder))
    store.save("key", SAMPLES)
    next(folder.iterdir()).write_bytes(struct.pack("I", 0) + pickle.dumps(Trap()))
    assert store.load("key") == {} and not (tmp_path / "ran").exists()


def test_another_users_folder_is_not_used(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    store = open_store()
    store.save("key", SAMPLES)
    assert store.load("key") == {} and "another user" in caplog.text


def test_a_loop_of_sweeps_measures_the_folder_once(folder, monkeypatch):
    scans, shrink = [], BoundedFiles._shrink
    monkeypatch.setattr(BoundedFiles, "_shrink", lambda files: scans.append(1) or shrink(files))
    for number in range(3):
        Store(BoundedFiles(folder)).save(str(number), SAMPLES)
    assert len(scans) == 1


def test_a_deleted_folder_is_made_again(tmp_path, caplog):
    store = Store(BoundedFiles(folder := tmp_path / "cache" / "tasks"))
    shutil.rmtree(folder.parent)
    store.save("key", SAMPLES)
    assert store.load("key") and folder.stat().st_mode & 0o777 == 0o700 and not caplog.text


def test_a_user_with_no_home_works_without_a_cache_and_is_told_what_to_set(monkeypatch, caplog):
    for name in ("SPARSEDASH_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert open_store().load("key") == {} and "set SPARSEDASH_CACHE_DIR" in caplog.text


def test_the_private_names_of_flask_caching_that_pruning_needs_still_do_their_jobs(tmp_path, monkeypatch):
    files, moved = BoundedFiles(tmp_path / "cells"), []
    monkeypatch.setattr(os, "replace", lambda draft, name, move=os.replace: (moved.append(draft), move(draft, name)))
    files.set("key", "value")
    assert [str(path) for path in (tmp_path / "cells").iterdir()] == [files._get_filename("key")]
    assert [str(draft).endswith(files._fs_transaction_suffix) for draft in moved] == [True]
