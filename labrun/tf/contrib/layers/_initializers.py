"""The initializers of tf.contrib.layers."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.tf._core.initializers import TRUNCATED_STDDEV, Initializer, VarianceScaling


def variance_scaling_initializer(
    factor: float = 2.0,
    mode: str = "FAN_IN",
    uniform: bool = False,
    seed: int | None = None,
    dtype: Any = dtypes.float32,
) -> Initializer:
    if mode not in ("FAN_IN", "FAN_OUT", "FAN_AVG"):
        raise TypeError(f"Expected mode FAN_IN, FAN_OUT or FAN_AVG, found {mode!r}.")
    if uniform:
        return VarianceScaling(factor, mode.lower(), "uniform", seed, dtype)
    # This one makes up for the truncation with a rounded 1.3, where tf.initializers is exact.
    return VarianceScaling(factor * 1.3 * TRUNCATED_STDDEV**2, mode.lower(), "normal", seed, dtype)


def xavier_initializer(
    uniform: bool = True, seed: int | None = None, dtype: Any = dtypes.float32
) -> Initializer:
    return variance_scaling_initializer(1.0, "FAN_AVG", uniform, seed, dtype)
