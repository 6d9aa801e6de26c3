"""What a descriptor set says of each declaration, as Google's runtime reads it, whatever its files and syntax."""

from collections.abc import Collection, Iterable

from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import FieldDescriptor

from harness.schemas import pool_of


def field_facts(field: FieldDescriptor) -> dict[str, object]:
    """All that decides how a field is read and written, in any format."""
    kind = field.message_type or field.enum_type
    return {
        "in": field.containing_type.full_name,
        "number": field.number,
        "type": (field.type, kind and kind.full_name),
        "json_name": field.json_name,
        "repeated": field.is_repeated,
        "required": field.is_required,
        "packed": field.is_packed,
        "presence": field.has_presence,
        "default": field.has_default_value and repr(field.default_value),
        "deprecated": field.GetOptions().deprecated,
    }


def merged(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """These half-open ranges, in order and joined where they touch."""
    result: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        result.append((result.pop()[0] if result and result[-1][1] == start else start, end))
    return result


def outline(files: descriptor_pb2.FileDescriptorSet, only: Collection[str] | None = None) -> dict[str, object]:
    """The facts of each message, field, enum and extension by its full name, in all files or `only` those named."""
    pool = pool_of(files)
    facts: dict[str, object] = {}

    def add_message(name: str, message: descriptor_pb2.DescriptorProto) -> None:
        facts[name] = {
            "fields": sorted(field.name for field in message.field),
            "oneofs": {
                field.name: message.oneof_decl[field.oneof_index].name
                for field in message.field
                if field.HasField("oneof_index") and not field.proto3_optional
            },
            "reserved": (merged((r.start, r.end) for r in message.reserved_range), sorted(message.reserved_name)),
            "extensions": merged((r.start, r.end) for r in message.extension_range),
            "options": (message.options.map_entry, message.options.message_set_wire_format, message.options.deprecated),
        }
        for field in pool.FindMessageTypeByName(name).fields:
            described = field_facts(field)
            if message.options.map_entry:
                del described["presence"]  # It follows the file's syntax, and means nothing in an entry.
            facts[field.full_name] = described
        add_scope(f"{name}.", message.nested_type, message)

    def add_scope(
        prefix: str,
        messages: Iterable[descriptor_pb2.DescriptorProto],
        scope: descriptor_pb2.DescriptorProto | descriptor_pb2.FileDescriptorProto,
    ) -> None:
        for message in messages:
            add_message(prefix + message.name, message)
        for extension in scope.extension:
            facts[prefix + extension.name] = field_facts(pool.FindExtensionByName(prefix + extension.name))
        for enum in scope.enum_type:
            facts[prefix + enum.name] = {
                "first": enum.value[0].name,
                "values": {value.name: value.number for value in enum.value},
                "closed": pool.FindEnumTypeByName(prefix + enum.name).is_closed,
                "reserved": (merged((r.start, r.end + 1) for r in enum.reserved_range), sorted(enum.reserved_name)),
            }

    for file in files.file:
        if only is None or file.name in only:
            add_scope(f"{file.package}." if file.package else "", file.message_type, file)
    return facts
