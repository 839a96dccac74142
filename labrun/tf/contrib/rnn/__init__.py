"""tf.contrib.rnn: all of tf.nn.rnn_cell, and these."""

from labrun.tf import _namespace
from labrun.tf._recurrent.base import LayerRNNCell
from labrun.tf._recurrent.bidirectional import (
    stack_bidirectional_dynamic_rnn,
    stack_bidirectional_rnn,
    static_bidirectional_rnn,
)
from labrun.tf._recurrent.cells import GRUBlockCell, GRUBlockCellV2
from labrun.tf._recurrent.lstm import LayerNormBasicLSTMCell, LSTMBlockCell
from labrun.tf._recurrent.phased import PhasedLSTMCell
from labrun.tf._recurrent.running import static_rnn, transpose_batch_time
from labrun.tf._recurrent.wrappers import (
    EmbeddingWrapper,
    InputProjectionWrapper,
    OutputProjectionWrapper,
)

__getattr__, __dir__ = _namespace.public(__name__, "labrun.tf.nn.rnn_cell")
