"""Reading and writing PNG, JPEG, GIF and BMP. These ops need Pillow, which the engine lacks."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.tf.image._colours import convert_image_dtype

_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}  # by the number of channels
_JPEG_DEPTHS = {"grayscale": 1, "rgb": 3}
_GREY_SHARES = (9797, 19234, 3737)  # of red, green and blue, in 32768ths


def _as_bytes(value: Any) -> bytes:
    return value if isinstance(value, bytes) else value.item()


def _pixels(image: Any, channels: int) -> Any:
    if image.mode.startswith("I"):  # 16 bits of grey
        from PIL import Image

        image = Image.fromarray((np.array(image) >> 8).astype(np.uint8))
    if not channels:
        grey = image.mode in ("1", "L", "LA")
        channels = (1 if grey else 3) + image.has_transparency_data
    if channels == 1 and image.mode != "L":  # TensorFlow rounds down, and Pillow to the nearest
        return (np.array(image.convert("RGB")) @ _GREY_SHARES >> 15).astype(np.uint8)[..., None]
    return np.array(image.convert(_MODES[channels])).reshape(image.height, image.width, channels)


class DecodePng(OpDef):
    """Like TensorFlow's decoders, it goes by the contents, whichever format it is named after."""

    signature = "contents:string"
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        shapes.with_rank(self.inputs[0].dims, 0, "one file's contents")
        channels = self.attrs.get("channels", 0)
        if channels and channels not in _MODES:
            raise ValueError(f"Expected 0 to 4 channels, found {channels}.")
        return [(dtypes.uint8, (None, None, channels or None))]

    def read(self, image: Any) -> Any:
        channels, ratio = self.attrs.get("channels", 0), self.attrs.get("ratio", 1)
        # A JPEG file's own grey channel, and its own cheap way to shrink.
        wanted = max(image.width // ratio, 1), max(image.height // ratio, 1)
        image.draft("L" if channels == 1 else None, wanted)
        return _pixels(image, channels)

    def kernel(self) -> Kernel:
        from PIL import Image, UnidentifiedImageError

        def decoded(contents: Any) -> Any:
            data = _as_bytes(contents)
            try:
                with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP")) as image:
                    return self.read(image)
            except (OSError, SyntaxError, Image.DecompressionBombError) as error:
                cause = "" if isinstance(error, UnidentifiedImageError) else f": {error}"
                raise advised(
                    ValueError(f"Cannot read {data[:16]!r}... as PNG, JPEG, GIF or BMP{cause}."),
                    "Give the whole contents of the file, as from tf.read_file(path).",
                ) from None

        return decoded


class DecodeJpeg(DecodePng):
    pass


class DecodeBmp(DecodePng):
    pass


class DecodeGif(DecodePng):
    def infer(self) -> Sequence[Spec]:
        return [(dtypes.uint8, (None, None, None, 3))]

    def read(self, image: Any) -> Any:
        from PIL import ImageSequence

        return np.stack([_pixels(frame, 3) for frame in ImageSequence.Iterator(image)])


class DecodeImage(DecodeGif):
    """A GIF gives all its frames, so the rank depends on the file."""

    def infer(self) -> Sequence[Spec]:
        ((dtype, dims),) = DecodePng.infer(self)
        return [(dtype, None if self.attrs["expand_animations"] else dims)]

    def read(self, image: Any) -> Any:
        animated = image.format == "GIF" and self.attrs["expand_animations"]
        return super().read(image) if animated else DecodePng.read(self, image)


def decode_png(contents: Any, channels: int = 0, dtype: Any = "uint8", name: Any = None) -> Tensor:
    if dtypes.as_dtype(dtype) is not dtypes.uint8:
        raise TypeError("PNG files are read as tf.uint8. Use tf.image.convert_image_dtype after.")
    return DecodePng.apply(contents, name=name, channels=channels)


def decode_jpeg(
    contents: Any,
    channels: int = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
    name: Any = None,
) -> Tensor:
    """Pillow decodes as TensorFlow does with INTEGER_ACCURATE, which is not its default."""
    if ratio not in (1, 2, 4, 8) or dct_method not in ("", "INTEGER_ACCURATE"):
        raise ValueError("Expected a ratio of 1, 2, 4 or 8, and dct_method INTEGER_ACCURATE.")
    if not fancy_upscaling or try_recover_truncated or acceptable_fraction != 1:
        raise ValueError("JPEG files are read whole and with fancy_upscaling: keep those defaults.")
    return DecodeJpeg.apply(contents, name=name, channels=channels, ratio=ratio)


def decode_bmp(contents: Any, channels: int = 0, name: str | None = None) -> Tensor:
    return DecodeBmp.apply(contents, name=name, channels=channels)


def decode_gif(contents: Any, name: str | None = None) -> Tensor:
    return DecodeGif.apply(contents, name=name)


def decode_image(
    contents: Any,
    channels: int | None = None,
    dtype: Any = dtypes.uint8,
    name: str | None = None,
    expand_animations: bool = True,
) -> Tensor:
    with name_scope(name, "decode_image", [contents]):
        attrs: dict[str, Any] = {"channels": channels or 0, "expand_animations": expand_animations}
        return convert_image_dtype(DecodeImage.apply(contents, **attrs), dtype)


class EncodePng(OpDef):
    signature = "image:uint8"
    differentiable = False
    depths: tuple[int, ...] = (1, 2, 3, 4)

    def infer(self) -> Sequence[Spec]:
        depth = shapes.with_rank(self.inputs[0].dims, 3, "an image")[-1]
        if depth not in (None, *self.depths):
            raise ValueError(f"Expected a number of channels in {self.depths}, found {depth}.")
        return [(dtypes.string, ())]

    def options(self) -> dict[str, Any]:
        return {"format": "PNG", "compress_level": self.attrs.get("compression", -1)}

    def kernel(self) -> Kernel:
        from PIL import Image

        (height, width, depth), options = self.shape(), self.options()

        def encoded(pixels: Any) -> bytes:
            file = io.BytesIO()
            Image.frombytes(_MODES[depth], (width, height), pixels.tobytes()).save(file, **options)
            return file.getvalue()

        return encoded


class EncodeJpeg(EncodePng):
    depths = (1, 3)

    def kernel(self) -> Kernel:
        depth, named = self.shape()[-1], self.attrs.get("format")
        if named and depth != _JPEG_DEPTHS[named]:
            raise ValueError(
                f"Expected {_JPEG_DEPTHS[named]} channels for format {named!r}, found {depth}."
            )
        return super().kernel()

    def options(self) -> dict[str, Any]:
        return {
            "format": "JPEG",
            "quality": self.attrs["quality"],
            "progressive": self.attrs["progressive"],
            "optimize": self.attrs["optimize_size"],
            "subsampling": "4:2:0" if self.attrs["chroma_downsampling"] else "4:4:4",
            "dpi": (300, 300),
        }


def encode_png(image: Any, compression: int = -1, name: str | None = None) -> Tensor:
    return EncodePng.apply(image, name=name, compression=compression)


def encode_jpeg(
    image: Any,
    format: str = "",
    quality: int = 95,
    progressive: bool = False,
    optimize_size: bool = False,
    chroma_downsampling: bool = True,
    *,
    name: str | None = None,
) -> Tensor:
    if format not in ("", *_JPEG_DEPTHS):
        raise ValueError(f"Expected format 'grayscale' or 'rgb', found {format!r}.")
    return EncodeJpeg.apply(
        image,
        name=name,
        format=format,
        quality=quality,
        progressive=progressive,
        optimize_size=optimize_size,
        chroma_downsampling=chroma_downsampling,
    )
