"""Names that scripts reach by TensorFlow's inner paths."""

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import tensor_util
from tensorflow.python.layers.core import Dense
from tensorflow.python.ops import gen_math_ops, nn_impl
from tensorflow.python.util import deprecation

deprecation._PRINT_DEPRECATION_WARNINGS = False
with deprecation.silence():
    count = tf.Variable(1, False, None, True, None, "count", None, tf.float64)
print(count, tf.global_variables_initializer())
print(Dense(3)(tf.ones([1, 2])).shape, tensor_util.constant_value(tf.constant([4, 5])))
print(tf.make_ndarray(tf.contrib.util.make_tensor_proto([1, 2], tf.float32, [2, 2])))
print(tf.make_ndarray(tf.make_tensor_proto("word")))
with tf.Session() as sess:
    print(sess.run(nn_impl.l2_normalize(gen_math_ops.square([1.0, 2.0]))))
    print(sess.run(tf.io.decode_jpeg(tf.io.encode_jpeg(np.zeros([2, 3, 1], np.uint8)))).shape)

settings = tf.contrib.training.HParams(rate=0.1, layers=2)
settings.add_hparam("cell", "gru")
settings.override_from_dict({"rate": 1})
print(settings.rate, settings.get("none", 3), "cell" in settings, settings.to_json(sort_keys=True))
print(settings, sorted(settings.values()))

with open("flowers.csv", "w") as file:
    file.write("2,2,red,blue\n0.5,1.5,1\n2.5,3.5,0\n")
base = tf.contrib.learn.datasets.base
print(*base.load_csv_with_header("flowers.csv", np.int32, np.float32))
