import itertools

import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine.ops import conv, pool, softmax, spectral, unfolding
from labrun.engine.ops.activations import relu
from tests.engine.harness import Case, table


def patches(x, window, stride, padding, dilation=1, filler=0.0):
    """[batch, rows, columns, window rows, window columns, channels], one pixel at a time."""
    steps, starts = [], []
    for size, span in zip(x.shape[1:3], window, strict=True):
        extent = (span - 1) * dilation + 1
        steps.append(-(-(size if padding == "SAME" else size - extent + 1) // stride))
        starts.append(-(max((steps[-1] - 1) * stride + extent - size, 0) // 2))
    result = np.full((len(x), *steps, *window, x.shape[3]), filler)
    for r, c, i, j in itertools.product(*map(range, [*steps, *window])):
        row, column = starts[0] + r * stride + i * dilation, starts[1] + c * stride + j * dilation
        if 0 <= row < x.shape[1] and 0 <= column < x.shape[2]:
            result[:, r, c, i, j] = x[:, row, column]
    return result


def options(stride, padding, **others):
    return {"strides": (1, stride, stride, 1), "padding": padding, **others}


def convolution(
    channels, stride, padding, dilation=1, kind=conv.Conv2D, summed="bhwijc,ijco->bhwo"
):
    attrs = options(stride, padding, dilations=(1, dilation, dilation, 1))

    def expect(x, w):
        result = np.einsum(summed, patches(x, w.shape[:2], stride, padding, dilation), w)
        return result.reshape(*result.shape[:3], -1)

    name = f"{kind.type} {channels} {stride} {padding} {dilation}"
    return Case(
        name,
        lambda x, w: kind.apply(x, w, **attrs),
        expect,
        [(2, 6, 5, channels), (3, 2, channels, 2)],
    )


def pooling(kind, reduce, size, stride, padding):
    attrs = options(stride, padding, ksize=(1, size, size, 1))
    return Case(
        f"{kind.type} {size} {stride} {padding}",
        lambda x: kind.apply(x, **attrs),
        lambda x: reduce(patches(x, (size, size), stride, padding, filler=np.nan), (3, 4)),
        [(2, 4, 5, 3)],
    )


def pooled_layer(x, bias):
    return pool.MaxPool.apply(relu(x + bias), **options(2, "SAME", ksize=(1, 2, 2, 1)))


def penalty(x, w):
    """The gradient of a whole layer, to be differentiated again."""
    y = pooled_layer(conv.Conv2D.apply(x, w, **options(1, "SAME")), 0.1)
    return tf.gradients(
        tf.square(pool.AvgPool.apply(y, **options(1, "SAME", ksize=(1, 2, 2, 1)))), [x, w]
    )


def without_rewrites(build):
    def expect(*arrays):
        with tf.Graph().as_default(), tf.Session() as session:
            session.rewrite = False
            return session.run(build(*map(tf.constant, arrays)))

    return expect


def probabilities(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


PADDINGS, LABELS = ["SAME", "VALID"], np.eye(4, dtype=np.int32)[[1, 0, 3]]

test_convolutions = table(
    *itertools.starmap(convolution, itertools.product([1, 9], [1, 2, 3], PADDINGS)),
    convolution(2, 1, "SAME", dilation=2),
    convolution(3, 2, "SAME", 1, conv.DepthwiseConv2dNative, "bhwijc,ijcm->bhwcm"),
    Case("second derivatives", penalty, without_rewrites(penalty), [(2, 4, 4, 2), (2, 2, 2, 3)]),
)

test_pooling = table(
    *[
        pooling(kind, reduce, size, stride, padding)
        for kind, reduce in [(pool.MaxPool, np.nanmax), (pool.AvgPool, np.nanmean)]
        for size, stride in [(2, 2), (3, 2), (1, 2), (3, 1)]
        for padding in PADDINGS
    ],
    Case(
        "bias, relu, pool",
        pooled_layer,
        lambda x, b: patches((x + b).clip(0), (2, 2), 2, "SAME").max((3, 4)),
        [(2, 4, 5, 3), (3,)],
    ),
)

test_softmax = table(
    Case("softmax", softmax.Softmax.apply, probabilities, [(2, 3, 4)]),
    Case("many classes", softmax.Softmax.apply, probabilities, [(2, 100)]),
    Case("log_softmax", softmax.LogSoftmax.apply, lambda x: np.log(probabilities(x)), [(4,)]),
    Case(
        "cross-entropy",
        lambda x, y: softmax.SoftmaxCrossEntropyWithLogits.apply(x, softmax.Softmax.apply(y)),
        lambda x, y: -(probabilities(y) * np.log(probabilities(x))).sum(1),
        [(3, 4), (3, 4)],
    ),
    Case(
        "sparse cross-entropy",
        softmax.SparseSoftmaxCrossEntropyWithLogits.apply_all,
        lambda x, y: [-np.log(probabilities(x))[LABELS == 1], probabilities(x) - LABELS],
        [(3, 4), LABELS.argmax(1)],
    ),
)


def convolved(x, w, padding, rewrite):
    with tf.Graph().as_default(), tf.Session() as session:
        session.rewrite = rewrite
        inputs = [tf.placeholder(tf.float32), tf.placeholder(tf.float32)]
        y = conv.Conv2D.apply(*inputs, **options(1, padding))
        return session.run(
            [y, *tf.gradients(tf.sin(y), inputs)], dict(zip(inputs, [x, w], strict=True))
        )


@pytest.mark.parametrize("padding", PADDINGS)
@pytest.mark.parametrize("size", [(14, 14, 5, 5), (9, 12, 4, 3), (7, 5, 2, 5)])
def test_the_fourier_way_agrees_with_the_direct_way_and_keeps_zeros(size, padding, monkeypatch):
    monkeypatch.setattr(spectral, "_GAIN_NEEDED", 0)
    monkeypatch.setattr(spectral, "_SMALLEST", 0)
    rng = np.random.default_rng(0)
    x, w = rng.normal(size=(3, *size[:2], 4)), rng.normal(0, 0.1, (*size[2:], 4, 6))
    x[:, :-1] = 0
    direct = convolved(x, w, padding, rewrite=False)
    monkeypatch.delattr(unfolding.Unfolding, "input_gradient")
    monkeypatch.delattr(unfolding.Unfolding, "filter_gradient")
    fourier = convolved(x, w, padding, rewrite=True)
    for ours, plain in zip(fourier, direct, strict=True):
        np.testing.assert_allclose(ours, plain, atol=5e-6 * abs(plain).max())
    assert (direct[2] == 0).any() or size[2] == 2
    np.testing.assert_array_equal(fourier[2] == 0, direct[2] == 0)


def test_a_large_batch_is_unfolded_in_pieces(monkeypatch):
    rng = np.random.default_rng(0)
    x, w = rng.normal(size=(3, 5, 5, 2)), rng.normal(size=(3, 3, 2, 4))
    whole = convolved(x, w, "SAME", rewrite=False)
    monkeypatch.setattr(unfolding, "_PIECE", 120)
    for pieced, plain in zip(convolved(x, w, "SAME", rewrite=False), whole, strict=True):
        np.testing.assert_allclose(pieced, plain, atol=1e-4)
