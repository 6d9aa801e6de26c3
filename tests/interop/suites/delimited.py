"""Streams of length-delimited messages, in the framing that Google's Python shares with Java's writeDelimitedTo."""

import io
import subprocess

from google.protobuf import proto
from harness import build, check, expect_equal, seeded
from harness.filler import random_message
from harness.schemas import official_pool

with check("Rust reads Python's stream, and Python reads Rust's"):
    rng, kind = seeded("delimited"), official_pool().FindMessageTypeByName("google.cloud.aiplatform.v1.WorkerPoolSpec")
    sent, stream = [random_message(rng, kind) for _ in range(1000)], io.BytesIO()
    for message in sent:
        proto.serialize_length_prefixed(message, stream)
    stream = io.BytesIO(subprocess.check_output([build("delimited")], input=stream.getvalue(), timeout=60))
    received = [proto.parse_length_prefixed(type(message), stream) for message in sent]
    expect_equal((received, stream.read()), (sent, b""), "the messages, and what follows them")
