"""The string ops."""

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


table = [["a", "b"], ["c", "d"]]
with tf.Session() as sess:
    for tensor in [
        tf.string_to_number([["1.5", " -2e1 "]]),
        tf.strings.to_number("12", tf.int64),
        tf.as_string([1.5, 1e-7]),
        tf.as_string(3.14159, precision=2, scientific=True),
        tf.as_string([3.14159], shortest=True),
        tf.strings.as_string([-3, 12], width=4, fill="0"),
        tf.as_string([True]),
        tf.string_join(["dir", ["x", "y"]], separator="/"),
        tf.strings.join(["a", "b"]),
        tf.substr(table, 0, 1),
        tf.substr("hello", [1, -3], [2, 9]),
        tf.strings.substr("张量流", 1, 1, unit="UTF8_CHAR"),
        tf.reduce_join(table),
        tf.reduce_join(table, [0, 1]),
        tf.strings.reduce_join(table, -1, keepdims=True, separator="-"),
        tf.constant("a") + "b",
    ]:
        print(tensor.shape, tensor.dtype, sess.run(tensor))
    for sparse in [
        tf.string_split(["a  b", "", " c"]),
        tf.string_split(["a,;b"], ",;", skip_empty=False),
        tf.string_split(["ab"], delimiter=""),
        tf.strings.split(["a \t b c", "d"], maxsplit=1),
        tf.strings.split(["a<>b<><>c"], "<>"),
    ]:
        print(sess.run([sparse.indices, sparse.values, sparse.dense_shape]))
    attempt("no number", lambda: sess.run(tf.string_to_number("1.5", tf.int32)))
    attempt("outside", lambda: sess.run(tf.substr("ab", 5, 1)))
    attempt("no list", lambda: tf.string_split("a b"))
