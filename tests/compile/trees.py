"""The real trees of .proto files that `run` installs."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Tree:
    name: str
    # The first holds the files to compile, and the others only imports.
    includes: list[Path]
    # Whether the files can be compiled in one run. If not, some of them clash or are meant to be refused.
    is_consistent: bool = True

    def files(self) -> list[str]:
        root = self.includes[0]
        names = sorted(str(path.relative_to(root)) for path in root.rglob("*.proto"))
        names = [name for name in names if "edition_unstable" not in name]
        # googleapis' package has copies of Google's own files, tests included.
        return [name for name in names if not (self.is_consistent and name.startswith(("google/protobuf/", "build/")))]

    def flags(self) -> list[str]:
        return [f"-I{folder}" for folder in self.includes]


def installed(variable: str, below: str = "") -> Path:
    return Path(os.environ[variable]) / below


GOOGLEAPIS = Tree("googleapis", [installed("GOOGLEAPIS")])
ENVOY_FOLDERS = [
    "data-plane-api",
    "xds",
    "protoc-gen-validate",
    "cel-spec/proto",
    "client_model",
    "opentelemetry-proto",
]
ENVOY = Tree("Envoy", [*(installed("ENVOY", f"proto/{folder}") for folder in ENVOY_FOLDERS), installed("GOOGLEAPIS")])
XDS = [installed("XDS", "deps/xds"), installed("XDS", "deps/protoc-gen-validate"), installed("GOOGLEAPIS")]
SUBSTRAIT = Tree("Substrait", [installed("SUBSTRAIT", "substrait/proto")])
TREES = [
    GOOGLEAPIS,
    ENVOY,
    Tree("xDS", XDS, is_consistent=False),
    Tree("protoc-gen-validate", XDS[1:], is_consistent=False),
    Tree("Kubernetes CRI", [installed("KUBERNETES", "proto")]),
    Tree("TensorFlow", [installed("TENSORFLOW", "protos")]),
    SUBSTRAIT,
    Tree("protobuf 27's src", [installed("PROTOBUF", "protobuf/src")], is_consistent=False),
    Tree(
        "protobuf 27's others",
        [installed("PROTOBUF", "protobuf"), installed("PROTOBUF", "protobuf/src")],
        is_consistent=False,
    ),
    Tree("protobuf 36's conformance", [installed("CONFORMANCE", "include")], is_consistent=False),
]
