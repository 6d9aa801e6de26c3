//! How Rust types map to protobuf fields.
//!
//! There are two levels. A [`AsValue`] is one value in some encoding, and a [`AsField`] is a whole field of some shape:
//! bare, optional, repeated or a map. Neither trait has logic of its own. Each names a *codec*, a type without values
//! that holds the logic, so that one codec serves many Rust types and a derived type needs a one-line impl.
//!
//! Generated code writes `<Type as AsField<Encoding, _>>::CODEC`. The compiler infers the shape, so the impls cannot
//! overlap and the derive never has to guess what a type is.

pub(crate) mod adapter;
pub(crate) mod array;
pub(crate) mod buffer;
pub(crate) mod check;
pub(crate) mod collection;
pub(crate) mod convert;
pub(crate) mod cow;
pub(crate) mod default;
pub(crate) mod encoding;
pub(crate) mod enumeration;
pub(crate) mod foreign;
pub(crate) mod hints;
pub(crate) mod int128;
pub(crate) mod key;
pub(crate) mod kind;
pub(crate) mod list;
pub(crate) mod map;
pub(crate) mod map_order;
pub(crate) mod map_ref;
pub(crate) mod merging;
pub(crate) mod narrow;
pub(crate) mod newtype;
pub(crate) mod pointer;
pub(crate) mod pointer_field;
pub(crate) mod scalar;
pub(crate) mod singular;
pub(crate) mod stock;
pub(crate) mod unaligned;

use crate::raw::arena::Arena;
use crate::raw::budget::Budget;
use crate::raw::place::{Overwrite, Place, Slot, Tail};
use crate::wire::WireType;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;

use crate::wire::lookahead::Lookahead;
use crate::wire::packed::Short;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use core::marker::PhantomData;

pub use {check::Check, merging::Merging};

use crate::wire::presence::FieldId;
use alloc::string::String;
use encoding::{As, Plain};
use key::Key;
use kind::ValueKind;

/// Whether a decoding call has an arena.
pub trait Memory {
    /// True for `decode_in` and its kin.
    const HAS_ARENA: bool;
}

/// Memory from the allocator.
pub enum Heap {}
/// Memory from an [`Arena`].
pub enum InArena {}

impl Memory for Heap {
    const HAS_ARENA: bool = false;
}

impl Memory for InArena {
    const HAS_ARENA: bool = true;
}

/// The arena of a call, or else a compile error. A bound could not say this: it would be circular for recursive types.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn arena_of<A: Memory>(arena: Option<&Arena>) -> &Arena {
    const {
        assert!(
            A::HAS_ARENA,
            "this message has `&[T]`, `&M`, `MapRef` or `UnknownFieldsRef` fields, which live in an arena: call \
             `decode_in(bytes, &arena)`, `merge_in` or `merge_from_in`, with an arena from `tagwire::Arena::new()`"
        );
    };
    arena.expect("the call has an arena")
}

/// A type that can be one protobuf value in encoding `E`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a protobuf value with this field's options",
    label = "not a protobuf value",
    note = "derive `Message` or `Enumeration` on it, or convert it with an adapter such as `with = tagwire::AsString`"
)]
pub trait AsValue<E = As<Plain>>: Sized {
    /// The logic.
    type Codec: EncodeValue<Self>;
    /// The same, as an argument for inference.
    const CODEC: PhantomData<Self::Codec> = PhantomData;
}

