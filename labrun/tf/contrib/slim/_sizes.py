"""Counting a model's parameters."""

from __future__ import annotations

from collections.abc import Iterable

from labrun.tf._core.variables import Variable


def analyze_vars(variables: Iterable[Variable], print_info: bool = False) -> tuple[int, int]:
    """The number of values in the variables, and of bytes."""
    lines = ["---------", "Variables: name (type shape) [size]", "---------"]
    values = size = 0
    for variable in variables:
        count = variable.shape.num_elements() or 0
        own, shape = count * variable.dtype.size, "x".join(map(str, variable.shape.as_list()))
        lines.append(f"{variable.name} ({variable.dtype.name} {shape}) [{count}, bytes: {own}]")
        values, size = values + count, size + own
    if print_info:
        totals = f"Total size of variables: {values}", f"Total bytes of variables: {size}"
        print(*lines, *totals, sep="\n")
    return values, size
