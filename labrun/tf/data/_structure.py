"""What a dataset's elements look like: their nesting, dtypes and shapes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from labrun.engine import nest, shapes
from labrun.engine.dtypes import DType, as_dtype
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Spec, convert_to_tensor
from labrun.engine.shapes import Dims
from labrun.engine.tensor_shape import TensorShape, as_dims


def _leaves(value: Any) -> list[Any]:
    """Unlike elsewhere, a list is one value here: only tuples and dicts nest."""
    if isinstance(value, Mapping):
        value = tuple(value[key] for key in sorted(value))
    return (
        [leaf for item in value for leaf in _leaves(item)] if isinstance(value, tuple) else [value]
    )


def _skeleton(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _skeleton(item) for key, item in value.items()}
    if isinstance(value, tuple):
        items = map(_skeleton, value)
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    return None


class Structure(NamedTuple):
    types: Any  # nested as the elements are
    dims: list[Dims]

    @classmethod
    def declared(cls, output_types: Any, output_shapes: Any) -> Structure:
        types = nest.map_structure(as_dtype, output_types)
        if output_shapes is None:
            return cls(types, [None] * len(nest.flatten(types)))
        return cls(types, list(map(as_dims, nest.flatten_up_to(types, output_shapes))))

    @classmethod
    def of(cls, element: Any) -> tuple[Structure, list[Tensor]]:
        """The structure of some nested values, and their tensors."""
        leaves = _leaves(element)
        if any(hasattr(leaf, "dense_shape") for leaf in leaves):
            raise advised(
                TypeError("A dataset's elements cannot hold a SparseTensor in labrun."),
                "Use its .values or tf.sparse_tensor_to_dense, and batch with padded_batch.",
            )
        tensors = [convert_to_tensor(leaf, name=f"component_{i}") for i, leaf in enumerate(leaves)]
        types = nest.pack_sequence_as(_skeleton(element), [x.dtype.base_dtype for x in tensors])
        return cls(types, [x.dims for x in tensors]), tensors

    @property
    def dtypes(self) -> list[DType]:
        return nest.flatten(self.types)

    @property
    def specs(self) -> list[Spec]:
        return list(zip(self.dtypes, self.dims, strict=True))

    def packed(self, leaves: Iterable[Any]) -> Any:
        return nest.pack_sequence_as(self.types, leaves)

    def batched(self, size: int | None) -> Structure:
        return self._replace(dims=[None if dims is None else (size, *dims) for dims in self.dims])

    def unbatched(self) -> Structure:
        return self._replace(dims=[dims and dims[1:] for dims in self.dims])

    def check_types(self, other: Structure) -> None:
        nest.assert_same_structure(self.types, other.types)
        if self.dtypes != other.dtypes:
            raise TypeError(f"Expected a dataset of {self.types}, found {other.types}.")

    def check_shapes(self, found: Sequence[Dims], kind: type[Exception] = TypeError) -> None:
        if not all(map(shapes.compatible, self.dims, found)):
            lists = (", ".join(map(shapes.show, dims)) for dims in (self.dims, found))
            raise kind("Expected elements of the shapes {}, found {}.".format(*lists))


class Structured:
    """What datasets and iterators both tell about their elements."""

    structure: Structure

    @property
    def output_types(self) -> Any:
        return self.structure.types

    @property
    def output_shapes(self) -> Any:
        return self.structure.packed(map(TensorShape, self.structure.dims))

    @property
    def output_classes(self) -> Any:
        return self.structure.packed(Tensor for _ in self.structure.dims)


def get_output_types(dataset_or_iterator: Structured) -> Any:
    return dataset_or_iterator.output_types


def get_output_shapes(dataset_or_iterator: Structured) -> Any:
    return dataset_or_iterator.output_shapes


def get_output_classes(dataset_or_iterator: Structured) -> Any:
    return dataset_or_iterator.output_classes
