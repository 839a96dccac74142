"""A checkpoint's tensors, outside the graph."""

import math
import os
import re
from typing import Any

from tensorboard.compat.proto.types_pb2 import DataType

from labrun.engine.dtypes import DType
from labrun.engine.errors import OpError
from labrun.formats.checkpoint.reader import Checkpoint, explain_absence
from labrun.formats.files import AnyPath
from labrun.tf.compat._text import as_text
from labrun.tf.train._checkpoint_state import latest_checkpoint


class NewCheckpointReader:
    def __init__(self, filepattern: AnyPath) -> None:
        self._checkpoint = Checkpoint(os.fsdecode(filepattern))

    def has_tensor(self, tensor_str: str | bytes) -> bool:
        return as_text(tensor_str) in self._checkpoint

    def get_tensor(self, tensor_str: str | bytes) -> Any:
        return self._checkpoint.read(as_text(tensor_str))[()]

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: self._checkpoint.shape(name) for name in self._checkpoint.names}

    def get_variable_to_dtype_map(self) -> dict[str, DType]:
        return {name: self._checkpoint.dtype(name) for name in self._checkpoint.names}

    def debug_string(self) -> bytes:
        lines = []
        for name, shape in self.get_variable_to_shape_map().items():
            dtype = DataType.Name(self._checkpoint.dtype(name).as_datatype_enum)
            lines.append(f"{name} ({dtype}) [{','.join(map(str, shape))}]\n")
        return "".join(lines).encode()


def checkpoint_at(ckpt_dir_or_file: AnyPath) -> str:
    """The prefix itself, or for a folder its newest checkpoint."""
    path = os.fsdecode(ckpt_dir_or_file)
    prefix = latest_checkpoint(path) if os.path.isdir(path) else path
    if prefix is None:
        error = ValueError(f"The folder {path} has no `checkpoint` file that names a checkpoint.")
        raise explain_absence(error, path)
    return prefix


def load_checkpoint(ckpt_dir_or_file: AnyPath) -> NewCheckpointReader:
    return NewCheckpointReader(checkpoint_at(ckpt_dir_or_file))


def load_variable(ckpt_dir_or_file: AnyPath, name: str) -> Any:
    return load_checkpoint(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))


def list_variables(ckpt_dir_or_file: AnyPath) -> list[tuple[str, list[int]]]:
    return sorted(load_checkpoint(ckpt_dir_or_file).get_variable_to_shape_map().items())


def print_tensors_in_checkpoint_file(
    file_name: AnyPath,
    tensor_name: str | None,
    all_tensors: bool,
    all_tensor_names: bool = False,
    count_exclude_pattern: str = "",
) -> None:
    """Like TensorFlow's, it prints a failure instead of raising it."""
    try:
        reader = NewCheckpointReader(file_name)
        shapes = reader.get_variable_to_shape_map()
        if all_tensors or all_tensor_names:
            for name in shapes:
                _print_tensor(reader, name, with_value=all_tensors)
        elif tensor_name:
            _print_tensor(reader, tensor_name, with_value=True)
        else:
            print(reader.debug_string().decode())
        _print_counts(shapes, count_exclude_pattern)
    except OpError as error:
        print(error, *getattr(error, "__notes__", []), sep="\n")


def _print_tensor(reader: NewCheckpointReader, name: str, with_value: bool) -> None:
    print("tensor_name: ", name)
    if with_value:
        print(reader.get_tensor(name))


def _print_counts(shapes: dict[str, list[int]], pattern: str) -> None:
    sizes = {name: math.prod(shape) for name, shape in shapes.items()}
    excluded = [size for name, size in sizes.items() if pattern and re.search(pattern, name)]
    if pattern:
        counts = f"{len(excluded)} tensors ({sum(excluded)} params)"
        print(f"# Excluding {counts} that match {pattern} when counting.")
    print(f"# Total number of params: {sum(sizes.values()) - sum(excluded)}")
