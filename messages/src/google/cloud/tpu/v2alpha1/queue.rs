//! Requests for TPUs that wait in a queue until there is capacity.

use alloc::{string::String, vec::Vec};

use tagwire::well_known::Timestamp;
use tagwire::{Message, UnknownFields};

use super::QueuedResourceState;

/// Asks `ListQueuedResources` for one page.
///
/// ```
/// use tagwire_messages::google::cloud::tpu::v2alpha1::{ListQueuedResourcesRequest, ListQueuedResourcesResponse};
/// # use tagwire_messages::google::cloud::tpu::v2alpha1::QueuedResource;
/// # fn list_queued_resources(request: &ListQueuedResourcesRequest) -> ListQueuedResourcesResponse {
/// #     let (name, next) = if request.page_token.is_empty() { ("a", "2") } else { ("b", "") };
/// #     let page = ListQueuedResourcesResponse::builder().set_next_page_token(next);
/// #     page.add_queued_resources(QueuedResource::builder().set_name(name)).build()
/// # }
///
/// let mut request = ListQueuedResourcesRequest::builder().set_parent("projects/demo/locations/us-central1-a").build();
/// let mut names = Vec::new();
/// loop {
///     // This stands for your client's call, by gRPC or REST.
///     let page: ListQueuedResourcesResponse = list_queued_resources(&request);
///     names.extend(page.queued_resources.into_iter().map(|resource| resource.name));
///     if page.next_page_token.is_empty() {
///         break;
///     }
///     request.page_token = page.next_page_token;
/// }
/// assert_eq!(names, ["a", "b"]);
/// ```
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ListQueuedResourcesRequest {
    /// The place to list, as `projects/{project}/locations/{location}`.
    #[field(1)]
    pub parent: String,
    /// The most requests to put on a page. With 0 the service chooses.
    #[field(2)]
    pub page_size: i32,
    /// The `next_page_token` of the page before. It is empty for the first.
    #[field(3)]
    pub page_token: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// One page of the answer to `ListQueuedResources`.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ListQueuedResourcesResponse {
    /// The requests on this page.
    #[field(1)]
    pub queued_resources: Vec<QueuedResource>,
    /// Send this to get the next page. It is empty on the last.
    #[field(2)]
    pub next_page_token: String,
    /// The locations that did not answer, whose requests are therefore missing.
    #[field(3)]
    pub unreachable: Vec<String>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// A request for TPUs that waits until there is capacity for it.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct QueuedResource {
    /// The request's resource name.
    #[field(1)]
    pub name: String,
    /// What it asks for.
    #[field(oneof(2))]
    pub resource: Option<queued_resource::Resource>,
    /// The terms on which it asks.
    #[field(oneof(3, 4, 9))]
    pub tier: Option<queued_resource::Tier>,
    /// When it may be granted.
    #[field(5)]
    pub queueing_policy: Option<queued_resource::QueueingPolicy>,
    /// How far it has come.
    #[field(6)]
    pub state: Option<QueuedResourceState>,
    /// The reservation to take the capacity from, if any.
    #[field(8)]
    pub reservation_name: String,
    /// When it was made.
    #[field(11)]
    pub create_time: Option<Timestamp>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`QueuedResource`].
pub mod queued_resource {
    use alloc::vec::Vec;

    use tagwire::well_known::Duration;
    use tagwire::{Message, Oneof, UnknownFields};

    /// What a request can ask for.
    #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
    #[oneof(parent = super::QueuedResource, field = resource)]
    #[non_exhaustive]
    pub enum Resource {
        /// One or more TPU nodes.
        #[field(2)]
        Tpu(Tpu),
    }

    /// The terms on which capacity is granted.
    #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
    #[oneof(parent = super::QueuedResource, field = tier)]
    #[non_exhaustive]
    pub enum Tier {
        /// Capacity that may be taken away.
        #[field(3)]
        BestEffort(BestEffort),
        /// Capacity that is not taken away.
        #[field(4)]
        Guaranteed(Guaranteed),
        /// Spare capacity at Spot prices.
        #[field(9)]
        Spot(Spot),
    }

