"""RNNCell, which every cell subclasses, a student's own among them."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes, nest, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import zeros
from labrun.engine.ops.layout import concat
from labrun.engine.ops.matmul import bias_add, matmul
from labrun.engine.ops.shape import reshape, shape
from labrun.engine.tensor_shape import TensorShape, as_dims, dimension_value
from labrun.tf._core.numbering import counted_as
from labrun.tf._core.scopes import get_variable_scope, variable_scope
from labrun.tf._core.variables import Variable
from labrun.tf._recurrent.numbering import count_captures, zeros_count
from labrun.tf.layers._base import Layer

Weights = tuple[Variable, Variable]  # a kernel and its bias


class RNNCell(Layer):
    """One step of a recurrent net: `output, new_state = cell(inputs, state)`.

    A subclass gives `state_size`, `output_size`, and either `call` or `__call__`.
    """

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        around = get_variable_scope() if scope is None else scope
        with variable_scope(around, custom_getter=self._get_own_variable) as entered:
            return super().__call__(inputs, state, scope=None if scope is None else entered)

    def _get_own_variable(self, getter: Any, *args: Any, **options: Any) -> Any:
        """What `call` makes with tf.get_variable counts among the cell's variables."""
        variable = getter(*args, **options)
        if isinstance(variable, Variable) and variable not in self._weights:
            self._weights.append(variable)
        return variable

    def call(self, inputs: Any, state: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define call(inputs, state).")

    @property
    def state_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define the property state_size.")

    @property
    def output_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define the property output_size.")

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with (
            name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]),
            counted_as(zeros_count(batch_size) * len(nest.flatten(self.state_size))),
        ):
            return nest.map_structure(
                lambda size: zeros(batched(batch_size, size), dtype), self.state_size
            )

    def get_initial_state(
        self, inputs: Any = None, batch_size: Any = None, dtype: Any = None
    ) -> Any:
        if inputs is not None:
            batch_size, dtype = size_of(inputs, 0), inputs.dtype
        if batch_size is None or dtype is None:
            raise ValueError("get_initial_state needs inputs, or else batch_size and dtype.")
        return self.zero_state(batch_size, dtype)


class LayerRNNCell(RNNCell):
    """A cell that is named as a layer is: a second one in the same scope gets a number."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        return Layer.__call__(self, inputs, state, scope=scope)


def affine(parts: list[Any], weights: Weights) -> Tensor:
    x, (kernel, bias) = concat(parts, 1), weights
    if not x.shape[1:].is_compatible_with(kernel.shape[:1]):
        raise advised(
            ValueError(
                f"The kernel '{kernel.op.name}' takes an input and a state of {kernel.shape[0]} "
                f"values together, but this call has shape {shapes.show(x.dims)}."
            ),
            "A cell keeps the weights of its first call. In the place of [cell] * n, make a new "
            "cell for each layer: [make_cell() for _ in range(n)].",
        )
    count_captures(kernel, bias)
    return bias_add(matmul(x, kernel), bias)


def size_of(x: Any, axis: int) -> Any:
    """A number where the static shape tells, and otherwise a tensor."""
    dims = x.shape.sizes
    return shape(x)[axis] if dims is None or dims[axis] is None else dims[axis]


def batched(batch_size: Any, size: Any) -> Any:
    """The shape of a batch of items, each with a size that is a number or a shape."""
    if not isinstance(batch_size, Operand) and dimension_value(batch_size) is None:
        raise advised(
            ValueError("Expected a batch size, found None."),
            "Where the size comes with the data, use tf.shape(x)[0].",
        )
    parts: list[Any] = [
        reshape(cast(part, dtypes.int32), [-1])
        if isinstance(part, Operand)
        else TensorShape(part).as_list()
        for part in (batch_size, size)
    ]
    if any(isinstance(part, Operand) for part in parts):
        return concat(parts, 0)
    return [n for part in parts for n in part]


def input_width(input_shape: Any) -> int:
    """How many features a step has. The cell's weights depend on it."""
    dims = as_dims(input_shape)
    if dims is None or len(dims) != 2 or dims[1] is None:
        raise advised(
            ValueError(f"A cell takes steps of shape [batch, features], found {input_shape}."),
            "The number of features must be known: give it in the placeholder or in tf.reshape.",
        )
    return int(dims[1])


def check_cell(cell: Any, label: str = "cell") -> None:
    # The class is asked first, so that no property runs.
    needs = ("state_size", "output_size", "__call__")
    if isinstance(cell, type) or not all(hasattr(type(cell), n) or hasattr(cell, n) for n in needs):
        raise advised(
            TypeError(f"Expected an RNNCell for {label}, found {cell!r:.80}."),
            "Make a cell first, as in BasicLSTMCell(128). MultiRNNCell(cells) stacks a list.",
        )
