//! Generates each contestant's types for both workloads, and the echo service for prost.

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

use prost::Message;
use tagwire::schema::{Compiler, Importer};
use tonic_build::manual::{Builder, Method, Service};

/// The field that is `Bytes` for everyone.
const PARTS: &str = ".tpu_page.Upload.parts";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut services = Vec::new();
    for (workload, service) in [("reservation", "Small"), ("tpu_page", "Page")] {
        let variable = workload.to_uppercase();
        println!("cargo::rerun-if-env-changed={variable}");
        let folder = env::var(&variable).map_err(|_| format!("{variable} is not set: use tests/bench/io/run"))?;
        let [ours, arena, prost, buffa] = ["tagwire", "arena", "prost", "buffa"].map(|it| out.join(it).join(workload));

        let importer = || Importer::new().descriptor_set_file(Path::new(&folder).join("schema.binpb")).builders(false);
        importer().write_to(ours.join("types.rs"))?;
        importer().borrowed(true).write_to(arena.join("types.rs"))?;

        let names: &[_] = if workload == "tpu_page" { &["schema.proto", "calls.proto"] } else { &["schema.proto"] };
        let compiler = Compiler::new().include(&folder).source("calls.proto", include_str!("calls.proto"));
        let set = tagwire::Message::encode_to_vec(&compiler.files(names).compile()?);
        [&prost, &buffa].into_iter().try_for_each(fs::create_dir_all)?;
        let files = prost_types::FileDescriptorSet::decode(&*set)?;
        prost_build::Config::new().bytes([PARTS]).out_dir(prost).include_file("types.rs").compile_fds(files)?;
        fs::write(buffa.join("set.binpb"), set)?;
        let config = buffa_build::Config::new().descriptor_set(buffa.join("set.binpb")).files(names).unbox_oneof();
        config.lazy_views(true).use_bytes_type_in(&[PARTS]).out_dir(buffa).include_file("types.rs").compile()?;

        let message = format!("crate::contestants::with_prost::{service}");
        let method = |name: &str, route: &str| {
            let method = Method::builder().name(name).route_name(route).codec_path("tonic_prost::ProstCodec");
            method.input_type(&message).output_type(&message)
        };
        let streamed = method("echo_all", "EchoAll").client_streaming().server_streaming();
        let service = Service::builder().package("bench").name(format!("{service}Echo"));
        services.push(service.method(method("echo", "Echo").build()).method(streamed.build()).build());
    }
    Builder::new().out_dir(out).compile(&services);
    Ok(())
}
