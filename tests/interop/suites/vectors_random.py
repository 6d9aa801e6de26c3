"""The random vectors are what Google's pure Python runtime gives, which orders map entries as C++ and tagwire do."""

import os
from random import Random

# The runtime reads this as it is first imported.
os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"

from harness import check
from harness.exchange import canonical
from harness.filler import random_message
from harness.records import scramble
from harness.vectors import expect_file, vector_type

HEADER = [
    "# Random messages, shuffled and with unknown fields, in the columns of vectors.txt.",
    "# `UPDATE=1 tests/interop/run vectors_random` writes this file with Google's pure Python runtime.",
]
PER_TYPE = 6
LONGEST = 700


def vectors(type_name: str) -> list[str]:
    """Lines for one type. They do not depend on $SEED, as they are committed."""
    rng, kind = Random(type_name), vector_type(type_name)
    lines: list[str] = []
    while len(lines) < PER_TYPE:
        plain = random_message(rng, kind, depth=2).SerializeToString(deterministic=True)
        data = scramble(rng, kind, plain, shuffle=True, unknown=True)
        if len(data) <= LONGEST:
            lines.append(
                f"{type_name.lower()}_{len(lines)} | {type_name} | {data.hex()} | {canonical(kind, data).hex()}"
            )
    return lines


with check("vectors_random.txt"):
    names = ["Scalars", "Optionals", "Packed", "Unpacked", "Maps", "Tree", "Legacy"]
    expect_file("vectors_random.txt", HEADER + [line for name in names for line in vectors(name)])
