"""PhasedLSTMCell takes a time with each step."""

import numpy as np
import tensorflow as tf

for peepholes in (False, True):
    tf.reset_default_graph()
    random = np.random.RandomState(0)
    times = tf.constant(random.uniform(0, 9, (2, 4, 1)), tf.float32)
    x = tf.constant(random.randn(2, 4, 3), tf.float32)
    cell = tf.contrib.rnn.PhasedLSTMCell(2, peepholes, ratio_on=0.6)
    outputs, state = tf.nn.dynamic_rnn(cell, (times, x), dtype=tf.float32)
    variables = tf.trainable_variables()
    print([(v.name, v.shape.as_list()) for v in variables])
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        period, phase, ratio_on = sess.run(variables[-3:])
        print((1 <= period).all(), (period <= 1000).all(), (phase < period).all(), ratio_on)
        for v in variables:
            v.load(random.uniform(0.3, 0.9, v.shape.as_list()))
        print(*sess.run([outputs, state.c]))
        print(*sess.run(tf.gradients(outputs, variables[-4:])))
