//! Generates a service with tonic-build alone, to test the codec as its `codec_path`.

use tonic_build::manual::{Builder, Method, Service};

fn main() {
    let method = |name, route, codec| {
        let value = "tagwire::well_known::Value";
        Method::builder().name(name).route_name(route).input_type(value).output_type(value).codec_path(codec).build()
    };
    let service = Service::builder()
        .name("Echo")
        .package("manual")
        .method(method("plain", "Plain", "tagwire::grpc::Codec"))
        .method(method("shallow", "Shallow", "super::ShallowCodec"));
    Builder::new().compile(&[service.build()]);
    println!("cargo::rerun-if-changed=build.rs");
}
