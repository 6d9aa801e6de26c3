//! Extensions, typed and reflective, with and without a registry. The schema is fixtures/data/extensions.proto.

use tagwire::reflect::prelude::*;
use tagwire::reflect::{ExtensionDescriptor as Ext, ReflectErrorKind, Registry, append_extension};
use tagwire::{Arena, DecodeErrorKind, DecodeOptions, Extension, Message, UnknownFields, UnknownFieldsRef};

use crate::support::{delimited, hex};
use crate::vector_types::{Size, Ticket, Tree};

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "ext", extensions(10..=99, 1000..))]
pub struct Base {
    #[field(1)]
    low: Option<i32>,
    #[field(100)]
    middle: Option<i32>,
    #[field(101)]
    nested: Option<Box<Base>>,
    #[field(unknown)]
    unknown: UnknownFields,
}

#[derive(Extension)]
#[extension(extends = Base, package = "ext")]
struct Delta(#[field(10, sint, default = -7)] Option<i32>);

#[derive(Extension)]
#[extension(extends = Base, package = "ext")]
struct Label(#[field(11)] Option<String>);

#[derive(Extension)]
#[extension(extends = Base, package = "ext")]
struct Ids(#[field(12)] Vec<u32>);

#[derive(Extension)]
#[extension(extends = Base, package = "ext", name = "size")]
struct OneSize(#[field(13)] Option<Size>);

#[derive(Extension)]
#[extension(extends = Base, package = "ext")]
struct Sizes(#[field(14)] Vec<Size>);

#[derive(Extension)]
#[extension(extends = Base, package = "ext", name = "ticket")]
struct OneTicket(#[field(1000)] Option<Ticket>);

#[derive(Extension)]
#[extension(extends = Base, package = "ext")]
struct Again(#[field(1001)] Option<Base>);

#[derive(Message, Debug, Default)]
#[message(package = "ext", message_set, extensions(4..))]
pub struct Set {
    #[field(unknown)]
    unknown: UnknownFields,
}

#[derive(Message, Debug, Default, PartialEq)]
#[message(package = "ext")]
struct Item {
    #[field(1)]
    x: Option<i32>,
    #[field(2)]
    y: Option<String>,
}

#[derive(Extension)]
#[extension(extends = Set, package = "ext", name = "Item.message_set_extension")]
struct SetItem(#[field(5)] Option<Item>);

/// `low: 1 [delta]: -3 [label]: "a" [ids]: [1, 300] [size]: LARGE middle: 2 [ticket] { id: 4 }`
const FULL: &str = "0801 5005 5a0161 620301ac02 6803 a00602 c23e020804";

pub fn registry() -> Registry<'static> {
    let mut registry = Registry::new();
    for extension in
        [Ext::of::<Delta>(), Ext::of::<Label>(), Ext::of::<Ids>(), Ext::of::<OneSize>(), Ext::of::<Sizes>()]
    {
        registry.add_extension(extension).unwrap();
    }
    registry
        .with_extension::<OneTicket>()
        .and_then(Registry::with_extension::<Again>)
        .and_then(Registry::with_extension::<SetItem>)
        .unwrap()
}

fn base(bytes: &str) -> Base {
    Base::decode(&hex(bytes)).unwrap()
}

fn ticket(id: i32, note: Option<&str>) -> Option<Ticket> {
    Some(Ticket { id: Some(id), note: note.map(String::from), ..Ticket::default() })
}

#[test]
fn extensions_set_in_any_order_are_written_in_number_order() {
    let mut message = Base { low: Some(1), middle: Some(2), ..Base::default() };
    message.set_extension::<Ids>(vec![9]);
    message.set_extension::<OneTicket>(ticket(4, None));
    message.set_extension::<OneSize>(Some(Size::Large));
    message.set_extension::<Ids>(vec![1, 300]);
    message.set_extension::<Label>(Some("a".into()));
    message.set_extension::<Delta>(Some(-3));
    assert_eq!(message.encode_to_vec(), hex(FULL));
    assert_eq!(message, base(FULL));
}

#[test]
fn decoding_without_a_registry_loses_nothing() {
    let message = base(FULL);
    assert_eq!(message.get_extension::<Delta>(), Ok(Some(-3)));
    assert_eq!(message.get_extension::<Ids>(), Ok(vec![1, 300]));
    assert_eq!(message.get_extension::<OneTicket>(), Ok(ticket(4, None)));
    assert_eq!(message.get_extension::<Again>(), Ok(None));
    assert_eq!(message.encode_to_vec(), hex(FULL));
    assert_eq!(DynamicMessage::decode(Base::descriptor(), &hex(FULL)).unwrap().encode_to_vec(), hex(FULL));
}

#[test]
fn clearing_an_extension_leaves_the_others() {
    let mut message = base(FULL);
    assert!(message.has_extension::<Label>());
    message.clear_extension::<Label>();
    message.set_extension::<Ids>(vec![]);
    assert!(!message.has_extension::<Label>() && !message.has_extension::<Ids>());
    assert_eq!(message.encode_to_vec(), hex("0801 5005 6803 a00602 c23e020804"));
}

#[test]
fn pieces_of_an_extension_merge_as_those_of_a_field_do() {
    let message = base("5002 5004 6001 62020203 c23e020801 c23e03120161");
    assert_eq!(message.get_extension::<Delta>(), Ok(Some(2)));
    assert_eq!(message.get_extension::<Ids>(), Ok(vec![1, 2, 3]));
    assert_eq!(message.get_extension::<OneTicket>(), Ok(ticket(1, Some("a"))));
    assert!(!base("6200").has_extension::<Ids>());
}

#[test]
fn another_wire_type_or_an_unlisted_number_stays_unknown() {
    let mut message = base("5501000000 6802 7203010203");
    assert!(!message.has_extension::<Delta>() && !message.has_extension::<OneSize>());
    assert_eq!(message.get_extension::<OneSize>(), Ok(None));
    assert_eq!(message.get_extension::<Sizes>(), Ok(vec![Size::Small, Size::Large]));

    let listed = registry().extensions_of(&message, &DecodeOptions::new()).unwrap();
    assert_eq!((listed.values.len(), listed.unknown.as_bytes()), (1, &*hex("5501000000 6802 7002")));

    message.clear_extension::<Delta>();
    message.clear_extension::<OneSize>();
    message.clear_extension::<Sizes>();
    assert_eq!(message.encode_to_vec(), hex("5501000000 6802 7002"));
}

#[test]
fn a_malformed_extension_fails_when_read_or_at_once_with_a_registry() {
    let registry = registry();
    let options = DecodeOptions::new().registry(&registry);
    for (bytes, kind, path, offset) in [
        ("5a01ff", DecodeErrorKind::InvalidUtf8, "Base.[ext.label]", 2),
        ("aa0603 620180", DecodeErrorKind::Truncated, "Base.nested.[ext.ids][0]", 5),
        ("ca3e06 c23e031201ff", DecodeErrorKind::InvalidUtf8, "Base.[ext.again].[ext.ticket].note", 8),
    ] {
        let bytes = hex(bytes);
        assert_eq!(Base::decode(&bytes).unwrap().encode_to_vec(), bytes);
        let error = options.decode::<Base>(&bytes).unwrap_err();
        assert_eq!((error.kind(), error.path(), error.offset()), (kind, path, offset));
        assert_eq!(options.decode_dynamic(Base::descriptor(), &bytes).unwrap_err(), error);
        assert_eq!(options.decode_dynamic_in(Base::descriptor(), &bytes, &Arena::new()).unwrap_err(), error);
    }
    assert_eq!(base("5a01ff").get_extension::<Label>().unwrap_err().kind(), DecodeErrorKind::InvalidUtf8);
    assert_eq!(options.decode::<Base>(&hex(FULL)), Ok(base(FULL)));
}

#[test]
fn a_registered_extension_needs_its_required_fields_in_some_piece() {
    let registry = registry();
    let options = DecodeOptions::new().registry(&registry);
    for (bytes, path) in [("c23e00", "Base"), ("aa0603 c23e00", "Base.nested"), ("ca3e03 c23e00", "Base.[ext.again]")] {
        let error = options.decode::<Base>(&hex(bytes)).unwrap_err();
        assert_eq!((error.kind(), error.path()), (DecodeErrorKind::MissingField, &*format!("{path}.[ext.ticket].id")));
        assert_eq!(options.decode_dynamic(Base::descriptor(), &hex(bytes)).unwrap_err(), error);
        assert_eq!(options.decode_dynamic_in(Base::descriptor(), &hex(bytes), &Arena::new()).unwrap_err(), error);
    }
    assert!(options.decode::<Base>(&hex("c23e00 0801 c23e020801")).is_ok());
    assert_eq!(base("c23e00").get_extension::<OneTicket>().unwrap_err().kind(), DecodeErrorKind::MissingField);
}

#[test]
fn nesting_through_registered_extensions_counts_towards_the_limit() {
    let registry = registry();
    let nested = |depth| (0..depth).fold(Vec::new(), |inner, _| delimited(1001, &inner));
    let options = DecodeOptions::new().registry(&registry);
    assert!(options.decode::<Base>(&nested(100)).is_ok());
    assert_eq!(options.decode::<Base>(&nested(101)).unwrap_err().kind(), DecodeErrorKind::TooDeep);
}

#[test]
fn a_message_set_writes_items_and_reads_every_form_of_them() {
    let mut set = Set::default();
    set.set_extension::<SetItem>(Some(Item { x: Some(1), y: None }));
    assert_eq!(set.encode_to_vec(), hex("0b 1005 1a020801 0c"));

    let item = |bytes| Set::decode(&hex(bytes)).unwrap().get_extension::<SetItem>().unwrap();
    for bytes in ["0b 1a020801 1005 0c", "2a020801", "0b 1005 1006 1a020801 1a020802 0c"] {
        assert_eq!(item(bytes), Some(Item { x: Some(1), y: None }), "{bytes}");
    }
    assert_eq!(item("0b 1a020801 1005 0c 0b 1005 1a03120161 0c"), Some(Item { x: Some(1), y: Some("a".into()) }));
    assert_eq!(item("0b 1005 0c"), None);

    let mut set = Set::decode(&hex("0b 1006 1a020801 0c 0b 1005 1a020801 0c")).unwrap();
    set.clear_extension::<SetItem>();
    assert_eq!(set.encode_to_vec(), hex("0b 1006 1a020801 0c"));

    let registry = registry();
    let error = DecodeOptions::new().registry(&registry).decode::<Set>(&hex("0b 1005 1a0108 0c")).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (DecodeErrorKind::Truncated, 6));
}

#[test]
fn extensions_are_read_and_changed_by_descriptor() {
    let bytes = hex("0801 a00602");
    let (mut derived, mut dynamic) = (base("0801 a00602"), DynamicMessage::decode(Base::descriptor(), &bytes).unwrap());
    let messages: [&mut dyn ReflectMut<'_>; 2] = [&mut derived, &mut dynamic];
    for message in messages {
        let delta = |message: &dyn ReflectMut<'_>| message.get_dynamic_extension(Ext::of::<Delta>()).unwrap();
        assert_eq!(delta(message).get_field(10).unwrap(), Value::I32(-7));

        message.set_dynamic_extension(Ext::of::<OneTicket>(), &ticket(4, None).unwrap()).unwrap();
        message.set_dynamic_extension(Ext::of::<Again>(), &Base::default()).unwrap();
        message.set_dynamic_extension(Ext::of::<OneSize>(), Value::from_enum(Size::Large)).unwrap();
        message.set_dynamic_extension(Ext::of::<Ids>(), Value::List(&[1_u32.into(), 300_u32.into()])).unwrap();
        message.set_dynamic_extension(Ext::of::<Label>(), "a").unwrap();
        message.set_dynamic_extension(Ext::of::<Delta>(), -3).unwrap();
        message.clear_dynamic_extension(Ext::of::<Again>()).unwrap();
        assert_eq!(delta(message).get_field(10).unwrap(), Value::I32(-3));

        assert_eq!(
            message.set_dynamic_extension(Ext::of::<Label>(), 1).unwrap_err().kind(),
            ReflectErrorKind::WrongType
        );
        let foreign = message.set_dynamic_extension(Ext::of::<SetItem>(), &Item::default());
        assert_eq!(foreign.unwrap_err().kind(), ReflectErrorKind::ForeignDescriptor);
    }
    assert_eq!((derived.encode_to_vec(), dynamic.encode_to_vec()), (hex(FULL), hex(FULL)));
}

#[test]
fn listing_extensions_and_appending_them_again_copies_them() {
    let message = base("c23e020804 7801 5005 5a0161 1001 620301ac02 6803");
    let listed = registry().extensions_of(&message, &DecodeOptions::new()).unwrap();
    let names = listed.values.iter().map(|holder| holder.descriptor().full_name());
    assert!(names.eq(["ext.delta", "ext.label", "ext.ids", "ext.size", "ext.ticket"]));
    assert_eq!(listed.unknown.as_bytes(), hex("7801 1001"));

    let mut copy = base("0801 a00602");
    listed.values.iter().for_each(|holder| append_extension(&mut copy, holder, None).unwrap());
    assert_eq!(copy.encode_to_vec(), hex(FULL));
}

#[test]
fn a_borrowed_message_has_extensions_too() {
    #[derive(Message, Clone, Copy, Default)]
    #[message(package = "ext", name = "Base", extensions(10..=99))]
    struct BaseRef<'a> {
        #[field(unknown)]
        unknown: UnknownFieldsRef<'a>,
    }
    let (arena, bytes) = (Arena::new(), hex("5a0161"));
    let mut message = BaseRef::decode_in(&bytes, &arena).unwrap();
    assert_eq!(message.get_dynamic_extension(Ext::of::<Label>()).unwrap().get_field(11).unwrap().as_str(), Some("a"));
    assert_eq!(message.set_dynamic_extension(Ext::of::<Delta>(), -3).unwrap_err().kind(), ReflectErrorKind::NeedsArena);
    message.in_arena(&arena).set_dynamic_extension(Ext::of::<Delta>(), -3).unwrap();
    assert_eq!(message.encode_to_vec(), hex("5005 5a0161"));
}

#[test]
fn a_registry_finds_types_and_extensions() {
    let registry = registry().with_message::<Tree>();
    assert_eq!(registry.message_for_url("example.com/a/vectors.Tree"), Some(Tree::descriptor()));
    assert_eq!(registry.message("vectors.Ticket"), Some(Ticket::descriptor()));
    assert_eq!((registry.message_for_url("vectors.Tree"), registry.message("vectors.Legacy")), (None, None));
    assert!(Registry::new().message("google.protobuf.Duration").is_some());

    assert_eq!(registry.extension_by_number(Base::descriptor(), 11), Some(Ext::of::<Label>()));
    assert!(registry.extensions_for(Base::descriptor()).map(|ext| ext.number()).eq([10, 11, 12, 13, 14, 1000, 1001]));
    assert_eq!(registry.extension_by_name(Base::descriptor(), "ext.label"), Some(Ext::of::<Label>()));
    assert_eq!(registry.extension_by_name(Set::descriptor(), "ext.label"), None);
    assert_eq!(registry.extension_by_name(Set::descriptor(), "ext.Item"), Some(Ext::of::<SetItem>()));
}

#[test]
fn a_registry_refuses_two_extensions_with_one_number_or_name() {
    #[derive(Extension)]
    #[extension(extends = Base, package = "other")]
    struct SameNumber(#[field(11)] Option<bool>);

    #[derive(Extension)]
    #[extension(extends = Base, package = "ext", name = "label")]
    struct SameName(#[field(50)] Option<bool>);

    let error = registry().with_extension::<SameNumber>().unwrap_err();
    let text = "[other.same_number], field 11 of ext.Base, clashes with [ext.label], field 11 of ext.Base";
    assert_eq!((error.kind(), error.to_string().as_str()), (ReflectErrorKind::Conflict, text));
    assert!(registry().with_extension::<SameName>().is_err());
    assert!(registry().with_extension::<Label>().is_ok());
}

#[test]
fn extensions_that_a_message_already_holds_are_searched_within_the_limits() {
    #[derive(Message)]
    #[message(extensions(100..))]
    struct Parcel {
        #[field(1)]
        ticket: Option<Ticket>,
        #[field(unknown)]
        unknown: UnknownFields,
    }
    #[derive(Extension)]
    #[extension(extends = Parcel)]
    struct Inner(#[field(100)] Option<Parcel>);

    let registry = Registry::new().with_extension::<Inner>().unwrap();
    let merge = |options: DecodeOptions<'_>, levels, innermost: &[u8]| {
        // A ticket that comes in two pieces starts the search for `required` fields.
        let (options, pieces) = (options.registry(&registry), hex("0a00 0a020801"));
        let stored = (0..levels).fold(innermost.to_vec(), |inner, _| delimited(100, &inner));
        let derived = options.merge(&mut Parcel::decode(&stored).unwrap(), &pieces);
        let mut dynamic = DynamicMessage::decode(Parcel::descriptor(), &stored).unwrap();
        assert_eq!(options.merge_dynamic(&mut dynamic, &pieces), derived);
        derived.map_err(|error| error.kind())
    };
    let defaults = DecodeOptions::new();
    assert_eq!(merge(defaults, 100, &[]), Ok(()));
    assert_eq!(merge(defaults, 99, &hex("0a00")), Err(DecodeErrorKind::MissingField));
    assert_eq!(merge(defaults, 101, &[]), Err(DecodeErrorKind::TooDeep));
    assert_eq!(merge(defaults, 6000, &[]), Err(DecodeErrorKind::TooDeep));
    let large = delimited(2, &[0; 100_000]);
    assert_eq!(merge(defaults.max_memory(1 << 20), 5, &large), Ok(()));
    assert_eq!(merge(defaults.max_memory(1 << 20), 50, &large), Err(DecodeErrorKind::TooMuchMemory));
}

#[test]
fn a_partial_extension_is_stored_and_fails_where_its_type_is_known() {
    #[derive(Message, Debug)]
    struct Need(#[field(1, required, name = "id")] Option<u32>);

    #[derive(Extension)]
    #[extension(extends = Base)]
    struct Needed(#[field(77)] Option<Need>);

    let mut base = Base::default();
    base.set_extension::<Needed>(Some(Need(None)));
    let bytes = base.try_encode_to_vec().unwrap();
    assert_eq!(base.get_extension::<Needed>().unwrap_err().kind(), DecodeErrorKind::MissingField);
    let registry = Registry::new().with_extension::<Needed>().unwrap();
    let error = DecodeOptions::new().registry(&registry).decode::<Base>(&bytes).unwrap_err();
    assert_eq!(error.kind(), DecodeErrorKind::MissingField);
}
