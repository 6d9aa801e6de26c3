"""Holds what a worker produced against what Google's runtime makes of the same payloads."""

import json
import struct
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from corpus import records
from corpus.schemas import protoc

from .cache import BenchError
from .tables import Entry, Product
from .workloads import Form, Workload


def sum_value(field: Any, value: Any) -> int:
    """The sum that `Task::reading` in the harness defines."""
    if field.message_type:
        return sum_message(value)
    if isinstance(value, float):
        layout = "<f" if field.type == FieldDescriptor.TYPE_FLOAT else "<d"
        return int.from_bytes(struct.pack(layout, value), "little")
    if isinstance(value, str):
        return len(value.encode())
    return len(value) if isinstance(value, bytes) else int(value)


def sum_message(message: Any) -> int:
    total = 1
    for field, value in message.ListFields():
        if field.message_type and field.message_type.GetOptions().map_entry:
            keys, values = field.message_type.fields
            total += sum(sum_value(keys, key) + sum_value(values, value[key]) for key in value)
        else:
            total += sum(sum_value(field, item) for item in (value if field.is_repeated else [value]))
    return total


def canonical(message: Any) -> bytes:
    return bytes(message.SerializeToString(deterministic=True))


@lru_cache(maxsize=8)
def expected(workload: Workload, form: Form, product: Product) -> list[bytes]:
    payloads = workload.records(form)
    if product == "sorted":
        return payloads
    if product == "verified":
        return [(1).to_bytes(8, "little")] * len(payloads)
    messages = map(workload.message_class.FromString, payloads)
    if product == "sum":
        numbers = [sum_message(message) % 2**64 for message in messages]
    elif product == "length":
        numbers = [message.ByteSize() for message in messages]
    elif product == "tags":
        numbers = [len(message.ListFields()) + len(UnknownFieldSet(message)) for message in messages]
    else:
        return list(map(canonical, messages))
    return [number.to_bytes(8, "little") for number in numbers]


def from_json(workload: Workload, outputs: Sequence[bytes], wanted: Sequence[bytes]) -> list[bytes]:
    """Python parses ProtoJSON slowly, so JSON that equals its own is taken for the message that it printed."""

    def parse(output: bytes) -> bytes:
        return canonical(json_format.Parse(output, workload.message_class()))

    rows = zip(outputs, workload.records("json"), wanted, strict=True)
    return [known if json.loads(output) == json.loads(own) else parse(output) for output, own, known in rows]


def from_text(workload: Workload, outputs: Sequence[bytes]) -> list[bytes]:
    """Parses them all in one run of protoc, as the elements of a list in field 1."""
    with tempfile.TemporaryDirectory() as folder:
        schema = f'syntax = "proto2"; import "schema.proto"; message All {{ repeated .{workload.root} one = 1; }}'
        Path(folder, "all.proto").write_text(schema)
        text = b"".join(b"one {\n" + output + b"\n}\n" for output in outputs)
        encoded = protoc([f"-I{folder}", f"-I{workload.folder}", "--encode=All", "all.proto"], text)
    elements = UnknownFieldSet(Empty.FromString(encoded))
    return [elements[index].data for index in range(len(elements))]


def check(label: str, entry: Entry, workload: Workload, produced: bytes) -> None:
    """Raises BenchError unless `produced` has the right record for each payload."""
    whole = entry.form == "binary" and entry.keeps_unknown_fields
    wanted = expected(workload, "binary" if whole else "known", entry.product)
    place = f"{label} ({entry.job}) on {workload.name}"
    try:
        outputs = records.split(produced)
        if len(outputs) != len(wanted):
            raise ValueError(f"{len(outputs)} results for {len(wanted)} payloads")
        if entry.product == "json":
            outputs = from_json(workload, outputs, wanted)
        elif entry.product == "text":
            outputs = from_text(workload, outputs)
        if entry.product in ("binary", "text"):
            parse, pairs = workload.message_class.FromString, zip(outputs, wanted, strict=True)
            outputs = [output if output == right else canonical(parse(output)) for output, right in pairs]
        for index, (output, right) in enumerate(zip(outputs, wanted, strict=True)):
            if output != right:
                raise ValueError(f"payload {index} differs from what Google's runtime gives")
    except (ValueError, DecodeError, json_format.ParseError) as error:
        raise BenchError(f"{place}: {error}") from error
