//! Reading and changing messages by name, number and descriptor. Each test runs on a derived and on a dynamic message.

use std::collections::BTreeMap;

use tagwire::reflect::ReflectErrorKind::{
    ForeignDescriptor, IndexOutOfRange, InvalidValue, NeedsArena, NotFound, WrongType,
};
use tagwire::reflect::prelude::*;
use tagwire::reflect::{ReflectErrorKind, Scalars as Slice};
use tagwire::{Arena, Message, Open, UnknownFields, UnknownValue};

use crate::borrowed_vector_types as borrowed;
use crate::support::hex;
use crate::vector_types::{Color, Legacy, Maps, Optionals, Packed, Pick, Scalars, Ticket, Tree};
use crate::vectors::google;

type Target<'m, 'de> = &'m mut dyn ReflectMut<'de>;

/// Runs `test` on `message` and on a dynamic copy, checks that they end up alike, and gives the message.
fn on_both<M: Message + for<'de> ReflectMut<'de>>(mut message: M, test: impl Fn(Target<'_, '_>)) -> M {
    let mut dynamic = DynamicMessage::decode(M::descriptor(), &message.encode_to_vec()).unwrap();
    test(&mut message);
    test(&mut dynamic);
    assert_eq!(dynamic.encode_to_vec(), message.encode_to_vec());
    assert!(dynamic.eq_dyn(&message));
    message
}

/// Checks that `change` fails as `kind` and `text` say, and leaves `message` as it was.
#[track_caller]
fn refused<'de>(
    message: Target<'_, 'de>,
    kind: ReflectErrorKind,
    text: &str,
    change: impl FnOnce(Target<'_, 'de>) -> Result<(), ReflectError>,
) {
    let before = format!("{:?}", message.as_reflect());
    let error = change(message).unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, text));
    assert_eq!(format!("{:?}", message.as_reflect()), before);
}

fn leaf(value: i32) -> Tree {
    Tree { value, ..Tree::default() }
}

fn grown() -> Tree {
    Tree {
        value: 1,
        child: Some(Box::new(leaf(2))),
        children: vec![leaf(3), leaf(4)],
        named: BTreeMap::from([("a".into(), leaf(5))]),
        pick: Some(Pick::Word("w".into())),
        ids: vec![6, 7],
        ..Tree::default()
    }
}

#[test]
fn every_scalar_type_is_set_and_read_back() {
    let values = || -> [Value<'static>; 16] {
        let (signed, wide, unsigned, wide_unsigned) = (i32::MAX, i64::MAX, u32::MAX, u64::MAX);
        [
            signed.into(),
            wide.into(),
            unsigned.into(),
            wide_unsigned.into(),
            signed.into(),
            wide.into(),
            unsigned.into(),
            wide_unsigned.into(),
            signed.into(),
            wide.into(),
            1.5_f32.into(),
            0.1.into(),
            true.into(),
            Value::from_enum(Color::Green),
            "né".into(),
            b"\0\xff".into(),
        ]
    };
    let scalars = on_both(Scalars::default(), |message| {
        for (number, value) in (1..).zip(values()) {
            assert!(!message.has_field(number).unwrap());
            message.set_field(number, &value).unwrap();
            assert_eq!(message.get_field(number).unwrap(), value);
            assert!(message.has_field(number).unwrap());
        }
    });
    assert_eq!(scalars.encode_to_vec(), google("scalars_highest"));
}

#[test]
fn a_field_is_found_by_name_number_or_descriptor() {
    on_both(grown(), |tree| {
        let field = Tree::descriptor().field_by_name("word").unwrap();
        for value in [tree.get_field("word"), tree.get_field(16), tree.get_field(field)] {
            assert_eq!(value.unwrap().as_str(), Some("w"));
        }
    });
}

