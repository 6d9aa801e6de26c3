"""Compare a Rust value, as `{:?}` prints it, with a Python message, field by field and by name.

`Debug` comes from the Rust compiler and knows nothing of field numbers. So this finds a number on the wrong
field or enum variant, which no round trip can.
"""

import re
import struct
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from harness import Mismatch, expect_equal
from harness.filler import is_map

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\w.+#-]+|\S')
CLOSERS = {"(": ")", "[": "]", "{": "}"}
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}

# A word or string literal, and what the brackets after it hold: values, each with the key before its colon, if any.
Tree = tuple[str, list[tuple[str, "Tree"]]]


def parse(tokens: list[str]) -> Tree:
    """Take one value from the end of `tokens`, which are in reverse order."""
    head = "" if tokens[-1] in CLOSERS else tokens.pop()
    items = []
    if tokens and tokens[-1] in CLOSERS:
        closer = CLOSERS[tokens.pop()]
        while tokens[-1] != closer:
            key, value = "", parse(tokens)
            if tokens[-1] == ":":
                tokens.pop()
                key, value = value[0], parse(tokens)
            items.append((key, value))
            if tokens[-1] == ",":
                tokens.pop()
        tokens.pop()
    return head, items


def unquote(literal: str) -> str:
    """The text of a Rust string literal."""
    escape = re.compile(r"\\u\{(\w+)\}|\\(.)")
    return escape.sub(lambda m: chr(int(m[1], 16)) if m[1] else ESCAPES.get(m[2], m[2]), literal[1:-1])


def squash(name: str) -> str:
    """A name without its case and underscores, in which Rust and protobuf differ."""
    return name.replace("_", "").lower()


def compare_value(tree: Tree, field: Field, value: Any, path: str) -> None:
    """Compare one value of `field`: all of it, an element or a map's value."""
    head, items = tree
    if field.message_type:
        compare_message(tree, value, path)
    elif field.enum_type:
        listed = field.enum_type.values_by_number.get(value)
        word = items[0][1][0] if items else head
        # A variant may leave out a prefix of the value's name.
        if not (squash(listed.name).endswith(squash(word)) if listed else word == str(value)):
            raise Mismatch(f"{path}: got {word}, expected {listed.name if listed else value}")
    elif field.type == Field.TYPE_STRING:
        expect_equal(unquote(head), value, path)
    elif field.type == Field.TYPE_BYTES:
        expect_equal(bytes(int(byte) for _, (byte, _) in items), value, path)
    elif isinstance(value, float):
        width = "f" if field.type == Field.TYPE_FLOAT else "d"
        expect_equal(struct.pack(width, float(head)), struct.pack(width, value), path)
    else:
        expect_equal(head, str(value).lower(), path)


def compare_field(tree: Tree, field: Field, message: Message, path: str) -> None:
    """Compare a field that is not in a oneof."""
    head, items = tree
    value = getattr(message, field.name)
    if field.message_type and is_map(field):
        expect_equal(sorted(unquote(key) for key, _ in items), sorted(value), f"{path}: the keys")
        for key, item in items:
            compare_value(item, field.message_type.fields_by_name["value"], value[unquote(key)], f"{path}[{key}]")
    elif field.is_repeated:
        expect_equal(len(items), len(value), f"{path}: the length")
        for index, (_, item) in enumerate(items):
            compare_value(item, field, value[index], f"{path}[{index}]")
    elif field.has_presence:
        expect_equal(head, "Some" if message.HasField(field.name) else "None", path)
        if items:
            compare_value(items[0][1], field, value, path)
    else:
        compare_value(tree, field, value, path)


def compare_message(tree: Tree, message: Message, path: str) -> None:
    """Compare every field and oneof. The struct must have those, and nothing else but `unknown`."""
    kind: Any = message.DESCRIPTOR
    rust = {name.removeprefix("r#"): value for name, value in tree[1] if name != "unknown"}
    # protoc puts each `optional` field in a oneof of its own, named with a leading underscore.
    oneofs = [oneof for oneof in kind.oneofs if not oneof.name.startswith("_")]
    fields = [field for field in kind.fields if field.containing_oneof not in oneofs]
    expect_equal(sorted(rust), sorted(part.name for part in fields + oneofs), f"{path}: the names of the fields")
    for field in fields:
        compare_field(rust[field.name], field, message, f"{path}.{field.name}")
    for oneof in oneofs:
        member = message.WhichOneof(oneof.name)
        variant, held = next((inner for _, inner in rust[oneof.name][1]), ("", []))
        expect_equal(squash(variant), squash(member or ""), f"{path}.{oneof.name}: the member")
        if member:
            compare_value(held[0][1], kind.fields_by_name[member], getattr(message, member), f"{path}.{member}")


def compare(debug: str, message: Message) -> None:
    """Raise `Mismatch`, with the field's path, unless `debug` shows the known fields of `message`."""
    compare_message(parse(TOKEN.findall(debug)[::-1]), message, message.DESCRIPTOR.name)
