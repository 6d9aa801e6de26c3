//! The compiler. tests/compile checks that protoc gives the descriptors and the verdicts that are expected here.

use std::fs;

use tagwire::Message;
use tagwire::schema::{CompileError, CompileErrorKind, Compiler};
use tagwire::well_known::descriptor::FileDescriptorSet;

use super::{assert_has, folder_with, here};

const PROTOCS: &[u8] = include_bytes!("../../fixtures/import/compiler/protoc.binpb");
const SAMPLES: [&str; 5] = ["edition_2023.proto", "edition_2024.proto", "options.proto", "three.proto", "two.proto"];

fn beside_samples() -> Compiler {
    Compiler::new().include(here().join("compiler"))
}

fn compile(text: impl Into<Vec<u8>>) -> Result<FileDescriptorSet, CompileError> {
    beside_samples().source("case.proto", text).file("case.proto").include_source_info(true).compile()
}

fn names(set: &FileDescriptorSet) -> Vec<&str> {
    set.file.iter().map(|file| file.name()).collect()
}

/// Each verdict in cases.txt, with its file.
pub(super) fn cases() -> impl Iterator<Item = (&'static str, String)> {
    include_str!("../../fixtures/import/compiler/cases.txt").lines().filter(|line| !line.starts_with('#')).map(|line| {
        let (verdict, rest) = line.split_once(" | ").unwrap();
        let (dialect, body) = rest.split_once(' ').unwrap();
        (verdict, format!("{} = '{dialect}';\n{body}", if dialect.contains("proto") { "syntax" } else { "edition" }))
    })
}

#[test]
fn the_samples_compile_to_protocs_bytes() {
    let mut expected = FileDescriptorSet::decode(PROTOCS).unwrap();
    let set = beside_samples().files(SAMPLES).include_source_info(true).compile().unwrap();
    assert_eq!(set, expected);
    assert_eq!(set.encode_to_vec(), PROTOCS);

    expected.file.iter_mut().for_each(|file| file.source_code_info = None);
    assert_eq!(beside_samples().files(SAMPLES).compile().unwrap(), expected);
}

