"""The summary ops. Each gives a serialized `Summary`, for a FileWriter to log."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import InvalidArgumentError, advised
from labrun.engine.graph import Tensor, get_default_graph, name_scope
from labrun.engine.opdef import REAL, Kernel, OpDef, Spec, convert_to_tensor
from labrun.formats.wire import delimited
from labrun.tf.summary import _encoding
from labrun.tf.summary._writer import FileWriter

SUMMARIES = "summaries"

_NOT_IN_A_TAG = re.compile(r"[^-/\w.]")
_TEXT_METADATA = delimited(1, delimited(1, b"text"))  # plugin_data { plugin_name: "text" }


class _Summary(OpDef, family=True):
    """The first input is the tag, a constant."""

    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.string, ())]

    @property
    def tag(self) -> bytes:
        return bytes(self.ints(0))

    def refusal(self, expected: str, advice: str) -> Exception:
        found = shapes.show(self.shape(1))
        message = f"The summary '{self.tag.decode()}' needs {expected}, found shape {found}."
        return advised(InvalidArgumentError(None, self.op.source, message), advice)


def _clean(name: str) -> str:
    return _NOT_IN_A_TAG.sub("_", name).lstrip("/")


@contextmanager
def _summary_scope(name: str, family: str | None, values: Any) -> Iterator[tuple[str, str]]:
    """Yields the tag and the op's name. A tag is unique because it is the name of a scope."""
    if not isinstance(name, str):
        raise advised(
            TypeError(f"Expected a summary's name first, found {name!r:.80}."),
            'The name comes before the tensor: tf.summary.scalar("loss", loss)',
        )
    name = _clean(name)
    if not name:
        raise ValueError("A summary needs a name.")
    prefix = _clean(family) + "/" if family else ""
    with name_scope(prefix + name, values=[values]) as scope:
        yield prefix + scope.rstrip("/"), scope


def _float_by_default(tag: str, values: Any, name: str) -> tuple[Tensor, Tensor]:
    """TensorFlow reads what is not yet a tensor as float32 here, even an array of bytes."""
    return convert_to_tensor(tag, name="tag"), convert_to_tensor(values, None, name, dtypes.float32)


def _collected(summary: Tensor, collections: Sequence[str] | None) -> Tensor:
    summary.graph.add_to_collections([SUMMARIES] if collections is None else collections, summary)
    return summary


class ScalarSummary(_Summary):
    signature = "tags:string, values"
    kinds = REAL

    def kernel(self) -> Kernel:
        if self.shape(1):
            raise self.refusal(
                "one number", "Log tf.reduce_mean(x), or all of x with tf.summary.histogram."
            )
        prefix, array, float32 = _encoding.scalar_prefix(self.tag), np.array, np.float32
        return lambda tag, value: prefix + array(value, float32).tobytes()


def scalar(
    name: str, tensor: Any, collections: Sequence[str] | None = None, family: str | None = None
) -> Tensor:
    """One number, which becomes a curve over the steps."""
    with _summary_scope(name, family, tensor) as (tag, scope):
        return _collected(ScalarSummary.apply(tag, tensor, name=scope), collections)


class HistogramSummary(_Summary):
    signature = "tag:string, values"
    kinds = REAL
    shape_blind = True

    def kernel(self) -> Kernel:
        encode = _encoding.histogram_encoder(self.tag)

        def histogram(tag: Any, values: Any) -> Any:
            try:
                return encode(values)
            except _encoding.NotFinite:
                raise self._not_finite(values) from None

        return histogram

    def _not_finite(self, values: Any) -> Exception:
        what = "Nan" if np.isnan(values).any() else "Infinity"
        steps = FileWriter.last_step
        when = f"after step {steps[0]}, the last logged" if steps else "before any step was logged"
        bad = values.size - np.count_nonzero(np.isfinite(values))
        message = (
            f"{what} in summary histogram for: {self.tag.decode()} "
            f"({bad:,} of {values.size:,} values not finite, {when})."
        )
        return advised(
            InvalidArgumentError(None, self.op.source, message),
            "The histogram only noticed: the numbers went wrong earlier. The likely causes:\n"
            "1. The learning rate is too high. Try a tenth of it.\n"
            "2. tf.log of 0 in a hand-written cross-entropy. "
            "Use tf.nn.softmax_cross_entropy_with_logits.\n"
            "3. A division by 0, or inputs that are very large or hold NaN.",
        )


def histogram(
    name: str, values: Any, collections: Sequence[str] | None = None, family: str | None = None
) -> Tensor:
    """How the values are spread, for the Histograms and Distributions tabs."""
    with _summary_scope(name, family, values) as (tag, scope):
        inputs = _float_by_default(tag, values, "values")
        return _collected(HistogramSummary.apply(*inputs, name=scope), collections)


class ImageSummary(_Summary):
    signature = "tag:string, tensor"
    kinds = "fu"

    def kernel(self) -> Kernel:
        shape, name, most = self.shape(1), self.tag, self.attrs["max_images"]
        if len(shape) != 4 or shape[3] not in (1, 3, 4) or 0 in shape[1:]:
            raise self.refusal(
                "[batch, height, width, channels] with 1, 3 or 4 channels",
                "For digits of 784 pixels, log tf.reshape(x, [-1, 28, 28, 1]).",
            )
        return lambda tag, images: _encoding.encode_images(name, images, most)


