//! Calls of a code-first service, over loopback.

use std::collections::BTreeMap;
use std::error::Error;

use tagwire::grpc::{Codec, Limits};
use tagwire::{Bytes, DecodeError, DecodeOptions, Message};
use tokio_stream::StreamExt;
use tonic::codegen::BoxStream;
use tonic::transport::{Channel, Server, server::TcpIncoming};
use tonic::{Code, Request, Response, Status, Streaming};

use self::store_client::StoreClient;

/// Named after something that tonic's generated code imports.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "store.v1")]
struct Body {
    #[field(1)]
    name: String,
    #[field(2)]
    parts: Vec<Bytes>,
    #[field(3)]
    children: BTreeMap<String, Body>,
}

#[derive(Message, Debug, PartialEq)]
#[message(package = "store.v1")]
struct Page<T> {
    #[field(1)]
    items: Vec<T>,
}

struct Strict;

impl Limits for Strict {
    fn decode_options() -> DecodeOptions<'static> {
        DecodeOptions::new().max_depth(4).max_memory(1 << 20)
    }
}

/// Keeps things.
#[tagwire::service(package = "store.v1", limits = Strict, default_stubs)]
trait Store {
    /// Gives back what it gets.
    async fn echo(body: Body) -> Body;
    async fn children(body: Body) -> Stream<Body>;
    #[rpc(name = "CollectALL")]
    async fn collect(bodies: Stream<Body>) -> Page<Body>;
    async fn echo_each(bodies: Stream<Body>) -> Stream<Body>;
    #[deprecated]
    async fn connect_(nothing: tagwire::well_known::Empty) -> tagwire::well_known::Empty;
}

struct Mirror;

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl Store for Mirror {
    async fn echo(&self, body: Request<Body>) -> Answer<Body> {
        Ok(Response::new(body.into_inner()))
    }

    async fn children(&self, body: Request<Body>) -> Answer<BoxStream<Body>> {
        Ok(Response::new(Box::pin(tokio_stream::iter(body.into_inner().children.into_values().map(Ok)))))
    }

    async fn collect(&self, bodies: Request<Streaming<Body>>) -> Answer<Page<Body>> {
        Ok(Response::new(Page { items: bodies.into_inner().collect::<Result<_, _>>().await? }))
    }

    async fn echo_each(&self, bodies: Request<Streaming<Body>>) -> Answer<BoxStream<Body>> {
        Ok(Response::new(Box::pin(bodies.into_inner())))
    }
}

async fn serve() -> Channel {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = format!("http://{}", incoming.local_addr().unwrap());
    tokio::spawn(Server::builder().add_service(store_server::StoreServer::new(Mirror)).serve_with_incoming(incoming));
    Channel::from_shared(address).unwrap().connect().await.unwrap()
}

fn named(name: &str) -> Body {
    Body { name: name.into(), ..Body::default() }
}

/// A `Body` whose name need not be UTF-8.
#[derive(Message)]
struct Loose {
    #[field(1)]
    name: Vec<u8>,
    #[field(3)]
    children: BTreeMap<String, Loose>,
}

/// How the server refuses a body whose child `key` has a name that is not UTF-8.
async fn refusal_of_child(key: &str) -> Status {
    let request = Loose::builder().put_children(key, Loose::builder().set_name(b"\xff")).build();
    let mut client = tonic::client::Grpc::new(serve().await);
    client.ready().await.unwrap();
    let path = "/store.v1.Store/Echo".parse().unwrap();
    client.unary(Request::new(request), path, Codec::<Loose, Body>::default()).await.unwrap_err()
}

