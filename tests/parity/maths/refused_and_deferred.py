"""What is refused as it is built, what only when it is run, and what its static shape says."""

import numpy as np
import tensorflow as tf

feeds = {}


def fed(value, shape=None):
    value = np.asarray(value)
    value = value.astype({"f": "float32", "i": "int32"}.get(value.dtype.kind, value.dtype))
    tensor = tf.placeholder(value.dtype, shape)
    feeds[tensor] = value
    return tensor


def entropy(logits, labels):
    return tf.nn.softmax_cross_entropy_with_logits(labels=labels, logits=logits)


def pooled(images):
    return tf.nn.max_pool(images, [1, 1, 2, 1], [1, 1, 2, 1], "SAME")


pixels, table = tf.constant([[200, 3], [4, 5]], tf.uint8), tf.reshape(tf.range(12.0), [3, 4])
row = fed([[[[1.0], [2.0]]]], [1, 1, 2, 1])
CASES = """
tf.matmul(pixels, pixels)
pixels % pixels
pixels ** pixels
tf.abs(pixels)
tf.sign(pixels)
tf.square(pixels)
tf.maximum(pixels, 9)
tf.squared_difference(pixels, pixels)
tf.clip_by_value(pixels, 0, 2)
tf.truncatemod(fed([1]), fed([0]))
tf.gather(table, [])
tf.dynamic_stitch([[], [0]], [[], [1.0]])
table[fed(0, []), 1:3]
table[fed(0, []), 7]
table[:: fed(2, [])]
tf.zeros([0]) + fed([1.0], [None])
tf.transpose(fed([1, 2]), [0])
tf.reshape(tf.zeros([0]), [0, -1])
tf.where(fed([True], [1]), *[fed([[1, 2]], [None, 2])] * 2)
tf.where(fed([[True]], [1, 1]), *[fed([[1]])] * 2)
tf.where(fed(True, []))
tf.argmax(fed([1, 2], [None]), 1)
tf.nn.softmax(fed([[1.0]]), 0)
entropy(fed([[1.0, 2.0]], [None, 2]), fed([[1.0, 0.0, 0.0]], [None, 3]))
entropy(table, fed([[1.0] * 3] * 3, [None, 3]))
entropy(table, table[:, :3])
entropy(table[:1], table)
entropy(table, fed([[1.0] * 4] * 5, [5, None]))
tf.stack([tf.reduce_max(table, fed([0, 1], [2])), 2.0], -1)
tf.stack([tf.reduce_max(fed([[4, 3]], [1, 2]), fed([0, 1], [2])), 2], -1)
tf.gather(fed(np.zeros([0, 0, 2])), 0, axis=1)
tf.gather_nd(fed(np.zeros([2, 0])), [[0]])
tf.boolean_mask(fed([[1, 2, 3]], [1, None]), fed([[True, False, False, False]], [1, 4]))
pooled(fed([[[[-np.inf], [np.nan]]]]))
tf.gradients(pooled(row), row, fed([[[[np.inf]]]]))[0]
tf.nn.leaky_relu(fed([np.inf, -1.0]), 0.0)
tf.digamma(fed([-np.inf]))
tf.segment_max(fed([1.0, np.nan, np.nan, 1.0]), [0, 0, 1, 1])
tf.bitwise.left_shift(fed([1, 1]), [40, -1])
tf.scatter_div(tf.Variable([7, -7]), [0, 1], [2, 2])
"""
for case in CASES.strip().splitlines():
    print(case)
    try:
        result = eval(case)
        print("  built", result.shape)
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            print("  gave", sess.run(result, feeds).tolist())
    except (TypeError, ValueError, tf.errors.OpError) as error:
        print(" ", type(error).__name__)