def image(
    name: str,
    tensor: Any,
    max_outputs: int = 3,
    collections: Sequence[str] | None = None,
    family: str | None = None,
) -> Tensor:
    """The first pictures of a batch. Floats are stretched to fill the range of a byte."""
    with _summary_scope(name, family, tensor) as (tag, scope):
        inputs = _float_by_default(tag, tensor, "tensor")
        summary = ImageSummary.apply(*inputs, max_images=_count(max_outputs), name=scope)
        return _collected(summary, collections)


class AudioSummaryV2(_Summary):
    signature = "tag:string, tensor:float32, sample_rate:float32"

    def kernel(self) -> Kernel:
        name, most = self.tag, self.attrs["max_outputs"]
        if len(self.shape(1)) not in (2, 3):
            raise self.refusal(
                "[batch, frames] or [batch, frames, channels]",
                "For one clip, log tf.expand_dims(clip, 0).",
            )

        def audio(tag: Any, clips: Any, rate: Any) -> Any:
            if not rate > 0:
                raise ValueError(f"Expected a sample_rate above 0, found {rate}.")
            return _encoding.encode_audio(name, np.atleast_3d(clips), float(rate), most)

        return audio


def audio(
    name: str,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Sequence[str] | None = None,
    family: str | None = None,
) -> Tensor:
    """The first clips of a batch, with samples from -1 to 1."""
    with _summary_scope(name, family, tensor) as (tag, scope):
        rate = convert_to_tensor(sample_rate, dtypes.float32, "sample_rate")
        most = _count(max_outputs)
        summary = AudioSummaryV2.apply(tag, tensor, rate, max_outputs=most, name=scope)
        return _collected(summary, collections)


def _count(max_outputs: int) -> int:
    if max_outputs < 1:
        raise ValueError(f"Expected max_outputs of at least 1, found {max_outputs}.")
    return int(max_outputs)


class TensorSummaryV2(_Summary):
    signature = "tag:string, tensor, serialized_summary_metadata:string"
    shape_blind = True

    def kernel(self) -> Kernel:
        name, metadata = self.tag, self.ints(2)
        dtype = self.inputs[1].dtype.base_dtype.as_datatype_enum
        return lambda tag, value, _: _encoding.encode_tensor(name, value, dtype, metadata)


def tensor_summary(
    name: str,
    tensor: Any,
    summary_description: str | None = None,
    collections: Sequence[str] | None = None,
    summary_metadata: Any = None,
    family: str | None = None,
    display_name: str | None = None,
) -> Tensor:
    """A whole tensor, for the TensorBoard plugin that `summary_metadata` names."""
    metadata = summary_metadata.SerializeToString() if summary_metadata else b""
    for field, words in ((2, display_name), (3, summary_description)):
        metadata += delimited(field, words.encode()) if words else b""
    return _tensor_summary(name, tensor, metadata, collections, family)


def text(name: str, tensor: Any, collections: Sequence[str] | None = None) -> Tensor:
    """Markdown, or a list or table of it."""
    if getattr(tensor, "dtype", None) != dtypes.string:
        raise advised(
            ValueError(f"Expected a string tensor for the summary '{name}', found {tensor!r:.80}."),
            'Pass tf.constant("some text"), or tf.as_string(x) for numbers.',
        )
    return _tensor_summary(name, tensor, _TEXT_METADATA, collections, None)


def _tensor_summary(
    name: str, tensor: Any, metadata: bytes, collections: Sequence[str] | None, family: str | None
) -> Tensor:
    with _summary_scope(name, family, tensor) as (tag, scope):
        return _collected(TensorSummaryV2.apply(tag, tensor, metadata, name=scope), collections)


class MergeSummary(_Summary):
    signature = "*inputs:string"
    shape_blind = True

    def kernel(self) -> Kernel:
        checked = False

        def merge(*summaries: Any) -> Any:
            nonlocal checked
            merged = b"".join([part for summary in summaries for part in summary.flat])
            if not checked:  # the tags are the same at every step
                self._check_tags(merged)
                checked = True
            return merged

        return merge

    def _check_tags(self, merged: bytes) -> None:
        for tag, count in Counter(_encoding.tags_in(merged)).items():
            if tag and count > 1:
                message = f"Duplicate tag {tag} found in the summaries to merge."
                raise advised(
                    InvalidArgumentError(None, self.op.source, message),
                    "List each summary once: a merged summary already holds its parts.",
                )


def merge(
    inputs: Sequence[Any], collections: Sequence[str] | None = None, name: str | None = None
) -> Tensor:
    """One summary that holds all of `inputs`."""
    if isinstance(inputs, list | tuple) and not inputs:
        raise advised(
            ValueError("There are no summaries to merge."),
            "If they come from tf.get_collection, check its scope against their names.",
        )
    name = name and _clean(name)
    with name_scope(name, "Merge", inputs):
        return _collected(MergeSummary.apply(inputs, name=name), collections or [])


def merge_all(
    key: str = SUMMARIES, scope: str | None = None, name: str | None = None
) -> Tensor | None:
    """Merge every summary built so far, or those of one scope. None if there are none."""
    summaries = get_default_graph().get_collection(key, scope)
    return merge(summaries, name=name) if summaries else None
