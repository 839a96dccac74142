"""Assertions, printing while the graph runs, and calling Python from it."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
x = tf.placeholder(tf.float32, [None])


def outcome(build):
    try:
        sess.run(build(), {x: [0.0, 2.0]})
    except (tf.OpError, ValueError, TypeError) as error:
        return type(error).__name__
    return "passes"


print(outcome(tf.add_check_numerics_ops), 1 / x, outcome(tf.add_check_numerics_ops))
for name in "equal none_equal less less_equal greater greater_equal near".split():
    check = getattr(tf, "assert_" + name)
    print(name, [outcome(lambda: check(x, y)) for y in (x, x + 1, 0.0)])
for name in "positive negative non_negative non_positive integer".split():
    print(name, outcome(lambda: getattr(tf.debugging, "assert_" + name)(x)))
print(outcome(lambda: tf.assert_equal(1, 2)), outcome(lambda: tf.assert_type(x, tf.float32)))
print([outcome(lambda: f(x, n)) for f in (tf.assert_rank, tf.assert_rank_at_least) for n in (0, 1)])
print(outcome(lambda: tf.assert_rank_in(x, [1, 2])), outcome(lambda: tf.Assert(x[0] > 0, [x])))
print([outcome(lambda: tf.ensure_shape(x, shape)) for shape in ([2], [3], [2, 1])])
print([outcome(lambda: tf.check_numerics(y, "y")) for y in (x, 1 / x, x / x)])
print(outcome(lambda: tf.verify_tensor_all_finite(tf.log(x), "log")))
print(tf.is_tensor(x), tf.is_tensor([1]), tf.is_numeric_tensor(x))
print(tf.get_static_value(tf.constant([1, 2])), tf.get_static_value(x))

y = tf.Print(x, [x], "to stderr: ", first_n=1)
print(y, sess.run([y, tf.gradients(y, x)], {x: [1.5]}))

y = tf.py_func(lambda a: np.sinh(a), [x], tf.float32)
both = tf.py_func(lambda a, s: (a.size, s + b"!"), [x, "hi"], [tf.int64, tf.string])
print(y, both, sess.run([y, both, tf.numpy_function(np.sum, [x], tf.float32)], {x: [1.0]}))
for function in (lambda: 1.0, lambda: int("x"), lambda: 1 / 0, lambda: next(iter([]))):
    print(outcome(lambda: tf.py_func(function, [], tf.float32)))
