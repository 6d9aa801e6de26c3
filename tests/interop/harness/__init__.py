"""What every suite needs: paths, reporting a check, and building a Rust program.

A suite is one file in suites/. Its Rust side, if it has one, is one file in src/bin/.
"""

import os
import random
import subprocess
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

INTEROP = Path(__file__).resolve().parent.parent
ROOT = INTEROP.parent.parent
TARGET = ROOT / "target" / "interop"


class Mismatch(Exception):
    """tagwire and the reference disagree."""


@contextmanager
def check(name: str) -> Iterator[None]:
    """Report the body as one check, which fails if it raises. The suite goes on either way."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        detail = str(error) if isinstance(error, Mismatch) else traceback.format_exc()
        print(f"FAIL {name}\n{textwrap.indent(detail, '    ')}")
    else:
        print(f"ok {name}")


def expect_equal(actual: object, expected: object, what: str) -> None:
    """Raise `Mismatch`, showing both values, unless they are equal."""
    if actual != expected:
        got, wanted = (value.hex() if isinstance(value, bytes) else repr(value) for value in (actual, expected))
        raise Mismatch(f"{what}\ngot      {got}\nexpected {wanted}")


def seeded(name: str) -> random.Random:
    """A generator that depends only on `name` and $SEED, so that one check can be repeated alone."""
    return random.Random(f"{os.environ.get('SEED', '0')} {name}")


def build(program: str) -> Path:
    """Build src/bin/PROGRAM.rs and give the executable."""
    subprocess.run(["cargo", "build", "--quiet", "--target-dir", TARGET, "--bin", program], cwd=INTEROP, check=True)
    return TARGET / "debug" / program
