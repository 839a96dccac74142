"""tf.saved_model.loader"""

from labrun.tf import _namespace
from labrun.tf.saved_model._folder import load, maybe_saved_model_directory

__getattr__, __dir__ = _namespace.public(__name__)
