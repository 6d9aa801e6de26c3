//! The standard messages for [`Status::details`](super::Status::details).

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use tagwire::well_known::Duration;
use tagwire::{Message, UnknownFields};

/// The cause of an error, in a form that a program can match on.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ErrorInfo {
    /// A constant in upper snake case, such as `API_DISABLED`, that is unique within the domain.
    #[field(1)]
    pub reason: String,
    /// Who defines the reason. It is usually the host name of a service.
    #[field(2)]
    pub domain: String,
    /// The particulars of this occurrence, by name.
    #[field(3)]
    pub metadata: BTreeMap<String, String>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// Advice on when to send a failed request again.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct RetryInfo {
    /// The shortest time to wait first.
    #[field(1)]
    pub retry_delay: Option<Duration>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// What the server's developers would want to know about an error.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct DebugInfo {
    /// The stack trace, a frame for each element.
    #[field(1)]
    pub stack_entries: Vec<String>,
    /// Anything else that the server has to say.
    #[field(2)]
    pub detail: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The quotas that a request ran into.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct QuotaFailure {
    /// One for each quota.
    #[field(1)]
    pub violations: Vec<quota_failure::Violation>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`QuotaFailure`].
pub mod quota_failure {
    use alloc::{collections::BTreeMap, string::String};

    use tagwire::{Message, UnknownFields};

    /// One quota that is used up.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.rpc", name = "QuotaFailure.Violation")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Violation {
        /// Whose quota it is, such as `project:demo`.
        #[field(1)]
        pub subject: String,
        /// What happened, for a person to read.
        #[field(2)]
        pub description: String,
        /// The service that keeps the quota. It may be one that the called service depends on.
        #[field(3)]
        pub api_service: String,
        /// The name of what is counted.
        #[field(4)]
        pub quota_metric: String,
        /// The name of the limit, which is unique within the service.
        #[field(5)]
        pub quota_id: String,
        /// Where the limit applies, such as a region. It is empty for a global one.
        #[field(6)]
        pub quota_dimensions: BTreeMap<String, String>,
        /// The limit that was in force.
        #[field(7)]
        pub quota_value: i64,
        /// The limit that is about to replace it, while a change is under way.
        #[field(8)]
        pub future_quota_value: Option<i64>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// What must be put right before a request can succeed.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct PreconditionFailure {
    /// One for each condition that is not met.
    #[field(1)]
    pub violations: Vec<precondition_failure::Violation>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`PreconditionFailure`].
pub mod precondition_failure {
    use alloc::string::String;

    use tagwire::{Message, UnknownFields};

    /// One condition that is not met.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.rpc", name = "PreconditionFailure.Violation")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Violation {
        /// The kind of condition, as a constant that the service defines.
        #[field(1)]
        pub r#type: String,
        /// The thing of that kind which is at fault.
        #[field(2)]
        pub subject: String,
        /// What is wrong and how to mend it, for a developer to read.
        #[field(3)]
        pub description: String,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// The fields of a request that are not valid.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct BadRequest {
    /// One for each fault.
    #[field(1)]
    pub field_violations: Vec<bad_request::FieldViolation>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`BadRequest`].
pub mod bad_request {
    use alloc::string::String;

    use tagwire::{Message, UnknownFields};

    /// One fault in a request.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.rpc", name = "BadRequest.FieldViolation")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct FieldViolation {
        /// The path to the field, such as `nodes[2].name`.
        #[field(1)]
        pub field: String,
        /// What is wrong with it, for a developer to read.
        #[field(2)]
        pub description: String,
        /// The same as a constant in upper snake case, for a program to match on.
        #[field(3)]
        pub reason: String,
        /// The same in words that can be shown to an end user.
        #[field(4)]
        pub localized_message: Option<super::LocalizedMessage>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// What to quote about a request when asking for support.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct RequestInfo {
    /// The name under which the service can find the request in its logs.
    #[field(1)]
    pub request_id: String,
    /// Anything more that the service wants to be sent back, which may be encrypted.
    #[field(2)]
    pub serving_data: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The resource that an error is about.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ResourceInfo {
    /// What sort of resource it is, as a name or a type URL.
    #[field(1)]
    pub resource_type: String,
    /// Which one it is.
    #[field(2)]
    pub resource_name: String,
    /// Whose it is, if that is known.
    #[field(3)]
    pub owner: String,
    /// What went wrong with it.
    #[field(4)]
    pub description: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// Pages that explain an error, or where it can be put right.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Help {
    /// One for each page.
    #[field(1)]
    pub links: Vec<help::Link>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`Help`].
pub mod help {
    use alloc::string::String;

    use tagwire::{Message, UnknownFields};

    /// One page.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.rpc", name = "Help.Link")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Link {
        /// What the page is for.
        #[field(1)]
        pub description: String,
        /// Its address.
        #[field(2)]
        pub url: String,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// An error in words that can be shown to an end user.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/error_details.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct LocalizedMessage {
    /// The language, as a BCP 47 tag such as `pt-BR`.
    #[field(1)]
    pub locale: String,
    /// The words.
    #[field(2)]
    pub message: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