#[test]
fn zero_is_set_only_where_the_field_has_presence() {
    let set_zeros = |message: Target<'_, '_>| {
        for field in message.detached_descriptor().fields() {
            message.set_field(field, Value::default_of(field)).unwrap();
            assert_eq!(message.has_field(field).unwrap(), field.has_presence());
        }
    };
    assert_eq!(on_both(Scalars::decode(&google("scalars_highest")).unwrap(), set_zeros), Scalars::default());
    assert_eq!(on_both(Optionals::default(), set_zeros).encode_to_vec(), google("optionals_zero"));
    on_both(Scalars::default(), |message| {
        message.set_field("double", -0.0).unwrap();
        assert!(message.has_field("double").unwrap());
    });
}

#[test]
fn an_unset_field_reads_as_its_default() {
    #[derive(Message)]
    struct Settings {
        #[field(1, default = 8080)]
        port: Option<u32>,
        #[field(2, default = "localhost")]
        host: Option<String>,
    }
    on_both(Settings::empty(), |settings| {
        assert_eq!(settings.get_field("port").unwrap(), Value::U32(8080));
        assert_eq!(settings.get_field("host").unwrap().as_str(), Some("localhost"));
        assert_eq!(settings.present_fields().count(), 0);
    });
    on_both(Tree::default(), |tree| {
        assert_eq!(tree.get_field("child").unwrap(), Value::from(&Tree::default()));
        assert!(tree.get_field("ids").unwrap().as_list().unwrap().is_empty());
        assert!(tree.get_field("named").unwrap().as_map().unwrap().is_empty());
        assert!(tree.default_instance_for_type().eq_dyn(&tree.new_for_type()));
    });
}

#[test]
fn iteration_gives_the_set_fields_in_number_order() {
    on_both(grown(), |tree| {
        let listed: Vec<_> = tree.present_fields().collect();
        assert!(listed.iter().map(|(field, _)| field.number()).eq([1, 2, 3, 4, 16, 2048]));
        let mut visited = Vec::new();
        tree.for_each_field(|field, value| visited.push(listed.iter().position(|it| it.0 == field && it.1 == value)));
        assert!(visited.into_iter().eq((0..listed.len()).map(Some)));
        let mut ids = listed[5].1.as_list().unwrap().iter();
        assert_eq!((ids.next(), ids.last()), (Some(Value::U32(6)), Some(Value::U32(7))));
        assert_eq!(listed[2].1.as_list().unwrap().iter().last(), Some(Value::from(&leaf(4))));
        assert_eq!(listed[5].1.as_list().unwrap().as_scalars(), Some(Slice::U32(&[6, 7])));
    });
}

#[test]
fn clearing_every_field_empties_the_message() {
    let clear = |tree: Target<'_, '_>| Tree::descriptor().fields().for_each(|field| tree.clear_field(field).unwrap());
    assert_eq!(on_both(grown(), clear), Tree::default());
}

#[test]
fn a_oneof_holds_the_member_set_last() {
    let member = |tree: &dyn ReflectMut<'_>| tree.which_oneof("pick").unwrap().map(|field| field.number());
    let tree = on_both(grown(), |tree| {
        tree.set_field("number", 0).unwrap();
        assert_eq!((member(tree), tree.has_field("word").unwrap()), (Some(5), false));
        tree.clear_field("word").unwrap();
        assert_eq!(member(tree), Some(5));
        tree.edit_field("branch", |branch| branch.set_field("value", 9)).unwrap();
        assert_eq!(member(tree), Some(7));
    });
    assert_eq!(tree.pick, Some(Pick::Branch(Box::new(leaf(9)))));
    let pick = Tree::descriptor().oneof_by_name("pick").unwrap();
    assert_eq!(on_both(tree, |tree| tree.clear_oneof(pick).unwrap()), Tree { pick: None, ..grown() });
}

