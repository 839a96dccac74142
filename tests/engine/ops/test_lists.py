import numpy as np
import pytest

import labrun.tf as tf
from tests.engine.harness import Case, table


def listed(x):
    return tf.TensorArray(x.dtype, 0, dynamic_size=True).unstack(x)


def ragged(x):
    return tf.TensorArray(x.dtype, 3, infer_shape=False).split(x, [1, 0, 3])


def running_products(x):
    """Each step reads what the last one wrote, from an array that the loop carries."""

    def body(i, products):
        return i + 1, products.write(i, products.read(i - 1) * rows.read(i) * rows.read(0))

    rows = listed(x)
    start = [1, tf.TensorArray(x.dtype, 0, dynamic_size=True).write(0, x[0])]
    return tf.while_loop(lambda i, _: i < rows.size(), body, start)[1].stack()


def written_in_a_branch(flag, x):
    rows = listed(x)
    return tf.cond(flag, lambda: rows.write(2, rows.read(1) * x[0]), lambda: rows).stack()


def only_counted(x):
    """The loop's array has no gradient afterwards, so the backward loop starts from a zero."""

    def body(i, total, rows):
        return i + 1, total + rows.read(i), rows.write(i + 1, rows.read(i) * x)

    start = [0, x, tf.TensorArray(x.dtype, 3).write(0, x)]
    return tf.while_loop(lambda i, *_: i < 2, body, start)[1]


def case(name, build, expect, inputs=((4, 2),)):
    return Case(name, build, expect, list(inputs), static=False)


test_ops = table(
    case("stack", lambda x: listed(x).stack(), lambda x: x),
    case("scalars", lambda x: listed(x).read(1), lambda x: x[1], [(3,)]),
    case("size", lambda x: [listed(x).size(), x], lambda x: [4, x]),
    case("gather twice", lambda x: listed(x).gather([3, 1, 3]), lambda x: x[[3, 1, 3]]),
    case(
        "three reads",
        lambda x: (rows := listed(x)).read(0) * rows.read(0) * rows.read(2),
        lambda x: x[0] ** 2 * x[2],
    ),
    case("split", lambda x: ragged(x).read(2), lambda x: x[1:]),
    case("concat", lambda x: ragged(x).concat(), lambda x: x),
    case("in a loop", running_products, lambda x: np.cumprod(x * x[0], 0) / x[0]),
    case("in a loop of no steps", running_products, lambda x: x, [(1, 2)]),
    case("unused after its loop", only_counted, lambda x: 2 * x + x * x),
    case("then", written_in_a_branch, lambda _, x: np.array([*x, x[0] * x[1]]), [True, (2, 2)]),
    case("else", written_in_a_branch, lambda _, x: x, [False, (2, 2)]),
)


def test_an_item_keeps_the_value_that_its_variable_had():
    with tf.Graph().as_default(), tf.Session() as session:
        v = tf.Variable([0.0, 0.0])

        def body(i, seen):
            return i + 1, seen.write(i, v.assign_add([1.0, 2.0]))

        seen = tf.while_loop(lambda i, _: i < 2, body, [0, tf.TensorArray(tf.float32, 2)])[1]
        session.run(v.initializer)
        assert session.run(seen.stack()).tolist() == [[1, 2], [2, 4]]


def test_an_unwritten_item_of_unknown_shape_is_an_error():
    with tf.Graph().as_default(), tf.Session() as session:
        item = tf.TensorArray(tf.float32, 2).read(1)
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"Item 1 .* never written"):
            session.run(item)
