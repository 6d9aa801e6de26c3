//! The package `google.cloud.aiplatform.v1`: [`WorkerPoolSpec`] and all that it reaches.

mod jobs;
mod machines;

pub use self::{jobs::*, machines::*};
