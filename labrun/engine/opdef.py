"""How an op is defined, and how Python values become its inputs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, TypeAlias, TypeVar

from labrun.engine import dtypes, nest
from labrun.engine.dtypes import DType
from labrun.engine.errors import advised
from labrun.engine.graph import get_default_graph, graph_of, name_scope
from labrun.engine.node import Operand, Operation, Tensor
from labrun.engine.shapes import Dims
from labrun.engine.static import static_value
from labrun.engine.values import to_array

Spec: TypeAlias = tuple[DType, Dims]
Kernel: TypeAlias = Callable[..., Any]
Gradients: TypeAlias = Sequence[Any]  # for each input a Tensor, IndexedSlices or None
T = TypeVar("T")

# Kinds of element, in numpy's letters.
FLOAT, INEXACT, INTEGER, REAL, NUMBER, BOOL, ANY = "f", "fc", "iu", "fiu", "fiuc", "b", "fiucbO"
SIGNED_REAL, SIGNED = "fi", "fic"

REGISTRY: dict[str, type[OpDef]] = {}


class OpDef:
    """An op's meaning. Subclass it under TensorFlow's type name; each node gets an instance.

    `signature` names the inputs as TensorFlow does. Plain names share one dtype, of a kind in
    `kinds`. A mark after a name says otherwise, and `*name` is a list of inputs:

        :static   integers that `kernel` reads with `ints`; its function is not given them
        :index    integers that the kernel is given as it runs
        :ref      a variable; the kernel is given its Cell
        :any      any dtype of its own
        :bool     that dtype, as for any other dtype's name
    """

    type: ClassVar[str]
    signature: ClassVar[str] = ""
    kinds: ClassVar[str] = ANY

    # Traits, by which the planner treats an op without knowing it.
    stateful: ClassVar[bool] = False  # runs once for each run, and is never folded or shared
    folds: ClassVar[bool] = True  # with constant inputs, it can be worked out ahead of the run
    mutates: ClassVar[bool] = False  # changes its :ref inputs
    returns_ref: ClassVar[bool] = False  # its output is the variable itself
    fresh: ClassVar[bool] = False  # its results are new arrays, never views or its own inputs
    accepts_out: ClassVar[bool] = False  # its kernel can write the result into `out=`
    overwrites: ClassVar[tuple[int, ...]] = ()  # the inputs that `out` may be
    elementwise: ClassVar[bool] = False  # its kernel may be given any part of its arrays
    shape_blind: ClassVar[bool] = False  # its kernel needs no shapes at plan time
    returns_list: ClassVar[bool] = False  # its kernel returns a sequence, even of one result
    draws_batches: ClassVar[bool] = False  # it hands out input data, whose shapes may vary
    checks: ClassVar[bool] = False  # it is run for its error, even if its result is not used
    differentiable: ClassVar[bool] = True
    passes_slices: ClassVar[bool] = False  # `gradient` takes IndexedSlices as they are

    _parameters: ClassVar[list[tuple[str, str]]]

    def __init_subclass__(cls, family: bool = False, type: str | None = None) -> None:
        cls.type = type or cls.__name__
        parts = (part.strip().partition(":") for part in cls.signature.split(","))
        cls._parameters = [(name, mark) for name, _, mark in parts if name]
        if not family:
            REGISTRY[cls.type] = cls

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.inputs = op.inputs
        self.outputs = op.outputs
        self.attrs = op.attrs

    # What a definition provides

    def infer(self) -> Sequence[Spec]:
        """Each output's dtype and shape. Raise ValueError for inputs that cannot work."""
        raise NotImplementedError

    def kernel(self) -> Kernel:
        """Make the function from input values to the output value, or to a sequence of them.

        Unless the op is `shape_blind`, every input's shape and :static value is known here.
        The function never changes its inputs, and raises ValueError for a bad value.
        """
        raise NotImplementedError

    def gradient(self, *grads: Any) -> Gradients:
        """Build the inputs' gradients from the outputs', of which some may be None.

        Trailing inputs that have none may be left out.
        """
        raise LookupError(f"{self.type} '{self.op.name}' has no gradient.")

    def simplify(self) -> Sequence[Tensor] | None:
        """Build cheaper tensors that are equal to the outputs, at plan time, or return None."""
        return None

    def simplify_consumer(self, consumer: OpDef) -> Sequence[Tensor] | None:
        """The same for an op whose first input is this one's output."""
        return None

    def summed_over_steps(self, joined: Callable[[Tensor], Tensor]) -> Tensor | None:
        """In a loop, build the output's sum over all steps, if the inputs give it more cheaply."""
        return None

    def partial_value(self) -> Sequence[int | None] | None:
        """The known elements of an output that is a shape or a size, where not all are."""
        return None

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        """Told which outputs a plan uses, before `kernel`. Other inputs arrive as None."""
        return self.inputs

    def changes_variables(self) -> bool:
        return self.mutates

    def is_stateful(self) -> bool:
        return self.stateful or self.mutates

    def rebuilt_attrs(self, inputs: Sequence[Tensor]) -> dict[str, Any]:
        """The attributes for a plan's copy of this node, which has the given inputs."""
        return self.attrs

    # What a definition can ask

    @property
    def output(self) -> Tensor:
        return self.outputs[0]

    @property
    def dtype(self) -> DType:
        """The dtype of the first input."""
        return self.inputs[0].dtype.base_dtype

    @property
    def is_planned(self) -> bool:
        """Whether this is a plan's copy. That may know and check more than TensorFlow's node."""
        return bool(self.op.graph.is_plan)

    def shape(self, index: int = 0) -> tuple[int, ...]:
        """An input's shape, in `kernel`."""
        return self.inputs[index].dims  # type: ignore[return-value]

    @property
    def output_shape(self) -> tuple[int, ...]:
        """The first output's shape, in `kernel`, unless it depends on the values."""
        return self.outputs[0].dims  # type: ignore[return-value]

    def ints(self, index: int) -> Any:
        """An input's value as a Python number or list, or None while it is unknown."""
        value = static_value(self.inputs[index])
        return None if value is None else value.tolist()

    def state(self, create: Callable[[], T]) -> T:
        """What this node keeps from run to run in one session, in `kernel`."""
        kept: T = self.op.graph.state_of(self.op.source, create)
        return kept

    def marked(self, mark: str) -> Collection[int]:
        """The positions of the inputs that have a mark in the signature."""
        if mark and f":{mark}" not in self.signature:
            return ()
        marks: list[str] = []
        for name, own in self._parameters:
            marks += [own] * (len(self.inputs) - len(self._parameters) + 1 if name[0] == "*" else 1)
        return [position for position, own in enumerate(marks) if own == mark]

    def run_time_inputs(self) -> Sequence[Tensor]:
        """The inputs that the kernel's function is given."""
        static = self.marked("static")
        return [x for i, x in enumerate(self.inputs) if i not in static] if static else self.inputs

    # Building nodes

    @classmethod
    def apply(cls, *args: Any, name: str | None = None, **attrs: Any) -> Tensor:
        """Add the op to the graph of its inputs, and return its first output."""
        return cls.apply_all(*args, name=name, **attrs)[0]

    @classmethod
    def apply_all(cls, *args: Any, name: str | None = None, **attrs: Any) -> list[Tensor]:
        inputs, name = cls._prepare(args, name)
        return list(graph_of(inputs).compute(cls, inputs, attrs, name))

    @classmethod
    def node(cls, *args: Any, name: str | None = None, **attrs: Any) -> Operation:
        inputs, name = cls._prepare(args, name)
        return graph_of(inputs).add_operation(cls, inputs, attrs, name)

    @classmethod
    def _prepare(cls, args: Sequence[Any], name: str | None) -> tuple[list[Tensor], str]:
        if all(type(arg) is Tensor for arg in args):
            return cls._convert(args), name or cls.type
        lists = [arg for (key, _), arg in zip(cls._parameters, args, strict=True) if key[0] == "*"]
        # Constants for Python values are named after the op: add/y.
        with name_scope(name or cls.type, values=[*args, *nest.flatten(lists)]) as scope:
            return cls._convert(args), scope

    @classmethod
    def _convert(cls, args: Sequence[Any]) -> list[Tensor]:
        inputs = []
        shared: DType | None = None
        for (key, mark), arg in zip(cls._parameters, args, strict=True):
            named = [(key, arg)]
            if key[0] == "*":
                if not isinstance(arg, list | tuple):
                    raise TypeError(f"{cls.type} expects a list of tensors, found {arg!r:.80}.")
                named = [(f"{key[1:]}_{i}", item) for i, item in enumerate(arg)]
                if not mark and shared is None:  # a tensor in the list sets the dtype for all
                    known = (item.as_tensor() for item in arg if isinstance(item, Operand))
                    shared = next((tensor.dtype.base_dtype for tensor in known), None)
            for label, value in named:
                if mark in ("", "ref"):
                    tensor = cls._shared_input(label, value, mark, shared)
                    shared = tensor.dtype.base_dtype
                else:
                    tensor = cls._own_input(label, value, mark)
                inputs.append(tensor)
        return inputs

    @classmethod
    def _shared_input(cls, label: str, value: Any, mark: str, shared: DType | None) -> Tensor:
        if mark == "ref":
            tensor = value.as_graph_element() if isinstance(value, Operand) else None
            if tensor is None or tensor.dtype is not tensor.dtype.ref:
                raise TypeError(f"{cls.type} changes a variable, but was given {value!r:.80}.")
        elif isinstance(value, Operand):
            tensor = value.as_tensor()
        else:
            tensor = convert_to_tensor(value, shared, label)
        found = tensor.dtype.base_dtype
        if shared is not None and found is not shared:
            raise advised(
                TypeError(
                    f"{cls.type} needs inputs of one dtype, found {shared.name} and then "
                    f"{found.name} ('{tensor.name}')."
                ),
                _advice_for_mixed(shared, found),
            )
        if found.kind not in cls.kinds:
            error = TypeError(f"{cls.type} cannot take {found.name} values ('{tensor.name}').")
            wanted = "float32" if "f" in cls.kinds else "bool" if cls.kinds == BOOL else "int32"
            raise advised(error, f"Convert them, as in tf.cast(x, tf.{wanted}).")
        return tensor

    @classmethod
    def _own_input(cls, label: str, value: Any, mark: str) -> Tensor:
        if mark == "any":
            return convert_to_tensor(value, name=label)
        if mark not in ("static", "index"):
            wanted = dtypes.as_dtype(mark)
            tensor = convert_to_tensor(value, name=label, preferred_dtype=wanted)
            fits = tensor.dtype.base_dtype is wanted
        else:
            # An empty list is floats, except where it is a shape or some axes.
            listed = dtypes.int32 if mark == "static" and not hasattr(value, "__array__") else None
            tensor = convert_to_tensor(value, name=label, preferred_dtype=listed)
            fits, mark = tensor.dtype.is_integer, "integer"
        if not fits:
            raise TypeError(
                f"{cls.type} needs {mark} values for {label}, found {tensor.dtype.name}."
            )
        return tensor


