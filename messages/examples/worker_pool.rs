//! Builds a `WorkerPoolSpec`, writes it, reads it back and prints it.
//!
//! `cargo run -p tagwire-messages --example worker_pool`

use std::error::Error;

use tagwire::Message;
use tagwire_messages::google::cloud::aiplatform::v1::{
    AcceleratorType, ContainerSpec, DiskSpec, EnvVar, MachineSpec, WorkerPoolSpec,
};

fn main() -> Result<(), Box<dyn Error>> {
    let pool = WorkerPoolSpec::builder()
        .set_replica_count(4)
        .set_machine_spec(
            MachineSpec::builder()
                .set_machine_type("g2-standard-24")
                .set_accelerator_type(AcceleratorType::NvidiaL4)
                .set_accelerator_count(2),
        )
        .set_disk_spec(DiskSpec::builder().set_boot_disk_type("pd-ssd").set_boot_disk_size_gb(200))
        .set_container_spec(
            ContainerSpec::builder()
                .set_image_uri("registry.example/vision/trainer:1.4")
                .add_all_args(["--epochs", "90"])
                .add_env(EnvVar::builder().set_name("LOG_LEVEL").set_value("info")),
        )
        .build();

    // Any `Write` and `Read` will do here: a file, a socket or, as now, memory.
    let mut bytes = Vec::new();
    pool.write_to(&mut bytes)?;
    let read = WorkerPoolSpec::read_from(bytes.as_slice())?;
    assert_eq!(read, pool);

    println!("{read:#?}");
    println!("{} bytes: {} workers run {}", bytes.len(), read.replica_count, read.container_spec().image_uri);
    Ok(())
}
