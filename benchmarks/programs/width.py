"""What students do besides the tuned workloads. Usage: WORKLOAD=gru [SCALE=4] RUNNER width.py

Prints the seconds that one step of a workload takes as its last line.
"""

import gzip
import os
import struct
import time

import numpy as np
import tensorflow.compat.v1 as tf
from workloads import classify, rng, seconds_per_step, weights

WORKLOADS = {}


def workload(function):
    WORKLOADS[function.__name__] = function
    return function


def digits():
    images = tf.placeholder(tf.float32, [None, 784])
    return images, tf.reshape(images, [-1, 28, 28, 1])


def train_on(features, images, batch, optimizer=None):
    flat = tf.layers.flatten(features)
    logits = tf.matmul(flat, weights(int(flat.shape[1]), 10))
    return classify(logits, images, max(int(batch), 1), optimizer or tf.train.AdamOptimizer(1e-4))


@workload
def conv_3x3(scale):
    images, maps = digits()
    for channels in (32, 64, 128):
        maps = tf.layers.conv2d(maps, channels, 3, padding="same", activation=tf.nn.relu)
        maps = tf.layers.max_pooling2d(maps, 2, 2, "same")
    return train_on(maps, images, 100 * scale)


@workload
def conv_strided(scale):
    images, maps = digits()
    for channels in (32, 64):
        maps = tf.layers.conv2d(maps, channels, 4, 2, "same", activation=tf.nn.leaky_relu)
    return train_on(maps, images, 64 * scale)


@workload
def conv_transposed(scale):
    images, _ = digits()
    maps = tf.reshape(tf.layers.dense(images[:, :100], 7 * 7 * 64), [-1, 7, 7, 64])
    for channels in (32, 1):
        maps = tf.layers.conv2d_transpose(maps, channels, 4, 2, "same", activation=tf.tanh)
    return train_on(maps, images, 64 * scale)


@workload
def conv_lrn(scale):
    images, maps = digits()
    for _ in range(2):
        maps = tf.layers.conv2d(maps, 64, 5, padding="same", activation=tf.nn.relu)
        maps = tf.nn.lrn(tf.layers.max_pooling2d(maps, 3, 2, "same"), 4, 1.0, 1e-4, 0.75)
    return train_on(maps, images, 32 * scale)


@workload
def batch_norm(scale):
    images, maps = digits()
    for channels in (16, 32):
        maps = tf.layers.conv2d(maps, channels, 3, padding="same")
        maps = tf.nn.relu(tf.layers.batch_normalization(maps, training=True))
        maps = tf.layers.average_pooling2d(maps, 2, 2)
    hidden = tf.layers.dense(tf.layers.flatten(maps), 128)
    hidden = tf.layers.batch_normalization(hidden, training=True)
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        return train_on(hidden, images, 64 * scale)


def recurrent(cell, scale):
    images, maps = digits()
    outputs, _ = tf.nn.dynamic_rnn(cell, maps[..., 0], dtype=tf.float32)
    return train_on(outputs[:, -1], images, 64 * scale)


@workload
def gru(scale):
    return recurrent(tf.nn.rnn_cell.GRUCell(128), scale)


@workload
def own_cell(scale):
    class Leaky(tf.nn.rnn_cell.RNNCell):
        state_size = output_size = 64

        def __call__(self, inputs, state, scope=None):
            mixed = tf.matmul(tf.concat([inputs, state], 1), tf.get_variable("w", [92, 64]))
            state = 0.7 * state + 0.3 * tf.tanh(mixed + tf.get_variable("b", [64]))
            return state, state

    return recurrent(Leaky(), scale)


@workload
def static_lstm(scale):
    images, maps = digits()
    rows = tf.unstack(maps[..., 0], axis=1)
    outputs, _ = tf.nn.static_rnn(tf.nn.rnn_cell.BasicLSTMCell(128), rows, dtype=tf.float32)
    return train_on(outputs[-1], images, 128 * scale)


@workload
def ragged_batches(scale):
    words = tf.placeholder(tf.int32, [None, None])
    vectors = tf.nn.embedding_lookup(weights(1000, 32), words)
    outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.BasicLSTMCell(64), vectors, dtype=tf.float32)
    train = tf.train.AdamOptimizer().minimize(tf.reduce_mean(tf.square(outputs)))
    batches = [rng.randint(1000, size=(int(32 * scale), rng.randint(5, 60))) for _ in range(200)]
    return lambda sess, i: sess.run(train, {words: batches[i % 200]})


def word_vectors(scale, optimizer):
    words, targets = tf.placeholder(tf.int32, [None]), tf.placeholder(tf.int64, [None, 1])
    vectors = tf.nn.embedding_lookup(weights(50000, 128), words)
    loss = tf.nn.nce_loss(weights(50000, 128), weights(50000), targets, vectors, 64, 50000)
    train = optimizer.minimize(tf.reduce_mean(loss))
    ids = rng.randint(50000, size=(64, 2, int(128 * scale)))
    return lambda sess, i: sess.run(
        train, {words: ids[i % 64, 0], targets: ids[i % 64, 1, :, None]}
    )


@workload
def embedding(scale):
    return word_vectors(scale, tf.train.GradientDescentOptimizer(0.1))


@workload
def embedding_adam(scale):
    return word_vectors(scale, tf.train.AdamOptimizer())