def _advice_for_mixed(*mixed: DType) -> str:
    """Towards float32, or else towards the float, so that following it drops no fraction."""
    wanted = max(mixed, key=lambda dtype: (dtype is dtypes.float32, dtype.is_floating))
    advice = f"Convert the one that is not {wanted.name}, as in tf.cast(x, tf.{wanted.name})."
    if wanted is dtypes.float32 and dtypes.float64 in mixed:
        advice += " numpy makes float64, unless you add .astype(np.float32)."
    return advice


class Const(OpDef):
    """The one op that all others need, as their Python arguments become constants."""

    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(self.attrs["dtype"], self.attrs["value"].shape)]

    def kernel(self) -> Kernel:
        value = self.attrs["value"]
        return lambda: value


def constant_of(array: Any, name: str | None = None) -> Tensor:
    """A constant that takes over `array`."""
    array.flags.writeable = False
    attrs = {"value": array, "dtype": dtypes.as_dtype(array.dtype)}
    (tensor,) = get_default_graph().compute(Const, [], attrs, name or "Const")
    return tensor


def _holds_tensors(value: Any) -> bool:
    if not isinstance(value, list | tuple):
        return isinstance(value, Operand)
    # Looking at the few distinct types first keeps long lists of numbers quick.
    kinds = set(map(type, value))
    return any(issubclass(kind, Operand | list | tuple) for kind in kinds) and any(
        map(_holds_tensors, value)
    )


