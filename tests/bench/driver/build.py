"""Generates the workloads' types and builds the workers.

A peer's executable is kept under a digest of its sources, so only a change to those builds it again. tagwire's types
are generated again only when the importer changes, and its workers hold only the workloads that were asked for.
"""

import re
import shlex
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cache import BENCH, REPO, SHARED, TARGET, call, digest, is_made, locked, once, say, tool
from .workloads import Workload, load_corpora

PEERS = BENCH / "peers"
RECORDS = BENCH / "records"
# Cargo's profile and the changes to it. They are given here, once, so that they cannot differ between workspaces.
PROFILES = {
    "lto": ["inherits='release'", "lto='thin'", "codegen-units=1"],
    "default": ["inherits='release'"],
    "unoptimised": ["inherits='dev'", "debug=false"],
    "debug": ["inherits='dev'", "debug=true"],
}


@dataclass(frozen=True)
class Program:
    """A worker's executable: its name, the variant of generated types that it includes, and its cargo features."""

    library: str
    name: str
    variant: str | None = None
    features: str = ""


def cargo(
    verb: str,
    ours: bool,
    profile: str,
    *arguments: str,
    target: Path | None = None,
    types: str = "",
    peers: Path = PEERS,
) -> Path:
    """Runs cargo on tagwire's workspace or that of the `peers`, and gives the folder of its executables."""
    target = target or (TARGET if ours else SHARED / "cargo")
    manifest = (BENCH if ours else peers) / "Cargo.toml"
    flags = [f"--config=profile.bench-{profile}.{setting}" for setting in PROFILES[profile]]
    flags += [f"--profile=bench-{profile}", f"--manifest-path={manifest}", f"--target-dir={target}"]
    call("cargo", verb, "--quiet", *flags, *arguments, BENCH_TYPES=types)
    return target / f"bench-{profile}"


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def root_path(workload: Workload, variant: str) -> str:
    """The Rust path of the workload's message. buffa keeps a message's name; the others write it in CamelCase."""
    *parents, name = workload.path_in_package
    if not variant.startswith("buffa"):
        name = snake_case(name).title().replace("_", "")
    return "::".join([*(f"r#{snake_case(part)}" for part in [*workload.package.split("."), *parents]), name])


