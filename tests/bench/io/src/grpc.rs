//! Echo calls on loopback, through tonic: one unary call at a time, or a stream both ways. The payloads are tagwire's
//! plain structs, its arena structs in an `Owned`, or prost's structs.
//!
//! Client and server share one thread, so a time is all the work of both, with no wait for another core to wake. Each
//! reply is the next pass's request: nothing is cloned, and a message changed on any trip fails the last comparison.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::runtime::Runtime;
use tonic::codegen::tokio_stream::{self, StreamExt};
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming};

use crate::contestants::{Payload, with_arena, with_prost, with_tagwire};
use crate::{PAGE, SMALL, Workload, decode_all, take_turns};

/// A turn is whole passes over the messages, until this much time has gone.
const TURN: Duration = Duration::from_millis(10);
/// The most messages in a pass of unary calls, which keeps a turn short.
const UNARY_CALLS: usize = 200;

/// A module with tagwire's services for the types of a contestant.
macro_rules! services {
    ($module:ident, $types:ident) => {
        mod $module {
            use super::$types::{Page, Small};

            #[tagwire::service(package = "bench")]
            pub trait SmallEcho {
                async fn echo(message: Small) -> Small;
                async fn echo_all(messages: Stream<Small>) -> Stream<Small>;
            }

            #[tagwire::service(package = "bench")]
            pub trait PageEcho {
                async fn echo(message: Page) -> Page;
                async fn echo_all(messages: Stream<Page>) -> Stream<Page>;
            }
        }
    };
}

services!(ours, with_tagwire);
services!(ours_in_arena, with_arena);

mod theirs {
    include!(concat!(env!("OUT_DIR"), "/bench.SmallEcho.rs"));
    include!(concat!(env!("OUT_DIR"), "/bench.PageEcho.rs"));
}

/// Takes one turn, and gives the microseconds of a message's trip there and back.
type Turn<'r> = Box<dyn FnMut() -> Result<f64> + 'r>;

fn turn<'r, R: Payload + Clone + PartialEq + 'r>(
    runtime: &'r Runtime,
    (workload, streamed): (Workload, bool),
    mut pass: impl AsyncFnMut(Vec<R>) -> Result<Vec<R>, Status> + 'r,
) -> Result<Turn<'r>> {
    let mut expected = decode_all::<R>(workload.file)?;
    expected.truncate(if streamed { usize::MAX } else { UNARY_CALLS });
    let mut messages = expected.clone();
    Ok(Box::new(move || {
        let (start, mut trips) = (Instant::now(), 0);
        while start.elapsed() < TURN {
            messages = runtime.block_on(pass(std::mem::take(&mut messages)))?;
            trips += messages.len();
        }
        let micros = start.elapsed().as_secs_f64() * 1e6 / trips as f64;
        ensure!(messages == expected, "{}: a message came back changed", workload.name);
        Ok(micros)
    }))
}

/// For each library, starts an echo server and gives the turn of a client of it.
macro_rules! contestants {
    ($runtime:expr, $row:expr, $($names:tt)*) => {
        [
            contestant!($runtime, $row, with_tagwire, ours, $($names)*),
            contestant!($runtime, $row, with_arena, ours_in_arena, $($names)*),
            contestant!($runtime, $row, with_prost, theirs, $($names)*),
        ]
    };
}

macro_rules! contestant {
    (
        $runtime:expr, $row:expr, $types:ident, $stubs:ident,
        $message:ident, $servers:ident::{$service:ident, $server:ident}, $clients:ident::$client:ident
    ) => {{
        type Sent = $types::$message;
        struct Echo;

        #[tonic::async_trait]
        impl $stubs::$servers::$service for Echo {
            type EchoAllStream = Streaming<Sent>;

            async fn echo(&self, request: Request<Sent>) -> Result<Response<Sent>, Status> {
                Ok(Response::new(request.into_inner()))
            }

            async fn echo_all(&self, request: Request<Streaming<Sent>>) -> Result<Response<Streaming<Sent>>, Status> {
                Ok(Response::new(request.into_inner()))
            }
        }

        let mut client = $runtime.block_on(async {
            let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?.with_nodelay(Some(true));
            let address = format!("http://{}", incoming.local_addr()?);
            tokio::spawn(Server::builder().serve_with_incoming($stubs::$servers::$server::new(Echo), incoming));
            anyhow::Ok($stubs::$clients::$client::connect(address).await?)
        })?;
        let streamed = $row.1;
        turn(&$runtime, $row, async move |messages: Vec<Sent>| {
            if streamed {
                return client.echo_all(tokio_stream::iter(messages)).await?.into_inner().collect().await;
            }
            let mut replies = Vec::with_capacity(messages.len());
            for message in messages {
                replies.push(client.echo(message).await?.into_inner());
            }
            Ok(replies)
        })?
    }};
}

pub fn table(rounds: u64) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    println!("| gRPC round trip | tagwire, µs | tagwire `Owned`, µs | prost, µs | ratio | ratio with `Owned` |");
    println!("|---|--:|--:|--:|--:|--:|");
    for row @ (workload, streamed) in [(SMALL, false), (PAGE, false), (SMALL, true), (PAGE, true)] {
        let mut turns = if workload.name == SMALL.name {
            contestants!(runtime, row, Small, small_echo_server::{SmallEcho, SmallEchoServer}, small_echo_client::SmallEchoClient)
        } else {
            contestants!(runtime, row, Page, page_echo_server::{PageEcho, PageEchoServer}, page_echo_client::PageEchoClient)
        };
        // The gap on small messages is narrow, and these turns are short, so there are more of them.
        let [ours, arena, prost] = take_turns(3 * rounds, |contestant| turns[contestant]())?;
        let kind = if streamed { "streamed" } else { "unary" };
        let ratios = format!("{:.2} | {:.2}", prost / ours, prost / arena);
        println!("| {kind} {} | {ours:.2} | {arena:.2} | {prost:.2} | {ratios} |", workload.name);
    }
    println!();
    Ok(())
}
