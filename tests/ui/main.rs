//! Declarations that must not compile, one folder for each kind of rule. The .stderr files pin each error's words
//! and the token that it points at; `TRYBUILD=overwrite cargo test -p tagwire-tests --test ui` rewrites them.

use std::{path::Path, process::Command};

#[test]
fn errors_say_what_is_wrong_and_how_to_fix_it() {
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}

/// This error comes when generic code is instantiated, which trybuild's `cargo check` does not do.
#[test]
fn forgetting_the_arena_is_a_compile_error_that_says_so() {
    let build = ["build", "--package", "tagwire", "--no-default-features", "--message-format", "json"];
    let built = Command::new(env!("CARGO")).args(build).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let events = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    let library = events.map(Result::unwrap).find(|event| event["target"]["name"] == "tagwire").unwrap();
    let library = Path::new(library["filenames"][0].as_str().unwrap());

    for (call, remedy) in [("decode", "decode_in"), ("merge", "merge_in"), ("merge_from", "merge_from_in")] {
        let compiled = Command::new("rustc")
            .args(["ui/no_arena.rs", "--edition=2024", "--emit=obj", "--out-dir", env!("CARGO_TARGET_TMPDIR")])
            .args(["--cfg", call, "--extern", &format!("tagwire={}", library.display()), "-L"])
            .arg(library.with_file_name("deps"))
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&compiled.stderr);
        let said = errors.lines().any(|line| line.contains("which live in an arena") && line.contains(remedy));
        assert!(said && !compiled.status.success(), "{call}: {errors}");
    }
}
