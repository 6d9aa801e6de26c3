"""The inputs of the interface and scaling tables: messages of interfaces.proto, of a given shape and size.

They are written field by field, since no library writes fields in reverse. Map keys are in ascending order.
"""

import itertools
import shutil
import struct
from collections.abc import Iterable
from pathlib import Path
from random import Random

from corpus.filler import WORDS, text
from corpus.records import join, varint

from .cache import BENCH, SHARED, digest, once
from .tables import SIZES
from .workloads import Workload, load

SCHEMA = BENCH / "interfaces.proto"
# A pass over small messages is at least this many bytes, so that the branch predictor cannot learn it by heart.
LEAST_PASS = 50_000


def number(field: int, value: int) -> bytes:
    return varint(field << 3) + varint(value)


def double(field: int, value: float) -> bytes:
    return varint(field << 3 | 1) + struct.pack("<d", value)


def delimited(field: int, value: bytes) -> bytes:
    return varint(field << 3 | 2) + varint(len(value)) + value


def message(fields: Iterable[bytes], reverse: bool) -> bytes:
    return b"".join(reversed(list(fields)) if reverse else fields)


def record(rng: Random, reverse: bool) -> bytes:
    labels = sorted(rng.sample(WORDS, 3)) if rng.random() < 0.1 else []
    fields = [
        number(1, rng.randrange(1, 2 ** rng.choice([7, 21, 40]))),
        delimited(2, text(rng).encode()),
        double(3, 1 + rng.random()),
        delimited(4, b"".join(varint(rng.randrange(300)) for _ in range(rng.randint(1, 8)))),
        delimited(5, rng.randbytes(rng.choice([8, 16, 64]))),
        delimited(6, message((number(axis, rng.randrange(1, 5000)) for axis in (1, 2)), reverse)),
        *(delimited(7, delimited(1, key.encode()) + delimited(2, text(rng).encode())) for key in labels),
    ]
    return delimited(3, message(fields, reverse))


def batch(rng: Random, size: int, reverse: bool) -> bytes:
    fields = [number(1, rng.randrange(128, 2**14)), delimited(2, rng.choice(WORDS)[:5].encode())]
    left = size - sum(map(len, fields))
    for field in itertools.cycle(record(rng, reverse) for _ in range(5000)):
        if (left := left - len(field)) < 0:
            break
        fields.append(field)
    return message(fields, reverse)


def maps(rng: Random, size: int, colliding: bool) -> bytes:
    """Colliding integers share their low 40 bits; colliding strings share all but the middle of 32 bytes."""
    count = size // 56
    if colliding:
        ids = [index << 40 for index in range(1, count + 1)]
        names = [f"same-prefix-{index:08}-same-suffix" for index in range(count)]
    else:
        ids = sorted(rng.sample(range(2**40, 2**58), count))
        names = sorted(rng.randbytes(16).hex() for _ in range(count))
    entries = [delimited(4, number(1, key) + number(2, 7)) for key in ids]
    return b"".join(entries + [delimited(5, delimited(1, key.encode()) + number(2, 7)) for key in names])


def wide(rng: Random) -> bytes:
    def field(index: int) -> bytes:
        if index % 3 == 0:
            return delimited(index, text(rng).encode())
        return double(index, rng.random()) if index % 5 == 0 else number(index, rng.randrange(1, 2**14))

    return b"".join(field(index) for index in range(1, 51))


def payloads(name: str) -> list[bytes]:
    rng = Random(name)
    if name == "wide":
        return [wide(rng) for _ in range(200)]
    shape, label = name.split("-")
    size = SIZES[label]
    if shape in ("keys", "colliding"):
        return [maps(rng, size, shape == "colliding")]
    return [batch(rng, size, shape == "reversed") for _ in range(max(1, LEAST_PASS // size))]


def shaped(name: str) -> Workload:
    """`wide`, or a shape and a size, such as `records-1kB`."""

    def make(folder: Path) -> None:
        shutil.copyfile(SCHEMA, folder / "schema.proto")
        (folder / "root").write_text("interfaces.Narrow" if name == "wide" else "interfaces.Batch")
        (folder / "payloads.binpb").write_bytes(join(payloads(name)))

    return load(once(SHARED / "shapes" / digest(Path(__file__), SCHEMA, BENCH / "corpus") / name, make))
