"""Rewrite an encoded message as another writer might have: in another order, with fields that we do not know."""

from random import Random

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor import FieldDescriptor as Field

VARINT, FIXED64, LENGTH, START_GROUP, END_GROUP, FIXED32 = range(6)
# In tagwire these are plain `Copy` values, which drop unknown fields.
PLAIN = {"google.protobuf.Timestamp", "google.protobuf.Duration"}


def varint(number: int) -> bytes:
    """The shortest encoding of a number that is not negative."""
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The varint at `at`, and the place after it."""
    number = shift = 0
    while True:
        number |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return number, at


def record(number: int, wire_type: int, body: bytes) -> bytes:
    """One field: its tag, and its body with the length or end tag that the wire type needs."""
    before = varint(len(body)) if wire_type == LENGTH else b""
    after = varint(number << 3 | END_GROUP) if wire_type == START_GROUP else b""
    return varint(number << 3 | wire_type) + before + body + after


def read_record(data: bytes, at: int) -> tuple[int, int, bytes, int]:
    """The number, wire type and body of the valid field at `at`, and the place after it."""
    tag, start = read_varint(data, at)
    number, wire_type = tag >> 3, tag & 7
    if wire_type == START_GROUP:
        end = start
        while (inner := read_record(data, end))[1] != END_GROUP:
            end = inner[3]
        return number, wire_type, data[start:end], inner[3]
    if wire_type == VARINT:
        size = read_varint(data, start)[1] - start
    elif wire_type == LENGTH:
        size, start = read_varint(data, start)
    else:
        size = {FIXED64: 8, FIXED32: 4, END_GROUP: 0}[wire_type]
    return number, wire_type, data[start : start + size], start + size


def unknown_record(rng: Random, kind: Descriptor, depth: int = 2) -> bytes:
    """A field of any wire type, with a number that `kind` does not declare."""
    numbers = [rng.randint(1, 60), rng.randint(60, 3000), 2**29 - 1]
    number = rng.choice([number for number in numbers if number not in kind.fields_by_number])
    bodies = {
        VARINT: varint(rng.getrandbits(rng.randint(1, 64))),
        FIXED64: rng.randbytes(8),
        LENGTH: rng.randbytes(rng.randrange(20)),
        FIXED32: rng.randbytes(4),
    }
    if depth:
        bodies[START_GROUP] = b"".join(unknown_record(rng, kind, depth - 1) for _ in range(rng.randrange(3)))
    return record(number, *rng.choice(list(bodies.items())))


def scramble(rng: Random, kind: Descriptor, data: bytes, *, shuffle: bool, unknown: bool) -> bytes:
    """`data` with, at every depth, its fields shuffled and unknown ones put among them, as asked."""
    records, at = [], 0
    while at < len(data):
        number, wire_type, body, at = read_record(data, at)
        field: Field = kind.fields_by_number[number]
        if field.message_type:
            body = scramble(rng, field.message_type, body, shuffle=shuffle, unknown=unknown)
        records.append(record(number, wire_type, body))
    # Google's runtimes differ over an unknown field inside a map entry.
    if unknown and kind.full_name not in PLAIN and not kind.GetOptions().map_entry:
        for _ in range(rng.randrange(3)):
            records.insert(rng.randint(0, len(records)), unknown_record(rng, kind))
    if shuffle:
        rng.shuffle(records)
    return b"".join(records)
