"""What TensorFlow keeps for a whole process must not pass from one program to the next."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from labrun.engine.graph import defaults, reset_default_graph
from labrun.runner.patches import replaced
from labrun.tf.summary._writer import FileWriterCache


@contextmanager
def fresh_state() -> Iterator[None]:
    """A new default graph and no default session; afterwards, none of the program's flags."""
    with replaced(defaults, graphs=[], sessions=[]):
        reset_default_graph()
        try:
            yield
        finally:
            FileWriterCache.clear()
            if flags := getattr(sys.modules.get("absl.flags"), "FLAGS", None):
                flags.unparse_flags()
                for module, defined in list(flags.flags_by_module_dict().items()):
                    for flag in [] if module.startswith("absl.") else list(defined):
                        if flag.name in flags:
                            delattr(flags, flag.name)
