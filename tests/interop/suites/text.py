"""The text format and field masks of the documented and well-known types, against Google's Python and C++ code."""

import re
from random import Random

from google.protobuf import text_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import Message
from harness import check, expect_equal, seeded
from harness.filler import random_message
from harness.peer import Peer
from harness.protoc_text import Protoc
from harness.records import scramble
from harness.schemas import documented_types, new, official_files, reached, well_known_types

ROUNDS = 12
PROTOC = Protoc(official_files())


def decoded(kind: Descriptor, data: bytes) -> Message:
    message = new(kind)
    message.ParseFromString(data)
    return message


def expect_message(actual: Message, expected: Message, what: str) -> None:
    """Bytes are compared, since they tell -0.0 from 0.0."""
    expect_equal(actual.SerializeToString(deterministic=True), expected.SerializeToString(deterministic=True), what)


def ascii_only(text: str) -> str:
    """`text` as C++ prints it: with what is not ASCII in octal."""
    return re.sub(r"[^\0-\x7f]", lambda found: "".join(f"\\{byte:03o}" for byte in found[0].encode()), text)


def exchange(peer: Peer, rng: Random, kind: Descriptor) -> None:
    """Each side reads what the other prints, in every style."""
    name = kind.full_name
    # Each runtime spells floats in its own way.
    floats = any(f.type in (Field.TYPE_FLOAT, Field.TYPE_DOUBLE) for part in reached([kind]) for f in part.fields)
    for number in range(ROUNDS):
        message = random_message(rng, kind, 3 if name.startswith("google.protobuf.") else 7)
        data = message.SerializeToString()
        styles = [
            text_format.MessageToString(message, as_utf8=True),
            text_format.MessageToString(message, as_utf8=False, as_one_line=True, pointy_brackets=True),
            text_format.MessageToString(message, use_short_repeated_primitives=True, force_colon=True),
        ]
        for text in styles:
            expect_message(decoded(kind, peer.ask("parse", name, text.encode())), message, f"parsing {text}")
        for operation in ("print", "print_short"):
            ours = peer.ask(operation, name, data).decode()
            expect_message(text_format.Parse(ours, new(kind)), message, f"Python's reading of {ours}")
        if number < 2 and not floats:
            unknown = scramble(rng, kind, data, shuffle=True, unknown=True)
            ours = peer.ask("print", name, unknown).decode()
            expect_equal(ascii_only(ours), ascii_only(PROTOC.decode(name, unknown)), f"printing {unknown.hex()}")


def random_paths(rng: Random, kind: Descriptor) -> list[str]:
    """Some valid paths, of which a few cover others."""
    paths = []
    for _ in range(rng.randrange(8) if kind.fields else 0):
        fields = [rng.choice(kind.fields)]
        while (inner := fields[-1].message_type) and inner.fields and not fields[-1].is_repeated and rng.random() < 0.7:
            fields.append(rng.choice(inner.fields))
        paths.append(".".join(field.name for field in fields))
    return paths


def masks(peer: Peer, rng: Random, kind: Descriptor) -> None:
    """Union, intersection and merging agree with Python's, and a difference turns one message into the other."""
    for _ in range(ROUNDS):
        left, right, union, both = (FieldMask(paths=random_paths(rng, kind)) for _ in range(4))
        union.Union(left, right)
        both.Intersect(left, right)
        inputs = [left.SerializeToString(), right.SerializeToString()]
        expect_equal(peer.ask("union", kind.full_name, *inputs), union.SerializeToString(), "the union")
        expect_equal(peer.ask("intersection", kind.full_name, *inputs), both.SerializeToString(), "the intersection")

        old, source = (random_message(rng, kind, 3) for _ in range(2))
        pair = [source.SerializeToString(), old.SerializeToString()]
        expect_message(decoded(kind, peer.ask("update", kind.full_name, *pair)), source, "applying the difference")

        # Python's merge does not clear an unset scalar, so the two agree only on fields that hold more.
        whole = FieldMask(
            paths=[f.name for f in kind.fields if (f.message_type or f.is_repeated) and rng.random() < 0.7]
        )
        ours = peer.ask("merge", kind.full_name, *pair, whole.SerializeToString())
        whole.MergeMessage(source, old)
        expect_message(decoded(kind, ours), old, f"merging {whole.paths}")


with Peer("text") as text_peer:
    for full_name, descriptor in {kind.full_name: kind for kind in documented_types() + well_known_types()}.items():
        with check(f"{full_name}: text, both ways"):
            exchange(text_peer, seeded(f"text {full_name}"), descriptor)
        with check(f"{full_name}: field masks"):
            masks(text_peer, seeded(f"masks {full_name}"), descriptor)
