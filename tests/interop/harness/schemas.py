"""Compile .proto files with Google's protoc, and load the official schemas of the documented types."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from harness import INTEROP

DOCUMENTED = {
    "google.cloud.aiplatform.v1.WorkerPoolSpec": "google/cloud/aiplatform/v1/custom_job.proto",
    "google.cloud.batch.v1alpha.LifecyclePolicy": "google/cloud/batch/v1alpha/task.proto",
    "google.cloud.tpu.v2alpha1.ListQueuedResourcesRequest": "google/cloud/tpu/v2alpha1/cloud_tpu.proto",
    "google.cloud.tpu.v2alpha1.ListQueuedResourcesResponse": "google/cloud/tpu/v2alpha1/cloud_tpu.proto",
    "google.cloud.tpu.v2alpha1.Reservation": "google/cloud/tpu/v2alpha1/cloud_tpu.proto",
    "google.rpc.BadRequest": "google/rpc/error_details.proto",
    "google.rpc.DebugInfo": "google/rpc/error_details.proto",
    "google.rpc.ErrorInfo": "google/rpc/error_details.proto",
    "google.rpc.Help": "google/rpc/error_details.proto",
    "google.rpc.PreconditionFailure": "google/rpc/error_details.proto",
    "google.rpc.QuotaFailure": "google/rpc/error_details.proto",
    "google.rpc.RequestInfo": "google/rpc/error_details.proto",
    "google.rpc.ResourceInfo": "google/rpc/error_details.proto",
    "google.rpc.RetryInfo": "google/rpc/error_details.proto",
    "tensorflow.CleanupAllRequest": "tensorflow.proto",
}
WELL_KNOWN_FILES = [
    f"google/protobuf/{name}.proto"
    for name in "any api duration empty field_mask source_context struct timestamp type wrappers".split()  # noqa: SIM905
]


def protoc(*arguments: str | Path) -> None:
    """Run protoc. Its own google/protobuf files take precedence over any in the folders given with -I."""
    import grpc_tools  # type: ignore[import-untyped]

    built_in = Path(grpc_tools.__file__).parent / "_proto"
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{built_in}", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"protoc failed:\n{result.stderr}")


def compile_protos(includes: Iterable[Path], files: Iterable[str]) -> descriptor_pb2.FileDescriptorSet:
    """The descriptors of `files` and of all that they import."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "set.binpb"
        protoc(*(f"-I{include}" for include in includes), "--include_imports", f"-o{out}", *files)
        return descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes())


def pool_of(files: descriptor_pb2.FileDescriptorSet) -> descriptor_pool.DescriptorPool:
    """A new pool with these files, which must come after their imports."""
    pool = descriptor_pool.DescriptorPool()
    for file in files.file:
        pool.Add(file)
    return pool


def new(kind: Descriptor) -> Message:
    """An empty message of this type."""
    return message_factory.GetMessageClass(kind)()


def reached(roots: Iterable[Descriptor]) -> list[Descriptor]:
    """These messages and all that their fields reach, by name, without map entries."""
    found: dict[str, Descriptor] = {}
    pending = list(roots)
    while pending:
        kind = pending.pop()
        if kind.full_name not in found:
            found[kind.full_name] = kind
            pending += [field.message_type for field in kind.fields if field.message_type]
    return [kind for _, kind in sorted(found.items()) if not kind.GetOptions().map_entry]


@cache
def official_files() -> descriptor_pb2.FileDescriptorSet:
    """Google's own files for the documented and the well-known types."""
    includes = [Path(os.environ["GOOGLEAPIS"]), INTEROP / "protos"]
    return compile_protos(includes, sorted({*DOCUMENTED.values(), *WELL_KNOWN_FILES}))


@cache
def official_pool() -> descriptor_pool.DescriptorPool:
    """`official_files`, loaded."""
    return pool_of(official_files())


def documented_types() -> list[Descriptor]:
    """Every message of tagwire-messages, as Google declares it."""
    return reached(official_pool().FindMessageTypeByName(name) for name in DOCUMENTED)


def well_known_types() -> list[Descriptor]:
    """Every well-known message outside descriptor.proto."""
    files = map(official_pool().FindFileByName, WELL_KNOWN_FILES)
    return reached(kind for file in files for kind in file.message_types_by_name.values())
