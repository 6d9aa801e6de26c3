"""Export: protoc compiles our .proto files, to the same thing as our descriptor set, and Python that it generates from
them exchanges messages with the Rust structs. Options survive, and the generators for other languages and buf accept
the result."""

import importlib.util
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from harness import INTEROP, check, expect_equal, seeded
from harness.facts import expect_same, facts, options_of
from harness.filler import random_message
from harness.peer import Peer
from harness.samples import SAMPLES, compile_sample
from harness.schemas import DOCUMENTED, compile_protos, new, protoc

# Each root in src/bin/export/awkward.rs, and the files that it should give, with their syntax.
AWKWARD = {
    "plain.v1.Everything": {"plain/v1.proto": "proto3"},
    "legacy.Record": {"legacy.proto": ""},
    "mixed.Both": {"mixed.proto": "editions", "legacy.proto": "", "plain/v1.proto": "proto3"},
    "generic.Pages": {"generic.proto": "proto3", "plain/v1.proto": "proto3"},
    "north.Top": {"north.proto": "proto3", "north_2.proto": "proto3", "south.proto": "proto3"},
    "message.names.Hostile": {"message/names.proto": "editions", "names.proto": "proto3", "schema.proto": "proto3"},
}


def export(peer: Peer, folder: Path, name: str, *inputs: bytes) -> dict[str, str]:
    """Export into `folder`, check that protoc reads the text as our own set, and give each file's syntax."""
    peer.ask("write", name, bytes(folder), *inputs)
    paths = [str(path.relative_to(folder)) for path in folder.rglob("*.proto")]
    compiled = compile_protos([folder], paths)
    theirs, ours = facts(compiled), facts(FileDescriptorSet.FromString(peer.ask("descriptor_set", name, *inputs)))
    expect_same(ours, theirs, ours.keys() | theirs.keys())
    return {file.name: file.syntax for file in compiled.file if file.name in paths}


def tool(command: str) -> str:
    """What a function of tests/tools.sh prints."""
    arguments = ["bash", "-c", f'. "$0" && {command}', str(INTEROP.parent / "tools.sh")]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def run(*command: str | Path) -> None:
    """Run a program, and raise with what it said if it fails."""
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")


def check_generators(folder: Path, title: str) -> None:
    """Run protoc's generators and buf on all that was exported into `folder`."""
    paths = [str(path.relative_to(folder)) for path in folder.rglob("*.proto")]
    for language, suffix in {"go": ".pb.go", "csharp": ".cs", "java": ".java", "python": "_pb2.py"}.items():
        with check(f"protoc generates {language} for {title}"), tempfile.TemporaryDirectory() as out:
            run(PROTOBUF / "bin/protoc", f"-I{folder}", f"-I{PROTOBUF}/include", f"--{language}_out={out}", *paths)
            expect_equal(len(list(Path(out).rglob(f"*{suffix}"))) >= len(paths), True, "whether each file has output")
    with check(f"buf builds {title}"):
        run(BUF, "build", folder)


def generate(folder: Path, paths: list[str]) -> None:
    """Generate and load the Python for these files, which come after their imports."""
    protoc(f"-I{folder}", f"--python_out={folder}", *paths)
    sys.path.insert(0, str(folder))
    for stem in (path.removesuffix(".proto") + "_pb2" for path in paths):
        # By path, since an import would also load Google's installed packages of the same names.
        spec = importlib.util.spec_from_file_location(stem.replace("/", "."), folder / f"{stem}.py")
        assert spec and spec.loader
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])


def exchange(peer: Peer, name: str) -> None:
    """Send random messages of a generated class through the Rust type."""
    kind, rng = descriptor_pool.Default().FindMessageTypeByName(name), seeded(name)
    for _ in range(100):
        sent = random_message(rng, kind, 4).SerializeToString(deterministic=True)
        back = peer.ask("recode", name, sent)
        expect_equal(type(new(kind)).FromString(back).SerializeToString(deterministic=True), sent, "what came back")
        expect_equal(len(back), len(sent), f"the length of what came back for {sent.hex()}")


