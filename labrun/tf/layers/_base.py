"""The Layer base class: variables that are made at the first call, in a scope of their own."""

from __future__ import annotations

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from labrun.engine import dtypes, nest
from labrun.engine.graph import Tensor, get_default_graph, graph_of, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.shape import shape
from labrun.engine.tensor_shape import TensorShape
from labrun.tf._core.graphs import GraphKeys, add_to_collection, init_scope
from labrun.tf._core.initializers import RandomNormal, RandomUniform, TruncatedNormal
from labrun.tf._core.scopes import VariableScope, current_store, get_variable, variable_scope
from labrun.tf._core.variables import Variable

# Where a layer takes a name for something else than tf.nn or tf.initializers has under it.
_OWN_NAMES = {
    "linear": None,
    "truncated_normal": TruncatedNormal(stddev=0.05),
    **dict.fromkeys(["random_normal", "normal"], RandomNormal(stddev=0.05)),
    **dict.fromkeys(["random_uniform", "uniform"], RandomUniform(-0.05, 0.05)),
}


def _snake_case(name: str) -> str:
    """BasicLSTMCell -> basic_lstm_cell, Conv2DTranspose -> conv2d_transpose"""
    words = re.sub(r"(?<=.)(?=[A-Z][a-z0-9])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return "private" + words if words[0] == "_" else words


def _numbered(name: str) -> str:
    """dense_1, dense_2, ... in each graph. A layer's scope is numbered separately."""
    kept = get_default_graph().get_collection_ref(Layer)
    if not kept:
        kept.append(Counter())
    kept[0][name] += 1
    return f"{name}_{kept[0][name]}"


class Layer:
    """A subclass makes its variables in `build` with `add_variable`, and computes in `call`."""

    def __init__(
        self,
        trainable: bool = True,
        name: str | VariableScope | None = None,
        dtype: Any = None,
        *,
        activity_regularizer: Callable[[Tensor], Tensor] | None = None,
        _scope: str | VariableScope | None = None,
        _reuse: Any = None,
    ) -> None:
        self.trainable, self.activity_regularizer = trainable, activity_regularizer
        self.built = False
        self._dtype = None if dtype is None else dtypes.as_dtype(dtype).base_dtype.name
        self._reuse = _reuse
        default = _snake_case(type(self).__name__)
        self._name = name if name and isinstance(name, str) else _numbered(default)
        self._base_name = (name.name if isinstance(name, VariableScope) else name) or default
        self._weights: list[Variable] = []
        self._losses: list[Tensor] = []
        self._updates: list[Any] = []
        self._scope: VariableScope | None = None
        if _scope:
            with variable_scope(_scope) as self._scope:
                pass

    # What a subclass provides

    def build(self, input_shape: Any) -> None:
        self.built = True

    def call(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        return inputs

    # Scopes

    def _set_scope(self, scope: str | VariableScope | None = None) -> VariableScope:
        """The first call settles the scope. A new layer numbers its name; a reusing one cannot."""
        if self._scope is None:
            given = self._base_name if scope is None and self._reuse else scope
            with variable_scope(given, self._base_name) as self._scope:
                pass
        return self._scope

    @contextmanager
    def _own_scope(self, scope: str | VariableScope | None = None) -> Iterator[VariableScope]:
        own, reuse = self._set_scope(scope), self.built or self._reuse
        with (
            variable_scope(own, reuse=reuse, auxiliary_name_scope=False) as entered,
            name_scope(own.original_name_scope),
        ):
            yield entered

    def __call__(self, inputs: Any, *args: Any, scope: Any = None, **kwargs: Any) -> Any:
        with graph_of(nest.flatten(inputs)).as_default():
            if isinstance(inputs, np.ndarray | float | int):
                inputs = convert_to_tensor(inputs)
            with self._own_scope(scope) as entered:
                if not self.built:
                    self._build_for(inputs)
                if "scope" in inspect.signature(self.call).parameters:
                    kwargs["scope"] = entered
                outputs = self.call(inputs, *args, **kwargs)
                if self.activity_regularizer is not None:
                    with name_scope("ActivityRegularizer"):
                        self.add_loss(self._activity_penalty(self.activity_regularizer, outputs))
        return outputs

    def apply(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        return self(inputs, *args, **kwargs)

    def _build_for(self, inputs: Any) -> None:
        tensors: list[Any] = [x for x in nest.flatten(inputs) if isinstance(x, Operand)]
        if self._dtype is None and tensors:
            self._dtype = tensors[0].dtype.base_dtype.name
        self.build(nest.map_structure(lambda x: getattr(x, "shape", None), inputs))
        self.built = True

    @staticmethod
    def _activity_penalty(regularizer: Callable[[Tensor], Tensor], outputs: Tensor) -> Tensor:
        return regularizer(outputs) / cast(shape(outputs)[0], outputs.dtype)

    # What a layer holds

    def add_variable(
        self,
        name: str,
        shape: Any,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Callable[[Any], Tensor | None] | None = None,
        trainable: bool | None = None,
        constraint: Any = None,
    ) -> Variable:
        known = len(current_store().variables)
        with self._own_scope():
            variable = get_variable(
                name,
                TensorShape(() if shape is None else shape),
                dtype or self.dtype or dtypes.float32,
                by_name(initializer, "initializer"),
                trainable=(trainable is None or trainable) and self.trainable,
                constraint=constraint,
            )
            # A shared variable is penalised once, by the layer that made it.
            if regularizer is not None and len(current_store().variables) > known:
                with init_scope(), name_scope(f"{name}/Regularizer"):
                    self.add_loss(regularizer(variable))
        if variable not in self._weights:
            self._weights.append(variable)
        return variable

    add_weight = add_variable

    def add_loss(self, losses: Any) -> None:
        for loss in nest.flatten(losses):
            if loss is not None:
                self._losses.append(loss)
                add_to_collection(GraphKeys.REGULARIZATION_LOSSES, loss)

    def add_update(self, updates: Any) -> None:
        for update in nest.flatten(updates):
            self._updates.append(update)
            add_to_collection(GraphKeys.UPDATE_OPS, update)

    def _family(self) -> list[Layer]:
        """This layer, and the layers that it holds in its attributes."""
        found = [self]
        for layer in found:
            for value in vars(layer).values():
                for item in value if isinstance(value, list | tuple) else [value]:
                    if isinstance(item, Layer) and item not in found:
                        found.append(item)
        return found

    def _all_weights(self) -> list[Variable]:
        return list(dict.fromkeys(v for layer in self._family() for v in layer._weights))

    @property
    def trainable_variables(self) -> list[Variable]:
        return [v for v in self._all_weights() if v.trainable and self.trainable]

    @property
    def non_trainable_variables(self) -> list[Variable]:
        return [v for v in self._all_weights() if not (v.trainable and self.trainable)]

    @property
    def variables(self) -> list[Variable]:
        return self.trainable_variables + self.non_trainable_variables

    weights, trainable_weights = variables, trainable_variables
    non_trainable_weights = non_trainable_variables

    @property
    def losses(self) -> list[Tensor]:
        return [loss for layer in self._family() for loss in layer._losses]

    @property
    def updates(self) -> list[Any]:
        return [update for layer in self._family() for update in layer._updates]

    @property
    def name(self) -> str:
        return self._name

    @property
    def dtype(self) -> str | None:
        return self._dtype

    @property
    def scope_name(self) -> str:
        if self._scope is None:
            raise ValueError(f"The layer '{self.name}' has no scope until it is first called.")
        return self._scope.name

    def count_params(self) -> int:
        return sum(variable.shape.num_elements() or 0 for variable in self.variables)


def by_name(value: Any, kind: str) -> Any:
    """An activation or an initializer may be given by its name, such as "relu" or "zeros"."""
    if not isinstance(value, str):
        return value
    if value in _OWN_NAMES:
        return _OWN_NAMES[value]
    from labrun import tf

    found = getattr(tf.nn if kind == "activation" else tf.initializers, value, None)
    if found is None:
        raise ValueError(f"There is no {kind} named {value!r}.")
    return found
