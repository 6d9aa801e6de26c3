//! A TPU node, and what the service reports about its condition.

use alloc::{boxed::Box, collections::BTreeMap, string::String, vec::Vec};

use tagwire::well_known::Timestamp;
use tagwire::{Message, Open, UnknownFields};

use super::{
    AcceleratorConfig, AttachedDisk, BootDiskConfig, NetworkConfig, NetworkEndpoint, SchedulingConfig, ServiceAccount,
    ShieldedInstanceConfig,
};

/// A TPU with the virtual machines that drive it.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Node {
    /// The node's resource name.
    #[field(1)]
    pub name: String,
    /// Free text from its owner.
    #[field(3)]
    pub description: String,
    /// Its TPU model and size in one name, such as `v4-8`.
    #[field(5)]
    pub accelerator_type: String,
    /// Where it is in its life.
    #[field(9)]
    pub state: Open<node::State>,
    /// Why it is unhealthy, when it is.
    #[field(10)]
    pub health_description: String,
    /// The software image that it runs.
    #[field(11)]
    pub runtime_version: String,
    /// The range from which its IP address is chosen.
    #[field(13)]
    pub cidr_block: String,
    /// When it was created.
    #[field(16)]
    pub create_time: Option<Timestamp>,
    /// The terms on which it holds its hardware.
    #[field(17)]
    pub scheduling_config: Option<SchedulingConfig>,
    /// The addresses of its workers.
    #[field(21)]
    pub network_endpoints: Vec<NetworkEndpoint>,
    /// Whether it works.
    #[field(22)]
    pub health: Open<node::Health>,
    /// Labels from its owner, for sorting and billing.
    #[field(24)]
    pub labels: BTreeMap<String, String>,
    /// A number that the service gives it, unique among nodes.
    #[field(33)]
    pub id: i64,
    /// Compute Engine metadata for its machines, such as a start-up script.
    #[field(34)]
    pub metadata: BTreeMap<String, String>,
    /// Its network, when it has just one.
    #[field(36)]
    pub network_config: Option<NetworkConfig>,
    /// The identity that its machines act as.
    #[field(37)]
    pub service_account: Option<ServiceAccount>,
    /// The version of the API through which it was created.
    #[field(38)]
    pub api_version: Open<node::ApiVersion>,
    /// The troubles seen on it.
    #[field(39)]
    pub symptoms: Vec<Symptom>,
    /// Network tags, by which firewall rules pick it out.
    #[field(40)]
    pub tags: Vec<String>,
    /// Its disks other than the boot disk.
    #[field(41)]
    pub data_disks: Vec<AttachedDisk>,
    /// The name of the queued request that it came from, if any.
    #[field(43)]
    pub queued_resource: String,
    /// Its TPU generation and layout.
    #[field(44)]
    pub accelerator_config: Option<AcceleratorConfig>,
    /// Its Shielded VM settings.
    #[field(45)]
    pub shielded_instance_config: Option<ShieldedInstanceConfig>,
    /// Whether it is one slice of a Multislice group.
    #[field(47)]
    pub multislice_node: bool,
    /// Whether Autocheckpoint is on.
    #[field(48)]
    pub autocheckpoint_enabled: bool,
    /// Its boot disk.
    #[field(49)]
    pub boot_disk_config: Option<BootDiskConfig>,
    /// Its networks, when it has several. Use this or `network_config`, not both.
    #[field(50)]
    pub network_configs: Vec<NetworkConfig>,
    /// The next maintenance planned for it.
    #[field(51)]
    pub upcoming_maintenance: Option<Box<UpcomingMaintenance>>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`Node`].
pub mod node {
    use tagwire::Enumeration;

