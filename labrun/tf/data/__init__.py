"""tf.data"""

from labrun.tf import _namespace
from labrun.tf.data._dataset import Dataset
from labrun.tf.data._files import FixedLengthRecordDataset, TextLineDataset, TFRecordDataset
from labrun.tf.data._iterator import Iterator, make_initializable_iterator, make_one_shot_iterator
from labrun.tf.data._structure import get_output_classes, get_output_shapes, get_output_types

__getattr__, __dir__ = _namespace.public(__name__)
