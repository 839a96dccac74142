"""tf.io.gfile's functions, and the older ones of tf.gfile where their arguments differ."""

import errno
import glob as globbing
import os
import re
import shutil
import stat as modes
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from labrun.engine import errors
from labrun.formats.files import AnyPath, os_errors

Level = tuple[str, list[str], list[str]]


class FileStatistics(NamedTuple):
    length: int
    mtime_nsec: int
    is_directory: bool


def exists(path: AnyPath) -> bool:
    return os.path.exists(path)


def isdir(path: AnyPath) -> bool:
    return os.path.isdir(path)


def stat(path: AnyPath) -> FileStatistics:
    with os_errors(path):
        found = os.stat(path)
    return FileStatistics(found.st_size, found.st_mtime_ns, modes.S_ISDIR(found.st_mode))


def listdir(path: AnyPath) -> list[str]:
    with os_errors(path):
        return sorted(os.listdir(os.fsdecode(path)))


def glob(pattern: AnyPath | Iterable[AnyPath]) -> list[str]:
    if not isinstance(pattern, str | bytes | os.PathLike):
        return [path for one in pattern for path in glob(one)]
    text = os.fsdecode(pattern)
    folder = os.path.dirname(re.split(r"[*?[]", text)[0])
    if not folder:
        folder, text = os.curdir, os.path.join(os.curdir, text)
    stat(folder)  # a wrong folder is an error, where no match is not
    return sorted(globbing.glob(text, include_hidden=True))


def walk(
    top: AnyPath, topdown: bool = True, onerror: Callable[[Exception], object] | None = None
) -> Iterator[Level]:
    def report(cause: OSError) -> None:
        if onerror:
            onerror(errors.NotFoundError(None, None, f"{cause.filename}; {cause.strerror}"))

    for folder, folders, files in os.walk(os.fsdecode(top), topdown, report, followlinks=True):
        folders.sort()
        yield folder, folders, sorted(files)


def mkdir(path: AnyPath) -> None:
    if not exists(path):
        with os_errors(path):
            os.mkdir(path)


def makedirs(path: AnyPath) -> None:
    if path and not exists(path):
        with os_errors(path):
            os.makedirs(path, exist_ok=True)


def remove(path: AnyPath) -> None:
    with os_errors(path):
        os.remove(path)


def rmtree(path: AnyPath) -> None:
    with os_errors(path):
        shutil.rmtree(os.fsdecode(path))


def copy(src: AnyPath, dst: AnyPath, overwrite: bool = False) -> None:
    _check_transfer(src, dst, overwrite)
    with os_errors(dst):
        shutil.copyfile(src, dst)


def rename(src: AnyPath, dst: AnyPath, overwrite: bool = False) -> None:
    _check_transfer(src, dst, overwrite)
    with os_errors(dst):
        os.replace(src, dst)


def _check_transfer(source: AnyPath, target: AnyPath, overwrite: bool) -> None:
    if exists(target) and not overwrite:
        with os_errors(target):
            raise OSError(errno.EEXIST, "File exists. Pass overwrite=True to replace it")
    stat(source)


def Exists(filename: AnyPath) -> bool:
    return exists(filename)


def IsDirectory(dirname: AnyPath) -> bool:
    return isdir(dirname)


def Stat(filename: AnyPath) -> FileStatistics:
    return stat(filename)


def ListDirectory(dirname: AnyPath) -> list[str]:
    return listdir(dirname)


def Glob(filename: AnyPath | Iterable[AnyPath]) -> list[str]:
    return glob(filename)


def Walk(top: AnyPath, in_order: bool = True) -> Iterator[Level]:
    return walk(top, in_order)


def MkDir(dirname: AnyPath) -> None:
    mkdir(dirname)


def MakeDirs(dirname: AnyPath) -> None:
    makedirs(dirname)


def Remove(filename: AnyPath) -> None:
    remove(filename)


def DeleteRecursively(dirname: AnyPath) -> None:
    rmtree(dirname)


def Copy(oldpath: AnyPath, newpath: AnyPath, overwrite: bool = False) -> None:
    copy(oldpath, newpath, overwrite)


def Rename(oldname: AnyPath, newname: AnyPath, overwrite: bool = False) -> None:
    rename(oldname, newname, overwrite)
