"""How a layer of tf.contrib differs from its twin in tf.layers: names and collections."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from labrun.engine.graph import Tensor
from labrun.tf._core.graphs import add_to_collections, get_collection, get_collection_ref
from labrun.tf._core.scopes import VariableScope, variable_scope
from labrun.tf._core.variables import Variable
from labrun.tf.contrib.framework._variables import collect_once, model_collections

_RENAMED = {
    "kernel": "weights",
    "bias": "biases",
    "depthwise_kernel": "depthwise_weights",
    "pointwise_kernel": "pointwise_weights",
}


@contextmanager
def layer_scope(
    scope: Any, default_name: str, inputs: Any, reuse: Any, variables_collections: Any
) -> Iterator[VariableScope]:
    """A scope whose own variables are model variables, under the names that slim gives them."""

    def getter(plain: Callable[..., Variable], name: str, **options: Any) -> Variable:
        prefix, slash, role = name.rpartition("/")
        if prefix != entered.name:  # a normalizer's, which has a scope of its own
            return plain(name, **options)
        role = _RENAMED.get(role, role)
        options["collections"] = model_collections(options.get("collections"))
        variable = plain(prefix + slash + role, **options)
        wanted = variables_collections
        if isinstance(wanted, dict):
            wanted = wanted.get("weights" if role.endswith("weights") else role)
        for collection in wanted or ():
            collect_once(collection, variable)
        return variable

    with variable_scope(
        scope, default_name, [inputs], reuse=reuse, custom_getter=getter
    ) as entered:
        yield entered


def collect_named_outputs(collections: Iterable[str] | None, alias: str, outputs: Tensor) -> Tensor:
    if collections:
        vars(outputs).setdefault("aliases", []).append(alias.removesuffix("/"))
        add_to_collections(collections, outputs)
    return outputs


def convert_collection_to_dict(
    collection: str, clear_collection: bool = False
) -> dict[str, Tensor]:
    """A network's end points: each collected output, by the name of its layer."""
    outputs = get_collection(collection)
    if clear_collection:
        get_collection_ref(collection).clear()
    return {alias: x for x in outputs for alias in getattr(x, "aliases", [x.op.name])}


def finished(x: Tensor, activation: Any, collections: Any, scope: VariableScope) -> Tensor:
    x = x if activation is None else activation(x)
    return collect_named_outputs(collections, scope.name, x)
