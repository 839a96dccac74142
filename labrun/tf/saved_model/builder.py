"""tf.saved_model.builder"""

from labrun.tf import _namespace
from labrun.tf.saved_model._folder import SavedModelBuilder

__getattr__, __dir__ = _namespace.public(__name__)