#[test]
fn a_list_is_added_to_changed_and_shortened() {
    let tree = on_both(grown(), |tree| {
        tree.add_repeated_field("ids", 8_u32).unwrap();
        tree.set_repeated_field("ids", 1, 70_u32).unwrap();
        tree.remove_repeated_field("ids", 0).unwrap();
        tree.add_repeated_field("children", &leaf(10)).unwrap();
        tree.set_repeated_field("children", 0, &Tree::default()).unwrap();
        tree.edit_repeated_field("children", 1, |child| child.set_field("far", true)).unwrap();
        assert_eq!(tree.add_repeated_field_with("children", |new| new.set_field(1, 11).map(|()| "done")), Ok("done"));
    });
    assert_eq!(tree.ids, [70, 8]);
    assert_eq!(tree.children, [Tree::default(), Tree { far: true, ..leaf(4) }, leaf(10), leaf(11)]);
}

#[test]
fn setting_replaces_a_whole_message_list_or_map() {
    let other = Tree { named: BTreeMap::from([("z".into(), leaf(0))]), ..Tree::default() };
    let tree = on_both(grown(), |tree| {
        tree.set_field("child", &other).unwrap();
        tree.set_field("ids", Value::List(&[Value::U32(9)])).unwrap();
        tree.set_field("children", other.get_field("children").unwrap()).unwrap();
        tree.set_field("named", other.get_field("named").unwrap()).unwrap();
    });
    let named = other.named.clone();
    assert_eq!(tree, Tree { child: Some(Box::new(other)), ids: vec![9], children: vec![], named, ..grown() });
}

#[test]
fn a_map_is_read_added_to_changed_and_shortened() {
    let tree = on_both(grown(), |tree| {
        tree.put_map_field("named", "c", &leaf(1)).unwrap();
        tree.put_map_field("named", "c", &Tree::default()).unwrap();
        tree.edit_map_field("named", "a", |entry| entry.set_field("far", true)).unwrap();
        tree.edit_map_field("named", "b", |entry| entry.set_field("value", 2)).unwrap();
        tree.put_map_field("named", "d", &leaf(1)).unwrap();
        tree.remove_map_field("named", "d").unwrap();
        tree.remove_map_field("named", "never there").unwrap();

        let map = tree.get_field("named").unwrap().as_map().unwrap();
        assert_eq!(map.get("b"), Some(Value::from(&leaf(2))));
        assert_eq!((map.len(), map.get("d"), map.get(1)), (3, None, None));
        assert!(map.sorted_entries().iter().map(|(key, _)| key.as_str().unwrap()).eq(["a", "b", "c"]));
    });
    assert!(tree.named.into_values().eq([Tree { far: true, ..leaf(5) }, leaf(2), leaf(0)]));

    let maps = on_both(Maps::default(), |maps| {
        maps.put_map_field("sint64", -1_i64, 2_i64).unwrap();
        maps.put_map_field("bool", true, Open::<Color>::from_number(42)).unwrap();
    });
    assert_eq!((maps.sint64[&-1], maps.bool[&true].number()), (2, 42));
}

#[test]
fn a_wrong_type_is_an_error_and_changes_nothing() {
    on_both(grown(), |tree| {
        let mut wrong = |text, change: fn(Target<'_, '_>) -> _| refused(tree, WrongType, text, change);
        wrong("Tree.value: expected i32, found i64", |tree| tree.set_field("value", 1_i64));
        wrong("Tree.number: expected i32, found a string", |tree| tree.set_field("number", "1"));
        wrong("Tree.label: expected a string, found bytes", |tree| tree.set_field("label", b"a"));
        wrong("Tree.branch: expected vectors.Tree, found bool", |tree| tree.set_field("branch", true));
        wrong("Tree.child: expected vectors.Tree, found vectors.Ticket", |tree| {
            tree.set_field("child", &Ticket::default())
        });
        wrong("Tree.ids: expected a list, found u32", |tree| tree.set_field("ids", 1_u32));
        wrong("Tree.ids[1]: expected u32, found i32", |tree| {
            tree.set_field("ids", Value::List(&[Value::U32(1), Value::I32(2)]))
        });
        wrong("Tree.ids: expected u32, found i32", |tree| tree.add_repeated_field("ids", 1));
        wrong("Tree.ids[0]: expected u32, found f64", |tree| tree.set_repeated_field("ids", 0, 1.0));
        wrong("Tree.children: expected vectors.Tree, found i32", |tree| tree.add_repeated_field(3, 1));
        wrong("Tree.named[1]: expected a string, found i32", |tree| tree.put_map_field(4, 1, &leaf(1)));
        wrong("Tree.named[\"a\"]: expected vectors.Tree, found i32", |tree| tree.put_map_field(4, "a", 1));
        wrong("Tree.named[1]: expected a string, found i32", |tree| tree.remove_map_field(4, 1));
        wrong("Tree.named: expected a map, found i32", |tree| tree.set_field("named", 1));
        wrong("Tree.value: the field is not a list", |tree| tree.add_repeated_field("value", 1));
        wrong("Tree.ids: the field is not a map", |tree| tree.put_map_field("ids", 0, 1_u32));
        wrong("Tree.far: the field does not hold messages", |tree| tree.edit_field("far", |_| Ok(())));
        wrong("Tree.children: the field is a list or a map", |tree| tree.edit_field(3, |_| Ok(())));
        wrong("Tree: expected vectors.Tree, found vectors.Ticket", |tree| tree.merge_from_dyn(&Ticket::default()));
    });
}

