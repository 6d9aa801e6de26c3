//! A `DecodeError` has the kind of the fault, the path to its field and the offset at which it starts.

use std::collections::BTreeMap;
use std::fmt::Debug;

use tagwire::DecodeErrorKind::{self, *};
use tagwire::{DecodeError, DecodeOwned, Message};
use tagwire_messages::google::cloud::tpu::v2alpha1::{ListQueuedResourcesResponse, QueuedResource};

use crate::support::hex;
use crate::vector_types::{Color, Legacy, Maps, Packed, Scalars, Size, Ticket, Tree};

#[track_caller]
fn assert_error<M: Message + DecodeOwned + Debug>(input: &str, kind: DecodeErrorKind, path: &str, offset: usize) {
    let error = M::decode(&hex(input)).unwrap_err();
    assert_eq!((error.kind(), error.path(), error.offset()), (kind, path, offset), "{error}");
}

#[test]
fn an_error_is_one_word_and_crosses_threads() {
    fn assert_bounds<E: std::error::Error + Clone + Send + Sync + 'static>() {}
    assert_bounds::<DecodeError>();
    assert_eq!(size_of::<Result<(), DecodeError>>(), size_of::<usize>());
}

#[test]
fn the_message_gives_path_cause_and_offset() {
    let named = |name: &str| QueuedResource::builder().set_name(name);
    let page = ListQueuedResourcesResponse::builder().add_all_queued_resources(["a", "b", "c", "d"].map(named));
    let mut bytes = page.encode_to_vec();
    bytes[19] = 0xff;
    assert_eq!(
        ListQueuedResourcesResponse::decode(&bytes).unwrap_err().to_string(),
        "ListQueuedResourcesResponse.queued_resources[3].name: invalid UTF-8 at byte 19: \
         to accept it, make the field bytes (`tagwire import --string-as-bytes`)"
    );
}

#[test]
fn truncated_input() {
    assert_error::<Scalars>("0801 82", Truncated, "Scalars", 2);
    assert_error::<Scalars>("0801 1080", Truncated, "Scalars.int64", 3);
    assert_error::<Scalars>("0801 3d0102", Truncated, "Scalars.fixed32", 3);
    assert_error::<Scalars>("0801 7a0561", Truncated, "Scalars.string", 3);
    assert_error::<Tree>("1202 0880 0801", Truncated, "Tree.child.value", 3);
    assert_error::<Legacy>("2b 0801", Truncated, "Legacy.header", 1);
}

#[test]
fn malformed_varints_and_tags() {
    assert_error::<Scalars>("0801 10 8080808080808080808000", VarintTooLong, "Scalars.int64", 3);
    assert_error::<Scalars>("7a 818080808000 61", VarintTooLong, "Scalars.string", 1);
    assert_error::<Scalars>("0801 0001", InvalidTag, "Scalars", 2);
    assert_error::<Scalars>("0801 888080808000 01", InvalidTag, "Scalars", 2);
    assert_error::<Scalars>("0801 8880808010 01", InvalidTag, "Scalars", 2);
    assert_error::<Tree>("1202 7e00", InvalidWireType, "Tree.child", 2);
}

#[test]
fn an_end_group_that_closes_nothing() {
    assert_error::<Tree>("0801 7c", UnmatchedEndGroup, "Tree", 2);
    assert_error::<Tree>("0801 fc8000", UnmatchedEndGroup, "Tree", 2);
    assert_error::<Legacy>("2b 0801 7c", UnmatchedEndGroup, "Legacy.header", 3);
}

#[test]
fn the_offset_of_invalid_utf8_is_that_of_the_bad_byte() {
    assert_error::<Scalars>("7a04 61c3a9ff", InvalidUtf8, "Scalars.string", 5);
    assert_error::<Scalars>(&format!("7a51 {} ff", "61".repeat(80)), InvalidUtf8, "Scalars.string", 82);
}

#[test]
fn the_path_has_list_indexes_map_keys_and_oneof_members() {
    assert_error::<Packed>("7a0161 0801 7a01ff", InvalidUtf8, "Packed.string[1]", 7);
    assert_error::<Tree>("1a00 0801 1a00 1a05 1203 3201ff", InvalidUtf8, "Tree.children[2].child.label", 12);
    assert_error::<Tree>("2208 0a016b 1203 3201ff", InvalidUtf8, "Tree.named[\"k\"].label", 9);
    assert_error::<Maps>("0a04 0807 1080", Truncated, "Maps.int32[7]", 5);
    assert_error::<Maps>("6203 0a01ff", InvalidUtf8, "Maps.string", 4);
    assert_error::<Tree>("3a04 820101ff", InvalidUtf8, "Tree.branch.word", 5);
    assert_error::<Legacy>("33 34 33 0a01ff 34", InvalidUtf8, "Legacy.row[1].text", 5);
}

