//! `peer-generate VARIANT WORKLOAD OUT` writes OUT/types.rs, with a module for each part of the package, from the
//! descriptor set WORKLOAD/schema.binpb.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use prost::Message;
use prost_types::FileDescriptorSet;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let args: Vec<String> = env::args().skip(1).collect();
    let [variant, workload, out] = &args[..] else { return Err("usage: peer-generate VARIANT WORKLOAD OUT".into()) };
    let (schema, out) = (Path::new(workload).join("schema.binpb"), Path::new(out));
    let stock = buffa_build::Config::new().descriptor_set(&schema).files(&["schema.proto"]);
    let stock = stock.out_dir(out).include_file("types.rs");
    // Timed buffa types have unboxed oneofs, which saves an allocation for each. Build cost takes the stock setting.
    match variant.as_str() {
        "prost" => prost_types(&schema, out, false),
        "prost_formats" => prost_types(&schema, out, true),
        "buffa_stock" => stock.compile(),
        "buffa" => stock.unbox_oneof().compile(),
        "buffa_inline" => stock.unbox_oneof().generate_views(false).string_type_custom("crate::Inline").compile(),
        "buffa_formats" => {
            let owned = stock.unbox_oneof().generate_views(false);
            owned.generate_json(true).generate_text(true).generate_reflection(true).compile()
        }
        _ => Err(format!("no variant is named {variant}").into()),
    }
}

fn prost_types(schema: &Path, out: &Path, json: bool) -> Outcome {
    let bytes = fs::read(schema)?;
    let files = FileDescriptorSet::decode(&*bytes)?;
    let package = files.file[0].package().to_owned();
    prost_build::Config::new().out_dir(out).include_file("types.rs").compile_fds(files)?;
    if json {
        pbjson_build::Builder::new().out_dir(out).register_descriptors(&bytes)?.build(&[format!(".{package}")])?;
        let types = out.join(format!("{package}.rs"));
        fs::write(&types, fs::read_to_string(&types)? + &format!("include!(\"{package}.serde.rs\");\n"))?;
    }
    Ok(())
}
