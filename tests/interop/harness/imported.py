"""Lint, compile and run the importer's output, against the tagwire that this workspace has already built."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import INTEROP, TARGET, Mismatch

SCHEMA_METHODS = {"Message": "message", "Enumeration": "enumeration", "Extension": "extension"}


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
            if match[2] != "mod" and derive in SCHEMA_METHODS:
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
        return run(program, "--edition=2024", *libraries, root, *flags)

    def lint(self, source: Path) -> None:
        """Raise unless clippy and rustdoc have nothing to say of `source`, and it has no doctest."""
        root = source.with_name("library.rs")
        root.write_text(f'//! Imported.\n#![warn(missing_docs)]\nextern crate alloc;\ninclude!("{source.name}");\n')
        flags: list[str | Path] = ["--crate-type=lib", "-Dwarnings", "--out-dir", source.parent]
        self.compile("clippy-driver", root, *flags, "--emit=metadata")
        self.compile("rustdoc", root, *flags)
        doctests = self.compile("rustdoc", root, "--test", "--test-args=--list").decode()
        if ": test" in doctests:
            raise Mismatch(f"comments became doctests:\n{doctests}")

    def export(self, source: Path, types: list[tuple[str, str]]) -> bytes:
        """The descriptor set that these types of `source` export, from a program in which they are private."""
        lines = ["extern crate alloc;", f'mod imported {{ include!("{source.name}"); }}', "fn main() {"]
        lines.append("let mut schema = tagwire::schema::Schema::new();")
        for derive, path in types:
            trait, suffix = ("Message", ".as_extension().unwrap()") if derive == "Extension" else (derive, "")
            descriptor = f"<imported::{path} as tagwire::{trait}>::descriptor(){suffix}"
            lines.append(f"#[allow(deprecated)] {{ schema = schema.{SCHEMA_METHODS[derive]}({descriptor}); }}")
        lines.append("let bytes = tagwire::Message::encode_to_vec(&schema.to_descriptor_set().unwrap());")
        lines += ["std::io::Write::write_all(&mut std::io::stdout(), &bytes).unwrap();", "}"]
        root = source.with_name("exporter.rs")
        root.write_text("\n".join(lines))
        self.compile("rustc", root, "-Dwarnings", "-o", root.with_suffix(""))
        return run(root.with_suffix(""))
