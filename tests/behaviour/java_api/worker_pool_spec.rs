//! Java's `WorkerPoolSpec`.

use tagwire::Message;
use tagwire::reflect::prelude::*;
use tagwire_messages::google::cloud::aiplatform::v1::worker_pool_spec::{Task, TaskCase};
use tagwire_messages::google::cloud::aiplatform::v1::{
    ContainerSpec, DiskSpec, MachineSpec, PythonPackageSpec, WorkerPoolSpec, WorkerPoolSpecBuilder,
};

use crate::support::assert_codec;
use crate::vectors::google;

fn sample() -> WorkerPoolSpec {
    WorkerPoolSpec::builder()
        .set_machine_spec(MachineSpec::builder().set_machine_type("n1"))
        .set_replica_count(3)
        .set_disk_spec(DiskSpec::builder().set_boot_disk_size_gb(100))
        .set_container_spec(ContainerSpec::builder().set_image_uri("img"))
        .build()
}

message_methods!(WorkerPoolSpec, WorkerPoolSpecBuilder, "worker_pool");
builder_methods!(WorkerPoolSpec, "google.cloud.aiplatform.v1.WorkerPoolSpec", "worker_pool");

#[test]
fn field_numbers() {
    assert_eq!(WorkerPoolSpec::MACHINE_SPEC_FIELD_NUMBER, 1);
    assert_eq!(WorkerPoolSpec::REPLICA_COUNT_FIELD_NUMBER, 2);
    assert_eq!(WorkerPoolSpec::DISK_SPEC_FIELD_NUMBER, 5);
    assert_eq!(WorkerPoolSpec::CONTAINER_SPEC_FIELD_NUMBER, 6);
    assert_eq!(WorkerPoolSpec::PYTHON_PACKAGE_SPEC_FIELD_NUMBER, 7);
}

/// getReplicaCount, and has…, get… and get…OrBuilder for MachineSpec and DiskSpec
#[test]
fn fields_read_as_set_or_as_their_defaults() {
    let set = WorkerPoolSpec::decode(&google("worker_pool")).unwrap();
    assert_eq!((set.replica_count, set.has_machine_spec(), set.has_disk_spec()), (3, true, true));
    assert_eq!((set.machine_spec().machine_type.as_str(), set.disk_spec().boot_disk_size_gb), ("n1", 100));

    let unset = WorkerPoolSpec::default();
    assert_eq!((unset.replica_count, unset.has_machine_spec(), unset.has_disk_spec()), (0, false, false));
    assert_eq!((unset.machine_spec(), unset.disk_spec()), (&MachineSpec::default(), &DiskSpec::default()));
}

/// getTaskCase, and has…, get… and get…OrBuilder for ContainerSpec and PythonPackageSpec
#[test]
fn the_task_is_one_of_two_or_none() {
    let case = |pool: &WorkerPoolSpec| (pool.task_case(), pool.has_container_spec(), pool.has_python_package_spec());
    assert_eq!(case(&WorkerPoolSpec::default()), (None, false, false));

    let container = sample();
    assert_eq!(case(&container), (Some(TaskCase::ContainerSpec), true, false));
    assert_eq!(container.container_spec().image_uri, "img");
    assert_eq!(container.python_package_spec(), &PythonPackageSpec::default());

    let python = WorkerPoolSpec::builder()
        .set_container_spec(container.container_spec().clone())
        .set_python_package_spec(PythonPackageSpec::builder().set_python_module("main"))
        .build();
    assert_codec(&python, &google("worker_pool_python"));
    assert_eq!(case(&python), (Some(TaskCase::PythonPackageSpec), false, true));
    assert!(matches!(&python.task, Some(Task::PythonPackageSpec(spec)) if spec == python.python_package_spec()));
    assert_eq!(python.container_spec(), &ContainerSpec::default());
}

/// getOneofFieldDescriptor, Builder.clearOneof
#[test]
fn the_task_by_reflection() {
    let mut builder = sample().to_builder();
    assert_eq!(builder.which_oneof("task").unwrap().unwrap().number(), WorkerPoolSpec::CONTAINER_SPEC_FIELD_NUMBER);
    builder.clear_oneof("task").unwrap();
    assert_eq!(builder.build(), WorkerPoolSpec { task: None, ..sample() });
}
