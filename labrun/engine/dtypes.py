"""Element types, numbered as in TensorFlow's file formats."""

from __future__ import annotations

from typing import Any

import numpy as np

_REF_OFFSET = 100
_KNOWN: dict[Any, DType] = {}


class DType:
    """An element type. There is one instance of each, so `is` compares them."""

    def __init__(self, name: str, number: int, scalar: type, base: DType | None = None) -> None:
        self.name = name
        self.as_datatype_enum = number
        self.as_numpy_dtype: Any = scalar
        self.numpy: np.dtype[Any] = np.dtype(scalar)
        self.base_dtype: DType = base or self
        self.kind = self.numpy.kind
        self.size = self.numpy.itemsize
        self.is_floating = self.kind == "f"
        self.is_integer = self.kind in "iu"
        self.is_unsigned = self.kind == "u"
        self.is_complex = self.kind == "c"
        self.is_bool = self.kind == "b"
        self.is_quantized = False
        self.ref: DType = self if base else DType(name + "_ref", number + _REF_OFFSET, scalar, self)
        for key in (name, number, self.numpy):
            _KNOWN.setdefault(key, self.base_dtype if key is self.numpy else self)

    @property
    def real_dtype(self) -> DType:
        return as_dtype(np.finfo(self.numpy).dtype) if self.is_complex else self

    @property
    def min(self) -> Any:
        return self._limits().min

    @property
    def max(self) -> Any:
        return self._limits().max

    def _limits(self) -> Any:
        if self.kind not in "fiu":
            raise TypeError(f"{self.name} has no smallest or largest value.")
        return np.finfo(self.numpy) if self.is_floating else np.iinfo(self.numpy)

    def is_compatible_with(self, other: Any) -> bool:
        other = as_dtype(other)
        return self is other or self is other.base_dtype

    def __eq__(self, other: object) -> bool:
        try:
            return self is other or self is as_dtype(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return self.as_datatype_enum

    def __int__(self) -> int:
        return self.as_datatype_enum

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)

    def __str__(self) -> str:
        return f"<dtype: '{self.name}'>"

    def __repr__(self) -> str:
        return f"tf.{self.name}"


float32 = DType("float32", 1, np.float32)
float64 = DType("float64", 2, np.float64)
int32 = DType("int32", 3, np.int32)
uint8 = DType("uint8", 4, np.uint8)
int16 = DType("int16", 5, np.int16)
int8 = DType("int8", 6, np.int8)
string = DType("string", 7, object)
complex64 = DType("complex64", 8, np.complex64)
int64 = DType("int64", 9, np.int64)
bool_ = DType("bool", 10, np.bool_)
uint16 = DType("uint16", 17, np.uint16)
complex128 = DType("complex128", 18, np.complex128)
float16 = DType("float16", 19, np.float16)
# A Python object that kernels pass to each other, such as a queue or a dataset.
resource = DType("resource", 20, object)
variant = DType("variant", 21, object)
uint32 = DType("uint32", 22, np.uint32)
uint64 = DType("uint64", 23, np.uint64)

# TensorFlow reads these differently from numpy.
_KNOWN.update({"float": float32, float: float32, "double": float64, "half": float16})


def as_dtype(type_value: Any) -> DType:
    """The DType for a DType, its name or number, or a numpy or Python type."""
    if isinstance(type_value, DType):
        return type_value
    try:
        if type_value in _KNOWN:
            return _KNOWN[type_value]
        if isinstance(type_value, type | np.dtype):
            numpy = np.dtype(type_value)
            return string if numpy.kind in "SUT" else _KNOWN[numpy.newbyteorder("=")]
    except (TypeError, KeyError):
        pass
    raise TypeError(f"Expected a dtype such as tf.float32, found {type_value!r}.")
