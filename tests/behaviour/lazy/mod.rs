//! `Lazy` and `LazyRef`. The reference is the same message with an ordinary field.

mod combined;

use std::collections::BTreeMap;

use allocation_counter::measure;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use tagwire::reflect::{Reflect, ReflectMutExt};
use tagwire::{Adapter, Arena, Bytes, DecodeErrorKind as Kind, DecodeOptions, Lazy, LazyRef, Message, json, text};

use crate::support::{assert_codec, assert_encodes, delimited, hex};

#[derive(Message, Clone, Debug, Default, PartialEq)]
struct Body {
    #[field(1)]
    text: String,
    #[field(2)]
    values: Vec<u32>,
    #[field(3)]
    inner: Option<Lazy<Body>>,
}

#[derive(Message, Clone, Copy, Debug, Default, PartialEq)]
struct BodyRef<'a> {
    #[field(1)]
    text: &'a str,
    #[field(2)]
    values: &'a [u32],
    #[field(3)]
    inner: Option<LazyRef<'a, BodyRef<'a>>>,
}

/// A message whose field 1 is any shape.
#[derive(Message, Clone, Debug, Default, PartialEq)]
struct Holder<T> {
    #[field(1)]
    body: T,
}

type Eager = Holder<Body>;
type Late = Holder<Lazy<Body>>;
type LateRef<'a> = Holder<LazyRef<'a, BodyRef<'a>>>;

fn pieces(bodies: &[&str]) -> Vec<u8> {
    bodies.iter().flat_map(|body| delimited(1, &hex(body))).collect()
}

#[test]
fn it_is_written_back_as_it_came_until_it_is_changed() {
    // The fields are out of order, and the list is not packed.
    let bytes = Bytes::from(pieces(&["1001 0a0161"]));
    let mut late = Late::decode_shared(bytes.clone()).unwrap();
    assert_eq!(late.body.encoded().unwrap().as_ptr(), bytes[2..].as_ptr());
    assert!(std::ptr::eq(late.body.get().unwrap(), late.body.get().unwrap()));
    assert_encodes(&late, &bytes);
    assert_encodes(&LateRef::decode_in(&bytes, &Arena::new()).unwrap(), &bytes);

    late.body.get_mut().unwrap().values.push(2);
    assert_codec(&late, &pieces(&["0a0161 12020102"]));
}

#[test]
fn a_fault_is_found_when_it_is_asked_for() {
    let (bytes, arena) = (pieces(&["0a01ff"]), Arena::new());
    let (mut late, borrowed) = (Late::decode(&bytes).unwrap(), LateRef::decode_in(&bytes, &arena).unwrap());
    let error = late.body.get().unwrap_err();
    assert_eq!((error.kind(), error.path(), error.offset()), (Kind::InvalidUtf8, "Body.text", 2));
    assert_eq!(late.body.get_mut().unwrap_err(), error);
    assert_eq!(borrowed.body.decode_in(&arena).unwrap_err().kind(), Kind::InvalidUtf8);
    assert_encodes(&late, &bytes);
    assert_encodes(&borrowed, &bytes);

    let nested = Late::decode(&pieces(&["1a030a01ff"])).unwrap();
    let listed = Holder::<Vec<Lazy<Body>>>::decode(&bytes).unwrap();
    for message in [&late as &dyn Reflect, &borrowed, &nested, &listed] {
        for error in [json::to_string(message).unwrap_err(), text::to_string(message).unwrap_err()] {
            assert!(error.to_string().contains(".body") && error.to_string().contains("invalid UTF-8"), "{error}");
        }
    }
}

