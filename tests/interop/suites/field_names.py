"""Each value that Python sends must land in the Rust field, oneof variant or enum variant of the same name."""

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from harness import Mismatch, check, expect_equal, seeded
from harness.filler import fill_field, random_message
from harness.peer import Peer
from harness.rust_debug import compare
from harness.schemas import documented_types, new, official_pool, well_known_types


def samples(kind: Descriptor) -> list[Message]:
    """Each field set alone, each enum field at each of its values, and some whole messages."""
    rng = seeded(kind.full_name)
    messages = [random_message(rng, kind, depth=2) for _ in range(10)]
    for field in kind.fields:
        # A value that is the default shows nothing, so draw again.
        alone = new(kind)
        while not alone.ByteSize():
            fill_field(rng, alone, field, depth=1)
        messages.append(alone)
        for value in field.enum_type.values if field.enum_type else []:
            messages.append(type(alone)(**{field.name: value.number}))
    return messages


def compare_by_name(peer: Peer, rust_type: str, kind: Descriptor) -> None:
    """Raise `Mismatch` unless the Rust type reads every sample as Python means it."""
    for message in samples(kind):
        compare(peer.ask("debug", rust_type, message.SerializeToString()).decode(), message)


def expect_caught(peer: Peer, rust_type: str, official: str, path: str) -> None:
    """The wrongly numbered Rust type must survive a round trip, and yet fail here at `path`."""
    kind = official_pool().FindMessageTypeByName(official)
    for message in samples(kind):
        data = message.SerializeToString()
        expect_equal(peer.ask("recode", rust_type, data), data, "a round trip")
    try:
        compare_by_name(peer, rust_type, kind)
    except Mismatch as error:
        expect_equal(str(error)[: len(path)], path, "the place of the fault")
    else:
        raise Mismatch("the swap went unnoticed")


def main() -> None:
    with check("the documented types reach 66 messages and 16 enums"):
        enums = {field.enum_type.full_name for kind in documented_types() for field in kind.fields if field.enum_type}
        expect_equal((len(documented_types()), len(enums)), (66, 16), "messages and enums")
    with Peer("binary") as peer:
        for name, kind in {kind.full_name: kind for kind in documented_types() + well_known_types()}.items():
            with check(name):
                compare_by_name(peer, name, kind)
        with check("two swapped field numbers are caught"):
            expect_caught(peer, "SwappedFields", "google.cloud.aiplatform.v1.EnvVar", "EnvVar.name")
        with check("two swapped enum numbers are caught"):
            expect_caught(peer, "SwappedValues", "google.cloud.tpu.v2alpha1.AttachedDisk", "AttachedDisk.mode")


main()
