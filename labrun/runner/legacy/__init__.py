"""The Python and the libraries that TensorFlow 1 scripts were written for."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import ModuleType

from labrun.runner.legacy import old_numpy, old_python
from labrun.runner.on_import import after_import

# These are slow to load and may not be installed, so each is patched when the program imports it:
# the module, and the file and function here that list its patches.
_PATCHED_ON_IMPORT = {
    "matplotlib.pyplot": ("old_matplotlib", "pyplot_patches"),
    "pandas": ("old_pandas", "pandas_patches"),
    "PIL.Image": ("old_matplotlib", "pillow_patches"),
    "sklearn.datasets": ("old_sklearn", "datasets_patches"),
    "sklearn.manifold": ("old_sklearn", "manifold_patches"),
    "sklearn.preprocessing": ("old_sklearn", "preprocessing_patches"),
}


@contextmanager
def old_habits() -> Iterator[None]:
    with old_python.restored(), old_numpy.restored(), ExitStack() as patches:

        def patch(file: str, function: str, module: ModuleType) -> None:
            for change in getattr(importlib.import_module(f"{__name__}.{file}"), function)(module):
                patches.enter_context(change)

        with after_import({name: partial(patch, *at) for name, at in _PATCHED_ON_IMPORT.items()}):
            yield
