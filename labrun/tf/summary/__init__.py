"""tf.summary"""

from labrun.tf import _namespace
from labrun.tf.summary._ops import (
    audio,
    histogram,
    image,
    merge,
    merge_all,
    scalar,
    tensor_summary,
    text,
)
from labrun.tf.summary._writer import FileWriter, FileWriterCache

__getattr__, __dir__ = _namespace.public(__name__, "labrun.tf.summary._messages")
