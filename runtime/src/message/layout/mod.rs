//! The messages that tagwire makes up, for Rust types that are not structs: tuples, `Result`, a variant with fields,
//! and the wrapper of a shape inside another.
//!
//! Such a type has a [`Layout`]. Tagged with it, the type is a [`Message`] like any other, so nothing is written twice.

mod result;
mod tuple;
mod wrapper;

#[cfg(feature = "reflect")]
pub(crate) use {result::Either, tuple::Entry};

use super::api::{Decode, Message};
use super::codec::Messages;
use super::described::{FieldList, FieldListMut};
use super::outline::Outline;
use super::store::Keep;
use crate::field::encoding::Plain;
use crate::field::kind::{Single, ValueKind};
use crate::field::newtype::{Newtypes, Unwrap};
use crate::field::{Memory, Merging};
use crate::raw::tagged::Tagged;
use core::marker::PhantomData;

/// How a type is laid out as a message, in the way that `L` names. Its items are those of [`Message`].
#[allow(missing_docs)]
pub trait Layout<L>: Sized {
    const OUTLINE: &Outline;
    #[cfg(feature = "reflect")]
    const SPEC: super::described::MessageSpec;

    fn empty() -> Self;

    fn field_list(&self) -> impl FieldList<'_>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unknown_bytes(&self) -> &[u8] {
        &[]
    }
}

/// The items of [`Decode`] for a [`Layout`].
#[allow(missing_docs)]
pub trait DecodeLayout<'de, L: 'static>: Layout<L> {
    fn field_list_mut(&mut self) -> impl FieldListMut<'de, &Tagged<Self, L>>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unknown_store<A: Memory>(&mut self) -> Option<&mut dyn Keep<'de, A>> {
        None
    }

    #[inline]
    fn merge_from_unknown<A: Memory>(&mut self, _other: &Self, _how: &Merging<'de, '_, A>) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reset_skipped(&mut self) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_skipped(&mut self, _other: &Self) {}
}

impl<T: Layout<L>, L: 'static> Message for Tagged<T, L> {
    const OUTLINE: &Outline = T::OUTLINE;
    #[cfg(feature = "reflect")]
    const SPEC: super::described::MessageSpec = T::SPEC;
    type Instances = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> Self {
        Self::new(T::empty())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_list(&self) -> impl FieldList<'_> {
        self.0.field_list()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unknown_bytes(&self) -> &[u8] {
        self.0.unknown_bytes()
    }
}

impl<'de, T: DecodeLayout<'de, L>, L: 'static> Decode<'de> for Tagged<T, L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_list_mut(&mut self) -> impl FieldListMut<'de, &Self> {
        self.0.field_list_mut()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unknown_store<A: Memory>(&mut self) -> Option<&mut dyn Keep<'de, A>> {
        self.0.unknown_store()
    }

    #[inline]
    fn merge_from_unknown<A: Memory>(&mut self, other: &Self, how: &Merging<'de, '_, A>) {
        self.0.merge_from_unknown(&other.0, how);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reset_skipped(&mut self) {
        self.0.reset_skipped();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_skipped(&mut self, other: &Self) {
        self.0.copy_skipped(&other.0);
    }
}

/// Sees a type as the message that it is with the layout `L`. `K` is its [`ValueKind`].
pub struct Tagging<L, K>(PhantomData<(L, K)>);

impl<T, L: 'static, K: ValueKind + 'static> Unwrap<T> for Tagging<L, K> {
    type Inner = Tagged<T, L>;
    type Kind<Inner: ValueKind> = K;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wrap(inner: Tagged<T, L>) -> T {
        inner.0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inner(outer: &T) -> &Tagged<T, L> {
        Tagged::from_ref(outer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inner_mut(outer: &mut T) -> &mut Tagged<T, L> {
        Tagged::from_mut(outer)
    }
}

/// The codec of a type with the layout `L`.
pub(crate) type LaidOut<L, K = Single, F = Plain> = Newtypes<Messages<F>, Tagging<L, K>>;

/// The layout of an enum's variant with fields, whose number is `N`. The enum is seen so only while it is that variant.
pub enum Variant<const N: u32> {}

/// The codec of that variant, as an argument for inference.
#[inline]
pub const fn variant_codec<const N: u32, F>() -> PhantomData<LaidOut<Variant<N>, Single, F>> {
    PhantomData
}

/// Panics, where an enum is not the variant that it is seen as.
#[cold]
pub fn other_variant() -> ! {
    unreachable!("an enum is seen as a variant only while it is that variant")
}

/// The `SPEC` of a layout with this name and these type arguments and fields.
#[cfg(feature = "reflect")]
macro_rules! spec {
    ($layout:ty, $name:literal, $arguments:expr, [$($number:literal $field:literal $json_name:literal),*]) => {{
        use $crate::message::described::parts::*;
        let header = HeaderSpec::of::<Tagged<Self, $layout>>($name, "", "", false);
        let header = HeaderSpec { arguments: const { $arguments }, ..header };
        let fields = const {
            let specs = [$(FieldSpec::new($number, $field, $json_name, $number - 1)),*];
            &field_defs::<Tagged<Self, $layout>, { [$($number),*].len() }>(specs)
        };
        MessageSpec { unit: true, ..MessageSpec::new(header, fields) }
    }};
}

#[cfg(feature = "reflect")]
use spec;
