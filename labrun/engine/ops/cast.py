"""Changing a tensor's dtype."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import dtypes
from labrun.engine.errors import UnimplementedError
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.static import is_index_vector, partial_value


class Cast(OpDef):
    signature = "x:any"
    shape_blind = fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.attrs["DstT"], self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        source, target = self.dtype, self.output.dtype
        if dtypes.string in (source, target):
            message = f"Cannot cast {source.name} to {target.name}."
            raise UnimplementedError(None, self.op.source, message)
        dtype = target.numpy
        if source.is_complex and not target.is_complex:
            return lambda x: x.real.astype(dtype)
        return lambda x: x.astype(dtype)

    def gradient(self, *grads: Any) -> Gradients:
        return [cast(grads[0], self.dtype) if self.dtype.kind in "fc" else None]

    def partial_value(self) -> Sequence[int | None] | None:
        widens = is_index_vector(self.inputs[0]) and self.output.dtype.kind == "i"
        return partial_value(self.inputs[0]) if widens and self.output.dtype.size >= 8 else None


def cast(x: Any, dtype: Any, name: str | None = None) -> Tensor:
    dtype = dtypes.as_dtype(dtype).base_dtype
    if isinstance(x, Tensor) and x.dtype is dtype:
        return x
    with name_scope(name, "Cast", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        return x if x.dtype.base_dtype is dtype else Cast.apply(x, name=scope, DstT=dtype)


def _cast_to(dtype: dtypes.DType, default_name: str) -> Callable[..., Tensor]:
    return lambda x, name=default_name: cast(x, dtype, name)


to_float = _cast_to(dtypes.float32, "ToFloat")
to_double = _cast_to(dtypes.float64, "ToDouble")
to_int32 = _cast_to(dtypes.int32, "ToInt32")
to_int64 = _cast_to(dtypes.int64, "ToInt64")
