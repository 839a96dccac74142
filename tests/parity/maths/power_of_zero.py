"""The constant term of a polynomial has no slope, even at zero."""

import tensorflow as tf

x = tf.Variable([0.0, -2.0, 3.0])
polynomial = tf.add_n([x**power for power in range(3)])
with tf.Session() as sess:
    sess.run(x.initializer)
    print(*sess.run([polynomial, *tf.gradients(polynomial, x)]))
