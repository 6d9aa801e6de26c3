"""JSON for every documented and well-known type, both ways: each side reads what the other prints."""

import json
import math
import struct
from random import Random
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from harness import check, expect_equal, seeded
from harness.exchange import canonical
from harness.filler import is_map, random_message
from harness.peer import Peer
from harness.schemas import documented_types, new, official_pool, well_known_types

ROUNDS = 24
PACKED = ["google.rpc.Status", "google.protobuf.Duration", "google.protobuf.Value", "google.protobuf.Any"]
OPTIONS = {
    "print_defaults": "always_print_fields_with_no_presence",
    "proto_names": "preserving_proto_field_name",
    "enums_as_numbers": "use_integers_for_enums",
}


def printable(rng: Random, kind: Descriptor, depth: int) -> Message:
    """A random message in which every well-known type has a value that JSON can hold."""
    message = random_message(rng, kind, depth)
    mend(rng, message)
    return message


def mend(rng: Random, message: Any) -> None:
    """Replace the values in `message` that have no JSON form."""
    nanos = rng.randrange(10**9) // (unit := rng.choice([1, 10**3, 10**6, 10**9])) * unit
    match message.DESCRIPTOR.full_name.removeprefix("google.protobuf."):
        case "Timestamp":
            message.seconds, message.nanos = rng.randint(-62_135_596_800, 253_402_300_799), nanos
        case "Duration":
            sign = rng.choice([1, -1])
            message.seconds, message.nanos = sign * rng.randrange(rng.choice([2, 315_576_000_001])), sign * nanos
        case "FieldMask":
            message.paths[:] = rng.sample(["a", "page_size", "node.network_config.ip4", "x_y_z"], rng.randrange(4))
        case "Any":
            packed = printable(rng, official_pool().FindMessageTypeByName(rng.choice(PACKED)), 0)
            message.Pack(packed, deterministic=True)
        case "Value" if message.WhichOneof("kind") in (None, "null_value") or math.isinf(message.number_value):
            message.null_value = 0
    for field, value in message.ListFields():
        if field.message_type:
            for part in value.values() if is_map(field) else value if field.is_repeated else [value]:
                if isinstance(part, Message):
                    mend(rng, part)


def loaded(text: str | bytes, kind: Descriptor) -> Any:
    """The JSON's value. Python's digits for a 32-bit float are not always the fewest, so that is compared as one."""
    value = json.loads(text)
    is_float = kind.full_name == "google.protobuf.FloatValue" and isinstance(value, float)
    return struct.pack("f", value) if is_float else value


def exchange(peer: Peer, rng: Random, kind: Descriptor) -> None:
    """Check one type, under a random choice of options each round."""
    name, pool = kind.full_name, official_pool()
    for _ in range(ROUNDS):
        message = printable(rng, kind, 3 if name.startswith("google.protobuf.") else 6)
        data = message.SerializeToString(deterministic=True)
        chosen = [option for option in OPTIONS if rng.random() < 0.3]
        settings: dict[str, Any] = {OPTIONS[option]: True for option in chosen}
        theirs = json_format.MessageToJson(message, descriptor_pool=pool, ensure_ascii=rng.random() < 0.5, **settings)

        ours = peer.ask("print", name, data, " ".join(chosen).encode())
        expect_equal(loaded(ours, kind), loaded(theirs, kind), f"printed with {chosen}: {data.hex()}")
        back = json_format.Parse(ours, new(kind), descriptor_pool=pool)
        expect_equal(back.SerializeToString(deterministic=True), data, f"Python read {ours.decode()}")

        for operation in ("parse", "parse_dynamic", "deserialize"):
            expect_equal(canonical(kind, peer.ask(operation, name, theirs.encode())), data, f"{operation}: {theirs}")


with Peer("protojson") as rust:
    for message_type in {kind.full_name: kind for kind in documented_types() + well_known_types()}.values():
        with check(message_type.full_name):
            exchange(rust, seeded(message_type.full_name), message_type)
