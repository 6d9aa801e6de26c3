//! Declarations that must not compile, one folder for each kind of rule. The .stderr files pin each error's words
//! and the token that it points at; `TRYBUILD=overwrite cargo test -p tagwire-tests --test ui` rewrites them.

#[test]
fn errors_say_what_is_wrong_and_how_to_fix_it() {
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}
