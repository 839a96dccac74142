"""What static shapes say when an argument is fed, and which mistakes wait for the run."""

import tensorflow as tf

unranked, table = tf.placeholder(tf.float32), tf.ones([2, 3])
one, two = tf.placeholder(tf.int32, [1]), tf.placeholder(tf.int32, [2])
print(tf.transpose(unranked, two).shape, tf.pad(unranked, tf.placeholder(tf.int32, [3, 2])).shape)
print(tf.reshape(table, one).shape, tf.tile(tf.ones([0, 2]), two).shape)
print(tf.reshape(tf.placeholder(tf.float32, [None, 0]), [-1, 2]).shape)
print(tf.tile(tf.placeholder(tf.float32, [None, None]), [2, 0]).shape)

fed = tf.placeholder_with_default(table, [2, 3])
for mistake in (tf.slice(fed, [1, 0], [2, 2]), tf.cumsum(fed, 2)):
    try:
        tf.Session().run(mistake)
    except tf.errors.InvalidArgumentError:
        print(mistake.shape, "InvalidArgumentError")
