//! Imported services. src/imported.rs is the importer's output, so that the compiler and clippy check it too.

use std::path::Path;

use tagwire::reflect::ServiceDescriptor;
use tagwire::schema::Importer;
use tagwire_grpc_tests as imported;

fn importer() -> Importer {
    Importer::new()
        .include(Path::new(env!("CARGO_MANIFEST_DIR")).join("protos"))
        .files(["awkward.proto", "relay.proto"])
}

/// The service's name, and then each method as a .proto file has it.
fn outline(service: ServiceDescriptor<'_>) -> Vec<String> {
    let stream = |is_stream| if is_stream { "stream " } else { "" };
    let methods = service.methods().map(|method| {
        let (input, output) = (method.input().full_name(), method.output().full_name());
        let (sends, gets) = (stream(method.is_client_streaming()), stream(method.is_server_streaming()));
        format!("{}({sends}{input}) {gets}{output}", method.name())
    });
    [service.full_name().into()].into_iter().chain(methods).collect()
}

#[test]
fn the_committed_output_is_current() {
    let (source, committed) = (importer().services(true).generate().unwrap(), include_str!("../../src/imported.rs"));
    let command = "tagwire import -I protos awkward.proto relay.proto --services --out src/imported.rs";
    assert!(source.lines().eq(committed.lines()), "in tests/grpc, run `{command}`");
}

#[test]
fn the_committed_borrowed_output_is_current() {
    let protos = Path::new(env!("CARGO_MANIFEST_DIR")).join("protos");
    let source =
        Importer::new().include(protos).files(["relay.proto"]).services(true).borrowed(true).generate().unwrap();
    let command = "tagwire import -I protos relay.proto --services --borrowed --out src/borrowed.rs";
    assert!(source.lines().eq(include_str!("../../src/borrowed.rs").lines()), "in tests/grpc, run `{command}`");
}

#[test]
fn awkward_names_are_kept_in_grpc() {
    let context = imported::context_service_server::descriptor();
    assert_eq!(
        outline(context),
        [
            "Context",
            "Connect(google.protobuf.Empty) stream Stream",
            "New(stream Stream.Result) Bytes",
            "Clone(Bytes) Bytes",
            "Type(relay.v1.Note) Bytes",
            "Self(Bytes) Bytes",
            "GetHTTPUrl(Bytes) stream Bytes",
            "GetHttpUrl(Bytes) stream Bytes",
            "lower_case(Bytes) stream Bytes",
        ]
    );
    assert!(context.is_deprecated() && context.method_by_name("GetHttpUrl").unwrap().is_deprecated());
    assert_eq!(imported::context_service_server::SERVICE_NAME, "Context");
    assert_eq!(outline(imported::stream_builder_service_client::descriptor()), ["StreamBuilder"]);
    assert_eq!(outline(imported::iam_policy_client::descriptor()), ["IAMPolicy", "Get(Bytes) Bytes"]);
}

#[test]
fn services_are_left_out_unless_asked_for() {
    assert!(!importer().generate().unwrap().contains("pub trait"));
}

#[test]
fn services_can_have_limits() {
    let source = importer().services(true).service_limits("crate::Strict").generate().unwrap();
    assert!(source.contains("limits = crate::Strict"), "{source}");
}

#[test]
fn options_that_could_not_compile_are_refused() {
    for (importer, why) in [
        (importer().services(true).no_std(true), "needs std"),
        (importer().service_limits("crate::Strict"), "needs `services`"),
        (importer().services(true).service_limits("A)] struct B;"), "takes a type's path"),
        (importer().services(true).service_limits(""), "takes a type's path"),
    ] {
        let error = importer.generate().unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[test]
fn a_service_keeps_its_file_and_its_options() {
    let schema = tagwire::schema::Schema::new().service(imported::relay::v1::relay_server::descriptor());
    let file = schema.to_proto_files().unwrap().remove(0);
    assert!(
        file.path == "relay.proto" && file.text.contains("option idempotency_level = NO_SIDE_EFFECTS;"),
        "{}",
        file.text
    );
}
