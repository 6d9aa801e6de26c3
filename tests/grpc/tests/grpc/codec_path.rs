//! Calls, over loopback, of the service that build.rs generates with tonic-build and this crate's codec.

use tagwire::DecodeOptions;
use tagwire::grpc::{Codec, Limits};
use tagwire::well_known::{ListValue, Value};
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status};

include!(concat!(env!("OUT_DIR"), "/manual.Echo.rs"));

struct Shallow;

impl Limits for Shallow {
    fn decode_options() -> DecodeOptions<'static> {
        DecodeOptions::new().max_depth(1)
    }
}

type ShallowCodec<Sent, Received> = Codec<Sent, Received, Shallow>;

struct Mirror;

#[tonic::async_trait]
impl echo_server::Echo for Mirror {
    async fn plain(&self, value: Request<Value>) -> Result<Response<Value>, Status> {
        Ok(Response::new(value.into_inner()))
    }

    async fn shallow(&self, value: Request<Value>) -> Result<Response<Value>, Status> {
        self.plain(value).await
    }
}

#[tokio::test]
async fn the_codec_and_an_alias_with_limits_serve_as_a_codec_path() {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = format!("http://{}", incoming.local_addr().unwrap());
    tokio::spawn(Server::builder().add_service(echo_server::EchoServer::new(Mirror)).serve_with_incoming(incoming));
    let mut client = echo_client::EchoClient::connect(address).await.unwrap();

    let (flat, nested) = (Value::from("tea"), Value::from(ListValue::from_iter([Value::from("tea")])));
    assert_eq!(client.plain(nested.clone()).await.unwrap().into_inner(), nested);
    assert_eq!(client.shallow(flat.clone()).await.unwrap().into_inner(), flat);
    let status = client.shallow(nested).await.unwrap_err();
    assert!(status.message().ends_with("DecodeOptions::max_depth"), "{status}");
}
