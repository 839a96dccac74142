"""tf.compat"""

import sys as _sys

from labrun import tf as v1
from labrun.tf import _namespace
from labrun.tf.compat._text import as_bytes, as_str, as_str_any, as_text, path_to_str

_sys.modules[f"{__name__}.v1"] = v1  # for `import labrun.tf.compat.v1`

__getattr__, __dir__ = _namespace.public(__name__)
