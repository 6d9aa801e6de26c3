"""Compare tagwire with Google's C++ library on mutated messages: compare.py GOOGLES_PROGRAM COUNT"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from harness import build, seeded
from harness.vectors import DATA

TYPES = {"Legacy", "Maps", "Optionals", "Packed", "Scalars", "Ticket", "Tree", "Unpacked"}
PROTO2 = {"Legacy", "Ticket"}
BATCH = 50_000
# The end of a varint with a needless last byte, or with bits past the 64th.
PADDED = re.compile(rb"[\x80-\xff]\x00|[\x80-\xff]{9}[\x02-\x7f]")

Case = tuple[str, bytes]


def seeds() -> dict[str, list[bytes]]:
    """The vectors of the behaviour tests, by type."""
    found: dict[str, list[bytes]] = {}
    for file in ("vectors.txt", "vectors_random.txt"):
        for line in (DATA / file).read_text(encoding="utf-8").splitlines():
            columns = [column.strip() for column in line.split("|")]
            if len(columns) == 4 and columns[1] in TYPES:
                found.setdefault(columns[1], []).append(bytes.fromhex(columns[3 if columns[2][:1] == "{" else 2]))
    return found


def mutated(rng: Random, samples: list[bytes]) -> bytes:
    """One or two samples, with a few bytes changed, added, removed or taken from another."""
    data = bytearray(b"".join(rng.choices(samples, k=rng.randint(1, 2))))
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at, other = rng.randrange(len(data) + 1), rng.choice(samples)
        match rng.randrange(6):
            case 0 | 1 if at < len(data):
                data[at] ^= 1 << rng.randrange(8)
            case 2:
                data[at : at + rng.randrange(2)] = [rng.choice([0, 1, 0x7F, 0x80, 0xFF, rng.randrange(256)])]
            case 3:
                del data[at : at + rng.choice([1, 2, len(data)])]
            case 4 if at < len(data):
                data[at : at + 1] = [data[at] | 0x80, *[0x80] * rng.randrange(9), 0]
            case _:
                data[at:at] = other[rng.randrange(len(other) + 1) :][: rng.randrange(12)]
    return bytes(data)


def recode(program: Path, cases: list[Case]) -> list[bytes | str]:
    """What `program` encodes after decoding each case, or its reason for refusing."""
    lines = "".join(f"recode {name} {data.hex()}\n" for name, data in cases)
    answers = subprocess.run(
        [program], input=lines, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, check=True
    )
    parts = (line.partition(" ") for line in answers.stdout.splitlines())
    return [bytes.fromhex(rest) if status == "ok" else bytes.fromhex(rest).decode() for status, _, rest in parts]


def has_wide_tag(data: bytes, error: str) -> bool:
    """Whether `error` is about a tag of five bytes in `data` that has bits past the 32nd."""
    found = re.search(r"invalid tag at byte (\d+)$", error)
    return found is not None and re.match(rb"[\x80-\xff]{4}[\x10-\x7f]", data[int(found[1]) :]) is not None


def records(fields: UnknownFieldSet) -> list[tuple[int, int, object]]:
    """The number, wire type and value of each of `fields`, in a form that can be compared."""
    found = (fields[index] for index in range(len(fields)))
    return [(f.field_number, f.wire_type, records(f.data) if f.wire_type == 3 else f.data) for f in found]


def beside_entries(legacy: bytes) -> list[object]:
    """The records of an encoded `Legacy`, without the contents of its map's entries."""
    return [None if record[:2] == (4, 2) else record for record in records(UnknownFieldSet(Empty.FromString(legacy)))]


def verdict(case: Case, ours: bytes | str, theirs: bytes | str, ours_by_them: bytes | str) -> str | None:
    """How the two agree, or the documented reason why they do not. `None` is a fault."""
    name, data = case
    if isinstance(theirs, str):
        return "both refuse" if isinstance(ours, str) else None
    if isinstance(ours, str):
        if name in PROTO2 and "invalid UTF-8" in ours:
            return "only tagwire refuses: invalid UTF-8 in proto2"
        return "only tagwire refuses: a tag of over 32 bits" if has_wide_tag(data, ours) else None
    if ours == theirs:
        return "the same bytes"
    if ours_by_them != theirs:
        return None
    if len(ours) >= len(theirs) and PADDED.search(ours):
        return "the same message: C++ rewrites padded varints in unknown fields"
    if name == "Legacy" and beside_entries(ours) == beside_entries(theirs):
        return "the same message: C++ rewrites a map entry with an unlisted enum number"
    return None


def main() -> None:
    google, tagwire, count = Path(sys.argv[1]), build("vectors"), int(sys.argv[2])
    rng, samples, totals = seeded("compare"), seeds(), Counter[str | None]()
    for start in range(0, count, BATCH):
        cases = [
            (name, mutated(rng, samples[name])) for name in rng.choices(sorted(samples), k=min(BATCH, count - start))
        ]
        ours, theirs = recode(tagwire, cases), recode(google, cases)
        pairs = zip(cases, ours, theirs, strict=True)
        again = recode(google, [(name, a if isinstance(a, bytes) and a != b else b"") for (name, _), a, b in pairs])
        for (name, data), a, b, c in zip(cases, ours, theirs, again, strict=True):
            found = verdict((name, data), a, b, c)
            totals[found] += 1
            if found is None and (totals[None] <= 10 or len(data) < 32):
                shown = [answer.hex() if isinstance(answer, bytes) else f"refused {answer}" for answer in (a, b)]
                print(f"FAIL {name} {data.hex()}\n  tagwire: {shown[0]}\n  C++:     {shown[1]}")
    for reason, number in totals.most_common():
        print(f"{number:>9} {reason or 'unexplained'}")
    print(f"{count - totals[None]} passed, {totals[None]} failed")
    sys.exit(totals[None] > 0)


main()
