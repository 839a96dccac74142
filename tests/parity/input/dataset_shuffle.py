"""Seeded shuffles give TensorFlow's order, whatever follows them."""

import numpy as np
import tensorflow as tf

Dataset = tf.data.Dataset


def show(label, dataset):
    item = dataset.make_one_shot_iterator().get_next()
    print(label, dataset.output_types, dataset.output_shapes)
    with tf.Session() as sess:
        while True:
            try:
                print(" ", sess.run(item))
            except tf.errors.OutOfRangeError:
                return


ten = Dataset.range(10)
show("batch first", ten.shuffle(10, seed=3).batch(10).repeat(3))
show("small buffer", ten.shuffle(4, seed=3).repeat(3).batch(10))
show("repeat first", ten.repeat(2).shuffle(4, seed=3).batch(10))
show("once", ten.shuffle(99, seed=0).repeat(1).batch(10))
show("same each time", ten.shuffle(10, 3, reshuffle_each_iteration=False).repeat(2).batch(10))
show("idle stage", ten.shuffle(10, seed=3).take(-1).skip(0).repeat(2).batch(10))
show("prefetch", ten.shuffle(10, seed=3).prefetch(1).repeat(2).batch(10))
show("cache", ten.shuffle(10, seed=3).cache().repeat(2).batch(10))
show("applied", ten.apply(tf.data.experimental.shuffle_and_repeat(5, 2, seed=1)).batch(10))
show("contrib", ten.apply(tf.contrib.data.shuffle_and_repeat(5, 2, seed=2)).batch(10))
show("long", Dataset.range(9000).shuffle(1000, seed=8).repeat(2).skip(17990).batch(10))
show("random map", ten.take(2).map(lambda _: tf.random_uniform([], seed=4)).repeat(2))

tf.reset_default_graph()
tf.set_random_seed(5)
rows = Dataset.from_tensor_slices((np.arange(6.0), np.arange(6))).shuffle(6)
rows = rows.map(lambda x, y: (x + tf.random_uniform([], dtype=tf.float64), y)).batch(6).prefetch(1)
iterator = rows.make_initializable_iterator()
batch = iterator.get_next()
later = tf.random_normal([2])
with tf.Session() as sess:
    sess.run(iterator.initializer)
    print(sess.run(batch), sess.run(later))
    sess.run(iterator.initializer)
    print(sess.run(batch))
