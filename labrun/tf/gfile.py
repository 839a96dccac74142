"""tf.gfile: files and folders, with TensorFlow's error classes."""

from labrun.tf import _namespace
from labrun.tf._platform.folders import (
    Copy,
    DeleteRecursively,
    Exists,
    Glob,
    IsDirectory,
    ListDirectory,
    MakeDirs,
    MkDir,
    Remove,
    Rename,
    Stat,
    Walk,
)
from labrun.tf._platform.gfile import GFile

FastGFile = Open = GFile

__getattr__, __dir__ = _namespace.public(__name__)
