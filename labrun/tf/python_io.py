"""tf.python_io: TFRecord files, outside the graph."""

from labrun.tf import _namespace
from labrun.tf._platform.tfrecord import (
    TFRecordCompressionType,
    TFRecordOptions,
    TFRecordWriter,
    tf_record_iterator,
)

__getattr__, __dir__ = _namespace.public(__name__)
