"""Files that change all at once, and the system's errors under TensorFlow's classes."""

import errno
import os
from collections.abc import Iterator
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

AnyPath = str | bytes | os.PathLike[str]


@contextmanager
def os_errors(path: AnyPath) -> Iterator[None]:
    """Raise what TensorFlow raises for a failure of the file system at `path`."""
    try:
        yield
    except OSError as cause:
        kind = _ERROR_CLASSES.get(cause.errno or 0, errors.UnknownError)
        error = kind(None, None, f"{os.fsdecode(path)}; {cause.strerror or cause}")
        if cause.errno == errno.ENOENT and not os.path.isabs(path):
            error.add_note(f"A relative path starts from the current folder, {os.getcwd()}")
        elif cause.errno in (errno.ENOSPC, errno.EDQUOT):
            error.add_note("Free some space on that disk, or write to another one.")
        raise error from None


@contextmanager
def draft_of(path: str) -> Iterator[str]:
    """An unused name beside `path`. Whatever still has that name at the end is removed."""
    draft = f"{path}.tmp{os.urandom(4).hex()}"
    try:
        yield draft
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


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
        os.replace(draft, path)
