"""Arguments in their less usual forms still take effect."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
print([bool(tf.Variable(1.0, trainable=x).trainable) for x in (0, np.False_, None, 1)])
print(bool(tf.layers.Layer().add_variable("frozen", [], trainable=0).trainable))
print(tf.make_template("template", lambda k: k, k=1)(k=2))

vectors = tf.contrib.distributions.MultivariateNormalDiag(tf.zeros([2, 3]), tf.ones([2, 3]))
print(sess.run(vectors.batch_shape_tensor()))
print(sess.run(tf.norm(tf.constant([3j, 4]))))

for depth in (1, 3):
    for kind in ("", "grayscale", "rgb"):
        try:
            sess.run(tf.image.encode_jpeg(tf.zeros([2, 2, depth], tf.uint8), format=kind))
            print(depth, kind, "encoded")
        except tf.errors.InvalidArgumentError:
            print(depth, kind, "refused")