/// Encodes values of type `T`.
pub trait EncodeValue<T>: 'static {
    /// What the value is as a whole field.
    type Kind: ValueKind;

    /// The wire type of one value.
    const WIRE: WireType;
    /// Whether absence means something. If not, a bare field is always written, and must be present.
    const HAS_ZERO: bool = true;
    /// Whether decoding may set a record aside instead of giving a value, as a closed enum does.
    const IS_CLOSED_ENUM: bool = false;
    /// Whether a value has fields of its own.
    const IS_MESSAGE: bool = false;
    /// Whether [`check`](Self::check) can find anything. Where it cannot, it is not compiled.
    const CHECKED: bool = Self::SEARCHED;
    /// The same, but true of every message. A message cannot ask those inside it, as they may hold the message itself.
    const SEARCHED: bool = false;
    /// The most bytes that a value takes, without its tag. A pointer or a list to a message gives no bound: the message
    /// may hold itself, and the constant would be circular.
    const MAX_LEN: MaxLen = MaxLen::UNBOUNDED;

    /// Whether the type has a [`key`](Self::key), and its own `Ord` is the order of those.
    const ORDERED_AS_KEYS: bool = false;

    /// What protobuf sees of `value`, if that is an integer, a `bool` or a string which `value` can lend.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(_value: &T) -> Option<Key<&str>> {
        None
    }

    /// The same, if it must be converted first.
    #[inline]
    fn owned_key(value: &T) -> Option<Key<String>> {
        Self::key(value).map(Key::into_owned)
    }

    /// Whether a bare field leaves `value` out.
    fn is_zero(value: &T) -> bool;

    /// Writes `tag` and `value`.
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At>;

    /// The same, unless the value [`is_zero`](Self::is_zero).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        if Self::is_zero(value) { at } else { Self::encode(value, tag, at, w) }
    }

    /// Writes the body of a packed list.
    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [T], at: End<W::At>, w: &mut W) -> End<W::At> {
        values.iter().fold(at, |at, value| Self::encode(value, Tag::NONE, at, w))
    }

    /// Whether `value` is or holds what `check` looks for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(_value: &T, _check: &mut Check) -> bool {
        false
    }
}

/// Makes the value that an absent field holds. It is apart from [`EncodeValue`] because a `&M` may have none.
#[diagnostic::on_unimplemented(message = "`{T}` has no empty value, so it must be inside an `Option` or a list")]
pub trait Empty<T>: EncodeValue<T> {
    /// Whether [`empty`](Self::empty) may give a placeholder. For an adapter, only [`has_zero`](Self::has_zero) can
    /// tell.
    const HAS_PLACEHOLDER: bool = !Self::HAS_ZERO;
    /// The bytes that [`empty`](Self::empty) allocates.
    const EMPTY_HEAP: usize = 0;

    /// The zero or, if there is none, a placeholder that decoding never lets out.
    fn empty() -> T;

    /// Whether that is a real value.
    #[inline]
    fn has_zero() -> bool {
        Self::HAS_ZERO
    }
}

