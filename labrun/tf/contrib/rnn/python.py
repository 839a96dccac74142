"""tensorflow.contrib.rnn.python: the inner paths from which scripts import cells."""

from labrun.tf import _namespace
from labrun.tf.python import _paths

__path__: list[str] = []

_paths.add_paths(
    __name__,
    {
        "labrun.tf.contrib.rnn": [
            "ops.core_rnn_cell",
            "ops.gru_ops",
            "ops.lstm_ops",
            "ops.rnn",
            "ops.rnn_cell",
        ]
    },
)

__getattr__, __dir__ = _namespace.public(__name__)
