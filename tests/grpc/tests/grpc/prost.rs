//! Payloads that are not messages of ours, and attributes for the parts of a service.

use prost_types::Duration;
use tonic::{Request, Response, Status};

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
