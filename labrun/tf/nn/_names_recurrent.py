"""The names in tf.nn for recurrent nets."""

from labrun.tf._recurrent.bidirectional import bidirectional_dynamic_rnn, static_bidirectional_rnn
from labrun.tf._recurrent.running import dynamic_rnn, static_rnn
