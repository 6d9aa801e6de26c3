//! The fuzz target of the compiler. An input is the text of a .proto file, which can import the samples.

use tagwire::Message;
use tagwire::reflect::{DescriptorPool, SchemaErrorKind};
use tagwire::schema::Compiler;
use tagwire::well_known::descriptor::FileDescriptorSet;

macro_rules! samples {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../fixtures/import/compiler/", $name)))),+] };
}

const SAMPLES: [(&str, &str); 5] =
    samples!("options.proto", "two.proto", "three.proto", "edition_2023.proto", "edition_2024.proto");

pub fn seeds() -> Vec<Vec<u8>> {
    let cases = include_str!("../../fixtures/import/compiler/cases.txt").lines().filter_map(|line| {
        let (dialect, body) = line.split_once(" | ")?.1.split_once(' ')?;
        Some(format!("{} = '{dialect}';\n{body}", if dialect.contains("proto") { "syntax" } else { "edition" }))
    });
    cases.chain(SAMPLES.map(|(_, text)| text.into())).map(String::into_bytes).collect()
}

/// Source info changes no verdict, an error has a place, and what is accepted can be stored and loaded.
pub fn check(data: &[u8]) {
    let compiler = SAMPLES.iter().fold(Compiler::new(), |compiler, &(name, text)| compiler.source(name, text));
    let compiler = compiler.include(concat!(env!("CARGO_MANIFEST_DIR"), "/targets")).include_imports(true);
    let compiler = compiler.source("input.proto", data).file("input.proto");
    match (compiler.compile(), compiler.include_source_info(true).compile()) {
        (Err(plain), Err(located)) => assert!(plain == located && plain.line().is_some(), "{plain}\n{located}"),
        (Ok(plain), Ok(mut located)) => {
            let bytes = located.encode_to_vec();
            assert_eq!(FileDescriptorSet::decode(&bytes).unwrap(), located);
            located.file.iter_mut().for_each(|file| file.source_code_info = None);
            assert_eq!(plain, located);
            if let Err(error) = DescriptorPool::decode(&bytes) {
                assert_eq!(error.kind(), SchemaErrorKind::TooLarge, "{error}");
            }
        }
        (plain, located) => panic!("{plain:?} against {located:?}"),
    }
}