@workload
def seeded_initializers(scale):
    for draw in (tf.random_uniform, tf.random_normal, tf.truncated_normal):
        tf.Variable(draw([int(784 * scale), 1024], seed=1))
    initialize = tf.global_variables_initializer()
    return lambda sess, i: sess.run(initialize)


@workload
def seeded_dropout(scale):
    images, _ = digits()
    hidden = images
    for _ in range(2):
        hidden = tf.nn.dropout(tf.layers.dense(hidden, 512, tf.nn.relu), keep_prob=0.7, seed=1)
    return train_on(hidden, images, 100 * scale)


@workload
def late_rmsprop(scale):
    """Most inputs fall silent, so their averages decay toward the smallest floats."""
    images, _ = digits()
    alive = tf.Variable(tf.ones([784]), trainable=False)
    hidden = tf.layers.dense(images * alive, 256, tf.sigmoid)
    step = train_on(hidden, images, 100 * scale, tf.train.RMSPropOptimizer(1e-4))

    def late(sess, i, started=[]):  # noqa: B006
        if not started:
            started.append(alive.load(np.arange(784) < 100, sess))
            for early in range(1000):
                step(sess, early)
        step(sess, i)

    return late


@workload
def list_feeds(scale):
    images, _ = digits()
    total, rows = tf.reduce_sum(images), rng.rand(int(100 * scale), 784).tolist()
    return lambda sess, i: sess.run(total, {images: rows})


def pipeline(scale, transform):
    images = rng.rand(10000, 784).astype(np.float32)
    rows = transform(tf.data.Dataset.from_tensor_slices((images, rng.randint(10, size=10000))))
    batches = rows.shuffle(1000).batch(int(100 * scale)).repeat()
    batch = tf.data.make_one_shot_iterator(batches).get_next()
    return lambda sess, i: sess.run(batch)


@workload
def dataset(scale):
    return pipeline(scale, lambda rows: rows)


@workload
def dataset_map(scale):
    return pipeline(scale, lambda rows: rows.map(lambda x, y: (x * 2 - 1, tf.one_hot(y, 10))))


def logged(summary, values):
    given = tf.placeholder(tf.float32, values.shape)
    merged, writer, values = summary(given), tf.summary.FileWriter("log"), np.float32(values)
    return lambda sess, i: writer.add_summary(sess.run(merged, {given: values}), i)


@workload
def image_summary(scale):
    pictures = rng.rand(10, int(28 * scale), 28, 1) * (rng.rand(10, int(28 * scale), 28, 1) < 0.2)
    return logged(lambda x: tf.summary.image("digits", x, 10), pictures)


@workload
def large_histogram(scale):
    return logged(lambda x: tf.summary.histogram("weights", x), rng.randn(int(1e6 * scale)))


@workload
def save_and_restore(scale):
    for shape in [(int(3136 * scale), 1024), (1024, 10), (800, 64)]:
        tf.Variable(tf.random_normal(shape))
    saver = tf.train.Saver()
    return lambda sess, i: saver.restore(sess, saver.save(sess, "./saved/model", i))


@workload
def load_mnist(scale):
    from tensorflow.examples.tutorials.mnist import input_data

    tf.constant(0)
    for prefix, count in [("train", 60000), ("t10k", 10000)]:
        pixels = rng.randint(256, size=(100, 784)) * (rng.rand(100, 784) < 0.2)
        images = struct.pack(">4i", 2051, count, 28, 28) + np.uint8(pixels).tobytes() * (
            count // 100
        )
        labels = struct.pack(">2i", 2049, count) + bytes(count)
        for name, content in [("images-idx3", images), ("labels-idx1", labels)]:
            with gzip.open(f"{prefix}-{name}-ubyte.gz", "wb", 1) as file:
                file.write(content)
    return lambda sess, i: input_data.read_data_sets(".", one_hot=True).train.next_batch(100)


@workload
def growing_graph(scale):
    images, _ = digits()
    logits = tf.layers.dense(tf.layers.dense(images, 64, tf.nn.relu), 10)
    feed = {images: rng.rand(int(100 * scale), 784)}
    return lambda sess, i: sess.run(tf.argmax(logits, 1), feed)


@workload
def evaluate_10000(scale):
    """The usual CNN on all the test digits in one feed. Its point is the peak memory."""
    images, maps = digits()
    for before, after in [(1, 32), (32, 64)]:
        maps = tf.nn.conv2d(maps, weights(5, 5, before, after), [1, 1, 1, 1], "SAME")
        maps = tf.nn.max_pool(tf.nn.relu(maps + weights(after)), 2, 2, "SAME")
    logits = tf.layers.dense(tf.layers.dense(tf.layers.flatten(maps), 1024, tf.nn.relu), 10)
    feed = {images: rng.rand(int(10000 * scale), 784).astype(np.float32)}
    return lambda sess, i: sess.run(logits, feed)


def deep_graph(scale):
    """Build 20,000 nodes, differentiate them and run them once."""
    start = time.perf_counter()
    x = y = tf.placeholder(tf.float32, [8])
    for _ in range(int(5000 * scale)):
        y = tf.tanh(y * 0.9 + x)
    with tf.Session() as session:
        session.run(tf.gradients(y, x), {x: np.ones(8)})
    return time.perf_counter() - start


def main(name, scale):
    if name == "deep_graph":
        return deep_graph(scale)
    step = WORKLOADS[name](scale)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return seconds_per_step(step, session, budget=1.0)


if __name__ == "__main__":
    print(main(os.environ["WORKLOAD"], float(os.environ.get("SCALE", "1"))))