#[tokio::test]
async fn all_four_kinds_of_call_work() {
    let mut client = StoreClient::new(serve().await);
    // An empty message is a frame of no bytes, and a large one spans HTTP/2 frames.
    let bodies = [named("a"), named(""), named(&"z".repeat(100_000))];
    let parent = Body {
        children: bodies.iter().zip(0..).map(|(body, key)| (format!("{key}"), body.clone())).collect(),
        ..named("p")
    };

    assert_eq!(client.echo(parent.clone()).await.unwrap().into_inner(), parent);
    let children = client.children(parent).await.unwrap().into_inner();
    assert_eq!(children.collect::<Result<Vec<_>, _>>().await.unwrap(), bodies);
    assert_eq!(client.collect(tokio_stream::iter(bodies.clone())).await.unwrap().into_inner().items, bodies);
    let echoes = client.echo_each(tokio_stream::iter(bodies.clone())).await.unwrap().into_inner();
    assert_eq!(echoes.collect::<Result<Vec<_>, _>>().await.unwrap(), bodies);
    #[expect(deprecated)]
    let stub = client.connect_(tagwire::well_known::Empty::default()).await;
    assert_eq!(stub.unwrap_err().code(), Code::Unimplemented);
}

#[tokio::test]
async fn bytes_fields_are_slices_of_one_buffer() {
    let body = Body { parts: vec![vec![1; 1000].into(), vec![2; 1000].into()], ..Body::default() };
    let parts = StoreClient::new(serve().await).echo(body).await.unwrap().into_inner().parts;
    // Between them lie a tag and a length of two bytes.
    assert_eq!(parts[0].as_ptr_range().end.wrapping_add(3), parts[1].as_ptr());
}

#[tokio::test]
async fn a_bad_request_gives_a_status_with_the_path() {
    let status = refusal_of_child("a").await;
    assert_eq!(status.code(), Code::Internal);
    assert!(status.message().starts_with("Body.children[\"a\"].name: invalid UTF-8 at byte "), "{status}");
}

#[tokio::test]
async fn a_status_fits_in_a_header_however_long_the_path() {
    let status = refusal_of_child(&"🦀".repeat(100_000)).await;
    assert!(status.message().starts_with("Body.children[\"🦀"), "{status}");
    assert!(status.message().contains("🦀...].name: invalid UTF-8") && status.message().len() < 2100, "{status}");

    let nest = |child, _| Loose::builder().put_children("🦀".repeat(100), child).build();
    let deep = (0..40).fold(Loose::builder().set_name(b"\xff").build(), nest);
    let status = Status::from(Body::decode(&deep.encode_to_vec()).unwrap_err());
    assert!(status.message().contains(".name: invalid UTF-8") && status.message().len() < 2100, "{status}");
}

#[tokio::test]
async fn limits_come_from_the_type() {
    let mut client = StoreClient::new(serve().await);
    let nested = |levels| (0..levels).fold(named("leaf"), |body, _| Body::builder().put_children("k", body).build());
    assert_eq!(client.echo(nested(2)).await.unwrap().into_inner(), nested(2));
    let status = client.echo(nested(3)).await.unwrap_err();
    assert!(status.message().ends_with("DecodeOptions::max_depth"), "{status}");
    let status = client.echo(Body { parts: vec![Bytes::new(); 100_000], ..Body::default() }).await.unwrap_err();
    assert_eq!(status.code(), Code::ResourceExhausted, "{status}");
}

#[tokio::test]
async fn a_bad_response_keeps_its_error_as_the_source() {
    // The page is one level deeper than the request, and so past the client's limit alone.
    let deep = (0..2).fold(named("leaf"), |body, _| Body::builder().put_children("k", body).build());
    let status = StoreClient::new(serve().await).collect(tokio_stream::iter([deep])).await.unwrap_err();
    let error: &DecodeError = status.source().unwrap().downcast_ref().unwrap();
    assert!(error.path().contains(".items[0].children"), "{error}");
}

#[test]
fn the_service_is_exported_with_its_types() {
    assert_eq!(store_client::descriptor(), store_server::descriptor());
    let files = tagwire::schema::Schema::new().service(store_server::descriptor()).to_proto_files().unwrap();
    for line in [
        "message Page_Body {",
        "// Keeps things.\nservice Store {",
        "  // Gives back what it gets.\n  rpc Echo(Body) returns (Body);",
        "  rpc Children(Body) returns (stream Body);",
        "  rpc CollectALL(stream Body) returns (Page_Body);",
        "  rpc EchoEach(stream Body) returns (stream Body);",
        "  rpc Connect(google.protobuf.Empty) returns (google.protobuf.Empty) {\n    option deprecated = true;",
    ] {
        assert!(files[0].text.contains(line), "no `{line}` in:\n{}", files[0].text);
    }
}
