"""Bounding boxes, each [top, left, bottom, right] as shares of the image's height and width."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, INTEGER, Kernel, OpDef, Spec
from labrun.engine.ops.random import Random, seed_attrs
from labrun.engine.ops.sampling import generator_from

# Red, green and blue of each box in turn, in halves.
_COLOURS = ("220", "002", "200", "020", "101", "110", "100", "001", "022", "202")


def _area(boxes: Any) -> Any:
    return (boxes[..., 2:] - boxes[..., :2]).clip(0).prod(-1)


def _shared_area(a: Any, b: Any) -> Any:
    corners = np.maximum(a[..., :2], b[..., :2]), np.minimum(a[..., 2:], b[..., 2:])
    return _area(np.concatenate(corners, -1))


class DrawBoundingBoxes(OpDef):
    signature = "images, boxes:float32"
    kinds = FLOAT
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dims = shapes.with_rank(self.inputs[0].dims, 4, "a batch of images")
        shapes.merge(self.inputs[1].dims, (dims[0], None, 4))
        return [(self.dtype, dims)]

    def kernel(self) -> Kernel:
        _, height, width, depth = self.shape()
        pixels = np.array([height - 1, width - 1] * 2, np.float32)
        colours = [[int(half) / 2 for half in colour + "2"][:depth] for colour in _COLOURS]

        def drawn(images: Any, boxes: Any) -> Any:
            result = images.copy()
            for image, own in zip(result, (boxes * pixels).astype(int), strict=True):
                for number, (top, left, bottom, right) in enumerate(own):
                    if not (max(top, 0) <= bottom and max(left, 0) <= right):
                        continue
                    colour = colours[number % len(colours)]
                    rows = [n for n in (top, bottom) if 0 <= n < height]
                    columns = [n for n in (left, right) if 0 <= n < width]
                    image[rows, max(left, 0) : right + 1] = colour
                    image[max(top, 0) : bottom + 1, columns] = colour
            return result

        return drawn


def draw_bounding_boxes(images: Any, boxes: Any, name: str | None = None) -> Tensor:
    return DrawBoundingBoxes.apply(images, boxes, name=name)


class NonMaxSuppressionV3(OpDef):
    signature = "boxes, scores, max_output_size:static, iou_threshold, score_threshold"
    kinds = FLOAT
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        shapes.merge(self.inputs[0].dims, (*shapes.with_rank(self.inputs[1].dims, 1, "scores"), 4))
        return [(dtypes.int32, (None,))]

    def kernel(self) -> Kernel:
        most = self.ints(2)

        def best(boxes: Any, scores: Any, overlap: Any, lowest: Any) -> Any:
            boxes = np.sort(boxes.reshape(-1, 2, 2), 1).reshape(-1, 4)  # corners in either order
            areas, order, kept = _area(boxes), (-scores).argsort(stable=True), list[int]()
            order = order[scores[order] > lowest]
            while len(order) and len(kept) < most:
                kept.append(order[0])
                order = order[1:]
                shared = _shared_area(boxes[order], boxes[kept[-1]])
                order = order[~(shared / (areas[order] + areas[kept[-1]] - shared) >= overlap)]
            return np.array(kept, np.int32)

        return best


def non_max_suppression(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = -np.inf,
    name: str | None = None,
) -> Tensor:
    inputs = boxes, scores, max_output_size, iou_threshold, score_threshold
    return NonMaxSuppressionV3.apply(*inputs, name=name or "non_max_suppression")


class SampleDistortedBoundingBoxV2(Random):
    """Drawn by numpy: a seed repeats the crops, but they are not TensorFlow's."""

    signature = "image_size, bounding_boxes:float32, min_object_covered:float32"
    kinds = INTEGER

    def infer(self) -> Sequence[Spec]:
        shapes.merge(self.inputs[0].dims, (3,))
        shapes.merge(self.inputs[1].dims, (None, None, 4))
        return [(self.dtype, (3,)), (self.dtype, (3,)), (dtypes.float32, (1, 1, 4))]

    def kernel(self) -> Kernel:
        stream, attrs, dtype = self.stream(), self.attrs, self.dtype.numpy
        attempts, (least, most) = attrs["max_attempts"], attrs["area_range"]
        narrowest, widest = attrs["aspect_ratio_range"]
        if 0 in self.shape(1) and not attrs["use_image_if_no_bounding_boxes"]:
            raise ValueError("There is no box. Give one, or use_image_if_no_bounding_boxes=True.")

        def crop(image_size: Any, boxes: Any, covered: Any) -> Any:
            generator, full = generator_from(stream), image_size[:2]
            whole = np.array([[0, 0, *full]])
            objects = boxes.reshape(-1, 4) * np.tile(full, 2) if boxes.size else whole
            ratio = generator.uniform(narrowest, widest, attempts)
            low, high = (np.sqrt(share * full.prod() / ratio) for share in (least, most))
            high = np.minimum(high, np.minimum(full[0], full[1] / ratio))
            height = low + (high - low) * generator.random(attempts)
            sizes = np.rint([height, height * ratio]).T
            corner = np.floor((full - sizes + 1) * generator.random((attempts, 2)))
            crops = np.hstack([corner, corner + sizes])
            enough = _shared_area(crops[:, None], objects) / _area(objects) >= covered
            good = enough.any(1) & (low <= high) & sizes.all(1)
            box = np.vstack([crops[good], whole])[0]
            begin, size = np.array([[*box[:2], 0], [*(box[2:] - box[:2]), -1]], dtype)
            return begin, size, np.array([[box / np.tile(full, 2)]], np.float32)

        return crop


def sample_distorted_bounding_box(
    image_size: Any,
    bounding_boxes: Any,
    seed: int | None = None,
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Sequence[float] | None = None,
    area_range: Sequence[float] | None = None,
    max_attempts: int | None = None,
    use_image_if_no_bounding_boxes: bool | None = None,
    name: str | None = None,
) -> list[Tensor]:
    return SampleDistortedBoundingBoxV2.apply_all(
        image_size,
        bounding_boxes,
        min_object_covered,
        name=name or "sample_distorted_bounding_box",
        aspect_ratio_range=[*map(float, aspect_ratio_range or (0.75, 1.33))],
        area_range=[*map(float, area_range or (0.05, 1))],
        max_attempts=max_attempts or 100,
        use_image_if_no_bounding_boxes=bool(use_image_if_no_bounding_boxes),
        **seed_attrs(seed),
    )
