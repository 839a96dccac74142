"""The ops of normalisation, ranking and sampling, and the layouts that tf.nn adds to them."""

import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine.ops import local_response
from tests.engine.harness import Case, check, positive, table

IMAGES = (2, 3, 4, 5)
TO_LAST, TO_FIRST = (0, 2, 3, 1), (0, 3, 1, 2)


def normalised(x, scale, offset, mean=None, variance=None):
    if mean is None:
        mean, variance = x.mean((0, 1, 2)), x.var((0, 1, 2))
    return (x - mean) / np.sqrt(variance + 1e-3) * scale + offset


def penalty(x, scale, offset):
    """A function of batch norm's gradient, as in a Wasserstein critic."""
    return tf.gradients(tf.nn.fused_batch_norm(x, scale, offset)[0] ** 2 / 2, x)[0]


def expected_penalty(x, scale, offset):
    unit, grad, axes = normalised(x, 1, 0), normalised(x, scale, offset) * scale, (0, 1, 2)
    return (grad - grad.mean(axes) - unit * (grad * unit).mean(axes)) / np.sqrt(x.var(axes) + 1e-3)


def damped(x, beta):
    sums = [np.sum(x[..., max(c - 1, 0) : c + 2] ** 2, -1) for c in range(x.shape[-1])]
    return x / (2 + 0.5 * np.stack(sums, -1)) ** beta


def lrn(beta):
    return Case(
        f"lrn {beta}", lambda x: tf.nn.lrn(x, 1, 2, 0.5, beta), lambda x: damped(x, beta), [IMAGES]
    )


def top(k, width):
    return Case(
        f"top {k} of {width}",
        lambda x: list(tf.nn.top_k(x, k)),
        lambda x: [-np.sort(-x)[..., :k], np.argsort(-x)[..., :k]],
        [(2, 3, width)],
    )


MEAN, VARIANCE = np.arange(5.0), positive(5)

test_ops = table(
    Case("batch norm", lambda *a: tf.nn.fused_batch_norm(*a)[0], normalised, [IMAGES, (5,), (5,)]),
    Case(
        "batch norm's statistics",
        lambda *a: list(tf.nn.fused_batch_norm(*a)[1:]),
        lambda x, *_: [x.mean((0, 1, 2)), x.var((0, 1, 2), ddof=1)],
        [(3, 41, 17, 5), (5,), (5,)],
        gradient=False,
    ),
    Case(
        "batch norm in inference",
        lambda *a: tf.nn.fused_batch_norm(*a, MEAN, VARIANCE, is_training=False)[0],
        lambda *a: normalised(*a, MEAN, VARIANCE),
        [IMAGES, (5,), (5,)],
    ),
    Case("batch norm's gradient", penalty, expected_penalty, [IMAGES, (5,), (5,)]),
    *map(lrn, [0.5, 0.75, 0.9]),
    top(1, 5),
    top(3, 5),
    top(2, 40),
    Case(
        "top of unsigned ties",
        lambda x: tf.nn.top_k(x, 2).indices,
        lambda x: np.array([2, 5]),
        [np.uint8([0, 1, 2] * 7)],
        gradient=False,
    ),
    Case(
        "in top k",
        lambda x, targets: tf.nn.in_top_k(x, targets, 2),
        lambda x, targets: (np.argsort(-x)[:, :2] == targets[:, None]).any(1),
        [(6, 4), np.int32([0, 1, 2, 3, -1, 4])],
        gradient=False,
    ),
    Case(
        "logistic loss",
        lambda x, z: tf.nn.sigmoid_cross_entropy_with_logits(labels=z, logits=x),
        lambda x, z: z * np.logaddexp(0, -x) + (1 - z) * np.logaddexp(0, x),
        [np.array([-90, -1, 0, 2, 90.0]), (5,)],
    ),
)


def test_lrn_in_several_blocks(monkeypatch):
    monkeypatch.setattr(local_response, "_BLOCK", 32)
    check(lrn(0.75), monkeypatch)


@pytest.mark.parametrize(
    "layer",
    [
        lambda x, form: tf.layers.conv2d(x, 2, [2, 3], [2, 1], data_format=form, name="layer"),
        lambda x, form: tf.layers.conv2d_transpose(x, 2, 3, [2, 1], data_format=form, name="layer"),
        lambda x, form: tf.layers.max_pooling2d(x, [2, 3], 1, data_format=form),
        lambda x, form: tf.layers.batch_normalization(
            x, 1 if form == "channels_first" else 3, training=True, name="layer"
        ),
    ],
)
def test_channels_first_gives_the_same_pictures(layer):
    images = np.random.default_rng(0).normal(size=IMAGES).astype(np.float32)
    with tf.Graph().as_default(), tf.Session() as session:
        with tf.variable_scope("both", reuse=tf.AUTO_REUSE):
            last = layer(tf.constant(images), "channels_last")
            first = layer(tf.constant(images.transpose(TO_FIRST)), "channels_first")
        session.run(tf.global_variables_initializer())
        np.testing.assert_allclose(first.eval().transpose(TO_LAST), last.eval(), atol=1e-5)


@pytest.mark.parametrize(
    "sampler", [tf.nn.uniform_candidate_sampler, tf.nn.log_uniform_candidate_sampler]
)
def test_a_sampler_draws_each_class_as_often_as_it_expects(sampler):
    with tf.Graph().as_default(), tf.Session() as session:
        drawn, expected, _ = session.run(sampler(np.arange(6)[None], 6, 60_000, False, 6))
        distinct = session.run(sampler([[0]], 1, 50, True, 50)[0])
    np.testing.assert_allclose(np.bincount(drawn), expected[0], rtol=0.1)
    assert sorted(distinct) == list(range(50))
