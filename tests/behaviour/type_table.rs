//! Each owned Rust type is the protobuf type that the manual says: values built by hand against Google's bytes.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use tagwire::{Bytes, Message, Open, UnknownFields};

use crate::support::{assert_codec, assert_encodes, hex};
use crate::vector_types::{Choice, Color, Header, Legacy, Maps, Optionals, Packed, Pick, Row, Scalars};
use crate::vector_types::{Size, Ticket, Tree, Unpacked};
use crate::vectors::google;

#[test]
fn scalars_at_their_lowest() {
    let lowest = Scalars {
        int32: i32::MIN,
        int64: i64::MIN,
        uint32: 1,
        uint64: 1,
        sint32: i32::MIN,
        sint64: i64::MIN,
        fixed32: 1,
        fixed64: 1,
        sfixed32: i32::MIN,
        sfixed64: i64::MIN,
        float: f32::NEG_INFINITY,
        double: -0.0,
        color: Color::Infrared.into(),
        ..Default::default()
    };
    assert_codec(&lowest, &google("scalars_lowest"));
}

#[test]
fn scalars_at_their_highest() {
    let highest = Scalars {
        int32: i32::MAX,
        int64: i64::MAX,
        uint32: u32::MAX,
        uint64: u64::MAX,
        sint32: i32::MAX,
        sint64: i64::MAX,
        fixed32: u32::MAX,
        fixed64: u64::MAX,
        sfixed32: i32::MAX,
        sfixed64: i64::MAX,
        float: 1.5,
        double: 0.1,
        bool: true,
        color: Color::Green.into(),
        string: "né".into(),
        bytes: vec![0, 255],
        unknown: UnknownFields::new(),
    };
    assert_codec(&highest, &google("scalars_highest"));
}

#[test]
fn bare_zeros_are_left_out() {
    assert_codec(&Scalars::default(), &google("scalars_zero"));
}

#[test]
fn zeros_in_an_option_are_written() {
    let zeros = Optionals {
        int32: Some(0),
        int64: Some(0),
        uint32: Some(0),
        uint64: Some(0),
        sint32: Some(0),
        sint64: Some(0),
        fixed32: Some(0),
        fixed64: Some(0),
        sfixed32: Some(0),
        sfixed64: Some(0),
        float: Some(0.0),
        double: Some(0.0),
        bool: Some(false),
        color: Some(Color::Unspecified.into()),
        string: Some(String::new()),
        bytes: Some(Vec::new()),
        unknown: UnknownFields::new(),
    };
    assert_codec(&zeros, &google("optionals_zero"));
    assert_codec(&Optionals::default(), &[]);
}

#[test]
fn lists_are_packed_unless_declared_unpacked_and_read_both_forms() {
    macro_rules! lists {
        ($name:ident) => {
            $name {
                int32: vec![-1, 0, 300],
                int64: vec![-2],
                uint32: vec![3],
                uint64: vec![4],
                sint32: vec![-5, 5],
                sint64: vec![-6],
                fixed32: vec![7, 0],
                fixed64: vec![8],
                sfixed32: vec![-9],
                sfixed64: vec![-10],
                float: vec![0.5],
                double: vec![0.25, 0.0],
                bool: vec![true, false],
                color: vec![Color::Red.into(), Open::from_number(42)],
                string: vec!["a".into(), String::new()],
                bytes: vec![vec![], b"b".to_vec()],
                unknown: UnknownFields::new(),
            }
        };
    }
    assert_codec(&lists!(Packed), &google("lists_packed"));
    assert_codec(&lists!(Unpacked), &google("lists_unpacked"));
    assert_eq!(Packed::decode(&google("lists_unpacked")).unwrap(), lists!(Packed));
    assert_eq!(Unpacked::decode(&google("lists_packed")).unwrap(), lists!(Unpacked));
}

