"""A dilated transpose, and a bias on channels that come first."""

import tensorflow as tf

images, kernel = tf.reshape(tf.range(8.0), [1, 2, 2, 2]), tf.ones([2, 2, 1, 2])
with tf.Session() as sess:
    print(sess.run(tf.nn.atrous_conv2d_transpose(images, kernel, [1, 4, 4, 1], 2, "VALID")).ravel())
    print(sess.run(tf.nn.bias_add(images, [10.0, 20.0], "NCHW")).ravel())
