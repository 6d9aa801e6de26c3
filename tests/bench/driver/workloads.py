"""Reads corpus folders, and prepares the files that workers take as input. Google's runtime writes all of them."""

import json
import re
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from google.protobuf import json_format, text_format
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import DecodeError

from corpus import records, schemas

from .cache import BENCH, REPO, SHARED, BenchError, call, digest, locked, once, tool

# `known` is `binary` without the unknown fields, which JSON and text cannot carry.
Form = Literal["binary", "known", "json", "text"]
FILES = ("schema.proto", "root", "payloads.binpb")


@dataclass(frozen=True)
class Workload:
    """A folder of the cache, holding FILES and schema.binpb."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def root(self) -> str:
        return (self.folder / "root").read_text().strip()

    @cached_property
    def schema_digest(self) -> str:
        return digest(self.name, self.root, self.folder / "schema.proto")

    @cached_property
    def message_class(self) -> Any:
        files = FileDescriptorSet.FromString((self.folder / "schema.binpb").read_bytes())
        return schemas.message_class(files, self.root)

    @property
    def package(self) -> str:
        return str(self.message_class.DESCRIPTOR.file.package)

    @property
    def path_in_package(self) -> list[str]:
        return self.root.removeprefix(f"{self.package}.").split(".")

    def records(self, form: Form) -> list[bytes]:
        return records.split(self.input(form).read_bytes())

    def input(self, form: Form) -> Path:
        if form == "binary":
            return self.folder / "payloads.binpb"
        path = self.folder / f"{form}.records"
        with locked(path):
            if not path.exists():
                partial = path.with_suffix(".partial")
                partial.write_bytes(records.join(self.convert(payload, form) for payload in self.records("binary")))
                partial.rename(path)
        return path

    def convert(self, payload: bytes, form: Form) -> bytes:
        message = self.message_class.FromString(payload)
        message.DiscardUnknownFields()
        if form == "json":
            return json.dumps(json_format.MessageToDict(message), ensure_ascii=False, separators=(",", ":")).encode()
        if form == "text":
            return text_format.MessageToString(message, as_utf8=True).encode()
        return bytes(message.SerializeToString(deterministic=True))


def load(source: Path) -> Workload:
    """Copies a workload's folder into the cache, compiling its schema and checking its payloads on the way."""
    if missing := [name for name in FILES if not (source / name).is_file()]:
        raise BenchError(f"{source} has no {' or '.join(missing)}")
    if not re.fullmatch(r"[\w-]+", source.name, re.ASCII):
        raise BenchError(f"{source}: a workload's name has only letters, digits, '_' and '-'")

    def stage(folder: Path) -> None:
        for name in FILES:
            shutil.copyfile(source / name, folder / name)
        workload = Workload(folder)
        try:
            files = schemas.compile_protos([folder], ["schema.proto"])
            if len(files.file) != 1 or not files.file[0].package:
                raise ValueError("schema.proto must name a package and import nothing")
            (folder / "schema.binpb").write_bytes(files.SerializeToString())
            payloads = workload.records("binary")
            if not any(payloads):
                raise ValueError("payloads.binpb holds no data")
            for payload in payloads:
                workload.message_class.FromString(payload)
        except (ValueError, KeyError, DecodeError) as error:
            raise BenchError(f"{source}: {error}") from error

    return Workload(once(SHARED / "inputs" / digest(*(source / name for name in FILES)) / source.name, stage))


def load_corpora(corpora: Iterable[Path]) -> list[Workload]:
    """The workloads of these folders. Of two with one name, the first is taken."""
    found: dict[str, Path] = {}
    for corpus in corpora:
        folders = sorted({path.parent for name in FILES for path in corpus.glob(f"*/{name}")})
        if not folders:
            raise BenchError(f"{corpus} has no workloads: each is a folder holding {', '.join(FILES)}")
        for folder in folders:
            found.setdefault(folder.name, folder)
    return [load(folder) for folder in found.values()]


def public_corpus() -> Path:
    def make(folder: Path) -> None:
        packages = [tool("need_npm", name) for name in ("google-proto-files@5.0.3", "@mapbox/mvt-fixtures@4.0.0")]
        call(sys.executable, "-m", "corpus", *packages, folder)

    return once(SHARED / "corpus" / digest(BENCH / "corpus", REPO / "tests/requirements.txt"), make)
