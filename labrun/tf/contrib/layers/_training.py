"""One call from a loss to a tensor that takes a training step and gives that loss."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.shape import identity
from labrun.tf import train
from labrun.tf._core.clipping import clip_by_global_norm, clip_by_norm, global_norm
from labrun.tf._core.graphs import (
    GraphKeys,
    add_to_collection,
    control_dependencies,
    get_collection,
)
from labrun.tf._core.initializers import Constant
from labrun.tf._core.scopes import get_variable, variable_scope

_OPTIMIZERS: dict[str, Callable[..., Any]] = {
    "Adagrad": train.AdagradOptimizer,
    "Adam": train.AdamOptimizer,
    "Ftrl": train.FtrlOptimizer,
    "Momentum": functools.partial(train.MomentumOptimizer, momentum=0.9),
    "RMSProp": train.RMSPropOptimizer,
    "SGD": train.GradientDescentOptimizer,
}
_USUAL_SUMMARIES = ("loss", "learning_rate", "global_gradient_norm")
_SUMMARIES = (*_USUAL_SUMMARIES, "gradients", "gradient_norm")


def _after(steps: Iterable[Any], loss: Any, name: str | None = None) -> Tensor:
    with control_dependencies(steps):
        return identity(loss, name)


def _after_updates(loss: Any, update_ops: Iterable[Any] | None) -> Tensor:
    updates = get_collection(GraphKeys.UPDATE_OPS) if update_ops is None else list(update_ops)
    return _after(updates, loss) if updates else convert_to_tensor(loss)


def _optimizer(given: Any, rate: Any) -> Any:
    if isinstance(given, train.Optimizer):
        return given
    if isinstance(given, str):
        if given not in _OPTIMIZERS or rate is None:
            raise ValueError(
                f"Expected a learning rate and one of {', '.join(_OPTIMIZERS)}, found {rate} and "
                f"{given!r}."
            )
        given = _OPTIMIZERS[given]
    return given() if rate is None else given(rate)


def optimize_loss(
    loss: Any,
    global_step: Any,
    learning_rate: Any,
    optimizer: Any,
    *,
    clip_gradients: Any = None,
    learning_rate_decay_fn: Callable[[Any, Any], Tensor] | None = None,
    update_ops: Iterable[Any] | None = None,
    variables: Any = None,
    name: str | None = None,
    summaries: Sequence[str] | None = None,
    colocate_gradients_with_ops: bool = False,  # concerns several devices only
    increment_global_step: bool = True,
) -> Tensor:
    from labrun.tf.summary import _ops as summary  # the layers can do without protobuf

    wanted = _USUAL_SUMMARIES if summaries is None else summaries
    if not set(wanted) <= set(_SUMMARIES):
        raise ValueError(f"Expected summaries out of {_SUMMARIES}, found {summaries}.")
    step = train.get_global_step() if global_step is None else global_step

    def log_norm(tag: str, pairs: list[Any]) -> None:
        if "global_gradient_norm" in wanted or "gradient_norm" in wanted:
            summary.scalar(f"global_norm/{tag}", global_norm([grad for grad, _ in pairs]))

    with variable_scope(name, "OptimizeLoss", [loss]):
        loss, rate = _after_updates(loss, update_ops), learning_rate
        if isinstance(rate, float):
            rate = get_variable("learning_rate", [], initializer=Constant(rate), trainable=False)
        if rate is not None and learning_rate_decay_fn is not None:
            rate = learning_rate_decay_fn(rate, step)
            if "learning_rate" in wanted:
                summary.scalar("learning_rate", rate)
        chosen = _optimizer(optimizer, rate)
        pairs = [pair for pair in chosen.compute_gradients(loss, variables) if pair[0] is not None]
        log_norm("gradient_norm", pairs)
        if callable(clip_gradients):
            pairs = clip_gradients(pairs)
        elif clip_gradients is not None:
            clipped, _ = clip_by_global_norm([grad for grad, _ in pairs], clip_gradients)
            pairs = [(grad, v) for grad, (_, v) in zip(clipped, pairs, strict=True)]
        if "loss" in wanted:
            summary.scalar("loss", loss)
        for grad, variable in pairs:
            label, values = variable.name.replace(":", "_"), getattr(grad, "values", grad)
            if "gradients" in wanted:
                summary.histogram(f"gradients/{label}", values)
            if "gradient_norm" in wanted:
                summary.scalar(f"gradient_norm/{label}", global_norm([values]))
        if clip_gradients is not None:
            log_norm("clipped_gradient_norm", pairs)
        update = chosen.apply_gradients(pairs, step if increment_global_step else None, "train")
        return _after([update], loss, "control_dependency")


def create_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = 0,
    update_ops: Iterable[Any] | None = None,
    variables_to_train: Any = None,
    clip_gradient_norm: float = 0,
) -> Tensor:
    """global_step=0 stands for the graph's own, and None for none."""
    step = train.get_or_create_global_step() if isinstance(global_step, int) else global_step
    loss = _after_updates(total_loss, update_ops)
    pairs = optimizer.compute_gradients(loss, variables_to_train)
    if clip_gradient_norm > 0:
        pairs = [(clip_by_norm(g, clip_gradient_norm), v) for g, v in pairs if g is not None]
    result = _after([optimizer.apply_gradients(pairs, step)], loss, "train_op")
    add_to_collection(GraphKeys.TRAIN_OP, result)
    return result
