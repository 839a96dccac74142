"""tf.nest"""

from labrun.engine.nest import (
    assert_same_structure,
    flatten,
    is_nested,
    map_structure,
    pack_sequence_as,
)
from labrun.tf import _namespace

__getattr__, __dir__ = _namespace.public(__name__)
