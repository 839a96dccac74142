"""Numbers that describe an image."""

from __future__ import annotations

import math
from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import squared_difference
from labrun.engine.ops.cast import cast
from labrun.engine.ops.functions import log
from labrun.engine.ops.reduce import reduce_mean, reduce_sum
from labrun.tf.image._colours import convert_image_dtype

_EACH_IMAGE = [-3, -2, -1]


def total_variation(images: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "total_variation", [images]):
        x = convert_to_tensor(images)
        down, across = x[..., 1:, :, :] - x[..., :-1, :, :], x[..., 1:, :] - x[..., :-1, :]
        return reduce_sum(abs(down), _EACH_IMAGE) + reduce_sum(abs(across), _EACH_IMAGE)


def psnr(a: Any, b: Any, max_val: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "PSNR", [a, b]):
        a = convert_to_tensor(a)
        a, b, peak = (
            convert_image_dtype(x, dtypes.float32) for x in (a, b, cast(max_val, a.dtype))
        )
        error = reduce_mean(squared_difference(a, b), _EACH_IMAGE)
        return (2 * log(peak) - log(error)) * (10 / math.log(10))
