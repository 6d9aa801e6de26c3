//! A pool of training workers, and the program that they run.

use alloc::{string::String, vec::Vec};

use tagwire::{Message, UnknownFields};

use super::{DiskSpec, LustreMount, MachineSpec, NfsMount};

/// A group of identical machines in a Vertex AI training job, and the program that each runs.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/custom_job.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct WorkerPoolSpec {
    /// The hardware of each machine.
    #[field(1)]
    pub machine_spec: Option<MachineSpec>,
    /// How many machines the pool has.
    #[field(2)]
    pub replica_count: i64,
    /// The NFS shares to mount on each machine.
    #[field(4)]
    pub nfs_mounts: Vec<NfsMount>,
    /// The boot disk of each machine.
    #[field(5)]
    pub disk_spec: Option<DiskSpec>,
    /// The program to run.
    #[field(oneof(6, 7))]
    pub task: Option<worker_pool_spec::Task>,
    /// The Lustre file systems to mount on each machine.
    #[field(9)]
    pub lustre_mounts: Vec<LustreMount>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`WorkerPoolSpec`].
pub mod worker_pool_spec {
    use tagwire::Oneof;

    use crate::google::cloud::aiplatform::v1::{ContainerSpec, PythonPackageSpec};

    /// The ways to supply a pool's program.
    #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
    #[oneof(parent = super::WorkerPoolSpec, field = task)]
    #[non_exhaustive]
    pub enum Task {
        /// A container image of your own.
        #[field(6)]
        ContainerSpec(ContainerSpec),
        /// Python packages, run in one of Google's images.
        #[field(7)]
        PythonPackageSpec(PythonPackageSpec),
    }
}

/// A container to start on each worker.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/custom_job.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct ContainerSpec {
    /// The image, in a container registry.
    #[field(1)]
    pub image_uri: String,
    /// Replaces the image's entry point, unless empty.
    #[field(2)]
    pub command: Vec<String>,
    /// The arguments of the entry point.
    #[field(3)]
    pub args: Vec<String>,
    /// The container's environment variables.
    #[field(4)]
    pub env: Vec<EnvVar>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// Python packages to install on each worker, and the module to run.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/custom_job.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct PythonPackageSpec {
    /// The prebuilt image to install them in.
    #[field(1)]
    pub executor_image_uri: String,
    /// The packages, as Cloud Storage URIs.
    #[field(2)]
    pub package_uris: Vec<String>,
    /// The module to run once they are installed.
    #[field(3)]
    pub python_module: String,
    /// The module's command-line arguments.
    #[field(4)]
    pub args: Vec<String>,
    /// The module's environment variables.
    #[field(5)]
    pub env: Vec<EnvVar>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// One environment variable.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.aiplatform.v1", file = "google/cloud/aiplatform/v1/env_var.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct EnvVar {
    /// The variable's name, a C identifier.
    #[field(1)]
    pub name: String,
    /// Its value, in which `$(NAME)` stands for a variable set earlier.
    #[field(2)]
    pub value: String,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
