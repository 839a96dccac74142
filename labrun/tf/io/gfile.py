"""tf.io.gfile: the newer spelling of tf.gfile."""

from labrun.tf import _namespace
from labrun.tf._platform.folders import (
    copy,
    exists,
    glob,
    isdir,
    listdir,
    makedirs,
    mkdir,
    remove,
    rename,
    rmtree,
    stat,
    walk,
)
from labrun.tf._platform.gfile import GFile

__getattr__, __dir__ = _namespace.public(__name__)
