//! The package `google.cloud.batch.v1alpha`: what Cloud Batch does with a task that fails.

use tagwire::{Message, Open, UnknownFields};

/// A rule for a failed task: when the condition holds, Batch takes the action.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.batch.v1alpha", file = "google/cloud/batch/v1alpha/task.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct LifecyclePolicy {
    /// What to do with the task.
    #[field(1)]
    pub action: Open<lifecycle_policy::Action>,
    /// Which failures the rule covers.
    #[field(2)]
    pub action_condition: Option<lifecycle_policy::ActionCondition>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`LifecyclePolicy`].
pub mod lifecycle_policy {
    use alloc::vec::Vec;

    use tagwire::{Enumeration, Message, UnknownFields};

    /// What Batch can do with a failed task.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.batch.v1alpha", name = "LifecyclePolicy.Action")]
    #[non_exhaustive]
    pub enum Action {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// Run it again, while it has retries left.
        RetryTask = 1,
        /// Give up on it at once.
        FailTask = 2,
    }

    /// Picks out failures by exit code.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.batch.v1alpha", name = "LifecyclePolicy.ActionCondition")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct ActionCondition {
        /// The rule applies when the task exits with any of these.
        #[field(1)]
        pub exit_codes: Vec<i32>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}
