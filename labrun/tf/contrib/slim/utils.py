"""slim.utils"""

from labrun.tf import _namespace
from labrun.tf.contrib.layers._conventions import collect_named_outputs, convert_collection_to_dict

__getattr__, __dir__ = _namespace.public(__name__)
