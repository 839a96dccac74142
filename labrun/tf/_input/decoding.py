"""Numbers out of strings: CSV lines, written numbers and raw bytes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.dtypes import DType
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec

_OTHER_DELIMITERS = b",;\t|"


class Parsing(OpDef, family=True):
    shape_blind = True
    differentiable = False


def _shown(text: bytes) -> str:
    return f"{text.decode(errors='replace')!r:.80}"


def _parser(dtype: DType) -> Callable[[bytes], Any]:
    if dtype is dtypes.string:
        return bytes
    if dtype not in (dtypes.float32, dtypes.float64, dtypes.int32, dtypes.int64):
        raise TypeError(f"Text can be read as float32, float64, int32 or int64, not {dtype.name}.")
    read, scalar = float if dtype.is_floating else int, dtype.as_numpy_dtype

    def parse(text: bytes) -> Any:
        try:
            return scalar(read(text.replace(b"_", b"?")))  # Python alone allows 1_000
        except (ValueError, OverflowError):
            raise ValueError(f"{_shown(text)} is not a valid {dtype.name}.") from None

    return parse


class StringToNumber(Parsing):
    signature = "string_tensor:string"

    def infer(self) -> Sequence[Spec]:
        _parser(self.attrs["out_type"])
        return [(self.attrs["out_type"], self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        parse, dtype = _parser(self.output.dtype), self.output.dtype.numpy
        return lambda texts: np.array([*map(parse, texts.flat)], dtype).reshape(texts.shape)


class DecodeRaw(Parsing):
    signature = "bytes:string"

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        return [(self.attrs["out_type"], None if dims is None else (*dims, None))]

    def kernel(self) -> Kernel:
        dtype = self.output.dtype.numpy
        stored = dtype.newbyteorder("<" if self.attrs.get("little_endian", True) else ">")

        def decode(texts: Any) -> Any:
            size, *others = set(map(len, texts.flat)) or {0}
            if others:
                raise ValueError(f"Expected strings of one length, found {size} and {others[0]}.")
            if size % dtype.itemsize:
                raise advised(
                    ValueError(f"{size} bytes do not divide into {dtype.name} values."),
                    "Decode with the dtype that the array had when it was written.",
                )
            values = np.frombuffer(b"".join(texts.flat), stored).astype(dtype, copy=False)
            return values.reshape(*texts.shape, size // dtype.itemsize)

        return decode


def _split_quoted(line: bytes, delimiter: bytes) -> list[bytes]:
    """Not by the csv module, whose limit on a field's length can only be lifted for everyone."""
    field = rb'(?s)"([^"]*(?:""[^"]*)*)"D|(?!")([^D]*)D|(.+)'.replace(b"D", re.escape(delimiter))
    found = re.findall(field, line + delimiter)
    if found[-1][2]:  # the rest, from the first field that is neither quoted nor plain
        raise ValueError(f"The quotes do not enclose field {len(found) - 1} of {_shown(line)}.")
    return [plain or quoted.replace(b'""', b'"') for quoted, plain, _ in found]


class DecodeCSV(Parsing):
    signature = "records:string, *record_defaults:any"
    returns_list = True

    def infer(self) -> Sequence[Spec]:
        for default in self.inputs[1:]:
            _parser(default.dtype.base_dtype)
            if len(default.dims or ()) > 1 or (shapes.size(default.dims) or 0) > 1:
                raise ValueError(f"A column has one default or none, found shape {default.shape}.")
        return [(default.dtype, self.inputs[0].dims) for default in self.inputs[1:]]

    def _fields(self, line: bytes) -> list[bytes]:
        delimiter, selected = self.attrs["field_delim"].encode(), self.attrs.get("select_cols")
        text = line.rstrip(b"\r\n")
        if b'"' in text and self.attrs["use_quote_delim"]:
            fields = _split_quoted(text, delimiter)
        else:
            fields = text.split(delimiter) if line else []
        if selected:
            fields = [fields[column] for column in selected if column < len(fields)]
        if len(fields) != len(self.outputs):
            raise self._miscount(line, len(fields))
        return fields

    def _miscount(self, line: bytes, found: int) -> ValueError:
        wanted = len(self.outputs)
        if not line.strip():
            message = f"Expected {wanted} fields, found an empty line."
            return advised(ValueError(message), "Delete the empty lines, at the file's end too.")
        error = ValueError(f"Expected {wanted} fields, found {found} in {_shown(line)}.")
        for other in _OTHER_DELIMITERS:
            if line.count(other) + 1 == wanted > 1:
                return advised(error, f"If that is its delimiter, pass field_delim={chr(other)!r}.")
        return advised(error, "record_defaults needs one entry for each column of the file.")

    def kernel(self) -> Kernel:
        parsers = [_parser(output.dtype) for output in self.outputs]
        kinds = [output.dtype.numpy for output in self.outputs]
        missing = (b"", self.attrs["na_value"].encode())

        def values(line: bytes, defaults: Sequence[Any]) -> list[Any]:
            row: list[Any] = []
            fields = self._fields(line)
            try:
                for field, parse, default in zip(fields, parsers, defaults, strict=True):
                    if field in missing and not default.size:
                        raise ValueError("It is empty, and has no default.")
                    row.append(default.item() if field in missing else parse(field))
            except ValueError as error:
                raise advised(
                    ValueError(f"Field {len(row)} of {_shown(line)}: {error}"),
                    "Skip a header with skip_header_lines=1 or dataset.skip(1). A column's "
                    "default sets its type: [0] for integers, [0.0] for decimals, [''] for text.",
                ) from None
            return row

        def decode(lines: Any, *defaults: Any) -> list[Any]:
            table = [values(line, defaults) for line in lines.flat]
            return [
                np.array([row[column] for row in table], kind).reshape(lines.shape)
                for column, kind in enumerate(kinds)
            ]

        return decode


def string_to_number(
    string_tensor: Any = None,
    out_type: Any = dtypes.float32,
    name: str | None = None,
    input: Any = None,
) -> Tensor:
    texts = string_tensor if input is None else input
    return StringToNumber.apply(texts, name=name, out_type=dtypes.as_dtype(out_type))


def decode_raw(
    input_bytes: Any = None,
    out_type: Any = None,
    little_endian: bool = True,
    name: str | None = None,
    bytes: Any = None,
) -> Tensor:
    texts, dtype = input_bytes if bytes is None else bytes, dtypes.as_dtype(out_type)
    if dtype.kind == "O":
        raise TypeError(f"decode_raw makes numbers, not {dtype.name}.")
    return DecodeRaw.apply(texts, name=name, out_type=dtype, little_endian=little_endian)


def decode_csv(
    records: Any,
    record_defaults: Any,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    name: str | None = None,
    na_value: str = "",
    select_cols: Sequence[int] | None = None,
) -> list[Tensor]:
    if len(field_delim.encode()) != 1:
        raise ValueError(f"Expected one ASCII character as field_delim, found {field_delim!r}.")
    selected = [] if select_cols is None else list(map(int, select_cols))
    if select_cols is not None and (
        len(selected) != len(record_defaults) or selected != sorted(set(map(abs, selected)))
    ):
        raise ValueError("select_cols lists one column for each default, in rising order from 0.")
    return DecodeCSV.apply_all(
        records,
        list(record_defaults),
        name=name,
        field_delim=field_delim,
        use_quote_delim=use_quote_delim,
        na_value=na_value,
        select_cols=selected,
    )