#[test]
fn pieces_merge_as_those_of_any_message_do() {
    let fragments = ["0a0161", "0a00", "1001", "12020203", "0a02", "10", "61", "12", "01", "2b", "2c", "0a01ff"];
    let piece = vec(proptest::sample::select(fragments.to_vec()), 0..4).prop_map(|parts| parts.concat());
    let outcome = TestRunner::deterministic().run(&vec(piece, 0..5), |bodies| {
        let bodies: Vec<_> = bodies.iter().map(String::as_str).collect();
        let (bytes, arena) = (pieces(&bodies), Arena::new());
        let expected = Eager::decode(&bytes).ok().map(|eager| eager.body.encode_to_vec());

        let mut merged = Late::default();
        bodies.iter().for_each(|body| merged.merge_from(&Late::decode(&pieces(&[body])).unwrap()));
        let passed_on = Late::decode(&merged.encode_to_vec()).unwrap();
        for late in
            [Late::decode(&bytes).unwrap(), Late::decode_shared(bytes.clone().into()).unwrap(), merged, passed_on]
        {
            prop_assert_eq!(&late.body.get().ok().map(Body::encode_to_vec), &expected);
        }
        let borrowed = LateRef::decode_in(&bytes, &arena).unwrap().body.decode_in(&arena);
        prop_assert_eq!(borrowed.ok().map(|body| body.encode_to_vec()), expected);
        Ok(())
    });
    outcome.unwrap();
    // Joined, these two would be a string.
    assert!(Late::decode(&pieces(&["0a01", "61"])).unwrap().body.get().is_err());
}

#[test]
fn many_pieces_take_linear_memory() {
    let bytes = Bytes::from(pieces(&["1001"]).repeat(20_000));
    let owned =
        measure(|| assert_eq!(Late::decode_shared(bytes.clone()).unwrap().body.encoded().unwrap().len(), 40_000));
    let borrowed =
        measure(|| assert_eq!(LateRef::decode_in(&bytes, &Arena::new()).unwrap().body.encoded().len(), 40_000));
    assert!(owned.bytes_total < 4 << 20 && borrowed.bytes_total < 1 << 20, "{owned:?} {borrowed:?}");
}

#[test]
fn a_changed_value_and_an_encoded_one_merge_both_ways() {
    let encoded = Late::decode(&pieces(&["0a0161 1001"])).unwrap();
    let made = Late { body: Body::builder().add_values(2).build().into() };
    let (mut first, mut second, mut third) = (encoded.clone(), made.clone(), made.clone());
    first.merge_from(&made);
    second.merge_from(&encoded);
    third.merge(&encoded.encode_to_vec()).unwrap();
    assert_encodes(&first, &pieces(&["0a0161 12020102"]));
    assert_encodes(&second, &pieces(&["0a0161 12020201"]));
    assert_eq!(third, second);

    third.merge_from(&Late::decode(&pieces(&["0a01"])).unwrap());
    assert_eq!(third.body.get().unwrap_err().kind(), Kind::Truncated);
}

#[test]
fn it_keeps_the_limits_of_its_call() {
    let (bytes, arena) = (pieces(&["1a02 1a00"]), Arena::new());
    for depth in 0..5 {
        let options = DecodeOptions::new().max_depth(depth);
        let owned = options.decode::<Late>(&bytes).and_then(|late| {
            let mut next = Some(late.body);
            while let Some(body) = next {
                next = body.into_inner()?.inner;
            }
            Ok(())
        });
        let borrowed = options.decode_in::<LateRef>(&bytes, &arena).and_then(|late| {
            let mut next = Some(late.body);
            while let Some(body) = next {
                next = body.decode_in(&arena)?.inner;
            }
            Ok(())
        });
        let eager = options.decode::<Holder<Holder<Holder<Holder<u32>>>>>(&pieces(&["0a02 0a00"])).map(drop);
        assert_eq!(
            [owned, borrowed].map(|it| it.map_err(|error| error.kind())),
            [eager.map_err(|error| error.kind()); 2]
        );
    }

    let (bytes, small) = (delimited(1, &delimited(2, &[1; 1000])), DecodeOptions::new().max_memory(2000));
    assert_eq!(small.decode::<Late>(&bytes).unwrap().clone().body.get().unwrap_err().kind(), Kind::TooMuchMemory);
    let borrowed = small.decode_in::<LateRef>(&bytes, &arena).unwrap();
    assert_eq!(borrowed.body.decode_in(&arena).unwrap_err().kind(), Kind::TooMuchMemory);
}