    /// The TPU nodes that a request asks for.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.Tpu")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Tpu {
        /// One entry for each node, or for each set of identical nodes.
        #[field(1)]
        pub node_spec: Vec<tpu::NodeSpec>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The types nested in [`Tpu`].
    pub mod tpu {
        use alloc::{boxed::Box, string::String};

        use tagwire::{Message, UnknownFields};

        use crate::google::cloud::tpu::v2alpha1::Node;

        /// A node to create, or a set of identical nodes.
        #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.Tpu.NodeSpec")]
        #[cfg_attr(feature = "serde", message(serde))]
        pub struct NodeSpec {
            /// The project and location to create it in.
            #[field(1)]
            pub parent: String,
            /// The last part of a single node's name. Leave it empty with `multi_node_params`.
            #[field(2)]
            pub node_id: String,
            /// The node's configuration.
            #[field(3)]
            pub node: Option<Box<Node>>,
            /// Asks for several nodes instead of one.
            #[field(6)]
            pub multi_node_params: Option<node_spec::MultiNodeParams>,
            /// Fields that this version of the type does not declare.
            #[field(unknown)]
            pub unknown: UnknownFields,
        }

        /// The types nested in [`NodeSpec`].
        pub mod node_spec {
            use alloc::string::String;

            use tagwire::{Message, Open, UnknownFields};

            /// How many identical nodes to create, and what to call them.
            #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
            #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.Tpu.NodeSpec.MultiNodeParams")]
            #[cfg_attr(feature = "serde", message(serde))]
            pub struct MultiNodeParams {
                /// The number of nodes.
                #[field(1)]
                pub node_count: i32,
                /// The start of each node's ID, to which a dash and an index are added.
                #[field(2)]
                pub node_id_prefix: String,
                /// What to favour when placing them.
                #[field(4)]
                pub workload_type: Open<multi_node_params::WorkloadType>,
                /// Fields that this version of the type does not declare.
                #[field(unknown)]
                pub unknown: UnknownFields,
            }

            /// The types nested in [`MultiNodeParams`].
            pub mod multi_node_params {
                use tagwire::Enumeration;

                /// What a set of nodes is placed for.
                #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
                #[enumeration(
                    package = "google.cloud.tpu.v2alpha1",
                    name = "QueuedResource.Tpu.NodeSpec.MultiNodeParams.WorkloadType"
                )]
                #[non_exhaustive]
                pub enum WorkloadType {
                    /// Not stated.
                    #[default]
                    Unspecified = 0,
                    /// The most work done, as training needs.
                    ThroughputOptimized = 1,
                    /// The least downtime, as serving needs.
                    AvailabilityOptimized = 2,
                }
            }
        }
    }

    /// The terms of the best-effort tier, which has no settings.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.BestEffort")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct BestEffort {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The terms of the Spot tier, which has no settings.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.Spot")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Spot {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The terms of the guaranteed tier.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.Guaranteed")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Guaranteed {
        /// Grant the request only if it can be kept for this long.
        #[field(1)]
        pub min_duration: Option<Duration>,
        /// Whether to take the capacity from a reservation.
        #[field(2)]
        pub reserved: bool,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Limits when a request may be granted.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResource.QueueingPolicy")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct QueueingPolicy {
        /// The limit, if there is one.
        #[field(oneof(1, 2, 3, 4, 5))]
        pub start_timing_constraints: Option<queueing_policy::StartTimingConstraints>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The types nested in [`QueueingPolicy`].
    pub mod queueing_policy {
        use tagwire::Oneof;
        use tagwire::well_known::{Duration, Timestamp};

        use crate::google::r#type::Interval;

        /// The ways to limit when a request is granted.
        #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
        #[oneof(parent = super::QueueingPolicy, field = start_timing_constraints)]
        #[non_exhaustive]
        pub enum StartTimingConstraints {
            /// Fail once it has waited this long.
            #[field(1)]
            ValidUntilDuration(Duration),
            /// Fail if it still waits at this time.
            #[field(2)]
            ValidUntilTime(Timestamp),
            /// Wait at least this long.
            #[field(3)]
            ValidAfterDuration(Duration),
            /// Wait at least until this time.
            #[field(4)]
            ValidAfterTime(Timestamp),
            /// Grant it only within this range.
            #[field(5)]
            ValidInterval(Interval),
        }
    }
}
