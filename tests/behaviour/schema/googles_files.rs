//! Exporting a loaded schema that has its own copies of Google's files, or that sets the features of one language.

use std::fs;

use tagwire::Message;
use tagwire::reflect::{DescriptorPool, Schema, SchemaErrorKind};
use tagwire::schema::{Compiler, ProtoFile, differences};
use tagwire::well_known::Timestamp;

/// The pool of the first file, with its imports.
fn compile<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> DescriptorPool {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    DescriptorPool::new(Compiler::new().include(&folder).file("a.proto").include_imports(true).compile().unwrap())
        .unwrap()
}

fn recompile(files: &[ProtoFile]) -> DescriptorPool {
    compile(files.iter().map(|file| (&*file.path, &*file.text)))
}

fn paths(files: &[ProtoFile]) -> Vec<&str> {
    files.iter().map(|file| &*file.path).collect()
}

/// A pool whose message `A` holds Google's type `held` of the file `user`, and which has its own file `stem`.
fn with_copy((user, held): (&str, &str), stem: &str, declarations: &str) -> DescriptorPool {
    let a = format!(
        "syntax = 'proto3'; import 'google/protobuf/{user}.proto'; message A {{ google.protobuf.{held} a = 1; }}"
    );
    let copy = format!("syntax = 'proto3'; package google.protobuf; option go_package = 'own'; {declarations}");
    compile([("a.proto", &*a), (&format!("google/protobuf/{stem}.proto"), &copy)])
}

#[test]
fn a_changed_copy_is_exported_as_it_is() {
    for (holder, stem, name, declarations) in [
        (("timestamp", "Timestamp"), "timestamp", "Timestamp", "int64 seconds = 1; int32 nanos = 2; string zone = 3;"),
        (("timestamp", "Timestamp"), "timestamp", "Timestamp", "int64 seconds = 1; sint32 nanos = 2;"),
        (("timestamp", "Timestamp"), "timestamp", "Timestamp", "message Part {} Part seconds = 1;"),
        (("api", "Api"), "source_context", "SourceContext", "bytes file_name = 1;"),
    ] {
        let pool = with_copy(holder, stem, &format!("message {name} {{ {declarations} }}"));
        let schema = Schema::new().message(pool.message("A").unwrap());
        let (files, path) = (schema.to_proto_files().unwrap(), format!("google/protobuf/{stem}.proto"));
        assert_eq!(paths(&files), [&path, "a.proto"]);
        for exported in [DescriptorPool::new(schema.to_descriptor_set().unwrap()).unwrap(), recompile(&files)] {
            let fields = |pool: &DescriptorPool| -> Vec<_> {
                let message = pool.message(&format!("google.protobuf.{name}")).unwrap();
                message.fields().map(|field| format!("{} {}", field.kind(), field.name())).collect()
            };
            assert_eq!(fields(&exported), fields(&pool));
            assert_eq!(exported.file(&path).unwrap().options().go_package(), "own");
        }
    }
}

#[test]
fn a_changed_copy_differs_from_ours_and_cannot_be_exported_beside_it() {
    let pool = with_copy(("timestamp", "Timestamp"), "timestamp", "message Timestamp { string seconds = 1; }");
    let theirs = Schema::new().message(pool.message("google.protobuf.Timestamp").unwrap());
    assert_eq!(differences(&theirs, &Schema::of::<Timestamp>()).len(), 2);
    for both in [theirs.clone().and::<Timestamp>(), Schema::of::<Timestamp>().pool(&pool)] {
        assert_eq!(both.to_descriptor_set().unwrap_err().kind(), SchemaErrorKind::Conflict);
    }
}

#[test]
fn ours_stands_for_an_older_copy() {
    let pool = with_copy(("api", "Api"), "api", "message Api { string name = 1; }");
    let schema = Schema::new().pool(&pool);
    assert_eq!(paths(&schema.to_proto_files().unwrap()), ["a.proto"]);
    let exported = DescriptorPool::new(schema.to_descriptor_set().unwrap()).unwrap();
    assert!(exported.message("google.protobuf.Api").unwrap().field_by_name("methods").is_some());
}

const FEATURES: &str = include_str!("../../fixtures/import/features/language_features.proto");

/// The encoded features of one language that the file, and each declaration that has any, sets.
fn language_features(pool: &DescriptorPool) -> Vec<Vec<u8>> {
    let (file, message) = (pool.file("a.proto").unwrap(), pool.message("lang.Note").unwrap());
    let shade = pool.enumeration("lang.Shade").unwrap();
    let all = [
        file.options().features,
        message.options().unwrap().features,
        message.field(0).unwrap().options().unwrap().features,
        shade.options().unwrap().features,
        shade.values().next().unwrap().options().unwrap().features,
        file.services().next().unwrap().options().unwrap().features,
    ];
    all.map(|features| features.unwrap().unknown_bytes().to_vec()).into()
}

#[test]
fn the_features_of_each_language_are_kept_with_their_edition() {
    let pool = compile([("a.proto", FEATURES)]);
    let schema = Schema::new().file(pool.file("a.proto").unwrap());
    let files = schema.to_proto_files().unwrap();
    assert_eq!(paths(&files), ["a.proto"]);
    assert!(language_features(&pool).iter().all(|features| !features.is_empty()));
    for exported in [DescriptorPool::new(schema.to_descriptor_set().unwrap()).unwrap(), recompile(&files)] {
        assert_eq!(language_features(&exported), language_features(&pool));
        assert_eq!(exported.file("a.proto").unwrap().syntax(), pool.file("a.proto").unwrap().syntax());
        assert!(!exported.message("lang.Note").unwrap().field(0).unwrap().has_presence());
    }
}
