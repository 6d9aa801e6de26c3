//! Finding and reading files, the errors that this gives, and how the output is written.

use std::process::Command;
use std::{env, fs};

use tagwire::schema::{ImportErrorKind, Importer};

use super::{EDITIONS, assert_has, folder_with, here, ours};

const GOOD: &str = "syntax = \"proto3\";\n// One.\n//\n// Two.\nmessage A {\n  /* x\n   * y */\n  int32 a = 1;\n}\n";

#[test]
fn a_bom_and_crlf_change_nothing() {
    let generate = |text: &str| {
        let (_folder, importer) = folder_with(&[("a.proto", text)]);
        importer.generate().unwrap()
    };
    assert_eq!(generate(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n"))), generate(GOOD));
}

#[test]
fn a_file_is_named_by_its_path_or_by_its_import_name() {
    let expected = ours(&["shop/order.proto"]).generate().unwrap();
    for path in ["protos/shop/order.proto", "generated/../protos/./shop/order.proto"] {
        assert_eq!(ours(&[]).file(here().join(path)).generate().unwrap(), expected);
    }
}

#[test]
fn a_fault_in_a_file_gives_its_path_line_and_cause() {
    for (text, line, cause) in [
        (&b"syntax = \"proto3\";\nmessage A {\n  int32 a = ;\n}"[..], 3, "expected"),
        (b"syntax = \"proto3\";\nmessage A {\n\n  Missing a = 1;\n}", 4, "Missing"),
        (b"syntax = \"proto3\";\nmessage A {\n  int32 a = 1;\n  int32 b = 1;\n}", 4, "number"),
        (b"syntax = \"proto3\";\nimport \"gone.proto\";", 2, "gone.proto"),
        (b"syntax = \"proto3\";\n\nmessage Caf\xe9 {}", 3, "0xE9"),
        (b"// New.\nedition = \"2020\";", 2, "2023 and 2024"),
    ] {
        let (folder, importer) = folder_with(&[("a.proto", &b"import \"in/b.proto\";"[..]), ("in/b.proto", text)]);
        let (error, path) = (importer.generate().unwrap_err(), folder.path().join("in/b.proto"));
        assert_eq!((error.file(), error.line()), (Some(&*path), Some(line)), "{error}");
        assert!(error.to_string().starts_with(&format!("{}:{line}:", path.display())), "{error}");
        assert_has(&error.to_string(), cause);
    }
}

#[test]
fn a_wrong_input_is_named() {
    let (folder, _) =
        folder_with(&[("one/a.proto", GOOD), ("two/a.proto", GOOD), ("loop.proto", "import \"loop.proto\";")]);
    let path = |name| folder.path().join(name);
    let within = |name| Importer::new().include(path(name));
    for (importer, expected) in [
        (Importer::new(), "nothing to import"),
        (within("one").file("gone.proto"), "gone.proto: there is no such file"),
        (within("gone").file("a.proto"), "gone: there is no such include folder"),
        (within("one").file(path("one")), "one: it is a folder"),
        (within("one").file(path("two/a.proto")), "a.proto: it is in none of the include folders"),
        (within("one").include(path("two")).file(path("two/a.proto")), "a.proto: it is hidden by"),
        (within("").file("loop.proto"), "loop.proto:1:1: the imports form a cycle"),
        (Importer::new().descriptor_set([]), "holds no files"),
        (Importer::new().descriptor_set(&EDITIONS[..40]), "not a FileDescriptorSet"),
        (Importer::new().descriptor_set_file(path("one/a.proto")), "a.proto: not a FileDescriptorSet"),
        (Importer::new().descriptor_set_file(path("gone.binpb")), "gone.binpb: "),
    ] {
        assert_has(&importer.generate().unwrap_err().to_string(), expected);
    }
}

#[test]
fn an_error_has_a_kind_and_a_column() {
    for (text, kind, column) in [
        ("message A { ? }", ImportErrorKind::Syntax, 13),
        ("/* é */ message A { optional B b = 1; }", ImportErrorKind::Invalid, 30),
        (" import 'gone.proto';", ImportErrorKind::Input, 2),
    ] {
        let (_folder, importer) = folder_with(&[("a.proto", text)]);
        let error = importer.generate().unwrap_err();
        assert_eq!((error.kind(), error.line(), error.column()), (kind, Some(1), Some(column)), "{error}");
    }
    let (folder, importer) = folder_with(&[("a.proto", GOOD)]);
    assert_eq!(importer.write_to(folder.path()).unwrap_err().kind(), ImportErrorKind::Output);
    assert_eq!(importer.borrowed(true).shared(true).generate().unwrap_err().kind(), ImportErrorKind::Settings);
}

#[test]
fn an_edition_gives_the_same_source_from_its_text_as_from_protocs_descriptors() {
    let from_text = ours(&["editions.proto", "editions_2024.proto"]).generate().unwrap();
    assert_eq!(from_text, Importer::new().descriptor_set(EDITIONS).generate().unwrap());
}

#[test]
fn a_file_can_import_one_from_a_descriptor_set() {
    let set = tagwire::schema::Compiler::new().source("b.proto", "message B {}").file("b.proto").compile().unwrap();
    let (_folder, importer) = folder_with(&[("a.proto", "import 'b.proto'; message A { optional B b = 1; }")]);
    assert_has(&importer.descriptor_set(tagwire::Message::encode_to_vec(&set)).generate().unwrap(), "pub b: Option<B>");
}

#[test]
fn every_file_that_the_compiler_accepts_is_imported() {
    let cases = super::compiler::cases().filter(|(verdict, _)| *verdict == "ok");
    for (_, text) in cases {
        let (_folder, importer) = folder_with(&[("case.proto", &text)]);
        importer.include(here().join("compiler")).generate().unwrap_or_else(|error| panic!("{text}: {error}"));
    }
}

#[test]
fn imports_are_followed_as_protoc_follows_them() {
    let option = |name| {
        format!(
            "import 'google/protobuf/descriptor.proto'; extend google.protobuf.FieldOptions {{ optional bool {name} = 5000; }}"
        )
    };
    let (folder, importer) = folder_with(&[
        (
            "a.proto",
            "package farm.barn; import 'all.proto'; import 'x.proto'; import 'y.proto'; message Cart { optional units.Weight load = 1 [(x) = true]; optional int32 b = 2 [(y) = true]; }",
        ),
        ("all.proto", "import public 'some.proto';"),
        ("some.proto", "import public 'units.proto';"),
        ("units.proto", "package farm.units; message Weight {}"),
        ("bales.proto", "package farm.barn.units; message Bale {}"),
        ("x.proto", &option("x")),
        ("y.proto", &option("y")),
    ]);
    let source = Importer::new().include(folder.path()).files(["bales.proto", "a.proto"]).generate().unwrap();
    for source in [source, importer.generate().unwrap()] {
        assert_has(&source, "pub load: Option<super::units::Weight>");
    }
}

#[test]
fn a_comment_in_latin_1_is_kept_but_for_its_invalid_bytes() {
    let (_folder, importer) = folder_with(&[("a.proto", b"// Heat in \xb0C.\nmessage Oven {}")]);
    assert_has(&importer.generate().unwrap(), "/// Heat in \u{fffd}C.");
}

#[test]
fn strings_can_be_made_bytes() {
    let text = "package p; message A { optional string a = 1 [default = 'é']; repeated string ab = 2; \
                map<string, string> m = 3; message B { optional string c = 1; } }";
    let (_folder, importer) = folder_with(&[("a.proto", text)]);
    let source = importer.clone().string_as_bytes("p.A.a").string_as_bytes(".p.A.m").generate().unwrap();
    for part in
        ["a: Option<Vec<u8>>", r#"b"\xc3\xa9""#, "ab: Vec<String>", "BTreeMap<String, Vec<u8>>", "c: Option<String>"]
    {
        assert_has(&source, part);
    }
    assert_has(&importer.clone().string_as_bytes(".").generate().unwrap(), "c: Option<Vec<u8>>");
    assert_has(&importer.string_as_bytes("p.B").generate().unwrap_err().to_string(), "no string field at `p.B`");
}

#[test]
fn a_service_does_not_take_the_name_of_a_struct_in_tonics_server() {
    let source =
        super::import("message Cup {} service BrewSvc { rpc Brew(Cup) returns (Cup); }", |it| it.services(true));
    assert_has(&source, "(name = \"BrewSvc\", file = \"a.proto\")]\npub trait BrewSvcService {");
}

#[test]
fn an_absurdly_deep_package_is_refused() {
    let (_folder, importer) = folder_with(&[("a.proto", format!("package {}a; message A {{}}", "a.".repeat(200)))]);
    assert_has(&importer.generate().unwrap_err().to_string(), " parts");
}

#[test]
fn a_message_set_number_that_the_derive_cannot_hold_is_refused() {
    let proto = "message S { option message_set_wire_format = true; extensions 4 to max; } \
                 message M { extend S { optional M m = 536870912; } }";
    let (_folder, importer) = folder_with(&[("a.proto", proto)]);
    assert_has(&importer.generate().unwrap_err().to_string(), "536870911");
}

#[test]
fn the_output_changes_only_when_there_is_something_new_to_write() {
    let (folder, importer) = folder_with(&[("a.proto", GOOD)]);
    let out = folder.path().join("new/a.rs");
    importer.write_to(&out).unwrap();
    let written = importer.generate().unwrap();
    assert_eq!(fs::read_to_string(&out).unwrap(), written);

    fs::File::options().write(true).open(&out).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    importer.write_to(&out).unwrap();
    assert_has(&importer.write_to(folder.path()).unwrap_err().to_string(), "regular file");
    fs::write(folder.path().join("a.proto"), "message {").unwrap();
    importer.write_to(&out).unwrap_err();
    assert_eq!(fs::metadata(&out).unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
    assert_eq!(fs::read_to_string(&out).unwrap(), written);
    assert_eq!(fs::read_dir(out.parent().unwrap()).unwrap().count(), 1);
}

/// Runs itself again as the build script, since that reads the environment and prints.
#[test]
fn a_build_script_reruns_when_any_file_that_was_read_changes() {
    let importer = ours(&["shop/order.proto"]);
    if env::var_os("AS_BUILD_SCRIPT").is_some() {
        return importer.build("shop.rs").unwrap();
    }
    let out = tempfile::tempdir().unwrap();
    let mut script = Command::new(env::current_exe().unwrap());
    script.args(["--nocapture", "a_build_script_reruns"]).env("AS_BUILD_SCRIPT", "1").env("OUT_DIR", out.path());
    let printed = String::from_utf8(script.output().unwrap().stdout).unwrap();
    for name in ["shop/money.proto", "shop/order.proto"] {
        assert_has(&printed, &format!("cargo::rerun-if-changed={}\n", here().join("protos").join(name).display()));
    }
    assert_eq!(fs::read_to_string(out.path().join("shop.rs")).unwrap(), importer.generate().unwrap());
}
