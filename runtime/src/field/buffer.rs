//! Strings and bytes, in each of the Rust types that hold them.

use super::Merging;
use super::encoding::{As, Plain, StaticCow};
use super::key::Key;
use super::kind::Single;
use super::{AsValue, DecodeValue, Empty, EncodeValue, Heap, Memory};
use crate::raw::arena::Arena;
use crate::raw::budget::Budget;
use crate::raw::copy::CopyFrom;
use crate::raw::place::{Overwrite, Place};
use crate::raw::shared_str::SharedStr;
use crate::raw::spare::as_shared;
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use alloc::{borrow::Cow, borrow::ToOwned, boxed::Box, rc::Rc, string::String, sync::Arc, vec::Vec};
use bytes::Bytes;
use core::ops::Deref;

/// `str` or `[u8]`.
pub trait Content: AsRef<[u8]> + ToOwned + 'static {
    /// The content of no bytes.
    const EMPTY: &Self;
    /// Whether it is `str`.
    const IS_TEXT: bool;

    /// The content as a key, if it is text.
    fn to_key(&self) -> Option<Key<&str>>;

    /// Reads a length and that much content.
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(&'de Self, Reader<'de>)>;
}

impl Content for str {
    const EMPTY: &Self = "";
    const IS_TEXT: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_key(&self) -> Option<Key<&str>> {
        Some(Key::Text(self))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(&'de Self, Reader<'de>)> {
        r.string(cx)
    }
}

impl Content for [u8] {
    const EMPTY: &Self = &[];
    const IS_TEXT: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_key(&self) -> Option<Key<&str>> {
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(&'de Self, Reader<'de>)> {
        let (bytes, rest) = r.delimited(cx)?;
        Some((bytes.bytes(), rest))
    }
}

/// A type that holds a string or bytes, and can be made from input that lives for `'de`.
pub trait Buffer<'de>: Deref<Target: Content> + Clone {
    /// Whether making one is so cheap that it belongs inline.
    const BORROWS: bool = false;

    /// Holds `content`, which lies within `shared` if that is given.
    fn from_input(content: &'de Self::Target, shared: Option<&Bytes>) -> Self;

    /// The same, reusing what memory it can.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn assign(&mut self, content: &'de Self::Target, shared: Option<&Bytes>) {
        *self = Self::from_input(content, shared);
    }

