"""Keep the vectors in tests/fixtures/data equal to what Google's runtime gives. UPDATE=1 rewrites them."""

import os
from functools import cache
from itertools import zip_longest

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pool import DescriptorPool

from harness import ROOT, expect_equal
from harness.schemas import compile_protos, documented_types, pool_of

DATA = ROOT / "tests" / "fixtures" / "data"


@cache
def pool() -> DescriptorPool:
    """The schemas of the vectors."""
    return pool_of(compile_protos([DATA], ["vectors2.proto", "vectors3.proto"]))


@cache
def vector_type(name: str) -> Descriptor:
    """The message with this name, given without its package: a documented type, or one of the vectors' own."""
    for documented in documented_types():
        if documented.full_name == f"{documented.file.package}.{name}":
            return documented
    kind: Descriptor = pool().FindMessageTypeByName(f"vectors.{name}")
    return kind


def expect_file(name: str, lines: list[str]) -> None:
    """Raise `Mismatch` at the first line in which the committed file differs."""
    if os.environ.get("UPDATE") == "1":
        (DATA / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    committed = (DATA / name).read_text(encoding="utf-8").splitlines()
    for number, (old, new) in enumerate(zip_longest(committed, lines), 1):
        expect_equal(old, new, f"{name}:{number} is not what Google's runtime gives; UPDATE=1 rewrites it")
