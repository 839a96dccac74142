"""Softmax, and the cross-entropies that are fused with it to stay finite."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.broadcast import sum_like
from labrun.engine.ops.functions import exp
from labrun.engine.ops.gather import check_indices
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.shape import expand_dims
from labrun.engine.values import Array

_FEW_CLASSES = 48


def _shifted(logits: Array) -> Array:
    """The logits less each row's largest, transposed: a class to a row.

    numpy is slow along a short axis, so with few classes the memory is transposed too.
    """
    by_class = (logits if logits.ndim == 2 else logits.reshape(-1, logits.shape[-1])).T
    if len(by_class) <= _FEW_CLASSES:
        by_class = np.ascontiguousarray(by_class)
    return by_class - np.maximum.reduce(by_class, 0, initial=-np.inf)  # type: ignore[no-any-return]


def _softmax(shifted: Array) -> tuple[Array, Array]:
    """The probabilities, and the logarithm of what they were divided by."""
    odds = np.exp(shifted)
    totals = np.add.reduce(odds, 0)
    odds /= totals
    return odds, np.log(totals, totals)


def _through_softmax(grad: Tensor, probabilities: Tensor) -> Tensor:
    return (grad - reduce_sum(grad * probabilities, -1, keepdims=True)) * probabilities


class Softmax(OpDef):
    signature = "logits"
    kinds = FLOAT
    shape_blind = fresh = True

    def infer(self) -> Sequence[Spec]:
        if self.inputs[0].dims == ():
            raise ValueError("Expected a vector or a batch of logits, found a scalar.")
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        return lambda x: _softmax(_shifted(x))[0].T.reshape(x.shape) if x.size else x.copy()

    def gradient(self, *grads: Any) -> Gradients:
        return [_through_softmax(grads[0], self.output)]


class LogSoftmax(Softmax):
    def kernel(self) -> Kernel:
        def logarithms(x: Any) -> Any:
            shifted = _shifted(x)
            shifted -= _softmax(shifted)[1]
            return shifted.T.reshape(x.shape)

        return lambda x: logarithms(x) if x.size else x.copy()

    def gradient(self, *grads: Any) -> Gradients:
        return [grads[0] - reduce_sum(grads[0], -1, keepdims=True) * exp(self.output)]


class CrossEntropy(OpDef, family=True):
    """Outputs each row's loss, and its gradient: softmax - labels."""

    kinds = FLOAT
    fresh = True

    def logits_gradient(self, of_loss: Tensor | None, of_backprop: Tensor | None) -> Tensor | None:
        first = None if of_loss is None else expand_dims(of_loss, -1) * self.outputs[1]
        if of_backprop is None:
            return first
        second = _through_softmax(of_backprop, Softmax.apply(self.inputs[0]))
        return second if first is None else first + second


class SoftmaxCrossEntropyWithLogits(CrossEntropy):
    signature = "features, labels"

    def infer(self) -> Sequence[Spec]:
        logits, labels = (tensor.dims for tensor in self.inputs)
        try:
            dims = shapes.with_rank(shapes.broadcast(logits, labels), 2, "logits")
        except ValueError:
            if not self.is_planned and any(not x or x[0] is None for x in (logits, labels)):
                return [(self.dtype, (None,)), (self.dtype, (None, None))]  # it fails if it is run
            raise advised(
                ValueError(
                    f"Expected logits and labels of one shape, [batch, classes]; found "
                    f"{shapes.show(logits)} and {shapes.show(labels)}."
                ),
                "Give the last layer one unit for each class, and each example one one-hot label.",
            ) from None
        return [(self.dtype, dims[:1]), (self.dtype, dims)]

    def kernel(self) -> Kernel:
        def cross_entropy(logits: Any, labels: Any) -> Any:
            shifted = _shifted(logits)
            probabilities, log_totals = _softmax(shifted)
            probabilities -= labels.T
            np.subtract(log_totals, shifted, shifted)
            shifted *= labels.T
            return np.add.reduce(shifted, 0), probabilities.T

        if self.shape(0) == self.shape(1):
            return cross_entropy
        return lambda logits, labels: cross_entropy(*np.broadcast_arrays(logits, labels))

    def gradient(self, *grads: Any) -> Gradients:
        logits, labels = self.inputs
        of_logits = sum_like(self.logits_gradient(*grads), logits)
        if grads[0] is None:
            return [of_logits]
        return [of_logits, sum_like(-expand_dims(grads[0], -1) * LogSoftmax.apply(logits), labels)]


class SparseSoftmaxCrossEntropyWithLogits(CrossEntropy):
    signature = "features, labels:index"

    def infer(self) -> Sequence[Spec]:
        rows, classes = shapes.with_rank(self.inputs[0].dims, 2, "logits")
        labels = self.inputs[1].dims
        if not shapes.compatible(labels, (rows,)):
            raise ValueError(
                f"Expected one class number for each row of the logits "
                f"{shapes.show((rows, classes))}, found labels of shape {shapes.show(labels)}."
            )
        return [(self.dtype, shapes.merge(labels, (rows,))), (self.dtype, (rows, classes))]

    def kernel(self) -> Kernel:
        count, classes = self.shape()
        examples = np.arange(count)

        def cross_entropy(logits: Any, labels: Any) -> Any:
            check_indices(labels, classes)
            shifted = _shifted(logits)
            probabilities, log_totals = _softmax(shifted)
            probabilities[labels, examples] -= 1
            return log_totals - shifted[labels, examples], probabilities.T

        return cross_entropy

    def gradient(self, *grads: Any) -> Gradients:
        return [self.logits_gradient(*grads)]
