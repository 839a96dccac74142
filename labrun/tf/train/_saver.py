"""tf.train.Saver."""

import math
import os
import threading
import time
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from tensorboard.compat.proto.saver_pb2 import SaverDef

from labrun.engine.errors import advised
from labrun.engine.graph import get_default_graph
from labrun.engine.session import Session
from labrun.formats.checkpoint import layout, state, writer
from labrun.formats.checkpoint.reader import explain_absence
from labrun.formats.files import AnyPath, name_advice
from labrun.formats.foreign import is_foreign
from labrun.tf._core.variables import Variable
from labrun.tf._graph_files.meta import export_meta_graph
from labrun.tf._platform import logger
from labrun.tf.train._checkpoint_state import get_checkpoint_mtimes, remove_checkpoint
from labrun.tf.train._save_ops import add_saving_nodes


class Saver:
    """Saves variables to checkpoints and restores them, by name.

    `sharded` and `restore_sequentially` arrange work across devices. With one, they change nothing.
    """

    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        saver_def: Any = None,
        *,
        defer_build: bool = False,
        allow_empty: bool = False,
        write_version: int = SaverDef.V2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
        filename: str | None = None,
    ) -> None:
        if write_version != SaverDef.V2:
            error = ValueError("labrun writes V2 checkpoints only.")
            raise advised(error, "Leave write_version out. TensorFlow reads V2 since 0.12.")
        self._var_list, self._allow_empty = var_list, allow_empty
        self._nodes = {"name": name or "save", "filename": filename or "model", "reshape": reshape}
        self._retention = {
            "max_to_keep": max_to_keep,
            "keep_checkpoint_every_n_hours": keep_checkpoint_every_n_hours,
        }
        self._step_format = "08d" if pad_step_number else "d"
        self._relative_paths = save_relative_paths
        self._saved_at: dict[str, float] = {}  # the checkpoints in rotation, oldest first
        self._spared_at = time.time()
        self._secured: str | None = None  # the last one that was forced to the disk
        self._saving = threading.Lock()  # a Supervisor saves from a thread of its own
        self.saver_def = saver_def
        self._built = saver_def is not None
        if not defer_build:
            self.build()

    def build(self) -> None:
        if self._built:
            return
        variables = _by_name(self._var_list)
        if variables:
            filename, save, restore = add_saving_nodes(variables, **self._nodes)
            self.saver_def = SaverDef(
                filename_tensor_name=filename.name,
                save_tensor_name=save.name,
                restore_op_name=restore.name,
                version=SaverDef.V2,
                **self._retention,
            )
        elif not self._allow_empty:
            raise advised(
                ValueError("No variables to save."),
                "Make the Saver after the model's variables. To load a model without its code, "
                "use tf.train.import_meta_graph.",
            )
        self._built = True

    def _require_built(self) -> None:
        if not self._built:
            raise RuntimeError("This Saver was made with defer_build=True: call build() first.")

    def as_saver_def(self) -> Any:
        return self.saver_def

    def save(
        self,
        sess: Any,
        save_path: AnyPath,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
    ) -> str | None:
        """Returns the checkpoint's prefix, which is what `restore` takes."""
        self._require_built()
        if not isinstance(sess, Session):
            raise TypeError(f"save expects a tf.Session first, found {type(sess).__name__}.")
        prefix = os.fsdecode(save_path)
        if global_step is not None:
            step = global_step if isinstance(global_step, Integral) else sess.run(global_step)
            prefix += f"-{int(step):{self._step_format}}"
        state_name = latest_filename or state.DEFAULT_NAME
        _check_destination(prefix, state_name)
        if self.saver_def is None:
            return None
        with self._saving:
            sess.run(self.saver_def.save_tensor_name, {self.saver_def.filename_tensor_name: prefix})
            if write_meta_graph:
                path = f"{prefix}.{meta_graph_suffix}"
                export_meta_graph(path, saver_def=self.saver_def, graph=sess.graph)
            if write_state:
                self._rotate(prefix, state_name, meta_graph_suffix)
        return prefix

    def restore(self, sess: Any, save_path: AnyPath | None) -> None:
        self._require_built()
        if self.saver_def is None:
            return
        if save_path is None:
            raise advised(
                ValueError("Expected the path of a checkpoint to restore, found None."),
                "tf.train.latest_checkpoint gives None for a folder that holds no checkpoint. "
                "Check the folder's name, and run the program that saves first.",
            )
        prefix = os.fsdecode(save_path)
        if not layout.exists(prefix):
            raise explain_absence(ValueError(f"There is no checkpoint named {prefix}"), prefix)
        logger.info("Restoring parameters from %s", prefix)
        sess.run(self.saver_def.restore_op_name, {self.saver_def.filename_tensor_name: prefix})

    def export_meta_graph(
        self,
        filename: AnyPath | None = None,
        collection_list: list[str] | None = None,
        as_text: bool = False,
        *,
        clear_devices: bool = False,
    ) -> Any:
        return export_meta_graph(
            filename,
            saver_def=self.saver_def,
            collection_list=collection_list,
            as_text=as_text,
            clear_devices=clear_devices,
        )

    # Keeping the newest few

    @property
    def last_checkpoints(self) -> list[str]:
        return list(self._saved_at)

    def set_last_checkpoints(self, last_checkpoints: Iterable[str]) -> None:
        """As their ages are unknown, these leave the rotation without being deleted."""
        self._saved_at = dict.fromkeys(last_checkpoints, math.inf)

    def set_last_checkpoints_with_time(
        self, last_checkpoints_with_time: Iterable[tuple[str, float]]
    ) -> None:
        self._saved_at = dict(last_checkpoints_with_time)

    def recover_last_checkpoints(self, checkpoint_paths: Iterable[str]) -> None:
        found = list(filter(layout.exists, checkpoint_paths))
        self.set_last_checkpoints_with_time(zip(found, get_checkpoint_mtimes(found), strict=True))

    def _rotate(self, prefix: str, state_name: str, meta_graph_suffix: str) -> None:
        """A checkpoint is deleted only once it is unlisted, and a newer one is safe on disk."""
        limit, expired = self.saver_def.max_to_keep, None
        if limit:
            # `./model` and `model` are one checkpoint, which must not push itself out.
            others = (item for item in self._saved_at.items() if not _same(item[0], prefix))
            self._saved_at = dict(others) | {prefix: time.time()}
            if len(self._saved_at) > limit:
                expired = self._retire_oldest()
        if expired and self._secured not in self._saved_at:
            writer.secure(prefix)
            self._secured = prefix
        folder = os.path.dirname(prefix)
        listing = state.listing(folder, prefix, self.last_checkpoints, self._relative_paths)
        state.write(folder, listing, state_name)
        if expired:
            remove_checkpoint(expired, meta_graph_suffix=meta_graph_suffix)

    def _retire_oldest(self) -> str | None:
        """The checkpoint to delete, or None if it is its turn to be kept for good."""
        oldest = self.last_checkpoints[0]
        due = self._spared_at + self.saver_def.keep_checkpoint_every_n_hours * 3600
        if self._saved_at.pop(oldest) <= due:
            return oldest
        self._spared_at = due
        return None


