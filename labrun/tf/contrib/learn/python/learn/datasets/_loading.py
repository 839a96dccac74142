"""Data sets by name, and from the CSV files of the iris lessons."""

import csv
from typing import Any, NamedTuple

import numpy as np

from labrun.formats.files import AnyPath, os_errors
from labrun.tf.examples.tutorials.mnist._dataset import Datasets
from labrun.tf.examples.tutorials.mnist._loader import load_mnist


class Dataset(NamedTuple):
    data: Any
    target: Any


def load_dataset(name: str) -> Datasets:
    if name != "mnist":
        raise ValueError(f"labrun loads only 'mnist' by name. Try sklearn.datasets for {name!r}.")
    return load_mnist()


def load_csv_with_header(
    filename: AnyPath, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
    return _split(_rows(filename)[1:], target_dtype, features_dtype, target_column)


def load_csv_without_header(
    filename: AnyPath, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
    return _split(_rows(filename), target_dtype, features_dtype, target_column)


def _rows(path: AnyPath) -> list[list[str]]:
    with os_errors(path), open(path, encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.reader(file) if row]


def _split(rows: list[list[str]], target_dtype: Any, features_dtype: Any, column: int) -> Dataset:
    targets = [row.pop(column) for row in rows]
    return Dataset(np.array(rows, features_dtype), np.array(targets, target_dtype))
