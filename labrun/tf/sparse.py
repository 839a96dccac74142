"""tf.sparse"""

from labrun.engine.ops.sparse import SparseTensor
from labrun.engine.ops.sparse import sparse_placeholder as placeholder
from labrun.tf import _namespace
from labrun.tf._maths.sparse import from_dense
from labrun.tf._maths.sparse import sparse_reduce_sum as reduce_sum
from labrun.tf._maths.sparse import sparse_reorder as reorder
from labrun.tf._maths.sparse import sparse_retain as retain
from labrun.tf._maths.sparse import sparse_tensor_dense_matmul as matmul
from labrun.tf._maths.sparse import sparse_tensor_dense_matmul as sparse_dense_matmul
from labrun.tf._maths.sparse import sparse_tensor_to_dense as to_dense
from labrun.tf._maths.sparse import sparse_to_indicator as to_indicator
from labrun.tf._maths.sparse import sparse_transpose as transpose

__getattr__, __dir__ = _namespace.public(__name__)
