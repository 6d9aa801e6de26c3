//! Payloads that are not messages of ours, and attributes for the parts of a service.

use prost_types::Duration;
use tagwire::{DecodeOptions, Message, Owned};
use tonic::{Code, Request, Response, Status};

#[tagwire::service(package = "clock", no_transport)]
#[client_attribute(#[must_use])]
#[server_mod_attribute(#[cfg(test)])]
#[trait_attribute(#[allow(missing_docs)])]
trait Clock {
    async fn uptime(request: ()) -> Prost<Duration>;
    async fn wait(request: Prost<Duration>) -> ();
    async fn half(request: tagwire::well_known::Duration) -> Prost<Duration>;
}

/// It has no client, as the attribute removes that.
#[tagwire::service]
#[client_mod_attribute(#[cfg(any())])]
trait Quiet {}

mod quiet_client {}

struct Stopped;

#[tonic::async_trait]
impl Clock for Stopped {
    async fn uptime(&self, _: Request<()>) -> Result<Response<Duration>, Status> {
        Ok(Response::new(Duration { seconds: 7, nanos: 0 }))
    }

    async fn wait(&self, request: Request<Duration>) -> Result<Response<()>, Status> {
        if request.get_ref().seconds == 1 { Ok(Response::new(())) } else { Err(Status::out_of_range("too long")) }
    }

    async fn half(&self, request: Request<tagwire::well_known::Duration>) -> Result<Response<Duration>, Status> {
        Ok(Response::new(Duration { seconds: request.get_ref().seconds / 2, nanos: 0 }))
    }
}

#[tokio::test]
async fn unit_and_prost_messages_are_payloads() {
    let mut client = clock_client::ClockClient::new(clock_server::ClockServer::new(Stopped));
    assert_eq!(client.uptime(()).await.unwrap().into_inner().seconds, 7);
    client.wait(Duration { seconds: 1, nanos: 0 }).await.unwrap();
    assert_eq!(client.wait(Duration::default()).await.unwrap_err().message(), "too long");
    let eight = tagwire::well_known::Duration { seconds: 8, nanos: 0 };
    assert_eq!(client.half(eight).await.unwrap().into_inner().seconds, 4);
    let uptime = clock_server::descriptor().method_by_name("Uptime").unwrap();
    assert_eq!(uptime.input().full_name(), "google.protobuf.Empty");
}

#[derive(Message, Clone, Copy)]
struct Word<'a> {
    #[field(1)]
    text: &'a str,
}

struct Tight;

impl tagwire::grpc::Limits for Tight {
    fn decode_options() -> DecodeOptions<'static> {
        DecodeOptions::new().max_depth(2).max_size(200).max_memory(100)
    }
}

#[tagwire::service(no_transport, limits = Tight)]
trait Mixed {
    async fn word(request: ()) -> Owned<Word<'static>>;
    async fn length(request: Owned<Word<'static>>) -> Prost<Duration>;
    async fn theirs(request: Prost<prost_types::Value>) -> ();
    async fn ours(request: tagwire::well_known::Value) -> ();
}

#[tonic::async_trait]
impl Mixed for Stopped {
    async fn word(&self, _: Request<()>) -> Result<Response<Owned<Word<'static>>>, Status> {
        Ok(Response::new(Owned::<Word>::build(|_| Word { text: "tea" })))
    }

    async fn length(&self, word: Request<Owned<Word<'static>>>) -> Result<Response<Duration>, Status> {
        Ok(Response::new(Duration { seconds: word.get_ref().get().text.len() as i64, nanos: 0 }))
    }

    async fn theirs(&self, _: Request<prost_types::Value>) -> Result<Response<()>, Status> {
        Ok(Response::new(()))
    }

    async fn ours(&self, _: Request<tagwire::well_known::Value>) -> Result<Response<()>, Status> {
        Ok(Response::new(()))
    }
}

#[tokio::test]
async fn an_arena_struct_pairs_with_unit_and_with_a_prost_message() {
    let mut client = mixed_client::MixedClient::new(mixed_server::MixedServer::new(Stopped));
    let word = client.word(()).await.unwrap().into_inner();
    assert_eq!(word.get().text, "tea");
    assert_eq!(client.length(word).await.unwrap().into_inner().seconds, 3);
}

#[tokio::test]
async fn a_prost_payload_is_held_to_the_limits() {
    use tagwire::well_known::{ListValue, Value};

    let mut client = mixed_client::MixedClient::new(mixed_server::MixedServer::new(Stopped));
    let list = |values: Vec<Value>| Value::from(ListValue::from_iter(values));
    let (two_deep, three_deep) = (list(vec![true.into()]), list(vec![list(Vec::new())]));
    client.theirs(prost_types::Value::from(two_deep)).await.unwrap();
    let status = client.theirs(prost_types::Value::from(three_deep.clone())).await.unwrap_err();
    assert!(status.code() == Code::Internal && status.message().contains("recursion limit"), "{status}");
    assert!(client.ours(three_deep).await.is_err());
    for (len, limit) in [(150, "max_memory"), (250, "max_size")] {
        let status = client.theirs(prost_types::Value::from(Value::from("x".repeat(len)))).await.unwrap_err();
        assert!(status.code() == Code::ResourceExhausted && status.message().ends_with(limit), "{status}");
    }
}
