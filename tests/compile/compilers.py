"""Runs protoc and `tagwire compile` with the same arguments, and says how their results differ."""

import difflib
import hashlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf import descriptor_pb2, text_format

PROTOC = os.environ["PROTOC"]
TAGWIRE = os.environ["TAGWIRE"]
FIXTURES = Path(__file__).resolve().parents[1] / "fixtures/import/compiler"
CACHE = Path(os.environ["TAGWIRE_TOOLS"]) / "protoc-output"


@dataclass(frozen=True)
class Result:
    """An encoded descriptor set, or none and an error."""

    output: bytes | None
    error: str = ""


def run(command: Sequence[str], arguments: Sequence[str]) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "set.binpb"
        done = subprocess.run([*command, *arguments, "-o", out], capture_output=True, timeout=600, check=False)
        if done.returncode == 0:
            return Result(out.read_bytes())
        return Result(None, f"exit {done.returncode}: {done.stderr.decode(errors='replace')[:600]}")


def protoc(arguments: Sequence[str]) -> Result:
    return run([PROTOC], arguments)


def protoc_once(arguments: Sequence[str]) -> Result:
    """For pinned files, whose descriptors cannot change."""
    kept = CACHE / hashlib.sha256("\0".join([PROTOC, *arguments]).encode()).hexdigest()
    if not kept.exists():
        result = protoc(arguments)
        if result.output is None:
            return result
        CACHE.mkdir(exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_bytes(result.output)
        draft.replace(kept)
    return Result(kept.read_bytes())


def tagwire(arguments: Sequence[str]) -> Result:
    return run([TAGWIRE, "compile"], arguments)


def difference(theirs: Result, ours: Result) -> str | None:
    """Nothing if both refuse, or if both write the same bytes."""
    if ours.output is None and not ours.error.startswith("exit 1: error: "):
        return f"tagwire crashed: {ours.error}"
    if theirs.output is None:
        return None if ours.output is None else f"only protoc refuses: {theirs.error}"
    if ours.output is None:
        return f"only tagwire refuses: {ours.error}"
    if theirs.output == ours.output:
        return None
    left, right = (descriptor_pb2.FileDescriptorSet.FromString(output).file for output in (theirs.output, ours.output))
    for first, second in zip(left, right, strict=False):
        if first.SerializeToString() != second.SerializeToString():
            old, new = (text_format.MessageToString(file, print_unknown_fields=True) for file in (first, second))
            lines = difflib.unified_diff(old.splitlines(), new.splitlines(), "protoc", "tagwire", lineterm="")
            return "\n".join([first.name, *list(lines)[:40]])
    return "the sets have different files, or the same in another encoding"
