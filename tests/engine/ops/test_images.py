import colorsys
import io

import numpy as np
import pytest
from PIL import Image

import labrun.tf as tf
from tests.engine.harness import Case, positive, table

BATCH, COLOURS = [(2, 4, 6, 3)], [positive(4, 5, 3) / 2]
PIXELS = np.random.default_rng(0).integers(0, 256, (4, 5, 3), np.uint8)


def doubled_width(x):
    return np.apply_along_axis(lambda row: np.interp(np.arange(12) / 2, np.arange(6), row), 2, x)


def cubic_midpoints(x):
    """Keys's weights, with a = -0.75, half way between two pixels."""
    wide = np.pad(x, [(0, 0), (0, 0), (1, 2), (0, 0)], "edge")
    between = sum(w / 32 * wide[:, :, n : n + 6] for n, w in enumerate([-3, 19, 19, -3]))
    return np.stack([x, between], 3).reshape(2, 4, 12, 3)


def each_pixel(convert):
    return lambda x: np.apply_along_axis(lambda pixel: convert(*pixel), -1, x)


def outlined(x):
    inside = x[:, 1:2, 1:5].copy()
    x[:, :3] = [1, 1, 0]
    x[:, 1:2, 1:5] = inside
    return x


test_ops = table(
    Case("bilinear", lambda x: tf.image.resize_bilinear(x, [4, 12]), doubled_width, BATCH, False),
    Case("bicubic", lambda x: tf.image.resize_bicubic(x, [4, 12]), cubic_midpoints, BATCH, False),
    Case(
        "area",
        lambda x: tf.image.resize_area(x, [2, 2]),
        lambda x: x.reshape(2, 2, 2, 2, 3, 3).mean((2, 4)),
        BATCH,
        False,
    ),
    Case(
        "nearest",
        lambda x: tf.image.resize_nearest_neighbor(x, [8, 3]),
        lambda x: x.repeat(2, 1)[:, :, ::2],
        BATCH,
    ),
    Case("rgb_to_hsv", tf.image.rgb_to_hsv, each_pixel(colorsys.rgb_to_hsv), COLOURS, False),
    Case("hsv_to_rgb", tf.image.hsv_to_rgb, each_pixel(colorsys.hsv_to_rgb), COLOURS, False),
    Case(
        "png",
        lambda x: tf.image.decode_png(tf.image.encode_png(x)),
        lambda x: x,
        [PIXELS],
        False,
        False,
    ),
    Case(
        "boxes",
        lambda x: tf.image.draw_bounding_boxes(x, [[[0, 0, 0.7, 1]]] * 2),
        outlined,
        BATCH,
        False,
    ),
    Case(
        "non_max_suppression",
        lambda boxes, scores: tf.image.non_max_suppression(boxes, scores, 3),
        lambda *_: np.int32([1, 2]),
        [[[0, 0, 1, 1], [0, 0, 1, 0.9], [2, 2, 3, 3]], [0.5, 0.9, 0.1]],
        False,
        False,
    ),
    Case(
        "the only crop that covers the object",
        lambda size: tf.image.sample_distorted_bounding_box(
            size, [[[0, 0, 1, 1]]], min_object_covered=1.0
        ),
        lambda _: (np.int32([0, 0, 0]), np.int32([8, 9, -1]), np.float32([[[0, 0, 1, 1]]])),
        [np.int32([8, 9, 3])],
        False,
    ),
)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "BMP"])
def test_a_file_is_read_and_half_of_one_is_refused(format):
    file = io.BytesIO()
    Image.fromarray(PIXELS).save(file, format)
    data = file.getvalue()
    with tf.Graph().as_default(), tf.Session() as session:
        found = session.run(tf.image.decode_image(data, expand_animations=False))
        np.testing.assert_array_equal(found, Image.open(file).convert("RGB"))
        with pytest.raises(tf.errors.InvalidArgumentError, match="Cannot read"):
            session.run(tf.image.decode_image(data[: len(data) // 2]))
