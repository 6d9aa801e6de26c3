//! The importer. `generated/` holds its output for `protos/`, so that these tests compile and use it.
//!
//! After a change to either, run these tests once with `TAGWIRE_UPDATE=1`. tests/interop compares the same schemas with
//! protoc's, and runs rustdoc on the output.

mod by_path;
mod compiler;
mod hex;
mod inputs;
mod lazy;
mod names;
mod output;
mod prost;
mod shipped;
mod wire;

use std::path::{Path, PathBuf};
use std::{env, fs};

use tagwire::schema::Importer;
use tempfile::TempDir;

macro_rules! generated {
    ($($name:ident = $file:literal: $importer:expr;)*) => {
        $(mod $name { include!(concat!("../../fixtures/import/generated/", $file)); })*

        #[test]
        fn the_committed_output_is_current() {
            $(assert_current($file, $importer);)*
        }
    };
}

generated! {
    owned = "owned.rs": ours(&["shop/order.proto", "legacy.proto", "shipped.proto"]).registry(true);
    borrowed = "borrowed.rs": ours(&["shop/order.proto", "legacy.proto"]).borrowed(true);
    shared = "shared.rs": ours(&["shop/order.proto"]).shared(true).builders(false);
    editions = "editions.rs": Importer::new().descriptor_set(EDITIONS);
    clashes = "clashes.rs": ours(&["clashes.proto", "unpackaged.proto"]);
    comments = "comments.rs": ours(&["comments.proto"]);
    customized = "customized.rs": by_path::customized();
    prost_shape = "prost_shape.rs": shop().file("old.proto").prost_compatible(true);
    trace_plain = "trace_plain.rs": hex::as_bytes();
    trace_borrowed = "trace_borrowed.rs": hex::as_bytes().borrowed(true).builders(false);
    trace_own = "trace_own.rs": hex::as_ids().serde(true);
    trace_own_borrowed = "trace_own_borrowed.rs": hex::as_ids().borrowed(true);
    language_features = "language_features.rs": Importer::new().include(here().join("features")).file("language_features.proto").builders(false);
    lazy_owned = "lazy_owned.rs": ours(&["envelope.proto"]).lazy(".");
    lazy_borrowed = "lazy_borrowed.rs": ours(&["envelope.proto"]).lazy(".mail").borrowed(true);
    lazy_prost = "lazy_prost.rs": ours(&["envelope.proto"]).lazy(".").prost_compatible(true);
}

mod packages {
    include!("../../fixtures/import/generated/packages/mod.rs");
}

const EDITIONS: &[u8] = include_bytes!("../../fixtures/import/protos/editions.binpb");

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/import")
}

fn ours(files: &[&str]) -> Importer {
    Importer::new().include(here().join("protos")).files(files)
}

/// An importer of the schema that the tests of options share.
fn shop() -> Importer {
    Importer::new().include(here().join("options")).file("shop/order.proto")
}

fn assert_current(name: &str, importer: Importer) {
    let root = here().join("generated").join(name);
    if env::var_os("TAGWIRE_UPDATE").is_some() {
        importer.write_to(&root).unwrap();
    }
    for (name, source) in importer.generate_files(root.file_name().unwrap().to_str().unwrap()).unwrap() {
        let committed = fs::read_to_string(root.with_file_name(&name)).unwrap().replace("\r\n", "\n");
        assert!(source == committed, "{name} is out of date: run again with TAGWIRE_UPDATE=1");
    }
}

/// A new folder with these files, and an importer of the first.
fn folder_with(files: &[(&str, impl AsRef<[u8]>)]) -> (TempDir, Importer) {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let importer = Importer::new().include(folder.path()).file(folder.path().join(files[0].0));
    (folder, importer)
}

/// The output for one proto3 file, given without its `syntax` line.
fn import(proto: &str, configure: impl FnOnce(Importer) -> Importer) -> String {
    let (_folder, importer) = folder_with(&[("a.proto", format!("syntax = \"proto3\";\n{proto}"))]);
    configure(importer).generate().unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
