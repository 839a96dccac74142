"""What the judges share: a finding, and the ways in which things are compared."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from labrun.course.language import Text
from labrun.course.values import format_inline

NONE = Text("none", "没有")

# Op types that are one thing to a student: `a + b` is AddV2, and tf.add is Add.
_SYNONYMS = {
    "AddV2": "Add",
    "AddN": "Add",
    "BiasAdd": "Add",
    "BatchMatMul": "MatMul",
    "BatchMatMulV2": "MatMul",
    "ImageSummaryV2": "ImageSummary",
    "AudioSummaryV2": "AudioSummary",
    "PlaceholderWithDefault": "Placeholder",
    "SoftmaxCrossEntropyWithLogitsV2": "SoftmaxCrossEntropyWithLogits",
    "VariableV2": "Variable",
}


class Finding(NamedTuple):
    expected: Text
    found: Text
    line: int | None = None


def is_type(op_type: str, wanted: str) -> bool:
    choices = {_SYNONYMS.get(choice, choice) for choice in wanted.split("|")}
    return _SYNONYMS.get(op_type, op_type) in choices


def either(choices: str) -> Text:
    return Text(choices.replace("|", " or "), choices.replace("|", " 或 "))


def matches(name: str, pattern: str) -> bool:
    return any(fnmatchcase(name.lower(), choice) for choice in pattern.lower().split("|"))


def listing(items: Iterable[str | Text], most: int = 6) -> Text:
    distinct = list(dict.fromkeys(items))
    shown = distinct[:most] + ["..."] * (len(distinct) > most)
    return Text.same(", ".join(["{}"] * len(shown))).format(*shown) if shown else NONE


def distance(value: Any, answer: Any) -> float:
    """The largest difference between two arrays; infinite unless they are numbers of one shape."""
    array, wanted = np.asarray(value), np.asarray(answer, np.float64)
    same_shape = array.shape == wanted.shape or (array.size == 1 and wanted.ndim == 0)
    if array.dtype.kind not in "biuf" or not same_shape:
        return np.inf
    return float(np.nan_to_num(np.abs(array - wanted).max(initial=0), nan=np.inf, posinf=np.inf))


def has_rows_of(file: Path, value: Any) -> bool:
    """Whether an array holds the images of an IDX file, however shuffled, shaped or scaled."""
    from labrun.formats import idx

    def ink(images: Any) -> Any:
        rows = images.reshape(len(images), -1)
        return np.sort((rows > rows.min(axis=1, keepdims=True)).sum(axis=1))

    wanted, array = idx.read(file), np.asarray(value)
    comparable = array.ndim > 1 and array.size == wanted.size
    return comparable and np.array_equal(ink(array), ink(wanted))


def out_of_bounds(value: Any, at_least: float | None, at_most: float | None) -> Iterator[Finding]:
    array = np.asarray(value)
    number = array.reshape(()) if array.size == 1 and array.dtype.kind in "iuf" else np.nan
    found = Text.same(format_inline(value))
    # A Python float is compared at the array's own precision, so float32 0.88 reaches 0.88.
    if at_least is not None and not number >= at_least:
        yield Finding(Text("at least {}", "至少 {}").format(at_least), found)
    if at_most is not None and not number <= at_most:
        yield Finding(Text("at most {}", "至多 {}").format(at_most), found)