class Builder:
    """Builds in one profile. Each of tagwire's workers also gets `shared_features`, so that one build serves them all."""

    def __init__(self, profile: str, shared_features: str = "") -> None:
        self.profile, self.shared_features = profile, shared_features

    def ours(self, verb: str, name: str, features: str, profile: str, *more: str, types: str = "") -> Path:
        chosen = f"--features={features},{self.shared_features}"
        arguments = ["--package=tagwire-bench", f"--bin={name}", chosen, *more]
        return cargo(verb, True, profile, *arguments, types=types) / name

    def peers(self, package: str, name: str, features: str, profile: str, out: Path, types: str = "") -> None:
        # Cargo goes by modification times, which say nothing when checkouts share a target folder.
        with locked(SHARED / "cargo"):
            cargo("clean", False, profile, f"--package={package}", "--package=bench-harness")
            arguments = ["--locked", f"--package={package}", f"--bin={name}", f"--features={features}"]
            shutil.copy(cargo("build", False, profile, *arguments, types=types) / name, out)

    def generated(self, variant: str, workload: Workload) -> Path:
        """The file of the workload's types."""
        if variant.startswith("tagwire"):
            home = TARGET
            importer = [*(REPO / "runtime/src/schema").glob("import*"), REPO / "macros/src/names.rs"]
            key = digest(BENCH / "workers/src/bin/generate.rs", *sorted(importer))

            def make_generator(folder: Path) -> None:
                shutil.copy(self.ours("build", "generate", "tagwire/import", "unoptimised"), folder / "generate")
        else:
            home, key = SHARED, digest(PEERS / "generate", PEERS / "Cargo.lock")

            def make_generator(folder: Path) -> None:
                self.peers("peer-generate", "peer-generate", "", "unoptimised", folder / "generate")

        generator = once(home / "types" / key / "generator", make_generator) / "generate"
        folder = home / "types" / key / variant / workload.schema_digest
        return once(folder, lambda out: call(generator, variant, workload.folder, out)) / "types.rs"

    def types(self, variant: str | None, workloads: Sequence[Workload]) -> str:
        """The file that a worker includes: a module for each workload, and `with_root!` to choose one at run time."""
        if variant is None:
            return ""
        lifetime = "<'a>" if variant == "tagwire_borrowed" else ""
        modules, arms = [], []
        for index, workload in enumerate(workloads):
            path = str(self.generated(variant, workload)).replace("\\", "\\\\").replace('"', '\\"')
            modules.append(
                f'#[allow(warnings, clippy::all)] pub mod workload_{index} {{ include!("{path}"); '
                f"pub type Root{lifetime} = {root_path(workload, variant)}{lifetime}; }}\n"
            )
            arms.append(f'"{workload.name}" => {{ #[allow(unused)] use $crate::workload_{index}::Root; $body }}\n')
        text = (
            f"{''.join(modules)}#[macro_export] macro_rules! with_root {{ ($name:expr, $body:expr) => {{ match $name {{"
            f'\n{"".join(arms)}other => panic!("this worker was built without the workload {{other}}") }} }} }}\n'
        )
        folder = (TARGET if variant.startswith("tagwire") else SHARED) / "types/lists" / digest(text)
        return str(once(folder, lambda out: (out / "list.rs").write_text(text)) / "list.rs")

    def record_workloads(self) -> list[Workload]:
        """The record workloads as a corpus: tagwire exports their schemas, from which prost's types are generated."""

        def make(folder: Path) -> None:
            say("exporting the record workloads, once")
            call(self.ours("build", "export_records", "tagwire/export", "unoptimised"), folder)

        corpus = once(SHARED / "records" / digest(RECORDS, BENCH / "workers/src/bin/export_records.rs"), make)
        return sorted(load_corpora([corpus]), key=lambda workload: workload.input("binary").stat().st_size)

    def our_worker(self, program: Program, workloads: Sequence[Workload]) -> Path:
        say(f"building tagwire's {program.name} worker")
        types = self.types(program.variant, workloads)
        return self.ours("build", program.name, program.features, self.profile, types=types)

    def build_together(self, programs: Collection[Program], workloads: Sequence[Workload]) -> None:
        """Builds the workers that include the same types side by side. They must need no more than `shared_features`."""
        for variant in {program.variant for program in programs}:
            first, *others = sorted({program.name for program in programs if program.variant == variant})
            say(f"building tagwire's workers: {', '.join([first, *others])}")
            more = [f"--bin={name}" for name in others]
            self.ours("build", first, "", self.profile, *more, types=self.types(variant, workloads))

    def lint(self, program: Program, workloads: Sequence[Workload]) -> None:
        types = self.types(program.variant, workloads)
        self.ours("clippy", program.name, program.features, self.profile, "--", "-Dwarnings", types=types)

    def peer_worker(self, program: Program, workloads: Sequence[Workload], corpus: Sequence[Workload]) -> Path:
        """Any earlier build that has `workloads` serves. A new one has all of `corpus`, so that it serves later."""
        sources = [PEERS / name for name in ("Cargo.toml", "Cargo.lock", "generate", "workers/Cargo.toml")]
        sources += [PEERS / f"workers/src/bin/{program.name}.rs", BENCH / "harness"]
        sources += [RECORDS] * (program.name == "records")
        settings = [call("rustc", "--version"), *PROFILES[self.profile]]
        home = SHARED / "workers" / f"{program.name}-{self.profile}-{digest(*sources, *settings)}"
        if program.variant is None:
            workloads = corpus = []
        for folder in sorted(home.glob("*/")):
            if is_made(folder) and all((folder / workload.schema_digest).exists() for workload in workloads):
                return folder / program.name

        def make(folder: Path) -> None:
            say(f"building the {program.name} worker, once")
            types = self.types(program.variant, corpus)
            self.peers("peer-workers", program.name, program.features, self.profile, folder, types=types)
            for workload in corpus:
                (folder / workload.schema_digest).touch()

        return once(home / digest(*(workload.schema_digest for workload in corpus)), make) / program.name

    def transcode_worker(self) -> Path:
        """prost-reflect and buffa, from binary to JSON. It reads its schema at run time, so one serves every workload."""
        source = PEERS / "transcode"
        key = digest(source, BENCH / "harness", call("rustc", "--version"), *PROFILES[self.profile])

        def make(folder: Path) -> None:
            say("building the transcode worker, once")
            with locked(SHARED / "cargo"):
                cargo("clean", False, self.profile, "--package=transcode", "--package=bench-harness", peers=source)
                shutil.copy(cargo("build", False, self.profile, "--locked", peers=source) / "transcode", folder)

        return once(SHARED / "workers" / f"transcode-{self.profile}-{key}", make) / "transcode"


def cpp_worker(workload: Workload) -> Path:
    """Google's C++ library and upb, for one workload."""
    package, source = "libprotobuf=7.35.1", PEERS / "cpp/worker.cc"
    flags = ["-O2", "-DNDEBUG", "-w"]

    def make(folder: Path) -> None:
        say(f"building the C++ and upb worker for {workload.name}, once")
        prefix = tool("need_conda", package)
        plugin = f"--plugin={prefix}/bin/protoc-gen-upb_minitable"
        outputs = [f"--cpp_out={folder}", f"--upb_minitable_out={folder}"]
        call(prefix / "bin/protoc", plugin, *outputs, f"-I{workload.folder}", "schema.proto")
        common = [*flags, f"-I{folder}", f"-I{prefix}/include"]
        call("gcc", *common, "-c", folder / "schema.upb_minitable.c", "-o", folder / "tables.o")
        root = f"::{workload.package.replace('.', '::')}::{'_'.join(workload.path_in_package)}"
        # upb escapes an underscore that could be mistaken for its mark for a dot.
        table = workload.root.replace("_", "_0").replace(".", "__") + "_msg_init"
        libraries = call("pkg-config", "--cflags", "--libs", "protobuf", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
        link = ["-lupb", "-lutf8_range", *shlex.split(libraries), f"-Wl,-rpath,{prefix}/lib"]
        defines = ["-std=c++17", f"-DROOT={root}", f"-DROOT_TABLE={table}"]
        call("g++", *common, *defines, source, folder / "tables.o", *link, "-o", folder / "cpp")

    return once(SHARED / "workers" / f"cpp-{digest(source, package, *flags)}" / workload.schema_digest, make) / "cpp"
