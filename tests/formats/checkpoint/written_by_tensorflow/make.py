"""Writes this folder's checkpoints. Run it here, with TensorFlow 1.15."""

import numpy as np
import tensorflow as tf

VALUES = {
    "layer/weights": np.arange(6, dtype=np.float32).reshape(2, 3) / 4,
    "double": np.float64(2.5),
    "half": np.array([1.5, -2], np.float16),
    "step": np.int64(1 << 40),
    "int32": np.array([-7], np.int32),
    "int16": np.array([-3], np.int16),
    "int8": np.array([-3], np.int8),
    "uint8": np.array([255], np.uint8),
    "flags": np.array([True, False]),
    "complex": np.array([1 + 2j], np.complex64),
    "words": np.array([[b"ab", b""], ["中".encode(), b"x" * 200]], object),
    "empty": np.zeros((0, 3), np.float32),
}

for name, value in VALUES.items():
    tf.Variable(value, name=name)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.Saver().save(sess, "./types", write_meta_graph=False, write_state=False)

tf.reset_default_graph()
rows = tf.get_variable("rows", [200, 2], partitioner=tf.fixed_size_partitioner(3))
for device in (0, 1):
    with tf.device("/cpu:" + str(device)):
        tf.Variable([device, 10], name="on_" + str(device))
with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as sess:
    sess.run(tf.global_variables_initializer())
    for part, value in zip(rows, np.array_split(np.arange(400).reshape(200, 2), 3)):  # noqa: B905
        part.load(value, sess)
    tf.train.Saver(sharded=True).save(sess, "./sharded", global_step=7, write_meta_graph=False)
