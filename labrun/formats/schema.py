"""Protocol buffer classes for the TensorFlow messages that TensorBoard does not ship."""

from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Proto = descriptor_pb2.FieldDescriptorProto


class Field(NamedTuple):
    number: int
    name: str
    type: str  # a scalar type of the protobuf language, or the name of a message
    repeated: bool = False
    oneof: str | None = None
    keyed_by: str | None = None  # makes the field a map with keys of this type


def message_classes(**messages: list[Field]) -> list[Any]:
    """One proto3 class for each message, in the order given."""
    file = descriptor_pb2.FileDescriptorProto(name="labrun", package="tensorflow", syntax="proto3")
    for name, fields in messages.items():
        message = file.message_type.add(name=name)
        for field in fields:
            _declare(message, field)
    # A pool of their own: the names may already be taken in the default one.
    pool = descriptor_pool.DescriptorPool()
    declared = pool.AddSerializedFile(file.SerializeToString()).message_types_by_name
    return [message_factory.GetMessageClass(declared[name]) for name in messages]


def _declare(message: descriptor_pb2.DescriptorProto, field: Field) -> None:
    if field.keyed_by:
        entry = message.nested_type.add(name=field.name.title().replace("_", "") + "Entry")
        entry.options.map_entry = True
        _declare(entry, Field(1, "key", field.keyed_by))
        _declare(entry, Field(2, "value", field.type))
        field = Field(field.number, field.name, entry.name, repeated=True)
    label = _Proto.LABEL_REPEATED if field.repeated else _Proto.LABEL_OPTIONAL
    declared = message.field.add(number=field.number, name=field.name, label=label)
    if field.type.islower():
        declared.type = _Proto.Type.Value(f"TYPE_{field.type.upper()}")
    else:
        declared.type, declared.type_name = _Proto.TYPE_MESSAGE, field.type
    if field.oneof:
        if not message.oneof_decl:
            message.oneof_decl.add(name=field.oneof)
        declared.oneof_index = 0
