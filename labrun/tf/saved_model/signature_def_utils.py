"""tf.saved_model.signature_def_utils"""

from labrun.tf import _namespace
from labrun.tf.saved_model._signatures import build_signature_def, predict_signature_def

__getattr__, __dir__ = _namespace.public(__name__)
