"""Fill any message with seeded random values that favour the edges of each type's encoding."""

import math
import struct
from random import Random
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from harness.schemas import new

ALPHABETS = ["abcxyz019-/_. ", "a\"'\\\n\t\0\x7f{}[](),: ", "aéßЖ語\u2028😀"]
INTEGERS = {
    Field.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    Field.CPPTYPE_UINT32: (0, 2**32 - 1),
    Field.CPPTYPE_UINT64: (0, 2**64 - 1),
}


def length(rng: Random) -> int:
    """Mostly short, and sometimes on either side of a longer length prefix or a change of copying strategy."""
    return rng.choice([127, 128, 1023, 1024, 1500]) if rng.random() < 0.03 else rng.randrange(rng.choice([4, 40]))


def integer(rng: Random, low: int, high: int) -> int:
    """Every varint width is about as likely, as are the numbers at which the width changes."""
    bits = rng.randrange(high.bit_length() + 2)
    number = rng.choice([rng.getrandbits(bits), 2**bits - 1, 2**bits])
    return max(low, min(high, -number if low and rng.random() < 0.3 else number))


def scalar(rng: Random, field: Field) -> Any:
    """A value for a field that is not a message."""
    if field.type == Field.TYPE_STRING:
        return "".join(rng.choices(rng.choice(ALPHABETS), k=length(rng)))
    if field.type == Field.TYPE_BYTES:
        return rng.randbytes(length(rng))
    if field.type == Field.TYPE_BOOL:
        return rng.random() < 0.7
    if field.enum_type:
        if not field.enum_type.is_closed and rng.random() < 0.15:
            return integer(rng, *INTEGERS[Field.CPPTYPE_INT32])
        return rng.choice(field.enum_type.values).number
    if field.cpp_type in INTEGERS:
        return integer(rng, *INTEGERS[field.cpp_type])
    number = rng.choice([0.0, -0.0, math.inf, rng.uniform(-1, 1), rng.uniform(-1e30, 1e30), float(rng.randrange(99))])
    return struct.unpack("f", struct.pack("f", number))[0] if field.type == Field.TYPE_FLOAT else number


def is_map(field: Field) -> bool:
    """Whether the field is declared with `map<K, V>`."""
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def fill(rng: Random, message: Message, depth: int) -> None:
    """Set most fields of `message`, with messages nested at most `depth` deep unless they are required."""
    message.SetInParent()
    fields: list[Any] = list(message.DESCRIPTOR.fields)
    # The last member of a oneof to be set wins, so the order must not favour any.
    rng.shuffle(fields)
    for field in fields:
        if field.is_required or (rng.random() < 0.7 and (depth > 0 or not field.message_type)):
            fill_field(rng, message, field, depth - 1)


def fill_field(rng: Random, message: Message, field: Field, depth: int) -> None:
    """Give one field a random value, or a few more elements."""
    slot = getattr(message, field.name)
    if field.message_type and is_map(field):
        key, value = field.message_type.fields
        for _ in range(rng.randint(1, 3)):
            if value.message_type:
                fill(rng, slot[scalar(rng, key)], depth)
            else:
                slot[scalar(rng, key)] = scalar(rng, value)
    elif field.is_repeated and field.message_type:
        for _ in range(rng.randint(1, 2)):
            fill(rng, slot.add(), depth)
    elif field.is_repeated:
        slot.extend(scalar(rng, field) for _ in range(rng.choice([1, 2, 3, 3, 40 if field.is_packed else 5])))
    elif field.message_type:
        fill(rng, slot, depth)
    else:
        setattr(message, field.name, scalar(rng, field))


def random_message(rng: Random, kind: Descriptor, depth: int = 7) -> Message:
    """A new message of this type, filled."""
    message = new(kind)
    fill(rng, message, depth)
    return message
