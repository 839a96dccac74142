"""The batch normalisation layer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import constant
from labrun.engine.ops.shape import reshape
from labrun.engine.ops.state import assign_sub
from labrun.engine.tensor_shape import as_dims
from labrun.tf._core.initializers import Ones, Zeros
from labrun.tf._core.numbering import counted_as
from labrun.tf._core.variables import Variable
from labrun.tf.layers._affine import known_size
from labrun.tf.layers._base import Layer
from labrun.tf.layers._training import by_mode, mode_of
from labrun.tf.nn._normalization import batch_normalization, fused_batch_norm, moments

# TensorFlow's nodes for one call, by (fused, training), where None is a tensor.
_NODES = {
    (True, False): 2,
    (True, True): 14,
    (True, None): 36,
    (False, False): 8,
    (False, True): 24,
    (False, None): 56,
}


class BatchNormalization(Layer):
    """On images it is fused, and its moving variance is then Bessel-corrected as in TensorFlow."""

    _fused_ranks: tuple[int, ...] = (4,)
    _learned_order = ("gamma", "beta")

    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = Zeros,
        gamma_initializer: Any = Ones,
        moving_mean_initializer: Any = Zeros,
        moving_variance_initializer: Any = Ones,
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        *,
        renorm: bool = False,
        fused: bool | None = None,
        **layer: Any,
    ) -> None:
        super().__init__(**layer)
        axes = list(axis) if isinstance(axis, list | tuple) else [axis]
        if renorm or len(axes) != 1:
            raise ValueError("labrun normalises along one axis, and without renorm.")
        self.axis, self.momentum, self.epsilon = int(axes[0]), momentum, epsilon
        self.center, self.scale, self.fused = center, scale, fused is not False
        self._learned = {
            "gamma": (scale, gamma_initializer, gamma_regularizer, gamma_constraint),
            "beta": (center, beta_initializer, beta_regularizer, beta_constraint),
        }
        self._moving = moving_mean_initializer, moving_variance_initializer
        self.gamma: Variable | None = None
        self.beta: Variable | None = None

    def build(self, input_shape: Any) -> None:
        size = [known_size(self, input_shape, self.axis)]
        self._rank = len(as_dims(input_shape) or ())
        self.axis = shapes.axis_index(self.axis, self._rank)
        self.fused &= self._rank in self._fused_ranks and self.axis in (1, self._rank - 1)
        self._stand_ins: dict[str, Tensor] = {}
        for name in self._learned_order:
            wanted, initializer, regularizer, constraint = self._learned[name]
            if wanted:
                made = self.add_variable(
                    name, size, None, initializer, regularizer, True, constraint
                )
                setattr(self, name, made)
            elif self.fused:
                self._stand_ins[name] = constant(float(name == "gamma"), self.dtype, size)
        self.moving_mean, self.moving_variance = (
            self.add_variable(name, size, None, initializer, trainable=False)
            for name, initializer in zip(
                ("moving_mean", "moving_variance"), self._moving, strict=True
            )
        )
        self.built = True

    def call(self, inputs: Any, training: Any = False) -> Tensor:
        x, mode = convert_to_tensor(inputs), mode_of(training)
        with counted_as(self._node_count(mode if isinstance(mode, bool) else None)):
            y, *batch = (self._fused if self.fused else self._composed)(x, mode)
            return y if mode is False else self._tracking(y, batch, mode)

    def _node_count(self, training: bool | None) -> int:
        return _NODES[self.fused, training] - (not self.fused and not self.scale)

    def _fused(self, x: Tensor, mode: bool | Tensor) -> Sequence[Tensor]:
        gamma, beta = (self._stand_ins.get(name, getattr(self, name)) for name in ("gamma", "beta"))
        layout = "NHWC" if self.axis == self._rank - 1 else "NCHW"

        def normalised(mean: Any = None, variance: Any = None) -> Sequence[Tensor]:
            training = mean is None
            return fused_batch_norm(x, gamma, beta, mean, variance, self.epsilon, layout, training)

        return by_mode(mode, normalised, lambda: normalised(self.moving_mean, self.moving_variance))

    def _composed(self, x: Tensor, mode: bool | Tensor) -> Sequence[Tensor]:
        others = [axis for axis in range(self._rank) if axis != self.axis]
        moving = self.moving_mean.value(), self.moving_variance.value()
        mean, variance = by_mode(mode, lambda: moments(x, others), lambda: moving)
        vectors: list[Any] = [mean, variance, self.beta, self.gamma]
        if self.axis != self._rank - 1:
            sizes = [-1] + [1] * (self._rank - 1 - self.axis)
            vectors = [None if vector is None else reshape(vector, sizes) for vector in vectors]
        return batch_normalization(x, *vectors, self.epsilon), mean, variance  # type: ignore[call-arg]

    def _moving_updates(self, batch: Sequence[Tensor], mode: bool | Tensor) -> list[Tensor]:
        pull = cast(convert_to_tensor(1.0 - self.momentum, name="decay"), self.dtype)
        if not isinstance(mode, bool):
            pull *= cast(mode, self.dtype)
        updates = []
        for moving, value in zip((self.moving_mean, self.moving_variance), batch, strict=True):
            with name_scope("AssignMovingAvg") as scope:
                updates.append(assign_sub(moving, (moving - value) * pull, name=scope))
        return updates

    def _tracking(self, y: Tensor, batch: Sequence[Tensor], mode: bool | Tensor) -> Tensor:
        """Let the moving statistics follow the batch's, when a program runs the UPDATE_OPS."""
        if self.trainable:
            self.add_update([update.op for update in self._moving_updates(batch, mode)])
        return y
