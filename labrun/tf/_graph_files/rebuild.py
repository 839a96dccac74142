"""A GraphDef's nodes, added to the default graph."""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from labrun.engine import dtypes, shapes
from labrun.engine.control.cond import add_cond
from labrun.engine.errors import UnimplementedError, advised
from labrun.engine.graph import Operation, Tensor, get_default_graph
from labrun.engine.opdef import REGISTRY, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.plan.subgraph import Subgraph
from labrun.tf._graph_files.nodes import FRAME, Body, Node, in_order, read_nodes, tensor_name
from labrun.tf._graph_files.translate import BRANCHING, translate
from labrun.tf.compat._text import as_text

# The attributes in which TensorFlow's ops say what they give.
_TYPE_LISTS = ("output_types", "component_types", "dtypes", "Tout", "OUT_TYPE", "Tdense")
_TYPES = ("dtype", "out_type", "output_type", "T")


class Unrunnable(OpDef, family=True):
    """Keeps the place of a node that labrun cannot run. Only a run that needs it fails."""

    stateful = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [(dtype, None) for dtype in self.attrs["_types"]]

    def kernel(self) -> Kernel:
        node = self.op.source
        message = (
            f"Cannot run {node.type} '{node.name}' of the imported graph: {self.attrs['_why']}."
        )

        def refuse(*_: Any) -> NoReturn:
            raise advised(
                UnimplementedError(None, node, message),
                "Build the model with the code that made it, and restore its variables with "
                "tf.train.Saver().restore(sess, path). If this node only supplies data, feed it.",
            )

        return refuse


def import_graph_def(
    graph_def: Any,
    input_map: Mapping[str, Any] | None = None,
    return_elements: Sequence[str] | None = None,
    name: str | None = None,
) -> list[Tensor | Operation] | None:
    rebuilt = Rebuilt(graph_def, input_map, "import" if name is None else name)
    return None if return_elements is None else list(map(rebuilt.element, return_elements))


class Rebuilt:
    def __init__(self, graph_def: Any, input_map: Mapping[str, Any] | None, scope: str) -> None:
        nodes = translate(read_nodes(graph_def), graph_def.versions.producer)
        ordered = list(in_order(nodes, nodes))
        self._graph = graph = get_default_graph()
        self._ops: dict[str, Operation] = {}
        self._frames: dict[str, Any] = {"": graph.frame}  # the top level goes where we are
        self._replacements = {
            tensor_name(as_text(key)): convert_to_tensor(value)
            for key, value in (input_map or {}).items()
        }
        self._outputs_used: Counter[str] = Counter()
        for tensor in [*self._replacements, *(x for node in ordered for x in node.tensors())]:
            source, _, number = tensor.partition(":")
            if source not in nodes:
                raise ValueError(f"input_map names '{tensor}', which is not in the GraphDef.")
            self._outputs_used[source] = max(self._outputs_used[source], int(number) + 1)
        with graph.name_scope(scope) as self.prefix:
            for node in ordered:
                self._add(node)

    def element(self, name: str | bytes) -> Any:
        """The Tensor or Operation that had this name in the GraphDef."""
        source, colon, number = as_text(name).partition(":")
        try:
            return self._ops[source].outputs[int(number)] if colon else self._ops[source]
        except LookupError:
            raise ValueError(f"The GraphDef has nothing named {name!r}.") from None

    def _tensor(self, name: str) -> Tensor:
        original: Tensor = self.element(name)
        replacement = self._replacements.get(name, original)
        if replacement.dtype.base_dtype is not original.dtype.base_dtype:
            raise ValueError(
                f"input_map gives {replacement.dtype.name} for '{name}', "
                f"which is {original.dtype.name}."
            )
        return replacement

    def _frame(self, name: str) -> Any:
        if name not in self._frames:
            self._frames[name] = self._graph.unique_name(name)
        return self._frames[name]

    def _subgraph(self, body: Body) -> Subgraph:
        params, results = ([*map(self._tensor, names)] for names in (body.params, body.results))
        return Subgraph(
            params, results, [*map(self.element, body.targets)], self._frame(body.frame)
        )

    def _add(self, node: Node) -> None:
        graph, attrs = self._graph, dict(node.attrs)
        recorded_shapes, frame = attrs.pop("_output_shapes", []), attrs.pop(FRAME, "")
        with graph.setting(
            frame=self._frame(frame),
            controls=graph.controls + [self.element(name) for name in node.controls],
            default_device=node.device or graph.default_device,
        ):
            op = self._ops[node.name] = self._build(node, attrs)
        for output, shape in zip(op.outputs, recorded_shapes, strict=False):
            with suppress(ValueError):  # input_map can change a shape
                output.dims = shapes.merge(output.dims, shape.sizes)

    def _build(self, node: Node, attrs: dict[str, Any]) -> Operation:
        inputs = [self._tensor(name) for name in node.inputs]
        attrs = {k: self._subgraph(v) if isinstance(v, Body) else v for k, v in attrs.items()}
        if node.type == BRANCHING:
            return add_cond(inputs[0], [attrs["1"], attrs["0"]], lambda tensor: tensor)
        name, kind = self._free_name(node.name) + "/", _op_named(node.type)
        why = node.problem or ("" if kind else "labrun lacks that op")
        if kind and not why:
            try:
                # Tried outside the graph first, as a node once added cannot be taken back.
                trial = Operation(self._graph, kind, node.name, inputs, attrs)
                if len(trial.outputs) >= self._outputs_used[node.name] and _fits(kind, inputs):
                    return self._graph.add_operation(kind, inputs, attrs, name)
                why = "labrun's op of that name has other inputs or outputs"
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                why = f"labrun's op of that name refuses it ({error})"
        recorded = len(node.attrs.get("_output_shapes", [None]))
        types = _output_types(attrs, max(self._outputs_used[node.name], recorded))
        op = self._graph.add_operation(
            Unrunnable, inputs, attrs | {"_types": types, "_why": why}, name
        )
        op.type = node.type
        return op

    def _free_name(self, name: str) -> str:
        """Unlike a new op's name, it may differ from another in case alone."""
        unique = self._graph.unique_name(name)
        try:
            self._graph.get_operation_by_name(self.prefix + name)
        except KeyError:
            return self.prefix + name
        return unique


def _fits(kind: type[OpDef], inputs: list[Tensor]) -> bool:
    named = len(kind._parameters)
    return not named or "*" in kind.signature or len(inputs) == named


def _output_types(attrs: dict[str, Any], count: int) -> list[dtypes.DType]:
    listed: Any = next((attrs[key] for key in _TYPE_LISTS if attrs.get(key)), [])
    single = (attrs[key] for key in _TYPES if isinstance(attrs.get(key), dtypes.DType))
    return [*listed, *[next(single, dtypes.float32)] * (count - len(listed))]


def _op_named(name: str) -> type[OpDef] | None:
    """An op is registered when its module is imported, and most are imported on first use."""
    for package in ("labrun.engine", "labrun.tf"):
        if name not in REGISTRY:
            _import_all(package)
    return REGISTRY.get(name)


@functools.cache
def _import_all(package: str) -> None:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, package + "."):
        importlib.import_module(module.name)