#[test]
fn a_value_that_the_struct_cannot_hold() {
    #[derive(Message, Debug)]
    #[message(deny_unknown)]
    struct Strict {
        #[field(1)]
        count: i32,
        #[field(2)]
        color: Color,
        #[field(3)]
        size: Option<Size>,
        #[field(4)]
        digest: Option<[u8; 2]>,
    }
    assert_error::<Strict>("1001 0a00", WrongWireType, "Strict.count", 2);
    assert_error::<Strict>("0801 102a", UnlistedEnum, "Strict.color", 3);
    assert_error::<Strict>("0801 1802", UnlistedEnum, "Strict.size", 3);
    assert_error::<Strict>("0801 7801", UnknownField, "Strict", 2);
    assert_error::<Strict>("0801 220100", InvalidValue, "Strict.digest", 3);
}

#[derive(Message, Debug, PartialEq)]
struct Pair {
    #[field(1, required)]
    left: i32,
    #[field(2, required)]
    right: i32,
}

#[derive(Message, Debug, PartialEq)]
struct Pairs {
    #[field(1)]
    one: Option<Pair>,
    #[field(2)]
    many: Vec<Pair>,
    #[field(3)]
    by_id: BTreeMap<i32, Pair>,
    #[field(4)]
    next: Option<Box<Pairs>>,
}

#[test]
fn a_missing_field_is_named() {
    fn path<M: Message + DecodeOwned + Debug>(input: &str) -> String {
        let error = M::decode(&hex(input)).unwrap_err();
        assert_eq!(error.kind(), MissingField, "{error}");
        error.path().into()
    }
    assert_eq!(path::<Ticket>(""), "Ticket.id");
    assert_eq!(path::<Legacy>("42020801 4200"), "Legacy.tickets[1].id");
    assert_eq!(path::<Pair>("0800"), "Pair.right");
    assert_eq!(path::<Pairs>("2204 0a021000"), "Pairs.next.one.left");
    assert_eq!(path::<Pairs>("1a06 0807 12020800"), "Pairs.by_id[7].right");
    assert_eq!(path::<Pairs>("1a02 0807"), "Pairs.by_id[7]");
    // The list moves as it grows, and its elements must not make up for each other.
    assert_eq!(path::<Pairs>(&format!("12020800 12021000 {}", "120408001000 7800".repeat(40))), "Pairs.many[0].right");
}

#[test]
fn required_fields_may_come_in_different_pieces_of_a_message() {
    let pair = Some(Pair { left: 1, right: 2 });
    assert_eq!(Pairs::decode(&hex("0a020801 120408001000 0a021002")).unwrap().one, pair);
    assert_eq!(Pairs::decode(&hex("2204 0a020801 2204 0a021002")).unwrap().next.unwrap().one, pair);
    assert_eq!(Pairs::decode(&hex("1a0a 12020801 0807 12021002")).unwrap().by_id.remove(&7), pair);
}

#[test]
fn merging_needs_only_the_required_fields_that_are_not_there_yet() {
    let mut pair = Pair { left: 1, right: 2 };
    pair.merge(&hex("1003")).unwrap();
    assert_eq!(pair, Pair { left: 1, right: 3 });

    let mut ticket = Ticket::builder().set_id(1).build();
    ticket.merge(&hex("120161")).unwrap();
    assert_eq!(Ticket::default().merge(&hex("120161")).unwrap_err().kind(), MissingField);
    assert_eq!(Pairs::empty().merge(&hex("0a021003")).unwrap_err().kind(), MissingField);
}

#[test]
fn a_message_is_still_usable_after_a_merge_that_failed() {
    let mut tree = Tree::builder().set_label("kept").add_children(Tree::builder().set_value(1)).build();
    tree.merge(&hex("1a00 1a03 3201ff")).unwrap_err();
    assert_eq!((tree.label.as_str(), tree.children[0].value), ("kept", 1));
    assert_eq!(Tree::decode(&tree.encode_to_vec()).unwrap(), tree);
}

#[test]
fn encoding_into_a_buffer_that_is_too_small_writes_nothing() {
    let tree = Tree::builder().set_label("four").build();
    let mut room = [0; 6];
    let error = tree.encode(&mut &mut room[..5]).unwrap_err();
    assert_eq!((error.encoded_len(), room), (6, [0; 6]));
    tree.encode(&mut &mut room[..]).unwrap();
    assert_eq!(&room, b"\x32\x04four");
}
