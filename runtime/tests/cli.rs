//! The `tagwire` command. It is tested here because Cargo builds a binary only for its own package's tests.

use std::fs;
use std::process::Command;

use tagwire::schema::Importer;
use tempfile::TempDir;

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("proto")).unwrap();
    fs::write(folder.path().join("proto/a.proto"), "syntax = 'proto3'; message A { repeated string s = 1; }").unwrap();
    fs::write(folder.path().join("proto/bad.proto"), "syntax = 'proto3';\nmessage B { Gone g = 1; }").unwrap();
    folder
}

/// The exit code, standard output and standard error.
fn tagwire(folder: &TempDir, arguments: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tagwire"));
    let output = command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_flag_is_an_option_of_the_library() {
    let folder = project();
    let importer = || Importer::new().include(folder.path().join("proto")).file("a.proto");
    for (flags, importer) in [
        ("", importer()),
        ("--borrowed", importer().borrowed(true)),
        ("--inline-strings", importer().inline_strings(true)),
        ("--shared", importer().shared(true)),
        ("--no-builders", importer().builders(false)),
        ("--serde", importer().serde(true)),
        ("--registry", importer().registry(true)),
        ("--no-std", importer().no_std(true)),
    ] {
        let result = tagwire(&folder, &format!("import -I proto proto/a.proto --out a.rs {flags}"));
        assert_eq!(result, (Some(0), String::new(), String::new()));
        assert_eq!(fs::read_to_string(folder.path().join("a.rs")).unwrap(), importer.generate().unwrap(), "{flags}");
    }
}

#[test]
fn the_defaults_are_the_current_folder_and_standard_output() {
    let (code, source, _) = tagwire(&project(), "import proto/a.proto");
    assert!(code == Some(0) && source.contains("pub struct A {"), "{source}");
}

#[test]
fn a_descriptor_set_is_imported() {
    let folder = project();
    // The file a.proto, with the message A.
    fs::write(folder.path().join("a.binpb"), b"\x0a\x0e\x0a\x07a.proto\x22\x03\x0a\x01A").unwrap();
    let (code, source, _) = tagwire(&folder, "import --descriptor-set a.binpb");
    assert!(code == Some(0) && source.contains("pub struct A {"), "{source}");
}

#[test]
fn a_failure_says_where_and_leaves_the_output_alone() {
    let folder = project();
    fs::write(folder.path().join("a.rs"), "old").unwrap();
    for (file, start) in [("proto/bad.proto", "error: proto/bad.proto:2:13: "), ("gone.proto", "error: gone.proto: ")] {
        let (code, _, error) = tagwire(&folder, &format!("import -I proto proto/a.proto {file} --out a.rs"));
        assert!(code == Some(1) && error.replace('\\', "/").starts_with(start), "{error}");
        assert_eq!(fs::read_to_string(folder.path().join("a.rs")).unwrap(), "old");
    }
}

#[test]
fn help_and_misuse_show_the_usage() {
    let folder = project();
    let (code, help, _) = tagwire(&folder, "import --help");
    assert!(code == Some(0) && help.contains("--descriptor-set") && help.contains("Examples:"), "{help}");
    for arguments in ["", "import", "import a.proto --borrowed --shared"] {
        let (code, _, error) = tagwire(&folder, arguments);
        assert!(code == Some(2) && error.contains("Usage:"), "{error}");
    }
}
