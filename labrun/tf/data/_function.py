"""A Python function as a dataset uses it: traced once, then planned like any other subgraph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from labrun.engine.errors import advised
from labrun.engine.graph import Graph, Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.ops.create import placeholder
from labrun.engine.ops.state import VariableV2
from labrun.engine.plan.draft import Draft
from labrun.engine.plan.emit import inner_function
from labrun.engine.plan.subgraph import Subgraph


class Function(NamedTuple):
    subgraph: Subgraph  # its parameters are an element's components, then what it captures
    captured: list[Tensor]


def traced(
    graph: Graph, specs: Sequence[Spec], body: Callable[[list[Tensor]], list[Tensor]]
) -> Function:
    """Call `body` on placeholders.

    Its nodes are kept out of the graph and numbered from zero, as TensorFlow's are: the seeds of
    random ops, here and in the rest of the program, follow from those numbers.
    """
    with graph.as_default(), graph.apart():
        params = [placeholder(dtype, dims, f"args_{i}") for i, (dtype, dims) in enumerate(specs)]
        results = body(params)
        ops = graph.get_operations()
    own = set(ops)
    if any(isinstance(op.definition, VariableV2) for op in ops):
        raise advised(
            ValueError("A dataset's function cannot create a variable."),
            "Create it before the dataset, or apply the layer to what get_next() returns.",
        )
    used = [*(tensor for op in ops for tensor in op.inputs), *results]
    captured = list(dict.fromkeys(tensor for tensor in used if tensor.op not in own))
    return Function(Subgraph([*params, *captured], results, []), captured)


def compiled(definition: OpDef, attribute: str, captured: Sequence[Tensor] = ()) -> Kernel:
    """The subgraph in an attribute as a Python function, in `kernel`."""
    subgraph: Subgraph = definition.attrs[attribute]
    draft = Draft({}, definition.op.graph.rewrite)  # its random ops start from their seeds
    own = subgraph.params[: len(subgraph.params) - len(captured)]
    params = [draft.parameter(x.dtype, x.dims) for x in [*own, *captured]]
    return inner_function(draft, params, draft.lower(subgraph, params))
