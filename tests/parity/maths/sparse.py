"""Sparse tensors: fetching, feeding, making dense, and edit distances."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
x = tf.SparseTensor([[0, 0], [1, 2], [2, 1]], [1.0, 2.0, 3.0], [3, 4])
print(x, x.shape, x.dtype, sess.run(x), sess.run({"x": [x]})["x"][0].values)
print(sess.run([tf.sparse_tensor_to_dense(x), tf.sparse.to_dense(x, -1.0)]))
print(
    sess.run([tf.sparse_to_dense([1, 3], [5], 7), tf.sparse_to_dense([[0, 1]], [2, 2], 1.0, 0.5)])
)
print(sess.run(tf.sparse_to_dense(2, [4], True, False)))
print(sess.run([tf.sparse_transpose(x), tf.sparse_retain(x, [True, False, True])]))
print(sess.run([tf.sparse_reduce_sum(x, 0), tf.sparse.from_dense([[0, 5], [6, 0]])]))
w = tf.constant(np.arange(8.0).reshape(4, 2), tf.float32)
product = tf.sparse_tensor_dense_matmul(x, w)
print(product.shape, sess.run([product, tf.gradients(product, w)[0] + 0.0]))
print(sess.run(tf.sparse.matmul(x, w[:3], adjoint_a=True)))

fed = tf.sparse_placeholder(tf.int32, name="ids")
value = tf.SparseTensorValue([[1, 0], [0, 1]], [2, 0], [2, 2])
print(fed, sess.run([tf.sparse_reorder(fed), tf.sparse_to_indicator(fed, 3)], {fed: value}))
print(sess.run(fed.values, {fed: tuple(value)}))
try:
    sess.run(tf.sparse_tensor_to_dense(fed), {fed: value})
except tf.errors.InvalidArgumentError:
    print("InvalidArgumentError")


def words(*texts):
    places = [[row, 0, n] for row, text in enumerate(texts) for n in range(len(text))]
    return tf.SparseTensor(places, list("".join(texts)), [len(texts), 1, 1])


guess, truth = words("bear", "kitten", "", "ab", "x"), words("beers", "sitting", "abc", "", "x")
print(tf.edit_distance(guess, truth))
print(sess.run([tf.edit_distance(guess, truth), tf.edit_distance(guess, truth, normalize=False)]))