def _same(prefix: str, other: str) -> bool:
    return os.path.normcase(os.path.abspath(prefix)) == os.path.normcase(os.path.abspath(other))


def _by_name(var_list: Any) -> dict[str, Variable]:
    if var_list is None:
        var_list = get_default_graph().get_collection("variables")
    if not isinstance(var_list, Mapping | list | tuple | set):
        raise TypeError(f"Expected a list or a dict of variables to save, found {var_list!r:.80}.")
    for variable in var_list.values() if isinstance(var_list, Mapping) else var_list:
        if not isinstance(variable, Variable):
            raise TypeError(f"Only variables can be saved, found {variable!r:.80}.")
    named = var_list if isinstance(var_list, Mapping) else {v.op.name: v for v in var_list}
    return {name: named[name] for name in sorted(named)}


def _check_destination(prefix: str, state_name: str) -> None:
    if os.path.dirname(state_name):
        raise ValueError(f"latest_filename cannot name a folder: {state_name!r}")
    if os.path.basename(prefix) == state_name:
        raise advised(
            ValueError(f"{prefix} is the name of the file that lists a folder's checkpoints."),
            f"Save under another name, such as {os.path.join(prefix, 'model')!r}.",
        )
    if advice := name_advice(prefix):
        raise advised(ValueError(f"Cannot save to {prefix!r}."), advice)
    if is_foreign(os.path.dirname(prefix) or prefix):
        raise advised(
            ValueError(f"Cannot save to {prefix}: that path belongs to another computer."),
            "Use a path that starts from the program's folder, such as 'model/net.ckpt', both "
            "here and where the checkpoint is restored.",
        )
