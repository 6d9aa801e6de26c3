//! The hardware and storage of a training worker.

use alloc::{string::String, vec::Vec};

use tagwire::{Enumeration, Message, Open, UnknownFields};

/// The hardware of one machine.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/machine_resources.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct MachineSpec {
    /// A Compute Engine machine type, such as `n1-standard-8`.
    #[field(1)]
    pub machine_type: String,
    /// The model of GPU or TPU to attach.
    #[field(2)]
    pub accelerator_type: Open<AcceleratorType>,
    /// How many of them to attach.
    #[field(3)]
    pub accelerator_count: i32,
    /// How the TPU chips are laid out, such as `2x2x1`.
    #[field(4)]
    pub tpu_topology: String,
    /// Whether the machine comes out of reserved capacity.
    #[field(5)]
    pub reservation_affinity: Option<ReservationAffinity>,
    /// The size of the slices to divide each GPU into, or empty for whole GPUs.
    #[field(7)]
    pub gpu_partition_size: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The boot disk of one machine.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/machine_resources.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct DiskSpec {
    /// The kind of disk, such as `pd-ssd`.
    #[field(1)]
    pub boot_disk_type: String,
    /// Its size in gigabytes.
    #[field(2)]
    pub boot_disk_size_gb: i32,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// An NFS share, and where to mount it.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/machine_resources.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct NfsMount {
    /// The server's IP address.
    #[field(1)]
    pub server: String,
    /// The path that the server exports.
    #[field(2)]
    pub path: String,
    /// Where the share appears, below `/mnt/nfs/`.
    #[field(3)]
    pub mount_point: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// A Lustre file system, and where to mount it.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/machine_resources.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct LustreMount {
    /// The IP address of the Lustre instance.
    #[field(1)]
    pub instance_ip: String,
    /// The volume's identifier.
    #[field(2)]
    pub volume_handle: String,
    /// The file system's name.
    #[field(3)]
    pub filesystem: String,
    /// Where it appears, below `/mnt/lustre/`.
    #[field(4)]
    pub mount_point: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// Says which Compute Engine reservations a machine may use.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/reservation_affinity.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ReservationAffinity {
    /// None of them, any, or those named here.
    #[field(1)]
    pub reservation_affinity_type: Open<reservation_affinity::Type>,
    /// The label that names a reservation, for `SpecificReservation`.
    #[field(2)]
    pub key: String,
    /// The values of that label: the reservations' full resource names.
    #[field(3)]
    pub values: Vec<String>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`ReservationAffinity`].
pub mod reservation_affinity {
    use tagwire::Enumeration;

    /// How freely a machine may use reservations.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.aiplatform.v1", name = "ReservationAffinity.Type")]
    #[non_exhaustive]
    pub enum Type {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// Use on-demand capacity only.
        NoReservation = 1,
        /// Use any reservation that fits, or else on-demand capacity.
        AnyReservation = 2,
        /// Use only the reservation that `key` and `values` name.
        SpecificReservation = 3,
    }
}

/// A model of GPU or TPU.
#[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[enumeration(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/accelerator_type.proto", options = crate::options::OPTIONS)]
#[non_exhaustive]
pub enum AcceleratorType {
    /// Not stated.
    #[default]
    Unspecified = 0,
    /// NVIDIA's Tesla K80, which Google has retired.
    NvidiaTeslaK80 = 1,
    /// NVIDIA's Tesla P100.
    NvidiaTeslaP100 = 2,
    /// NVIDIA's Tesla V100.
    NvidiaTeslaV100 = 3,
    /// NVIDIA's Tesla P4.
    NvidiaTeslaP4 = 4,
    /// NVIDIA's Tesla T4.
    NvidiaTeslaT4 = 5,
    /// Google's second TPU generation.
    TpuV2 = 6,
    /// Google's third TPU generation.
    TpuV3 = 7,
    /// NVIDIA's A100 with 40 GB.
    NvidiaTeslaA100 = 8,
    /// NVIDIA's A100 with 80 GB.
    NvidiaA100_80gb = 9,
    /// Google's fourth TPU generation.
    TpuV4Pod = 10,
    /// NVIDIA's L4.
    NvidiaL4 = 11,
    /// The lite model of Google's fifth TPU generation.
    TpuV5Litepod = 12,
    /// NVIDIA's H100 with 80 GB.
    NvidiaH100_80gb = 13,
    /// NVIDIA's H100 Mega with 80 GB.
    #[value(name = "NVIDIA_H100_MEGA_80GB")]
    NvidiaH100Mega80gb = 14,
    /// NVIDIA's H200 with 141 GB.
    NvidiaH200_141gb = 15,
    /// NVIDIA's B200.
    NvidiaB200 = 16,
    /// NVIDIA's GB200.
    NvidiaGb200 = 17,
    /// NVIDIA's RTX Pro 6000.
    #[value(name = "NVIDIA_RTX_PRO_6000")]
    NvidiaRtxPro6000 = 18,
}
