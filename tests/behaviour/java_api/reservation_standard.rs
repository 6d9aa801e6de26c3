//! Java's `Reservation.Standard.Builder`.

use tagwire::Open;
use tagwire::well_known::Timestamp;
use tagwire_messages::google::cloud::tpu::v2alpha1::reservation::standard::{CapacityUnits, Usage};
use tagwire_messages::google::cloud::tpu::v2alpha1::reservation::{Standard, StandardBuilder};
use tagwire_messages::google::r#type::Interval;

fn at(seconds: i64) -> Timestamp {
    Timestamp { seconds, nanos: 0 }
}

fn usage(total: i64) -> Usage {
    Usage { total, ..Default::default() }
}

fn sample() -> Standard {
    Standard::builder()
        .set_size(8)
        .set_capacity_units(CapacityUnits::Chips)
        .set_resource_type("v4")
        .set_interval(Interval::builder().set_start_time(at(1)).set_end_time(at(2)))
        .set_usage(usage(5))
        .build()
}

message_methods!(Standard, StandardBuilder, "standard");
builder_methods!(Standard, "google.cloud.tpu.v2alpha1.Reservation.Standard", "standard");

#[test]
fn the_size() {
    let builder = Standard::builder().set_size(8); // setSize
    assert_eq!(builder.size, 8); // getSize
    assert_eq!(builder.clear_size().size, 0); // clearSize
}

#[test]
fn the_capacity_units() {
    let builder = Standard::builder().set_capacity_units(CapacityUnits::Cores); // setCapacityUnits
    assert_eq!(builder.capacity_units.known(), Some(CapacityUnits::Cores)); // getCapacityUnits
    let builder = builder.set_capacity_units(Open::from_number(9)); // setCapacityUnitsValue
    assert_eq!(builder.capacity_units.number(), 9); // getCapacityUnitsValue
    assert_eq!(builder.clear_capacity_units().capacity_units, CapacityUnits::Unspecified); // clearCapacityUnits
}

#[test]
fn the_resource_type() -> Result<(), std::str::Utf8Error> {
    let builder = Standard::builder().set_resource_type("v4"); // setResourceType
    assert_eq!(builder.resource_type, "v4"); // getResourceType
    let builder = builder.set_resource_type(str::from_utf8(b"v5p")?); // setResourceTypeBytes
    assert_eq!(builder.resource_type.as_bytes(), b"v5p"); // getResourceTypeBytes
    assert_eq!(builder.clear_resource_type().resource_type, ""); // clearResourceType
    Ok(())
}

#[test]
fn the_interval() {
    let builder = Standard::builder();
    assert!(!builder.has_interval()); // hasInterval
    assert_eq!(builder.interval(), &Interval::default()); // getInterval, getIntervalOrBuilder

    let ending = Interval::builder().set_end_time(at(9)).build();
    let mut builder = builder
        .set_interval(ending.clone()) // setInterval(Interval)
        .set_interval(Interval::builder().set_start_time(at(1))); // setInterval(Builder)
    assert!(builder.has_interval() && !builder.interval().has_end_time());
    builder = builder.merge_interval(&ending); // mergeInterval
    builder.interval_mut().end_time_mut().seconds -= 7; // getIntervalBuilder
    assert_eq!(builder.interval(), sample().interval());
    assert!(!builder.clear_interval().has_interval()); // clearInterval
}

#[test]
fn the_usage() {
    let builder = Standard::builder();
    assert!(!builder.has_usage()); // hasUsage
    assert_eq!(builder.usage(), &usage(0)); // getUsage, getUsageOrBuilder

    let mut builder = builder
        .set_usage(usage(9)) // setUsage(Usage)
        .set_usage(Usage::builder().set_total(4)) // setUsage(Builder)
        .merge_usage(&usage(0)); // mergeUsage: a zero is not set, so it changes nothing
    builder.usage_mut().total += 1; // getUsageBuilder
    assert_eq!((builder.has_usage(), builder.usage()), (true, &usage(5)));
    assert_eq!(builder.clone().merge_usage(&usage(6)).usage(), &usage(6));
    assert!(!builder.clear_usage().has_usage()); // clearUsage
}
