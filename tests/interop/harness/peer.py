"""Talk to a Rust program that answers requests through `tagwire_interop::serve`."""

import subprocess

from harness import Mismatch, build


class Refused(Mismatch):
    """The Rust side gave an error."""


class Peer:
    """A running src/bin/PROGRAM.rs, for use in a `with` statement."""

    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([build(program)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> "Peer":  # noqa: PYI034
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def ask(self, operation: str, type_name: str, *inputs: bytes) -> bytes:
        """The answer to one request. Raises `Refused` with the Rust side's error."""
        assert self.process.stdin and self.process.stdout
        request = " ".join([operation, type_name, *(data.hex() for data in inputs)])
        print(request, file=self.process.stdin, flush=True)
        status, _, answer = self.process.stdout.readline().partition(" ")
        if status == "error":
            raise Refused(f"{bytes.fromhex(answer).decode()}\nfor {request}")
        if status != "ok":
            raise RuntimeError(f"the Rust side stopped on {request}")
        return bytes.fromhex(answer)
