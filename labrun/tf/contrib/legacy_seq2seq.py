"""tf.contrib.legacy_seq2seq"""

from labrun.tf import _namespace
from labrun.tf._recurrent.losses import sequence_loss_by_example
from labrun.tf._recurrent.losses import sequence_loss_of_steps as sequence_loss
from labrun.tf._recurrent.unrolled_decoding import basic_rnn_seq2seq, rnn_decoder, tied_rnn_seq2seq

__getattr__, __dir__ = _namespace.public(__name__)
