"""Writes an output file whole or not at all, so that a failure leaves the earlier one as it was."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or a name such as /dev/stdout for a file that is already open. None can be replaced."""
    if not path.is_file():
        return path.exists()
    if os.path.realpath(path.parent) in map(os.path.realpath, _DESCRIPTOR_FOLDERS):
        return True
    return path.is_symlink() and _is_stream(path.parent / path.readlink())


def check_writable(path: Path) -> None:
    """Raises a ValueError that says what stands in the way of `write_file`."""
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        fault = "it is a folder"
    elif _is_stream(path):
        return
    elif not folder.is_dir():
        fault = "its folder does not exist"
    elif path.exists() and not os.access(path, os.W_OK):
        fault = "it is read-only"
    elif not os.access(folder, os.W_OK):
        fault = "its folder is read-only"
    else:
        return
    raise ValueError(f"cannot write {path}: {fault}")


def _keep_access(draft: Path, earlier: os.stat_result) -> None:
    if hasattr(os, "chown"):
        # The group first: any of its members may set it, but only root may set another owner.
        with suppress(OSError):
            os.chown(draft, -1, earlier.st_gid)
            os.chown(draft, earlier.st_uid, -1)
    draft.chmod(stat.S_IMODE(earlier.st_mode))


def _replace(target: Path, content: bytes) -> None:
    if target.exists():
        target.open("ab").close()  # Fails on a read-only file, which a rename would replace.
    draft = target.with_name(f".sparsedash-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _keep_access(draft, target.stat())
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, content: bytes) -> None:
    """A link stays a link, and the file keeps its permissions."""
    try:
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
