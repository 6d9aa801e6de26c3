//! Java's `ListQueuedResourcesResponse.Builder`.

use tagwire::reflect::prelude::*;
use tagwire_messages::google::cloud::tpu::v2alpha1::{
    ListQueuedResourcesResponse, ListQueuedResourcesResponseBuilder, QueuedResource, QueuedResourceBuilder,
};

fn named(name: &str) -> QueuedResourceBuilder {
    QueuedResource::builder().set_name(name)
}

fn names(page: &ListQueuedResourcesResponse) -> String {
    page.queued_resources.iter().map(|resource| resource.name.as_str()).collect()
}

fn sample() -> ListQueuedResourcesResponse {
    ListQueuedResourcesResponse::builder()
        .add_all_queued_resources([named("a").build(), named("b").build()]) // addAllQueuedResources
        .set_next_page_token("next")
        .add_all_unreachable(["x", "y"]) // addAllUnreachable
        .build()
}

message_methods!(ListQueuedResourcesResponse, ListQueuedResourcesResponseBuilder, "queue_page");
builder_methods!(ListQueuedResourcesResponse, "google.cloud.tpu.v2alpha1.ListQueuedResourcesResponse", "queue_page");

#[test]
fn queued_resources_are_read() {
    let builder = sample().to_builder();
    assert_eq!(names(&builder), "ab"); // getQueuedResourcesList, getQueuedResourcesOrBuilderList
    assert_eq!(builder.queued_resources.len(), 2); // getQueuedResourcesCount
    assert_eq!(builder.queued_resources[1], *named("b")); // getQueuedResources, getQueuedResourcesOrBuilder
}

#[test]
fn queued_resources_are_added_replaced_and_removed() {
    let builder = ListQueuedResourcesResponse::builder()
        .add_queued_resources(named("a").build()) // addQueuedResources(QueuedResource)
        .add_queued_resources(named("b")) // addQueuedResources(Builder)
        .insert_queued_resources_at(0, named("c").build()) // addQueuedResources(int, QueuedResource)
        .insert_queued_resources_at(2, named("d")); // addQueuedResources(int, Builder)
    assert_eq!(names(&builder), "cadb");

    let builder = builder
        .set_queued_resources_at(0, named("e").build()) // setQueuedResources(int, QueuedResource)
        .set_queued_resources_at(3, named("f")) // setQueuedResources(int, Builder)
        .remove_queued_resources_at(1); // removeQueuedResources
    assert_eq!(names(&builder), "edf");
    assert!(builder.clear_queued_resources().queued_resources.is_empty()); // clearQueuedResources
}

#[test]
fn queued_resources_are_edited_in_place() {
    let mut builder = sample().to_builder();
    builder.add_queued_resources_mut().name.push('c'); // addQueuedResourcesBuilder()
    builder.queued_resources.insert(0, QueuedResource::default()); // addQueuedResourcesBuilder(int)
    builder.queued_resources[0].name.push('d'); // getQueuedResourcesBuilder
    for resource in &mut builder.queued_resources {
        resource.name.make_ascii_uppercase(); // getQueuedResourcesBuilderList
    }
    assert_eq!(names(&builder), "DABC");
}

#[test]
fn the_next_page_token() -> Result<(), std::str::Utf8Error> {
    let builder = ListQueuedResourcesResponse::builder().set_next_page_token("1"); // setNextPageToken
    assert_eq!(builder.next_page_token, "1"); // getNextPageToken
    let builder = builder.set_next_page_token(str::from_utf8(b"2")?); // setNextPageTokenBytes
    assert_eq!(builder.next_page_token.as_bytes(), b"2"); // getNextPageTokenBytes
    assert_eq!(builder.clear_next_page_token().next_page_token, ""); // clearNextPageToken
    Ok(())
}

#[test]
fn unreachable_locations() -> Result<(), std::str::Utf8Error> {
    let builder = ListQueuedResourcesResponse::builder()
        .add_unreachable("z") // addUnreachable
        .add_unreachable(str::from_utf8(b"y")?) // addUnreachableBytes
        .set_unreachable_at(0, "x"); // setUnreachable
    assert_eq!(builder.unreachable, ["x", "y"]); // getUnreachableList
    assert_eq!(builder.unreachable.len(), 2); // getUnreachableCount
    assert_eq!(builder.unreachable[1], "y"); // getUnreachable
    assert_eq!(builder.unreachable[1].as_bytes(), b"y"); // getUnreachableBytes
    assert!(builder.clear_unreachable().unreachable.is_empty()); // clearUnreachable
    Ok(())
}

#[test]
fn queued_resources_are_edited_by_reflection() -> Result<(), ReflectError> {
    let mut builder = sample().to_builder();
    builder.add_repeated_field("queued_resources", &named("c").build())?; // addRepeatedField
    builder.set_repeated_field("queued_resources", 0, &named("d").build())?; // setRepeatedField
    assert_eq!(names(&builder), "dbc");
    Ok(())
}
