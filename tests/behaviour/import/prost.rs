//! prost's shape, prost's calls, and prost's own messages beside ours.

use std::collections::HashMap;

use tagwire::prost::{Prost, types};
use tagwire::reflect::{DescriptorPool, DynamicMessage, Registry};
use tagwire::schema::{Compiler, Schema};
use tagwire::{DecodeErrorKind, Message, json, text, well_known};

use super::prost_shape::money::v1::{Money, money::Currency};
use super::prost_shape::shop::v1::{Order, Stamp, Status, order::Pay};
use super::prost_shape::{Old, old::Level};
use super::{assert_has, here, import};

/// What `protoc --encode` gives for [`order`].
const ORDER: &str = "080110001a02020922050a016110022a0032030a016e3a0042280a22747970652e676f6f676c65617069732e63\
    6f6d2f6d6f6e65792e76312e4d6f6e6579120210014a0208005204080110055a02680172020801";

/// Every field is named, as code for prost may do.
fn order() -> Order {
    Order {
        status: Status::Paid as i32,
        wanted: Some(0),
        history: vec![Status::Sent.into(), 9],
        parts: HashMap::from([("a".into(), 2)]),
        count: Some(0),
        notes: vec!["n".into()],
        gift: Some(()),
        detail: Some(types::Any { type_url: "type.googleapis.com/money.v1.Money".into(), value: vec![0x10, 1] }),
        extra: Some(types::Value { kind: Some(types::value::Kind::NullValue(0)) }),
        price: Some(Money { currency: Currency::Eur as i32, cents: 5 }),
        parent: Some(Box::new(Order { pay: Some(Pay::Later(1)), ..Default::default() })),
        label: None,
        pay: Some(Pay::Cash(true)),
        trace_id: Vec::new(),
        photo: Vec::new(),
        stamp: None,
    }
}

fn true_schema() -> DescriptorPool {
    let compiler = Compiler::new().include(here().join("options")).files(["shop/order.proto", "old.proto"]);
    DescriptorPool::new(compiler.include_imports(true).compile().unwrap()).unwrap()
}

#[test]
fn the_bytes_are_protocs() {
    assert_eq!(hex::encode(order().encode_to_vec()), ORDER);
    assert_eq!(Order::decode(&hex::decode(ORDER).unwrap()).unwrap(), order());
}

