"""Send random messages of every documented and well-known type to Rust and back, and compare the bytes."""

from random import Random

from google.protobuf.descriptor import Descriptor
from google.protobuf.internal import api_implementation

from harness import check, expect_equal, seeded
from harness.filler import is_map, random_message
from harness.peer import Peer
from harness.records import scramble, varint
from harness.schemas import documented_types, new, reached, well_known_types


def canonical(kind: Descriptor, *pieces: bytes) -> bytes:
    """What Google's runtime writes after it has read these pieces into one message."""
    message = new(kind)
    for piece in pieces:
        message.MergeFromString(piece)
    return message.SerializeToString(deterministic=True)


def frame(messages: list[bytes]) -> bytes:
    """A stream in which each message follows its length."""
    return b"".join(varint(len(message)) + message for message in messages)


def exchange(peer: Peer, rng: Random, kind: Descriptor, rounds: int) -> None:
    """Check one type: as written, with unknown fields, shuffled, concatenated, merged and in a stream."""
    name = kind.full_name
    # upb writes a map's entries in an order of its own, so there it has to sort ours before they can be compared.
    resort = api_implementation.Type() == "upb" and any(is_map(f) for part in reached([kind]) for f in part.fields)

    def same(ours: bytes, expected: bytes, how: str) -> None:
        expect_equal(canonical(kind, ours) if resort else ours, expected, how)
        expect_equal(len(ours), len(expected), f"{how}: the length")

    for _ in range(rounds):
        depth = 3 if name.startswith("google.protobuf.") else 7
        plain = random_message(rng, kind, depth).SerializeToString(deterministic=True)
        unknown = scramble(rng, kind, plain, shuffle=False, unknown=True)
        shuffled = scramble(rng, kind, plain, shuffle=True, unknown=False)
        other = scramble(rng, kind, random_message(rng, kind, depth).SerializeToString(), shuffle=True, unknown=True)
        inputs = {"plain": plain, "unknown fields": unknown, "shuffled": shuffled, "concatenated": unknown + other}
        for how, data in inputs.items():
            expected = canonical(kind, data)
            same(peer.ask("recode", name, data), expected, f"{how}: {data.hex()}")
            if name.startswith("google.protobuf."):
                same(peer.ask("recode_borrowed", name, data), expected, f"{how}, borrowed: {data.hex()}")

        merged = type(new(kind)).FromString(unknown)
        merged.MergeFrom(type(merged).FromString(other))
        expected = merged.SerializeToString(deterministic=True)
        same(peer.ask("merge_from", name, unknown, other), expected, f"merged: {unknown.hex()} and {other.hex()}")

        parts = [unknown, b"", other]
        expected = frame([peer.ask("recode", name, part) for part in parts])
        expect_equal(peer.ask("recode_stream", name, frame(parts)), expected, "a delimited stream")


def exchange_all(implementation: str, rounds: int) -> None:
    """One check for each type, against this implementation of Google's Python runtime."""
    expect_equal(api_implementation.Type(), implementation, "the Python runtime in use")
    kinds = {kind.full_name: kind for kind in documented_types() + well_known_types()}
    with Peer("binary") as peer:
        for name, kind in kinds.items():
            with check(f"{name}: {rounds} rounds with {implementation}"):
                exchange(peer, seeded(f"{implementation} {name}"), kind, rounds)
