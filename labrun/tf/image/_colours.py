"""Brightness, contrast, hue, saturation and grey."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import add, maximum, minimum, multiply
from labrun.engine.ops.cast import cast
from labrun.engine.ops.checks import ensure_shape
from labrun.engine.ops.colour import hsv_to_rgb, rgb_to_hsv
from labrun.engine.ops.functions import rsqrt
from labrun.engine.ops.layout import concat, stack, unstack
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.reduce import reduce_mean, reduce_prod
from labrun.engine.ops.shape import identity, shape
from labrun.tf._maths.numbers import saturate_cast
from labrun.tf._maths.statistics import reduce_std


def convert_image_dtype(
    image: Any, dtype: Any, saturate: bool = False, name: str | None = None
) -> Tensor:
    """Cast, so that white stays white: 1.0 as a float, the largest value as an integer."""
    x, dtype = convert_to_tensor(image, name="image"), dtypes.as_dtype(dtype).base_dtype
    if x.dtype.base_dtype is dtype:
        return identity(x, name)
    narrow = saturate_cast if saturate else cast
    with name_scope(name, "convert_image", [x]) as scope:
        if not dtype.is_integer:
            floats = cast(x, dtype)
            return identity(floats * (1 / x.dtype.max) if x.dtype.is_integer else floats, scope)
        if not x.dtype.is_integer:
            return narrow(x * (dtype.max + 0.5), dtype, scope)
        if x.dtype.max > dtype.max:
            return narrow(x // ((x.dtype.max + 1) // (dtype.max + 1)), dtype, scope)
        return identity(narrow(x, dtype) * ((dtype.max + 1) // (x.dtype.max + 1)), scope)


def _as_floats(
    image: Any, name: str, change: Callable[[Tensor], Tensor], saturate: bool = True
) -> Tensor:
    """Apply a change to the image in float32, and return to the image's dtype."""
    with name_scope(name, values=[image]):
        x = convert_to_tensor(image, name="image")
        changed = change(convert_image_dtype(x, dtypes.float32))
        return convert_image_dtype(changed, x.dtype, saturate)


def adjust_brightness(image: Any, delta: Any) -> Tensor:
    return _as_floats(image, "adjust_brightness", lambda x: x + cast(delta, x.dtype))


def adjust_contrast(images: Any, contrast_factor: Any) -> Tensor:
    def stretched(x: Tensor) -> Tensor:
        mean = reduce_mean(x, [-3, -2], True)
        return add(multiply(x - mean, contrast_factor), mean)

    return _as_floats(images, "adjust_contrast", stretched)


def adjust_gamma(image: Any, gamma: Any = 1, gain: Any = 1) -> Tensor:
    if not hasattr(gamma, "graph") and gamma < 0:
        raise ValueError(f"Expected a gamma of 0 or more, found {gamma}.")
    return _as_floats(image, "adjust_gamma", lambda x: multiply(x**gamma, gain))


def _in_hsv(image: Any, name: str, change: Callable[..., list[Tensor]]) -> Tensor:
    def changed(x: Tensor) -> Tensor:
        return hsv_to_rgb(stack(change(*unstack(rgb_to_hsv(x), 3, -1)), -1))

    return _as_floats(image, name, changed, saturate=False)


def adjust_hue(image: Any, delta: Any, name: str | None = None) -> Tensor:
    return _in_hsv(image, name or "adjust_hue", lambda h, s, v: [(h + delta) % 1, s, v])


def adjust_saturation(image: Any, saturation_factor: Any, name: str | None = None) -> Tensor:
    def scaled(hue: Tensor, saturation: Tensor, value: Tensor) -> list[Tensor]:
        return [hue, minimum(maximum(saturation * saturation_factor, 0), 1), value]

    return _in_hsv(image, name or "adjust_saturation", scaled)


def _offset(max_delta: float, limit: float, seed: int | None) -> Tensor:
    if not 0 <= max_delta <= limit:
        raise ValueError(f"Expected a max_delta from 0 to {limit}, found {max_delta}.")
    return random_uniform([], -max_delta, max_delta, seed=seed)


def _factor(lower: float, upper: float, seed: int | None) -> Tensor:
    if not 0 <= lower < upper:
        raise ValueError(f"Expected 0 <= lower < upper, found {lower} and {upper}.")
    return random_uniform([], lower, upper, seed=seed)


def random_brightness(image: Any, max_delta: float, seed: int | None = None) -> Tensor:
    return adjust_brightness(image, _offset(max_delta, float("inf"), seed))


def random_hue(image: Any, max_delta: float, seed: int | None = None) -> Tensor:
    return adjust_hue(image, _offset(max_delta, 0.5, seed))


def random_contrast(image: Any, lower: float, upper: float, seed: int | None = None) -> Tensor:
    return adjust_contrast(image, _factor(lower, upper, seed))


def random_saturation(image: Any, lower: float, upper: float, seed: int | None = None) -> Tensor:
    return adjust_saturation(image, _factor(lower, upper, seed))


def per_image_standardization(image: Any) -> Tensor:
    """As in TensorFlow 1.15, an integer image comes back as integers, clipped to their range."""

    def standard(x: Tensor) -> Tensor:
        axes, least = [-3, -2, -1], rsqrt(cast(reduce_prod(shape(x)[-3:]), x.dtype))
        return (x - reduce_mean(x, axes, True)) / maximum(reduce_std(x, axes, True), least)

    return _as_floats(image, "per_image_standardization", standard)


def rgb_to_grayscale(images: Any, name: str | None = None) -> Tensor:
    def grey(x: Tensor) -> Tensor:
        red, green, blue = unstack(x, 3, -1)
        return (0.2989 * red + 0.587 * green + 0.114 * blue)[..., None]

    return _as_floats(images, name or "rgb_to_grayscale", grey, saturate=False)


def grayscale_to_rgb(images: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "grayscale_to_rgb", [images]) as scope:
        x = convert_to_tensor(images, name="images")
        return concat([ensure_shape(x, x.dims and (*x.dims[:-1], 1))] * 3, -1, scope)
