"""The mistakes that beginners make with Session.run, each with an error that explains it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import nest, shapes
from labrun.engine.errors import InvalidArgumentError, advised
from labrun.engine.graph import Operation, Tensor
from labrun.engine.node import Operand
from labrun.engine.ops.create import Placeholder
from labrun.engine.origin import show_origin
from labrun.engine.plan.subgraph import Subgraph


def bad_fetch(fetch: Any) -> TypeError:
    if fetch is None:
        advice = (
            "sess.run gives None for an operation, so `train, cost = sess.run([train, loss])` "
            "replaces train: write `_, cost = ...`. tf.summary.merge_all() is None too, when "
            "there are no summaries."
        )
    elif isinstance(fetch, np.ndarray | np.generic | int | float):
        advice = (
            "A line such as `loss = sess.run(loss)` replaces the tensor with its result, and the "
            "next step fails. Give the result another name: `loss_value = sess.run(loss)`."
        )
    elif hasattr(fetch, "minimize"):
        advice = "An optimizer makes the operation to run: train = optimizer.minimize(loss)."
    elif callable(fetch):
        advice = f"Call it to get the operation: {getattr(fetch, '__name__', 'function')}()."
    else:
        advice = "Fetch a tensor, an operation, a name, or a list or dict of those."
    found = "None" if fetch is None else f"a value of type {type(fetch).__name__}"
    return advised(TypeError(f"Expected a tensor or an operation to run, found {found}."), advice)


def bad_feed_dict(found: Any) -> Exception:
    kind = TypeError if isinstance(found, Operand) else AttributeError  # as in TensorFlow
    return advised(
        kind(f"Expected a dict as the second argument, feed_dict, found {type(found).__name__}."),
        "To fetch several things, list them: sess.run([a, b]). To feed, write {x: values}.",
    )


def bad_feed_key(key: Any, error: Exception) -> TypeError:
    return advised(
        TypeError(f"A key of feed_dict must be a tensor of this graph. {error.args[0]}"),
        "Use the placeholder itself, as in {x: values}, and check that nothing overwrote `x`.",
    )


def bad_feed(tensor: Tensor, value: Any, error: Exception) -> Exception:
    if any(isinstance(leaf, Operand) for leaf in nest.flatten(value)):
        return advised(
            TypeError(f"The value fed to '{tensor.name}' is a tensor, which has no value yet."),
            "Feed numbers, lists or numpy arrays. sess.run(tensor) gives a tensor's value.",
        )
    kind = ValueError if isinstance(error, ValueError) else TypeError
    return advised(
        kind(f"Cannot feed this value to '{tensor.name}' as {tensor.dtype.name}: {error}"),
        "Every row must have the same length, and hold only values of that dtype.",
    )


def wrong_feed_shape(tensor: Tensor, shape: tuple[int, ...]) -> ValueError:
    error = ValueError(
        f"Cannot feed a value of shape {shapes.show(shape)} to '{tensor.name}', which has shape "
        f"{shapes.show(tensor.dims)} ({show_origin(tensor.op.origin)})."
    )
    wanted = [-1 if n is None else n for n in tensor.dims or ()]
    # 100 class numbers would fit [-1, 10] too, but reshaping them is no cure.
    if len(shape) == 1 and len(wanted) == 2 and wanted[1] not in (-1, 1, shape[0]):
        error.add_note(
            f"If these are class numbers, make them one-hot: np.eye({wanted[1]})[labels], or "
            "read_data_sets(..., one_hot=True)."
        )
    try:
        np.broadcast_to(0, shape).reshape(wanted)
    except ValueError:
        return advised(error, "Change the data or the placeholder. None stands for any size.")
    return advised(error, f"If only the layout differs, reshape it: np.reshape(value, {wanted}).")


def check_runnable(subgraph: Subgraph, fetches: Sequence[Tensor | Operation]) -> None:
    ops = subgraph.operations()
    inner = next((op for op in reversed(ops) if op.frame is not None), None)
    if inner is not None:
        raise advised(
            ValueError(
                f"'{inner.name}' ({show_origin(inner.origin)}) was built inside a loop or a "
                "branch, and has no value outside it."
            ),
            "Return it from the function that you gave to tf.cond, tf.while_loop or the RNN.",
        )
    for op in ops:
        if isinstance(op.definition, Placeholder):
            raise _unfed(op, subgraph, fetches)


def _unfed(
    placeholder: Operation, subgraph: Subgraph, fetches: Sequence[Tensor | Operation]
) -> InvalidArgumentError:
    given, needy = set(subgraph.params), {placeholder: None}
    for op in subgraph.operations():
        if any(before in needy for before in subgraph.dependencies(op, given)):
            needy[op] = None
    fetch = next(f for f in fetches if (f.op if isinstance(f, Tensor) else f) in needy)
    (tensor,) = placeholder.outputs
    message = (
        f"You must feed a value for placeholder tensor '{placeholder.name}' with dtype "
        f"{tensor.dtype.name} and shape {shapes.show(tensor.dims)}. "
        f"Fetching '{fetch.name}' needs it."
    )
    advice = "Give it a value in feed_dict: sess.run(..., feed_dict={placeholder: values})."
    merges = [op for op in needy if op.type == "MergeSummary"]
    if merges:
        summary = next(x.op for x in merges[0].inputs if x.op in needy)
        message += f" It merges the summary '{summary.name}' ({show_origin(summary.origin)})."
        scope = subgraph.params[0].name.partition("/")[0] if given else ""
        scope = scope if scope and ":" not in scope else "Train"
        advice += (
            " If that summary belongs to another model, note that merge_all takes every summary "
            "in the graph. Merge one model's summaries by its name scope:\n"
            f"tf.summary.merge(tf.get_collection(tf.GraphKeys.SUMMARIES, '{scope}'))"
        )
    return advised(InvalidArgumentError(None, placeholder, message), advice)
