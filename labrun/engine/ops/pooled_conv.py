"""A convolution and its max pooling, in a plan, on a few images at a time.

The convolution's result and its gradient are a network's largest tensors. Unless something else
needs them, neither is ever held whole.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any

from labrun.engine import dtypes, memory, parallel
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.ops.pool import MaxPool, find_winners, room_for_winners, unpool
from labrun.engine.ops.unfolding import Unfolding
from labrun.engine.ops.windows import BY_PIXEL, Windows


class PooledConv2D(MaxPool, family=True):
    """Gives the largest pixels and, for the gradient, which they were."""

    signature = "convolved, input, filter"
    simplify = OpDef.simplify

    def infer(self) -> Sequence[Spec]:
        ((dtype, dims),) = super().infer()
        cells = math.prod(self.attrs["ksize"])
        return [(dtype, dims), (dtypes.bool_, dims and (*dims, cells))]

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        self.finds_winners = self.outputs[1] in used
        return self.inputs[:1] if self.inputs[0] in used else self.inputs[1:]

    def kernel(self) -> Kernel:
        windows, shape, dtype = self.windows(self.shape()), self.output_shape, self.dtype.numpy
        unfolding: Unfolding = self.inputs[0].op.definition.unfolding(joined=False)
        finds_winners = self.finds_winners

        def pooled(convolved: Any, images: Any, filters: Any) -> Any:
            largest = memory.ordered(shape, dtype, BY_PIXEL)
            winners: Any = room_for_winners(windows, largest) if finds_winners else None

            def on(at: slice) -> None:
                given = convolved is not None
                piece = convolved[at] if given else unfolding.convolve_piece(images[at], filters)
                self.pool(windows, piece, largest[at])
                if finds_winners:
                    find_winners(windows, piece, largest[at], winners[at])

            parallel.for_each_product(on, unfolding.pieces)
            return largest, winners

        return pooled


class PooledFilterGradient(OpDef, family=True):
    signature = "input, out_backprop, pooled_grad, winners:bool"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.attrs["convolution"].output.dims)]

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        return [self.inputs[0], *self.inputs[2:]]

    def kernel(self) -> Kernel:
        windows: Windows = self.inputs[1].op.definition.windows(self.shape(1))
        unfolding: Unfolding = self.attrs["convolution"].unfolding(joined=False)
        return lambda images, _, grad, winners: unfolding.filter_gradient_from(
            images, lambda piece: unpool(windows, winners[piece], grad[piece])
        )
