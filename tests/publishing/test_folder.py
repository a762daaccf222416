import hashlib
import json
from pathlib import Path

import pytest

from sparsedash.web.publishing.folder import MANIFEST, Folder
from tests.publishing.reading import listing


def put(root, **files):
    return Folder(root).replace({name.replace("__", "/"): text.encode for name, text in files.items()})


def test_only_our_own_unchanged_files_go(tmp_path):
    put(tmp_path, index="1", old__a="a", old__edited="b", gone__deep__c="c")
    (tmp_path / "old/edited").write_text("my notes")
    (tmp_path / "CNAME").write_text("example.org")
    assert put(tmp_path, index="22") == 2
    assert listing(tmp_path).keys() == {MANIFEST, "CNAME", "index", "old", "old/edited"}
    assert (tmp_path / "index").read_text() == "22"


@pytest.mark.parametrize("ours_once", [False, True])
def test_anothers_file_is_never_overwritten(tmp_path, ours_once):
    put(tmp_path, **({"index": "1"} if ours_once else {}))
    (tmp_path / "index").write_text("mine")
    before = listing(tmp_path)
    with pytest.raises(ValueError, match="index was not written by sparsedash publish"):
        put(tmp_path, first="a", index="2")
    assert listing(tmp_path) == before


def test_anothers_identical_file_is_used_and_stays_theirs(tmp_path):
    (tmp_path / "photo").write_text("same")
    put(tmp_path, photo="same")
    put(tmp_path)
    assert (tmp_path / "photo").exists()


def test_a_manifest_cannot_name_what_is_not_ours(tmp_path):
    site = tmp_path / "site"
    for name in ("outside", "site/CNAME", "site/.git/HEAD", "elsewhere/file"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    (site / "link").symlink_to(tmp_path / "elsewhere")
    (site / "alias").symlink_to(tmp_path / "outside")
    names = ["../outside", str(tmp_path / "outside"), "CNAME", ".git/HEAD", "link/file", "alias", "", "a\0"]
    files = {name: [hashlib.sha256(b"x").hexdigest()] for name in names}
    (site / MANIFEST).write_text(json.dumps({"format": 1, "files": files}))
    before = listing(tmp_path).keys()
    put(site)
    assert listing(tmp_path).keys() == before
    for name in ("link__new", "alias"):
        with pytest.raises(ValueError, match="was not written by"):
            put(site, **{name: "y"})


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1, "files": {"a": 1}}', '{"format": 2, "files": {}}'])
def test_an_unreadable_manifest_is_refused(tmp_path, text):
    (tmp_path / MANIFEST).write_text(text)
    with pytest.raises(ValueError, match=MANIFEST):
        Folder(tmp_path)


@pytest.mark.parametrize("name", ["file", "file/site"])
def test_a_file_is_no_folder(tmp_path, name):
    (tmp_path / "file").write_text("x")
    with pytest.raises(ValueError, match="is not a folder"):
        Folder(tmp_path / name)


def test_a_failure_while_writing_leaves_the_last_site(tmp_path):
    def full_disk():
        raise OSError("no space left")

    put(tmp_path, a="1", b="1")
    before = listing(tmp_path)
    with pytest.raises(OSError, match="no space"):
        Folder(tmp_path).replace({"a": "2".encode, "b": full_disk})
    assert listing(tmp_path) == before


def test_a_run_that_dies_among_the_renames_is_mended_by_the_next(tmp_path, monkeypatch):
    def replace(draft, target, usual=Path.replace):
        if target.name == "index.html":
            raise KeyboardInterrupt
        usual(draft, target)

    put(tmp_path, **{"index.html": "1"}, first="1", style="1")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace)
        put(tmp_path, **{"index.html": "2"}, second="2", style="2")
    assert [(tmp_path / name).read_text() for name in ("index.html", "first")] == ["1", "1"]
    put(tmp_path, **{"index.html": "3"}, style="3")
    assert listing(tmp_path).keys() == {MANIFEST, "index.html", "style"}
