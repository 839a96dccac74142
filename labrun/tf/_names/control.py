"""The names in tf for branches, loops and sequences."""

from labrun.engine.ops.sequences import reverse_sequence
from labrun.tf._control.branches import case, cond
from labrun.tf._control.branches import together as tuple
from labrun.tf._control.loops import foldl, foldr, map_fn, scan, while_loop
from labrun.tf._control.tensor_array import TensorArray
