"""What to do about the errors that Python words itself. labrun's own carry their advice."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
import traceback
from difflib import get_close_matches

from labrun.runner.paths import quoted
from labrun.runner.record import Frame

_PACKAGE_OF = {
    "mpl_toolkits": "matplotlib",
    "pylab": "matplotlib",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "cv2": "opencv-python",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "IPython": "ipython",
    **{name: name for name in ("matplotlib", "pandas", "scipy", "seaborn", "h5py", "jieba")},
    **{name: name for name in ("nltk", "requests", "tqdm", "xlrd")},
}
_NEEDS_TENSORFLOW = {"keras", "tflearn", "tensorlayer", "tensorflow_hub", "tensorflow_datasets"}
_PYTHON_2_NAMES = {
    "xrange": "range",
    "raw_input": "input",
    "unicode": "str",
    "cPickle": "pickle",
    "urllib2": "urllib.request",
}
_IMPORT_OF = {
    "tf": "import tensorflow as tf",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "input_data": "from tensorflow.examples.tutorials.mnist import input_data",
}

_TENSOR = r"'?[\w.]*\b(Tensor|Variable)\b'?"  # Python 3.15 puts its module in front
# What Python says, what the student's line holds, and the advice.
_SLIPS = [
    (
        rf"not {_TENSOR}|passed to {_TENSOR}|{_TENSOR} object (cannot be interpreted as|"
        r"has no attribute 'numpy')",
        "",
        "A tensor has no value until the graph runs. Get it first: value = sess.run(tensor).",
    ),
    (
        rf"{_TENSOR} object does not support item assignment",
        "",
        "A tensor never changes: build a new one, with tf.where or tf.concat. To change part of "
        "a variable, run sess.run(v[0].assign(3)).",
    ),
    (
        r"'(gbk|charmap|cp9\d\d)' codec can't (de|en)code",
        r"^(?!.*(\.(de|en)code\(|encoding))",
        "Unless told otherwise, open() takes the system's encoding, which on Windows is seldom "
        "UTF-8. Name the file's own: open(path, encoding='utf-8').",
    ),
    (
        r"\[WinError 32\]",
        "",
        "Windows cannot delete or rename a file that is open. Close it first. A FileWriter keeps "
        "files open in its own folder and under labrun's logs, until writer.close().",
    ),
    (
        r"'TensorShape' object is not callable",
        "",
        "Write x.shape without brackets, or x.get_shape() with them.",
    ),
    (
        r"context manager protocol|missing 1 required positional argument: 'fetches'",
        r"\b(Session|Graph|as_default)\b(?![(.])|\.run\([^)]",
        "A pair of brackets is missing: write tf.Session(), tf.Graph() and graph.as_default().",
    ),
    (
        r"multiple values for argument 'feed_dict'",
        r"\.run\(",
        "To run several things, put them in a list: sess.run([train, loss], feed_dict=...).",
    ),
    (
        r"cannot unpack non-iterable (NoneType|numpy)",
        r"\.run\(",
        "sess.run gives one result for each thing it runs: _, cost = sess.run([train, loss]).",
    ),
    (
        r"unhashable type: '(numpy.ndarray|list)'",
        r"feed|\.run\(|\.eval\(",
        "A key of feed_dict must be the placeholder, and here it is data. Check that no line such "
        "as `x, y = next_batch()` gave a placeholder's name to its values.",
    ),
]


def advise(error: BaseException, last: Frame | None) -> list[str]:
    """`last` is the student's line at which the error arose."""
    if isinstance(error, NameError | ImportError) and error.name in _PYTHON_2_NAMES:
        return [f"{error.name} is from Python 2. In Python 3, use {_PYTHON_2_NAMES[error.name]}."]
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return [_installing(error.name)]
    if isinstance(error, NameError) and error.name in _IMPORT_OF:
        return [f"Add this line at the top: {_IMPORT_OF[error.name]}"]
    if isinstance(error, FileNotFoundError) and last:
        return _finding(error.filename, os.path.dirname(last.path))
    for message, line, advice in _SLIPS:
        if last and re.search(message, str(error)) and re.search(line, last.source):
            return [advice]
    return _spelling(error) if isinstance(error, NameError | AttributeError) else []


def _spelling(error: NameError | AttributeError) -> list[str]:
    if not error.name:
        return []
    if isinstance(error, AttributeError):
        known = dir(error.obj)
    else:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    nearest = get_close_matches(error.name, known, 1, cutoff=0.75)
    return [f"Did you mean {name}?" for name in nearest if name != error.name]


def _finding(file: object, program_folder: str) -> list[str]:
    if not isinstance(file, str) or os.path.isabs(file):
        return []
    advice = [f"A relative path starts at the current folder, {os.getcwd()}"]
    if os.path.exists(os.path.join(program_folder, file)):
        advice.append(
            "It is beside the program: run labrun from that folder, or write "
            f"os.path.join(os.path.dirname(__file__), {file!r})."
        )
    return advice


def _installing(module: str) -> str:
    if module in _NEEDS_TENSORFLOW:
        return f"{module} needs the real TensorFlow, so labrun cannot run this program."
    python = quoted(sys.executable)
    # Environments made by uv have no pip.
    has_pip = importlib.util.find_spec("pip")
    install = f"{python} -m pip install" if has_pip else f"uv pip install --python {python}"
    if module in _PACKAGE_OF:
        return f"Install it where labrun can import it:\n    {install} {_PACKAGE_OF[module]}"
    return (
        f"If {module}.py is a file of your course, put it in the same folder as the program.\n"
        f"If it is a library, install it where labrun can import it:\n    {install} {module}"
    )
