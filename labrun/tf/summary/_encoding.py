"""Arrays as serialized `Summary` messages. The field numbers are those of summary.proto."""

from __future__ import annotations

import io
import struct
import sys
import wave
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labrun.formats.wire import delimited

_VALUE = 1  # of Summary
_TAG, _HISTO = 1, 5  # of Summary.Value
_BUCKET_LIMIT, _BUCKET = 6, 7  # of HistogramProto

_LARGEST = sys.float_info.max
# HistogramProto's min, max, num, sum and sum_squares, each after its key.
_STATISTICS = struct.Struct("<BdBdBdBdBd")


class NotFinite(Exception):
    """A histogram has no bucket for NaN or infinity."""


def scalar_prefix(tag: bytes) -> bytes:
    """All of a scalar summary but its last four bytes, which are the value as a float32."""
    return delimited(_VALUE, delimited(_TAG, tag) + b"\x15" + bytes(4))[:-4]


@cache
def _bucket_limits() -> list[float]:
    """Right edges: 0, and each way from 1e-12 to 1e20 in steps of a tenth, then the largest."""
    positive, limit = [], 1e-12
    while limit < 1e20:
        positive.append(limit)
        limit *= 1.1
    positive.append(_LARGEST)
    return [*(-limit for limit in reversed(positive)), 0.0, *positive]


@cache
def _limit_array() -> NDArray[np.float64]:
    return np.array(_bucket_limits())


def histogram_encoder(tag: bytes) -> Callable[[Any], bytes]:
    limits = _bucket_limits()
    pack = _STATISTICS.pack
    around: dict[int, tuple[bytes, bytes]] = {}

    def encode(values: Any) -> bytes:
        if values.size != 1:
            return _wrap_histogram(tag, *_histogram(values))
        # A weight that moves a little stays in its bucket, so only the statistics are new.
        value = values.item()
        if value - value:
            raise NotFinite
        bucket = bisect_right(limits, value)
        if bucket not in around:
            statistics, buckets = _histogram(values)
            whole = _wrap_histogram(tag, statistics, buckets)
            around[bucket] = whole[: -len(statistics + buckets)], buckets
        before, after = around[bucket]
        return before + pack(9, value, 17, value, 25, 1, 33, value, 41, value * value) + after

    return encode


def _wrap_histogram(tag: bytes, statistics: bytes, buckets: bytes) -> bytes:
    return delimited(_VALUE, delimited(_TAG, tag) + delimited(_HISTO, statistics + buckets))


def _histogram(values: NDArray[Any]) -> tuple[bytes, bytes]:
    if not values.size:
        statistics = _STATISTICS.pack(9, _LARGEST, 17, -_LARGEST, 25, 0, 33, 0, 41, 0)
        return statistics, _buckets(np.array([_LARGEST]), np.zeros(1))
    # numpy sorts several times faster than it looks up a bucket for each value.
    ordered = np.sort(values, axis=None).astype(np.float64, copy=False)
    low, high = ordered.item(0), ordered.item(-1)  # NaN sorts last
    if low - low or high - high:
        raise NotFinite
    # Only the buckets from the one before the lowest value to that of the highest, and the last.
    start = bisect_right(_bucket_limits(), low) - 1
    stop = bisect_right(_bucket_limits(), high) + 1
    limits = _limit_array()[start:stop]
    if high == _LARGEST or limits[-1] != _LARGEST:
        limits = np.concatenate((limits, (_LARGEST,)))
    below = ordered.searchsorted(limits)
    below[-1] = ordered.size
    counts = below.astype(np.float64)
    counts[1:] -= below[:-1]
    # Each stretch of empty buckets becomes one, under its last limit.
    kept = counts > 0
    kept[:-1] |= kept[1:]
    kept[-1] = True
    total, squares = ordered.sum(), ordered.dot(ordered)
    statistics = _STATISTICS.pack(9, low, 17, high, 25, ordered.size, 33, total, 41, squares)
    return statistics, _buckets(limits[kept], counts[kept])


