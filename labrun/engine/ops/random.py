"""Random tensors, with TensorFlow's numbers for the same seeds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, get_default_graph, name_scope
from labrun.engine.opdef import INTEGER, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.arithmetic import add
from labrun.engine.ops.philox import Philox, Stream, Unseeded
from labrun.engine.static import described_shape
from labrun.engine.values import Array

_DEFAULT_GRAPH_SEED = 87654321
_LARGEST_SEED = 2**31 - 1


def set_random_seed(seed: int | None) -> None:
    get_default_graph().seed = seed


def get_seed(op_seed: int | None) -> tuple[int | None, int | None]:
    """The pair of seeds for the next random op."""
    graph = get_default_graph()
    if graph.seed is None and op_seed is None:
        return None, None
    first = _DEFAULT_GRAPH_SEED if graph.seed is None else graph.seed
    second = graph.numbered if op_seed is None else op_seed
    pair = int(first) % _LARGEST_SEED, int(second) % _LARGEST_SEED
    return (0, _LARGEST_SEED) if pair == (0, 0) else pair


def seed_attrs(op_seed: int | None) -> dict[str, Any]:
    seed, seed2 = get_seed(op_seed)
    return {"seed": seed or 0, "seed2": seed2 or 0}


def words_per_value(dtype: np.dtype[Any]) -> int:
    return 2 if dtype.itemsize == 8 else 1


def unit_floats(words: Array, dtype: np.dtype[Any]) -> Array:
    """Floats in [0, 1), from the words as mantissas of floats in [1, 2). Uses up `words`."""
    if dtype == np.float64:
        high, low = words[..., 0::2].astype(np.uint64), words[..., 1::2]
        return ((high & 0xFFFFF | 0x3FF00000) << 32 | low).view(np.float64) - 1  # type: ignore[no-any-return]
    if dtype == np.float16:
        return (words & 0x3FF | 0x3C00).astype(np.uint16).view(np.float16) - 1
    words &= 0x7FFFFF
    words |= 0x3F800000
    floats = words.view(np.float32)
    floats -= 1
    return floats


def _normals(words: Array, dtype: np.dtype[Any]) -> Array:
    """The Box-Muller transform, on pairs along the last axis."""
    values = unit_floats(words, np.promote_types(dtype, np.float32))
    radius = np.sqrt(-2 * np.log(np.maximum(values[..., 0::2], 1e-7)))
    angle = values[..., 1::2] * (2 * math.pi)
    np.multiply(np.sin(angle), radius, values[..., 0::2])
    np.multiply(np.cos(angle), radius, values[..., 1::2])
    return values.astype(dtype, copy=False)


class Random(OpDef, family=True):
    """A stream belongs to one node in one session, and moves on with each run."""

    signature = "shape:static"
    stateful = fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dtype = self.attrs["dtype"]
        if not dtype.is_floating:
            raise TypeError(f"{self.type} makes floats, not {dtype.name}.")
        return [(dtype, described_shape(self.inputs[0]))]

    def stream(self) -> Stream:
        seeds = self.attrs.get("seed", 0), self.attrs.get("seed2", 0)
        return self.state(lambda: Philox(*seeds) if any(seeds) else Unseeded())

    def draw(self, stream: Stream, count: int, dtype: np.dtype[Any]) -> Array:
        raise NotImplementedError

    def kernel(self) -> Kernel:
        stream, shape, dtype = self.stream(), self.output_shape, self.output.dtype.numpy
        count = math.prod(shape)
        return lambda: self.draw(stream, count, dtype).reshape(shape)


class RandomUniform(Random):
    def draw(self, stream: Stream, count: int, dtype: np.dtype[Any]) -> Array:
        return unit_floats(stream.words(count * words_per_value(dtype), count), dtype)


class RandomStandardNormal(Random):
    def draw(self, stream: Stream, count: int, dtype: np.dtype[Any]) -> Array:
        words = stream.words((count + count % 2) * words_per_value(dtype), count)
        return _normals(words, dtype)[:count]


class TruncatedNormal(Random):
    def draw(self, stream: Stream, count: int, dtype: np.dtype[Any]) -> Array:
        # Each group of outputs has blocks of its own, and reads on until enough lie within 2.
        group = 4 // words_per_value(dtype)
        groups, first = -(-count // group), stream.reserve(count)
        numbers = np.arange(groups, dtype=np.uint64) * (64 * group) + first
        result = _normals(stream.blocks(numbers), dtype)
        rows = np.flatnonzero((np.abs(result) >= 2).view(f"u{group}") != 0)
        drawn, numbers = result.take(rows, 0), numbers[rows]
        while len(rows):
            numbers += 1
            drawn = np.hstack([drawn, _normals(stream.blocks(numbers), dtype)])
            good = np.abs(drawn) < 2
            # A running count along each row, as a product: cumsum is slow on short rows.
            counts = good.astype(np.float32) @ np.tri(good.shape[1], dtype=np.float32).T
            done = counts[:, -1] >= group
            good &= counts <= group
            good[~done] = False
            result[rows[done]] = drawn.compress(good.reshape(-1)).reshape(-1, group)
            rows, numbers, drawn = rows[~done], numbers[~done], drawn[~done]
        return result.reshape(-1)[:count]


class RandomUniformInt(Random):
    signature = "shape:static, minval, maxval"
    kinds = INTEGER

    def infer(self) -> Sequence[Spec]:
        return [(self.inputs[1].dtype, described_shape(self.inputs[0]))]

    def kernel(self) -> Kernel:
        stream, shape, dtype = self.stream(), self.output_shape, self.output.dtype.numpy
        count, width = math.prod(shape), words_per_value(dtype)

        def integers(low: Any, high: Any) -> Any:
            if low >= high:
                raise ValueError(f"Expected minval below maxval, found {low} and {high}.")
            draws = stream.words(count * width, count).view(f"u{4 * width}")
            return ((draws % (int(high) - int(low))).astype(dtype) + low).reshape(shape)

        return integers


def _shape_tensor(shape: Any) -> Tensor:
    return convert_to_tensor(shape, name="shape", preferred_dtype=dtypes.int32)


def random_uniform(
    shape: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    dtype = dtypes.as_dtype(dtype).base_dtype
    if maxval is None and dtype.is_integer:
        raise ValueError("Random integers need a maxval.")
    with name_scope(name, "random_uniform", [shape, minval, maxval]) as scope:
        shape = _shape_tensor(shape)
        low = convert_to_tensor(minval, dtype, "min")
        high = convert_to_tensor(1 if maxval is None else maxval, dtype, "max")
        if dtype.is_integer:
            return RandomUniformInt.apply(shape, low, high, name=scope, **seed_attrs(seed))
        unit = RandomUniform.apply(shape, dtype=dtype, **seed_attrs(seed))
        return add(unit * (high - low), low, scope)


def _bell(kind: type[Random], default_name: str) -> Any:
    def function(
        shape: Any,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        dtype: Any = dtypes.float32,
        seed: int | None = None,
        name: str | None = None,
    ) -> Tensor:
        dtype = dtypes.as_dtype(dtype).base_dtype
        with name_scope(name, default_name, [shape, mean, stddev]) as scope:
            shape = _shape_tensor(shape)
            centre = convert_to_tensor(mean, dtype, "mean")
            spread = convert_to_tensor(stddev, dtype, "stddev")
            return add(kind.apply(shape, dtype=dtype, **seed_attrs(seed)) * spread, centre, scope)

    return function


random_normal = _bell(RandomStandardNormal, "random_normal")
truncated_normal = _bell(TruncatedNormal, "truncated_normal")
