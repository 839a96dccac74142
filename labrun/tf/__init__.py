"""TensorFlow 1.15's API on labrun's engine: `import labrun.tf as tf`."""

from labrun.tf import _namespace
from labrun.tf._names.core import *  # noqa: F403

__version__ = VERSION = "1.15.5"

__getattr__, __dir__ = _namespace.public(
    __name__,
    "labrun.tf._names.control",
    "labrun.tf._names.messages",
    "labrun.tf._names.maths",
    "labrun.tf._names.files",
    "labrun.tf._names.inputs",
)