def _packed(items: Any, dtype: DType, name: str) -> Tensor:
    with name_scope(name, values=nest.flatten(items)) as scope:
        parts = [convert_to_tensor(item, dtype, str(i)) for i, item in enumerate(items)]
        return REGISTRY["Pack"].apply(parts, axis=0, name=scope)


def convert_to_tensor(
    value: Any,
    dtype: Any = None,
    name: str | None = None,
    preferred_dtype: Any = None,
    dtype_hint: Any = None,
) -> Tensor:
    """A tensor for a tensor, a variable, a Python or numpy value, or a list that mixes them."""
    dtype = None if dtype is None else dtypes.as_dtype(dtype).base_dtype
    if isinstance(value, Operand):
        tensor = value.as_tensor()
        if dtype is not None and tensor.dtype.base_dtype is not dtype:
            raise advised(
                ValueError(f"Expected {dtype.name}, found {tensor.dtype.name} '{tensor.name}'."),
                f"Convert it with tf.cast(x, tf.{dtype.name}).",
            )
        return tensor
    if isinstance(value, Operation):
        raise TypeError(f"Expected a tensor, found {value!r}, which has no value.")
    if _holds_tensors(value):
        first = next(item for item in nest.flatten(value) if isinstance(item, Operand))
        return _packed(value, dtype or first.as_tensor().dtype, name or "packed")
    preferred = preferred_dtype or dtype_hint
    if dtype is None and preferred is not None:
        try:
            return constant_of(to_array(value, dtypes.as_dtype(preferred).base_dtype), name)
        except TypeError:
            pass
    return constant_of(to_array(value, dtype), name)
