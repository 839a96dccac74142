from contextlib import redirect_stdout
from pathlib import Path

import labrun.tf as tf
from labrun.tf.examples.tutorials.mnist import input_data

folder = str(Path(__file__).parent / "../mnist")
with redirect_stdout(None):  # or it prints the path of each file
    mnist = input_data.read_data_sets(folder, one_hot=True, validation_size=0)

images = tf.placeholder(tf.float32, [None, 784], name="images")
labels = tf.placeholder(tf.float32, [None, 10], name="labels")
keep_prob = tf.placeholder(tf.float32, [], name="keep_prob")


def parameters(shape):
    weights = tf.Variable(tf.truncated_normal(shape, stddev=0.05), name="weights")
    biases = tf.Variable(tf.zeros(shape[-1:]), name="biases")
    return weights, biases


def convolve_and_pool(x, channels_in, channels_out):
    """Look for patterns of 5 x 5 pixels, then halve the height and the width."""
    weights, biases = parameters([5, 5, channels_in, channels_out])
    found = tf.nn.relu(tf.nn.conv2d(x, weights, [1, 1, 1, 1], "SAME") + biases)  # step 1
    return tf.nn.max_pool(found, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")  # step 1


def dense(x, size_in, size_out):
    weights, biases = parameters([size_in, size_out])
    return tf.matmul(x, weights) + biases


pictures = tf.reshape(images, [-1, 28, 28, 1], name="pictures")
with tf.name_scope("conv1"):
    layer = convolve_and_pool(pictures, 1, 16)  # 14 x 14 x 16
with tf.name_scope("conv2"):
    layer = convolve_and_pool(layer, 16, 32)  # 7 x 7 x 32
with tf.name_scope("hidden"):
    layer = tf.nn.relu(dense(tf.reshape(layer, [-1, 7 * 7 * 32]), 7 * 7 * 32, 128))
    # Dropout silences units at random, so that the network cannot learn the digits by heart.
    layer = tf.nn.dropout(layer, keep_prob)  # step 2
with tf.name_scope("output"):
    scores = dense(layer, 128, 10)

with tf.name_scope("measures"):
    errors = tf.nn.softmax_cross_entropy_with_logits_v2(labels=labels, logits=scores)
    loss = tf.reduce_mean(errors, name="loss")
    correct = tf.equal(tf.argmax(scores, 1), tf.argmax(labels, 1))
    accuracy = tf.reduce_mean(tf.cast(correct, tf.float32), name="accuracy")

with tf.name_scope("train"):
    # Large steps at first, and small ones to settle down.
    global_step = tf.train.get_or_create_global_step()
    rate = tf.train.exponential_decay(0.004, global_step, decay_steps=700, decay_rate=0.1)
    train = tf.train.AdamOptimizer(rate).minimize(loss, global_step)

tf.summary.scalar("loss", loss)  # step 3
tf.summary.scalar("accuracy", accuracy)  # step 3
tf.summary.image("digits", pictures, max_outputs=3)  # step 3
summaries = tf.summary.merge_all()

# Nothing is dropped in a test.
test_feed = {images: mnist.test.images, labels: mnist.test.labels, keep_prob: 1.0}  # step 4

with tf.Session() as sess:
    # With two writers, TensorBoard draws both curves in one chart.
    train_writer = tf.summary.FileWriter("train", sess.graph)
    test_writer = tf.summary.FileWriter("test")
    sess.run(tf.global_variables_initializer())
    for step in range(701):
        batch_images, batch_labels = mnist.train.next_batch(50)
        feed = {images: batch_images, labels: batch_labels, keep_prob: 0.5}
        if step % 10 == 0:
            _, summary = sess.run([train, summaries], feed)
            train_writer.add_summary(summary, step)
        else:
            sess.run(train, feed)
        if step % 100 == 0:
            test_loss, test_accuracy, summary = sess.run([loss, accuracy, summaries], test_feed)
            test_writer.add_summary(summary, step)  # step 5
            print(f"step {step:3}   test loss {test_loss:.3f}   test accuracy {test_accuracy:.1%}")
    train_writer.close()
    test_writer.close()
