"""In a loop, updates and random ops run at each step, and a lookup's gradient stays sparse."""

import numpy as np
import tensorflow as tf

total = tf.Variable(0.0)


def add(i, seen):
    with tf.control_dependencies([total.assign_add(tf.cast(i, tf.float32))]):
        return i + 1, seen + total.read_value()


counted = tf.while_loop(lambda i, _: i < 4, add, [0, 0.0], parallel_iterations=1)
draws = tf.map_fn(lambda x: x + tf.random_uniform([], seed=3), tf.zeros(3), parallel_iterations=1)
table = tf.Variable(np.arange(8.0).reshape(4, 2), dtype=tf.float32)
ids = tf.placeholder(tf.int32, [None])
loss = tf.foldl(lambda a, i: a + tf.reduce_sum(tf.gather(table, i) ** 2), ids, 0.0)
print(type(tf.gradients(loss, table)[0]).__name__)
train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(*sess.run(counted), sess.run(total))
    print(sess.run(draws), sess.run(draws))
    for picks in [[1, 1, 3], [0]]:
        sess.run(train, {ids: picks})
        print(sess.run(table).ravel())
