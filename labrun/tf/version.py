"""tf.version"""

from labrun.tf import VERSION, _namespace

__getattr__, __dir__ = _namespace.public(__name__)
