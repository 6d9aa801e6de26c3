//! `generate VARIANT WORKLOAD OUT` imports WORKLOAD/schema.proto as OUT/types.rs.
//!
//! This is what a user's build script would do. It is a program here because a build script would compile tagwire a
//! second time, with the importer, after every change to it.

use std::env;
use std::error::Error;
use std::path::Path;

use tagwire::schema::Importer;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [variant, workload, out] = &args[..] else { return Err("usage: generate VARIANT WORKLOAD OUT".into()) };
    let importer = Importer::new().include(workload).file(Path::new(workload).join("schema.proto"));
    let importer = match variant.as_str() {
        "tagwire" => importer,
        "tagwire_inline" => importer.inline_strings(true),
        "tagwire_borrowed" => importer.borrowed(true),
        "tagwire_no_builder" => importer.builders(false),
        "tagwire_prost" => importer.prost_compatible(true),
        _ => return Err(format!("no variant is named {variant}").into()),
    };
    Ok(importer.write_to(Path::new(out).join("types.rs"))?)
}
