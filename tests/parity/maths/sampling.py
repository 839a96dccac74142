"""Seeded shuffles, crops and class draws, and the moments of gamma and Poisson draws."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(5)
table = tf.constant(np.arange(24).reshape(6, 4))
draws = [
    tf.random_shuffle(table),
    tf.random.shuffle(tf.range(11), seed=1),
    tf.multinomial([[0.0, 1.0, 2.0], [2.0, -np.inf, 0.0]], 7),
    tf.random.categorical(tf.log([[0.5, 0.3, 0.2]]), 12, tf.int32, seed=2),
    tf.random_crop(table, [2, 2]),
    tf.image.random_crop(table, [3, 1], seed=3),
    tf.random.uniform([2]),
    tf.random.normal([2]),
]
print(*draws, sep="\n")
sess = tf.Session()
for _ in range(3):
    print([value.tolist() for value in sess.run(draws)])
gamma, poisson = tf.random_gamma([40000], [0.5, 3.0], 2.0), tf.random_poisson([1.0, 4.0], [40000])
print(gamma.shape, poisson.shape, gamma.dtype, poisson.dtype)
print(np.allclose(sess.run(gamma).mean(0), [0.25, 1.5], rtol=0.05))
print(np.allclose(sess.run(poisson).var(0), [1, 4], rtol=0.05))
try:
    sess.run(tf.random_crop(table, [7, 1]))
except (tf.errors.InvalidArgumentError, ValueError):
    print("too large")
