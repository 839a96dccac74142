import numpy as np

import labrun.tf as tf
from labrun.engine.ops.matmul import bias_add
from labrun.engine.ops.reduce import l2_loss
from tests.engine.harness import Case, table

X, CUBE = [(2, 3)], [(2, 3, 4)]
IDS = np.int32([[2, 0], [2, 1]])
MARGINS = [[1, 0], [1, 2]]


def reduction(name, axis, keep):
    function, same = getattr(tf, f"reduce_{name}"), getattr(np, name)
    return Case(
        f"{name} {axis} {keep}",
        lambda x: function(x, axis, keep),
        lambda x: same(x, axis, keepdims=keep),
        CUBE,
    )


def indexed(key):
    return Case(f"x[{key}]", lambda x: x[key], lambda x: x[key], CUBE)


test_reductions = table(
    *[
        reduction(name, axis, keep)
        for name in ["sum", "mean", "prod", "max", "min"]
        for axis, keep in [
            (None, False),
            (None, True),
            (0, False),
            (1, True),
            (-1, False),
            ((0, 2), False),
        ]
    ],
    Case("sum of a vector", tf.reduce_sum, np.sum, [(5,)]),
    Case(
        "kept sum of a vector", lambda x: tf.reduce_sum(x, 0, True), lambda x: x.sum()[None], [(5,)]
    ),
    Case("long sum", tf.reduce_sum, np.sum, [(3000,)]),
    Case("sum of nothing", lambda x: tf.reduce_sum(x, 0), lambda x: x.sum(0), [(0, 2)]),
    Case(
        "prod with zeros",
        lambda x: tf.reduce_prod(x, 1),
        lambda x: x.prod(1),
        [[[0.0, 2, 3], [0, 0, 4]]],
    ),
    Case("integer mean", tf.reduce_mean, lambda x: -1, [np.int32([-1, -2])], False),
    Case("all", lambda x: tf.reduce_all(x > 0, 1), lambda x: (x > 0).all(1), X, False),
    Case("any", lambda x: tf.reduce_any(x > 0, 0), lambda x: (x > 0).any(0), X, False),
    Case("argmax", lambda x: tf.argmax(x, 1), lambda x: x.argmax(1), CUBE, False),
    Case("argmin", tf.argmin, lambda x: x.argmin(0), CUBE, False),
    Case("cumsum", lambda x: tf.cumsum(x, 1), lambda x: x.cumsum(1), X),
    Case(
        "cumsum back",
        lambda x: tf.cumsum(x, 1, True, True),
        lambda x: x.sum(1)[:, None] - x.cumsum(1),
        X,
    ),
    Case("l2_loss", l2_loss, lambda x: (x**2).sum() / 2, X),
)

test_shapes = table(
    Case("identity", tf.identity, lambda x: x, X),
    Case("stop_gradient", tf.stop_gradient, lambda x: x, X, False),
    Case(
        "measures",
        lambda x: [tf.shape(x), tf.size(x), tf.rank(x)],
        lambda x: [np.array(x.shape), 6, 2],
        X,
        False,
    ),
    Case("reshape", lambda x: tf.reshape(x, [-1, 6]), lambda x: x.reshape(4, 6), CUBE),
    Case("expand_dims", lambda x: tf.expand_dims(x, -2), lambda x: x[:, None], X),
    Case("squeeze", lambda x: tf.squeeze(x, 1), lambda x: x[:, 0], [(1, 1, 3)]),
    Case(
        "broadcast_to",
        lambda x: tf.broadcast_to(x, [2, 3, 4]),
        lambda x: x + np.zeros((2, 3, 4)),
        [(3, 1)],
    ),
    Case("fill", lambda x: tf.fill([2, 2], x), lambda x: np.full((2, 2), x), [()]),
    Case("zeros_like", tf.zeros_like, np.zeros_like, X),
    Case("ones_like", tf.ones_like, np.ones_like, X),
    Case(
        "range",
        lambda n: tf.range(1, n, 2),
        lambda n: np.arange(1, n, 2),
        [np.int32(6)],
        False,
        False,
    ),
    Case(
        "linspace",
        lambda a, b: tf.linspace(a, b, 4),
        lambda a, b: np.linspace(a, b, 4),
        [(), ()],
        False,
    ),
)

