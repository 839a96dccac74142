"""batch_norm, layer_norm and instance_norm."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.shape import identity
from labrun.tf._core.graphs import GraphKeys, add_to_collections, control_dependencies
from labrun.tf._core.initializers import Ones, Zeros
from labrun.tf._core.scopes import get_variable
from labrun.tf.contrib.framework._arg_scope import add_arg_scope
from labrun.tf.contrib.layers._conventions import finished, layer_scope
from labrun.tf.layers._batch_norm import BatchNormalization
from labrun.tf.nn._normalization import batch_normalization, moments
from labrun.tf.nn._windows import channels_first, in_format


class _OlderBatchNorm(BatchNormalization):
    """It makes beta first, fuses matrices too, and can update its statistics as it runs."""

    _fused_ranks = (2, 4)
    _learned_order = ("beta", "gamma")
    updates_collections: Any = None

    def _node_count(self, training: bool | None) -> int:
        """TensorFlow's nodes for one call, which a graph seed counts."""
        at_once = self.updates_collections is None
        if not self.fused:
            nodes = {False: 8, True: 24 + 2 * at_once, None: 40 if at_once else 48}[training]
            return nodes - (not self.scale)
        nodes = {False: 1, True: 11 + at_once, None: 41}[training]
        return nodes + 4 * (self._rank == 2)

    def _tracking(self, y: Tensor, batch: Sequence[Tensor], mode: bool | Tensor) -> Tensor:
        updates = self._moving_updates(batch, mode)
        if self.updates_collections is None:
            with control_dependencies(updates):
                return identity(y)
        for update in updates:
            add_to_collections(self.updates_collections, update)
        return y


@add_arg_scope
def batch_norm(
    inputs: Any,
    decay: Any = 0.999,
    center: bool = True,
    scale: bool = False,
    epsilon: float = 0.001,
    activation_fn: Any = None,
    param_initializers: dict[str, Any] | None = None,
    param_regularizers: dict[str, Any] | None = None,
    updates_collections: Any = GraphKeys.UPDATE_OPS,
    is_training: Any = True,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    *,
    fused: bool | None = None,
    data_format: str = "NHWC",
    zero_debias_moving_mean: bool = False,
    scope: Any = None,
    renorm: bool = False,
) -> Tensor:
    if zero_debias_moving_mean:
        raise ValueError("labrun's batch_norm has no zero_debias_moving_mean: lower decay instead.")
    x = convert_to_tensor(inputs)
    options = {f"{key}_initializer": value for key, value in (param_initializers or {}).items()}
    options |= {f"{key}_regularizer": value for key, value in (param_regularizers or {}).items()}
    fused_matrix = fused is not False and len(x.dims or ()) == 2
    usual = updates_collections == GraphKeys.UPDATE_OPS and not fused_matrix
    with layer_scope(scope, "BatchNorm", x, reuse, variables_collections) as entered:
        options |= {"name": entered.name, "_scope": entered, "_reuse": reuse, "renorm": renorm}
        axis = 1 if channels_first(data_format) else -1
        layer = (BatchNormalization if usual else _OlderBatchNorm)(
            axis, decay, epsilon, center, scale, fused=fused, trainable=trainable, **options
        )
        if isinstance(layer, _OlderBatchNorm):
            layer.updates_collections = updates_collections
        return finished(layer(x, training=is_training), activation_fn, outputs_collections, entered)


def _normalised(
    x: Tensor,
    axes: slice,
    learned_from: int,
    initializers: Sequence[Any],
    *,
    epsilon: float,
    trainable: bool,
) -> Tensor:
    """Normalise each example over some axes. An initializer of None leaves out beta or gamma."""
    if x.dims is None or not shapes.is_known(x.dims[learned_from:]):
        raise ValueError(f"The sizes of the features must be known, found {shapes.show(x.dims)}.")
    beta, gamma = (
        initializer
        and get_variable(name, x.dims[learned_from:], x.dtype, initializer, None, trainable)
        for name, initializer in zip(("beta", "gamma"), initializers, strict=True)
    )
    mean, variance = moments(x, range(len(x.dims))[axes], keepdims=True)
    return batch_normalization(x, mean, variance, beta, gamma, epsilon)


@add_arg_scope
def layer_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    activation_fn: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    begin_norm_axis: int = 1,
    begin_params_axis: int = -1,
    scope: Any = None,
) -> Tensor:
    with layer_scope(scope, "LayerNorm", inputs, reuse, variables_collections) as entered:
        x, axes = convert_to_tensor(inputs), slice(begin_norm_axis, None)
        starts = Zeros if center else None, Ones if scale else None
        y = _normalised(x, axes, begin_params_axis, starts, epsilon=1e-12, trainable=trainable)
        return finished(y, activation_fn, outputs_collections, entered)


@add_arg_scope
def instance_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: dict[str, Any] | None = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> Tensor:
    given = {"beta": Zeros, "gamma": Ones} | (param_initializers or {})
    starts = given["beta"] if center else None, given["gamma"] if scale else None
    with layer_scope(scope, "InstanceNorm", inputs, reuse, variables_collections) as entered:
        y = in_format(
            data_format,
            convert_to_tensor(inputs),
            lambda x: _normalised(
                x, slice(1, -1), -1, starts, epsilon=epsilon, trainable=trainable
            ),
        )
        return finished(y, activation_fn, outputs_collections, entered)
