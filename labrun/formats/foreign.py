"""Paths that belong to another machine, such as those that a handout's author used."""

import errno
import os
import re
from pathlib import PureWindowsPath


def is_foreign(folder: str) -> bool:
    """True for `C:/log` on Linux, or an absolute folder that cannot be made or written to.

    An absolute folder that can be made is made.
    """
    if os.name != "nt" and re.match(r"[A-Za-z]:|\\\\", folder):
        return True
    if not PureWindowsPath(folder).anchor:  # reads both kinds of slash
        return False
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        return error.errno != errno.ENOSPC
    return not os.access(folder, os.W_OK)
