"""Spreads, counts and histograms."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, graph_of, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.arithmetic import add, maximum, minimum, square
from labrun.engine.ops.cast import cast
from labrun.engine.ops.checks import assert_that
from labrun.engine.ops.complex import conj
from labrun.engine.ops.functions import exp, floor, log, sqrt
from labrun.engine.ops.gather import scatter_nd, unsorted_segment_sum
from labrun.engine.ops.layout import stack
from labrun.engine.ops.logic import is_finite, not_equal, only_where, where_v2
from labrun.engine.ops.reduce import reduce_all, reduce_max, reduce_mean, reduce_sum
from labrun.engine.ops.shape import either, reshape, shape, size, squeeze, stop_gradient


def reduce_logsumexp(
    input_tensor: Any,
    axis: Any = None,
    keepdims: bool | None = None,
    name: str | None = None,
    reduction_indices: Any = None,
    keep_dims: bool | None = None,
) -> Tensor:
    axis = either(axis, reduction_indices, "axis and reduction_indices")
    keep = either(keepdims, keep_dims, "keepdims and keep_dims")
    with name_scope(name, "ReduceLogSumExp", [input_tensor]):
        x = convert_to_tensor(input_tensor)
        largest = reduce_max(x, axis, True)
        shift = stop_gradient(only_where(is_finite(largest), largest))
        total = log(reduce_sum(exp(x - shift), axis, keep))
        return add(total, shift if keep else reshape(shift, shape(total)))


def reduce_variance(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    with name_scope(name, "reduce_variance", [input_tensor]):
        x = convert_to_tensor(input_tensor)
        return reduce_mean(square(x - reduce_mean(x, axis, True)), axis, keepdims)


def reduce_std(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    with name_scope(name, "reduce_std", [input_tensor]):
        return sqrt(reduce_variance(input_tensor, axis, keepdims))


def reduce_euclidean_norm(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    with name_scope(name, "EuclideanNorm", [input_tensor]) as scope:
        x = convert_to_tensor(input_tensor)
        return sqrt(
            reduce_sum(x * conj(x) if x.dtype.is_complex else square(x), axis, keepdims), scope
        )


def count_nonzero(
    input_tensor: Any = None,
    axis: Any = None,
    keepdims: bool | None = None,
    dtype: Any = dtypes.int64,
    name: str | None = None,
    reduction_indices: Any = None,
    keep_dims: bool | None = None,
    input: Any = None,
) -> Tensor:
    given = either(input, input_tensor, "input and input_tensor")
    with name_scope(name, "count_nonzero", [given]):
        x = convert_to_tensor(given, name="input_tensor")
        ones = cast(not_equal(x, create.zeros([], x.dtype)), dtypes.int64)
        return cast(reduce_sum(ones, axis, keepdims, None, reduction_indices, keep_dims), dtype)


def bincount(
    arr: Any,
    weights: Any = None,
    minlength: Any = None,
    maxlength: Any = None,
    dtype: Any = dtypes.int32,
) -> Tensor:
    with name_scope("bincount", values=[arr]):
        values = convert_to_tensor(arr, dtypes.int32, "arr")
        count = where_v2(size(values) > 0, reduce_max(values) + 1, 0)
        count = count if minlength is None else maximum(count, minlength)
        count = count if maxlength is None else minimum(count, maxlength)
        natural = assert_that(reduce_all(values >= 0), ["bincount needs values of 0 or more."])
        with graph_of([values]).control_dependencies([natural]):
            weights = create.ones_like(values, dtype) if weights is None else weights
            return unsorted_segment_sum(weights, where_v2(values < count, values, -1), count)


def histogram_fixed_width_bins(
    values: Any,
    value_range: Any,
    nbins: Any = 100,
    dtype: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "histogram_fixed_width_bins", [values, value_range]):
        values = convert_to_tensor(values, name="values")
        ends = convert_to_tensor(value_range, values.dtype, "value_range")
        share = (values - ends[0]) / (ends[1] - ends[0])
        count = cast(nbins, share.dtype)
        return cast(minimum(maximum(floor(count * share), 0), count - 1), dtype)


def histogram_fixed_width(
    values: Any,
    value_range: Any,
    nbins: Any = 100,
    dtype: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "histogram_fixed_width", [values, value_range]) as scope:
        bins = histogram_fixed_width_bins(values, value_range, nbins)
        return unsorted_segment_sum(create.ones_like(bins, dtype), bins, nbins, scope)


def confusion_matrix(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    dtype: Any = dtypes.int32,
    name: str | None = None,
    weights: Any = None,
) -> Tensor:
    """A row for each label, and a column for each prediction."""
    with name_scope(name, "confusion_matrix", [labels, predictions, num_classes, weights]):
        pair = [cast(labels, dtypes.int64), cast(predictions, dtypes.int64)]
        ranks = [len(x.dims) for x in pair if x.dims is not None]
        if len(ranks) == 2 and abs(ranks[0] - ranks[1]) == 1:  # a column beside a vector
            longer = ranks.index(max(ranks))
            pair[longer] = squeeze(pair[longer], -1)
        shapes.with_rank(pair[0].dims, 1, "labels")
        cells = stack(pair, 1)
        count = reduce_max(cells) + 1 if num_classes is None else cast(num_classes, dtypes.int64)
        counts = create.ones_like(pair[0], dtype) if weights is None else cast(weights, dtype)
        return scatter_nd(cells, counts, [count, count])
