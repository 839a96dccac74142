"""slim.model_analyzer"""

from labrun.tf import _namespace
from labrun.tf.contrib.slim._sizes import analyze_vars

__getattr__, __dir__ = _namespace.public(__name__)
