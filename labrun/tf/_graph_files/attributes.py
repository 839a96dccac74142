"""A node's attributes as TensorFlow wants them in a file.

Its nodes repeat their inputs' dtypes and number. labrun's do without, but TensorFlow imports no
graph in which a node lacks an attribute or has one too many.
"""

from typing import Any

from labrun.engine.graph import Operation
from labrun.engine.shapes import Dims

# For each attribute, the input or the list of inputs whose dtype it holds. Any other op has just
# `T`, for the inputs that share a dtype.
_BY_FAMILY: dict[str, dict[str, int | slice]] = {
    "LogicalAnd LogicalNot LogicalOr": {},
    "All Any": {"Tidx": 1},
    "ArgMax ArgMin Max Mean Min Prod Sum": {"T": 0, "Tidx": 1},
    "BroadcastTo ConcatV2 Cumprod Cumsum LinSpace ReverseV2": {"T": 0, "Tidx": -1},
    "Assert": {"T": slice(1, None)},
    "Cast": {"SrcT": 0},
    "EncodePng InvertPermutation RandomStandardNormal RandomUniform TruncatedNormal": {"T": 0},
    "ExpandDims": {"T": 0, "Tdim": 1},
    "FFT FFT2D IFFT IFFT2D": {"Tcomplex": 0},
    "Fill": {"index_type": 0, "T": 1},
    "FusedBatchNormV3": {"T": 0, "U": 1},
    "GatherNd": {"Tparams": 0, "Tindices": 1},
    "GatherV2": {"Tparams": 0, "Tindices": 1, "Taxis": 2},
    "InTopKV2": {"T": 1},
    "IsVariableInitialized PlaceholderWithDefault": {"dtype": 0},
    "MatrixBandPart": {"T": 0, "Tindex": 1},
    "MirrorPad Pad PadV2": {"T": 0, "Tpaddings": 1},
    "OneHot": {"TI": 0, "T": 2},
    "Print": {"T": 0, "U": slice(1, None)},
    "RandomGamma": {"S": 0, "T": 1},
    "RandomPoissonV2": {"S": 0, "R": 1},
    "RandomUniformInt": {"T": 0, "Tout": 1},
    "Range": {"Tidx": 0},
    "Reshape": {"T": 0, "Tshape": 1},
    "ReverseSequence SplitV": {"T": 0, "Tlen": 1},
    "SaveV2": {"dtypes": slice(3, None)},
    "ScatterAdd ScatterDiv ScatterMax ScatterMin ScatterMul ScatterSub ScatterUpdate "
    "ScatterNdAdd ScatterNdSub ScatterNdUpdate TensorScatterUpdate "
    "SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum": {"T": 0, "Tindices": 1},
    "ScatterNd": {"Tindices": 0, "T": 1},
    "Slice StridedSlice StridedSliceAssign": {"T": 0, "Index": 1},
    "SparseSoftmaxCrossEntropyWithLogits": {"T": 0, "Tlabels": 1},
    "SparseToDense": {"Tindices": 0, "T": 2},
    "Tile": {"T": 0, "Tmultiples": 1},
    "Transpose": {"T": 0, "Tperm": 1},
    "UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum": {
        "T": 0,
        "Tindices": 1,
        "Tnumsegments": 2,
    },
}
_SOURCES = {op: sources for family, sources in _BY_FAMILY.items() for op in family.split()}
# The ops whose `N` is the length of a list of inputs, and how many inputs follow that list.
_COUNTED = {"AddN": 0, "ConcatV2": 1, "MergeSummary": 0, "Pack": 0, "StringJoin": 0}


def saved_attributes(op: Operation) -> dict[str, Any]:
    definition = op.definition
    sources = _SOURCES.get(definition.type)
    if sources is None:
        shared = [*definition.marked(""), *definition.marked("ref")]
        sources = {"T": shared[0]} if shared else {}
    types = [tensor.dtype.base_dtype for tensor in op.inputs]
    attrs: dict[str, Any] = {key: types[source] for key, source in sources.items()}
    if definition.type in _COUNTED:
        attrs["N"] = len(types) - _COUNTED[definition.type]
    attrs |= op.attrs
    if definition.type == "Rank":  # unlike Shape and Size, it is always int32
        attrs.pop("out_type", None)
    return attrs


def saved_shapes(op: Operation) -> list[Dims]:
    found = [output.dims for output in op.outputs]
    if op.definition.type == "FusedBatchNormV3":  # the two keep other things for the gradient
        found[3:] = [None] * len(found[3:])
    return found