test_layout = table(
    Case("stack", lambda *xs: tf.stack(xs), lambda *xs: np.stack(xs), X * 2),
    Case("stack last", lambda *xs: tf.stack(xs, -1), lambda *xs: np.stack(xs, -1), X * 2),
    Case("unstack", lambda x: tf.unstack(x, 3, 1)[1:], lambda x: [x[:, 1], x[:, 2]], X),
    Case("concat", lambda *xs: tf.concat(xs, -1), lambda *xs: np.hstack(xs), [(2, 1), (2, 3)]),
    Case("split", lambda x: tf.split(x, 2, 2), lambda x: np.split(x, 2, 2), CUBE),
    Case("split once", lambda x: tf.split(x, 1), lambda x: [x], X),
    Case("split sizes", lambda x: tf.split(x, [-1, 1], 1), lambda x: np.split(x, [2], 1), X),
    Case("transpose", lambda x: tf.transpose(x, [1, 2, 0]), lambda x: x.transpose(1, 2, 0), CUBE),
    Case("tile", lambda x: tf.tile(x, [2, 3]), lambda x: np.tile(x, (2, 3)), X),
    Case("reverse", lambda x: tf.reverse(x, [0, -1]), lambda x: x[::-1, :, ::-1], CUBE),
    Case("pad", lambda x: tf.pad(x, MARGINS), lambda x: np.pad(x, MARGINS), X),
    Case(
        "pad with 2",
        lambda x: tf.pad(x, MARGINS, constant_values=2),
        lambda x: np.pad(x - 2, MARGINS) + 2,
        X,
    ),
    Case(
        "reflect",
        lambda x: tf.pad(x, MARGINS, "REFLECT"),
        lambda x: x[[1, 0, 1]][:, [1, 0, 1, 2, 1, 0]],
        X,
    ),
)

test_indexing = table(
    *map(
        indexed,
        [1, (slice(None), -1), (0, slice(None, None, -2)), (..., None, slice(1, 9)), (1, 2, 3)],
    ),
    Case(
        "fed index",
        lambda x, i: x[i, i:],
        lambda x, i: x[i, i:],
        [*CUBE, np.int32(1)],
        static=False,
    ),
    Case("slice", lambda x: tf.slice(x, [1, 0, 1], [1, -1, 2]), lambda x: x[1:, :, 1:3], CUBE),
    Case("gather", tf.gather, lambda x, i: x[i], [(3, 2), IDS]),
    Case(
        "gather on axis 1", lambda x, i: tf.gather(x, i, axis=1), lambda x, i: x[:, i], [*CUBE, IDS]
    ),
    Case("gather_nd", tf.gather_nd, lambda x, i: x[i[:, 0], i[:, 1]], [(3, 2, 2), IDS]),
    Case(
        "scatter_nd",
        lambda x: tf.scatter_nd([[1], [1]], x, [2, 3]),
        lambda x: np.array([0 * x[0], x.sum(0)]),
        X,
    ),
    Case(
        "segment sum",
        lambda x: tf.unsorted_segment_sum(x, [1, -1], 2),
        lambda x: np.array([0 * x[0], x[0]]),
        X,
    ),
    Case("boolean_mask", lambda x: tf.boolean_mask(x, x > 0), lambda x: x[x > 0], X, static=False),
    Case("one_hot", lambda i: tf.one_hot(i, 3), lambda i: np.eye(3)[i], [IDS], False),
)

test_products = table(
    Case("matmul", tf.matmul, np.matmul, [(2, 3), (3, 4)]),
    Case("a'b", lambda a, b: tf.matmul(a, b, True), lambda a, b: a.T @ b, [(3, 2), (3, 4)]),
    Case("ab'", lambda a, b: tf.matmul(a, b, False, True), lambda a, b: a @ b.T, [(2, 3), (4, 3)]),
    Case(
        "a'b'", lambda a, b: tf.matmul(a, b, True, True), lambda a, b: a.T @ b.T, [(3, 2), (4, 3)]
    ),
    Case("batched", tf.matmul, np.matmul, [(5, 2, 3), (3, 4)]),
    Case("bias_add", bias_add, np.add, [*CUBE, (4,)]),
)
