//! The Rust side of the suites for descriptors and export.

use std::error::Error;

use tagwire::reflect::prelude::*;
use tagwire::reflect::{DescriptorPool, MessageDescriptor};
use tagwire::schema::Schema;
use tagwire::well_known::descriptor::{FileDescriptorSet, FileOptions};
use tagwire::{DecodeOwned, Message};
use tagwire_interop::{Answer, Request, serve, with_type};
use tagwire_messages::google::cloud::{aiplatform, batch, tpu};
use tagwire_messages::google::rpc;
use tagwire_messages::tensorflow;

use self::awkward::{cyclic, generic, legacy, mixed, names, plain};

mod awkward;

fn export(schema: Schema<'_>, request: &Request) -> Answer {
    match (request.operation, request.inputs.first()) {
        ("descriptor_set", _) => Ok(schema.to_descriptor_set()?.encode_to_vec()),
        ("write", Some(folder)) => Ok(schema.write_proto_files(str::from_utf8(folder)?).map(|_| Vec::new())?),
        (operation, _) => Err(format!("there is no operation {operation} with these inputs").into()),
    }
}

fn with_extensions(schema: Schema<'_>) -> Schema<'_> {
    schema.and::<legacy::Bonus>().and::<legacy::BagNote>()
}

fn answer<M: Message + DecodeOwned>(request: &Request) -> Answer {
    match (request.operation, &request.inputs[..]) {
        ("recode", [bytes]) => Ok(M::decode(bytes)?.encode_to_vec()),
        _ if request.type_name == "legacy.Record" => export(with_extensions(Schema::of::<M>()), request),
        _ => export(Schema::of::<M>(), request),
    }
}

fn everything() -> Schema<'static> {
    let roots: [MessageDescriptor<'_>; 10] = [
        mixed::Both::descriptor(),
        plain::Everything::descriptor(),
        generic::Pages::descriptor(),
        cyclic::Top::descriptor(),
        names::Hostile::descriptor(),
        aiplatform::v1::WorkerPoolSpec::descriptor(),
        batch::v1alpha::LifecyclePolicy::descriptor(),
        tpu::v2alpha1::ListQueuedResourcesRequest::descriptor(),
        tpu::v2alpha1::ListQueuedResourcesResponse::descriptor(),
        tpu::v2alpha1::Reservation::descriptor(),
    ];
    let details = rpc::Status::descriptor().fields().flat_map(|field| field.any_types());
    with_extensions(
        roots.into_iter().chain(details).fold(Schema::of::<tensorflow::CleanupAllRequest>(), Schema::message),
    )
}

/// Our own packages, given what the generators for Go and C# need, beside Google's types, which have it.
fn for_generators() -> Schema<'static> {
    let schema = Schema::of::<generic::Pages>().and::<aiplatform::v1::WorkerPoolSpec>().and::<rpc::Status>();
    let packages = [("plain.v1", "plain"), ("generic", "generic")];
    packages.into_iter().fold(schema, |schema, (package, name)| {
        let options = FileOptions { go_package: Some(format!("example.com/{name}")), ..Default::default() };
        schema.file_path(package, format!("{name}/v1/{name}.proto")).file_options(package, options)
    })
}

fn sample() -> Answer {
    let mut bag = legacy::Bag::empty();
    bag.set_extension::<legacy::BagNote>(Some(legacy::Note { text: Some("hi".into()) }));
    let mut record = legacy::Record::empty();
    (record.id, record.level, record.loose) = (7, Some(legacy::Level::High), vec![-1, 2]);
    (record.line, record.bag) = (vec![legacy::Line { count: Some(3) }], Some(bag));
    record.set_extension::<legacy::Bonus>(Some(-5));
    Ok(record.encode_to_vec())
}

fn main() -> Result<(), Box<dyn Error>> {
    serve(|request| match request.type_name {
        _ if request.operation == "sample" => sample(),
        "all" => export(everything(), request),
        "generators" => export(for_generators(), request),
        "descriptor" => export(Schema::of::<FileDescriptorSet>(), request),
        "loaded" => {
            let pool = DescriptorPool::decode(request.inputs.last().ok_or("the set is missing")?)?;
            export(Schema::new().pool(&pool), request)
        }
        "plain.v1.Everything" => answer::<plain::Everything>(request),
        "legacy.Record" => answer::<legacy::Record>(request),
        "mixed.Both" => answer::<mixed::Both>(request),
        "generic.Pages" => answer::<generic::Pages>(request),
        "north.Top" => answer::<cyclic::Top>(request),
        "message.names.Hostile" => answer::<names::Hostile>(request),
        name => with_type!(name, answer(request)),
    })
}
