"""Points for TensorBoard's projector.

The projector takes them from a checkpoint, which it cannot read without TensorFlow. So they are
copied from the checkpoint into text files when the program ends, by which time it has saved one.
"""

from __future__ import annotations

import atexit
import math
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import text_format
from tensorboard.plugins.projector.projector_config_pb2 import ProjectorConfig

from labrun.engine.errors import OpError
from labrun.events import PROJECTOR_CONFIG
from labrun.formats.checkpoint import state
from labrun.formats.checkpoint.reader import Checkpoint
from labrun.formats.files import os_errors, write_whole
from labrun.tf.summary._writer import FileWriter

_OURS = "labrun-"
"""Starts the name of each file added here, so that none of the student's is overwritten."""


def visualize_embeddings(summary_writer: FileWriter, config: Any) -> None:
    """Tell the projector which variables to show, and with which labels and pictures."""
    if not isinstance(summary_writer, FileWriter):
        raise TypeError(f"Expected a tf.summary.FileWriter, got {type(summary_writer).__name__}.")
    folder = summary_writer.placement.first
    _write_config(folder, config)
    if FileWriter.keeper is None:  # plain Python or Jupyter: no one else will see to it
        export_embeddings(folder)
        atexit.register(export_embeddings, folder)


def export_embeddings(folder: Path, copy: Path | None = None) -> list[str]:
    """Complete the configuration in `folder`, and repeat it in `copy`. Returns what went wrong."""
    path = folder / PROJECTOR_CONFIG
    if not path.is_file():
        return []
    config = text_format.Parse(path.read_text(encoding="utf-8"), ProjectorConfig())
    problems = []
    try:
        _write_points(folder, config)
    except (OpError, LookupError, ValueError) as error:
        problems.append(f"The projector lacks points: {error}")
    for target in dict.fromkeys(filter(None, (folder, copy))):
        completed = ProjectorConfig()
        completed.CopyFrom(config)
        problems += _gather_files(completed, folder, target)
        _write_config(target, completed)
    return problems


def _write_config(folder: Path, config: Any) -> None:
    with os_errors(folder):
        text = text_format.MessageToString(config, as_utf8=False)
        write_whole(str(folder / PROJECTOR_CONFIG), text.encode())


def _write_points(folder: Path, config: Any) -> None:
    def is_given(embedding: Any) -> bool:
        return bool(embedding.tensor_path) and not embedding.tensor_path.startswith(_OURS)

    if config.embeddings and all(map(is_given, config.embeddings)):
        return
    checkpoint = _find_checkpoint(folder, config)
    if not any(embedding.tensor_name or is_given(embedding) for embedding in config.embeddings):
        _list_every_matrix(config, checkpoint)
    for number, embedding in enumerate(config.embeddings):
        if is_given(embedding):
            continue
        name = embedding.tensor_name.removesuffix(":0")
        if name not in checkpoint:
            raise LookupError(f"the checkpoint has no variable named {name!r}.")
        values = np.atleast_1d(checkpoint.read(name))
        points = values.reshape(len(values), math.prod(values.shape[1:]))
        embedding.tensor_path = f"{_OURS}tensor-{number}.tsv"
        embedding.tensor_shape[:] = points.shape
        row = "\t".join(["%.7g"] * points.shape[1]) + "\n"
        with (
            os_errors(folder),
            open(folder / embedding.tensor_path, "w", encoding="ascii", newline="") as file,
        ):
            file.writelines(row % tuple(point.tolist()) for point in points)


def _find_checkpoint(folder: Path, config: Any) -> Checkpoint:
    """Where the projector itself would look: as configured, beside the events, or one level up."""
    if config.model_checkpoint_path:
        return Checkpoint(config.model_checkpoint_path)
    for place in (folder, folder.parent):
        if saved := state.read(str(place)):
            return Checkpoint(saved.model_checkpoint_path)
    raise LookupError(
        f"they come from a checkpoint, and there is none in {folder}. "
        "Call saver.save with a path in the FileWriter's folder."
    )


def _list_every_matrix(config: Any, checkpoint: Checkpoint) -> None:
    """With no variable named, the projector offers them all, with the labels of the one entry."""
    template = config.embeddings.pop() if config.embeddings else type(config)().embeddings.add()
    for name in checkpoint.names:
        if len(checkpoint.shape(name)) == 2:
            config.embeddings.append(template)
            config.embeddings[-1].tensor_name = name


def _gather_files(config: Any, folder: Path, target: Path) -> list[str]:
    """The projector serves only files that are inside the configuration's own folder."""
    problems = []
    for number, embedding in enumerate(config.embeddings):
        for owner, field in (
            (embedding, "tensor_path"),
            (embedding, "metadata_path"),
            (embedding, "bookmarks_path"),
            (embedding.sprite, "image_path"),
        ):
            if not (given := getattr(owner, field)):
                continue
            # It is meant to start from the folder, but scripts often start from their own.
            source = next(filter(os.path.isfile, (folder / given, Path(given))), None)
            if source is None:
                problems.append(f"The projector's {field}, {given}, does not exist.")
                owner.ClearField(field)
            elif source.resolve().is_relative_to(target.resolve()):
                setattr(owner, field, source.resolve().relative_to(target.resolve()).as_posix())
            else:
                name = f"{_OURS}{field.removesuffix('_path')}-{number}{source.suffix}"
                with os_errors(target):
                    shutil.copyfile(source, target / name)
                setattr(owner, field, name)
    return problems
