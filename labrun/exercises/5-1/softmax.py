from contextlib import redirect_stdout
from pathlib import Path

import labrun.tf as tf
from labrun.tf.examples.tutorials.mnist import input_data

folder = str(Path(__file__).parent / "../mnist")
with redirect_stdout(None):  # or it prints the path of each file
    mnist = input_data.read_data_sets(folder, one_hot=True, validation_size=0)

# A digit is 28 x 28 = 784 pixels. Its label is ten numbers: a 1 for the right digit, else 0.
images = tf.placeholder(tf.float32, [None, 784], name="images")
labels = tf.placeholder(tf.float32, [None, 10], name="labels")

# The model gives each digit a score. Softmax turns the ten scores into probabilities.
with tf.name_scope("model"):
    weights = tf.Variable(tf.zeros([784, 10]), name="weights")
    biases = tf.Variable(tf.zeros([10]), name="biases")
    scores = tf.matmul(images, weights) + biases  # step 1

with tf.name_scope("measures"):
    errors = tf.nn.softmax_cross_entropy_with_logits_v2(labels=labels, logits=scores)  # step 2
    loss = tf.reduce_mean(errors, name="loss")  # step 2
    correct = tf.equal(tf.argmax(scores, 1), tf.argmax(labels, 1))  # step 3
    accuracy = tf.reduce_mean(tf.cast(correct, tf.float32), name="accuracy")  # step 3

# The learning rate falls from 1.0 to 0.1, so that the last batches do not shake the result.
global_step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(1.0, global_step, decay_steps=2000, decay_rate=0.1)
train = tf.train.GradientDescentOptimizer(rate).minimize(loss, global_step)
loss_summary = tf.summary.scalar("loss", loss)

with tf.Session() as sess:
    writer = tf.summary.FileWriter("train", sess.graph)
    sess.run(tf.global_variables_initializer())
    for step in range(2000):
        # Each step learns from 100 digits, not from all 5,000.
        batch_images, batch_labels = mnist.train.next_batch(100)
        feed = {images: batch_images, labels: batch_labels}  # step 4
        _, batch_loss, summary = sess.run([train, loss, loss_summary], feed)
        writer.add_summary(summary, step)
        if step % 400 == 0:
            print(f"step {step:4}   loss {batch_loss:.3f}")
    writer.close()

    # The test digits took no part in the training.
    feed = {images: mnist.test.images, labels: mnist.test.labels}  # step 5
    print(f"test accuracy: {sess.run(accuracy, feed):.1%}")