PROTOBUF = Path(tool("need_conda libprotobuf=7.35.1"))
BUF = Path(tool("need_npm @bufbuild/buf-linux-x64@1.76.0"), "bin/buf")
tool("need_debian protoc-gen-go")

with Peer("export") as peer, tempfile.TemporaryDirectory() as scratch:
    for name, expected in AWKWARD.items():
        with check(f"protoc compiles {name}"):
            expect_equal(export(peer, Path(scratch, name), name), expected, "the files and their syntax")
    for name in DOCUMENTED:
        with check(f"protoc compiles {name}"):
            export(peer, Path(scratch, name), name)
    for index, title in enumerate(SAMPLES):
        with check(f"protoc compiles the export of {title}"):
            export(peer, Path(scratch, str(index)), "loaded", compile_sample(title).SerializeToString())

    for title in ("services and custom options", "a large API"):
        folder, original = Path(scratch, str(list(SAMPLES).index(title))), compile_sample(title)
        with check(f"the files and options of {title} come back from the text and from the set"):
            theirs = options_of(original)
            text = compile_protos([folder], [str(path.relative_to(folder)) for path in folder.rglob("*.proto")])
            for files in (text.SerializeToString(), peer.ask("descriptor_set", "loaded", original.SerializeToString())):
                ours = options_of(FileDescriptorSet.FromString(files))
                expect_same(ours, theirs, ours.keys() | theirs.keys())
        check_generators(folder, title)

    folder, committed = Path(scratch, "generators"), Path(scratch, "committed.binpb")
    export(peer, folder, "generators")
    check_generators(folder, "types with paths and options set in Rust")
    with check("protoc and buf read a set with its record of Rust types"):
        committed.write_bytes(peer.ask("descriptor_set", "generators"))
        run(
            PROTOBUF / "bin/protoc",
            f"--descriptor_set_in={committed}",
            f"--python_out={scratch}",
            "plain/v1/plain.proto",
        )
        run(
            BUF,
            "breaking",
            folder,
            "--against",
            committed,
            "--exclude-imports",
            "--config",
            '{"version":"v2","breaking":{"use":["WIRE_JSON"]}}',
        )

    # Generated modules share one pool, so these come from one export of all the types.
    folder = Path(scratch, "all")
    generate(folder, list(export(peer, folder, "all")))
    for name in [*AWKWARD, *DOCUMENTED]:
        with check(f"generated Python exchanges {name} with Rust"):
            exchange(peer, name)

    legacy = importlib.import_module("legacy_pb2")
    with check("generated Python has the defaults of the Rust struct"):
        record = legacy.Record()
        expect_equal((record.least, record.most, record.flag), (-(2**63), 2**64 - 1, True), "integers")
        expect_equal((record.low, record.tiny), (-math.inf, 1e-300), "floats")
        # The float nearest to 7.038531e-26. Reading that text by way of a double gives its neighbour.
        expect_equal(record.rare, 7.038530691851209e-26, "a float that is easily misread")
        expect_equal((math.isnan(record.odd), math.copysign(1, record.zero)), (True, -1), "NaN and -0")
        expect_equal((record.text, record.raw), ('a "b"\\\n\0é☃ */ ??/', b"\0\x017'\"\\\xff"), "text and bytes")
        expect_equal(record.level, legacy.LOW, "the enum")

    with check("generated Python reads each value that Rust set, under its name"):
        record = legacy.Record.FromString(peer.ask("sample", "legacy.Record"))
        expect_equal((record.id, record.level, list(record.loose)), (7, legacy.HIGH, [-1, 2]), "fields")
        expect_equal([line.count for line in record.line], [3], "the group")
        expect_equal(record.Extensions[legacy.bonus], -5, "the extension")
        expect_equal(record.bag.Extensions[legacy.Note.note].text, "hi", "the extension of a MessageSet")
