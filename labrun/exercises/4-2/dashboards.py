from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from PIL import Image

import labrun.tf as tf
from labrun.tf.contrib.tensorboard.plugins import projector
from labrun.tf.examples.tutorials.mnist import input_data

folder = str(Path(__file__).parent / "../mnist")
with redirect_stdout(None):  # or it prints the path of each file
    mnist = input_data.read_data_sets(folder, validation_size=0)

# A small network that reads digits, so that there is something to watch.
images = tf.placeholder(tf.float32, [None, 784], name="images")
labels = tf.placeholder(tf.int64, [None], name="labels")
hidden = tf.layers.dense(images, 32, tf.nn.relu, name="hidden")
scores = tf.layers.dense(hidden, 10, name="output")
weights = tf.trainable_variables("hidden/kernel")[0]
with tf.name_scope("measures"):
    loss = tf.losses.sparse_softmax_cross_entropy(labels, scores)
    correct = tf.equal(tf.argmax(scores, 1), labels)
    accuracy = tf.reduce_mean(tf.cast(correct, tf.float32), name="accuracy")
with tf.name_scope("train"):
    train = tf.train.AdamOptimizer(0.005).minimize(loss)

# SCALARS
tf.summary.scalar("loss", loss)  # step 1
tf.summary.scalar("accuracy", accuracy)  # step 1

# DISTRIBUTIONS and HISTOGRAMS are two views of the same summary.
tf.summary.histogram("weights", weights)  # step 2
tf.summary.histogram("scores", scores)  # step 2

# IMAGES: some digits, and the patterns that some hidden units look for.
with tf.name_scope("pictures"):
    tf.summary.image("digits", tf.reshape(images, [-1, 28, 28, 1]))  # step 3
    tf.summary.image("patterns", tf.reshape(tf.transpose(weights), [-1, 28, 28, 1]))  # step 3

# AUDIO: half a second of a tone that rises with the accuracy.
with tf.name_scope("sound"):
    seconds = tf.linspace(0.0, 0.5, 4000)
    tone = 0.5 * tf.sin(2 * np.pi * (220 + 660 * accuracy) * seconds)
    tf.summary.audio("accuracy_as_pitch", tf.reshape(tone, [1, -1]), sample_rate=8000)  # step 4

summaries = tf.summary.merge_all()

# EMBEDDINGS shows a saved variable: here, the hidden layer's view of 400 test digits.
points = tf.Variable(tf.zeros([400, 32]), trainable=False, name="points")
keep_points = tf.assign(points, hidden)
saver = tf.train.Saver([points])

with tf.Session() as sess:
    writer = tf.summary.FileWriter("train", sess.graph)
    sess.run(tf.global_variables_initializer())
    for step in range(301):
        batch_images, batch_labels = mnist.train.next_batch(100)
        feed = {images: batch_images, labels: batch_labels}
        if step % 10 == 0:
            writer.add_summary(sess.run(summaries, feed), step)
        if step == 100:
            # GRAPHS can colour each node by the time and the memory that it took in this step.
            trace = tf.RunMetadata()
            options = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE)
            sess.run(train, feed, options=options, run_metadata=trace)
            writer.add_run_metadata(trace, "step100", step)  # step 5
        else:
            sess.run(train, feed)

    feed = {images: mnist.test.images, labels: mnist.test.labels}
    print(f"test accuracy: {sess.run(accuracy, feed):.1%}")
    sess.run(keep_points.op, {images: mnist.test.images[:400]})
    saver.save(sess, "train/points")

# Each point gets a label, and a picture cut from one sheet of 20 x 20 digits.
np.savetxt("train/labels.tsv", mnist.test.labels[:400], fmt="%d")
sheet = mnist.test.images[:400].reshape(20, 20, 28, 28).swapaxes(1, 2).reshape(560, 560)
Image.fromarray(np.uint8(255 * (1 - sheet))).save("train/digits.png")

config = projector.ProjectorConfig()
embedding = config.embeddings.add(tensor_name=points.name, metadata_path="labels.tsv")
embedding.sprite.image_path = "digits.png"
embedding.sprite.single_image_dim.extend([28, 28])
projector.visualize_embeddings(writer, config)  # step 6
writer.close()
