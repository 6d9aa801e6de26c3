"""Lint, compile and run the importer's output, against the tagwire that this workspace has already built."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import INTEROP, TARGET, Mismatch

# For each derive, the method of `Schema` that takes such a type, and how to get its descriptor.
ADDITIONS = {
    "Message": ("message", "<{} as tagwire::Message>::descriptor()"),
    "Enumeration": ("enumeration", "<{} as tagwire::reflect::DescribedEnum>::descriptor()"),
    "Extension": ("extension", "tagwire::reflect::ExtensionDescriptor::of::<{}>()"),
}


def run(*command: str | Path) -> bytes:
    """The command's output. Raises `Mismatch`, with the start of what it said, if it fails."""
    result = subprocess.run(command, cwd=INTEROP, capture_output=True, check=False)
    if result.returncode != 0:
        raise Mismatch(f"{command[0]} failed:\n{(result.stderr or result.stdout).decode()[:6000]}")
    return result.stdout


def declared_types(source: Path) -> list[tuple[str, str]]:
    """The derive and the path of each message, enum and extension in the importer's output."""
    found = []
    modules: list[str] = []
    derive = ""
    for line in source.read_text().splitlines():
        if match := re.match(r" *#\[derive\([\w:]*?(\w+),", line):
            derive = match[1]
        elif match := re.match(r"( *)pub (mod|struct|enum) ([\w#]+)", line):
            modules[len(match[1]) // 4 :] = [match[3]]
            if match[2] != "mod" and derive in ADDITIONS:
                found.append((derive, "::".join(modules)))
    return found


@dataclass
class Toolchain:
    """The `tagwire` command, and the library to compile its output against."""

    importer: Path
    library: Path

    @staticmethod
    def build() -> "Toolchain":
        """Build both, with the features that this workspace asks of tagwire."""
        output = run("cargo", "build", "--target-dir", TARGET, "--package", "tagwire", "--message-format=json")
        records = [json.loads(line) for line in output.splitlines()]
        built = {
            record["target"]["kind"][0]: Path(record["filenames"][0])
            for record in records
            if record["reason"] == "compiler-artifact" and record["target"]["name"] == "tagwire"
        }
        return Toolchain(built["bin"], built["lib"])

    def compile(self, program: str, root: Path, *flags: str | Path) -> bytes:
        """Run rustc or one of its kin on the crate at `root`."""
        libraries = ["--extern", f"tagwire={self.library}", "-L", f"dependency={TARGET / 'debug' / 'deps'}"]
        return run(program, "--edition=2024", "-Dwarnings", *libraries, root, *flags)

    def compile_library(self, source: Path) -> Path:
        """Build `source` as the crate `imported`, and give its root. Raises if clippy has anything to say."""
        root = source.with_name("library.rs")
        root.write_text(f'//! Imported.\n#![warn(missing_docs)]\nextern crate alloc;\ninclude!("{source.name}");\n')
        self.compile("clippy-driver", root, "--crate-type=lib", "--crate-name=imported", "--out-dir", root.parent)
        return root

    def document(self, root: Path) -> None:
        """Raise if rustdoc has anything to say of the library, or finds a doctest in it."""
        self.compile("rustdoc", root, "--out-dir", root.parent)
        doctests = self.compile("rustdoc", root, "--test", "--test-args=--list").decode()
        if ": test" in doctests:
            raise Mismatch(f"comments became doctests:\n{doctests}")

    def export(self, root: Path, types: list[tuple[str, str]]) -> bytes:
        """The descriptor set that these types of the library export."""
        lines = ["#![allow(deprecated)]", "fn main() {", "let mut schema = tagwire::schema::Schema::new();"]
        for derive, (method, descriptor) in ADDITIONS.items():
            if listed := ",\n".join(descriptor.format(f"imported::{path}") for kind, path in types if kind == derive):
                lines.append(f"for descriptor in [{listed}] {{ schema = schema.{method}(descriptor); }}")
        lines.append("let bytes = tagwire::Message::encode_to_vec(&schema.to_descriptor_set().unwrap());")
        lines += ["std::io::Write::write_all(&mut std::io::stdout(), &bytes).unwrap();", "}"]
        program = root.with_name("exporter.rs")
        program.write_text("\n".join(lines))
        library = root.with_name("libimported.rlib")
        self.compile("rustc", program, "--extern", f"imported={library}", "-o", program.with_suffix(""))
        return run(program.with_suffix(""))
