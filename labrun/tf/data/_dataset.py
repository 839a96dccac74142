"""The Dataset: each method adds a stage to the graph, and works out what its elements look like."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import labrun.tf as tf
from labrun.engine import dtypes, nest, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.checks import assert_that
from labrun.engine.ops.random import get_seed
from labrun.engine.static import partial_value, static_value
from labrun.engine.tensor_shape import Dimension
from labrun.tf._input.elements import blank, row_count
from labrun.tf._input.files import matching_files
from labrun.tf._input.strings import reduce_join, string_join
from labrun.tf.data import _iterator, _ordering, _sources, _stages
from labrun.tf.data._function import Function, traced
from labrun.tf.data._structure import Structure, Structured

AUTOTUNE = -1


def _int64(value: Any, name: str) -> Tensor:
    return convert_to_tensor(value, dtypes.int64, name)


def _seeds(seed: int | None) -> tuple[Tensor, Tensor]:
    """In as many nodes as TensorFlow takes: later seeds count the nodes before them."""
    first, second = get_seed(seed)
    own = _int64(first or 0, "seed")
    if second is None:
        return own, _int64(0, "seed2")
    with name_scope("seed2") as scope:
        given = _int64(second, "Const")
        unset = tf.logical_and(tf.equal(own, 0), tf.equal(given, 0))
        return own, tf.where(unset, _int64(dtypes.int32.max, "Const"), given, scope)


def _padded_sizes(shape: Any) -> Tensor:
    if not isinstance(shape, Operand):
        listed = shape if isinstance(shape, Iterable) else [shape]
        sizes = (size.value if isinstance(size, Dimension) else size for size in listed)
        shape = [-1 if size is None else size for size in sizes]
    return convert_to_tensor(shape, dtypes.int64)


def _known_size(batch_size: Tensor, drop_remainder: Tensor) -> int | None:
    size = static_value(batch_size) if static_value(drop_remainder) else None
    return None if size is None else int(size)


class Dataset(Structured):
    def __init__(self, variant: Tensor, structure: Structure) -> None:
        self.variant, self.structure = variant, structure

    def __repr__(self) -> str:
        found = nest.map_structure(str, self.output_shapes)
        return f"<DatasetV1Adapter shapes: {found}, types: {self.output_types!r}>".replace("'", "")

    def __iter__(self) -> NoReturn:
        raise advised(
            RuntimeError(
                "Python cannot loop over a dataset: its elements exist only in a session."
            ),
            "Build `item = dataset.make_one_shot_iterator().get_next()`, then call sess.run(item).",
        )

    # Where a dataset starts

    @staticmethod
    def from_tensors(tensors: Any) -> Dataset:
        with name_scope("normalize_element"):
            structure, values = Structure.of(tensors)
        return Dataset(_sources.TensorDataset.apply(values), structure)

    @staticmethod
    def from_tensor_slices(tensors: Any) -> Dataset:
        with name_scope("normalize_element"):
            structure, values = Structure.of(tensors)
        row_count(structure.dims)
        return Dataset(_sources.TensorSliceDataset.apply(values), structure.unbatched())

    @staticmethod
    def from_generator(
        generator: Callable[..., Any],
        output_types: Any,
        output_shapes: Any = None,
        args: Any = None,
    ) -> Dataset:
        if not callable(generator):
            raise TypeError("Give from_generator the function itself, without calling it.")
        structure = Structure.declared(output_types, output_shapes)
        attrs = {"generator": generator, "structure": structure.types, "dims": structure.dims}
        given = [] if args is None else [convert_to_tensor(arg, name="args") for arg in args]
        return Dataset.from_tensors(0).flat_map(
            lambda _: Dataset(_sources.GeneratedDataset.apply(given, **attrs), structure)
        )

    @staticmethod
    def range(*args: Any) -> Dataset:
        if not 1 <= len(args) <= 3:
            raise ValueError(f"Expected stop, or start, stop and perhaps step, found {args}.")
        limits = ((0, *args, 1) if len(args) == 1 else (*args, 1))[:3]
        variant = _sources.RangeDataset.apply(*map(_int64, limits, ("start", "stop", "step")))
        return Dataset(variant, Structure(dtypes.int64, [()]))

    @staticmethod
    def zip(datasets: Any) -> Dataset:
        parts = nest.flatten(datasets)
        if isinstance(datasets, list) or not all(isinstance(part, Dataset) for part in parts):
            raise TypeError(f"Expected a tuple or dict of datasets, found {datasets!r:.80}.")
        types = nest.map_structure(lambda part: part.output_types, datasets)
        structure = Structure(types, [dims for part in parts for dims in part.structure.dims])
        return Dataset(_stages.ZipDataset.apply([part.variant for part in parts]), structure)

    @staticmethod
    def list_files(file_pattern: Any, shuffle: bool | None = None, seed: Any = None) -> Dataset:
        with name_scope("list_files"):
            pattern = convert_to_tensor(file_pattern, dtypes.string, "file_pattern")
            names = matching_files(pattern)
            found = tf.greater(tf.shape(names)[0], 0)
            message = string_join(["No file matches ", reduce_join(pattern, separator=", ")])
            with tf.control_dependencies([assert_that(found, [message])]):
                names = tf.identity(names)
            dataset = Dataset.from_tensor_slices(names)
            if shuffle is None or shuffle:
                return dataset.shuffle(tf.maximum(tf.shape(names, out_type=tf.int64)[0], 1), seed)
            return dataset

    # Stages that leave each element as it is

    def _then(self, kind: type[_stages.Stage], *inputs: Any, **attrs: Any) -> Dataset:
        return Dataset(kind.apply(self.variant, *inputs, **attrs), self.structure)

    def shuffle(
        self, buffer_size: Any, seed: int | None = None, reshuffle_each_iteration: Any = None
    ) -> Dataset:
        anew = reshuffle_each_iteration is None or bool(reshuffle_each_iteration)
        inputs = _int64(buffer_size, "buffer_size"), *_seeds(seed)
        return self._then(_ordering.ShuffleDataset, *inputs, reshuffle_each_iteration=anew)

    def repeat(self, count: Any = None) -> Dataset:
        return self._then(_ordering.RepeatDataset, _int64(-1 if count is None else count, "count"))

    def take(self, count: Any) -> Dataset:
        return self._then(_stages.TakeDataset, _int64(count, "count"))

    def skip(self, count: Any) -> Dataset:
        return self._then(_stages.SkipDataset, _int64(count, "count"))

    def shard(self, num_shards: Any, index: Any) -> Dataset:
        inputs = _int64(num_shards, "num_shards"), _int64(index, "index")
        return self._then(_stages.ShardDataset, *inputs)

    def prefetch(self, buffer_size: Any) -> Dataset:
        size = _int64(AUTOTUNE if buffer_size is None else buffer_size, "buffer_size")
        return self._then(_stages.PrefetchDataset, size)

    def cache(self, filename: Any = "") -> Dataset:
        return self._then(_stages.CacheDataset, convert_to_tensor(filename, name="filename"))

    def concatenate(self, dataset: Dataset) -> Dataset:
        self.structure.check_types(dataset.structure)
        dims = list(map(shapes.common, self.structure.dims, dataset.structure.dims))
        variant = _stages.ConcatenateDataset.apply(self.variant, dataset.variant)
        return Dataset(variant, self.structure._replace(dims=dims))

    # Batches

    def batch(self, batch_size: Any, drop_remainder: Any = False) -> Dataset:
        size = _int64(batch_size, "batch_size")
        whole = convert_to_tensor(drop_remainder, dtypes.bool_, "drop_remainder")
        variant = _stages.BatchDatasetV2.apply(self.variant, size, whole)
        return Dataset(variant, self.structure.batched(_known_size(size, whole)))

    def padded_batch(
        self,
        batch_size: Any,
        padded_shapes: Any,
        padding_values: Any = None,
        drop_remainder: Any = False,
    ) -> Dataset:
        size, kinds = _int64(batch_size, "batch_size"), self.structure.dtypes
        all_sizes = [*map(_padded_sizes, nest.flatten_up_to(self.output_types, padded_shapes))]
        known = [partial_value(sizes) for sizes in all_sizes]
        dims = [
            None if own is None else tuple(None if n == -1 else n for n in own) for own in known
        ]
        for own, wanted in zip(self.structure.dims, dims, strict=True):
            if own is not None and wanted is not None and len(own) != len(wanted):
                raise ValueError(f"Cannot pad shape {shapes.show(own)} to {shapes.show(wanted)}.")
        fills = (
            list(map(blank, kinds))
            if padding_values is None
            else nest.flatten_up_to(self.output_types, padding_values)
        )
        fills = [
            convert_to_tensor(*pair, "padding_value") for pair in zip(fills, kinds, strict=True)
        ]
        whole = convert_to_tensor(drop_remainder, dtypes.bool_, "drop_remainder")
        variant = _stages.PaddedBatchDatasetV2.apply(self.variant, size, all_sizes + fills, whole)
        return Dataset(
            variant, Structure(self.output_types, dims).batched(_known_size(size, whole))
        )

    def unbatch(self) -> Dataset:
        row_count(self.structure.dims)
        batches = self.map(lambda *parts: parts)  # a node of TensorFlow's, which seeds count
        return Dataset(_stages.UnbatchDataset.apply(batches.variant), self.structure.unbatched())

    # Stages that apply a function

    def _traced(
        self,
        function: Callable[..., Any],
        describe: Callable[[Any], tuple[Structure, list[Tensor]]],
    ) -> tuple[Function, Structure]:
        structures = []

        def body(params: list[Tensor]) -> list[Tensor]:
            element = self.structure.packed(params)
            result = function(*element) if type(element) is tuple else function(element)
            structure, results = describe(tuple(result) if isinstance(result, list) else result)
            structures.append(structure)
            return results

        return traced(self.variant.graph, self.structure.specs, body), structures[0]

    def _applying(self, kind: type[_stages.Stage], function: Function, *options: Any) -> Tensor:
        return kind.apply(self.variant, function.captured, *options, f=function.subgraph)

    def map(self, map_func: Callable[..., Any], num_parallel_calls: Any = None) -> Dataset:
        function, structure = self._traced(map_func, Structure.of)
        if num_parallel_calls is None:
            return Dataset(self._applying(_stages.MapDataset, function), structure)
        variant = self._applying(_stages.ParallelMapDataset, function, num_parallel_calls)
        return Dataset(variant, structure)

    def filter(self, predicate: Callable[..., Any]) -> Dataset:
        function, verdict = self._traced(predicate, Structure.of)
        if verdict.types is not dtypes.bool_ or verdict.dims[0]:
            raise ValueError("The function given to filter must return one tf.bool.")
        return Dataset(self._applying(_stages.FilterDataset, function), self.structure)

    def flat_map(self, map_func: Callable[..., Any]) -> Dataset:
        function, structure = self._traced(map_func, _returned_dataset)
        return Dataset(self._applying(_stages.FlatMapDataset, function), structure)

    def interleave(
        self,
        map_func: Callable[..., Any],
        cycle_length: Any,
        block_length: Any = 1,
        num_parallel_calls: Any = None,  # does not change the order
    ) -> Dataset:
        function, structure = self._traced(map_func, _returned_dataset)
        variant = self._applying(_stages.InterleaveDataset, function, cycle_length, block_length)
        return Dataset(variant, structure)

    def apply(self, transformation_func: Callable[[Dataset], Any]) -> Dataset:
        structure, (variant,) = _returned_dataset(transformation_func(self))
        return Dataset(variant, structure)

    make_one_shot_iterator = _iterator.make_one_shot_iterator
    make_initializable_iterator = _iterator.make_initializable_iterator


def _returned_dataset(result: Any) -> tuple[Structure, list[Tensor]]:
    if not isinstance(result, Dataset):
        raise TypeError(f"Expected the function to return a Dataset, found {result!r:.80}.")
    return result.structure, [result.variant]
