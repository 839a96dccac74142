"""What `import tensorflow` finds in a program's worker process.

Where `multiprocessing` cannot fork, as on Windows, a worker is a new Python that imports the
program again. It inherits none of labrun's hooks, but does inherit `sys.path`, which leads here.
"""

import atexit
import importlib
import sys
from contextlib import ExitStack

from labrun.runner.imports import tensorflow_served
from labrun.runner.legacy import old_habits

_until_exit = ExitStack()
atexit.register(_until_exit.close)
_until_exit.enter_context(tensorflow_served())
_until_exit.enter_context(old_habits())

# An import returns whatever is left in sys.modules.
del sys.modules["tensorflow"]
importlib.import_module("tensorflow")
