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


def attempt(label, build):
    try:
        print(label, sess.run(build()))
    except (ValueError, tf.errors.InvalidArgumentError):
        print(label, "refused")


pixels = np.random.RandomState(0).randint(0, 256, [2, 8, 3]).astype(np.uint8)
attempt("grey", lambda: tf.image.decode_png(tf.image.encode_png(pixels), 1)[..., 0])
attempt("by name", lambda: tf.image.resize_images(pixels, [1, 2], "nearest"))
attempt("cutoffs", lambda: tf.linalg.pinv(np.ones([2, 1, 2]), [0.1, 3.0]))
attempt("repeats", lambda: tf.sparse_reduce_sum(tf.SparseTensor([[0], [0]], [1, 2], [2])))
attempt("bools", lambda: tf.nn.zero_fraction([True, False]))
attempt("one-hot labels", lambda: tf.confusion_matrix([[0, 1], [1, 0]], [[0, 1], [1, 0]]))
for leaves in ([1], [1, 2], [1, 2, 3]):
    attempt("packed", lambda: tf.constant(tf.nest.pack_sequence_as([0, 0], leaves)))
print(tf.contrib.framework.nest.is_sequence([]))

Bernoulli, Categorical = tf.distributions.Bernoulli, tf.distributions.Categorical
for probs in ([0.0, 1.0], [0.2, 1.0], [-0.5, 1.5]):
    attempt("Bernoulli", lambda: Bernoulli(probs=probs, validate_args=True).mean())
    attempt("Categorical", lambda: Categorical(probs=probs, validate_args=True).mode())
for chosen in (0, 1, 3):
    attempt("class", lambda: Categorical(probs=[0.0, 0.25, 0.75]).prob(chosen))
attempt("float64", lambda: tf.contrib.distributions.MultivariateNormalDiag(np.zeros(2)).stddev())
