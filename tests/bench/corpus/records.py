"""Records behind a varint length: the layout of payloads.binpb, and of all that workers read and write."""

from collections.abc import Iterable


def varint(number: int) -> bytes:
    groups = bytearray()
    while number >= 0x80:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*groups, number])


def join(records: Iterable[bytes]) -> bytes:
    return b"".join(varint(len(record)) + record for record in records)


def split(file: bytes) -> list[bytes]:
    """Raises ValueError if the last record is cut short."""
    records = []
    at = length = shift = 0
    while at < len(file):
        byte = file[at]
        at, length, shift = at + 1, length | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            records.append(file[at : at + length])
            at, length, shift = at + length, 0, 0
    if shift or at > len(file):
        raise ValueError("the last record is cut short")
    return records
