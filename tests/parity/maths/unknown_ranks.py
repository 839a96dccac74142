"""Placeholders without a shape, in products, loops and image ops."""

import numpy as np
import tensorflow as tf

a, b = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
feeds = {a: np.arange(12).reshape(2, 2, 3), b: np.arange(6).reshape(3, 2)}
with tf.Session() as sess:
    for axes in (0, 1, [[1], [1]], [[-1, 0], [0, 1]]):
        product = tf.tensordot(a, b, axes)
        value, slope = sess.run([product, tf.gradients(product * product, b)[0]], feeds)
        print(product.shape, value.shape, value.ravel()[-4:], slope.ravel())

    # With one row, scan takes no step.
    rows = tf.placeholder(tf.float32, [None, None])
    print(sess.run(tf.gradients(tf.scan(tf.multiply, rows), rows), {rows: [[2, 3]]})[0])

    nothing = tf.reshape(tf.where([False]), [0, -1])
    print(sess.run(tf.fill(tf.shape(nothing), 1)).shape)

images, vector = tf.placeholder(tf.float32, [1, None, None, 3]), tf.ones([3])
filters = tf.placeholder(tf.float32, [None, None, None, 2])
print(tf.nn.depthwise_conv2d(images, filters, [1, 1, 1, 1], "SAME").shape)
print(tf.nn.fused_batch_norm(a, vector, vector)[0].shape)
try:
    tf.image.resize_images(a, [2, 2])
except ValueError:
    print("resize_images needs a rank")
