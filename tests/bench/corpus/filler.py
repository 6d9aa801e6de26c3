"""Fills any message with seeded values that look like an API's: resource names, labels, times, counts."""

from collections.abc import Mapping
from random import Random
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as F

WORDS = [
    *("train", "eval", "prod", "staging", "batch", "shard", "worker", "model", "index", "cache", "vision", "speech"),
    *("ranker", "ingest", "export", "nightly", "canary", "default", "primary", "replica", "gateway", "billing"),
    *("search", "checkout"),
]
ZONES = ["us-central1-a", "us-central2-b", "europe-west4-a", "asia-east1-c", "us-east5-b"]
PHRASES = [
    "quota exceeded for this location",
    "waiting for capacity",
    "retry after the maintenance window",
    "Überlastung: bitte später erneut versuchen",
    "リソースが不足しています",
    "request completed",
]
NOW = 1_790_000_000
MAX_DEPTH = 6


def text(rng: Random, name: str = "") -> str:
    """A value that suits a field called `name`."""

    def word() -> str:
        return rng.choice(WORDS)

    if name in ("name", "parent", "topic", "network", "subnetwork") or name.endswith("_name"):
        project = f"projects/{word()}-{rng.randrange(10**6)}"
        return f"{project}/locations/{rng.choice(ZONES)}/{word()}s/{word()}-{rng.randrange(999)}"
    if "uri" in name or "path" in name or "image" in name:
        return f"gs://{word()}-{word()}/" + "/".join(word() for _ in range(rng.randint(1, 4)))
    if "description" in name or "message" in name:
        return ", ".join(rng.choice(PHRASES) for _ in range(rng.randint(1, 3)))
    if "token" in name or name.endswith("id") or "etag" in name:
        return rng.randbytes(rng.choice([4, 8, 16])).hex()
    return "-".join(word() for _ in range(rng.randint(1, 3)))


def scalar(rng: Random, field: Any) -> Any:
    if field.type == F.TYPE_STRING:
        return text(rng, field.name)
    if field.type == F.TYPE_BYTES:
        return rng.randbytes(16)
    if field.type == F.TYPE_BOOL:
        return rng.random() < 0.6
    if field.type == F.TYPE_ENUM:
        return rng.choice(field.enum_type.values).number
    if field.type in (F.TYPE_FLOAT, F.TYPE_DOUBLE):
        return rng.random() * 1000
    wide = field.cpp_type in (F.CPPTYPE_INT64, F.CPPTYPE_UINT64)
    return rng.randrange(2 ** rng.choice([3, 3, 6, 7, 10, 14, 20] + [40] * wide))


def fill(rng: Random, message: Any, counts: Mapping[str, int], depth: int = 0) -> Any:
    """Sets about three fields in four, and one of each oneof. `counts` fixes the lengths of lists, by name."""
    kind = message.DESCRIPTOR
    if kind.name == "Timestamp":
        message.seconds, message.nanos = NOW + rng.randrange(10**7), rng.randrange(10**6) * 1000
    elif kind.name == "Duration":
        message.seconds = rng.randrange(1, 86400)
    elif kind.name == "Any":
        message.type_url = "type.googleapis.com/google.protobuf.Duration"
        message.value = bytes([8, rng.randrange(1, 127)])
    else:

        def fits(field: Any) -> bool:
            return depth < MAX_DEPTH or not field.message_type

        chosen = {rng.choice(list(filter(fits, oneof.fields)) or list(oneof.fields)) for oneof in kind.oneofs}
        for field in kind.fields:
            present = field in chosen if field.containing_oneof else rng.random() <= 0.75
            if field.name in counts or (present and fits(field)):
                fill_field(rng, message, field, counts, depth + 1)
    return message


def fill_field(rng: Random, message: Any, field: Any, counts: Mapping[str, int], depth: int) -> None:
    slot = getattr(message, field.name)
    count = rng.randint(counts.get(field.name, 1), counts.get(field.name, 3))
    if field.message_type and field.message_type.GetOptions().map_entry:
        key, value = field.message_type.fields
        for _ in range(count):
            if value.message_type:
                fill(rng, slot[scalar(rng, key)], counts, depth)
            else:
                slot[scalar(rng, key)] = scalar(rng, value)
    elif field.is_repeated:
        for _ in range(count):
            if field.message_type:
                fill(rng, slot.add(), counts, depth)
            else:
                slot.append(scalar(rng, field))
    elif field.message_type:
        slot.SetInParent()
        fill(rng, slot, counts, depth)
    else:
        setattr(message, field.name, scalar(rng, field))
