"""The paths inside TensorFlow to its networks and loops."""

import tensorflow as tf
from tensorflow.python.ops import embedding_ops, functional_ops, nn, nn_ops, rnn, rnn_cell_impl
from tensorflow.python.ops.rnn_cell import GRUCell

print(nn.relu is tf.nn.relu, nn_ops.bias_add is tf.nn.bias_add, functional_ops.scan is tf.scan)
print(embedding_ops.embedding_lookup is tf.nn.embedding_lookup, rnn.static_rnn is tf.nn.static_rnn)
print(GRUCell is tf.nn.rnn_cell.GRUCell, rnn_cell_impl.RNNCell is tf.nn.rnn_cell.RNNCell)
