"""tf.strings"""

from labrun.tf import _namespace
from labrun.tf._input.decoding import string_to_number as to_number
from labrun.tf._input.strings import as_string, reduce_join, split, substr
from labrun.tf._input.strings import string_join as join

__getattr__, __dir__ = _namespace.public(__name__)
