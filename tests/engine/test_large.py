"""Large arrays take other paths than the op tables' small ones: pieces, threads and layouts."""

import tracemalloc

import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine import memory, parallel
from labrun.engine.plan import emit
from labrun.engine.plan.kernels import kernel_of
from tests.engine.harness import Case, table


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lstm(xs, kernel, bias):
    def given(getter, name, **options):
        return kernel / 8 if name.endswith("kernel") else bias

    with tf.variable_scope("net", custom_getter=given):
        xs.set_shape([None, None, 8])
        cell = tf.nn.rnn_cell.BasicLSTMCell(64)
        return tf.nn.dynamic_rnn(cell, xs, dtype=xs.dtype, time_major=True)[0]


def lstm_by_hand(xs, kernel, bias):
    c = h = np.zeros((xs.shape[1], 64))
    outputs = []
    for x in xs:
        i, j, f, o = np.split(np.hstack([x, h]) @ kernel / 8 + bias, 4, 1)
        c = c * sigmoid(f + 1) + sigmoid(i) * np.tanh(j)
        outputs.append(h := np.tanh(c) * sigmoid(o))
    return np.array(outputs)


def product(name, *shapes):
    return Case(name, lambda a, b: tf.matmul(a / 32, b), lambda a, b: a / 32 @ b, list(shapes))


def pooled_by_hand(x):
    return x.reshape(len(x), 16, 2, 16, 2, -1).max((2, 4))


def normalised_convolution(x, w):
    y = tf.nn.conv2d(x, w, 1, "VALID")
    return tf.nn.fused_batch_norm(y, *tf.unstack(tf.ones([2, 5], x.dtype)))[0]


def normalised_by_hand(x, w):
    y = x @ w[0, 0]
    return (y - y.mean((0, 1, 2))) / np.sqrt(y.var((0, 1, 2)) + 1e-3) + 1


# No two values are so close that a finite difference would change which is the larger.
APART = np.random.default_rng(0).permutation(65 << 13).reshape(65, 32, 32, 8) / 1e4

test_large_ops = table(
    product("few rows, deep sums", (20, 1100), (1100, 64)),
    product("outer product", (300, 1), (1, 200)),
    product("many small products", (300, 40, 30), (300, 30, 40)),
    product("one matrix for a stack", (300, 40, 30), (1, 30, 40)),
    Case(
        "by column",
        lambda a, b: tf.matmul(tf.transpose(a), b),
        lambda a, b: a.T @ b,
        [(8, 300), (8, 500)],
    ),
    Case("relu", tf.nn.relu, lambda x: x * (x > 0), [(100, 50)]),
    Case(
        "select",
        lambda x, y: tf.where_v2(x > 0, x, y),
        lambda x, y: np.where(x > 0, x, y),
        [(100, 50), ()],
    ),
    Case("pooling", lambda x: tf.nn.max_pool(x, 2, 2, "VALID"), pooled_by_hand, [APART]),
    Case(
        "batch norm by pixel",
        normalised_convolution,
        normalised_by_hand,
        [(3, 4, 4, 2), (1, 1, 2, 5)],
    ),
    *[
        Case(f"lstm {n}", lstm, lstm_by_hand, [(3, n, 8), (72, 256), (256,)])
        for n in (70, 100, 2100)
    ],
)


@pytest.mark.parametrize("size", [200_000, 1_200_000])
def test_a_large_variable_is_updated_as_small_ones_are(session, size):
    start = np.random.default_rng(0).normal(size=size).astype(np.float32)
    whole, ends = tf.Variable(start), tf.Variable(start[::997])
    train = tf.train.AdamOptimizer(0.1).minimize(tf.nn.l2_loss(whole) + tf.nn.l2_loss(ends))
    session.run(tf.global_variables_initializer())
    for _ in range(3):
        session.run(train)
    np.testing.assert_allclose(session.run(whole)[::997], session.run(ends), rtol=1e-6)
    assert (session.run(whole) != start).all()


@pytest.mark.parametrize("draw", [tf.random_uniform, tf.random_normal, tf.truncated_normal])
def test_a_long_seeded_draw_starts_as_a_short_one_and_is_the_same_in_one_piece(
    session, draw, monkeypatch
):
    long, short = session.run([draw([300_001], seed=1), draw([1000], seed=1)])
    np.testing.assert_allclose(long[:1000], short, rtol=1e-6)
    monkeypatch.setattr(parallel, "pieces", lambda count, *_: [slice(0, count)])
    np.testing.assert_array_equal(session.run(draw([300_001], seed=1)), long)


def test_a_block_is_reused_only_when_nothing_refers_to_it():
    shape, dtype = (memory.POOLED_FROM + 7,), np.dtype(np.uint8)
    view = memory.empty(shape, dtype)[5:].T
    address = view.ctypes.data - 5
    others = [memory.empty(shape, dtype) for _ in range(3)]
    assert not any(np.shares_memory(view, other) for other in others)
    del view
    assert memory.empty(shape, dtype).ctypes.data == address


