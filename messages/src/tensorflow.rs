//! The package `tensorflow`: requests to the workers of a distributed TensorFlow job.

use alloc::{string::String, vec::Vec};

use tagwire::{Message, UnknownFields};

/// Tells a worker to drop the resources, such as variables and queues, that it holds in some containers.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "tensorflow")]
#[cfg_attr(feature = "serde", message(serde))]
pub struct CleanupAllRequest {
    /// The names of those containers. Empty means the default container.
    #[field(1)]
    pub container: Vec<String>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
