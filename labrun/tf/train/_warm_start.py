"""tf.train.init_from_checkpoint."""

from collections.abc import Iterator, Mapping

from labrun.engine import shapes
from labrun.engine.graph import get_default_graph, name_scope
from labrun.engine.ops.state import assign
from labrun.formats.checkpoint.reader import Checkpoint
from labrun.formats.files import AnyPath
from labrun.tf._core.variables import Variable
from labrun.tf.train._checkpoint_reader import checkpoint_at
from labrun.tf.train._save_ops import restored


def init_from_checkpoint(
    ckpt_dir_or_file: AnyPath, assignment_map: Mapping[str, Variable | str]
) -> None:
    """Make these variables' initializers read from a checkpoint.

    The map goes from a name there to a variable or its name, or from a scope/ to a scope/.
    """
    checkpoint = Checkpoint(checkpoint_at(ckpt_dir_or_file))
    for name, variable in _pairs(assignment_map):
        if name not in checkpoint:
            raise ValueError(f"{checkpoint.prefix} has no {name}, only {checkpoint.names}.")
        if not variable.shape.is_compatible_with(checkpoint.shape(name)):
            raise ValueError(
                f"{variable.op.name} has shape {shapes.show(variable.shape.sizes)}, but {name} "
                f"in {checkpoint.prefix} has shape {checkpoint.shape(name)}."
            )
        with name_scope("checkpoint_initializer", values=[variable]):
            [variable.initial_value] = restored(checkpoint.prefix, {name: variable})
            variable.initializer = assign(variable, variable.initial_value).op


def _pairs(assignment_map: Mapping[str, Variable | str]) -> Iterator[tuple[str, Variable]]:
    variables = {v.op.name: v for v in get_default_graph().get_collection("variables")}
    for saved, target in assignment_map.items():
        if isinstance(target, Variable) or target in variables:
            yield saved, variables.get(target, target)
        elif saved.endswith("/"):
            scope = target[: target.rfind("/") + 1].lstrip("/")
            for name, variable in variables.items():
                if name.startswith(scope):
                    yield saved.lstrip("/") + name.removeprefix(scope), variable
        else:
            raise ValueError(
                f"There is no variable {target}. Scopes end in a slash, on both sides."
            )
