"""A set of examples, served in batches.

Batches and their order are TensorFlow's. But TensorFlow converts every image up front and copies
them all at each shuffle; here a shuffle moves indices, and a batch is converted when asked for.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from labrun.engine import dtypes
from labrun.engine.ops.random import get_seed

Array = NDArray[Any]


class _Rows:
    """`values[order]`, scaled to [0, 1] if they are `pixels`, computed no sooner than needed."""

    def __init__(self, values: Array, pixels: bool = False) -> None:
        self._values = values
        self._pixels = pixels
        self._order: Array | None = None

    def shuffle(self, permutation: Array) -> None:
        self._order = permutation if self._order is None else self._order[permutation]

    def between(self, start: int, end: int | None) -> Array:
        rows = self._values[slice(start, end) if self._order is None else self._order[start:end]]
        if self._pixels:
            rows = rows.astype(np.float32)
            rows *= np.float32(1 / 255)
        return rows

    def all(self) -> Array:
        """The same array until the next shuffle, so that a program's changes to it are kept."""
        if self._pixels or self._order is not None:
            self._values, self._pixels, self._order = self.between(0, None), False, None
        return self._values


class DataSet:
    def __init__(
        self,
        images: Any,
        labels: Any,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = dtypes.float32,
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        # As in TensorFlow, numpy's global generator is reseeded: at random, if no seed is set.
        graph_seed, own_seed = get_seed(seed)
        np.random.seed(graph_seed if seed is None else own_seed)
        dtype = dtypes.as_dtype(dtype).base_dtype
        if dtype not in (dtypes.uint8, dtypes.float32):
            raise TypeError(f"Images can be tf.uint8 or tf.float32, not {dtype!r}")
        if len(images) != len(labels):
            raise AssertionError(f"There are {len(images)} images but {len(labels)} labels")
        if reshape and not fake_data:
            count, height, width, _depth = images.shape
            images = images.reshape(count, height * width)
        self.one_hot = one_hot
        self._image_rows = _Rows(images, pixels=dtype == dtypes.float32 and not fake_data)
        self._label_rows = _Rows(labels)
        # Course scripts read and set these, and `_images` and `_labels`, under these very names.
        self._num_examples = 10000 if fake_data else len(images)
        self._epochs_completed = 0
        self._index_in_epoch = 0

    @property
    def images(self) -> Array:
        return self._image_rows.all()

    @property
    def labels(self) -> Array:
        return self._label_rows.all()

    _images = images.setter(lambda self, new: setattr(self, "_image_rows", _Rows(new)))  # type: ignore[attr-defined]
    _labels = labels.setter(lambda self, new: setattr(self, "_label_rows", _Rows(new)))  # type: ignore[attr-defined]

    @property
    def num_examples(self) -> int:
        return self._num_examples

    @property
    def epochs_completed(self) -> int:
        return self._epochs_completed

    def next_batch(
        self, batch_size: int, fake_data: bool = False, shuffle: bool = True
    ) -> tuple[Any, Any]:
        """The next images and labels. A batch that ends one epoch is filled from the next."""
        if fake_data:
            return [[1] * 784] * batch_size, [[1] + [0] * 9 if self.one_hot else 0] * batch_size
        start, end = self._index_in_epoch, self._index_in_epoch + batch_size
        if shuffle and start == self._epochs_completed == 0:
            self._shuffle()
        images, labels = self._take(start, min(end, self._num_examples))
        if end <= self._num_examples:
            return images, labels
        self._epochs_completed += 1
        if shuffle:
            self._shuffle()
        more_images, more_labels = self._take(0, end - self._num_examples)
        return np.concatenate([images, more_images]), np.concatenate([labels, more_labels])

    def _take(self, start: int, end: int) -> tuple[Array, Array]:
        self._index_in_epoch = end
        return self._image_rows.between(start, end), self._label_rows.between(start, end)

    def _shuffle(self) -> None:
        permutation = np.random.permutation(self._num_examples)
        self._image_rows.shuffle(permutation)
        self._label_rows.shuffle(permutation)


class Datasets(NamedTuple):
    train: DataSet
    validation: DataSet
    test: DataSet
