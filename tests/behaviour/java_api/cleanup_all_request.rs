//! Java's `CleanupAllRequest` and `CleanupAllRequest.Builder`.

use tagwire::Message;
use tagwire::reflect::prelude::*;
use tagwire_messages::tensorflow::{CleanupAllRequest, CleanupAllRequestBuilder};

use crate::vectors::google;

fn sample() -> CleanupAllRequest {
    CleanupAllRequest { container: vec!["a".into(), "b".into()], ..Default::default() }
}

message_methods!(CleanupAllRequest, CleanupAllRequestBuilder, "cleanup");
builder_methods!(CleanupAllRequest, "tensorflow.CleanupAllRequest", "cleanup");

#[test]
fn containers_are_read_from_the_message_and_its_builder() {
    assert_eq!(CleanupAllRequest::CONTAINER_FIELD_NUMBER, 1);
    let request = CleanupAllRequest::decode(&google("cleanup")).unwrap();
    for container in [&request.container, &request.to_builder().container] {
        assert_eq!(*container, ["a", "b"]); // getContainerList
        assert_eq!(container.len(), 2); // getContainerCount
        assert_eq!(container[1], "b"); // getContainer
        assert_eq!(container[1].as_bytes(), b"b"); // getContainerBytes
    }
}

#[test]
fn containers_are_edited() -> Result<(), std::str::Utf8Error> {
    let builder = CleanupAllRequest::builder()
        .add_all_container(["x", "y"]) // addAllContainer
        .clear_container() // clearContainer
        .add_container("z") // addContainer
        .add_container(str::from_utf8(b"b")?) // addContainerBytes
        .set_container_at(0, "a"); // setContainer
    assert_eq!(builder.build(), sample());
    assert_eq!(CleanupAllRequest::builder().add_all_container(["a", "b"]).build(), sample());
    Ok(())
}

#[test]
fn containers_are_edited_by_reflection() -> Result<(), ReflectError> {
    let mut builder = CleanupAllRequest::builder().add_container("z");
    builder.add_repeated_field("container", "b")?; // addRepeatedField
    builder.set_repeated_field("container", 0, "a")?; // setRepeatedField
    assert!(builder.set_repeated_field("container", 2, "c").is_err());
    assert_eq!(builder.build(), sample());
    Ok(())
}
