//! The arena structs of `tagwire-messages`, against Google's vectors and the owned types of the same declarations.

use tagwire::schema::Schema;
use tagwire::{Arena, DecodeOwned, Message, MessageFamily, Owned, OwnedMessage, json, text};
use tagwire_messages::borrowed::google::cloud::{aiplatform::v1 as ai, batch::v1alpha as batch, tpu::v2alpha1 as tpu};
use tagwire_messages::borrowed::{google::rpc, tensorflow};
use tagwire_messages::google::{self, cloud};

use crate::vectors;

/// Checks the family `F` on each vector of the message `name`, whose owned form is `M`.
fn assert_agrees<M: DecodeOwned, F: MessageFamily>(name: &str, _: OwnedMessage<F>) {
    let mut count = 0;
    for vector in vectors::all().filter(|vector| vector.type_name == name) {
        let (held, owned) = (OwnedMessage::<F>::decode(vector.input.clone()), M::decode(&vector.input));
        assert_eq!(held.as_ref().ok().map(Message::encode_to_vec), vector.expected, "{}", vector.name);
        assert_eq!(held.as_ref().err(), owned.as_ref().err(), "{}", vector.name);
        let (Ok(held), Ok(owned)) = (held, owned) else { continue };
        count += 1;

        let (as_json, as_text) = (json::to_string(&owned).ok(), text::to_string(&owned).ok());
        assert_eq!((json::to_string(&held).ok(), text::to_string(held.get()).ok()), (as_json.clone(), as_text.clone()));
        let arena = Arena::new();
        if let Some(printed) = &as_json {
            let parsed = json::from_str_in::<F::At<'_>>(printed, &arena).unwrap();
            assert_eq!(parsed.encode_to_vec(), json::from_str::<M>(printed).unwrap().encode_to_vec());
        }
        if let Some(printed) = &as_text {
            let parsed = text::from_str_in::<F::At<'_>>(printed, &arena).ok().map(|parsed| parsed.encode_to_vec());
            assert_eq!(parsed, text::from_str::<M>(printed).ok().map(|parsed| parsed.encode_to_vec()));
        }
    }
    assert!(count > 0, "{name}");
    assert_same_schema::<M, OwnedMessage<F>>();
}

/// The files have the types' docs as comments.
fn assert_same_schema<A: Message, B: Message>() {
    let files = |schema: Schema| Vec::from_iter(schema.to_proto_files().unwrap().into_iter().map(|file| file.text));
    let declarations = |schema| -> Vec<String> {
        let files: Vec<String> = files(schema);
        files
            .iter()
            .flat_map(|file| file.lines())
            .filter(|line| !line.trim().starts_with("//"))
            .map(Into::into)
            .collect()
    };
    assert_eq!(declarations(Schema::of::<A>()), declarations(Schema::of::<B>()));
}

#[test]
fn they_agree_with_google_and_with_the_owned_types() {
    use cloud::tpu::v2alpha1::{ListQueuedResourcesRequest, ListQueuedResourcesResponse, Reservation, reservation};

    assert_agrees::<cloud::aiplatform::v1::WorkerPoolSpec, _>("WorkerPoolSpec", Owned::<ai::WorkerPoolSpec>::default());
    assert_agrees::<cloud::batch::v1alpha::LifecyclePolicy, _>(
        "LifecyclePolicy",
        Owned::<batch::LifecyclePolicy>::default(),
    );
    assert_agrees::<ListQueuedResourcesResponse, _>(
        "ListQueuedResourcesResponse",
        Owned::<tpu::ListQueuedResourcesResponse>::default(),
    );
    assert_agrees::<reservation::Standard, _>("Reservation.Standard", Owned::<tpu::reservation::Standard>::default());
    assert_agrees::<tagwire_messages::tensorflow::CleanupAllRequest, _>(
        "CleanupAllRequest",
        Owned::<tensorflow::CleanupAllRequest>::default(),
    );
    assert_same_schema::<ListQueuedResourcesRequest, tpu::ListQueuedResourcesRequest>();
    assert_same_schema::<Reservation, tpu::Reservation>();
}

#[test]
fn they_have_builders_and_share_the_enums() {
    let image = ai::ContainerSpec::builder().set_image_uri("tea").set_args(&["-v"][..]).build();
    let pool = ai::WorkerPoolSpec::builder().set_container_spec(image).build();
    assert_eq!(json::to_string(&pool).unwrap(), r#"{"containerSpec":{"imageUri":"tea","args":["-v"]}}"#);
    assert_eq!(rpc::Code::NotFound, google::rpc::Code::NotFound);
}

#[test]
fn a_status_knows_its_details() {
    let printed = r#"{"code":8,"details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","metadata":{"a":"b"}}]}"#;
    let arena = Arena::new();
    let status: rpc::Status = json::from_str_in(printed, &arena).unwrap();
    assert_eq!(json::to_string(&status).unwrap(), printed);
    assert_eq!(rpc::ErrorInfo::decode_in(status.details[0].value, &arena).unwrap().metadata.get("a"), Some(&"b"));
}
