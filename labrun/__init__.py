"""Run TensorFlow 1 labs and scripts on numpy."""

__version__ = "0.1.0"
