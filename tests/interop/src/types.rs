//! Finds a documented or well-known Rust type by its protobuf name.
//!
//! The suites take their lists of types from Google's schemas, so one that is missing here fails its check.

/// `with_type!(name, function(argument))` calls `function::<M>(argument)`, where `M` is the message with that full
/// name. The function returns an [`Answer`](crate::Answer); an unknown name gives an error.
#[macro_export]
macro_rules! with_type {
    ($name:expr, $function:ident($argument:expr)) => {{
        use tagwire_messages::google::cloud::{self, tpu::v2alpha1 as tpu};
        use tagwire_messages::{google, tensorflow};
        $crate::with_type! { @match $name, $function($argument),
            "google.cloud.aiplatform.v1" in cloud::aiplatform::v1 {
                ContainerSpec DiskSpec EnvVar LustreMount MachineSpec NfsMount PythonPackageSpec ReservationAffinity
                WorkerPoolSpec
            }
            "google.cloud.batch.v1alpha" in cloud::batch::v1alpha { LifecyclePolicy }
            "google.cloud.batch.v1alpha.LifecyclePolicy" in cloud::batch::v1alpha::lifecycle_policy { ActionCondition }
            "google.cloud.tpu.v2alpha1" in tpu {
                AcceleratorConfig AccessConfig AttachedDisk BootDiskConfig CustomerEncryptionKey
                ListQueuedResourcesRequest ListQueuedResourcesResponse NetworkConfig NetworkEndpoint Node QueuedResource
                QueuedResourceState Reservation SchedulingConfig ServiceAccount ShieldedInstanceConfig Symptom
                UpcomingMaintenance
            }
            "google.cloud.tpu.v2alpha1.QueuedResource" in tpu::queued_resource {
                BestEffort Guaranteed QueueingPolicy Spot Tpu
            }
            "google.cloud.tpu.v2alpha1.QueuedResource.Tpu" in tpu::queued_resource::tpu { NodeSpec }
            "google.cloud.tpu.v2alpha1.QueuedResource.Tpu.NodeSpec" in tpu::queued_resource::tpu::node_spec {
                MultiNodeParams
            }
            "google.cloud.tpu.v2alpha1.QueuedResourceState" in tpu::queued_resource_state {
                AcceptedData ActiveData CreatingData DeletingData FailedData ProvisioningData SuspendedData
                SuspendingData
            }
            "google.cloud.tpu.v2alpha1.Reservation" in tpu::reservation { Standard }
            "google.cloud.tpu.v2alpha1.Reservation.Standard" in tpu::reservation::standard { Usage }
            "google.protobuf" in google::protobuf {
                Any Api BoolValue BytesValue DoubleValue Duration Empty Enum EnumValue Field FieldMask FloatValue
                Int32Value Int64Value ListValue Method Mixin Option SourceContext StringValue Struct Timestamp Type
                UInt32Value UInt64Value Value
            }
            "google.rpc" in google::rpc {
                BadRequest DebugInfo ErrorInfo Help LocalizedMessage PreconditionFailure QuotaFailure RequestInfo
                ResourceInfo RetryInfo Status
            }
            "google.rpc.BadRequest" in google::rpc::bad_request { FieldViolation }
            "google.rpc.Help" in google::rpc::help { Link }
            "google.rpc.PreconditionFailure" in google::rpc::precondition_failure { Violation }
            "google.rpc.QuotaFailure" in google::rpc::quota_failure { Violation }
            "google.type" in google::r#type { Interval }
            "tensorflow" in tensorflow { CleanupAllRequest }
        }
    }};
    (@match $name:expr, $function:ident($argument:expr), $($scope:literal in $module:path { $($message:ident)* })*) => {
        match $name {
            $($(concat!($scope, ".", stringify!($message)) => {
                use $module as module;
                $function::<module::$message>($argument)
            })*)*
            other => Err(format!("no Rust type is listed for {other}").into()),
        }
    };
}
