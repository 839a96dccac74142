"""Paths that belong to another machine, such as those that a handout's author used."""

import errno
import os
import re
from pathlib import PureWindowsPath

from labrun.formats.files import check_writable, name_advice


def is_foreign(folder: str) -> bool:
    """True for `C:/log` on Linux, `12:30` on Windows, or an absolute folder that takes no file.

    An absolute folder that can be made is made.
    """
    if os.name != "nt" and re.match(r"[A-Za-z]:|\\\\", folder):
        return True
    if name_advice(folder):
        return True
    if not PureWindowsPath(folder).anchor:  # reads both kinds of slash
        return False
    try:
        os.makedirs(folder, exist_ok=True)
        check_writable(folder)
    except OSError as error:
        return error.errno not in (errno.ENOSPC, errno.EDQUOT)
    return False
