"""Descriptors: ours of the derived types equal Google's, and a pool reads a set as Google's runtime does."""

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from harness import check, expect_equal
from harness.facts import expect_same, facts
from harness.peer import Peer
from harness.samples import SAMPLES, compile_sample
from harness.schemas import DOCUMENTED, compile_protos, documented_types, official_files, well_known_types


def derived(peer: Peer, name: str) -> FileDescriptorSet:
    """The set that Rust makes for one derived type."""
    return FileDescriptorSet.FromString(peer.ask("descriptor_set", name))


def outside_google_protobuf(names: set[str]) -> set[str]:
    return {name for name in names if not name.startswith("google.protobuf.")}


with Peer("export") as peer:
    official = facts(official_files())
    for kind in {kind.full_name: kind for kind in documented_types() + well_known_types()}.values():
        with check(f"{kind.full_name} and all that it reaches are as Google declares them"):
            ours = facts(derived(peer, kind.full_name))
            # A message that is not reached, and only encloses one that is, is exported without its fields.
            scopes = {name for name in ours if kind.full_name.startswith(f"{name}.")}
            expect_same(ours, official, ours.keys() - scopes | {kind.full_name})

    with check("Google's types are in Google's files, with the options that find its generated code"):
        options = {file.name: file.options for file in official_files().file}
        for name in ("google.rpc.Status", *(name for name in DOCUMENTED if name.startswith("google."))):
            for file in derived(peer, name).file:
                for option in ("go_package", "java_package", "java_outer_classname", "csharp_namespace"):
                    expect_equal(getattr(file.options, option), getattr(options[file.name], option), file.name)

    with check("descriptor.proto is complete"):
        ours = facts(derived(peer, "descriptor"))
        theirs = facts(compile_protos([], ["google/protobuf/descriptor.proto"]))
        expect_same(ours, theirs, ours.keys() | theirs.keys())

    with check("the well-known types fill their official files"):
        originals = {file.name: file for file in official_files().file}
        files = {f.name: f for kind in well_known_types() for f in derived(peer, kind.full_name).file}
        files |= {file.name: file for file in derived(peer, "descriptor").file}
        expect_equal(len(files), 11, "the number of files")
        for name, file in files.items():
            mine, original = (
                (
                    (f.syntax, sorted(f.dependency), {m.name for m in f.message_type} | {e.name for e in f.enum_type}),
                    (f.options.java_package, f.options.java_outer_classname, f.options.java_multiple_files),
                    (f.options.go_package, f.options.csharp_namespace, f.options.objc_class_prefix),
                )
                for f in (file, originals[name])
            )
            expect_equal(mine, original, name)

    for title in SAMPLES:
        with check(f"a pool reads {title} as Google's runtime does, in any order of files"):
            given = compile_sample(title)
            theirs = facts(given)
            given.file.reverse()
            ours = facts(FileDescriptorSet.FromString(peer.ask("descriptor_set", "loaded", given.SerializeToString())))
            expect_same(ours, theirs, outside_google_protobuf(ours.keys() | theirs.keys()))