#[test]
fn json_and_text_see_the_true_schema() {
    let (pool, order) = (true_schema(), Order { detail: None, ..order() });
    let dynamic = DynamicMessage::decode(pool.message("shop.v1.Order").unwrap(), &order.encode_to_vec()).unwrap();
    let (as_json, as_text) = (json::to_string(&dynamic).unwrap(), text::to_string(&dynamic).unwrap());
    assert_has(&as_json, r#""history":["STATUS_SENT",9],"parts":{"a":"STATUS_SENT"},"count":0,"#);
    assert_eq!(
        (json::to_string(&order).unwrap(), text::to_string(&order).unwrap()),
        (as_json.clone(), as_text.clone())
    );
    assert_eq!(json::from_str::<Order>(&as_json).unwrap(), order);
    assert_eq!(text::from_str::<Order>(&as_text).unwrap(), order);

    let registry = Registry::new().with_message::<Money>();
    let packed = types::Any::from_msg(&Money { currency: 0, cents: 1 }).unwrap();
    assert_eq!(packed.to_msg::<Money>().unwrap().cents, 1);
    let printed = json::to_string_with(&packed, &json::PrintOptions::new().registry(&registry)).unwrap();
    assert_eq!(printed, r#"{"@type":"type.googleapis.com/money.v1.Money","cents":"1"}"#);
}

#[test]
fn descriptors_have_the_schemas_types_and_defaults() {
    let pool = true_schema();
    for ours in [Order::descriptor(), Old::descriptor()] {
        for (field, theirs) in ours.fields().zip(pool.message(&ours.full_name()).unwrap().fields()) {
            assert_eq!((field.kind().to_string(), field.shape()), (theirs.kind().to_string(), theirs.shape()));
            assert!(field.is_required() || field.declared_default() == theirs.declared_default(), "{}", field.name());
        }
    }
    let exported = Schema::new().message(Order::descriptor()).to_proto_files().unwrap();
    assert!(format!("{exported:?}").contains("google.protobuf.Any detail = 8;"), "{exported:?}");
}

#[test]
fn enum_fields_have_prosts_methods() {
    let mut order = order();
    order.set_wanted(Status::Sent);
    order.push_history(Status::Paid);
    order.status = 9;
    assert_eq!((order.status(), order.wanted(), order.label()), (Status::Unspecified, Status::Sent, ""));
    assert_eq!(order.history().collect::<Vec<_>>(), [Status::Sent, Status::Paid]);
    assert_eq!(order.insert_parts("a".into(), Status::Paid), Some(Status::Sent));
    assert_eq!((order.get_parts("a"), order.get_parts("b")), (Some(Status::Paid), None));
    assert_eq!((Status::Paid.as_str_name(), Status::from_str_name("STATUS_SENT")), ("STATUS_PAID", Some(Status::Sent)));
    assert!(Status::is_valid(2) && !Status::is_valid(3) && Status::Paid < Status::Sent);
    assert_eq!(Status::try_from(1), Ok(Status::Paid));
}

#[test]
fn proto2_has_bare_required_fields_and_its_defaults() {
    let old = Old::default();
    assert_eq!((old.level, &*old.name, old.limit(), old.key(), old.part.size()), (3, "x", Level::High, &b"k"[..], -2));
    assert_eq!(old.encode_to_vec(), b"\x08\x03\x12\x01x\x32\x00");
    assert_eq!(Old::decode(b"\x08\x07\x12\x00\x32\x00").unwrap().level, 7);
    assert!(Old::decode(b"\x08\x03").is_err());
}

#[test]
fn derives_and_boxes_follow_prosts_rules() {
    fn copy_and_hash<T: Copy + Eq + std::hash::Hash>() {}
    copy_and_hash::<Stamp>();
    let fields: String = (1..=30).map(|number| format!("string s{number} = {number};")).collect();
    let proto = format!(
        "message Big {{ {fields} }} message A {{ Big big = 1; }} message L {{ repeated A a = 1; }} message F {{ float f = 1; }}"
    );
    let source = import(&proto, |it| it.prost_compatible(true));
    assert_has(&source, "pub big: Option<Big>");
    let derives =
        |name| source[..source.find(&format!("pub struct {name} ")).unwrap()].rsplit_once("Message, ").unwrap().1;
    assert!(derives("A").starts_with("Clone, Debug, Default, PartialEq, Eq, Hash)"));
    assert!(derives("L").starts_with("Clone, Debug, Default, PartialEq)"));
    assert!(derives("F").starts_with("Clone, Copy, Debug, Default, PartialEq)"));
}

#[test]
fn oneofs_come_last_as_in_prost() {
    let source = import("message A { oneof o { int32 x = 1; } int32 y = 2; }", |it| it.prost_compatible(true));
    assert!(source.find("pub y:").unwrap() < source.find("pub o:").unwrap());
}

#[test]
fn prosts_calls_read_from_any_buf() {
    use tagwire::bytes::Buf;
    use tagwire::prost::Message as Calls;

    let framed = [order().encode_length_delimited_to_vec(), vec![0], vec![5, 8]].concat();
    for cut in 0..framed.len() {
        let mut input = framed[..cut].chain(&framed[cut..]);
        assert_eq!(Order::decode_length_delimited(&mut input).unwrap(), order());
        assert_eq!(Order::decode_length_delimited(&mut input).unwrap(), Order::default());
        assert_eq!(Order::decode_length_delimited(&mut input).unwrap_err().kind(), DecodeErrorKind::Truncated);
    }
    assert!(
        Order::decode_length_delimited(&[0xff; 11][..]).is_err() && Order::decode_length_delimited(&[][..]).is_err()
    );
    assert_eq!(<Order as Calls>::decode(tagwire::Bytes::from(hex::decode(ORDER).unwrap())).unwrap(), order());
}

#[test]
fn prosts_calls_slice_bytes_fields_from_bytes() {
    use tagwire::{Bytes, prost::Message as Calls};

    #[derive(Message, Debug)]
    struct Upload {
        #[field(1)]
        data: Bytes,
    }

    let all = Bytes::from(b"\x03\x0a\x01a\x04\x0a\x02bc\x09\x0a".to_vec());
    let mut input = all.clone();
    for start in [3, 7] {
        assert_eq!(Upload::decode_length_delimited(&mut input).unwrap().data.as_ptr(), all[start..].as_ptr());
    }
    assert_eq!(Upload::decode_length_delimited(&mut input).unwrap_err().kind(), DecodeErrorKind::Truncated);
    let data = <Upload as Calls>::decode(all.slice(5..9)).unwrap().data;
    assert_eq!((&data[..], data.as_ptr()), (&b"bc"[..], all[7..].as_ptr()));
}

#[test]
fn generic_code_needs_only_prosts_bounds() {
    use tagwire::prost::{Message, Name};

    fn through_any<M: Name + Default>(message: M) -> (usize, M) {
        let len = (&message as &dyn Message).encoded_len();
        let unpack = move || types::Any::from_msg(&message).unwrap().to_msg().unwrap();
        (len, std::thread::scope(|scope| scope.spawn(unpack).join().unwrap()))
    }

    assert_eq!(through_any(order()), (ORDER.len() / 2, order()));
}

#[test]
fn our_own_trait_has_the_same_calls() {
    use tagwire::bytes::Buf;

    let (bytes, framed) = (hex::decode(ORDER).unwrap(), order().encode_delimited_to_vec());
    assert_eq!(framed, [&[bytes.len() as u8], &bytes[..]].concat());
    assert_eq!(Order::decode_buf(bytes[..9].chain(&bytes[9..])).unwrap(), order());
    let mut twice = Order::default();
    twice.merge_buf(&bytes[..]).unwrap();
    twice.merge_delimited(framed[..9].chain(&framed[9..])).unwrap();
    assert_eq!(twice, Order::decode(&bytes.repeat(2)).unwrap());

    let small = tagwire::DecodeOptions::new().max_size(10);
    for error in [small.decode_buf::<Order>(&bytes[..]), small.decode_delimited(&framed[..2])].map(Result::unwrap_err) {
        assert_eq!((error.kind(), error.path()), (DecodeErrorKind::TooLarge, "Order"));
    }
    let long = well_known::BytesValue { value: vec![7; 1 << 20], ..Default::default() };
    assert_eq!(long.encode_delimited_to_vec(), prost::Message::encode_length_delimited_to_vec(&long.value));
}

#[test]
fn names_and_length_delimiters_are_prosts() {
    use tagwire::prost::{Name, decode_length_delimiter, encode_length_delimiter, length_delimiter_len};

    assert_eq!((Order::PACKAGE, Order::NAME, Old::PACKAGE, Old::NAME), ("shop.v1", "Order", "", "Old"));
    assert_eq!(types::Duration::type_url(), <prost_types::Duration as prost::Name>::type_url());
    assert_eq!(Order::descriptor().type_url(), well_known::Any::pack(&order()).type_url);
    for length in [0, 127, 128, 1 << 21, usize::MAX] {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        encode_length_delimiter(length, &mut ours).unwrap();
        prost::encode_length_delimiter(length, &mut theirs).unwrap();
        assert_eq!((&ours, length_delimiter_len(length)), (&theirs, theirs.len()));
        assert_eq!(decode_length_delimiter(&theirs[..]).unwrap(), length);
    }
    assert!(encode_length_delimiter(128, &mut &mut [0][..]).is_err() && decode_length_delimiter(&[0x80][..]).is_err());
}

#[test]
fn a_prost_message_is_a_field_that_merges() {
    #[derive(Message, Debug, PartialEq)]
    struct Job {
        #[field(1, with = Prost)]
        timeout: Option<prost_types::Duration>,
        #[field(2, with = Prost)]
        steps: Vec<prost_types::Duration>,
    }

    let job = Job::decode(b"\x0a\x02\x08\x05\x0a\x02\x10\x06\x12\x00").unwrap();
    assert_eq!(
        job,
        Job { timeout: Some(prost_types::Duration { seconds: 5, nanos: 6 }), steps: vec![Default::default()] }
    );
    assert_eq!(job.encode_to_vec(), b"\x0a\x04\x08\x05\x10\x06\x12\x00");
    assert_eq!(json::from_str::<Job>(&json::to_string(&job).unwrap()).unwrap(), job);
    assert_eq!(Job::decode(b"\x0a\x01\x08").unwrap_err().kind(), DecodeErrorKind::InvalidValue);
}

#[test]
fn well_known_types_convert_both_ways() {
    let ours: well_known::Value = json::from_str(r#"{"a": [1, null, "x", true, {}]}"#).unwrap();
    let theirs = prost_types::Value::from(ours.clone());
    assert_eq!(prost::Message::encode_to_vec(&theirs), ours.encode_to_vec());
    assert_eq!(well_known::Value::from(types::Value::from(theirs.clone())), ours);
    assert_eq!(well_known::Value::from(theirs), ours);
    let time = well_known::Timestamp { seconds: 1, nanos: 2 };
    assert_eq!(well_known::Timestamp::from(prost_types::Timestamp::from(time)), time);
}

#[test]
fn dates_are_prosts() {
    let times =
        [(0, 0, 0, 0), (23, 59, 59, 999_999_999), (24, 0, 0, 0), (0, 60, 0, 0), (0, 0, 60, 0), (0, 0, 0, 1 << 31)];
    for year in [1, 1900, 1969, 2000, 2023, 2024, 9999] {
        for (month, day) in
            (0..14).chain([255]).flat_map(|month| [0, 1, 28, 29, 30, 31, 32, 255].map(|day| (month, day)))
        {
            for (hour, minute, second, nanos) in times {
                let theirs = prost_types::Timestamp::date_time_nanos(year, month, day, hour, minute, second, nanos);
                let ours = types::Timestamp::date_time_nanos(year, month, day, hour, minute, second, nanos);
                assert_eq!(ours.ok(), theirs.ok().map(Into::into), "{year}-{month}-{day} {hour}:{minute}:{second}");
            }
        }
    }
    for year in [i64::MIN, 0, 10_000, i64::MAX] {
        assert_eq!(types::Timestamp::date(year, 1, 1), Err(types::TimestampError::TimestampOutOfRange));
    }
    let late = types::Timestamp { seconds: i64::MAX, nanos: 1_000_000_000 };
    assert_eq!(late.try_normalize(), Err(late));
    assert_eq!(types::Timestamp { seconds: 1, ..late }.try_normalize(), Ok(types::Timestamp { seconds: 2, nanos: 0 }));
}

#[test]
fn googles_types_have_prosts_conveniences() {
    for seconds in [i64::MIN, i64::MIN + 1, -1, 0, 1, i64::MAX - 1, i64::MAX] {
        for nanos in [i32::MIN, -1_000_000_000, -1, 0, 1, 999_999_999, 1_000_000_000, i32::MAX] {
            let (mut instant, mut length) = (types::Timestamp { seconds, nanos }, types::Duration { seconds, nanos });
            instant.normalize();
            length.normalize();
            assert_eq!(instant, prost_types::Timestamp { seconds, nanos }.normalized().into(), "{seconds} {nanos}");
            assert_eq!(length, prost_types::Duration { seconds, nanos }.normalized().into(), "{seconds} {nanos}");
        }
    }
    macro_rules! sample {
        ($value:ty) => {
            <$value>::from(vec![1.into(), "a".into(), true.into(), std::collections::BTreeMap::new().into()])
        };
    }
    assert_eq!(prost_types::Value::from(sample!(types::Value)), sample!(prost_types::Value));
    let error: tagwire::prost::DecodeError = types::Any::from_msg(&order()).unwrap().to_msg::<Money>().unwrap_err();
    assert_has(&error.to_string(), "expected an Any of money.v1.Money");
}

#[test]
fn a_known_number_with_another_wire_type_is_an_error_as_in_prost() {
    assert!(<prost_types::Duration as prost::Message>::decode(&b"\x0a\0"[..]).is_err());
    assert_eq!(Money::decode(b"\x0a\0").unwrap_err().kind(), DecodeErrorKind::WrongWireType);
}

#[test]
fn all_that_imported_files_declare_is_generated_as_in_prost() {
    let (_folder, importer) = super::folder_with(&[
        ("a.proto", "syntax = 'proto3'; package a; import 'b.proto'; message A {}"),
        ("b.proto", "syntax = 'proto3'; package b; import 'c.proto'; import 'google/protobuf/any.proto'; message B {}"),
        ("c.proto", "syntax = 'proto3'; package c; enum C { NONE = 0; }"),
    ]);
    let names = |is_prost| {
        let files = importer.clone().prost_compatible(is_prost).file_per_package(true).generate_files("mod.rs");
        files.unwrap().into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!((&*names(true), &*names(false)), ("a.rs b.rs c.rs mod.rs", "a.rs mod.rs"));
}

#[test]
fn skip_debug_covers_oneofs_and_variants_can_keep_their_prefix() {
    let source = import("message A { oneof o { int32 x = 1; } }", |it| it.skip_debug(["A"]));
    assert!(!source.contains("Debug"), "{source}");
    let source = import("enum Shade { SHADE_DARK = 0; LIGHT = 1; }", |it| it.retain_enum_prefix());
    assert_has(&source, "ShadeDark = 0,\n    Light = 1,");
}
