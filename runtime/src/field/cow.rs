//! `Cow` of a string or bytes. It borrows from the input, unless the derive saw that its lifetime is `'static`.

use super::AsValue;
use super::buffer::{Buffer, Buffers, Content};
use super::encoding::{As, Plain, StaticCow};
use super::kind::{Single, ValueKind};
use super::newtype::{Newtypes, Unwrap};
use crate::raw::tagged::Tagged;
use alloc::borrow::Cow;
use bytes::Bytes;
use core::ops::Deref;

/// Sees a `Cow` as one that copies its input.
pub enum Copied {}

impl<'a, C: Content + ?Sized> Unwrap<Cow<'a, C>> for Copied {
    type Inner = Tagged<Cow<'a, C>, Self>;
    type Kind<K: ValueKind> = Single;

    #[inline]
    fn wrap(inner: Self::Inner) -> Cow<'a, C> {
        inner.0
    }

    #[inline]
    fn inner<'s>(outer: &'s Cow<'a, C>) -> &'s Self::Inner {
        Tagged::from_ref(outer)
    }

    #[inline]
    fn inner_mut<'s>(outer: &'s mut Cow<'a, C>) -> &'s mut Self::Inner {
        Tagged::from_mut(outer)
    }
}

impl<C: Content + ?Sized> Deref for Tagged<Cow<'_, C>, Copied> {
    type Target = C;

    #[inline]
    fn deref(&self) -> &C {
        &self.0
    }
}

impl<C: Content + ?Sized> Clone for Tagged<Cow<'_, C>, Copied> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<C: Content + ?Sized> Default for Tagged<Cow<'_, C>, Copied> {
    #[inline]
    fn default() -> Self {
        Self::new(Cow::Borrowed(C::EMPTY))
    }
}

impl<'de, C: Content + ?Sized> Buffer<'de> for Tagged<Cow<'_, C>, Copied> {
    #[inline]
    fn from_input(content: &'de C, _: Option<&Bytes>) -> Self {
        Self::new(Cow::Owned(content.to_owned()))
    }
}

macro_rules! cows {
    ($($content:ty),*) => {$(
        impl AsValue<As<Plain>> for Cow<'_, $content> {
            type Codec = Buffers;
        }

        impl AsValue<As<StaticCow>> for Cow<'_, $content> {
            type Codec = Newtypes<Buffers, Copied>;
        }
    )*};
}

cows!(str, [u8]);
