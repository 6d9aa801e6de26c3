//! Builders and generated accessors. java_api/ goes through them again on the documented types.

use std::collections::BTreeMap;

use tagwire::{Message, Open};

use crate::support::{assert_codec, hex};
use crate::vector_types::{
    Color, Legacy, LegacyBuilder, Maps, Optionals, Packed, Pick, PickCase, Scalars, Ticket, Tree, TreeBuilder,
};
use crate::vectors::google;

fn leaf(value: i32) -> Tree {
    Tree { value, ..Default::default() }
}

#[test]
fn a_builder_gives_the_bytes_of_google() {
    let tree = Tree::builder()
        .set_value(1)
        .set_child(Tree::builder().set_child(leaf(2)))
        .add_children(Tree::builder())
        .add_children(Tree::builder().set_label("b"))
        .put_named("n", leaf(3))
        .set_branch(Tree::builder().set_number(-4))
        .set_label("root")
        .add_all_ids([1, 300])
        .set_far(true)
        .set_farthest(9);
    assert_codec(&tree.build(), &google("tree"));
}

#[test]
fn setters_take_untyped_literals() {
    let scalars = Scalars::builder().set_int64(1).set_uint32(2).set_uint64(u64::MAX).set_float(0.5).set_double(0.1);
    assert_eq!((scalars.int64, scalars.uint32, scalars.float, scalars.double), (1, 2, 0.5, 0.1));
    assert_eq!(Optionals::builder().set_uint64(10_000_000_000).uint64, Some(10_000_000_000));
    assert_eq!(Packed::builder().add_uint64(1).add_all_uint64([2, 3]).uint64, [1, 2, 3]);
    assert_eq!(Maps::builder().put_uint64(1, -2).uint64, BTreeMap::from([(1, -2)]));
}

#[test]
fn string_setters_take_owned_and_borrowed_text() {
    let owned = String::from("a");
    let builder = Packed::builder().add_string("a").add_string(&owned).add_all_string([&owned]).add_string(owned);
    assert_eq!(builder.string, ["a"; 4]);
}

#[test]
fn bytes_setters_take_vectors_slices_and_literals() {
    let builder = Packed::builder().add_bytes(vec![b'a']).add_bytes(&b"a"[..]).add_bytes(b"a");
    assert_eq!(builder.bytes, [b"a"; 3]);
}

#[test]
fn enum_setters_take_the_enum_or_any_number() {
    assert_codec(&Scalars::builder().set_color(Color::Green).build(), &google("color_green"));
    assert_codec(&Scalars::builder().set_color(Open::from_number(42)).build(), &google("color_unlisted"));
}

#[test]
fn message_setters_take_the_message_its_box_or_its_builder() {
    let builders = [
        Tree::builder().set_child(leaf(7)),
        Tree::builder().set_child(Box::new(leaf(7))),
        Tree::builder().set_child(Tree::builder().set_value(7)),
    ];
    for builder in builders {
        assert_codec(&builder.build(), &google("tree_child"));
    }
}

#[test]
fn clearing_every_field_leaves_nothing() {
    let full = TreeBuilder::from(Tree::decode(&google("tree")).unwrap());
    let cleared = full.clone().clear_value().clear_child().clear_children().clear_named().clear_pick().clear_label();
    assert_codec(&cleared.clear_ids().clear_far().clear_farthest().build(), &[]);
    assert_codec(&full.clear().build(), &[]);
}

#[test]
fn set_replaces_a_message_and_merge_adds_to_it() {
    let labelled = Tree::builder().set_label("a").build();
    let builder = Tree::builder().merge_child(&leaf(1));
    assert_codec(&builder.clone().merge_child(&labelled).build(), &google("messages_merge"));
    assert_eq!(builder.set_child(labelled.clone()).child(), &labelled);
}

#[test]
fn lists_are_edited_by_index() {
    let builder = Tree::builder().add_all_ids([1, 2, 3]).insert_ids_at(3, 4).insert_ids_at(0, 5).set_ids_at(1, 6);
    assert_eq!(builder.remove_ids_at(2).ids, [5, 6, 3, 4]);
}

#[test]
#[should_panic(expected = "index")]
fn an_index_past_the_end_panics() {
    let _ = Tree::builder().add_ids(1).set_ids_at(1, 2);
}

#[test]
fn maps_are_edited_by_key() {
    let builder = Maps::builder().put_all_string([("k", "old"), ("gone", "x")]).put_string("k", "v");
    assert_codec(&builder.remove_string("gone").remove_string("never there").build(), &google("map_string"));
}

#[test]
fn an_unset_option_reads_as_zero_or_the_default_instance() {
    let unset = Optionals::default();
    assert_eq!((unset.int32(), unset.double(), unset.bool(), unset.string()), (0, 0.0, false, ""));
    assert!(unset.bytes().is_empty() && unset.color() == Color::Unspecified && !unset.has_int32());
    assert!(std::ptr::eq(Tree::default().child().child().branch(), Tree::default_instance()));
}

