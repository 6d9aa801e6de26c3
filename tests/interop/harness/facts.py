"""What a schema means to Google's runtime, as plain data that can be compared whatever its files and syntax."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FileDescriptorSet

from harness import Mismatch
from harness.schemas import new, pool_of

Facts = dict[str, object]


def spans(bounds: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Half-open ranges, sorted, with neighbours joined."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(bounds):
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    return joined


def field_facts(field: Any, invented: set[str]) -> object:
    """`invented` are the names of the oneofs that only mark a proto3 field as optional."""
    oneof = field.containing_oneof and field.containing_oneof.name
    kind = field.message_type or field.enum_type
    in_entry = field.containing_type.GetOptions().map_entry
    return {
        "json_name": None if field.is_extension else field.json_name,
        "number": field.number,
        "type": (field.type, kind and kind.full_name),
        "repeated": field.is_repeated,
        "required": field.is_required,
        "packed": field.is_packed,
        # Presence means nothing in a map's entry, where it follows the file's syntax.
        "presence": None if in_entry else field.has_presence,
        "oneof": None if oneof in invented else oneof,
        "default": repr(field.default_value) if field.has_default_value else None,
        "extendee": field.containing_type.full_name if field.is_extension else None,
        "deprecated": field.GetOptions().deprecated,
    }


def enum_facts(proto: EnumDescriptorProto, kind: Any) -> object:
    return {
        "closed": kind.is_closed,
        "values": {value.name: value.number for value in kind.values},
        "reserved": (spans((r.start, r.end + 1) for r in proto.reserved_range), sorted(proto.reserved_name)),
    }


def scope_facts(messages: Iterable[DescriptorProto], proto: Any, scope: Any) -> Iterator[tuple[str, object]]:
    """The declarations inside a file or a message."""
    for enum in proto.enum_type:
        kind = scope.enum_types_by_name[enum.name]
        yield kind.full_name, enum_facts(enum, kind)
    for extension in scope.extensions_by_name.values():
        yield extension.full_name, field_facts(extension, set())
    for message in messages:
        kind = (scope.nested_types_by_name if isinstance(proto, DescriptorProto) else scope.message_types_by_name)[
            message.name
        ]
        invented = {message.oneof_decl[field.oneof_index].name for field in message.field if field.proto3_optional}
        yield (
            kind.full_name,
            {
                "fields": sorted(field.name for field in kind.fields),
                "map entry": message.options.map_entry,
                "message set": message.options.message_set_wire_format,
                "extensions": spans((r.start, r.end) for r in message.extension_range),
                "reserved": (spans((r.start, r.end) for r in message.reserved_range), sorted(message.reserved_name)),
            },
        )
        yield from ((field.full_name, field_facts(field, invented)) for field in kind.fields)
        yield from scope_facts(message.nested_type, message, kind)


def facts(files: FileDescriptorSet, only: Container[str] | None = None) -> Facts:
    """Every declaration by its full name, in all files or `only` those named.

    Raises if Google's runtime refuses the set.
    """
    pool = pool_of(files)
    found: Facts = {}
    for proto in (proto for proto in files.file if only is None or proto.name in only):
        file: Any = pool.FindFileByName(proto.name)
        found.update(scope_facts(proto.message_type, proto, file))
        for service in file.services_by_name.values():
            for method in service.methods:
                types = (method.input_type.full_name, method.output_type.full_name)
                found[method.full_name] = (types, method.client_streaming, method.server_streaming)
    return found


def options_of(files: FileDescriptorSet) -> Facts:
    """The options of every file and declaration outside google/protobuf, by file and name, with custom ones decoded."""
    pool = pool_of(files)

    def walk(proto: Any, name: str) -> Iterator[tuple[str, object]]:
        fields = proto.options.ListFields()
        # A set that lacks descriptor.proto has no custom options.
        if any(file.name == "google/protobuf/descriptor.proto" for file in files.file):
            options = type(new(pool.FindMessageTypeByName(proto.options.DESCRIPTOR.full_name)))
            fields = options.FromString(proto.options.SerializeToString()).ListFields()
        # `facts` has what these mean, whichever syntax says it.
        in_facts = {"packed", "features", "deprecated"}
        yield name, {field.full_name: str(value) for field, value in fields if field.name not in in_facts}
        for kind in ("message_type", "nested_type", "enum_type", "value", "field", "extension", "service", "method"):
            for inner in getattr(proto, kind, []):
                yield from walk(inner, f"{name}/{inner.name}")

    ours = (file for file in files.file if not file.name.startswith("google/protobuf/"))
    return {name: options for file in ours for name, options in walk(file, file.name)}


def expect_same(ours: Facts, theirs: Facts, names: Iterable[str]) -> None:
    """Raise `Mismatch` unless both have each of these names, of which there must be some, and agree on it."""
    names = sorted(names)
    wrong = [name for name in names if name not in ours or ours[name] != theirs.get(name)]
    if wrong or not names:
        lines = [f"{name}\n  got      {ours.get(name)}\n  expected {theirs.get(name)}" for name in wrong[:10]]
        raise Mismatch("\n".join([f"{len(wrong)} of {len(names)} declarations differ", *lines]))