/// Decodes and merges values of type `T`, from input that lives for `'de`.
pub trait DecodeValue<'de, T>: EncodeValue<T> {
    /// Whether a value may own memory that [`decode_in_place`](Self::decode_in_place) can use again.
    const REUSES: bool = false;

    /// The bytes that [`zero`](Self::zero) allocates.
    const ZERO_HEAP: usize = 0;

    /// Whether it has [`read_short`](Self::read_short).
    const READS_SHORT_LISTS: bool = false;

    /// Whether it has [`decode_bounded`](Self::decode_bounded).
    const IS_BOUNDED: bool = false;

    /// The length of the one form that a value usually has, if that is all tags and numbers of fixed width.
    const USUAL_LEN: Option<usize> = None;

    /// Decodes a new value of field `number` into `place`, and gives what follows it.
    fn decode<A: Memory>(
        place: &mut impl Place<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>>;

    /// The same for a field that is not a list or a oneof, so that its later records are more pieces of this value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_singular<A: Memory>(
        place: &mut impl Place<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        Self::decode::<A>(place, number, r, cx)
    }

    /// Decodes into a value that exists: a message merges, and anything else is replaced.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge<A: Memory>(value: &mut T, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        Self::decode::<A>(&mut Overwrite(value), number, r, cx)
    }

    /// Decodes a value into `slot`, merging if both are messages.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_optional<A: Memory>(
        slot: &mut Option<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        if Self::IS_MESSAGE
            && let Some(value) = slot
        {
            return singular::merge_again::<A, T, Self>(value, number, r, cx);
        }
        if Self::IS_MESSAGE {
            Self::decode_singular::<A>(slot, number, r, cx)
        } else {
            Self::decode::<A>(slot, number, r, cx)
        }
    }

    /// The same for any `slot` that may hold a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_member<A: Memory>(
        slot: &mut impl Slot<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        if !Self::IS_MESSAGE {
            // Through a local, so that the code which reads the value needs no instance for each kind of slot.
            let mut value = None;
            let rest = Self::decode::<A>(&mut value, number, r, cx);
            if let Some(value) = value {
                slot.store(value);
            }
            return rest;
        }
        match slot.current() {
            Some(value) => singular::merge_again::<A, T, Self>(value, number, r, cx),
            None => Self::decode::<A>(slot, number, r, cx),
        }
    }

    /// Replaces `value` with a new one, in the old one's memory where that is possible.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(value: &mut T, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        Self::decode::<Heap>(&mut Overwrite(value), number, r, cx)
    }

    /// If `r` is at a usual value of field `number`, merges it into `slot` and moves on. Whatever it leaves to the
    /// general decoder, it must be harmless to merge the same bytes again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(_slot: &mut impl Slot<T>, _number: u32, _r: &mut BoundedReader<'de>) {}

    /// Merges `bytes`, which have the [`USUAL_LEN`](Self::USUAL_LEN), into `value`, and tells whether they had that
    /// form. If not, it must be harmless to merge them again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(_value: &mut T, _bytes: &[u8]) -> bool {
        false
    }

    /// Decodes the body of a packed list into `tail`, which has room for it.
    #[inline]
    fn read_packed<A: Memory>(
        tail: &mut impl Tail<T>,
        number: u32,
        body: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<()> {
        read_each_packed::<A, T, Self>(tail, number, body, cx)
    }

    /// The same for a short list of short varints, which cannot fail.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_short(_list: Short<'de>, _tail: &mut impl Tail<T>) {}

    /// What a map's entry holds if it lacks this value, unless that is an error.
    fn zero(arena: Option<&'de Arena>) -> Option<T>;

    /// A copy of what protobuf sees of `value`, with no need for `Clone`.
    fn duplicate<A: Memory>(value: &T, how: &Merging<'de, '_, A>) -> T;

    /// Does what merging the encoding of `other` would do.
    #[inline]
    fn merge_from<A: Memory>(value: &mut T, other: &T, how: &Merging<'de, '_, A>) {
        *value = Self::duplicate::<A>(other, how);
    }
}

/// Decodes the body of a packed list into `tail`, a value at a time.
#[inline]
fn read_each_packed<'de, A: Memory, T, C: DecodeValue<'de, T> + ?Sized>(
    tail: &mut impl Tail<T>,
    number: u32,
    mut body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    while !body.is_empty() {
        body = C::decode::<A>(tail, number, body, cx)?;
    }
    Some(())
}

/// A value that has an empty one, which some accessors need.
pub trait Element<E = As<Plain>>: AsValue<E, Codec: Empty<Self>> {}

impl<E, T: AsValue<E, Codec: Empty<T>>> Element<E> for T {}

/// Such a value that can be merged, from input that lives for `'de`.
pub trait DecodeElement<'de, E = As<Plain>>: AsValue<E, Codec: Empty<Self> + DecodeValue<'de, Self>> {}

impl<'de, E, T: AsValue<E, Codec: Empty<T> + DecodeValue<'de, T>>> DecodeElement<'de, E> for T {}

/// A type that can be a whole field, in encoding `E` and of shape `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that protobuf can hold",
    label = "not a protobuf field",
    note = "derive `Message` or `Enumeration` on the struct or enum in it, convert that with an adapter such as \
            `with = tagwire::AsString` or `with = tagwire::Via<P>`, or leave the field out with `skip`"
)]
pub trait AsField<E, S>: Sized {
    /// The logic.
    type Codec: EncodeField<Self>;
    /// The same, as an argument for inference. All generated code goes through this trait, so a wrong type is one
    /// error.
    const CODEC: PhantomData<Self::Codec> = PhantomData;

