"""pandas as it was in version 1.3."""

import functools
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from labrun.runner.legacy.keywords import Patch
from labrun.runner.patches import replaced

Function = Callable[..., Any]


def _writable(get_array: Function) -> Function:
    """Scripts shuffle and normalise `table.values` in place."""

    def get(table: Any, *args: Any, **options: Any) -> Any:
        array = get_array(table, *args, **options)
        if isinstance(array, np.ndarray):
            with suppress(ValueError):  # the data itself is read-only
                array.flags.writeable = True
        return array

    return get


def _with_axis_after(function: Function, count: int) -> Function:
    """The axis may follow the first `count` arguments without its name."""

    def call(*args: Any, **options: Any) -> Any:
        if len(args) == count + 1:
            args, options = args[:count], options | {"axis": args[count]}
        return function(*args, **options)

    return call


def _with_method(fillna: Function) -> Function:
    def fill(table: Any, *args: Any, method: str | None = None, **options: Any) -> Any:
        if method is None:
            return fillna(table, *args, **options)
        return getattr(table, {"pad": "ffill", "backfill": "bfill"}.get(method, method))(**options)

    return fill


def _with_whitespace(read: Function) -> Function:
    def call(*args: Any, delim_whitespace: bool = False, **options: Any) -> Any:
        return read(*args, **options | ({"sep": r"\s+"} if delim_whitespace else {}))

    return call


@contextmanager
def _text_as_objects(future: Any) -> Iterator[None]:
    """A column of text holds objects, so that its words can be replaced by numbers."""
    with warnings.catch_warnings(action="ignore"):  # the option is deprecated
        before, future.infer_string = future.infer_string, False
    try:
        yield
    finally:
        with warnings.catch_warnings(action="ignore"):
            future.infer_string = before


def pandas_patches(pandas: Any) -> Iterator[Patch]:
    frame, series, concat = pandas.DataFrame, pandas.Series, pandas.concat
    by_label = series.__getitem__

    def append(table: Any, other: Any, ignore_index: bool = False, sort: bool = False) -> Any:
        parts = other if isinstance(other, list) else [other]
        if isinstance(table, frame):
            parts = [part if isinstance(part, frame) else frame([part]) for part in parts]
        return concat([table, *parts], ignore_index=ignore_index, sort=sort)

    def by_label_or_position(row: Any, key: Any) -> Any:
        if isinstance(key, int | np.integer) and row.index.inferred_type == "string":
            return row.iloc[key]
        return by_label(row, key)

    for kind in (frame, series):
        yield replaced(
            kind,
            values=property(_writable(kind.values.fget)),
            to_numpy=_writable(kind.to_numpy),
            append=append,
            iteritems=kind.items,
            drop=_with_axis_after(kind.drop, 2),
            fillna=_with_method(kind.fillna),
        )
    yield replaced(frame, applymap=frame.map)
    yield replaced(series, __getitem__=by_label_or_position)
    yield replaced(
        pandas,
        concat=_with_axis_after(concat, 1),
        get_dummies=functools.partial(pandas.get_dummies, dtype=np.uint8),
        read_csv=_with_whitespace(pandas.read_csv),
        read_table=_with_whitespace(pandas.read_table),
    )
    if pandas.__version__.startswith("3."):  # the only version that needs the option and has it
        yield _text_as_objects(pandas.options.future)
