"""Which checkpoints a folder holds, and which is the newest."""

import glob
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from labrun.formats.checkpoint import layout, state, writer
from labrun.formats.files import AnyPath, os_errors, patiently
from labrun.tf._platform import logger


def get_checkpoint_state(checkpoint_dir: AnyPath, latest_filename: str | None = None) -> Any:
    try:
        return state.read(os.fsdecode(checkpoint_dir), latest_filename or state.DEFAULT_NAME)
    except ValueError as error:
        logger.warning("%s. It is ignored.", error)
        return None


def latest_checkpoint(checkpoint_dir: AnyPath, latest_filename: str | None = None) -> str | None:
    listed = get_checkpoint_state(checkpoint_dir, latest_filename)
    if listed is None:
        return None
    prefix: str = listed.model_checkpoint_path
    if not layout.exists(prefix):
        logger.error("The newest checkpoint should be %s, but its .index file is gone.", prefix)
        return None
    return prefix


def checkpoint_exists(checkpoint_prefix: AnyPath) -> bool:
    """The prefix may be a pattern. As in TensorFlow, any file or folder of that name counts."""
    prefix = os.fsdecode(checkpoint_prefix)
    return layout.exists(prefix) or bool(glob.glob(layout.index_path(prefix)) or glob.glob(prefix))


def get_checkpoint_mtimes(checkpoint_prefixes: Iterable[str]) -> list[float]:
    found = filter(layout.exists, checkpoint_prefixes)
    return [os.path.getmtime(layout.index_path(prefix)) for prefix in found]


def remove_checkpoint(checkpoint_prefix: str, *, meta_graph_suffix: str = "meta") -> None:
    writer.remove(checkpoint_prefix)
    with os_errors(checkpoint_prefix), suppress(FileNotFoundError):
        patiently(os.remove, f"{checkpoint_prefix}.{meta_graph_suffix}")


def generate_checkpoint_state_proto(
    save_dir: str,
    model_checkpoint_path: str,
    all_model_checkpoint_paths: Sequence[str] | None = None,
) -> Any:
    return state.listing(save_dir, model_checkpoint_path, all_model_checkpoint_paths or [])


def update_checkpoint_state(
    save_dir: str,
    model_checkpoint_path: str,
    all_model_checkpoint_paths: Sequence[str] | None = None,
    latest_filename: str | None = None,
) -> None:
    listing = state.listing(save_dir, model_checkpoint_path, all_model_checkpoint_paths or [])
    state.write(save_dir, listing, latest_filename or state.DEFAULT_NAME)
