"""tf.contrib.seq2seq"""

from labrun.tf import _namespace
from labrun.tf._recurrent.decoding import (
    BasicDecoder,
    BasicDecoderOutput,
    GreedyEmbeddingHelper,
    TrainingHelper,
    dynamic_decode,
)
from labrun.tf._recurrent.losses import sequence_loss

__getattr__, __dir__ = _namespace.public(__name__)
