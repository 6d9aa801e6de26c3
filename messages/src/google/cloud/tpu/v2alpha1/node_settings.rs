//! The parts of a TPU node's configuration: hardware, disks, network and identity.

use alloc::{string::String, vec::Vec};

use tagwire::{Message, Open, UnknownFields};

/// A TPU's generation and layout.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct AcceleratorConfig {
    /// The generation.
    #[field(1)]
    pub r#type: Open<accelerator_config::Type>,
    /// How many chips lie along each axis, such as `2x2x4`.
    #[field(2)]
    pub topology: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`AcceleratorConfig`].
pub mod accelerator_config {
    use tagwire::Enumeration;

    /// The generations of TPU.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "AcceleratorConfig.Type")]
    #[non_exhaustive]
    pub enum Type {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// The second.
        V2 = 2,
        /// The third.
        V3 = 4,
        /// The fourth.
        V4 = 7,
        /// The fifth, in its lite model.
        V5litePod = 9,
        /// The fifth, in its performance model.
        V5p = 10,
        /// The sixth.
        V6e = 11,
    }
}

/// The terms on which a node holds its hardware.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct SchedulingConfig {
    /// Whether the hardware may be taken for other work.
    #[field(1)]
    pub preemptible: bool,
    /// Whether it comes out of a reservation.
    #[field(2)]
    pub reserved: bool,
    /// Whether it is spare capacity at Spot prices.
    #[field(3)]
    pub spot: bool,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// A persistent disk that is attached to a node.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct AttachedDisk {
    /// The disk's full resource path.
    #[field(3)]
    pub source_disk: String,
    /// Whether the node may write to it.
    #[field(4)]
    pub mode: Open<attached_disk::DiskMode>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`AttachedDisk`].
pub mod attached_disk {
    use tagwire::Enumeration;

    /// The ways to attach a disk.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "AttachedDisk.DiskMode")]
    #[non_exhaustive]
    pub enum DiskMode {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// Writable, and attached to one node only.
        ReadWrite = 1,
        /// Not writable, so that nodes can share it.
        ReadOnly = 2,
    }
}

/// How a node's boot disk is protected.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct BootDiskConfig {
    /// A key of the customer's own to encrypt it with.
    #[field(1)]
    pub customer_encryption_key: Option<CustomerEncryptionKey>,
    /// Whether it is created in confidential-compute mode.
    #[field(2)]
    pub enable_confidential_compute: bool,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// An encryption key that the customer manages.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct CustomerEncryptionKey {
    /// Where the key is kept.
    #[field(oneof(7))]
    pub key: Option<customer_encryption_key::Key>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`CustomerEncryptionKey`].
pub mod customer_encryption_key {
    use alloc::string::String;

    use tagwire::Oneof;

    /// The places where a key can be kept.
    #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
    #[oneof(parent = super::CustomerEncryptionKey, field = key)]
    #[non_exhaustive]
    pub enum Key {
        /// In Cloud KMS, under this resource name.
        #[field(7)]
        KmsKeyName(String),
    }
}

/// A node's Shielded VM settings.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ShieldedInstanceConfig {
    /// Whether its machines boot only signed software.
    #[field(1)]
    pub enable_secure_boot: bool,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// How a node joins a VPC network.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct NetworkConfig {
    /// The network, or empty for `default`.
    #[field(1)]
    pub network: String,
    /// The subnetwork, or empty for `default`.
    #[field(2)]
    pub subnetwork: String,
    /// Whether its workers get public IP addresses.
    #[field(3)]
    pub enable_external_ips: bool,
    /// Whether it may pass on packets that are neither from it nor for it.
    #[field(4)]
    pub can_ip_forward: bool,
    /// How many queues its network interface has.
    #[field(6)]
    pub queue_count: i32,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// Where one worker of a node can be reached.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct NetworkEndpoint {
    /// Its address inside the network.
    #[field(1)]
    pub ip_address: String,
    /// Its port.
    #[field(2)]
    pub port: i32,
    /// How to reach it from outside.
    #[field(5)]
    pub access_config: Option<AccessConfig>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// How to reach a worker from outside its network.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct AccessConfig {
    /// Its public IP address.
    #[field(1)]
    pub external_ip: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The identity that a node's machines act as.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ServiceAccount {
    /// The account's address, or empty for Compute Engine's default account.
    #[field(1)]
    pub email: String,
    /// The OAuth scopes that they get, or empty for all Cloud APIs.
    #[field(2)]
    pub scope: Vec<String>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
