"""read_data_sets: four IDX files as a training, a validation and a test set."""

import os
from pathlib import Path
from typing import IO, Any

import numpy as np

from labrun.engine import dtypes
from labrun.formats import idx
from labrun.formats.files import AnyPath
from labrun.formats.mnist.catalog import TENSORFLOW_MIRROR
from labrun.formats.mnist.locate import locate
from labrun.tf.examples.tutorials.mnist._dataset import Array, DataSet, Datasets


def read_data_sets(
    train_dir: AnyPath,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = dtypes.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = TENSORFLOW_MIRROR,
) -> Datasets:
    def data_set(images: Any, labels: Any) -> DataSet:
        return DataSet(images, labels, fake_data, one_hot, dtype, reshape, seed)

    if fake_data:
        return Datasets(data_set([], []), data_set([], []), data_set([], []))
    paths = locate(Path(os.fsdecode(train_dir)), source_url)
    images, labels = _examples(paths[0], paths[1], one_hot)
    test = _examples(paths[2], paths[3], one_hot)
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"validation_size must be from 0 to {len(images)}, not {validation_size}")
    return Datasets(
        train=data_set(images[validation_size:], labels[validation_size:]),
        validation=data_set(images[:validation_size], labels[:validation_size]),
        test=data_set(*test),
    )


def load_mnist(train_dir: AnyPath = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)


def extract_images(f: IO[bytes]) -> Array:
    return _images(Path(f.name))


def extract_labels(f: IO[bytes], one_hot: bool = False, num_classes: int = 10) -> Array:
    return _labels(Path(f.name), one_hot, num_classes)


def dense_to_one_hot(labels_dense: Array, num_classes: int) -> Array:
    if labels_dense.size and labels_dense.max() >= num_classes:
        raise ValueError(f"Expected labels below {num_classes}, found {labels_dense.max()}")
    rows = np.zeros((labels_dense.size, num_classes))
    rows[np.arange(len(rows)), labels_dense.ravel()] = 1
    return rows


def _examples(image_file: Path, label_file: Path, one_hot: bool) -> tuple[Array, Array]:
    images, labels = _images(image_file), _labels(label_file, one_hot, 10)
    if len(images) != len(labels):
        raise ValueError(
            f"{image_file} holds {len(images)} images, but {label_file} {len(labels)} labels"
        )
    return images, labels


def _images(path: Path) -> Array:
    return _extract(path, "images", rank=3)[..., np.newaxis]


def _labels(path: Path, one_hot: bool, classes: int) -> Array:
    labels = _extract(path, "labels", rank=1)
    return dense_to_one_hot(labels, classes) if one_hot else labels


def _extract(path: Path, what: str, rank: int) -> Array:
    print("Extracting", path)
    array = idx.read(path)
    if array.ndim != rank:
        raise ValueError(f"Expected {what} in {path}, found an array of shape {list(array.shape)}")
    return array
