"""Flips, crops, pads and resizes, of one image or of a batch."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import layout, resize, slicing
from labrun.engine.ops.arithmetic import maximum, minimum
from labrun.engine.ops.cast import cast
from labrun.engine.ops.checks import ensure_shape
from labrun.engine.ops.functions import round
from labrun.engine.ops.logic import where
from labrun.engine.ops.pad import pad
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.reduce import reduce_max
from labrun.engine.ops.shape import expand_dims, identity, squeeze
from labrun.engine.static import static_value
from labrun.tf._control.branches import cond
from labrun.tf._maths.sizes import known_rank, sizes_of


def _images(image: Any) -> Tensor:
    """A tensor of unknown rank is taken for one image."""
    x = convert_to_tensor(image, name="image")
    if x.dims is None:
        return ensure_shape(x, [None] * 3)
    if len(x.dims) not in (3, 4):
        raise ValueError(
            f"Expected [height, width, channels] or a batch of those, found {shapes.show(x.dims)}."
        )
    return x


def _batch_axes(x: Tensor) -> int:
    return len(x.dims or ()) - 3


def _area(x: Tensor) -> list[Any]:
    return sizes_of(x)[-3:-1]


def flip_left_right(image: Any) -> Tensor:
    return layout.reverse(_images(image), [-2], "flip_left_right")


def flip_up_down(image: Any) -> Tensor:
    return layout.reverse(_images(image), [-3], "flip_up_down")


def _random_flip(image: Any, axis: int, seed: int | None, name: str) -> Tensor:
    with name_scope(name, values=[image]) as scope:
        x = _images(image)
        drawn = random_uniform(sizes_of(x)[:-3], seed=seed)
        flips = drawn > 0.5 if _batch_axes(x) else drawn < 0.5  # TensorFlow's two rules
        return where(flips, layout.reverse(x, [axis]), x, scope)


def random_flip_left_right(image: Any, seed: int | None = None) -> Tensor:
    return _random_flip(image, -2, seed, "random_flip_left_right")


def random_flip_up_down(image: Any, seed: int | None = None) -> Tensor:
    return _random_flip(image, -3, seed, "random_flip_up_down")


def transpose(image: Any, name: str | None = None) -> Tensor:
    x = _images(image)
    return layout.transpose(x, [0, 2, 1, 3] if _batch_axes(x) else [1, 0, 2], name or "transpose")


def rot90(image: Any, k: Any = 1, name: str | None = None) -> Tensor:
    """Quarter turns against the clock."""

    def turned(x: Tensor, wanted: Any, turn: Any) -> Any:
        if isinstance(wanted, Tensor):
            return cond(wanted, lambda: turn(x), lambda: x)
        return turn(x) if wanted else x

    with name_scope(name, "rot90", [image, k]) as scope:
        x = turned(_images(image), k % 2 > 0, lambda x: transpose(flip_left_right(x)))
        return identity(turned(x, k % 4 > 1, lambda x: layout.reverse(x, [-3, -2])), scope)


def crop_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    with name_scope("crop_to_bounding_box", values=[image]):
        x = _images(image)
        spans = zip(
            (offset_height, offset_width), (target_height, target_width), _area(x), strict=True
        )
        for offset, target, n in spans:
            if (
                all(isinstance(v, int) for v in (offset, target, n))
                and not 0 <= offset <= n - target
            ):
                raise ValueError(f"{target} pixels from {offset} on do not fit in a side of {n}.")
        begin = [0] * _batch_axes(x) + [offset_height, offset_width, 0]
        return slicing.slice(x, begin, [-1] * _batch_axes(x) + [target_height, target_width, -1])


def pad_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    with name_scope("pad_to_bounding_box", values=[image]):
        x, targets = _images(image), (target_height, target_width)
        spans = zip((offset_height, offset_width), _area(x), targets, strict=True)
        margins = [[before, target - before - n] for before, n, target in spans]
        result = pad(x, [[0, 0]] * _batch_axes(x) + margins + [[0, 0]])
        known = [None if isinstance(n, Tensor) else n for n in targets]
        result.set_shape([*x.shape[:-3], *known, x.shape[-1]])
        return result


def central_crop(image: Any, central_fraction: float) -> Tensor:
    if not 0 < central_fraction <= 1:
        raise ValueError(f"Expected a fraction in (0, 1], found {central_fraction}.")
    with name_scope("central_crop", values=[image]):
        x = _images(image)
        height, width = _area(x)
        top, left = (
            cast((n - n * central_fraction) / 2, dtypes.int32)
            for n in (cast(height, dtypes.float64), cast(width, dtypes.float64))
        )
        return crop_to_bounding_box(x, top, left, height - 2 * top, width - 2 * left)


def resize_with_crop_or_pad(image: Any, target_height: Any, target_width: Any) -> Tensor:
    with name_scope("resize_image_with_crop_or_pad", values=[image]):
        x = _images(image)
        pairs = [*zip(_area(x), (target_height, target_width), strict=True)]
        top, left = (maximum((n - target) // 2, 0) for n, target in pairs)
        kept = crop_to_bounding_box(x, top, left, minimum(*pairs[0]), minimum(*pairs[1]))
        top, left = (maximum((target - n) // 2, 0) for n, target in pairs)
        return pad_to_bounding_box(kept, top, left, target_height, target_width)


class ResizeMethod:
    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = range(4)


_RESIZERS = {
    method: resizer
    for methods, resizer in [
        ((ResizeMethod.BILINEAR, "bilinear"), resize.resize_bilinear),
        ((ResizeMethod.NEAREST_NEIGHBOR, "nearest"), resize.resize_nearest_neighbor),
        ((ResizeMethod.BICUBIC, "bicubic"), resize.resize_bicubic),
        ((ResizeMethod.AREA, "area"), resize.resize_area),
    ]
    for method in methods
}


def resize_images(
    images: Any,
    size: Any,
    method: int | str = ResizeMethod.BILINEAR,
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
    name: str | None = None,
) -> Tensor:
    if method not in _RESIZERS:
        raise ValueError(f"Expected a member of tf.image.ResizeMethod, found {method!r}.")
    with name_scope(name, "resize", [images, size]):
        x = convert_to_tensor(images, name="images")
        known_rank(x)  # unlike the other image functions, it does not assume one image
        x, size = _images(x), convert_to_tensor(size, dtypes.int32, "size")
        if preserve_aspect_ratio:
            old = cast(_area(x), dtypes.float32)
            factors = cast(size, dtypes.float32) / old
            size = cast(round(old * minimum(factors[0], factors[1])), dtypes.int32)
        wanted = static_value(size)
        if wanted is not None and wanted.tolist() == x.shape.as_list()[-3:-1]:
            return x  # with its own dtype, as in TensorFlow
        if _batch_axes(x):
            return _RESIZERS[method](x, size, align_corners)
        return squeeze(_RESIZERS[method](expand_dims(x, 0), size, align_corners), [0])


def resize_image_with_pad(
    image: Any,
    target_height: Any,
    target_width: Any,
    method: int | str = ResizeMethod.BILINEAR,
    align_corners: bool = False,
) -> Tensor:
    with name_scope("resize_image_with_pad", values=[image]):
        x = _images(image)
        old, target = (cast(n, dtypes.float32) for n in (_area(x), [target_height, target_width]))
        exact = old / reduce_max(old / target)
        before = maximum(cast((target - exact) / 2, dtypes.int32), 0)
        resized = resize_images(x, cast(exact, dtypes.int32), method, align_corners)
        return pad_to_bounding_box(resized, before[0], before[1], target_height, target_width)