#[test]
fn the_values_of_one_call_share_its_memory() {
    const LIMIT: usize = 100_000;
    let values = delimited(2, &[1; 1000]);
    let options = DecodeOptions::new().max_memory(LIMIT);
    let side_by_side = delimited(1, &values).repeat(200);
    assert_eq!(options.decode::<Holder<Vec<Body>>>(&side_by_side).unwrap_err().kind(), Kind::TooMuchMemory);

    for change in [false, true] {
        let read = |value: &mut Lazy<Body>| if change { value.get_mut().map(drop) } else { value.get().map(drop) };
        let mut list = options.decode::<Holder<Vec<Lazy<Body>>>>(&side_by_side).unwrap().body;
        let mut kept = 0;
        let used = measure(|| kept = list.iter_mut().map(read).filter(Result::is_ok).count());
        assert!(kept >= 15 && used.bytes_max as usize <= LIMIT, "{kept} values in {used:?}");
        assert_eq!(read(&mut list[199]).unwrap_err().kind(), Kind::TooMuchMemory);
        // What is only passed over, cloned or already kept needs none of it.
        assert!(list[199] == list[0] && list[199].clone().get().is_ok() && list[0].get_mut().is_ok());
        // A value that is dropped leaves its part to the next.
        list.into_iter().for_each(|mut value| read(&mut value).unwrap());
    }

    // Each level comes before its parent's numbers, so none has been charged for those.
    let nested = (0..90).fold(Vec::new(), |inner, _| [delimited(3, &inner), values.clone()].concat());
    let late = options.decode::<Late>(&delimited(1, &nested)).unwrap();
    let levels = std::iter::successors(late.body.get().ok(), |body| body.inner.as_ref()?.get().ok()).count();
    assert!((15..=LIMIT / 4000).contains(&levels), "{levels}");
}

