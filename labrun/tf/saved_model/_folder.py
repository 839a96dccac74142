"""A SavedModel: a folder with tagged meta graphs in saved_model.pb, and one checkpoint."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError
from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef

from labrun.engine.errors import advised
from labrun.formats.files import AnyPath, os_errors
from labrun.formats.schema import Field, message_classes
from labrun.tf._graph_files.messages import write_message
from labrun.tf.saved_model._signatures import predict_signature_def
from labrun.tf.saved_model.signature_constants import DEFAULT_SERVING_SIGNATURE_DEF_KEY
from labrun.tf.saved_model.tag_constants import SERVING
from labrun.tf.train._meta_graph import import_meta_graph
from labrun.tf.train._saver import Saver

_GRAPHS = "saved_model.pb"
_CHECKPOINT = Path("variables", "variables")

[SavedModel] = message_classes(
    SavedModel=[
        Field(1, "schema_version", "int64"),
        Field(2, "meta_graphs", "bytes", repeated=True),
    ]
)


class SavedModelBuilder:
    def __init__(self, export_dir: AnyPath) -> None:
        self._folder = Path(os.fsdecode(export_dir))
        self._model = SavedModel(schema_version=1)
        with os_errors(export_dir):
            self._folder.mkdir(parents=True, exist_ok=True)
        if any(self._folder.iterdir()):
            raise advised(
                AssertionError(f"The folder {self._folder} already holds files."),
                "A model is exported to a new folder: choose another, or delete this one.",
            )

    def add_meta_graph_and_variables(
        self,
        sess: Any,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Any] | None = None,
        *,
        clear_devices: bool = False,
        saver: Saver | None = None,
    ) -> None:
        if self._model.meta_graphs:
            raise AssertionError("The variables are saved already. Use add_meta_graph.")
        saver = saver or Saver(allow_empty=True)
        checkpoint = self._folder / _CHECKPOINT
        checkpoint.parent.mkdir(exist_ok=True)
        saver.save(sess, checkpoint, write_meta_graph=False, write_state=False)
        self._add(saver, tags, signature_def_map, clear_devices)

    def add_meta_graph(
        self,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Any] | None = None,
        *,
        clear_devices: bool = False,
        saver: Saver | None = None,
    ) -> None:
        if not self._model.meta_graphs:
            raise AssertionError("Call add_meta_graph_and_variables first.")
        self._add(saver or Saver(allow_empty=True), tags, signature_def_map, clear_devices)

    def _add(self, saver: Saver, tags: Iterable[str], signatures: Any, clear_devices: bool) -> None:
        meta = saver.export_meta_graph(clear_devices=clear_devices)
        meta.meta_info_def.tags.extend(tags)
        meta.MergeFrom(MetaGraphDef(signature_def=signatures))
        self._model.meta_graphs.append(meta.SerializeToString())

    def save(self) -> bytes:
        path = self._folder / _GRAPHS
        write_message(self._model, str(path), as_text=False)
        return os.fsencode(path)


def simple_save(
    session: Any, export_dir: AnyPath, inputs: Mapping[str, Any], outputs: Mapping[str, Any]
) -> None:
    signatures = {DEFAULT_SERVING_SIGNATURE_DEF_KEY: predict_signature_def(inputs, outputs)}
    builder = SavedModelBuilder(export_dir)
    builder.add_meta_graph_and_variables(session, [SERVING], signatures, clear_devices=True)
    builder.save()


def maybe_saved_model_directory(export_dir: AnyPath) -> bool:
    return Path(os.fsdecode(export_dir), _GRAPHS).is_file()


def load(
    sess: Any, tags: Iterable[str], export_dir: AnyPath, import_scope: str | None = None
) -> Any:
    """Add the graph with these tags to the session's, and restore its variables."""
    folder, wanted = Path(os.fsdecode(export_dir)), set(tags)
    metas = _read(folder / _GRAPHS)
    meta = next((meta for meta in metas if set(meta.meta_info_def.tags) == wanted), None)
    if meta is None:
        found = [list(meta.meta_info_def.tags) for meta in metas]
        raise RuntimeError(f"Expected the tags {sorted(wanted)} in {folder}, found {found}.")
    with sess.graph.as_default():
        if saver := import_meta_graph(meta, import_scope=import_scope):
            saver.restore(sess, folder / _CHECKPOINT)
    return meta


def _read(path: Path) -> list[Any]:
    if not path.is_file():
        raise advised(
            OSError(f"There is no file {path.absolute()}"),
            f"Give the folder that holds {_GRAPHS}, and run the program that exports it first.",
        )
    try:
        model = SavedModel.FromString(path.read_bytes())
        return [MetaGraphDef.FromString(content) for content in model.meta_graphs]
    except DecodeError:
        raise OSError(f"{path} is damaged, or does not hold a SavedModel.") from None
