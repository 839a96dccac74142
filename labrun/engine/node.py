"""The nodes and edges of a graph: Operation and Tensor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from labrun.engine import shapes
from labrun.engine.dtypes import DType
from labrun.engine.errors import OperatorNotAllowedInGraphError, advised
from labrun.engine.origin import Origin
from labrun.engine.shapes import Dims
from labrun.engine.tensor_shape import TensorShape, as_dims


class Operand:
    """Stands for an array that exists only while the graph runs: a Tensor or a Variable."""

    # Makes `array * tensor` call the tensor. `__array_ufunc__ = None` breaks `array += tensor`.
    __array_priority__ = 100

    def as_tensor(self) -> Tensor:
        """What an op that takes this as an input reads."""
        raise NotImplementedError

    def as_graph_element(self) -> Tensor:
        """What a fetch or a feed of this means."""
        return self.as_tensor()

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise advised(
            NotImplementedError(f"numpy cannot use {self!r}: it has no value yet."),
            "Use the tf function of that name, or get the value first with sess.run(tensor).",
        )

    if TYPE_CHECKING:  # bound in ops/operators.py

        def __add__(self, other: Any) -> Tensor: ...
        def __radd__(self, other: Any) -> Tensor: ...
        def __sub__(self, other: Any) -> Tensor: ...
        def __rsub__(self, other: Any) -> Tensor: ...
        def __mul__(self, other: Any) -> Tensor: ...
        def __rmul__(self, other: Any) -> Tensor: ...
        def __truediv__(self, other: Any) -> Tensor: ...
        def __rtruediv__(self, other: Any) -> Tensor: ...
        def __floordiv__(self, other: Any) -> Tensor: ...
        def __mod__(self, other: Any) -> Tensor: ...
        def __pow__(self, other: Any) -> Tensor: ...
        def __rpow__(self, other: Any) -> Tensor: ...
        def __matmul__(self, other: Any) -> Tensor: ...
        def __and__(self, other: Any) -> Tensor: ...
        def __or__(self, other: Any) -> Tensor: ...
        def __lt__(self, other: Any) -> Tensor: ...
        def __le__(self, other: Any) -> Tensor: ...
        def __gt__(self, other: Any) -> Tensor: ...
        def __ge__(self, other: Any) -> Tensor: ...
        def __neg__(self) -> Tensor: ...
        def __abs__(self) -> Tensor: ...
        def __invert__(self) -> Tensor: ...
        def __getitem__(self, key: Any) -> Tensor: ...


class Composite:
    """Several tensors that are fetched and fed as one: IndexedSlices or a SparseTensor."""

    def parts(self) -> list[Tensor]:
        raise NotImplementedError

    def value_of(self, parts: Sequence[Any]) -> Any:
        """What a fetch of this gives, from the values of its parts."""
        raise NotImplementedError


class Tensor(Operand):
    """One output of an operation."""

    constant: Any = None  # its value, once that is known ahead of the run
    varies = False  # set once it is clear that the value cannot be known

    def __init__(self, op: Operation, value_index: int, dtype: DType, dims: Dims) -> None:
        self.op = op
        self.value_index = value_index
        self.dtype = dtype
        self.dims = dims

    @property
    def name(self) -> str:
        return f"{self.op.name}:{self.value_index}"

    @property
    def graph(self) -> Any:
        return self.op.graph

    @property
    def device(self) -> str:
        return self.op.device

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.dims)

    def get_shape(self) -> TensorShape:
        return self.shape

    def set_shape(self, shape: Any) -> None:
        self.dims = shapes.merge(self.dims, as_dims(shape))

    def consumers(self) -> list[Operation]:
        return [op for op in self.graph.get_operations() if self in op.inputs]

    def as_tensor(self) -> Tensor:
        return self

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        return self.graph.session_for(session, "eval").run(self, feed_dict)

    def __bool__(self) -> NoReturn:
        raise advised(
            OperatorNotAllowedInGraphError(
                f"Tensor '{self.name}' was used as a Python bool, but it has no value until the "
                "graph runs."
            ),
            "To choose inside the graph, use tf.cond or tf.where. To choose in Python, test "
            "sess.run(tensor). To see whether there is a tensor, write `is not None`.",
        )

    def __iter__(self) -> NoReturn:
        raise advised(
            OperatorNotAllowedInGraphError(f"Python cannot loop over tensor '{self.name}'."),
            "Use tf.unstack or tf.map_fn, or loop over sess.run(tensor).",
        )

    def __len__(self) -> NoReturn:
        raise TypeError(f"Tensor '{self.name}' has no len(). Use x.shape[0] or tf.shape(x)[0].")

    def __copy__(self) -> Tensor:
        return self

    def __str__(self) -> str:
        shape = "" if self.dims is None else f", shape={self.shape}"
        device = f", device={self.device}" if self.device else ""
        return f'Tensor("{self.name}"{shape}, dtype={self.dtype.name}{device})'

    def __repr__(self) -> str:
        return f"<tf.Tensor '{self.name}' shape={self.shape} dtype={self.dtype.name}>"


class Operation:
    """A node. What it computes is in `definition`, an instance of its OpDef."""

    # Most nodes leave these as they are.
    control_inputs: list[Operation] = []  # noqa: RUF012 (replaced, never changed)
    device = ""
    origin: Origin | None = None
    frame: str | None = None  # the branch or loop body that the node was built in
    index = 0  # its place in the graph, after all that it depends on

    def __init__(
        self, graph: Any, kind: Any, name: str, inputs: list[Tensor], attrs: dict[str, Any]
    ) -> None:
        self.graph = graph
        self.name = name
        self.type: str = kind.type
        self.inputs = inputs
        self.attrs = attrs
        self.outputs: list[Tensor] = []
        self.source = self  # in a plan, the node of the student's graph that this stands for
        self.definition = kind(self)
        for dtype, dims in self.definition.infer():
            self.add_output(dtype.ref if kind.returns_ref else dtype.base_dtype, dims)

    def add_output(self, dtype: DType, dims: Dims) -> Tensor:
        self.outputs.append(Tensor(self, len(self.outputs), dtype, dims))
        return self.outputs[-1]

    def values(self) -> tuple[Tensor, ...]:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> Any:
        if name not in self.attrs:
            raise ValueError(f"Operation '{self.name}' has no attribute {name!r}.")
        return self.attrs[name]

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        self.graph.session_for(session, "run").run(self, feed_dict)

    def __repr__(self) -> str:
        return f"<tf.Operation '{self.name}' type={self.type}>"
