"""Lookups and divisions that have no elements to work on."""

import tensorflow as tf

sess = tf.Session()
x = tf.zeros([4, 0, 2])
for picked in (tf.gather(x, [1, 1, 0]), tf.gather(x, [1, 1, 0], axis=2)):
    print(sess.run(tf.convert_to_tensor(tf.gradients(picked, x)[0])).shape)
print(sess.run(tf.zeros([2, 0], tf.int32) // [[3], [0]]).shape)
