//! The packages under `google`.

pub mod cloud;
pub mod rpc;
pub mod r#type;

pub use tagwire::well_known as protobuf;