@pytest.mark.parametrize("window", [2, 3])
@pytest.mark.parametrize("wanted", ["pooled", "gradients", "the convolution too"])
def test_pooling_a_convolution_in_pieces_gives_what_the_whole_does(window, wanted, monkeypatch):
    numbers, planned = np.random.default_rng(0), set()
    monkeypatch.setattr(emit, "kernel_of", lambda op: planned.add(op.type) or kernel_of(op))
    with tf.Graph().as_default():
        # Small whole numbers: every sum is exact, and many windows have ties.
        images, filters, bias = (
            tf.Variable(numbers.integers(-2, 3, shape), dtype=tf.float32)
            for shape in [(41, 21, 20, 1), (3, 3, 1, 16), (16,)]
        )
        convolved = tf.nn.conv2d(images, filters, 1, "SAME")
        pooled = tf.nn.max_pool(tf.nn.relu(tf.nn.bias_add(convolved, bias)), window, 2, "SAME")
        fetches = [pooled] + [convolved] * (wanted == "the convolution too")
        if wanted != "pooled":
            seed = np.float32(numbers.integers(-2, 3, pooled.shape.as_list()))
            fetches += tf.gradients(pooled, [images, filters, bias], seed)
        results = []
        for rewrite in (False, True):
            with tf.Session() as session:
                session.rewrite = rewrite
                planned.clear()
                session.run(tf.global_variables_initializer())
                results.append(session.run(fetches))
    np.testing.assert_equal(*results)
    assert "PooledConv2D" in planned
    assert ("Conv2D" in planned) == (wanted == "the convolution too")
    assert ("PooledFilterGradient" in planned) == (wanted != "pooled")


@pytest.mark.parametrize("shape", [(), (16,), (30, 1, 16), (64, 1, 1, 1), (64, 30, 36, 16)])
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (1, 2, 0, 3)])
def test_a_large_elementwise_op_broadcasts_in_any_layout(session, shape, order):
    numbers = np.random.default_rng(0)
    large = memory.ordered((64, 30, 36, 16), np.dtype(np.float64), order)
    large[...], small = numbers.random(large.shape), numbers.random(shape)
    x, y = tf.placeholder(tf.float64), tf.placeholder(tf.float64)
    found = session.run([y - (x - y), x > y], {x: large, y: small})
    np.testing.assert_equal(found, [small - (large - small), large > small])


def test_a_large_elementwise_op_refuses_an_operand_that_turns_out_too_long(session):
    x = tf.placeholder(tf.float32)
    longer = tf.py_func(lambda: np.ones(1_200_001, np.float32), [], tf.float32)
    longer = tf.reshape(longer, [-1])
    with pytest.raises(tf.errors.InvalidArgumentError):
        session.run(x + longer, {x: np.ones(1_200_000)})


VIEWS = {
    "channels reversed": lambda x: x[..., ::-1],
    "mirrored": lambda x: x[:, :, ::-1],
    "some channels": lambda x: x[..., :4],
    "every other column": lambda x: x[:, :, ::2],
    "grey as colour": lambda x: np.broadcast_to(x[..., :1], x.shape),
    "new channel axis": lambda x: x[..., 0].copy()[..., None],
    "cropped": lambda x: x[::-1, 1:, 2:],
}


@pytest.mark.parametrize("view", VIEWS)
def test_an_unpadded_convolution_takes_any_view_of_images(session, view):
    numbers = np.random.default_rng(0)
    images = VIEWS[view](np.float32(numbers.integers(-2, 3, (3, 5, 40, 8))))
    x = tf.placeholder(tf.float32, images.shape)
    filters = tf.constant(numbers.integers(-2, 3, (2, 16, images.shape[3], 4)), tf.float32)
    y = tf.nn.conv2d(x, filters, 1, "VALID")
    fetches = [y, *tf.gradients(y * y, filters)]
    np.testing.assert_equal(*[session.run(fetches, {x: each}) for each in (images, images.copy())])


def test_a_pooled_convolution_takes_a_gradient_whose_shape_only_the_run_shows(session):
    numbers = np.random.default_rng(0)
    x, filters = tf.placeholder(tf.float32), tf.Variable(tf.ones([3, 3, 1, 16]))
    pooled = tf.nn.max_pool(tf.nn.conv2d(x, filters, 1, "SAME"), 2, 2, "SAME")
    seeds = [pooled, tf.py_func(lambda value: value, [pooled], tf.float32)]
    session.run(filters.initializer)
    feeds = {x: numbers.integers(-1, 2, (41, 21, 20, 1))}
    np.testing.assert_equal(
        *[session.run(tf.gradients(pooled, [x, filters], seed), feeds) for seed in seeds]
    )


def test_the_gradient_of_many_thin_images_never_unfolds_them_all(session):
    shape, grad = (200, 64, 64, 3), tf.placeholder(tf.float32)
    spread = tf.nn.conv2d_transpose(grad, tf.ones([11, 5, 3, 2]), shape, 1)
    tracemalloc.start()
    try:
        found = session.run(spread, {grad: np.ones((200, 64, 64, 2), np.float32)})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (found[:, 5:-5, 2:-2] == 11 * 5 * 2).all()
    assert peak < 11 * 5 * found.nbytes / 2


@pytest.mark.parametrize("activate", [tf.identity, tf.nn.relu])
def test_a_fed_pooling_sends_its_gradient_to_the_largest_pixels_all_the_same(session, activate):
    x = tf.placeholder(tf.float32, [1, 2, 2, 1])
    pooled = tf.nn.max_pool(activate(x), 2, 2, "VALID")
    feeds = {x: np.reshape([1, 4, 3, 2], x.shape), pooled: [[[[-5]]]]}
    assert session.run(tf.gradients(pooled**2, x)[0], feeds).ravel().tolist() == [0, -10, 0, 0]


def test_an_empty_batch_gives_batch_norms_scale_no_gradient(session):
    x, scale = tf.placeholder(tf.float32), tf.ones([2])
    y = tf.nn.fused_batch_norm(x, scale, tf.zeros([2]))[0]
    assert session.run(tf.gradients(y, scale)[0], {x: np.ones((0, 4, 4, 2))}).tolist() == [0, 0]