#[test]
fn a_wrong_key_or_index_is_an_error_and_changes_nothing() {
    on_both(grown(), |tree| {
        refused(tree, NotFound, "Tree: there is no field named \"vlaue\"", |tree| tree.set_field("vlaue", 1));
        refused(tree, NotFound, "Tree: there is no field numbered 0", |tree| tree.clear_field(0));
        refused(tree, NotFound, "Tree: there is no oneof named \"word\"", |tree| tree.clear_oneof("word"));

        let foreign = |name| format!("Tree: the descriptor of {name} belongs to another type, or to another pool");
        let (id, choice) = (Ticket::descriptor().field(0).unwrap(), Legacy::descriptor().oneofs().next().unwrap());
        refused(tree, ForeignDescriptor, &foreign("vectors.Ticket.id"), |tree| tree.set_field(id, 5));
        refused(tree, ForeignDescriptor, &foreign("vectors.Ticket.id"), |tree| tree.get_field(id).map(drop));
        refused(tree, ForeignDescriptor, &foreign("vectors.Legacy.choice"), |tree| tree.clear_oneof(choice));

        let past = |name| format!("Tree.{name}[2]: index 2 is past the end of a list of 2");
        refused(tree, IndexOutOfRange, &past("ids"), |tree| tree.set_repeated_field("ids", 2, 1_u32));
        refused(tree, IndexOutOfRange, &past("ids"), |tree| tree.remove_repeated_field("ids", 2));
        refused(tree, IndexOutOfRange, &past("children"), |tree| tree.edit_repeated_field(3, 2, |_| Ok(())));
    });
}

#[test]
fn a_message_made_for_a_failed_edit_is_dropped_and_the_path_is_whole() {
    fn fail(tree: Target<'_, '_>) -> Result<(), ReflectError> {
        tree.edit_field("child", |child| child.set_field("far", 1))
    }
    on_both(grown(), |tree| {
        let text = |path| format!("Tree.{path}.child.far: expected bool, found i32");
        refused(tree, WrongType, &text("branch"), |tree| tree.edit_field("branch", fail));
        refused(tree, WrongType, &text("children"), |tree| tree.add_repeated_field_with("children", fail));
        refused(tree, WrongType, &text("children[1]"), |tree| tree.edit_repeated_field("children", 1, fail));
        refused(tree, WrongType, &text("named[\"a\"]"), |tree| tree.edit_map_field("named", "a", fail));
        refused(tree, WrongType, &text("named[\"new\"]"), |tree| tree.edit_map_field("named", "new", fail));
    });
}

