"""Ops on a batch of sequences that are padded to one length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.create import zeros
from labrun.engine.ops.shape import either, shape


def _check_count(each: Tensor, batch: int | None) -> None:
    if not shapes.compatible(each.dims, (batch,)):
        raise ValueError(
            f"Expected one length for each of the {batch or 'batch of'} sequences, found shape "
            f"{shapes.show(each.dims)}."
        )


class ReverseSequence(OpDef):
    signature = "input, seq_lengths:index"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims is not None:
            batch_axis, time_axis = self._axes(len(dims))
            if batch_axis == time_axis:
                raise ValueError(f"The batch and the steps are both on axis {time_axis}.")
            _check_count(self.inputs[1], dims[batch_axis])
        return [(self.dtype, dims)]

    def _axes(self, rank: int) -> list[int]:
        return [shapes.axis_index(self.attrs.get(key, 0), rank) for key in ("batch_dim", "seq_dim")]

    def kernel(self) -> Kernel:
        axes = self._axes(len(self.shape()))
        rows, times = np.ogrid[: self.shape()[axes[0]], : self.shape()[axes[1]]]

        def reverse(x: Any, lengths: Any) -> Any:
            if lengths.size and not 0 <= lengths.min() <= lengths.max() <= times.size:
                raise ValueError(f"Expected lengths from 0 to {times.size}, found {lengths}.")
            ends = lengths[:, None]
            picked = np.moveaxis(x, axes, (0, 1))[
                rows, np.where(times < ends, ends - 1 - times, times)
            ]
            return np.moveaxis(picked, (0, 1), axes)

        return reverse

    def gradient(self, *grads: Any) -> Gradients:
        return [self.apply(grads[0], self.inputs[1], **self.attrs)]


def reverse_sequence(
    input: Any,
    seq_lengths: Any,
    seq_axis: int | None = None,
    batch_axis: int | None = None,
    name: str | None = None,
    seq_dim: int | None = None,
    batch_dim: int | None = None,
) -> Tensor:
    time_axis = either(seq_axis, seq_dim, "seq_axis and seq_dim")
    if time_axis is None:
        raise TypeError("reverse_sequence needs seq_axis, the axis of the steps.")
    batch_axis = either(batch_axis, batch_dim, "batch_axis and batch_dim") or 0
    return ReverseSequence.apply(
        input, seq_lengths, name=name, seq_dim=time_axis, batch_dim=batch_axis
    )


class HoldRows(OpDef):
    """`new`, but `old` (which may be a scalar) in the finished rows. Free while none has."""

    signature = "finished:bool, new, old"

    def infer(self) -> Sequence[Spec]:
        finished, new, old = self.inputs
        _check_count(finished, new.dims[0] if new.dims else None)
        return [(new.dtype, new.dims if old.dims == () else shapes.merge(new.dims, old.dims))]

    def kernel(self) -> Kernel:
        def hold(finished: Any, new: Any, old: Any) -> Any:
            (rows,) = finished.nonzero()
            if len(rows):
                new = new.copy()
                new[rows] = old[rows] if old.ndim else old
            return new

        return hold

    def gradient(self, *grads: Any) -> Gradients:
        finished, _, old = self.inputs
        held = None if old.dims == () else hold_rows(~finished, grads[0])
        return [None, hold_rows(finished, grads[0]), held]


def hold_rows(finished: Tensor, new: Tensor, old: Tensor | None = None) -> Tensor:
    """Finished rows keep `old`, or are zero. A scalar, such as a step counter, has no rows."""
    if new.dims == ():
        return new
    return HoldRows.apply(finished, new, zeros([], new.dtype) if old is None else old)


class ZeroPastEnd(OpDef):
    """Time-major sequences, cut or padded to `steps`, with zeros from each one's length on."""

    signature = "input, lengths:index, steps:index"
    fresh = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        return [(self.dtype, dims and (self.ints(2), *dims[1:]))]

    def kernel(self) -> Kernel:
        def masked(x: Any, lengths: Any, steps: Any) -> Any:
            result, kept = memory.empty((int(steps), *x.shape[1:]), x.dtype), min(len(x), steps)
            result[:kept] = x[:kept]
            result[np.arange(steps)[:, None] >= np.minimum(lengths, kept)] = 0
            return result

        return masked

    def gradient(self, *grads: Any) -> Gradients:
        x, lengths, _ = self.inputs
        return [self.apply(grads[0], lengths, shape(x)[0])]
