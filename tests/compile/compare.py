"""Checks that `tagwire compile` accepts what protoc accepts, and writes the same bytes. Start it with ./run."""

import os
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from compilers import FIXTURES, PROTOC, Result, difference, protoc, protoc_once, tagwire
from google.protobuf import descriptor_pb2
from mutate import mutate
from trees import TREES, Tree

FULL = sys.argv[1:] == ["--full"]
SEED = int(os.environ.get("SEED", "1"))
MUTANTS = int(os.environ.get("MUTANTS", "10000" if FULL else "400"))
SAMPLES = sorted(path.name for path in FIXTURES.glob("*.proto"))

# What was checked, and each difference that was found.
Outcome = tuple[str, list[str]]


def check_tree(tree: Tree) -> Outcome:
    files = tree.files()
    if not FULL:
        files = sorted(random.Random(SEED).sample(files, min(len(files), 200 if tree.is_consistent else 12)))
    faults, accepted = [], 0
    for batch in [files] if tree.is_consistent else [[file] for file in files]:
        arguments = [*tree.flags(), "--include_source_info", *batch]
        theirs = protoc_once(arguments)
        accepted += 0 if theirs.output is None else len(batch)
        if fault := difference(theirs, tagwire(arguments)):
            faults.append(f"{batch[0]}: {fault}")
    if accepted == 0:
        faults.append("protoc accepts none of the files")
    return f"{tree.name}: {len(files)} files, of which protoc accepts {accepted}", faults


def normalized(result: Result) -> Result:
    """Leaves out what docs/command.md says differs in the built-in files.

    That is the wording of the advice on a deprecated or removed option and, in descriptor.proto, the order of the types
    and how adjacent ranges of numbers are divided.
    """
    if result.output is None:
        return result
    files = descriptor_pb2.FileDescriptorSet.FromString(result.output)
    (file,) = files.file
    for field in (field for message in file.message_type for field in message.field):
        for name in ("deprecation_warning", "removal_error"):
            if getattr(field.options.feature_support, name):
                setattr(field.options.feature_support, name, "advice")
    if file.name == "google/protobuf/descriptor.proto":
        file.message_type.sort(key=lambda message: message.name)
        for message in (each for outer in file.message_type for each in (outer, *outer.nested_type)):
            message.enum_type.sort(key=lambda enum: enum.name)
            for ranges in (message.extension_range, message.reserved_range):
                ranges.sort(key=lambda each: each.start)
                for index in reversed(range(1, len(ranges))):
                    if ranges[index - 1].end == ranges[index].start:
                        ranges[index - 1].end = ranges[index].end
                        del ranges[index]
    return Result(files.SerializeToString())


def check_built_in_files() -> Outcome:
    root = Path(PROTOC).parents[1] / "include"
    names = sorted(str(path.relative_to(root)) for path in (root / "google/protobuf").rglob("*.proto"))
    with tempfile.TemporaryDirectory() as empty:
        pairs = [(protoc([f"-I{root}", name]), tagwire([f"-I{empty}", name])) for name in names]
    faults = [difference(normalized(theirs), normalized(ours)) for theirs, ours in pairs]
    return f"{len(names)} built-in files", [fault for fault in faults if fault]


def check_reference() -> Outcome:
    kept, output = FIXTURES / "protoc.binpb", protoc([f"-I{FIXTURES}", "--include_source_info", *SAMPLES])
    if output.output and os.environ.get("TAGWIRE_UPDATE"):
        kept.write_bytes(output.output)
    is_current = output.output == kept.read_bytes()
    return "protoc.binpb is protoc's", [] if is_current else [f"run again with TAGWIRE_UPDATE=1 {output.error}"]


def compile_both(name: str, text: str) -> tuple[Result, Result]:
    """Compiles `text` as the file `name`, beside the samples."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / name).write_bytes(text.encode())
        arguments = [f"-I{folder}", f"-I{FIXTURES}", "--include_source_info", name]
        return protoc(arguments), tagwire(arguments)


def check_cases() -> Outcome:
    lines = [line for line in (FIXTURES / "cases.txt").read_text().splitlines() if not line.startswith("#")]
    faults = []
    for line in lines:
        verdict, _, rest = line.partition(" | ")
        dialect, _, body = rest.partition(" ")
        theirs, ours = compile_both(
            "case.proto", f"{'syntax' if 'proto' in dialect else 'edition'} = '{dialect}';\n{body}"
        )
        if (theirs.output is not None) != (verdict == "ok"):
            faults.append(f"{line}: protoc disagrees: {theirs.error}")
        elif fault := difference(theirs, ours):
            faults.append(f"{line}: {fault}")
    return f"{len(lines)} cases", faults


def check_mutants() -> Outcome:
    faults, accepted, not_utf8 = [], 0, 0
    for index in range(MUTANTS):
        rng = random.Random(f"{SEED} {index}")
        name = rng.choice(SAMPLES)
        original = text = (FIXTURES / name).read_text()
        for _ in range(rng.choice([1, 1, 1, 2])):
            text = mutate(text, rng)
        theirs, ours = compile_both(name, text)
        accepted += theirs.output is not None
        # docs/command.md states this difference: a descriptor's own strings must be UTF-8.
        if theirs.output is not None and "UTF-8" in ours.error:
            not_utf8 += 1
        elif fault := difference(theirs, ours):
            changed = [line for line in text.splitlines() if line not in original.splitlines()]
            faults.append(f"mutant {index} of {name}, with {changed}: {fault}")
    return (
        f"{MUTANTS} mutated files, of which protoc accepts {accepted} ({not_utf8} with a string that is not UTF-8)",
        faults,
    )


def outcomes() -> Iterator[Outcome]:
    yield check_reference()
    yield check_cases()
    yield check_built_in_files()
    yield from map(check_tree, TREES)
    yield check_mutants()


def report(results: Iterable[Outcome]) -> int:
    passed = failed = 0
    for title, faults in results:
        print(f"FAIL {title}: {len(faults)} differ" if faults else f"ok {title}", *faults[:20], sep="\n")
        passed, failed = passed + (not faults), failed + bool(faults)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(report(outcomes()))
