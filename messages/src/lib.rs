//! Google Cloud and TensorFlow message types, declared with [`tagwire`].
//!
//! | Type | What it is |
//! |---|---|
//! | [`WorkerPoolSpec`](google::cloud::aiplatform::v1::WorkerPoolSpec) | the machines and program of a Vertex AI training job |
//! | [`reservation::Standard`](google::cloud::tpu::v2alpha1::reservation::Standard) | reserved Cloud TPU capacity |
//! | [`ListQueuedResourcesRequest`](google::cloud::tpu::v2alpha1::ListQueuedResourcesRequest) | a call that pages through queued requests for TPUs |
//! | [`ListQueuedResourcesResponse`](google::cloud::tpu::v2alpha1::ListQueuedResourcesResponse) | one page of them |
//! | [`LifecyclePolicy`](google::cloud::batch::v1alpha::LifecyclePolicy) | what Cloud Batch does with a failed task |
//! | [`Status`](google::rpc::Status) | an error, with its [`Code`](google::rpc::Code) and Google's standard details |
//! | [`CleanupAllRequest`](tensorflow::CleanupAllRequest) | a request to clear a TensorFlow worker |
//!
//! All the types that these reach are here too. Modules follow the protobuf packages, and a nested type is in a
//! module named after its parent. Every message is `Clone + Debug + Default + Eq + Hash`, and keeps its unknown
//! fields, except `Timestamp` and `Duration`.
//!
//! Schemas grow, so enums and oneofs are `#[non_exhaustive]`. A builder, or a struct literal that ends in
//! `..Default::default()`, keeps compiling when a field is added.
//!
//! ```
//! use tagwire_messages::Message;
//! use tagwire_messages::google::cloud::batch::v1alpha::LifecyclePolicy;
//! use tagwire_messages::google::cloud::batch::v1alpha::lifecycle_policy::{Action, ActionCondition};
//!
//! let policy = LifecyclePolicy::builder()
//!     .set_action(Action::RetryTask)
//!     .set_action_condition(ActionCondition::builder().add_exit_codes(75))
//!     .build();
//! assert_eq!(LifecyclePolicy::decode(&policy.encode_to_vec())?, policy);
//! # Ok::<(), tagwire::DecodeError>(())
//! ```
//!
//! The features `std` and `reflect`, both on by default, turn on those of `tagwire`. Without them the crate needs
//! only `alloc`. The feature `borrowed` adds the module of that name, with each type as an arena struct.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod google;
mod options;
pub mod tensorflow;

/// The same types as arena structs: `Copy`, and borrowing from the input and an [`Arena`](tagwire::Arena).
///
/// Modules, names and fields are those of the owned types, and the enums are the same types. Every message but
/// `Timestamp` and `Duration` takes a lifetime, and can be in an [`Owned`](tagwire::Owned). None has serde's traits.
///
/// ```
/// use tagwire::{Message, Owned};
/// use tagwire_messages::borrowed::tensorflow::CleanupAllRequest;
///
/// let bytes = CleanupAllRequest { container: &["queues"], ..Default::default() }.encode_to_vec();
/// let request = Owned::<CleanupAllRequest>::decode(bytes)?;
/// assert_eq!(request.get().container, ["queues"]);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[cfg(feature = "borrowed")]
pub mod borrowed {
    tagwire_macros::borrowed_module! { pub mod google; }
    tagwire_macros::borrowed_module! { pub mod tensorflow; }
}

pub use tagwire::{self, Message, well_known};
