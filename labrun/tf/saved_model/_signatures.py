"""Signatures: which of a saved graph's tensors are its inputs and outputs."""

from collections.abc import Mapping
from typing import Any

from tensorboard.compat.proto.meta_graph_pb2 import SignatureDef, TensorInfo

from labrun.engine.graph import Graph, Tensor, get_default_graph
from labrun.tf._graph_files.export import write_shape
from labrun.tf.saved_model.signature_constants import PREDICT_METHOD_NAME


def build_tensor_info(tensor: Any) -> Any:
    info = TensorInfo(name=tensor.name, dtype=tensor.dtype.as_datatype_enum)
    write_shape(info.tensor_shape, tensor.shape.sizes)
    return info


def get_tensor_from_tensor_info(
    tensor_info: Any, graph: Graph | None = None, import_scope: str | None = None
) -> Tensor:
    prefix = f"{import_scope}/" if import_scope else ""
    return (graph or get_default_graph()).get_tensor_by_name(prefix + tensor_info.name)


def build_signature_def(
    inputs: Mapping[str, Any] | None = None,
    outputs: Mapping[str, Any] | None = None,
    method_name: str | None = None,
) -> Any:
    return SignatureDef(inputs=inputs, outputs=outputs, method_name=method_name)


def predict_signature_def(inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Any:
    def described(tensors: Mapping[str, Any]) -> dict[str, Any]:
        return {key: build_tensor_info(tensor) for key, tensor in tensors.items()}

    return build_signature_def(described(inputs), described(outputs), PREDICT_METHOD_NAME)
