"""tf.app: a program's entry point and its flags."""

from labrun.tf import _namespace, flags
from labrun.tf._platform.flags import run

__getattr__, __dir__ = _namespace.public(__name__)
