"""A GraphDef or a MetaGraphDef in a file, binary or as text."""

import os
from pathlib import Path
from typing import Any

from google.protobuf import text_format
from google.protobuf.message import DecodeError

from labrun.engine.errors import advised
from labrun.engine.graph import Graph
from labrun.formats.files import AnyPath, os_errors, write_whole


def write_graph(graph_or_graph_def: Any, logdir: AnyPath, name: str, as_text: bool = True) -> str:
    graph = graph_or_graph_def
    path = os.path.join(os.fsdecode(logdir), name)
    write_message(graph.as_graph_def() if isinstance(graph, Graph) else graph, path, as_text)
    return path


def write_message(message: Any, path: str, as_text: bool) -> None:
    content = text_format.MessageToBytes(message) if as_text else message.SerializeToString()
    with os_errors(path):
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        write_whole(path, content)


def read_message(kind: Any, path: str) -> Any:
    content = Path(path).read_bytes()
    try:
        return kind.FromString(content)
    except DecodeError:
        try:
            return text_format.Parse(content.decode("utf-8-sig"), kind())
        except (text_format.ParseError, UnicodeError):
            error = OSError(f"{path} is damaged, or does not hold a {kind.__name__}.")
            raise advised(error, "Expected a file such as 'model.ckpt.meta'.") from None