#[test]
fn mutable_accessors_insert_when_unset_and_keep_what_is_set() {
    let mut tree = Tree::default();
    tree.child_mut().value = 1;
    tree.child_mut().label.push('a');
    assert_codec(&tree, &google("messages_merge"));

    let mut tree = Tree::default();
    tree.add_children_mut().value = 1;
    tree.add_children_mut().value = 2;
    assert_codec(&tree, &google("tree_children"));
}

#[test]
fn a_mutable_accessor_inserts_the_declared_default() {
    #[derive(Message)]
    struct Retry {
        #[field(1, default = 3)]
        times: Option<u32>,
    }
    let mut retry = Retry::empty();
    *retry.times_mut() += 1;
    assert_eq!(retry.times, Some(4));
}

#[test]
fn a_oneof_that_names_its_parent_gives_it_accessors() {
    let mut tree = Tree::builder().set_word("w").build();
    assert_eq!((tree.pick_case(), tree.has_word(), tree.word()), (Some(PickCase::Word), true, "w"));
    assert_eq!((tree.has_number(), tree.number()), (false, 0));
    tree.branch_mut().value = 1;
    assert_eq!(tree.pick, Some(Pick::Branch(Box::new(leaf(1)))));
    assert_eq!(Tree::default().pick_case(), None);
    assert_eq!([Tree::NUMBER_FIELD_NUMBER, Tree::BRANCH_FIELD_NUMBER, Tree::WORD_FIELD_NUMBER], [5, 7, 16]);
}

#[test]
fn clearing_a_member_that_is_not_set_keeps_the_one_that_is() {
    let builder = Tree::builder().set_word("w").clear_number();
    assert_eq!(builder.pick_case(), Some(PickCase::Word));
    assert_eq!(builder.clear_word().pick, None);
}

#[test]
fn merging_a_member_adds_to_the_same_member_and_replaces_another() {
    let labelled = Tree::builder().set_label("a").build();
    let same = Tree::builder().set_branch(leaf(1)).merge_branch(&labelled);
    assert_codec(&same.build(), &google("same_oneof_member_merges"));
    let other = Tree::builder().set_number(1).merge_branch(&labelled);
    assert_codec(&other.build(), &google("other_oneof_member_replaces"));
}

#[test]
fn a_builder_reads_and_writes_as_its_message() {
    let mut builder = leaf(1).to_builder();
    builder.label.push('a');
    assert_eq!((builder.value, builder.encode_to_vec()), (1, hex("0801 320161")));
}

#[test]
fn merges_chain_and_pass_on_an_error() {
    let builder = Tree::builder().merge(&hex("0801")).unwrap().merge_from(&Tree::builder().set_label("a").build());
    assert_eq!(builder.encode_to_vec(), hex("0801 320161"));
    assert!(builder.merge(&hex("08")).is_err());
}

#[test]
fn try_build_names_a_required_field_that_is_missing_at_any_depth() {
    assert!(Ticket::builder().set_id(0).try_build().is_ok());
    assert!(Legacy::builder().try_build().is_ok());

    let missing = |builder: LegacyBuilder| builder.try_build().unwrap_err().to_string();
    let error = missing(Legacy::builder().set_ticket(Ticket::builder()));
    assert!(error.contains("Legacy.ticket.id"), "{error}");
    let error = missing(Legacy::builder().add_tickets(Ticket::builder().set_id(1)).add_tickets(Ticket::builder()));
    assert!(error.contains("Legacy.tickets[1].id"), "{error}");
}

#[test]
fn build_checks_nothing() {
    let partial = Legacy::builder().set_ticket(Ticket::builder()).build();
    assert!(!partial.is_initialized());
    assert_eq!(partial.encode_to_vec(), hex("3a00"));
}

#[test]
fn required_fields_are_checked_in_maps_oneofs_and_boxes() {
    #[derive(Message, Debug)]
    struct Desk {
        #[field(1)]
        by_name: BTreeMap<String, Ticket>,
        #[field(oneof(2))]
        current: Option<Current>,
        #[field(3)]
        next: Option<Box<Desk>>,
    }
    #[derive(tagwire::Oneof, Debug)]
    enum Current {
        #[field(2)]
        Ticket(Ticket),
    }

    let in_map = || Desk::builder().put_by_name("a", Ticket::default());
    let in_oneof = Desk::builder().set_current(Current::Ticket(Ticket::default()));
    for builder in [in_map(), in_oneof, Desk::builder().set_next(in_map())] {
        assert!(!builder.is_initialized());
        assert!(Desk::decode(&builder.encode_to_vec()).is_err());
        assert!(builder.try_build().is_err());
    }
    assert!(Desk::decode(&hex("0a03 0a0161")).is_err(), "an entry with no value");
}
