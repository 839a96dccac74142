"""tensorflow.examples."""

from labrun.tf import _namespace

__getattr__, __dir__ = _namespace.public(__name__)
