//! Packing and unpacking.

use tagwire::reflect::prelude::*;
use tagwire::reflect::{ReflectErrorKind, Registry};
use tagwire::well_known::{Any, Duration, borrowed};
use tagwire::{Arena, DecodeOptions};

use crate::borrowed_vector_types;
use crate::vector_types::{Ticket, Tree};

fn tree() -> Tree {
    Tree { children: vec![Tree { value: 1, ..Tree::default() }], ..Tree::default() }
}

#[test]
fn a_packed_message_has_googles_url_and_unpacks_in_every_form() {
    let (any, arena) = (Any::pack(&tree()), Arena::new());
    assert_eq!((any.type_url.as_str(), &any.value[..]), ("type.googleapis.com/vectors.Tree", &b"\x1a\x02\x08\x01"[..]));
    assert_eq!(any.unpack(), Ok(tree()));
    assert_eq!(any.unpack_in::<borrowed_vector_types::Tree>(&arena).unwrap().children[0].value, 1);
    assert_eq!(borrowed::Any::pack_in(&tree(), &arena).unpack(), Ok(tree()));

    let dynamic = any.unpack_dynamic(&Registry::new().with_message::<Tree>()).unwrap();
    assert!(dynamic.eq_dyn(&tree()));
    assert_eq!(Any::pack_dynamic(&dynamic), any);
}

#[test]
fn the_type_is_the_whole_name_after_the_last_slash() {
    let with_url = |url: &str| Any { type_url: url.into(), ..Any::default() };
    for url in ["/vectors.Tree", "example.com/a/b/vectors.Tree"] {
        assert!(with_url(url).is::<Tree>(), "{url}");
    }
    for url in ["", "vectors.Tree", "a/my.vectors.Tree", "a/vectors.Tree/"] {
        assert!(!with_url(url).is::<Tree>(), "{url}");
    }
    for prefix in ["example.com", "example.com/"] {
        assert_eq!(Any::pack_with_prefix(&tree(), prefix).type_url, "example.com/vectors.Tree");
    }
}

#[test]
fn unpacking_refuses_another_type_bad_bytes_and_too_much() {
    let any = Any::pack(&tree());
    assert_eq!(
        any.unpack::<Duration>().unwrap_err().to_string(),
        r#"expected an Any of google.protobuf.Duration, found one with the type URL "type.googleapis.com/vectors.Tree""#
    );
    assert_eq!(any.unpack_dynamic(&Registry::new()).unwrap_err().kind(), ReflectErrorKind::NotFound);
    let shallow = DecodeOptions::new().max_depth(0);
    assert_eq!(any.unpack_with::<Tree>(&shallow).unwrap_err().kind(), ReflectErrorKind::Limit);
    assert_eq!(Any { value: vec![0x1a], ..any }.unpack::<Tree>().unwrap_err().kind(), ReflectErrorKind::Malformed);
}

#[test]
fn try_pack_refuses_what_could_not_be_unpacked() {
    assert_eq!(Any::try_pack(&Ticket::default()).unwrap_err().path(), "Ticket.id");
    assert_eq!(Any::pack(&Ticket::default()).unpack::<Ticket>().unwrap_err().kind(), ReflectErrorKind::MissingField);
    assert_eq!(Any::try_pack(&Ticket::builder().set_id(1).build()).unwrap().value, [8, 1]);
}
