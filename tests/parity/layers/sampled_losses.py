"""Seeded samplers draw TensorFlow's classes, so word2vec trains to the same numbers."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(3)
words = tf.constant([4, 0, 7, 4])
labels = tf.placeholder(tf.int32, [None, 1])
table = tf.Variable(tf.random_uniform([30, 3], -1.0, 1.0))
weights = tf.Variable(tf.truncated_normal([30, 3]))
biases = tf.Variable(tf.linspace(-1.0, 1.0, 30))
vectors = tf.nn.embedding_lookup([table], words)
nce = tf.nn.nce_loss(weights, biases, labels, vectors, num_sampled=6, num_classes=30)
softmax = tf.nn.sampled_softmax_loss(weights, biases, labels, vectors, 6, 30, seed=2)
pairs = tf.constant([[0, 1], [2, 3], [0, 9], [5, 29]], tf.int64)
samples = [
    sampler(pairs, 2, count, unique, 30, seed=5)
    for sampler in (tf.nn.log_uniform_candidate_sampler, tf.nn.uniform_candidate_sampler)
    for count, unique in [(5, False), (5, True), (29, True)]
]
two_true = tf.nn.nce_loss(weights, biases, pairs, vectors, 5, 30, 2, samples[1], True)
train = tf.train.AdagradOptimizer(0.5).minimize(tf.reduce_mean(nce + softmax))
feed = {labels: [[0], [1], [12], [29]]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(*sess.run([nce, softmax, train], feed))
    print(sess.run(biases), sess.run(two_true))
    for sample in sess.run(samples):
        print(sample.sampled_candidates, np.ravel(sample.true_expected_count))
        print(sample.sampled_expected_count[:5])
    print(sess.run(tf.nn.embedding_lookup(table, [[1, 2]], max_norm=0.9)))
    shards = [tf.constant([10, 11, 12]), tf.constant([20, 21])]
    for strategy in ("mod", "div"):
        print(sess.run(tf.nn.embedding_lookup(shards, [0, 1, 2, 3, 4], strategy)))
