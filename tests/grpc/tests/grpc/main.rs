//! gRPC through the public API. tests/interop has the same against Google's Python peers.

mod borrowed;
mod calls;
mod codec_path;
mod prost;
mod schemas;
