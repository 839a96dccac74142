"""tf.train.import_meta_graph."""

import copy
import os
from collections.abc import Mapping
from typing import Any

from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef

from labrun.engine.errors import advised
from labrun.engine.graph import get_default_graph
from labrun.formats.checkpoint import layout
from labrun.tf._graph_files.messages import read_meta_graph
from labrun.tf._graph_files.meta import forget_devices, import_collections
from labrun.tf._graph_files.rebuild import Rebuilt
from labrun.tf.train._saver import Saver


def import_meta_graph(
    meta_graph_or_file: Any,
    clear_devices: bool = False,
    import_scope: str | None = None,
    *,
    input_map: Mapping[str, Any] | None = None,
) -> Saver | None:
    """Add a saved graph to the default one. The result restores its variables, if it has any."""
    given = isinstance(meta_graph_or_file, MetaGraphDef)
    meta = copy.deepcopy(meta_graph_or_file) if given else _read(os.fsdecode(meta_graph_or_file))
    if clear_devices:
        forget_devices(meta.graph_def)
    graph = get_default_graph()
    current_scope = graph.scope and graph.scope + "/"
    prefix = Rebuilt(meta.graph_def, input_map, import_scope or current_scope).prefix
    import_collections(meta.collection_def, prefix)
    if not meta.HasField("saver_def"):
        return Saver() if graph.get_collection("variables", prefix) else None
    for field in ("filename_tensor_name", "save_tensor_name", "restore_op_name"):
        setattr(meta.saver_def, field, prefix + getattr(meta.saver_def, field))
    return Saver(saver_def=copy.deepcopy(meta.saver_def))


def _read(path: str) -> Any:
    if not os.path.isfile(path):
        known = [f"{prefix}.meta" for prefix in layout.prefixes_in(os.path.dirname(path))]
        found = ", ".join(filter(os.path.isfile, known))
        advice = f"That folder holds {found}." if found else "Run the program that saves it first."
        raise advised(OSError(f"There is no file {os.path.abspath(path)}"), advice)
    return read_meta_graph(path)
