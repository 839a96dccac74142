import numpy as np

import labrun.tf as tf

# 100 points on the line y = 0.3x + 0.1. The model is not told the 0.3 or the 0.1.
x_data = np.random.rand(100).astype(np.float32)
y_data = 0.3 * x_data + 0.1

# TensorBoard draws each name scope as one box.
with tf.name_scope("parameters"):
    weight = tf.Variable(tf.random_uniform([1], -1.0, 1.0), name="weight")
    bias = tf.Variable(tf.zeros([1]), name="bias")

with tf.name_scope("prediction"):
    y = weight * x_data + bias  # step 1

with tf.name_scope("error"):
    loss = tf.reduce_mean(tf.square(y - y_data), name="loss")  # step 2

with tf.name_scope("train"):
    train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)  # step 3

tf.summary.scalar("loss", loss)  # step 4
tf.summary.histogram("weight", weight)  # step 4
tf.summary.histogram("bias", bias)  # step 4
summaries = tf.summary.merge_all()

with tf.Session() as sess:
    writer = tf.summary.FileWriter("train", sess.graph)
    sess.run(tf.global_variables_initializer())
    for step in range(201):
        sess.run(train)
        writer.add_summary(sess.run(summaries), step)  # step 5
        if step % 50 == 0:
            w, b, error = sess.run([weight, bias, loss])
            print(f"step {step:3}   weight {w[0]:7.4f}   bias {b[0]:7.4f}   loss {error:.2e}")
    writer.close()
