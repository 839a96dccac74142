"""tf.saved_model.tag_constants"""

from labrun.tf import _namespace

SERVING = "serve"
TRAINING = "train"
GPU = "gpu"

__getattr__, __dir__ = _namespace.public(__name__)
