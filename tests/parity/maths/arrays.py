"""Sorting, distinct values, partitions, grids and scatters."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
x = tf.constant([[3, 1, 3], [7, 9, -2]])
flat = tf.reshape(x, [-1])
print(tf.unique(flat), sess.run(tf.unique(flat)))
print(sess.run(tf.unique_with_counts(["b", "a", "b"], tf.int64)))
print(sess.run(tf.setdiff1d(flat, [3, 9])))
print(sess.run([tf.sort(x), tf.sort(x, 0, "DESCENDING"), tf.argsort(x, direction="DESCENDING")]))
print(sess.run([tf.searchsorted([[1, 3, 3], [0, 8, 9]], x, side) for side in ("left", "right")]))
parts = tf.dynamic_partition(flat, [0, 1, 1, 0, 2, 0], 3)
print(parts, sess.run(parts))
woven = tf.dynamic_stitch([[0, 3, 5], [1, 2], [4]], parts)
print(woven, sess.run(woven))
print(sess.run(tf.meshgrid([1, 2, 3], [4, 5]) + tf.meshgrid([1, 2], [4], indexing="ij")))
print(sess.run([tf.roll(x, 1, 1), tf.roll(x, [1, -4], [0, 1])]))
print(sess.run([tf.repeat(x, [2, 1], 0), tf.repeat(x, 2), tf.batch_gather(x, [[2, 0], [1, 1]])]))
print(sess.run([tf.sequence_mask([1, 3, 0]), tf.sequence_mask([[1], [2]], 3, tf.float32)]))
print(sess.run([tf.shape_n([x, flat]), tf.identity_n([x, flat]), tf.tuple([flat, flat + 1])]))
print(sess.run([tf.parallel_stack([flat, flat]), tf.broadcast_dynamic_shape([2, 1], [3])]))
print(tf.broadcast_static_shape(x.shape, tf.TensorShape([4, 1, 1])))
deep = tf.space_to_depth(np.arange(16).reshape(1, 2, 4, 2), 2)
print(deep, sess.run([deep, tf.depth_to_space(deep, 2)]))
print(tf.nest.flatten({"b": [1, 2], "a": 3}), tf.nest.pack_sequence_as((0, [0]), [5, 6]))
print(tf.nest.map_structure(abs, {"a": (-1, 2)}), tf.nest.is_nested([]))
tf.nest.assert_same_structure([1, [2]], [3, [4]])

v, counter = tf.Variable([[1.0, 2.0], [3.0, 4.0]]), tf.Variable(0)
sess.run(tf.global_variables_initializer())
for scatter in (tf.scatter_mul, tf.scatter_div, tf.scatter_max, tf.scatter_min):
    print(sess.run(scatter(v, [1, 1], [[2.0, 0.5], [4.0, 5.0]])))
for scatter in (tf.scatter_nd_update, tf.scatter_nd_add, tf.scatter_nd_sub):
    print(sess.run(scatter(v, [[0, 1], [1, 0]], [9.0, 8.0])))
for scatter in (tf.tensor_scatter_update, tf.tensor_scatter_add, tf.tensor_scatter_sub):
    print(sess.run(scatter(x, [[1]], [[5, 6, 7]])))
step = tf.count_up_to(counter, 2)
try:
    while True:
        print(sess.run(step))
except tf.errors.OutOfRangeError:
    print("OutOfRangeError", sess.run(counter))
print(
    sess.run(
        [
            tf.gather(x, [[2, 1], [0, 0]], batch_dims=1),
            tf.gather(x, [[2], [0]], axis=1, batch_dims=1),
        ]
    )
)
c = tf.constant([[1 + 2j, 3 - 1j]])
print(
    sess.run(
        [tf.transpose(c, conjugate=True), tf.matrix_transpose(c, conjugate=True), tf.conj(x=c)]
    )
)