    /// [`EncodeField::empty`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty_field() -> Self {
        Self::Codec::empty()
    }
}

/// Marks a shape that is not a bare value.
pub struct Compound<S>(PhantomData<S>);

/// Encodes fields of type `T`.
pub trait EncodeField<T> {
    /// Whether decoding must see the field, though its type cannot show that it is absent.
    const MUST_BE_PRESENT: bool = false;
    /// Whether it may start as a placeholder. That is so if it must be present, and may be so if it has an adapter.
    const HAS_PLACEHOLDER: bool = false;
    /// The bytes that [`empty`](Self::empty) allocates.
    const EMPTY_HEAP: usize = 0;
    /// Whether it is `required`, and its type can show that it is absent.
    const REQUIRED: bool = false;
    /// [`EncodeValue::SEARCHED`] for a whole field.
    const SEARCHED: bool;
    /// Whether [`check`](Self::check) can find anything.
    const CHECKED: bool;
    /// How many of its message's field numbers it has. Only a oneof has several.
    const WIDTH: usize = 1;
    /// The most bytes that the field takes, with its tags. See [`EncodeValue::MAX_LEN`].
    const MAX_LEN: MaxLen = MaxLen::UNBOUNDED;

    /// The field of a message that has decoded nothing.
    fn empty() -> T;

    /// Whether that is a real value, so that the input need not have the field.
    #[inline]
    fn may_be_absent() -> bool {
        !Self::MUST_BE_PRESENT
    }

    /// The name under which a placeholder in `field` is tracked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn id(field: &T, number: u32) -> FieldId {
        FieldId::of::<T, Self>(field, number)
    }

    /// Whether encoding writes the field.
    fn is_present(field: &T) -> bool;

    /// Writes the field, if it is present.
    fn encode<'a, W: Sink<'a>>(field: &'a T, number: u32, at: End<W::At>, w: &mut W) -> End<W::At>;

    /// The field's number, if it is or holds what `check` looks for. For a oneof, the member's.
    fn check(field: &T, number: u32, check: &mut Check) -> Option<u32>;
}

/// Decodes and merges fields of type `T`, from input that lives for `'de`.
pub trait DecodeField<'de, T>: EncodeField<T> {
    /// Whether it can decode over its earlier values, in their memory.
    const REUSES: bool = false;

    /// Whether it has [`decode_bounded`](Self::decode_bounded).
    const IS_BOUNDED: bool = false;

    /// `DecodeValue::USUAL_LEN` with a tag of one byte.
    const USUAL_LEN: Option<usize> = None;

    /// `DecodeValue::decode_usual` with that tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(_field: &mut T, _number: u32, _bytes: &[u8]) -> bool {
        false
    }

    /// See `DecodeValue::decode_bounded`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(_field: &mut T, _number: u32, _r: &mut BoundedReader<'de>) {}

    /// If `at` is at field `number`, with a wire type that fits, decodes it and moves on.
    fn decode<A: Memory>(field: &mut T, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>);

    /// [`decode`](Self::decode), if the field [`REUSES`](Self::REUSES) and may still hold an earlier message's value.
    /// `used` starts at zero, and is the field's own note of how much of it is new.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(
        field: &mut T,
        _used: &mut usize,
        number: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        Self::decode::<Heap>(field, number, at, cx);
    }

    /// Removes what is left of an earlier message's value: after the last [`decode_in_place`](Self::decode_in_place)
    /// or, for a field that does not reuse it, before decoding. Capacity that it keeps and does not use comes out of
    /// `spare`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trim(field: &mut T, used: usize, _spare: &mut Budget) {
        if used == 0 {
            *field = Self::empty();
        }
    }

    /// Does what merging the encoding of `other` would do.
    fn merge_from<A: Memory>(field: &mut T, number: u32, other: &T, how: &Merging<'de, '_, A>);
}
