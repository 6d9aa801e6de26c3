//! The Rust side of suites/grpc_peers.py.
//!
//! - `grpc serve FOLDER` serves the resources in FOLDER/resources.binpb, the relay and reflection. It exports its
//!   schema into FOLDER, prints its port, and runs until its standard input is closed.
//! - `grpc call PORT` makes each kind of call to a relay on that port, and prints the answers.

use std::error::Error;
use std::path::Path;
use std::{env, fs, io};

use imported::relay::v1::{Note, Relay, relay_client::RelayClient, relay_server};
use tagwire::Message;
use tagwire::schema::Schema;
use tagwire_messages::google::cloud::tpu::v2alpha1::{ListQueuedResourcesResponse, QueuedResource};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};
use tonic::codegen::BoxStream;
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming};

mod imported {
    include!("../../../grpc/src/imported.rs");
}

type Answer<T> = Result<Response<T>, Status>;

#[derive(Message)]
#[message(package = "google.cloud.tpu.v2alpha1")]
struct ListQueuedResourcesRequest {
    #[field(1)]
    parent: String,
    #[field(2)]
    page_size: i32,
    #[field(3)]
    page_token: String,
}

#[tagwire::service(package = "google.cloud.tpu.v2alpha1", no_client)]
trait Tpu {
    async fn list_queued_resources(request: ListQueuedResourcesRequest) -> ListQueuedResourcesResponse;
}

struct Queue(Vec<QueuedResource>);

#[tonic::async_trait]
impl Tpu for Queue {
    async fn list_queued_resources(
        &self,
        request: Request<ListQueuedResourcesRequest>,
    ) -> Answer<ListQueuedResourcesResponse> {
        let ListQueuedResourcesRequest { parent, page_size, page_token } = request.into_inner();
        if parent != "projects/p/locations/l" {
            return Err(Status::not_found(parent));
        }
        let start = if page_token.is_empty() { Ok(0) } else { page_token.parse() };
        let start: usize = start.map_err(|_| Status::invalid_argument(page_token))?;
        let page = self.0.iter().skip(start).take(page_size.max(1) as usize).cloned();
        let end = start + page.len();
        let token = if end < self.0.len() { end.to_string() } else { String::new() };
        Ok(Response::new(
            ListQueuedResourcesResponse::builder().add_all_queued_resources(page).set_next_page_token(token).build(),
        ))
    }
}

fn note(text: &str, count: i64) -> Note {
    Note::builder().set_text(text).set_count(count).build()
}

struct Relayer;

#[tonic::async_trait]
impl Relay for Relayer {
    type SplitStream = BoxStream<Note>;
    type ChatStream = BoxStream<Note>;

    async fn shout(&self, request: Request<Note>) -> Answer<Note> {
        Ok(Response::new(note(&request.get_ref().text.to_uppercase(), request.get_ref().count)))
    }

    async fn split(&self, request: Request<Note>) -> Answer<BoxStream<Note>> {
        let words: Vec<_> = request.get_ref().text.split(' ').zip(0..).map(|(word, index)| note(word, index)).collect();
        Ok(Response::new(Box::pin(tokio_stream::iter(words).map(Ok))))
    }

    async fn join(&self, request: Request<Streaming<Note>>) -> Answer<Note> {
        let notes: Vec<_> = request.into_inner().collect::<Result<_, _>>().await?;
        let text: String = notes.iter().map(|note| &*note.text).collect();
        Ok(Response::new(note(&text, notes.iter().map(|note| note.count).sum())))
    }

    async fn chat(&self, request: Request<Streaming<Note>>) -> Answer<BoxStream<Note>> {
        Ok(Response::new(Box::pin(request.into_inner().map(|sent| sent.map(|sent| note(&sent.text, 2 * sent.count))))))
    }
}

async fn serve(folder: &Path) -> Result<(), Box<dyn Error>> {
    let queue =
        Queue(ListQueuedResourcesResponse::decode(&fs::read(folder.join("resources.binpb"))?)?.queued_resources);
    let schema = Schema::new().service(tpu_server::descriptor()).service(relay_server::descriptor());
    schema.write_proto_files(folder.join("exported"))?;
    fs::write(folder.join("reflection.binpb"), tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET)?;
    let set = schema.to_descriptor_set()?.encode_to_vec();
    let reflection = tonic_reflection::server::Builder::configure().register_encoded_file_descriptor_set(&set);

    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?;
    println!("{}", incoming.local_addr()?.port());
    let router = Server::builder()
        .add_service(tpu_server::TpuServer::new(queue))
        .add_service(relay_server::RelayServer::new(Relayer))
        .add_service(reflection.build_v1()?);
    tokio::spawn(router.serve_with_incoming(incoming));
    tokio::task::spawn_blocking(|| io::read_to_string(io::stdin())).await??;
    Ok(())
}

async fn call(port: u16) -> Result<(), Box<dyn Error>> {
    let mut client = RelayClient::connect(format!("http://127.0.0.1:{port}")).await?;
    let show = |call: &str, note: Note| println!("{call} {} {}", note.text, note.count);

    show("shout", client.shout(note("thé", -3)).await?.into_inner());
    let mut words = client.split(note("one  two", 0)).await?.into_inner();
    while let Some(word) = words.message().await? {
        show("split", word);
    }
    let notes = tokio_stream::iter([note("a", 1 << 40), note("", 0), note("b", -1)]);
    show("join", client.join(notes).await?.into_inner());

    // Each note depends on the last answer, so the two streams must really run side by side.
    let (sender, receiver) = tokio::sync::mpsc::unbounded_channel();
    sender.send(note("ping", 1))?;
    let mut answers = client.chat(UnboundedReceiverStream::new(receiver)).await?.into_inner();
    let mut sender = Some(sender);
    while let Some(answer) = answers.message().await? {
        sender = sender.filter(|sender| answer.count < 8 && sender.send(answer.clone()).is_ok());
        show("chat", answer);
    }

    let status = client.shout(note("garble", 0)).await.err().ok_or("a garbled answer was accepted")?;
    println!("garbled {:?} {}", status.code(), status.message());
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [mode, folder] if mode == "serve" => serve(Path::new(folder)).await,
        [mode, port] if mode == "call" => call(port.parse()?).await,
        _ => Err("usage: grpc serve FOLDER | grpc call PORT".into()),
    }
}
