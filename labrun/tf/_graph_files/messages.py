"""A GraphDef or a MetaGraphDef in a file, binary or as text."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef

from labrun.engine.errors import advised
from labrun.engine.graph import Graph
from labrun.formats.files import AnyPath, os_errors, write_whole
from labrun.tf._graph_files.export import graph_def


def write_graph(graph_or_graph_def: Any, logdir: AnyPath, name: str, as_text: bool = True) -> str:
    graph = graph_or_graph_def
    path = os.path.join(os.fsdecode(logdir), name)
    if isinstance(graph, Graph):
        graph = graph_def(graph.get_operations(), add_shapes=False)
    write_message(graph, path, as_text)
    return path


def write_pbtxt(graph: Graph, folder: str) -> None:
    """The readable copy of the graph that a training folder holds."""
    write_graph(graph_def(graph.get_operations(), add_shapes=True), folder, "graph.pbtxt")


def write_message(message: Any, path: str, as_text: bool) -> None:
    content = text_format.MessageToBytes(message) if as_text else message.SerializeToString()
    with os_errors(path):
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        write_whole(path, content)


def read_meta_graph(path: str) -> Any:
    content, meta = Path(path).read_bytes(), None
    try:
        meta = MetaGraphDef.FromString(content)
    except DecodeError:
        with suppress(text_format.ParseError, UnicodeError):
            meta = text_format.Parse(content.decode("utf-8-sig"), MetaGraphDef())
    if meta is None or not meta.HasField("graph_def"):
        raise advised(
            OSError(f"{path} is damaged, or does not hold a meta graph."),
            "Expected a file such as 'model.ckpt.meta'. For a .pb file, use tf.import_graph_def.",
        )
    return meta
