"""The nodes that write and read a checkpoint, laid out as TensorFlow's are."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.dtypes import DType, as_dtype
from labrun.engine.errors import InvalidArgumentError, NotFoundError, UnimplementedError, advised
from labrun.engine.graph import Operation, Tensor, name_scope
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.ops.create import placeholder_with_default
from labrun.engine.ops.shape import identity
from labrun.engine.ops.state import Assign, group
from labrun.engine.shapes import Dims
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.formats.checkpoint import writer
from labrun.formats.checkpoint.reader import Checkpoint
from labrun.tf._core.variables import Variable

_MATCHED_BY_NAME = (
    "Variables are matched by name. A model built twice gets names that end in _1: call "
    "tf.reset_default_graph() before building it again. To restore only some variables, or "
    "under other names, give the Saver a list or a dict."
)


class _CheckpointOp(OpDef, family=True):
    stateful = shape_blind = True
    differentiable = False

    def names(self) -> list[str]:
        if any(self.ints(2)):
            message = f"'{self.op.name}' is for partitioned variables, which labrun does not have."
            raise UnimplementedError(None, self.op.source, message)
        return [name.decode() for name in self.ints(1)]


class SaveV2(_CheckpointOp):
    signature = "prefix:string, tensor_names:string, shape_and_slices:string, *tensors:any"

    def infer(self) -> Sequence[Spec]:
        return []

    def kernel(self) -> Kernel:
        names, types = self.names(), [tensor.dtype.numpy for tensor in self.inputs[3:]]

        def save(prefix: Any, _names: Any, _slices: Any, *values: Any) -> None:
            # Another thread's step could change a variable after its checksum was taken.
            arrays = map(np.array if threading.active_count() > 1 else np.asarray, values, types)
            writer.write(_text(prefix), dict(zip(names, arrays, strict=True)))

        return save


class RestoreV2(_CheckpointOp):
    """Reads and checks every value before giving any, so a failure changes no variable.

    Our own nodes say in `_shapes` what they expect, and in `_reshape` that the count is enough.
    """

    signature = "prefix:string, tensor_names:string, shape_and_slices:string"
    fresh = returns_list = True

    def infer(self) -> Sequence[Spec]:
        types = self.attrs["dtypes"]
        expected = self.attrs.get("_shapes", [None] * len(types))
        return list(zip(types, map(as_dims, expected), strict=True))

    def kernel(self) -> Kernel:
        names, specs = self.names(), self.infer()

        def restore(prefix: Any, _names: Any, _slices: Any) -> list[Any]:
            checkpoint = Checkpoint(_text(prefix))
            try:
                values = checkpoint.read_all(names)
            except NotFoundError as error:
                if not all(name in checkpoint for name in names):
                    error.add_note(_MATCHED_BY_NAME)
                raise
            found = zip(names, values, specs, strict=True)
            return [self._fitted(checkpoint, name, value, *spec) for name, value, spec in found]

        return restore

    def _fitted(
        self, checkpoint: Checkpoint, name: str, value: Any, dtype: DType, dims: Dims
    ) -> Any:
        if self.attrs.get("_reshape") and value.size == shapes.size(dims):
            value = value.reshape(dims)
        found = as_dtype(value.dtype)
        if found is not dtype or not (dims == value.shape or shapes.compatible(dims, value.shape)):
            message = (
                f"The variable {name} is {dtype.name} of shape {shapes.show(dims)}, but "
                f"{checkpoint.prefix} holds {found.name} of shape {shapes.show(value.shape)}."
            )
            raise advised(
                InvalidArgumentError(None, self.op.source, message),
                "The model has changed since it was saved. Build it as it was, or train it again.",
            )
        return value


def _text(value: Any) -> str:
    return str(np.asarray(value, object).item().decode())


def restored(
    prefix: Any, variables: Mapping[str, Variable], reshape: bool = False, name: str | None = None
) -> list[Tensor]:
    """A checkpoint's values for these variables."""
    return RestoreV2.apply_all(
        prefix,
        list(variables),
        [""] * len(variables),
        name=name,
        dtypes=[variable.dtype.base_dtype for variable in variables.values()],
        _shapes=[_fixed_shape(variable) for variable in variables.values()],
        _reshape=reshape,
    )


def _fixed_shape(variable: Variable) -> TensorShape:
    return TensorShape(None) if variable.op.attrs.get("_resizable") else variable.shape


def add_saving_nodes(
    variables: Mapping[str, Variable], name: Any, filename: Any, reshape: Any
) -> tuple[Tensor, Tensor, Operation]:
    """The tensor to feed a prefix to, the one to fetch to save, and the op that restores."""
    refs = [variable.as_graph_element() for variable in variables.values()]
    with name_scope(name, values=refs):
        default = placeholder_with_default(filename, (), name="filename")
        prefix = placeholder_with_default(default, (), name="Const")
        save = SaveV2.node(prefix, list(variables), [""] * len(refs), refs)
        with prefix.graph.control_dependencies([save]):
            saved = identity(prefix, name="control_dependency")
        assignments = [
            Assign.apply(ref, value, validate_shape=shapes.is_known(value.dims))
            for ref, value in zip(refs, restored(prefix, variables, reshape), strict=True)
        ]
        return prefix, saved, group(assignments, name="restore_all")