def _buckets(limits: NDArray[np.float64], counts: NDArray[np.float64]) -> bytes:
    return delimited(_BUCKET_LIMIT, limits.tobytes()) + delimited(_BUCKET, counts.tobytes())


def encode_images(tag: bytes, images: NDArray[Any], most: int) -> bytes:
    """`images` is [batch, height, width, channels]."""
    from PIL import Image

    summary = _new_summary()
    _, height, width, channels = images.shape
    for index, image in enumerate(images[:most]):
        pixels = image if image.dtype == np.uint8 else _to_bytes(image.astype(np.float32))
        png = io.BytesIO()
        picture = Image.fromarray(pixels[..., 0] if channels == 1 else pixels)
        picture.save(png, "PNG", compress_level=1)
        value = summary.value.add(tag=_numbered(tag, "image", index, most))
        value.image.height, value.image.width, value.image.colorspace = height, width, channels
        value.image.encoded_image_string = png.getvalue()
    return bytes(summary.SerializeToString())


def _to_bytes(image: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Stretch to 0..255, with zero at 128 if any value is negative. Bad pixels turn red."""
    low, high = image.min(), image.max()
    bad: Any = None
    if not np.isfinite(high - low):
        bad = ~np.isfinite(image).all(axis=-1)
        image = np.where(bad[..., None], np.float32(0), image)
        low, high = image.min(), image.max()
    reach, top, offset = (max(-low, high), 127, 128) if low < 0 else (high, 255, 0)
    scale = np.float32(top) / reach if reach >= 1e-6 else 0
    pixels: NDArray[np.uint8] = (image * scale + offset).astype(np.uint8)
    if bad is not None:
        pixels[bad] = (255, 0, 0, 255)[: image.shape[-1]]
    return pixels


def encode_audio(tag: bytes, clips: NDArray[np.float32], rate: float, most: int) -> bytes:
    """`clips` is [batch, frames, channels], from -1 to 1."""
    summary = _new_summary()
    _, frames, channels = clips.shape
    for index, clip in enumerate(clips[:most]):
        scaled = np.clip(clip * 32768, -32768, 32767)
        samples = np.trunc(scaled + np.copysign(0.5, scaled)).astype(np.int16)
        file = io.BytesIO()
        with wave.open(file, "wb") as sound:
            sound.setparams((channels, 2, max(1, round(rate)), frames, "NONE", ""))
            sound.writeframes(samples.tobytes())
        audio = summary.value.add(tag=_numbered(tag, "audio", index, most)).audio
        audio.sample_rate, audio.num_channels, audio.length_frames = rate, channels, frames
        audio.content_type, audio.encoded_audio_string = "audio/wav", file.getvalue()
    return bytes(summary.SerializeToString())


def encode_tensor(tag: bytes, array: NDArray[Any], dtype: int, metadata: bytes) -> bytes:
    summary = _new_summary()
    value = summary.value.add(tag=tag)
    value.metadata.ParseFromString(metadata)
    value.tensor.dtype = dtype
    value.tensor.tensor_shape.SetInParent()
    for size in array.shape:
        value.tensor.tensor_shape.dim.add(size=size)
    if array.dtype == object:
        value.tensor.string_val.extend(array.flat)
    else:
        value.tensor.tensor_content = array.tobytes()
    return bytes(summary.SerializeToString())


def tags_in(serialized: bytes) -> list[str]:
    return [value.tag for value in _new_summary().FromString(serialized).value]


def _new_summary() -> Any:
    from tensorboard.compat.proto.summary_pb2 import Summary

    return Summary()


def _numbered(tag: bytes, kind: str, index: int, most: int) -> str:
    return f"{tag.decode()}/{kind}/{index}" if most > 1 else f"{tag.decode()}/{kind}"
