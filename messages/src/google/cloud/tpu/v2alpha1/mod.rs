//! The package `google.cloud.tpu.v2alpha1`: [`ListQueuedResourcesRequest`], its response, [`Reservation`], and all that
//! they reach.

mod node_settings;
mod nodes;
mod queue;
mod queue_states;
mod reservations;

pub use self::{node_settings::*, nodes::*, queue::*, queue_states::*, reservations::*};
