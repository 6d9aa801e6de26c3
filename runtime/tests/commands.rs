//! The commands `compile`, `convert`, `inspect` and `breaking`. The binary messages here are those that protoc encodes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::{fs, thread};

use tagwire::Message;
use tagwire::well_known::descriptor::FileDescriptorSet;
use tempfile::TempDir;

const SHOP: &str = "syntax = 'proto3'; package shop; import 'kind.proto';
    message Order { uint64 order_id = 1; repeated Item items = 2; repeated sint32 deltas = 3; map<string, Kind> kinds = 4; }
    message Item { string name = 1; float kilos = 2; }";
const BINARY: &[u8] = b"\x08\x07\x12\x0a\x0a\x03tea\x15\x00\x00\xc0\x3f\x1a\x02\x01\x04\x22\x05\x0a\x01a\x10\x01";
const JSON: &str = r#"{"orderId":"7","items":[{"name":"tea","kilos":1.5}],"deltas":[-1,2],"kinds":{"a":"DRY"}}"#;
const TEXT: &str = "order_id: 7\nitems {\n  name: \"tea\"\n  kilos: 1.5\n}\ndeltas: -1\ndeltas: 2\nkinds {\n  key: \"a\"\n  value: DRY\n}\n";
const ORDER: &str = "-I proto shop.proto --type shop.Order";

struct Project(TempDir);

struct Outcome {
    code: Option<i32>,
    output: Vec<u8>,
    error: String,
}

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("proto/shop.proto", SHOP);
        project.write("proto/kind.proto", "syntax = 'proto3'; package shop; enum Kind { WET = 0; DRY = 1; }");
        project
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tagwire"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.start(arguments);
        // A command that fails early does not read its input.
        _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let done = child.wait_with_output().unwrap();
        Outcome { code: done.status.code(), output: done.stdout, error: String::from_utf8(done.stderr).unwrap() }
    }

    #[track_caller]
    fn output(&self, arguments: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
        let outcome = self.run(arguments, input);
        assert_eq!(outcome.code, Some(0), "{arguments}: {}", outcome.error);
        outcome.output
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, input: impl AsRef<[u8]>, cause: &str) -> String {
        let Outcome { code, output, error } = self.run(arguments, input);
        assert!(code == Some(1) && error.contains(cause), "{arguments}: {code:?} {error}");
        String::from_utf8_lossy(&output).into()
    }
}

#[test]
fn compile_takes_protocs_spellings() {
    let project = Project::new();
    let expected = project.output("compile -I proto proto/shop.proto --include-imports", "");
    let names: Vec<_> =
        FileDescriptorSet::decode(&expected).unwrap().file.into_iter().flat_map(|file| file.name).collect();
    assert_eq!(names, ["kind.proto", "shop.proto"]);
    project.write("kind.binpb", project.output("compile -Iproto kind.proto", ""));
    project.write("alone/shop.proto", SHOP);
    let list = std::env::join_paths(["gone", "alone", "proto"]).unwrap().into_string().unwrap();
    for arguments in [
        "-Iproto shop.proto",
        "-I=proto ./proto/shop.proto",
        "--proto_path=proto/ shop.proto",
        "--proto_path ./proto proto/shop.proto",
        &format!("-I {list} shop.proto"),
        "-Ialone -Ikind.proto=proto/kind.proto shop.proto",
        "-Ialone --descriptor_set_in=kind.binpb shop.proto",
        "proto",
    ] {
        project.output(&format!("compile {arguments} --include_imports --descriptor_set_out=out/set.binpb"), "");
        assert_eq!(fs::read(project.0.path().join("out/set.binpb")).unwrap(), expected, "{arguments}");
    }
    project.assert_fails("compile -", "message A { B b = 1; }", "stdin.proto:1:13: ");
}

#[test]
fn convert_goes_from_each_format_to_each() {
    let project = Project::new();
    let json = format!("{JSON}\n");
    let forms = [("binary", BINARY), ("json", json.as_bytes()), ("text", TEXT.as_bytes())];
    for (from, input) in forms {
        for (to, expected) in forms {
            assert_eq!(
                project.output(&format!("convert {ORDER} --from {from} --to {to}"), input),
                expected,
                "{from} {to}"
            );
        }
    }
    let saved_on_windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    assert_eq!(project.output(&format!("convert {ORDER} --from text --to binary"), saved_on_windows), BINARY);
}

#[test]
fn a_schema_is_files_a_folder_or_a_descriptor_set() {
    let project = Project::new();
    let set = project.output("compile proto", "");
    project.write("set.binpb", &set);
    project.write("order.bin", BINARY);
    for (schema, input) in [
        ("proto", &[][..]),
        ("-Iproto shop.proto kind.proto", &[]),
        ("set.binpb", &[]),
        ("-", &set),
        ("-Iproto -", SHOP.as_bytes()),
    ] {
        let output =
            project.output(&format!("convert {schema} --type shop.Order --from binary --to text order.bin"), input);
        assert_eq!(output, TEXT.as_bytes(), "{schema}");
    }
    project.assert_fails("convert proto --type order --from binary --to text", "", "did you mean `shop.Order`?");
    project.assert_fails("convert - --type A --from binary --to text", "", "cannot both come from standard input");
}