#[test]
fn only_an_open_enum_takes_an_unlisted_number() {
    on_both(Packed::default(), |lists| lists.add_repeated_field("color", Value::Enum(42)).unwrap());
    let legacy = on_both(Legacy::default(), |legacy| {
        let errors = [
            legacy.set_field("size", Value::Enum(2)),
            legacy.set_field("chosen", Value::Enum(2)),
            legacy.add_repeated_field("sizes", Value::Enum(2)),
            legacy.put_map_field("size_of", 1, Value::Enum(2)),
        ];
        assert_eq!(errors.map(|error| error.unwrap_err().kind()), [InvalidValue; 4]);
    });
    assert_eq!(legacy, Legacy::default());
}

#[test]
fn a_value_that_the_rust_type_cannot_hold_changes_nothing() {
    #[derive(Message)]
    struct Keys {
        #[field(1)]
        keys: Vec<[u8; 2]>,
    }
    let mut keys = Keys { keys: vec![[1, 2]] };
    let error = keys.set_field("keys", Value::List(&[b"ab".into(), b"abc".into()])).unwrap_err();
    assert_eq!((error.kind(), error.path(), keys.keys), (InvalidValue, "Keys.keys[1]", vec![[1, 2]]));
}

#[test]
fn merging_a_dyn_message_equals_merging_its_bytes() {
    let mut other = Tree { label: "x".into(), pick: Some(Pick::Number(0)), ..grown() };
    other.child = Some(Box::new(Tree { far: true, ..Tree::default() }));
    other.named.insert("a".into(), Tree { far: true, ..Tree::default() });
    other.unknown.push(99, UnknownValue::Varint(1));
    let expected = Tree::decode(&[grown().encode_to_vec(), other.encode_to_vec()].concat()).unwrap();

    let dynamic = DynamicMessage::from_message(&other).unwrap();
    assert_eq!(on_both(grown(), |tree| tree.merge_from_dyn(&other).unwrap()), expected);
    assert_eq!(on_both(grown(), |tree| tree.merge_from_dyn(&dynamic).unwrap()), expected);
}

#[test]
fn another_version_of_the_type_merges_as_it_would_over_the_wire() {
    #[derive(Message)]
    #[message(package = "vectors", name = "Ticket")]
    struct Newer {
        #[field(1)]
        renamed: i32,
        #[field(3)]
        added: bool,
        #[field(unknown)]
        unknown: UnknownFields,
    }
    let newer = Newer::decode(&hex("0805 120161 1801")).unwrap();
    let old = Ticket { id: Some(1), ..Ticket::default() };
    let ticket = on_both(old, |ticket| ticket.merge_from_dyn(&newer).unwrap());
    assert_eq!((ticket.id, ticket.note.as_deref(), ticket.unknown.as_bytes()), (Some(5), Some("a"), &[0x18, 1][..]));
}

#[test]
fn a_builder_is_reflected_through_its_message() {
    let mut builder = Tree::builder().set_value(1);
    builder.set_field("label", "x").unwrap();
    assert_eq!(builder.get_field("value").unwrap(), Value::I32(1));
    assert_eq!(builder.build(), Tree { label: "x".into(), ..leaf(1) });
}

#[test]
fn a_borrowed_message_keeps_what_is_set_in_an_arena() {
    let arena = Arena::new();
    let mut tree = borrowed::Tree::default();
    tree.set_field("value", 3).unwrap();
    assert_eq!(tree.set_field("label", "x").unwrap_err().kind(), NeedsArena);

    let mut paired = tree.in_arena(&arena);
    paired.merge_from_dyn(&grown()).unwrap();
    paired.edit_field("child", |child| child.set_field("label", String::from("short-lived"))).unwrap();
    paired.add_repeated_field("ids", 8_u32).unwrap();
    paired.put_map_field("named", "a", &leaf(9)).unwrap();

    let mut expected = grown();
    expected.child_mut().label = "short-lived".into();
    expected.ids.push(8);
    expected.named.insert("a".into(), leaf(9));
    assert_eq!(tree.encode_to_vec(), expected.encode_to_vec());
    assert!(tree.eq_dyn(&expected) && !tree.eq_dyn(&grown()));
}
