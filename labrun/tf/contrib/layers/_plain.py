"""The other layers of tf.contrib: pools, dropout, encodings, and repeating a layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import to_int64
from labrun.engine.ops.gather import one_hot
from labrun.tf._core.numbering import counted_as
from labrun.tf._core.scopes import variable_scope
from labrun.tf.contrib.framework._arg_scope import add_arg_scope
from labrun.tf.contrib.framework._variables import model_variable
from labrun.tf.contrib.layers._conventions import collect_named_outputs
from labrun.tf.layers._convolutional import AveragePooling2D, MaxPooling2D, Pooling
from labrun.tf.layers._plain import Dropout, Flatten
from labrun.tf.nn import _softmax
from labrun.tf.nn._embedding import embedding_lookup


def _pool(kind: type[Pooling], default_name: str) -> Callable[..., Tensor]:
    def pool(
        inputs: Any,
        kernel_size: Any,
        stride: Any = 2,
        padding: str = "VALID",
        data_format: str = "NHWC",
        outputs_collections: Any = None,
        scope: str | None = None,
    ) -> Tensor:
        with name_scope(scope, default_name, [inputs]) as inner:
            layer = kind(kernel_size, stride, padding, data_format, _scope=inner)
            return collect_named_outputs(outputs_collections, inner, layer(inputs))

    return add_arg_scope(pool)


max_pool2d, avg_pool2d = _pool(MaxPooling2D, "MaxPool2D"), _pool(AveragePooling2D, "AvgPool2D")


@add_arg_scope
def dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    outputs_collections: Any = None,
    scope: Any = None,
    seed: int | None = None,
) -> Tensor:
    with variable_scope(scope, "Dropout", [inputs]) as entered:
        layer = Dropout(1 - keep_prob, noise_shape, seed, entered.name, _scope=entered)
        dropped = layer(inputs, training=is_training)
        return collect_named_outputs(outputs_collections, entered.name, dropped)


@add_arg_scope
def flatten(inputs: Any, outputs_collections: Any = None, scope: str | None = None) -> Tensor:
    with name_scope(scope, "Flatten", [inputs]) as inner:
        return collect_named_outputs(outputs_collections, inner, Flatten()(inputs))


@add_arg_scope
def softmax(logits: Any, scope: Any = None) -> Tensor:
    with variable_scope(scope, "softmax", [logits]), counted_as(5):
        return _softmax.softmax(logits)


@add_arg_scope
def one_hot_encoding(
    labels: Any,
    num_classes: Any,
    on_value: Any = 1.0,
    off_value: Any = 0.0,
    outputs_collections: Any = None,
    scope: str | None = None,
) -> Tensor:
    with name_scope(scope, "OneHotEncoding", [labels]) as inner:
        rows = one_hot(to_int64(labels), num_classes, on_value, off_value)
        return collect_named_outputs(outputs_collections, inner, rows)


def embed_sequence(
    ids: Any,
    vocab_size: int | None = None,
    embed_dim: int | None = None,
    unique: bool = False,  # saves traffic in a cluster
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    scope: Any = None,
    reuse: Any = None,
) -> Tensor:
    with variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        sizes = [vocab_size, embed_dim]
        table = model_variable("embeddings", sizes, None, initializer, regularizer, trainable)
        return embedding_lookup(table, ids)


def _chain(
    default_name: str, inputs: Any, layer: Any, calls: Sequence[Any], options: dict[str, Any]
) -> Tensor:
    """The layers are named scope/scope_1, scope/scope_2 and so on."""
    scope = options.pop("scope", None)
    stem = scope or getattr(getattr(layer, "func", layer), "__name__", default_name.lower())
    with variable_scope(scope, default_name, [inputs]):
        x = convert_to_tensor(inputs)
        for number, args in enumerate(calls, 1):
            x = layer(x, *args, scope=f"{stem}_{number}", **options)
        return x


def repeat(inputs: Any, repetitions: int, layer: Any, *args: Any, **kwargs: Any) -> Tensor:
    return _chain("Repeat", inputs, layer, [args] * repetitions, kwargs)


def stack(inputs: Any, layer: Any, stack_args: Sequence[Any], **kwargs: Any) -> Tensor:
    calls = [args if isinstance(args, list | tuple) else [args] for args in stack_args]
    return _chain("Stack", inputs, layer, calls, kwargs)
