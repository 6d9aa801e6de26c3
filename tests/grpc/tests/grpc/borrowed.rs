//! Calls between a service with arena structs and a client with owned ones, and the other way round, over loopback.

use std::pin::Pin;

use tagwire::{Owned, grpc::Codec};
use tagwire_grpc_tests::borrowed::relay::v1::{Note, Relay, relay_client::RelayClient, relay_server::RelayServer};
use tagwire_grpc_tests::relay::v1 as plain;
use tokio_stream::{Stream, StreamExt};
use tonic::transport::{Channel, Server, server::TcpIncoming};
use tonic::{Code, Request, Response, Status, Streaming};

type Held = Owned<Note<'static>>;
type Notes = Pin<Box<dyn Stream<Item = Result<Held, Status>> + Send>>;

fn note(text: &str, count: i64) -> Held {
    Held::build(|arena| Note { text: arena.alloc_str(text), count, ..Note::default() })
}

struct Speaker;

#[tonic::async_trait]
impl Relay for Speaker {
    type SplitStream = Notes;
    type ChatStream = Notes;

    async fn shout(&self, request: Request<Held>) -> Result<Response<Held>, Status> {
        let heard = request.get_ref().get();
        tokio::task::yield_now().await;
        Ok(Response::new(note(&heard.text.to_uppercase(), heard.count)))
    }

    async fn split(&self, request: Request<Held>) -> Result<Response<Notes>, Status> {
        let words: Vec<_> =
            request.get_ref().get().text.split(' ').zip(0..).map(|(word, at)| Ok(note(word, at))).collect();
        Ok(Response::new(Box::pin(tokio_stream::iter(words))))
    }

    async fn join(&self, request: Request<Streaming<Held>>) -> Result<Response<Held>, Status> {
        let notes: Vec<Held> = request.into_inner().collect::<Result<_, _>>().await?;
        let text: String = notes.iter().map(|note| note.get().text).collect();
        Ok(Response::new(note(&text, notes.iter().map(|note| note.get().count).sum())))
    }

    async fn chat(&self, request: Request<Streaming<Held>>) -> Result<Response<Notes>, Status> {
        let doubled = |note: Held| -> Held { note.map(|note, _| Note { count: 2 * note.count, ..*note }) };
        Ok(Response::new(Box::pin(request.into_inner().map(move |note| note.map(doubled)))))
    }
}

async fn serve() -> Channel {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = format!("http://{}", incoming.local_addr().unwrap());
    tokio::spawn(Server::builder().add_service(RelayServer::new(Speaker)).serve_with_incoming(incoming));
    Channel::from_shared(address).unwrap().connect().await.unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn all_four_kinds_of_call_work() {
    let mut client = RelayClient::new(serve().await);
    let calls = tokio::spawn(async move {
        assert_eq!(client.shout(note("tea", 1)).await?.into_inner(), note("TEA", 1));
        let words: Vec<_> = client.split(note("a b", 0)).await?.into_inner().collect::<Result<_, _>>().await?;
        assert_eq!(words, [note("a", 0), note("b", 1)]);
        assert_eq!(client.join(tokio_stream::iter(words.clone())).await?.into_inner(), note("ab", 1));
        let echoes: Vec<_> =
            client.chat(tokio_stream::iter(words)).await?.into_inner().collect::<Result<_, _>>().await?;
        assert_eq!(echoes, [note("a", 0), note("b", 2)]);
        Ok::<_, Status>(())
    });
    calls.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_client_with_owned_structs_sees_no_difference() {
    let mut client = plain::relay_client::RelayClient::new(serve().await);
    let answer = client.shout(plain::Note::builder().set_text("tea").build()).await.unwrap();
    assert_eq!(answer.get_ref().text, "TEA");
}

#[tokio::test]
async fn a_bad_message_is_refused_with_its_path() {
    let mut client = tonic::client::Grpc::new(serve().await);
    client.ready().await.unwrap();
    let request = Request::new(tagwire::well_known::BytesValue::builder().set_value(b"\xff").build());
    let call = client.unary(request, "/relay.v1.Relay/Shout".parse().unwrap(), Codec::<_, Held>::default());
    let status = call.await.unwrap_err();
    assert!(status.code() == Code::Internal && status.message().starts_with("Note.text: invalid UTF-8"), "{status}");
}
