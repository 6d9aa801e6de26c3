//! A gRPC proxy that filters a stream on each message's header, and never decodes a body.
//!
//! It starts a store and the proxy on loopback ports of its own, and sends parcels through both. Run it with
//! `cargo run -p tagwire-grpc-tests --example proxy`.

use std::error::Error;

use tagwire::{LazyRef, Message, Owned, UnknownFieldsRef};
use tokio_stream::StreamExt;
use tonic::transport::{Channel, Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming};

#[derive(Message, Clone, Copy, Default)]
struct Parcel<'a> {
    #[field(1)]
    header: Header<'a>,
    #[field(2)]
    body: LazyRef<'a, Body<'a>>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy, Default)]
struct Header<'a> {
    #[field(1)]
    tenant: &'a str,
    #[field(2)]
    hops: u32,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy)]
struct Body<'a> {
    #[field(1)]
    lines: &'a [&'a str],
}

#[derive(Message, Debug, Default, PartialEq)]
struct Receipt {
    #[field(1)]
    parcels: u32,
    #[field(2)]
    lines: usize,
    #[field(3)]
    hops: u32,
}

type Sent = Owned<Parcel<'static>>;

#[tagwire::service(package = "post.v1")]
trait Post {
    async fn send(parcels: Stream<Sent>) -> Receipt;
}

/// Passes on the parcels of one tenant.
struct Proxy {
    tenant: &'static str,
    store: post_client::PostClient<Channel>,
}

#[tonic::async_trait]
impl Post for Proxy {
    async fn send(&self, request: Request<Streaming<Sent>>) -> Result<Response<Receipt>, Status> {
        let (mut parcels, mut store) = (request.into_inner(), self.store.clone());
        let (sender, passed) = tokio::sync::mpsc::channel(16);
        let filter = async move {
            while let Some(parcel) = parcels.message().await? {
                if parcel.get().header.tenant == self.tenant && sender.send(with_hop(&parcel)).await.is_err() {
                    break;
                }
            }
            Ok(())
        };
        let ((), receipt) = tokio::try_join!(filter, store.send(tokio_stream::wrappers::ReceiverStream::new(passed)))?;
        Ok(Response::new(receipt.into_inner()))
    }
}

/// The parcel with one more hop. Its strings and its body are still those of the input, and its arena is a used one.
fn with_hop(parcel: &Sent) -> Sent {
    parcel.map(|parcel, _| Parcel {
        header: Header { hops: parcel.header.hops.saturating_add(1), ..parcel.header },
        ..*parcel
    })
}

/// Opens each parcel.
struct Store;

#[tonic::async_trait]
impl Post for Store {
    async fn send(&self, request: Request<Streaming<Sent>>) -> Result<Response<Receipt>, Status> {
        let (mut parcels, mut receipt) = (request.into_inner(), Receipt::default());
        while let Some(parcel) = parcels.message().await? {
            let body: Owned<Body> = parcel.try_map(|parcel, arena| parcel.body.decode_in(arena))?;
            receipt.parcels += 1;
            receipt.lines += body.get().lines.len();
            receipt.hops = receipt.hops.max(parcel.get().header.hops);
        }
        Ok(Response::new(receipt))
    }
}

/// Starts `service` on a free loopback port, and connects to it.
async fn serve(service: impl Post) -> Result<post_client::PostClient<Channel>, Box<dyn Error>> {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?.with_nodelay(Some(true));
    let address = format!("http://{}", incoming.local_addr()?);
    tokio::spawn(Server::builder().add_service(post_server::PostServer::new(service)).serve_with_incoming(incoming));
    Ok(post_client::PostClient::connect(address).await?)
}

/// Sends 100 parcels for each of two tenants.
async fn run() -> Result<Receipt, Box<dyn Error>> {
    let mut proxy = serve(Proxy { tenant: "tea", store: serve(Store).await? }).await?;
    let body = Body { lines: &["a line of the body"; 1000] }.encode_to_vec();
    let parcels = tokio_stream::iter(["tea", "ale"].repeat(100)).map(move |tenant| {
        Sent::build(|arena| Parcel {
            header: Header { tenant, ..Header::default() },
            body: LazyRef::from_encoded(arena.alloc_slice(&body)),
            ..Parcel::default()
        })
    });
    Ok(proxy.send(parcels).await?.into_inner())
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", run().await?);
    Ok(())
}

#[tokio::test]
async fn only_one_tenant_gets_through() {
    assert_eq!(run().await.unwrap(), Receipt { parcels: 100, lines: 100_000, hops: 1 });
}
