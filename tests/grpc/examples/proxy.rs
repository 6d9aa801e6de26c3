//! A gRPC proxy that filters a stream on each message's header, and never decodes a body.
//!
//! tagwire allocates nothing for a parcel here. tonic and h2 do for their buffers, which many small parcels share.
//!
//! It starts a store and the proxy on loopback ports of its own, and sends parcels through both. Run it with
//! `cargo run -p tagwire-grpc-tests --example proxy`.

use std::error::Error;

use tagwire::{LazyRef, Message, Owned, UnknownFieldsRef};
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

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Starts `service` on a free loopback port, and gives its address.
fn serve(service: impl Post) -> Outcome<String> {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?.with_nodelay(Some(true));
    let address = format!("http://{}", incoming.local_addr()?);
    // HTTP/2 allocates for each frame that it reads, and by default a frame has only 16 KiB.
    let mut server = Server::builder().max_frame_size(1 << 20);
    tokio::spawn(server.add_service(post_server::PostServer::new(service)).serve_with_incoming(incoming));
    Ok(address)
}

/// Starts a proxy for the tenant "tea" in front of the store at `address`.
async fn serve_proxy(address: String) -> Outcome<String> {
    serve(Proxy { tenant: "tea", store: post_client::PostClient::connect(address).await? })
}

fn parcel(tenant: &'static str, lines: usize) -> Sent {
    let body = Body { lines: &vec!["a line of the body"; lines] }.encode_to_vec();
    Sent::build(|arena| Parcel {
        header: Header { tenant, ..Header::default() },
        body: LazyRef::from_encoded(arena.alloc_slice(&body)),
        ..Parcel::default()
    })
}

/// Sends `count` parcels of that many `lines` for each of two tenants.
async fn send(address: String, count: usize, lines: usize) -> Outcome<Receipt> {
    let parcels = [parcel("tea", lines), parcel("ale", lines)];
    let parcels = tokio_stream::iter(parcels.into_iter().cycle().take(2 * count));
    Ok(post_client::PostClient::connect(address).await?.send(parcels).await?.into_inner())
}

#[tokio::main]
async fn main() -> Outcome<()> {
    let proxy = serve_proxy(serve(Store)?).await?;
    println!("{:?}", send(proxy, 100, 1000).await?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use allocation_counter::measure;
    use tokio::runtime::Builder;

    use super::*;

    /// The proxy has a thread to itself, whose allocations are counted. The store and the client run on another.
    #[test]
    fn one_tenant_gets_through_and_the_proxy_hardly_allocates() {
        let others = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let own = Builder::new_current_thread().enable_all().build().unwrap();
        let proxy = own.block_on(serve_proxy(others.block_on(async { serve(Store) }).unwrap())).unwrap();
        for (count, lines, most) in [(5000, 5, 0.5), (2000, 50, 1.0), (100, 5000, 12.0)] {
            let round = || {
                let proxy = proxy.clone();
                let sent = others.spawn(async move { send(proxy, count, lines).await.unwrap() });
                assert_eq!(
                    own.block_on(sent).unwrap(),
                    Receipt { parcels: count as u32, lines: count * lines, hops: 1 }
                );
            };
            round();
            let each = measure(round).count_total as f64 / (2 * count) as f64;
            println!("{each:.2} allocations for each parcel of {lines} lines");
            assert!(each < most);
        }

        // None of those is ours: this is the proxy's work, with a full queue and no transport.
        for lines in [5, 50, 5000] {
            let (input, mut output) = (tagwire::Bytes::from(parcel("tea", lines).encode_to_vec()), Vec::new());
            let mut round = || {
                for parcel in [(); 16].map(|()| with_hop(&Sent::decode(input.clone()).unwrap())) {
                    output.clear();
                    parcel.encode(&mut output).unwrap();
                }
            };
            (0..10).for_each(|_| round());
            assert_eq!(measure(|| (0..10).for_each(|_| round())).count_total, 0);
        }
    }
}
