"""The last two columns of the text vectors are what Google's C++ code gives."""

from harness import check
from harness.protoc_text import Protoc
from harness.schemas import compile_protos
from harness.vectors import DATA, expect_file

PROTOC = Protoc(compile_protos([DATA], ["vectors2.proto", "vectors3.proto", "extensions.proto", "cases.proto"]))


def refresh(line: str) -> str:
    if not line or line.startswith("#"):
        return line
    type_name, source = (column.strip() for column in line.split("|")[:2])
    data = PROTOC.encode(type_name, source.replace("␤", "\n"))
    if data is None:
        return f"{type_name} | {source} | error |"
    printed = " ".join(part.strip() for part in PROTOC.decode(type_name, data).splitlines())
    return f"{type_name} | {source} | {data.hex()} | {printed}".rstrip()


with check("text_vectors.txt"):
    lines = (DATA / "text_vectors.txt").read_text("utf-8").splitlines()
    expect_file("text_vectors.txt", [refresh(line) for line in lines])
