"""The text file named `checkpoint`, which lists a folder's checkpoints and names the newest."""

import ntpath
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from google.protobuf import text_format

from labrun.formats.checkpoint import layout
from labrun.formats.files import os_errors, write_whole
from labrun.formats.schema import Field, message_classes

DEFAULT_NAME = "checkpoint"

[CheckpointState] = message_classes(
    CheckpointState=[
        Field(1, "model_checkpoint_path", "string"),
        Field(2, "all_model_checkpoint_paths", "string", repeated=True),
        Field(3, "all_model_checkpoint_timestamps", "double", repeated=True),
        Field(4, "last_preserved_timestamp", "double"),
    ]
)


def read(folder: str, name: str = DEFAULT_NAME) -> Any | None:
    """The state with paths that can be opened from here, or None if there is no such file.

    A ValueError says why the file is not a state file.
    """
    path = Path(folder, name)
    if not path.is_file():
        return None
    try:
        with os_errors(path):
            state = text_format.Parse(path.read_text("utf-8-sig"), CheckpointState())
    except (text_format.ParseError, UnicodeError) as cause:
        raise ValueError(f"{path} is not a list of checkpoints in UTF-8: {cause}") from None
    if not state.model_checkpoint_path:
        raise ValueError(f"{path} names no checkpoint")
    state.model_checkpoint_path = _locate(folder, state.model_checkpoint_path)
    listed = state.all_model_checkpoint_paths
    listed[:] = [_locate(folder, prefix) for prefix in listed]
    return state


def write(folder: str, state: Any, name: str = DEFAULT_NAME) -> None:
    path = Path(folder, name)
    content = text_format.MessageToString(state, as_utf8=False).encode("ascii")
    with os_errors(path):
        # A save over one name lists the same again, which a power cut then cannot damage.
        if not path.is_file() or path.read_bytes() != content:
            write_whole(str(path), content)


def listing(folder: str, newest: str, kept: Sequence[str], relative: bool = False) -> Any:
    """A state for `folder`. Unless `relative`, absolute paths stay as they are."""
    prefixes = [*kept] if kept and kept[-1] == newest else [*kept, newest]
    if relative or not os.path.isabs(folder):
        prefixes = [
            os.path.relpath(prefix, folder or ".")
            if relative or not os.path.isabs(prefix)
            else prefix
            for prefix in prefixes
        ]
    return CheckpointState(model_checkpoint_path=prefixes[-1], all_model_checkpoint_paths=prefixes)


def _locate(folder: str, prefix: str) -> str:
    """A folder copied from another machine still lists the paths that it had there."""
    if prefix == os.curdir:  # how a save to "model/", whose files have no stem, is listed
        return os.path.join(folder or os.curdir, "")
    written = os.path.join(folder, prefix)
    beside = os.path.join(folder, ntpath.basename(prefix))  # splits at either kind of slash
    return beside if not layout.exists(written) and layout.exists(beside) else written