#[test]
fn every_format_and_the_schema_see_the_message() {
    let (bytes, arena) = (pieces(&["0a0161 120101 1a030a0162"]), Arena::new());
    let (late, borrowed) = (Late::decode(&bytes).unwrap(), LateRef::decode_in(&bytes, &arena).unwrap());
    let as_json = r#"{"body":{"text":"a","values":[1],"inner":{"text":"b"}}}"#;
    let as_text = "body {\n  text: \"a\"\n  values: 1\n  inner {\n    text: \"b\"\n  }\n}\n";
    assert_eq!([json::to_string(&late).unwrap(), json::to_string(&borrowed).unwrap()], [as_json; 2]);
    assert_eq!([text::to_string(&late).unwrap(), text::to_string(&borrowed).unwrap()], [as_text; 2]);
    assert_encodes(&json::from_str::<Late>(as_json).unwrap(), &bytes);
    assert_encodes(&text::from_str::<Late>(as_text).unwrap(), &bytes);
    assert_encodes(&json::from_str_in::<LateRef>(as_json, &arena).unwrap(), &bytes);
    assert_encodes(&text::from_str_in::<LateRef>(as_text, &arena).unwrap(), &bytes);
    assert_eq!(Late::descriptor().field(0).unwrap().kind().as_message(), Some(Body::descriptor()));

    assert_eq!(late.body.get().unwrap().inner().unwrap().text, "b");

    let (mut late, mut borrowed) = (late, borrowed);
    json::merge_str(&mut late, r#"{"body":{"values":[2]}}"#).unwrap();
    json::merge_str(&mut borrowed.in_arena(&arena), r#"{"body":{"values":[2]}}"#).unwrap();
    assert_encodes(&late, &pieces(&["0a0161 12020102 1a030a0162"]));
    assert_encodes(&borrowed, &late.encode_to_vec());
}

#[derive(Message, Clone, Debug, PartialEq)]
#[message(validate = Span::check)]
struct Span {
    #[field(1, required)]
    from: Option<u32>,
    #[field(2, required)]
    to: Option<u32>,
}

impl Span {
    fn check(&self) -> Result<(), &'static str> {
        if self.to.is_some() && self.from > self.to { Err("it ends before it starts") } else { Ok(()) }
    }
}

#[test]
fn required_fields_and_validators_wait_for_the_whole_value() {
    type Spanned = Holder<Lazy<Span>>;
    let get = |bodies: &[&str]| Spanned::decode(&pieces(bodies))?.body.into_inner();
    assert_eq!(get(&["0801", "1002"]), Ok(Span { from: Some(1), to: Some(2) }));
    assert_eq!(get(&["0805 1002", "1007"]), Ok(Span { from: Some(5), to: Some(7) }));
    assert_eq!(get(&["0801"]).unwrap_err().path(), "Span.to");
    assert_eq!(get(&["0805 1002"]).unwrap_err().kind(), Kind::InvalidValue);
    assert_eq!(Spanned::decode(&[]).unwrap_err().kind(), Holder::<Span>::decode(&[]).unwrap_err().kind());
    assert!(json::from_str::<Spanned>(r#"{"body":{"from":5,"to":2}}"#).is_err());
    assert!(json::from_str::<Spanned>(r#"{"body":{"from":5}}"#).is_err());

    let mut half = Spanned { body: Span { from: Some(1), to: None }.into() };
    assert!(half.try_encode_to_vec().unwrap_err().path().ends_with(".body.to"));
    half.merge_from(&Spanned::decode(&pieces(&["1002"])).unwrap());
    assert_eq!(half.body.get(), Ok(&Span { from: Some(1), to: Some(2) }));
}

#[derive(Message, Clone, Debug, PartialEq)]
enum Command {
    #[field(1)]
    Store(Lazy<Body>),
    #[field(2)]
    Stop(u32),
}

#[test]
fn it_can_be_an_enum_message_and_be_in_one() {
    let store = Command::Store(Body::builder().add_values(1).add_values(2).build().into());
    assert_eq!(Command::decode(&pieces(&["1001", "1002"])), Ok(store.clone()));
    let late = |bodies: &[&str]| Holder::<Lazy<Command>>::decode(&pieces(bodies)).unwrap().body.into_inner();
    assert_eq!(late(&["", "1007", "0a021001", "0a021002"]), Ok(store));
    assert_eq!(late(&[""]).unwrap_err().kind(), Kind::MissingField);
}

#[test]
fn it_can_be_in_any_shape() {
    #[derive(Message, Debug, PartialEq)]
    struct Shapes {
        #[field(1)]
        list: Vec<Lazy<Body>>,
        #[field(2)]
        map: BTreeMap<u32, Lazy<Body>>,
        #[field(3)]
        boxed: Option<Box<Lazy<Body>>>,
    }
    let body = || Body::builder().set_text("a").build();
    let mut shapes = Shapes::builder().add_list(body()).put_map(1, body()).set_boxed(body()).build();
    assert_codec(&shapes, &hex("0a030a0161 1207 0801 12030a0161 1a030a0161"));
    shapes.decode_in_place(&hex("0a00 1a00")).unwrap();
    assert_encodes(&shapes, &hex("0a00 1a00"));
}

#[test]
fn adapters_work_inside_it_and_around_it() {
    enum ByText {}

    impl Adapter<String> for ByText {
        type Proto = Lazy<Body>;
        type Error = tagwire::DecodeError;

        fn empty() -> String {
            String::new()
        }

        fn to_proto(text: &String) -> Lazy<Body> {
            Body::builder().set_text(text).build().into()
        }

        fn from_proto(body: Lazy<Body>) -> Result<String, Self::Error> {
            Ok(body.into_inner()?.text)
        }
    }

    #[derive(Message, Debug, PartialEq)]
    struct Around {
        #[field(1, with = ByText)]
        text: Option<String>,
    }

    #[derive(Message, Debug, PartialEq)]
    struct Inside {
        #[field(1, with = tagwire::AsString)]
        number: u8,
    }

    let around = Around::decode(&pieces(&["0a0161", "1001"])).unwrap();
    assert_eq!(json::to_string(&around).unwrap(), r#"{"text":{"text":"a"}}"#);
    assert_eq!(Around::decode(&pieces(&["0a01ff"])).unwrap_err().kind(), Kind::InvalidValue);

    let inside = |body| Holder::<Lazy<Inside>>::decode(&pieces(&[body])).unwrap().body.into_inner();
    assert_eq!(inside("0a0137"), Ok(Inside { number: 7 }));
    assert_eq!(inside("0a0161").unwrap_err().path(), "Inside.number");
}

#[test]
fn a_mask_does_not_copy_a_value_that_does_not_decode_as_an_empty_one() {
    let source = Body::decode(&delimited(3, &delimited(1, b"\xff"))).unwrap();
    assert!(source.field_value(2).unwrap().as_message().unwrap().decode_error().is_some());
    for path in ["inner", "inner.text", "*"] {
        let mut target = Body { text: "kept".into(), ..Body::default() };
        let error = tagwire::well_known::FieldMask::new([path]).replace(&source, &mut target).unwrap_err();
        assert!(error.to_string().contains("invalid UTF-8"), "{path}: {error}");
        assert_eq!((&*target.text, target.inner.is_none()), ("kept", true));
    }
}