#[test]
fn each_case_has_protocs_verdict() {
    for (verdict, text) in cases() {
        match compile(text.as_str()) {
            Ok(_) => assert_eq!(verdict, "ok", "{text}"),
            Err(error) => assert!(
                verdict != "ok" && error.message().contains(verdict) && error.line().is_some(),
                "{text}\n{error}"
            ),
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_compiles_or_gives_a_place() {
    let text = fs::read(here().join("compiler/options.proto")).unwrap();
    let text = [&text[..], b"option (file_rule) = { text: '\\x41' rules [< ratio: -1e3 >] /* a */ [opt.marks]: 0x1 };"]
        .concat();
    compile(&*text).unwrap();
    for len in (0..text.len() - 100).step_by(37).chain(text.len() - 100..text.len()) {
        assert!(compile(&text[..len]).err().is_none_or(|error| error.line().is_some()), "{len}");
    }
}

#[test]
fn an_error_shows_the_line_with_a_mark() {
    let error = compile("syntax = 'proto3';\r\nmessage A {\r\n\tmap<string, Gone> a = 1; // é\r\n}").unwrap_err();
    assert_eq!(error.to_string(), "case.proto:3:2: `Gone` is not defined\n     map<string, Gone> a = 1; // é\n     ^");
    let error = compile(format!("{}?{}", " ".repeat(100_000), "a".repeat(100_000))).unwrap_err();
    assert!(error.column() == Some(100_001) && error.to_string().len() < 500, "{error}");
}

#[test]
fn a_character_that_cannot_be_seen_is_named() {
    for (text, cause) in [
        ("message\u{a0}A {}".as_bytes(), "a no-break space (U+00A0)"),
        ("message A\u{200b} {}".as_bytes(), "a zero-width space (U+200B)"),
        ("message A {}\u{feff}".as_bytes(), "a byte order mark (U+FEFF)"),
        ("syntax = “proto3”;".as_bytes(), "a curly quote (U+201C)"),
        (b"// \0", "a NUL byte"),
        (b"// A.\rmessage A {}\r", "end in CR alone"),
        (b"\xff\xfem\0e\0", "UTF-16"),
    ] {
        let error = compile(text).unwrap_err();
        assert_eq!(error.kind(), CompileErrorKind::Syntax);
        assert_has(error.message(), cause);
    }
}

#[test]
fn nesting_and_size_have_limits() {
    let messages = |depth: usize| "message A {".repeat(depth) + &"}".repeat(depth);
    let groups =
        |depth: usize| format!("message A {{ {}{}", "optional group A = 1 {".repeat(depth - 1), "}".repeat(depth));
    let value = |depth: usize| {
        format!(
            "import 'options.proto'; option (opt.file_rule) = {{{}{};",
            "next {".repeat(depth - 1),
            "}".repeat(depth)
        )
    };
    let name = |depth: usize| {
        format!("import 'options.proto'; option (opt.file_rule){}.text = '';", ".next".repeat(depth - 2))
    };
    let skipped = |depth: usize| {
        format!(
            "import 'options.proto'; option (opt.file_rule) = {{ old: {}{} }};",
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    let long = |len: usize| format!("message {} {{}}", "A".repeat(len));
    let limits: [(&dyn Fn(usize) -> String, usize); 6] =
        [(&messages, 31), (&groups, 31), (&value, 64), (&name, 64), (&skipped, 64), (&long, 1024)];
    for (text, most) in limits {
        compile(text(most)).unwrap();
        for size in [most + 1, 50_000] {
            assert_eq!(compile(text(size)).unwrap_err().kind(), CompileErrorKind::Limit);
        }
    }
    let ranges = (1..5000).map(|number| number.to_string()).collect::<Vec<_>>().join(",");
    let copies = format!("message A {{ extensions {ranges} [(a) = '{}']; }}", "a".repeat(5000));
    assert_eq!(compile(copies).unwrap_err().kind(), CompileErrorKind::Limit);
}

#[test]
fn a_long_chain_of_imports_takes_no_stack() {
    let link =
        |compiler: Compiler, n: usize| compiler.source(format!("{n}.proto"), format!("import '{}.proto';", n + 1));
    let compiler = (0..10_000).fold(Compiler::new(), link).source("10000.proto", "").file("0.proto");
    assert_eq!(compiler.include_imports(true).compile().unwrap().file.len(), 10_001);
}

#[test]
fn imports_come_from_folders_then_sets_then_the_built_in_files() {
    const EMPTY: &str = "google/protobuf/empty.proto";
    let first_message = |compiler: Compiler| {
        let user = compiler.source("user.proto", format!("import '{EMPTY}';")).file("user.proto");
        String::from(user.include_imports(true).compile().unwrap().file[0].message_type[0].name())
    };
    let set = Compiler::new().source(EMPTY, "message InSet {}").file(EMPTY).compile().unwrap().encode_to_vec();
    let (folder, _) = folder_with(&[(EMPTY, "message InFolder {}")]);
    assert_eq!(first_message(beside_samples()), "Empty");
    assert_eq!(first_message(beside_samples().descriptor_set(&set)), "InSet");
    assert_eq!(first_message(Compiler::new().descriptor_set(&set).include(&folder)), "InFolder");
}

#[test]
fn options_can_be_declared_in_a_descriptor_set() {
    let (folder, _) = folder_with(&[("two.proto", fs::read(here().join("compiler/two.proto")).unwrap())]);
    let set =
        Compiler::new().include(&folder).descriptor_set(PROTOCS).file("two.proto").include_source_info(true).compile();
    let expected = FileDescriptorSet::decode(PROTOCS).unwrap();
    assert_eq!(set.unwrap().file.first(), expected.file.iter().find(|file| file.name() == "two.proto"));
}

#[test]
fn a_folder_or_a_file_can_have_another_import_path() {
    let (folder, _) =
        folder_with(&[("x/a.proto", "import 'lib/v1/b.proto'; import 'c.proto';"), ("x/b.proto", ""), ("z", "")]);
    let path = |name| folder.path().join(name);
    let compiler =
        Compiler::new().include_as("lib/v1", path("x")).include_as("c.proto", path("z")).file(path("x/a.proto"));
    assert_eq!(
        names(&compiler.include_imports(true).compile().unwrap()),
        ["lib/v1/b.proto", "c.proto", "lib/v1/a.proto"]
    );
}

#[test]
fn an_import_cannot_leave_the_include_folders() {
    let (folder, _) = folder_with(&[("in/a.proto", ""), ("outside.proto", "")]);
    for name in ["../outside.proto", &folder.path().join("outside.proto").to_string_lossy().replace('\\', "/")] {
        let compiler = Compiler::new().include(folder.path().join("in")).source("b.proto", format!("import '{name}';"));
        assert_has(compiler.file("b.proto").compile().unwrap_err().message(), "is not an import path");
    }
}
