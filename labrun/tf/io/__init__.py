"""tf.io"""

from labrun.tf import _namespace
from labrun.tf._input.decoding import decode_csv, decode_raw
from labrun.tf._input.examples import (
    FixedLenFeature,
    VarLenFeature,
    parse_example,
    parse_single_example,
)
from labrun.tf._input.files import matching_files, read_file, write_file
from labrun.tf._input.queues import PaddingFIFOQueue, QueueBase, RandomShuffleQueue
from labrun.tf._platform.tfrecord import (
    TFRecordCompressionType,
    TFRecordOptions,
    TFRecordWriter,
    tf_record_iterator,
)
from labrun.tf.train._producers import match_filenames_once

__getattr__, __dir__ = _namespace.public(__name__, "labrun.tf.io._names_files")
