"""tensorflow.python.util.deprecation, which scripts import to turn TensorFlow's warnings off."""

from contextlib import AbstractContextManager, nullcontext


def silence() -> AbstractContextManager[None]:
    """Asks for what labrun always does: it calls no TensorFlow 1 name deprecated."""
    return nullcontext()
