"""Google's C++ parser and printer of the text format, through `protoc --encode` and `protoc --decode`."""

import os
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc  # type: ignore[import-untyped]


class Protoc:
    """protoc with one set of schemas."""

    def __init__(self, files: FileDescriptorSet) -> None:
        self.folder = tempfile.TemporaryDirectory()
        path = Path(self.folder.name) / "set.binpb"
        path.write_bytes(files.SerializeToString())
        self.arguments = [f"--descriptor_set_in={path}", *(file.name for file in files.file)]

    def run(self, options: list[str], data: bytes) -> bytes | None:
        """What protoc writes for `data`, or None if it refuses that or finds a required field missing."""
        streams = [Path(self.folder.name) / name for name in ("in", "out", "err")]
        streams[0].write_bytes(data)
        # A fork is a hundred times as quick as a new Python.
        if (child := os.fork()) == 0:
            for number, path in enumerate(streams):
                os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC if number else os.O_RDONLY), number)
            os._exit(protoc.main(["protoc", *options, *self.arguments]))
        failed = os.waitpid(child, 0)[1] != 0 or b"missing required fields" in streams[2].read_bytes()
        return None if failed else streams[1].read_bytes()

    def encode(self, type_name: str, text: str) -> bytes | None:
        """The bytes of the message in `text`."""
        return self.run([f"--encode={type_name}", "--deterministic_output"], text.encode())

    def decode(self, type_name: str, data: bytes) -> str:
        """The text of the message in `data`."""
        text = self.run([f"--decode={type_name}"], data)
        if text is None:
            raise RuntimeError(f"protoc does not decode {data.hex()} as {type_name}")
        return text.decode()
