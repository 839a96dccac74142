"""tf.case takes the first predicate that holds; branches may be operations or nested values."""

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


x = tf.placeholder(tf.float32, [])
pairs = [(x < 0, lambda: -x), (x < 5, lambda: x * x)]
first = tf.case(pairs, default=lambda: tf.constant(99.0))
only = tf.case(pairs, default=lambda: tf.constant(99.0), exclusive=True)
no_default = tf.case(pairs)
by_dict = tf.case({x > 1: lambda: (x, 1), x > 2: lambda: (x, 2)}, lambda: (x, 0))
count = tf.Variable(0)
step = tf.cond(x > 0, lambda: tf.group(count.assign_add(1)), tf.no_op)
nested = tf.cond(x > 0, lambda: {"a": x, "b": [x, 2 * x]}, lambda: {"a": -x, "b": [x, x]})
single = tf.cond(x > 0, lambda: [x], lambda: [-x])
strict = tf.cond(x > 0, true_fn=lambda: [x], false_fn=lambda: [-x], strict=True)
sized = tf.cond(x > 0, lambda: tf.zeros([2, 3]), lambda: tf.ones([4, 3]))
gated = tf.tuple([x + 1, x * 2], control_inputs=[count.assign_add(10)])
print(sized.shape, type(single).__name__, type(strict).__name__)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for value in [-2.0, 3.0, 7.0]:
        feed = {x: value}
        print(*sess.run([first, tf.gradients(first, x)[0], by_dict[1], step], feed))
        print(sess.run(count), *sess.run(nested, feed)["b"], sess.run(sized, feed).shape)
        attempt("exclusive", lambda: sess.run(only, feed))
        attempt("no default", lambda: sess.run(no_default, feed))
    print(sess.run(gated[0], feed), sess.run(count))
attempt("other nesting", lambda: tf.cond(x > 0, lambda: (x, x), lambda: x))
attempt("nothing returned", lambda: tf.cond(x > 0, lambda: None, lambda: None))
attempt("float predicate", lambda: tf.cond(x, lambda: x, lambda: x))
