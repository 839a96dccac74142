"""tf.summary"""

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
