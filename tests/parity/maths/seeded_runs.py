"""A seeded op moves on by the size of each draw, over many runs and as that size changes."""

import tensorflow as tf

size = tf.placeholder(tf.int32, [])
draws = [tf.random_uniform([size], seed=1), tf.random_normal([size], seed=2)]
with tf.Session() as sess:
    for step, count in enumerate([3] * 40 + [5, 3, 3, 0, 3, 5000, 5000, 5000]):
        values = sess.run(draws, {size: count})
        if step % 8 == 0 or step > 38:
            print(*[value[-3:] for value in values])