    /// The stages in a node's life.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "Node.State")]
    #[non_exhaustive]
    pub enum State {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// Being set up.
        Creating = 1,
        /// Set up and running.
        Ready = 2,
        /// Going through a restart.
        Restarting = 3,
        /// Getting a new software image.
        Reimaging = 4,
        /// Being removed.
        Deleting = 5,
        /// Out of use while it is mended.
        Repairing = 6,
        /// Not running.
        Stopped = 8,
        /// On its way to `Stopped`.
        Stopping = 9,
        /// On its way back from `Stopped`.
        Starting = 10,
        /// Its hardware was taken for other work.
        Preempted = 11,
        /// Ended by maintenance, or by the end of its preemptible life.
        Terminated = 12,
        /// On its way to `Hidden`.
        Hiding = 13,
        /// Hidden by the service.
        Hidden = 14,
        /// On its way back from `Hidden`.
        Unhiding = 15,
        /// In doubt, after a repair that failed.
        Unknown = 16,
    }

    /// Whether a node works.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "Node.Health")]
    #[non_exhaustive]
    pub enum Health {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// It does.
        Healthy = 1,
        /// It does not answer.
        Timeout = 3,
        /// The machine answers, and its machine-learning software does not.
        UnhealthyTensorflow = 4,
        /// It is down for maintenance and will come back.
        UnhealthyMaintenance = 5,
    }

    /// The versions of the Cloud TPU API.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "Node.ApiVersion")]
    #[non_exhaustive]
    pub enum ApiVersion {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// `v1alpha1`.
        V1Alpha1 = 1,
        /// `v1`.
        V1 = 2,
        /// `v2alpha1`.
        V2Alpha1 = 3,
    }
}

/// One trouble seen on a node.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Symptom {
    /// When it was seen.
    #[field(1)]
    pub create_time: Option<Timestamp>,
    /// What kind of trouble it is.
    #[field(2)]
    pub symptom_type: Open<symptom::SymptomType>,
    /// A description for people to read.
    #[field(3)]
    pub details: String,
    /// The worker on which it was seen.
    #[field(4)]
    pub worker_id: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`Symptom`].
pub mod symptom {
    use tagwire::Enumeration;

    /// The kinds of trouble that a node can have.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "Symptom.SymptomType")]
    #[non_exhaustive]
    pub enum SymptomType {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// The machine is short of memory.
        LowMemory = 1,
        /// The TPU's runtime ran out of memory.
        OutOfMemory = 2,
        /// A program on the TPU took too long.
        ExecuteTimedOut = 3,
        /// The chips could not find their neighbours.
        MeshBuildFail = 4,
        /// A chip ran out of high-bandwidth memory.
        HbmOutOfMemory = 5,
        /// The project was flagged for abuse.
        ProjectAbuse = 6,
    }
}

/// Maintenance that is planned for a node, or under way. Times are RFC 3339 text.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct UpcomingMaintenance {
    /// Whether it is routine.
    #[field(1)]
    pub r#type: Option<Open<upcoming_maintenance::MaintenanceType>>,
    /// Whether the node's owner may start it early.
    #[field(5)]
    pub can_reschedule: Option<bool>,
    /// When its window opens.
    #[field(6)]
    pub window_start_time: Option<String>,
    /// When its window closes.
    #[field(7)]
    pub window_end_time: Option<String>,
    /// The latest time to which the window's opening can move.
    #[field(8)]
    pub latest_window_start_time: Option<String>,
    /// Whether it has begun.
    #[field(9)]
    pub maintenance_status: Option<Open<upcoming_maintenance::MaintenanceStatus>>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`UpcomingMaintenance`].
pub mod upcoming_maintenance {
    use tagwire::Enumeration;

    /// Whether maintenance is routine.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "UpcomingMaintenance.MaintenanceType")]
    #[non_exhaustive]
    pub enum MaintenanceType {
        /// Not stated.
        #[default]
        UnknownType = 0,
        /// Routine work, planned ahead.
        Scheduled = 1,
        /// Urgent work.
        Unscheduled = 2,
    }

    /// Whether maintenance has begun.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "UpcomingMaintenance.MaintenanceStatus")]
    #[non_exhaustive]
    pub enum MaintenanceStatus {
        /// Not stated.
        #[default]
        Unknown = 0,
        /// Not yet.
        Pending = 1,
        /// It is under way.
        Ongoing = 2,
    }
}
