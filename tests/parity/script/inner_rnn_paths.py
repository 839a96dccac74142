"""Cells and queues that scripts import from the files that define them."""

import tensorflow as tf
from tensorflow.contrib.rnn.python.ops import lstm_ops
from tensorflow.contrib.rnn.python.ops.core_rnn_cell import *  # noqa: F403
from tensorflow.python.framework import graph_io
from tensorflow.python.ops import data_flow_ops, standard_ops
from tensorflow.python.training import queue_runner

cell = OutputProjectionWrapper(lstm_ops.LSTMBlockCell(4), 2)  # noqa: F405
outputs, _ = tf.nn.dynamic_rnn(cell, standard_ops.ones([1, 3, 5]), dtype=tf.float32)
print(outputs.shape, data_flow_ops.FIFOQueue is tf.FIFOQueue)
print(queue_runner.QueueRunner is tf.train.QueueRunner, graph_io.write_graph is tf.io.write_graph)
