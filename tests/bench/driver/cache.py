"""Where the benchmark keeps things, and how it makes each of them only once.

What depends on tagwire's source is under TARGET, in this checkout. All else is under SHARED, in folders named by a
digest of what they were made from, so checkouts can share it and nothing in it goes stale.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
REPO = BENCH.parent.parent
TARGET = REPO / "target/bench"
SHARED = Path(os.environ.get("TAGWIRE_BENCH_PEERS") or Path(os.environ["TAGWIRE_TOOLS"]) / "bench-peers").resolve()


class BenchError(Exception):
    """A failure whose message is all that the user needs."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def digest(*parts: str | Path) -> str:
    """A short name for these strings and for the contents of these files and folders, wherever they are."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            contents = [part.encode()]
        else:
            files = sorted(path for path in part.rglob("*") if path.is_file()) if part.is_dir() else [part]
            contents = [file.read_bytes() for file in files if file.suffix != ".pyc"]
        for content in contents:
            state.update(hashlib.sha256(content).digest())
    return state.hexdigest()[:12]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def is_made(folder: Path) -> bool:
    return (folder / ".made").exists()


def once(folder: Path, make: Callable[[Path], object]) -> Path:
    """Has `make` fill `folder`, unless an earlier call ran to its end."""
    with locked(folder):
        if not is_made(folder):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            (folder / ".made").touch()
    return folder


def call(*command: str | Path, **environment: str) -> str:
    """Runs a program, and gives what it printed."""
    done = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise BenchError(f"this command failed: {' '.join(map(str, command))}")
    return done.stdout.strip()


def tool(function: str, package: str) -> Path:
    """Installs a package with a function of tests/tools.sh, and gives its folder."""
    return Path(call("bash", "-c", '. "$0" && "$@"', REPO / "tests/tools.sh", function, package))
