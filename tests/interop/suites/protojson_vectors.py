"""The JSON vectors are what Google's pure Python runtime gives, which orders map entries as C++ and tagwire do."""

import os

# The runtime reads this as it is first imported.
os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"

import json

from google.protobuf import json_format
from harness import check
from harness.schemas import compile_protos, new, pool_of
from harness.vectors import DATA, expect_file, vector_type

CASES = pool_of(compile_protos([DATA], ["cases.proto"]))


def completed(line: str) -> str:
    """The line with Google's outcome after its type and input."""
    if not line or line.startswith("#"):
        return line
    name, text = line.split(" | ")[:2]
    message = new(CASES.FindMessageTypeByName("cases.Known") if name == "Known" else vector_type(name))
    try:
        json_format.Parse(text, message, descriptor_pool=CASES)
    except json_format.ParseError:
        return f"{name} | {text} | error"
    data = message.SerializeToString(deterministic=True)
    printed = json_format.MessageToDict(type(message).FromString(data), descriptor_pool=CASES)
    return f"{name} | {text} | {data.hex()} | {json.dumps(printed, ensure_ascii=False, separators=(',', ':'))}"


with check("vectors_json.txt"):
    lines = (DATA / "vectors_json.txt").read_text(encoding="utf-8").splitlines()
    expect_file("vectors_json.txt", [completed(line) for line in lines])
