"""The geometry of a window that slides over a batch of images, for convolution and pooling."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from labrun.engine import memory, shapes
from labrun.engine.values import Array

# Orders of [batch, height, width, channels] in memory, outermost first. With the pixels
# outermost, a window's slices are long runs of memory, which numpy goes through quickly.
BY_IMAGE, BY_PIXEL, BY_CHANNEL = (0, 1, 2, 3), (1, 2, 0, 3), (3, 1, 2, 0)


class Axis(NamedTuple):
    size: int
    window: int
    stride: int
    dilation: int
    before: int  # padding
    steps: int  # the size of the result

    @property
    def reach(self) -> int:
        """The padded size, as far as any window goes."""
        return (self.steps - 1) * self.stride + (self.window - 1) * self.dilation + 1

    @property
    def after(self) -> int:
        return max(self.reach - self.before - self.size, 0)

    def tap(self, offset: int) -> slice:
        """In the padded axis, what one cell of the window passes over."""
        start = offset * self.dilation
        return slice(start, start + (self.steps - 1) * self.stride + 1, self.stride)


def _axis(attrs: dict[str, Any], index: int, size: int, window: int) -> Axis:
    stride, dilation = attrs["strides"][index], attrs.get("dilations", (1,) * 4)[index]
    extent = (window - 1) * dilation + 1
    if attrs["padding"] == "SAME":
        steps = -(-size // stride)
        # TensorFlow puts the odd padding cell last.
        before = max((steps - 1) * stride + extent - size, 0) // 2
    else:
        before, after = (attrs.get("explicit_paddings") or (0,) * 8)[2 * index : 2 * index + 2]
        if size + before + after < extent:
            raise ValueError(
                f"A window of size {extent} does not fit in an image of size {size} "
                f"with padding '{attrs['padding']}'."
            )
        steps = (size + before + after - extent) // stride + 1
    return Axis(size, window, stride, dilation, before, steps)


def result_sizes(
    attrs: dict[str, Any], image: Sequence[int | None], window: Sequence[int | None]
) -> list[int | None]:
    """The height and width of the result, for images of shape `image`."""
    if attrs["padding"] not in ("SAME", "VALID", "EXPLICIT"):
        raise ValueError(f"Expected padding 'SAME' or 'VALID', found {attrs['padding']!r}.")
    if attrs.get("data_format", "NHWC") != "NHWC":
        raise ValueError(f"Expected channels-last images, found {attrs['data_format']!r}.")
    for key in ("strides", "dilations", "ksize"):
        given = tuple(attrs.get(key, (1,) * 4))
        if len(given) != 4 or (given[0], given[3]) != (1, 1) or min(given) < 1:
            raise ValueError(
                f"Expected {key} of the form [1, height, width, 1], found {list(given)}."
            )
    if attrs["padding"] == "SAME":  # the window's size does not matter, known or not
        window = (1, 1)
    return [
        None if size is None or span is None else _axis(attrs, index, size, span).steps
        for index, size, span in zip((1, 2), image[1:3], window, strict=True)
    ]


def image_dims(dims: shapes.Dims) -> tuple[int | None, ...]:
    try:
        return shapes.with_rank(dims, 4, "images [batch, height, width, channels]")
    except ValueError as error:
        error.add_note("Reshape them first, as MNIST's rows by tf.reshape(x, [-1, 28, 28, 1]).")
        raise


class Windows:
    def __init__(self, attrs: dict[str, Any], image: Sequence[int], window: Sequence[int]) -> None:
        self.batch, self.channels = image[0], image[3]
        self.rows = rows = _axis(attrs, 1, image[1], window[0])
        self.columns = columns = _axis(attrs, 2, image[2], window[1])
        height, width = (axis.before + axis.size + axis.after for axis in (rows, columns))
        self.padded_shape = (self.batch, height, width, self.channels)
        self.is_padded = self.padded_shape != tuple(image)
        self.inside = (slice(None), *(slice(a.before, a.before + a.size) for a in (rows, columns)))

    def result_shape(self, channels: int, batch: int | None = None) -> tuple[int, ...]:
        return self.batch if batch is None else batch, self.rows.steps, self.columns.steps, channels

    def pad(self, images: Array, order: Sequence[int] | None = None, filler: Any = 0) -> Array:
        """The images with their margins, in memory of the given order or else of their own."""
        own = memory.order_of(images)
        if not self.is_padded and order in (None, own):
            return images
        padded = memory.ordered((len(images), *self.padded_shape[1:]), images.dtype, order or own)
        _, rows, columns = self.inside
        padded[:, : rows.start] = padded[:, rows.stop :] = filler
        padded[:, rows, : columns.start] = padded[:, rows, columns.stop :] = filler
        memory.copy_into(padded[self.inside], images)
        return padded

    def taps(self) -> Iterator[tuple[tuple[int, int], tuple[slice, ...]]]:
        """Each cell of the window, and the index of the padded pixels that it passes over."""
        for i, j in itertools.product(range(self.rows.window), range(self.columns.window)):
            yield (i, j), (slice(None), self.rows.tap(i), self.columns.tap(j))
