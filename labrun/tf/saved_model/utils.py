"""tf.saved_model.utils"""

from labrun.tf import _namespace
from labrun.tf.saved_model._signatures import build_tensor_info, get_tensor_from_tensor_info

__getattr__, __dir__ = _namespace.public(__name__)
