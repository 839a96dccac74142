"""float16 images are normalised in float32, where the sums of a large batch fit."""

import numpy as np
import tensorflow as tf

images = tf.constant(np.arange(80000).reshape(100, 20, 20, 2) % 7 + 100, tf.float16)
with tf.Session() as sess:
    y, mean, variance = sess.run(tf.nn.fused_batch_norm(images, [1.0, 2.0], [0.0, 1.0]))
print(
    y.dtype,
    y[0, 0, :2].astype(float).round(1).tolist(),
    mean.dtype,
    mean.round(2),
    variance.round(2),
)
