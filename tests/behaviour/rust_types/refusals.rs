//! Input that the Rust type cannot hold is an error with a path, in every format.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;

use tagwire::{DecodeErrorKind, Message, json, text};
use uuid::Uuid;

use crate::support::{assert_codec, delimited, hex, varint};

#[derive(Message, Debug, PartialEq)]
struct Narrow {
    #[field(1)]
    byte: u8,
    #[field(2, sint)]
    small: Vec<i8>,
    #[field(3)]
    letter: Option<char>,
    #[field(4)]
    count: Option<NonZeroU32>,
    #[field(5)]
    point: Option<[u32; 2]>,
    #[field(6)]
    wide: u128,
    #[field(7)]
    address: Option<IpAddr>,
    #[field(8)]
    pair: Option<(u32, u16)>,
    #[field(9)]
    by_byte: BTreeMap<u8, u8>,
    #[field(10)]
    set: BTreeSet<u16>,
    #[field(11)]
    id: Option<Uuid>,
}

#[test]
fn a_value_out_of_range_is_refused_with_its_path() {
    for (path, bytes, in_json, in_text) in [
        ("byte", "08 8002", r#"{"byte":256}"#, "byte: 256"),
        ("small[1]", "12 03 01 8002", r#"{"small":[-1,128]}"#, "small: [-1, 128]"),
        ("letter", "18 80b003", r#"{"letter":55296}"#, "letter: 55296"),
        ("count", "20 00", r#"{"count":0}"#, "count: 0"),
        ("point.value", "2a 05 0a03010203", r#"{"point":{"value":[1,2,3]}}"#, "point { value: [1, 2, 3] }"),
        ("point.value", "2a 03 0a0101", r#"{"point":{"value":[1]}}"#, "point { value: [1] }"),
        ("point.value", "2a 00", r#"{"point":{}}"#, "point { }"),
        ("wide", "32 01 61", r#"{"wide":"YQ=="}"#, "wide: 'a'"),
        ("address", "3a 01 61", r#"{"address":"a"}"#, "address: 'a'"),
        ("pair.field_2", "42 04 10 808004", r#"{"pair":{"field2":65536}}"#, "pair { field_2: 65536 }"),
        ("by_byte", "4a 03 08 8002", r#"{"byByte":{"256":0}}"#, "by_byte { key: 256 }"),
        ("by_byte", "4a 05 0801 108002", r#"{"byByte":{"1":256}}"#, "by_byte { key: 1 value: 256 }"),
        ("set", "50 808004", r#"{"set":[65536]}"#, "set: 65536"),
    ] {
        let error = Narrow::decode(&hex(bytes)).unwrap_err();
        assert!(matches!(error.kind(), DecodeErrorKind::InvalidValue | DecodeErrorKind::MissingField), "{error}");
        let others = [
            json::from_str::<Narrow>(in_json).unwrap_err().to_string(),
            text::from_str::<Narrow>(in_text).unwrap_err().to_string(),
        ];
        for error in others.into_iter().chain([error.to_string()]) {
            let plain = |text: &str| text.replace('_', "").to_lowercase();
            assert!(plain(&error).contains(&plain(path)), "{path}: {error}");
        }
    }
}

#[test]
fn an_array_may_come_in_pieces() {
    #[derive(Message, Debug, PartialEq)]
    struct Point {
        #[field(1)]
        at: [u32; 3],
    }
    assert_codec(&Point { at: [0, 0, 0] }, &hex("0a03 000000"));
    assert_eq!(Point::decode(&hex("0801 0a02 0203")).unwrap().at, [1, 2, 3]);
    assert!(Point::decode(&hex("0801 0a03 020304")).is_err());
    assert!(Point::builder().try_build().is_err());
    assert_eq!(text::from_str::<Point>("at: 1 at: [2, 3]").unwrap().at, [1, 2, 3]);
}

#[test]
fn text_does_not_drop_the_first_elements_of_an_array_that_is_given_too_many() {
    #[derive(Message, Debug)]
    struct Line {
        #[field(1)]
        ends: [u32; 2],
        #[field(2)]
        width: u32,
    }
    let error = text::from_str::<Line>("ends: [1, 2] width: 5 ends: [3, 4]").unwrap_err();
    assert_eq!((error.kind(), error.path()), (text::ErrorKind::InvalidValue, "Line.ends"));
}

#[test]
fn a_hyphenated_uuid_is_told_of_the_adapter() {
    let error = json::from_str::<Narrow>(r#"{"id":"67e55044-10b1-426f-9247-bb680e5fe0c8"}"#).unwrap_err();
    assert!(error.to_string().contains("UuidString"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_text_cannot_be_written() {
    #[derive(Message)]
    struct Listing {
        #[field(1)]
        paths: Vec<Vec<PathBuf>>,
    }
    let odd = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xff");
    let listing = Listing { paths: vec![vec![odd.into()]] };
    assert!(listing.try_encode_to_vec().unwrap_err().to_string().contains("paths[0].value[0]"));
    assert!(json::to_string(&listing).is_err() && text::to_string(&listing).is_err());
}

#[test]
fn a_long_packed_list_of_narrow_numbers_is_checked_at_every_index() {
    #[derive(Message, Debug, PartialEq)]
    struct Samples(#[field(1, name = "values")] Vec<u16>);

    let values: Vec<_> =
        (0..400u32).map(|index| (index.wrapping_mul(0x9e37_79b9) >> (16 + index % 16)) as u16).collect();
    let mut records: Vec<_> = values.iter().map(|&value| varint(value.into())).collect();
    assert_codec(&Samples(values), &delimited(1, &records.concat()));
    for index in 0..records.len() {
        for (bad, kind) in
            [(varint(65_536), DecodeErrorKind::InvalidValue), (vec![0x80; 300], DecodeErrorKind::VarintTooLong)]
        {
            let good = std::mem::replace(&mut records[index], bad);
            let error = Samples::decode(&delimited(1, &records.concat())).unwrap_err();
            let offset = 3 + records[..index].concat().len();
            assert_eq!(
                (error.kind(), error.path(), error.offset()),
                (kind, &*format!("Samples.values[{index}]"), offset)
            );
            records[index] = good;
        }
    }
}
