"""Compiles .proto files, and prints what one message needs of them as a single file."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorSet,
)

F = FieldDescriptorProto


def protoc(arguments: Sequence[str], stdin: bytes = b"") -> bytes:
    """Runs Google's compiler, and gives its output. Raises ValueError with its complaint."""
    command = [sys.executable, "-m", "grpc_tools.protoc", *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise ValueError(f"protoc: {done.stderr.decode(errors='replace')[:2000]}")
    return done.stdout


def compile_protos(includes: Iterable[Path], files: Iterable[str], source_info: bool = False) -> FileDescriptorSet:
    with tempfile.NamedTemporaryFile() as out:
        flags = [*(f"-I{folder}" for folder in includes), "--include_imports", f"-o{out.name}"]
        protoc([*flags, *["--include_source_info"] * source_info, *files])
        return FileDescriptorSet.FromString(Path(out.name).read_bytes())


def message_class(files: FileDescriptorSet, name: str) -> Any:
    pool = descriptor_pool.DescriptorPool()
    for file in files.file:
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def reached(root: Any) -> set[str]:
    """Full names of the message descriptor `root`, and of every message and enum that it reaches."""
    seen: set[str] = set()
    pending = [root]
    while pending:
        message = pending.pop()
        if message.full_name not in seen:
            seen.add(message.full_name)
            seen.update(field.enum_type.full_name for field in message.fields if field.enum_type)
            pending += [field.message_type for field in message.fields if field.message_type]
    return seen


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class Flattener:
    """Moves the types that `root` reaches into one package: their names, numbers and types, and no prose."""

    def __init__(self, files: FileDescriptorSet, root: Any, package: str) -> None:
        self.files, self.package, self.keep = files, package, reached(root)
        self.syntax = next(file.syntax or "proto2" for file in files.file if file.name == root.file.name)
        self.homes = {
            f".{file.package}.{name}.": file.package
            for file in files.file
            for name in [item.name for item in file.message_type] + [item.name for item in file.enum_type]
        }

    def text(self) -> str:
        lines = [f'syntax = "{self.syntax}";', f"package {self.package};", ""]
        for file in self.files.file:
            lines += self.types(file.message_type, file.enum_type, file.package)
        return "\n".join(lines) + "\n"

    def moved(self, name: str) -> str:
        """The new name, with its leading dot, of a type whose old name has one."""
        home = next(package for top, package in self.homes.items() if f"{name}.".startswith(top))
        return f".{self.package}{name[1 + len(home) :]}"

    def type_of(self, field: FieldDescriptorProto) -> str:
        return self.moved(field.type_name) if field.type_name else F.Type.Name(field.type)[5:].lower()

    def types(self, messages: Iterable[DescriptorProto], enums: Iterable[EnumDescriptorProto], scope: str) -> list[str]:
        lines = []
        for enum in enums:
            if f"{scope}.{enum.name}" in self.keep:
                body = ["option allow_alias = true;"] * enum.options.allow_alias
                body += [f"{value.name} = {value.number};" for value in enum.value]
                lines += [f"enum {enum.name} {{", *indented(body), "}"]
        for message in messages:
            name = f"{scope}.{message.name}"
            if not message.options.map_entry and any(f"{kept}.".startswith(f"{name}.") for kept in self.keep):
                body = self.types(message.nested_type, message.enum_type, name)
                body += self.fields(message, name) if name in self.keep else []
                lines += [f"message {message.name} {{", *indented(body), "}"]
        return lines

    def fields(self, message: DescriptorProto, name: str) -> list[str]:
        entries = {f".{name}.{nested.name}": nested for nested in message.nested_type if nested.options.map_entry}

        def members(oneof: int | None) -> list[str]:
            return [self.field(field, entries) for field in message.field if oneof_of(field) == oneof]

        lines = members(None)
        for index, oneof in enumerate(message.oneof_decl):
            lines += [f"oneof {oneof.name} {{", *indented(members(index)), "}"] if members(index) else []
        return lines

    def field(self, field: FieldDescriptorProto, entries: dict[str, DescriptorProto]) -> str:
        implicit = self.syntax == "proto3" and field.label == F.LABEL_OPTIONAL and not field.proto3_optional
        if entry := entries.get(field.type_name):
            kind = f"map<{self.type_of(entry.field[0])}, {self.type_of(entry.field[1])}>"
        elif implicit or oneof_of(field) is not None:
            kind = self.type_of(field)
        else:
            kind = f"{F.Label.Name(field.label)[6:].lower()} {self.type_of(field)}"
        options = []
        if field.options.HasField("packed"):
            options.append(f"packed = {str(field.options.packed).lower()}")
        if field.HasField("default_value"):
            quote = '"' if field.type in (F.TYPE_STRING, F.TYPE_BYTES) else ""
            options.append(f"default = {quote}{field.default_value}{quote}")
        if field.options.deprecated:
            options.append("deprecated = true")
        return f"{kind} {field.name} = {field.number}" + (f" [{', '.join(options)}]" if options else "") + ";"


def oneof_of(field: FieldDescriptorProto) -> int | None:
    return field.oneof_index if field.HasField("oneof_index") and not field.proto3_optional else None
