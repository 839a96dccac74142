"""What it takes to get a session ready to train: initialise its model, or restore it."""

from collections.abc import Callable
from typing import Any, Self

from labrun import tf
from labrun.engine.errors import advised
from labrun.engine.graph import get_default_graph
from labrun.tf.train._checkpoint_state import get_checkpoint_state
from labrun.tf.train._saver import Saver


def _default_saver() -> Saver:
    return Saver(allow_empty=True)


def _default_local_init_op() -> Any:
    tables = get_default_graph().get_collection("table_initializer")
    return tf.group(tf.local_variables_initializer(), *tables)


# For each part of a scaffold, the collection that may hold one already and how to make one.
DEFAULTS: dict[str, tuple[str, Callable[[], Any]]] = {
    "init_op": ("init_op", tf.global_variables_initializer),
    "ready_op": ("ready_op", tf.report_uninitialized_variables),
    "local_init_op": ("local_init_op", _default_local_init_op),
    "summary_op": ("summary_op", tf.summary.merge_all),
    "saver": ("savers", _default_saver),
}


def default_part(part: str) -> Any:
    key, make = DEFAULTS[part]
    collection = get_default_graph().get_collection_ref(key)
    if not collection and (made := make()) is not None:
        collection.append(made)
    return collection[0] if collection else None


class Scaffold:
    def __init__(
        self,
        init_op: Any = None,
        init_feed_dict: Any = None,
        init_fn: Callable[[Any, Any], object] | None = None,
        ready_op: Any = None,
        *,
        local_init_op: Any = None,
        summary_op: Any = None,
        saver: Any = None,
    ) -> None:
        self.init_op, self.init_feed_dict = init_op, init_feed_dict
        self.init_fn = None if init_fn is None else lambda session: init_fn(self, session)
        self.ready_op, self.local_init_op = ready_op, local_init_op
        self.summary_op, self.saver = summary_op, saver

    def finalize(self) -> Self:
        """Make the parts that were not given, and close the graph to new ops."""
        for part in DEFAULTS:
            if getattr(self, part) is None:
                setattr(self, part, default_part(part))
        self.saver.build()
        get_default_graph().finalize()
        return self


def prepare(session: Any, parts: Any, folder: str | None, checkpoint: str | None = None) -> Any:
    """Restore the model if there is a checkpoint, else initialise it. `parts` is a Scaffold's."""
    listed = get_checkpoint_state(folder) if folder else None
    if parts.saver and checkpoint:
        parts.saver.restore(session, checkpoint)
    elif parts.saver and listed:
        parts.saver.restore(session, listed.model_checkpoint_path)
        parts.saver.recover_last_checkpoints(listed.all_model_checkpoint_paths)
    else:
        if parts.init_op is not None:
            session.run(parts.init_op, parts.init_feed_dict)
        if parts.init_fn:
            parts.init_fn(session)
    if parts.local_init_op is not None:
        session.run(parts.local_init_op)
    if parts.ready_op is not None and len(names := session.run(parts.ready_op)):
        raise advised(
            RuntimeError(f"These variables have no value: {b', '.join(names).decode()}"),
            "Make the Saver and the initializer after all variables, the optimizer's included.",
        )
    return session


class ChiefSessionCreator:
    def __init__(
        self,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: str | None = None,
        checkpoint_filename_with_path: str | None = None,
    ) -> None:
        if checkpoint_dir and checkpoint_filename_with_path:
            raise ValueError("Give either checkpoint_dir or checkpoint_filename_with_path.")
        self._scaffold, self._master, self._config = scaffold or Scaffold(), master, config
        self._source = checkpoint_dir, checkpoint_filename_with_path

    def create_session(self) -> Any:
        session = tf.Session(self._master, config=self._config)
        return prepare(session, self._scaffold.finalize(), *self._source)


def require_chief(is_chief: bool) -> None:
    if not is_chief:
        raise ValueError(
            "is_chief=False is for the workers of a cluster, which labrun cannot join."
        )
