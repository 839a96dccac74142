"""The update rules of the optimizers. Each changes a variable and its slots in place.

A rule is written once, for a block of elements. The kernel runs it on blocks that fit in the
processor's cache, or on just the rows that a lookup used.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, parallel, shapes
from labrun.engine.opdef import FLOAT, Kernel, Spec
from labrun.engine.ops.gather import add_rows, check_indices
from labrun.engine.ops.state import Cell, Update
from labrun.engine.values import Array

_BLOCK, _SHARED_BLOCK = 1 << 16, 1 << 18  # elements
_SHARED_FROM = 1 << 18  # a smaller variable is done before a second core could help much
# A decaying slot ends in numbers so small that processors slow down on them. TensorFlow has the
# processor flush those to zero; here they are cleared every so many steps, before they get there.
_CLEAR_EVERY, _NEGLIGIBLE = 64, 1e-32


@functools.lru_cache(16)
def _numbers(settings: Any, dtype: np.dtype[Any], *scalars: float) -> list[Array]:
    """A rule's settings as numpy is quickest with them. All of a step's variables share them."""
    return [np.array(number, dtype) for number in settings(*scalars)]


class Rule(Update, family=True):
    """Inputs: the variable, its slots, scalar settings and the gradient, in TensorFlow's order."""

    kinds = FLOAT

    @property
    def gradient_at(self) -> int:
        return [name for name, _ in self._parameters].index("grad")

    @staticmethod
    def settings(*scalars: Any) -> Sequence[Any]:
        """Work out, once for each step, the numbers that `update` needs."""
        return scalars

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        """Given the variable, the slots and the settings after `grad`."""
        raise NotImplementedError

    def infer(self) -> Sequence[Spec]:
        for i in set(self.marked("")) - {self.gradient_at}:
            shapes.with_rank(self.inputs[i].dims, 0, "a learning rate or other setting")
        return (
            super().infer() if self.marked("index") else self.fitted(self.inputs[self.gradient_at])
        )

    def kernel(self) -> Kernel:
        slots, dtype, shape = len(self.marked("ref")), self.dtype.numpy, self.shape()
        at, update, settings = self.gradient_at - slots, self.update, self.settings
        steps, count = itertools.count(1), math.prod(shape)
        shared = count >= _SHARED_FROM
        blocks = parallel.pieces(count, 1, min(count // 2, _SHARED_BLOCK) if shared else _BLOCK)

        def apply(*inputs: Any) -> None:
            arrays, scalars = [cell.read() for cell in inputs[:slots]], list(inputs[slots:])
            grad = scalars.pop(at)
            numbers = _numbers(settings, dtype, *map(float, scalars))
            if len(blocks) == 1:
                update(memory.empty(shape, dtype), grad, *arrays, *numbers)
            else:
                flat = [x.reshape(-1) for x in (grad, *arrays)]

                def on(block: slice) -> None:
                    parts = [x[block] for x in flat]
                    update(memory.empty(parts[0].shape, dtype), *parts, *numbers)

                parallel.for_each(on, blocks, shared)
            if next(steps) % _CLEAR_EVERY == 0 and dtype == np.float32:
                for slot in arrays[1:]:
                    slot *= np.abs(slot) > _NEGLIGIBLE

        return apply


class Sparse(Rule, family=True):
    """The same rule for the rows in a last input, `indices`. Repeated rows are added up first."""

    def __init_subclass__(cls) -> None:
        cls.signature += ", indices:index"
        super().__init_subclass__()

    def kernel(self) -> Kernel:
        slots, dtype = len(self.marked("ref")), self.dtype.numpy
        at = self.gradient_at - slots

        def apply(*inputs: Any) -> None:
            arrays, (*scalars, indices) = [cell.read() for cell in inputs[:slots]], inputs[slots:]
            check_indices(indices, len(arrays[0]))
            used, places = np.unique(indices, return_inverse=True)
            rows = [array.take(used, 0) for array in arrays]
            grad = np.zeros_like(rows[0])
            add_rows(grad, places, scalars.pop(at))
            numbers = _numbers(self.settings, dtype, *map(float, scalars))
            self.update(np.empty_like(grad), grad, *rows, *numbers)
            for array, changed in zip(arrays, rows, strict=True):
                array[used] = changed

        return apply


def _approach(average: Array, target: Array, rate: Any, scratch: Array) -> None:
    """average += (target - average) * rate"""
    np.subtract(target, average, scratch)
    scratch *= rate
    average += scratch


class ApplyGradientDescent(Rule):
    signature = "var:ref, alpha, grad"

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, rate = rest
        var -= np.multiply(grad, rate, scratch)

    def kernel(self) -> Kernel:
        if math.prod(self.shape()) > _BLOCK:
            return super().kernel()

        def apply(cell: Cell, rate: Any, grad: Any) -> None:
            var = cell.read()
            var -= grad * rate

        return apply


class ApplyMomentum(Rule):
    signature = "var:ref, accum:ref, lr, grad, momentum"

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, velocity, rate, momentum = rest
        velocity *= momentum
        velocity += grad
        if self.attrs.get("use_nesterov"):
            velocity = np.add(np.multiply(velocity, momentum, scratch), grad, scratch)
        var -= np.multiply(velocity, rate, scratch)


class ApplyAdam(Rule):
    signature = "var:ref, m:ref, v:ref, beta1_power, beta2_power, lr, beta1, beta2, epsilon, grad"

    @staticmethod
    def settings(*scalars: Any) -> Sequence[Any]:
        power1, power2, rate, beta1, beta2, epsilon = scalars
        return rate * math.sqrt(1 - power2) / (1 - power1), 1 - beta1, 1 - beta2, epsilon

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, mean, square, rate, rate1, rate2, epsilon = rest
        _approach(mean, grad, rate1, scratch)
        _approach(square, np.square(grad, scratch), rate2, scratch)
        np.sqrt(square, scratch)
        scratch += epsilon
        np.divide(mean, scratch, scratch)
        scratch *= rate
        var -= scratch


class ApplyAdagrad(Rule):
    signature = "var:ref, accum:ref, lr, grad"

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, squares, rate = rest
        squares += np.square(grad, scratch)
        np.divide(grad, np.sqrt(squares, scratch), scratch)
        scratch *= rate
        var -= scratch


class ApplyRMSProp(Rule):
    signature = "var:ref, ms:ref, mom:ref, lr, rho, momentum, epsilon, grad"

    @staticmethod
    def settings(*scalars: Any) -> Sequence[Any]:
        rate, decay, momentum, epsilon = scalars
        return rate, 1 - decay, momentum, epsilon

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, *means, square, velocity, rate, pull, momentum, epsilon = rest
        _approach(square, np.square(grad, scratch), pull, scratch)
        for mean in means:  # the centred form divides by the variance
            _approach(mean, grad, pull, scratch)
            square = np.subtract(square, np.square(mean, scratch), scratch)
        np.divide(grad, np.sqrt(np.add(square, epsilon, scratch), scratch), scratch)
        if momentum:
            velocity *= momentum
            velocity += np.multiply(scratch, rate, scratch)
        else:
            np.multiply(scratch, rate, velocity)
        var -= velocity


class ApplyCenteredRMSProp(ApplyRMSProp):
    signature = "var:ref, mg:ref, ms:ref, mom:ref, lr, rho, momentum, epsilon, grad"


class ApplyAdadelta(Rule):
    signature = "var:ref, accum:ref, accum_update:ref, lr, rho, epsilon, grad"

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, square, step_square, rate, decay, epsilon = rest
        _approach(square, np.square(grad, scratch), 1 - decay, scratch)
        step = np.sqrt((step_square + epsilon) / (square + epsilon)) * grad
        _approach(step_square, np.square(step, scratch), 1 - decay, scratch)
        var -= step * rate


class ApplyFtrl(Rule):
    signature = "var:ref, accum:ref, linear:ref, grad, lr, l1, l2, lr_power"

    def update(self, scratch: Array, grad: Array, *rest: Any) -> None:
        var, squares, linear, rate, l1, l2, power = rest
        before = squares**-power
        squares += np.square(grad, scratch)
        after = squares**-power
        linear += grad - (after - before) / rate * var
        var[...] = (np.clip(linear, -l1, l1) - linear) / (after / rate + 2 * l2)


class SparseApplyMomentum(Sparse, ApplyMomentum): ...


class SparseApplyAdagrad(Sparse, ApplyAdagrad): ...


class SparseApplyRMSProp(Sparse, ApplyRMSProp): ...


class SparseApplyCenteredRMSProp(Sparse, ApplyCenteredRMSProp): ...


class SparseApplyAdadelta(Sparse, ApplyAdadelta): ...


class SparseApplyFtrl(Sparse, ApplyFtrl): ...
