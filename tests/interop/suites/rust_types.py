"""Each row of the table of Rust types: Python reads what Rust wrote, by the exported schema, and writes it back."""

import tempfile
from pathlib import Path

from google.protobuf import json_format, text_format
from harness import check, expect_equal
from harness.peer import Peer
from harness.schemas import compile_protos, new, pool_of

# What a person would write for the field `bare`, and the Rust value that it stands for.
MEANINGS = {
    "U8": ("bare: 255", "255"),
    "U16": ("bare: 65535", "65535"),
    "I16": ("bare: -32768", "-32768"),
    "Char": ("bare: 233", "'é'"),
    "Sizes": ("bare { field_1: 7 field_2: -7 field_3: -128 }", "(7, -7, -128)"),
    "Wide": ("bare { field_1: '" + r"\0" * 14 + r"\1\2' field_2: '" + r"\377" * 16 + "' }", "(258, -1)"),
    "NonZeros": ("bare { field_1: 1 field_2: -1 }", "(1, -1)"),
    "Paths": ("bare: 'a/b'", '"a/b"'),
    "Addresses": (
        "bare { field_1: '::1' field_2: '1.2.3.4' field_3: 'ff::' field_4: '1.2.3.4:5' }",
        "(::1, 1.2.3.4, ff::, 1.2.3.4:5)",
    ),
    "Sets": ("bare { field_1: ['a', 'a'] field_2: [2, 1] field_3: [2, 1] }", '({"a"}, {1, 2}, {2, 1})'),
    "Lists": ("bare { field_1: [2, 1] field_2: 'a' field_3: 3 field_4: [1, 2, 3] }", '([2, 1], ["a"], [3], [1, 2, 3])'),
    "Arrays": ("bare: [1, 0, 2.5]", "[1.0, 0.0, 2.5]"),
    "Ranges": ("bare { start: 1 end: 5 }", "1..5"),
    "Results": ("bare { err: 'no' }", 'Err("no")'),
    "NestedLists": ("bare { value: -1 } bare { } bare { value: 0 }", "[Some(-1), None, Some(0)]"),
    "UuidKeys": ("bare { key: '0123456789abcdef' value: 1 }", "{30313233-3435-3637-3839-616263646566: 1}"),
    "Variants": ("bare { created { id: 1 name: 'a' } }", 'Created { id: 1, name: "a" }'),
    "Json": ("bare { list_value { values { bool_value: true } } }", "Array [Bool(true)]"),
    "Adapted": ("bare: ['12', '3']", "[12, 3]"),
}

with Peer("rust_types") as peer, tempfile.TemporaryDirectory() as folder:
    Path(folder, "rows.proto").write_bytes(peer.ask("export", "rows"))
    file = pool_of(compile_protos([Path(folder)], ["rows.proto"])).FindFileByName("rows.proto")
    rows = [kind for kind in file.message_types_by_name.values() if "bare" in kind.fields_by_name]

    for kind in rows:
        with check(f"{kind.name} means the same to Python in three formats, and comes back"):
            for index in (bytes([number]) for number in range(30)):
                message = new(kind)
                message.ParseFromString(peer.ask("binary", kind.full_name, index))
                in_json, in_text = (peer.ask(form, kind.full_name, index).decode() for form in ("json", "text"))
                expect_equal(json_format.Parse(in_json, new(kind)), message, "JSON")
                expect_equal(text_format.Parse(in_text, new(kind)), message, "text")
                message.DiscardUnknownFields()
                forms = (json_format.MessageToJson(message).encode(), text_format.MessageToString(message).encode())
                expect_equal(
                    peer.ask("compare", kind.full_name, index, message.SerializeToString(), *forms), b"", "read back"
                )

    for name, (written, meant) in MEANINGS.items():
        with check(f"{name} reads {written} as {meant}"):
            data = text_format.Parse(written, new(file.message_types_by_name[name])).SerializeToString()
            expected = f"{name} {{ bare: {meant}, optional: None, list: [], map: {{}} }}"
            expect_equal(peer.ask("debug", f"rows.{name}", data).decode(), expected, "the value")
