"""tf.nest"""

from labrun.engine.nest import assert_same_structure, flatten, is_nested, map_structure
from labrun.tf import _namespace
from labrun.tf.python._nest import pack_sequence_as

__getattr__, __dir__ = _namespace.public(__name__)
