//! Other names for [`AsField`], which differ only in what the compiler says of a type that is not a field. The derive
//! picks one by a field's options and the names in its type, so a wrong pick changes nothing but the words of an error.

use super::{AsField, EncodeField};
use core::marker::PhantomData;

macro_rules! hints {
    ($($name:ident: $message:literal, $note:literal;)*) => {$(
        #[doc = $message]
        #[diagnostic::on_unimplemented(message = $message, label = "not a protobuf field", note = $note)]
        pub trait $name<E, S, C>: Sized {
            /// [`AsField::CODEC`]. With an associated type for `C`, the compiler would report a second error.
            const CODEC: PhantomData<C> = PhantomData;

            /// [`AsField::empty_field`].
            fn empty_field() -> Self;
        }

        #[diagnostic::do_not_recommend]
        impl<E, S, C: EncodeField<T>, T: AsField<E, S, Codec = C>> $name<E, S, C> for T {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn empty_field() -> T {
                C::empty()
            }
        }
    )*};
}

hints! {
    AsSint:
        "`sint` is for signed integers, and `{Self}` has none to apply it to",
        "remove `sint`";
    AsFixed:
        "`fixed` is for integers of up to 64 bits, and `{Self}` has none to apply it to",
        "remove `fixed`; floats always have a fixed width";
    AsGroup:
        "`group` is for messages, and `{Self}` has none to apply it to",
        "remove `group`, or derive `Message` on the type";
    AsUnpacked:
        "`unpacked` is for lists of values, and `{Self}` is not one",
        "remove `unpacked`";
    AsRequired:
        "`{Self}` cannot be `required`",
        "a `required` field is one value or an `Option` of one, and not a list or a map";
    AsDefaulted:
        "`{Self}` cannot have a `default`",
        "a field with a `default` is one value or an `Option` of one: \
         protobuf cannot tell an empty list or map from an absent one";
    AsAdapted:
        "the adapter does not convert `{Self}`, or anything inside it",
        "implement `Adapter<T>` for the type inside; `AsString` needs `Display` and `FromStr`, \
         `Via<P>` needs `Clone`, `Into<P>` and `TryFrom<P>`, and on a bare field both need `Default`";
    AsKeyed:
        "the option for keys does not fit `{Self}`",
        "`key = sint` is for a map with signed keys, `key = fixed` for one with integer keys, \
         and `key_with` needs an adapter for the type of the keys";
    AsPacked:
        "a field of a packed struct must be one value that is `Copy`",
        "give the struct `#[repr(C)]` without `packed`, or convert it as a whole with `with = tagwire::Via<P>`";
    AsOpen:
        "`{Self}` has an `Open` enum that cannot be open",
        "derive `Enumeration` on the enum, without `closed`; a closed enum is a field with no `Open`";
    AsCell:
        "`{Self}` can change behind a shared reference, so it cannot be a field",
        "use the type inside it, convert it with `with = Adapter`, or leave the field out with `skip`";
    AsInstant:
        "`{Self}` means nothing outside this process, so it cannot be a field",
        "use `SystemTime` or a `Duration` since some start, or leave the field out with `skip`";
    AsCode:
        "`{Self}` holds code or an address, which cannot be written down",
        "use an enum that derives `Message` for the cases that there are, or leave the field out with `skip`";
}

/// A reference that decoding can make without an arena.
#[diagnostic::on_unimplemented(
    message = "this message has a field of type `{Self}`, which lives in an arena",
    label = "needs an arena",
    note = "call `decode_in(bytes, &arena)`, with an arena from `tagwire::Arena::new()`"
)]
pub trait WithoutArena {}

#[diagnostic::do_not_recommend]
impl WithoutArena for &str {}
#[diagnostic::do_not_recommend]
impl WithoutArena for &[u8] {}
