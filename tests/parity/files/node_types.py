"""The dtypes and counts that saved nodes carry. TensorFlow imports no graph without them."""

import tensorflow as tf


def long(value):
    return tf.constant(value, tf.int64)


x = tf.placeholder_with_default(tf.zeros([2, 4, 4, 1], tf.float64), [None, 4, 4, 1])
rows = tf.reshape(x, long([-1, 16]))
picks = tf.argmax(rows, long(1))
flags = tf.logical_not(rows > 0)
single = tf.cast(x, tf.float32)
ends = [x, rows, picks, flags, single] + [
    rows[0],
    tf.concat([rows, rows, rows], long(1)),
    tf.stack([rows, rows]),
    tf.add_n([rows, rows]),
    tf.reduce_mean(x, long([1])),
    tf.reduce_any(flags, long(0)),
    tf.expand_dims(rows, long(0)),
    tf.transpose(rows, long([1, 0])),
    tf.tile(rows, long([1, 2])),
    tf.pad(rows, long([[0, 0], [1, 1]])),
    tf.pad(rows, [[0, 0], [1, 1]], "REFLECT"),
    tf.fill(long([2]), 1.0),
    tf.range(picks[0]),
    tf.slice(rows, [0, 0], [1, 1]),
    tf.gather(rows, picks),
    tf.gather_nd(rows, picks),
    tf.one_hot(picks, 16),
    tf.unsorted_segment_sum(rows, picks, 16),
    tf.random_normal([2]),
    tf.random_uniform([2], 0, 9, tf.int64),
    tf.nn.fused_batch_norm(single, [1.0], [0.0])[0],
    tf.nn.sparse_softmax_cross_entropy_with_logits(labels=picks, logits=rows),
    tf.rank(tf.placeholder(tf.float32)),
    tf.nn.in_top_k(tf.cast(rows, tf.float32), picks, 1),
    tf.is_variable_initialized(tf.Variable(1)),
    tf.summary.merge([tf.summary.histogram("x", x)]),
]
tf.train.Saver()
saving = tf.get_default_graph().get_operation_by_name("save/SaveV2")
nodes = {node.name: node for node in tf.get_default_graph().as_graph_def().node}
for op in [end.op for end in ends] + [saving]:
    attrs = nodes[op.name].attr
    found = {key: attrs[key].type or list(attrs[key].list.type) for key in attrs}
    print(
        op.type, [item for item in sorted(found.items()) if item[1]], "N" in attrs and attrs["N"].i
    )
