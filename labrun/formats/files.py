"""Files that change all at once, and the system's errors under TensorFlow's classes."""

import errno
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from labrun.engine import errors

_ERROR_CLASSES = {
    errno.ENOENT: errors.NotFoundError,
    errno.EEXIST: errors.AlreadyExistsError,
    errno.EACCES: errors.PermissionDeniedError,
    errno.EPERM: errors.PermissionDeniedError,
    errno.EROFS: errors.PermissionDeniedError,
    errno.EISDIR: errors.FailedPreconditionError,
    errno.ENOTDIR: errors.FailedPreconditionError,
    errno.ENOTEMPTY: errors.FailedPreconditionError,
    errno.EINVAL: errors.InvalidArgumentError,
    errno.ENAMETOOLONG: errors.InvalidArgumentError,
    errno.ENOSPC: errors.ResourceExhaustedError,
    errno.EDQUOT: errors.ResourceExhaustedError,
    errno.EFBIG: errors.ResourceExhaustedError,
    errno.EMFILE: errors.ResourceExhaustedError,
}

_ON_WINDOWS = os.name == "nt"
_NOT_IN_WINDOWS_NAMES = re.compile(r'[<>:"|?*\x00-\x1f]')
_WAITS = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)  # seconds

AnyPath = str | bytes | os.PathLike[str]


@contextmanager
def os_errors(path: AnyPath) -> Iterator[None]:
    """Raise what TensorFlow raises for a failure of the file system at `path`."""
    try:
        yield
    except OSError as cause:
        kind = _ERROR_CLASSES.get(cause.errno or 0, errors.UnknownError)
        error = kind(None, None, f"{os.fsdecode(path)}; {cause.strerror or cause}")
        if advice := name_advice(path):
            error.add_note(advice)
        elif _may_be_held(cause) and os.path.exists(cause.filename2 or cause.filename or path):
            error.add_note(
                "Windows cannot replace or delete a file that is open. Close it, in this program "
                "and in any other, and check that it is not read-only."
            )
        elif cause.errno == errno.ENOENT and not os.path.isabs(path):
            error.add_note(f"A relative path starts from the current folder, {os.getcwd()}")
        elif cause.errno in (errno.ENOSPC, errno.EDQUOT):
            error.add_note("Free some space on that disk, or write to another one.")
        raise error from None


def name_advice(path: AnyPath) -> str | None:
    """Why this system cannot have a file of this name, if that is so."""
    names = os.path.splitdrive(os.fsdecode(path))[1]
    if _ON_WINDOWS and (found := _NOT_IN_WINDOWS_NAMES.search(names)):
        return f"Windows does not allow {found[0]!r} in the name of a file or folder."
    return None


def _may_be_held(error: OSError) -> bool:
    """Windows' "access denied" and "sharing violation", which is how an open file shows."""
    return getattr(error, "winerror", None) in (5, 32)


def patiently(change: Callable[..., None], *paths: AnyPath) -> None:
    """Call `os.replace` or `os.remove`, waiting up to two seconds for a reader to let go.

    On Windows both fail while TensorBoard, a virus scanner or a sync client has the file open.
    """
    for wait in _WAITS:
        try:
            return change(*paths)
        except PermissionError as error:
            if not _may_be_held(error):
                raise
            time.sleep(wait)
    return change(*paths)


def check_writable(folder: str) -> None:
    """Raise the OSError that making a file there would.

    On Windows `os.access` calls every folder writable, and `tempfile`, believing it, tries name
    after name without end.
    """
    with draft_of(os.path.join(folder, "labrun")) as draft, open(draft, "xb"):
        pass


@contextmanager
def draft_of(path: str) -> Iterator[str]:
    """An unused name beside `path`. Whatever still has that name at the end is removed."""
    draft = f"{path}.tmp{os.urandom(4).hex()}"
    try:
        yield draft
    finally:
        with suppress(FileNotFoundError):
            patiently(os.remove, draft)


def force_to_disk(path: str) -> None:
    """Until then a power cut can leave the file with its name and without its content."""
    with open(path, "r+b") as file:  # Windows flushes only what is open for writing
        os.fsync(file.fileno())


def write_whole(path: str, content: bytes, *, forced: bool = False) -> None:
    """Replace `path`, so that a reader finds the old content or the new and never a part."""
    with draft_of(path) as draft:
        with open(draft, "wb") as file:
            file.write(content)
        if forced:
            force_to_disk(draft)
        patiently(os.replace, draft, path)
