from contextlib import redirect_stdout
from pathlib import Path

import labrun.tf as tf
from labrun.tf.examples.tutorials.mnist import input_data

folder = str(Path(__file__).parent / "../mnist")
with redirect_stdout(None):  # or it prints the path of each file
    mnist = input_data.read_data_sets(folder, one_hot=True, validation_size=0)

images = tf.placeholder(tf.float32, [None, 784], name="images")
labels = tf.placeholder(tf.float32, [None, 10], name="labels")
scores = tf.layers.dense(images, 10, name="model")
predictions = tf.argmax(scores, 1, name="predictions")
loss = tf.losses.softmax_cross_entropy(labels, scores)

# global_step counts the training steps. It is a variable, so it is saved with the others.
global_step = tf.train.get_or_create_global_step()
train = tf.train.GradientDescentOptimizer(0.2).minimize(loss, global_step)
loss_summary = tf.summary.scalar("loss", loss)

saver = tf.train.Saver()  # step 1
writer = tf.summary.FileWriter("train", tf.get_default_graph())


def train_200_steps(sess):
    start = sess.run(global_step)
    for step in range(start, start + 200):
        batch_images, batch_labels = mnist.train.next_batch(100)
        _, summary = sess.run([train, loss_summary], {images: batch_images, labels: batch_labels})
        writer.add_summary(summary, step)
    print("trained from step", start, "to step", sess.run(global_step))


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    train_200_steps(sess)
    before = sess.run(predictions, {images: mnist.test.images})
    path = saver.save(sess, "checkpoints/model", global_step)  # step 2
    print("saved as", path)

# A new session knows nothing. Restoring takes the place of initialising.
with tf.Session() as sess:
    saver.restore(sess, tf.train.latest_checkpoint("checkpoints"))  # step 3
    after = sess.run(predictions, {images: mnist.test.images})
    print("after restoring,", (before == after).sum(), "of", len(after), "predictions are the same")
    train_200_steps(sess)  # step 4

writer.close()