#[test]
fn a_stream_keeps_its_records_in_each_format() {
    let project = Project::new();
    let stream = [&[BINARY.len() as u8], BINARY, b"\x00\x02\x08\x01"].concat();
    let convert =
        |from, to, input: &[u8]| project.output(&format!("convert {ORDER} --delimited --from {from} --to {to}"), input);
    let lines = convert("binary", "json", &stream);
    assert_eq!(lines, format!("{JSON}\n{{}}\n{{\"orderId\":\"1\"}}\n").as_bytes());
    assert_eq!(convert("text", "binary", &convert("json", "text", &[&lines[..], b"\r\n"].concat())), stream);

    let cut = &stream[..stream.len() - 1];
    let before = project.assert_fails(
        &format!("convert {ORDER} --delimited --from binary --to json"),
        cut,
        "record 2 at byte 27",
    );
    assert_eq!(before.lines().count(), 2);
    project.assert_fails(
        &format!("convert {ORDER} --delimited --from json --to text"),
        "{}\n\n{\"id\":1}",
        "standard input:3: ",
    );
}

#[test]
fn a_failure_leaves_the_output_file_as_it_was() {
    let project = Project::new();
    project.write("out/orders", "old");
    project.assert_fails(
        &format!("convert {ORDER} --delimited --from json --to text -o out/orders"),
        format!("{JSON}\n{{"),
        "standard input:2: ",
    );
    project.assert_fails("compile - -o out/orders", "message {", "expected a message name");
    assert_eq!(fs::read_to_string(project.0.path().join("out/orders")).unwrap(), "old");
    assert_eq!(fs::read_dir(project.0.path().join("out")).unwrap().count(), 1);
}

#[test]
fn a_record_comes_out_before_the_next_arrives_and_a_closed_pipe_ends_the_run() {
    let project = Project::new();
    let mut child = project.start(&format!("convert {ORDER} --delimited --from binary --to json"));
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    input.write_all(b"\x02\x08\x01").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "{\"orderId\":\"1\"}\n");
    let endless = thread::spawn(move || while input.write_all(&[0; 4096]).is_ok() {});
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
    endless.join().unwrap();
}

#[test]
fn inspect_lists_records_with_or_without_a_schema() {
    let project = Project::new();
    let listing = |arguments: &str, input: &[u8]| String::from_utf8(project.output(arguments, input)).unwrap();
    let expected = r#"     0  1 order_id: 7
     2  2 items: message of 10 bytes
     4    1 name: "tea"
     9    2 kilos: 1.5
    14  3 deltas: [-1, 2]
    18  4 kinds: message of 5 bytes
    20    1 key: "a"
    23    2 value: DRY (1)
    25  9 (unknown): group
    26    1: 5
"#;
    assert_eq!(listing(&format!("inspect {ORDER}"), &[BINARY, b"\x4b\x08\x05\x4c"].concat()), expected);
    let expected = r#"     0  1: 7
     2  2: message of 10 bytes
     4    1: "tea"
     9    2: 1069547520 (fixed32, or the float 1.5)
"#;
    assert_eq!(listing("inspect", &BINARY[..14]), expected);
    assert_eq!(listing("inspect --delimited -", b"\x00\x02\x08\x01").lines().last(), Some("     2    1: 1"));
}

#[test]
fn inspect_shows_all_that_it_can_read_of_damaged_input() {
    let project = Project::new();
    for arguments in ["inspect", &format!("inspect {ORDER}")] {
        let listing = project.assert_fails(arguments, &BINARY[..8], "at byte 8: ");
        assert!(
            listing.contains(": 7\n") && listing.contains(": \"te\"\n") && listing.contains("2 of its 3 bytes"),
            "{listing}"
        );
        for len in (1..BINARY.len()).filter(|len| ![2, 14, 18].contains(len)) {
            project.assert_fails(arguments, &BINARY[..len], "at byte ");
        }
        project.assert_fails(arguments, [0x0b; 50_000], "nested too deeply");
    }
    let damaged = [&BINARY[..9], b"\x17", &BINARY[10..]].concat();
    let listing = project.assert_fails(&format!("inspect {ORDER}"), damaged, "at byte 9: ");
    assert!(listing.contains("\"tea\"") && listing.contains("DRY"), "{listing}");
    project.assert_fails("inspect --delimited", b"\x00\x04\x08\x01", "at byte 4: the value is cut: 2 of its 4 bytes");
}

#[test]
fn breaking_lists_changes_and_has_its_own_exit_code() {
    let project = Project::new();
    project.write("old.binpb", project.output("compile proto", ""));
    project.write("new/kind.proto", fs::read(project.0.path().join("proto/kind.proto")).unwrap());
    project.write("new/shop.proto", SHOP.replace("float kilos = 2;", "float kilos = 2; bool gift = 3;"));
    assert_eq!(project.output("breaking new --against old.binpb", ""), b"");
    project.write("new/shop.proto", SHOP.replace("float kilos", "string kilos"));
    for arguments in [
        "new --against old.binpb",
        "new --against proto",
        "-Inew shop.proto --against shop.proto --against-include proto",
    ] {
        let Outcome { code, output, error } = project.run(&format!("breaking {arguments}"), "");
        assert!(code == Some(3) && output.starts_with(b"shop.Item.kilos: "), "{arguments}: {error}");
    }
}
