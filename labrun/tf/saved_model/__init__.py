"""tf.saved_model"""

from labrun.tf import _namespace
from labrun.tf.saved_model._folder import SavedModelBuilder as Builder
from labrun.tf.saved_model._folder import simple_save

__getattr__, __dir__ = _namespace.public(
    __name__,
    "labrun.tf.saved_model.loader",
    "labrun.tf.saved_model.signature_constants",
    "labrun.tf.saved_model.signature_def_utils",
    "labrun.tf.saved_model.tag_constants",
    "labrun.tf.saved_model.utils",
)
