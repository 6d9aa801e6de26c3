"""`tagwire import` on googleapis and on our own awkward schemas.

The output must pass clippy and rustdoc without a warning, and the types in it must export the schema that protoc
compiles from the same files. By default this takes a few packages. With FULL=1 it imports every file of googleapis,
and compiles aiplatform v1, compute v1 and a seeded sample of the other packages.
"""

import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from google.protobuf import descriptor_pb2
from harness import ROOT, Mismatch, check, seeded
from harness.facts import expect_same, facts, options_of
from harness.imported import Toolchain, declared_types, run
from harness.schemas import compile_protos

GOOGLEAPIS = Path(os.environ["GOOGLEAPIS"])
OURS = ROOT / "tests" / "fixtures" / "import" / "protos"
SMALL = ["google/api/expr/v1alpha1", "google/rpc", "google/type", "google/longrunning"]
LARGE = ["google/cloud/aiplatform/v1", "google/cloud/compute/v1"]
SAMPLE_SIZE = 16


def googleapis_folders() -> dict[str, list[str]]:
    """The files of each folder, outside google/protobuf."""
    folders = defaultdict(list)
    for path in sorted(GOOGLEAPIS.rglob("*.proto")):
        name = path.relative_to(GOOGLEAPIS)
        if not name.is_relative_to("google/protobuf"):
            folders[name.parent.as_posix()].append(name.as_posix())
    return folders


def check_output(
    tools: Toolchain, include: Path, files: list[str], *flags: str, as_set: bool = False, docs: bool = True
) -> None:
    """Import `files`, lint the output, and compare its exported schema with protoc's."""
    official = compile_protos([include], files)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs: list[str | Path] = ["-I", include, *files]
        if as_set:
            (folder / "set.binpb").write_bytes(official.SerializeToString())
            inputs = ["--descriptor-set", folder / "set.binpb", *files]
        source = folder / "imported.rs"
        run(tools.importer, "import", *inputs, *flags, "--out", source)
        library = tools.compile_library(source)
        if docs:
            tools.document(library)
        written = descriptor_pb2.FileDescriptorSet.FromString(tools.export(library, declared_types(source)))
    exported, options = facts(written), options_of(written)
    expect_same(options, options_of(official), options)
    for file in official.file:
        del file.service[:]
    # The built-in files may be of another version than protoc's.
    reached = {name for name in exported if not name.startswith("google.protobuf.")}
    expect_same(exported, facts(official), reached | facts(official, only=files).keys())


def check_all_import(tools: Toolchain, folders: Iterable[list[str]]) -> None:
    """Import each folder, owned and borrowed, and report every failure."""
    failures = []
    for files in folders:
        for flags in [], ["--borrowed"]:
            command: list[str | Path] = [tools.importer, "import", "-I", GOOGLEAPIS, *files, *flags]
            result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
            if result.returncode != 0:
                failures.append(result.stderr)
    if failures:
        raise Mismatch("".join(failures))


def main() -> None:
    tools = Toolchain.build()
    folders = googleapis_folders()
    editions = ["editions.proto", "editions_2024.proto"]
    ours = sorted({path.relative_to(OURS).as_posix() for path in OURS.rglob("*.proto")} - {*editions})
    for flags in ["--registry"], ["--borrowed", "--registry"], ["--shared", "--serde", "--no-std", "--no-builders"]:
        with check(f"our schemas, with {' '.join(flags)}"):
            check_output(tools, OURS, ours, *flags)
    with check("editions"):
        check_output(tools, OURS, editions)
    with check("editions, through a descriptor set"):
        check_output(tools, OURS, editions, as_set=True)
    with check(", ".join(SMALL)):
        check_output(tools, GOOGLEAPIS, [file for folder in SMALL for file in folders[folder]])

    if os.environ.get("FULL") == "1":
        with check(f"all {sum(map(len, folders.values()))} files of googleapis import, in {len(folders)} folders"):
            check_all_import(tools, folders.values())
        for folder in LARGE:
            with check(folder):
                # rustdoc takes many minutes to write their thousands of pages.
                check_output(tools, GOOGLEAPIS, folders[folder], docs=False)
        for index, folder in enumerate(seeded("importer").sample(sorted(folders.keys() - {*LARGE}), SAMPLE_SIZE)):
            flags = ["--borrowed"] if index % 2 else []
            with check(" ".join([folder, *flags])):
                check_output(tools, GOOGLEAPIS, folders[folder], *flags)


main()
