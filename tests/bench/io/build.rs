//! Generates each contestant's types for both workloads, and the echo service for prost.

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

use prost::Message;
use tonic_build::manual::{Builder, Method, Service};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut services = Vec::new();
    for (workload, service) in [("reservation", "Small"), ("tpu_page", "Page")] {
        let variable = workload.to_uppercase();
        println!("cargo::rerun-if-env-changed={variable}");
        let folder = env::var(&variable).map_err(|_| format!("{variable} is not set: use tests/bench/io/run"))?;
        let schema = Path::new(&folder).join("schema.binpb");
        let [ours, prost, buffa] = ["tagwire", "prost", "buffa"].map(|name| out.join(name).join(workload));

        tagwire::schema::Importer::new()
            .descriptor_set_file(&schema)
            .builders(false)
            .write_to(ours.join("types.rs"))?;
        [&prost, &buffa].into_iter().try_for_each(fs::create_dir_all)?;
        let files = prost_types::FileDescriptorSet::decode(&*fs::read(&schema)?)?;
        prost_build::Config::new().out_dir(prost).include_file("types.rs").compile_fds(files)?;
        let config = buffa_build::Config::new().descriptor_set(&schema).files(&["schema.proto"]);
        config.unbox_oneof().generate_views(false).out_dir(buffa).include_file("types.rs").compile()?;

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
