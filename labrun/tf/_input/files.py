"""Files as a graph reads them: whole, or as lines, TFRecords or records of one length."""

from __future__ import annotations

import codecs
import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import DataLossError, advised
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.values import strings
from labrun.formats.files import os_errors, write_whole
from labrun.tf._platform.folders import glob

# Latin-1 gives each byte a character, so lines are split without judging their encoding.
_BYTES = "latin-1"
_BOM = codecs.BOM_UTF8.decode(_BYTES)
_WIDE_BOMS = codecs.BOM_UTF16_LE.decode(_BYTES), codecs.BOM_UTF16_BE.decode(_BYTES)


def path_of(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


@contextmanager
def _opened(path: str, compression: str, mode: str, encoding: str | None) -> Iterator[IO[Any]]:
    if compression not in ("", "GZIP"):
        raise ValueError(f"Expected the compression type 'GZIP' or '', found {compression!r}.")
    opener: Any = gzip.open if compression else open
    with os_errors(path), opener(path, mode, encoding=encoding) as file:
        try:
            yield file
        except (EOFError, zlib.error, gzip.BadGzipFile) as cause:
            message = f"{path} is damaged, or is not compressed with GZIP: {cause}"
            raise DataLossError(None, None, message) from None


def whole_file(path: str) -> bytes:
    with os_errors(path), open(path, "rb") as file:
        return file.read()


def text_lines(path: str, compression: str = "") -> Iterator[bytes]:
    """The lines without their endings, and without the mark that Excel and Notepad put first."""
    with _opened(path, compression, "rt", _BYTES) as file:
        line = file.readline().removeprefix(_BOM)
        if line.startswith(_WIDE_BOMS):
            raise advised(
                ValueError(f"{path} is saved as UTF-16, which cannot be read line by line."),
                "Save it again as UTF-8.",
            )
        while line:
            yield line.removesuffix("\n").encode(_BYTES)
            line = file.readline()


def fixed_records(
    path: str,
    size: int,
    header: int,
    footer: int,
    hop: int = 0,
    compression: str = "",
    exact: bool = False,
) -> Iterator[bytes]:
    """The whole records between a header and a footer. Each starts `hop` after the last."""
    if size <= 0:
        raise ValueError(f"Expected record_bytes above 0, found {size}.")
    with _opened(path, compression, "rb", None) as file:
        end = file.seek(0, os.SEEK_END) - footer
        if exact and (end - header) % size:
            raise ValueError(f"{path} holds {end - header} bytes, not whole records of {size}.")
        for start in range(header, end - size + 1, hop or size):
            file.seek(start)
            yield file.read(size)


class ReadFile(OpDef):
    signature = "filename:string"
    shape_blind = True
    folds = differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.string, shapes.with_rank(self.inputs[0].dims, 0, "a file name"))]

    def kernel(self) -> Kernel:
        return lambda name: whole_file(path_of(name.item()))


class WriteFile(OpDef):
    signature = "filename:string, contents:string"
    stateful = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        for tensor in self.inputs:
            shapes.with_rank(tensor.dims, 0, "a string")
        return []

    def kernel(self) -> Kernel:
        def write(name: Any, contents: Any) -> None:
            path = path_of(name.item())
            with os_errors(path):
                os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
                write_whole(path, contents.item())

        return write


class MatchingFiles(OpDef):
    signature = "pattern:string"
    shape_blind = True
    folds = differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.string, (None,))]

    def kernel(self) -> Kernel:
        return lambda patterns: strings(sorted(glob(map(path_of, np.ravel(patterns)))))


def read_file(filename: Any, name: str | None = None) -> Tensor:
    return ReadFile.apply(filename, name=name)


def write_file(filename: Any, contents: Any, name: str | None = None) -> Operation:
    return WriteFile.node(filename, contents, name=name)


def matching_files(pattern: Any, name: str | None = None) -> Tensor:
    return MatchingFiles.apply(pattern, name=name)