#[test]
fn map_keys_and_values_each_have_their_own_encoding() {
    let maps = Maps {
        int32: [(-1, -2)].into(),
        int64: [(-3, 4)].into(),
        uint32: [(5, 6)].into(),
        uint64: [(7, -8)].into(),
        sint32: [(-9, 10)].into(),
        sint64: [(-11, -12)].into(),
        fixed32: [(13, -14)].into(),
        fixed64: [(15, 0.5)].into(),
        sfixed32: [(-17, 0.25)].into(),
        sfixed64: [(-19, b"b".to_vec())].into(),
        bool: [(true, Color::Red.into())].into(),
        string: [("k".into(), "v".into())].into(),
        unknown: UnknownFields::new(),
    };
    assert_codec(&maps, &google("maps_one_each"));
}

#[test]
fn a_map_entry_holds_its_key_and_value_even_when_both_are_zero() {
    let maps = Maps { string: [(String::new(), String::new())].into(), ..Default::default() };
    assert_codec(&maps, &google("map_zero_entry"));
}

#[test]
fn a_hash_map_may_have_any_hasher() {
    #[derive(Message, Debug, PartialEq)]
    struct Hashed(#[field(12)] HashMap<Box<str>, String, BuildHasherDefault<DefaultHasher>>);
    assert_codec(&Hashed([("k".into(), "v".into())].into_iter().collect()), &google("map_string"));
}

#[test]
fn every_string_and_bytes_type_gives_the_same_bytes() {
    #[derive(Message, Debug, PartialEq)]
    struct Boxed(#[field(15)] Box<str>, #[field(16)] Bytes);
    #[derive(Message, Debug, PartialEq)]
    struct Array(#[field(15)] Option<Box<str>>, #[field(16)] [u8; 2]);
    #[derive(Message, Debug, PartialEq)]
    struct Slices<'a>(#[field(15)] &'a str, #[field(16)] &'a [u8]);
    #[derive(Message, Debug, PartialEq)]
    struct Cows<'a>(#[field(15)] Cow<'a, str>, #[field(16)] Cow<'a, [u8]>);

    let bytes = google("text_and_bytes");
    assert_codec(&Boxed("né".into(), Bytes::from_static(&[0, 255])), &bytes);
    assert_codec(&Array(Some("né".into()), [0, 255]), &bytes);
    assert_encodes(&Slices("né", &[0, 255]), &bytes);
    assert_eq!(Slices::decode(&bytes).unwrap(), Slices("né", &[0, 255]));
    let cows = Cows(Cow::Owned("né".into()), Cow::Owned(vec![0, 255]));
    assert_encodes(&cows, &bytes);
    assert_eq!(Cows::decode(&bytes).unwrap(), cows);
    assert_codec(&Boxed("".into(), Bytes::new()), &[]);
}

#[test]
fn string_and_bytes_types_work_in_lists() {
    #[derive(Message, Debug, PartialEq)]
    struct Lists(#[field(15)] Vec<Box<str>>, #[field(16)] Vec<[u8; 2]>);
    assert_codec(&Lists(vec!["né".into(), "".into()], vec![[0, 255], *b"ab"]), &google("text_and_bytes_lists"));
}

#[test]
fn a_bare_array_is_always_written_and_must_be_present_at_its_length() {
    #[derive(Message, Debug, PartialEq)]
    struct Digest(#[field(1)] [u8; 2]);
    #[derive(Message, Debug, PartialEq)]
    struct MaybeDigest(#[field(1)] Option<[u8; 2]>);

    assert_codec(&Digest([0, 0]), &hex("0a020000"));
    for input in ["", "0a00", "0a0100", "0a03000000"] {
        assert!(Digest::decode(&hex(input)).is_err(), "{input}");
    }
    assert_codec(&MaybeDigest(None), &[]);
}

#[test]
fn messages_nest_in_options_lists_maps_and_oneofs() {
    let leaf = |value| Tree { value, ..Default::default() };
    let tree = Tree {
        value: 1,
        child: Some(Box::new(Tree { child: Some(Box::new(leaf(2))), ..Default::default() })),
        children: vec![leaf(0), Tree { label: "b".into(), ..Default::default() }],
        named: [("n".into(), leaf(3))].into(),
        pick: Some(Pick::Branch(Box::new(Tree { pick: Some(Pick::Number(-4)), ..Default::default() }))),
        label: "root".into(),
        ids: vec![1, 300],
        far: true,
        farthest: 9,
        unknown: UnknownFields::new(),
    };
    assert_codec(&tree, &google("tree"));
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Leaf(#[field(1)] i32);

/// Field 2 of `Tree`, with any type.
#[derive(Message, Debug, PartialEq)]
struct Child<T>(#[field(2)] T);

#[test]
fn a_message_may_be_bare_boxed_or_shared() {
    #[derive(Message, Debug, PartialEq)]
    struct MaybeShared(#[field(2)] Option<Arc<Leaf>>);
    #[derive(Message, Debug, PartialEq)]
    struct SharedList(#[field(3)] Vec<Arc<Leaf>>);

    let bytes = google("tree_child");
    assert_codec(&Child(Leaf(7)), &bytes);
    assert_codec(&Child(Box::new(Leaf(7))), &bytes);
    assert_codec(&Child(Arc::new(Leaf(7))), &bytes);
    assert_codec(&MaybeShared(Some(Arc::new(Leaf(7)))), &bytes);
    assert_codec(&SharedList(vec![Arc::new(Leaf(1)), Arc::new(Leaf(2))]), &google("tree_children"));
}

#[test]
fn a_bare_message_is_always_written_and_is_empty_when_absent() {
    assert_codec(&Child(Leaf(0)), &google("tree_empty_child"));
    assert_eq!(Child::<Leaf>::decode(&[]).unwrap(), Child(Leaf(0)));
}

#[test]
fn merging_into_a_shared_message_leaves_its_other_owners_alone() {
    let shared = Arc::new(Leaf(1));
    let mut parent = Child(Arc::clone(&shared));
    parent.merge(&google("tree_child")).unwrap();
    assert_eq!((&*parent.0, &*shared), (&Leaf(7), &Leaf(1)));
}

#[test]
fn groups_closed_enums_and_required_fields() {
    let legacy = Legacy {
        size: Some(Size::Large),
        sizes: vec![Size::Small, Size::Large],
        packed_sizes: vec![Size::Large, Size::Small],
        size_of: [(1, Size::Large)].into(),
        header: Some(Header { x: Some(1), ..Default::default() }),
        row: vec![Row { text: Some("a".into()), ..Default::default() }, Row::default()],
        ticket: Some(Ticket { id: Some(0), ..Default::default() }),
        choice: Some(Choice::Chosen(Size::Small)),
        ..Default::default()
    };
    assert_codec(&legacy, &google("legacy"));
}

#[test]
fn a_bare_required_field_is_written_when_zero_and_must_be_present() {
    #[derive(Message, Debug, PartialEq)]
    struct Id(#[field(1, required)] i32);
    assert_codec(&Id(0), &google("required_zero_is_written"));
    assert!(Id::decode(&[]).is_err());
}

#[test]
fn a_default_is_what_the_accessor_gives_and_is_never_written() {
    #[derive(Message, Debug, Default, PartialEq)]
    struct Settings {
        #[field(1, default = 5)]
        retries: Option<i32>,
        #[field(2, default = -1.5)]
        scale: Option<f64>,
        #[field(3, default = f32::INFINITY)]
        limit: Option<f32>,
        #[field(4, default = true)]
        enabled: Option<bool>,
        #[field(5, default = "a \"b\"")]
        title: Option<String>,
        #[field(6, default = b"\x00\xff")]
        salt: Option<Vec<u8>>,
        #[field(7, default = Size::Large)]
        size: Option<Size>,
        #[field(8, default = Color::Red)]
        color: Option<Open<Color>>,
    }
    let unset = Settings::default();
    assert_codec(&unset, &[]);
    assert_eq!((unset.retries(), unset.scale(), unset.limit(), unset.enabled()), (5, -1.5, f32::INFINITY, true));
    assert_eq!((unset.title(), unset.salt(), unset.size()), ("a \"b\"", &[0, 255][..], Size::Large));
    assert_eq!(unset.color(), Color::Red);
    assert!(!unset.has_retries());

    let set = Settings { retries: Some(5), enabled: Some(false), ..unset };
    assert_codec(&set, &hex("0805 2000"));
    assert!(set.has_retries() && !set.enabled());
}

#[test]
fn a_transparent_newtype_is_its_inner_type() {
    #[derive(Message, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    #[message(transparent)]
    struct Id(i32);
    #[derive(Message, Debug, PartialEq, Eq, PartialOrd, Ord)]
    #[message(transparent)]
    struct Name {
        text: String,
    }
    #[derive(Message, Debug, PartialEq)]
    #[message(transparent)]
    struct Wrapped(Leaf);
    #[derive(Message, Debug, PartialEq)]
    struct Holder {
        #[field(1)]
        bare: Id,
        #[field(2, sint)]
        optional: Option<Id>,
        #[field(3)]
        list: Vec<Id>,
        #[field(12)]
        map: BTreeMap<Name, Name>,
    }

    let mut holder = Holder { bare: Id(0), optional: None, list: vec![], map: BTreeMap::new() };
    assert_codec(&holder, &[]);
    holder.map.insert(Name { text: "k".into() }, Name { text: "v".into() });
    assert_codec(&holder, &google("map_string"));
    let holder = Holder { bare: Id(1), optional: Some(Id(-1)), list: vec![Id(2), Id(3)], map: BTreeMap::new() };
    assert_codec(&holder, &hex("0801 1001 1a020203"));
    assert_codec(&Child(Wrapped(Leaf(7))), &google("tree_child"));
}

#[test]
fn aliases_of_containers_work_and_can_opt_in_to_accessors() {
    type Maybe = Option<Leaf>;
    type Leaves = Vec<Leaf>;
    type Labels = BTreeMap<String, String>;
    #[derive(Message, Debug, PartialEq)]
    struct Plain(#[field(2)] Maybe, #[field(3)] Leaves, #[field(12)] Labels);
    #[derive(Message, Debug, PartialEq)]
    struct Marked {
        #[field(2, optional)]
        child: Maybe,
        #[field(3, repeated)]
        children: Leaves,
        #[field(12, map)]
        labels: Labels,
    }

    let bytes = [google("tree_child"), google("tree_children"), google("map_string")].concat();
    assert_codec(&Plain(Some(Leaf(7)), vec![Leaf(1), Leaf(2)], [("k".into(), "v".into())].into()), &bytes);
    let marked = Marked::builder().set_child(Leaf(7)).add_children(Leaf(1)).add_children(Leaf(2)).put_labels("k", "v");
    assert!(marked.has_child());
    assert_codec(&marked.build(), &bytes);
}

#[test]
fn a_generic_message_takes_scalars_and_messages_and_may_recurse() {
    #[derive(Message, Debug, PartialEq)]
    struct Page<T>(#[field(3)] Vec<T>);
    #[derive(Message, Debug, PartialEq)]
    struct Chain<T>(#[field(1)] T, #[field(2)] Option<Box<Chain<T>>>);

    assert_codec(&Page(vec![Leaf(1), Leaf(2)]), &google("tree_children"));
    assert_codec(&Page(vec![1_u32, 2]), &hex("1a020102"));
    assert_codec(&Chain(0, Some(Box::new(Chain(7, None)))), &google("tree_child"));
}

#[test]
fn a_skipped_field_is_neither_written_nor_read() {
    #[derive(Message, Debug, PartialEq)]
    struct Cached {
        #[field(1)]
        value: i32,
        #[field(skip)]
        cache: Option<std::time::Instant>,
    }
    assert_encodes(&Cached { value: 1, cache: Some(std::time::Instant::now()) }, &hex("0801"));
    assert_eq!(Cached::decode(&hex("0801")).unwrap(), Cached { value: 1, cache: None });
}

#[test]
fn a_message_needs_no_other_trait() {
    #[derive(Message)]
    struct Inner(#[field(1)] i32);
    #[derive(Message)]
    struct Outer(#[field(2)] Option<Inner>, #[field(3)] Vec<Inner>, #[field(4)] BTreeMap<String, Inner>);
    #[derive(Message)]
    struct Unit;

    let bytes = [google("tree_child"), google("tree_children")].concat();
    assert_encodes(&Outer::decode(&bytes).unwrap(), &bytes);
    assert_encodes(&Unit::decode(&bytes).unwrap(), &[]);
}
