//! The stages that a queued request for TPUs passes through.

use tagwire::{Message, Open, UnknownFields};

/// How far a queued request has come.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct QueuedResourceState {
    /// Its present stage.
    #[field(1)]
    pub state: Open<queued_resource_state::State>,
    /// What more is known about that stage.
    #[field(oneof(2, 3, 4, 5, 6, 7, 8, 9))]
    pub state_data: Option<queued_resource_state::StateData>,
    /// Who moved it there, for the stages `Suspending` and `Suspended`.
    #[field(10)]
    pub state_initiator: Open<queued_resource_state::StateInitiator>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`QueuedResourceState`].
pub mod queued_resource_state {
    use tagwire::{Enumeration, Message, Oneof, UnknownFields};

    use crate::google::rpc::Status;

    /// The details of each stage.
    #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
    #[oneof(parent = super::QueuedResourceState, field = state_data)]
    #[non_exhaustive]
    pub enum StateData {
        /// Goes with `State::Creating`.
        #[field(2)]
        CreatingData(CreatingData),
        /// Goes with `State::Accepted`.
        #[field(3)]
        AcceptedData(AcceptedData),
        /// Goes with `State::Provisioning`.
        #[field(4)]
        ProvisioningData(ProvisioningData),
        /// Goes with `State::Failed`, and holds the cause.
        #[field(5)]
        FailedData(FailedData),
        /// Goes with `State::Deleting`.
        #[field(6)]
        DeletingData(DeletingData),
        /// Goes with `State::Active`.
        #[field(7)]
        ActiveData(ActiveData),
        /// Goes with `State::Suspending`.
        #[field(8)]
        SuspendingData(SuspendingData),
        /// Goes with `State::Suspended`.
        #[field(9)]
        SuspendedData(SuspendedData),
    }

    /// The stages of a queued request.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.State")]
    #[non_exhaustive]
    pub enum State {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// Received, and still being checked.
        Creating = 1,
        /// Checked and queued.
        Accepted = 2,
        /// Out of the queue, with its nodes being set up.
        Provisioning = 3,
        /// It could not be granted.
        Failed = 4,
        /// It is being removed.
        Deleting = 5,
        /// Its nodes are ready for use.
        Active = 6,
        /// Its nodes are being removed.
        Suspending = 7,
        /// Its nodes are gone, and only the request remains.
        Suspended = 8,
        /// Queued until there is capacity.
        WaitingForResources = 9,
    }

    /// Who can move a request to another stage.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.StateInitiator")]
    #[non_exhaustive]
    pub enum StateInitiator {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// The request's owner.
        User = 1,
        /// Cloud TPU itself.
        Service = 2,
    }

    /// Details of a request that is being checked. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.CreatingData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct CreatingData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a queued request. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.AcceptedData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct AcceptedData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a request whose nodes are being set up. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.ProvisioningData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct ProvisioningData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a request that failed.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.FailedData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct FailedData {
        /// Why it failed.
        #[field(1)]
        pub error: Option<Status>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a request that is being removed. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.DeletingData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct DeletingData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a granted request. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.ActiveData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct ActiveData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a request whose nodes are being removed. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.SuspendingData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct SuspendingData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Details of a request whose nodes are gone. There are none so far.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "QueuedResourceState.SuspendedData")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct SuspendedData {
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}
