"""The last column of the named vectors is what upb gives."""

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from harness import check
from harness.schemas import new
from harness.vectors import DATA, expect_file, vector_type


def outcome(type_name: str, source: str) -> str:
    """What the runtime writes after reading `source`, in hex, or "error"."""
    message = new(vector_type(type_name))
    if source.startswith("{"):
        text_format.Parse(source[1:-1], message)
    else:
        try:
            message.ParseFromString(bytes.fromhex(source))
        except DecodeError:
            return "error"
    # Python leaves this check to the caller; in C++ and Java it is part of parsing.
    return message.SerializeToString().hex() if message.IsInitialized() else "error"


def refresh(line: str) -> str:
    if not line or line.startswith("#"):
        return line
    name, type_name, source = (column.strip() for column in line.split("|")[:3])
    return f"{name} | {type_name} | {source} | {outcome(type_name, source)}".rstrip()


with check("vectors.txt"):
    expect_file("vectors.txt", [refresh(line) for line in (DATA / "vectors.txt").read_text("utf-8").splitlines()])