    /// Frees its unused capacity, unless `spare` has that many bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trim(&mut self, _spare: &mut Budget) {}
}

/// The codec of [`Buffer`] types.
pub struct Buffers;

impl<T: Deref<Target: Content>> EncodeValue<T> for Buffers {
    type Kind = Single;
    const WIRE: WireType = WireType::Len;
    const ORDERED_AS_KEYS: bool = T::Target::IS_TEXT;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(value: &T) -> Option<Key<&str>> {
        (**value).to_key()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &T) -> bool {
        (**value).as_ref().is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        if const { !T::Target::IS_TEXT }
            && let Some(bytes) = as_shared(value)
        {
            return w.shared(tag, bytes, at);
        }
        w.delimited(tag, (**value).as_ref(), at)
    }
}

impl<T: Deref<Target: Content> + Default> Empty<T> for Buffers {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        T::default()
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read<'de, T: Buffer<'de>>(
    place: &mut impl Place<T>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (content, rest) = Content::read(r, cx)?;
    place.store(T::from_input(content, cx.shared));
    Some(rest)
}

#[inline(never)]
fn read_copy<'de, T: Buffer<'de>>(
    place: &mut impl Place<T>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    read(place, r, cx)
}

#[inline(never)]
fn assign_copy<'de, T: Buffer<'de>>(value: &mut T, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
    let (content, rest) = Content::read(r, cx)?;
    value.assign(content, cx.shared);
    Some(rest)
}

impl<'de, T: Buffer<'de>> DecodeValue<'de, T> for Buffers {
    const REUSES: bool = !T::BORROWS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<T>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        if T::BORROWS { read(place, r, cx) } else { read_copy(place, r, cx) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge<A: Memory>(value: &mut T, _: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        if T::BORROWS { read(&mut Overwrite(value), r, cx) } else { assign_copy(value, r, cx) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(value: &mut T, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        let rest = Self::merge::<Heap>(value, number, r, cx);
        value.trim(&mut cx.spare);
        rest
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<T> {
        Some(T::from_input(Content::EMPTY, None))
    }

    #[inline]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        value.clone()
    }

    #[inline]
    fn merge_from<A: Memory>(value: &mut T, other: &T, _: &Merging<'de, '_, A>) {
        value.clone_from(other);
    }
}

macro_rules! values {
    ($($type:ty),*) => {$(
        impl AsValue<As<Plain>> for $type {
            type Codec = Buffers;
        }

        impl AsValue<As<StaticCow>> for $type {
            type Codec = Buffers;
        }
    )*};
}

values!(String, Box<str>, Arc<str>, Rc<str>, &str, SharedStr);
values!(Vec<u8>, Box<[u8]>, Arc<[u8]>, Rc<[u8]>, &[u8], Bytes);

macro_rules! growable {
    ($($type:ty),*) => {$(
        impl<'de> Buffer<'de> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_input(content: &'de Self::Target, _: Option<&Bytes>) -> Self {
                Self::filled(content)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn assign(&mut self, content: &'de Self::Target, _: Option<&Bytes>) {
                self.copy_from(content);
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn trim(&mut self, spare: &mut Budget) {
                if !spare.spend(1, self.capacity() - self.len()) {
                    self.shrink_to_fit();
                }
            }
        }
    )*};
}

growable!(String, Vec<u8>);

macro_rules! converted {
    ($borrows:literal: $($type:ty),*) => {$(
        impl<'de: 'a, 'a> Buffer<'de> for $type {
            const BORROWS: bool = $borrows;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_input(content: &'de Self::Target, _: Option<&Bytes>) -> Self {
                content.into()
            }
        }
    )*};
}

converted!(true: &'a str, &'a [u8], Cow<'a, str>, Cow<'a, [u8]>);
converted!(false: Box<str>, Box<[u8]>, Arc<str>, Arc<[u8]>, Rc<str>, Rc<[u8]>);

impl<'de> Buffer<'de> for Bytes {
    #[inline]
    fn from_input(content: &'de [u8], shared: Option<&Bytes>) -> Self {
        shared.map_or_else(|| Self::copy_from_slice(content), |input| input.slice_ref(content))
    }
}

impl<'de> Buffer<'de> for SharedStr {
    #[inline]
    fn from_input(content: &'de str, shared: Option<&Bytes>) -> Self {
        shared.map_or_else(|| content.into(), |input| Self::within(input, content))
    }
}

/// The codec of `[u8; N]`: bytes of exactly that length.
pub struct Arrays;

impl<const N: usize> AsValue for [u8; N] {
    type Codec = Arrays;
}

impl<const N: usize> AsValue<As<StaticCow>> for [u8; N] {
    type Codec = Arrays;
}

impl<const N: usize> EncodeValue<[u8; N]> for Arrays {
    type Kind = Single;
    const WIRE: WireType = WireType::Len;
    const HAS_ZERO: bool = N == 0;
    const MAX_LEN: MaxLen = MaxLen::of(N).delimited();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(_: &[u8; N]) -> bool {
        N == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a [u8; N], tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.delimited(tag, value, at)
    }
}

impl<const N: usize> Empty<[u8; N]> for Arrays {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> [u8; N] {
        [0; N]
    }
}

impl<'de, const N: usize> DecodeValue<'de, [u8; N]> for Arrays {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<[u8; N]>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (bytes, rest) = r.delimited(cx)?;
        let Ok(array) = bytes.bytes().try_into() else {
            return cx.fail_with(DecodeErrorKind::InvalidValue, r, &WrongLength { expected: N, found: bytes.len() });
        };
        place.store(array);
        Some(rest)
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<[u8; N]> {
        (N == 0).then_some([0; N])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &[u8; N], _: &Merging<'de, '_, A>) -> [u8; N] {
        *value
    }
}

/// Bytes that do not fit an array.
pub(crate) struct WrongLength {
    pub(crate) expected: usize,
    pub(crate) found: usize,
}

impl core::fmt::Display for WrongLength {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "expected {} bytes, found {}", self.expected, self.found)
    }
}
