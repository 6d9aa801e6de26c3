//! Values behind a `Box`, an `Arc`, an `Rc`, a `Cow` or a reference into the arena.

use super::encoding::As;
use super::key::Key;
use super::kind::ValueKind;
use super::{AsValue, Check, DecodeValue, Empty, EncodeValue, Heap, Memory, Merging, arena_of};
use crate::raw::arena::Arena;
use crate::raw::place::{Overwrite, Place};
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, Sink, Tag};
use alloc::{borrow::Cow, boxed::Box, rc::Rc, string::String, sync::Arc};
use core::{marker::PhantomData, ops::Deref};

/// The codec of pointers to values whose codec is `C`.
pub struct Pointers<C>(PhantomData<C>);

impl<E, T: AsValue<As<E>>> AsValue<As<E>> for Box<T> {
    type Codec = Pointers<T::Codec>;
}

impl<E, T: AsValue<As<E>>> AsValue<As<E>> for Arc<T> {
    type Codec = Pointers<T::Codec>;
}

impl<E, T: AsValue<As<E>>> AsValue<As<E>> for Rc<T> {
    type Codec = Pointers<T::Codec>;
}

impl<E, T: AsValue<As<E>> + Clone> AsValue<As<E>> for Cow<'_, T> {
    type Codec = Pointers<T::Codec>;
}

impl<E, T: AsValue<As<E>>> AsValue<As<E>> for &T {
    type Codec = Pointers<T::Codec>;
}

impl<P: Deref<Target: Sized>, C: EncodeValue<P::Target>> EncodeValue<P> for Pointers<C> {
    type Kind = <C::Kind as ValueKind>::InPointer;
    const WIRE: WireType = C::WIRE;
    const HAS_ZERO: bool = C::HAS_ZERO;
    const IS_CLOSED_ENUM: bool = C::IS_CLOSED_ENUM;
    const IS_MESSAGE: bool = C::IS_MESSAGE;
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;

    #[inline]
    fn owned_key(value: &P) -> Option<Key<String>> {
        C::owned_key(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &P) -> bool {
        C::is_zero(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a P, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        C::encode(value, tag, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(value: &P, check: &mut Check) -> bool {
        C::check(value, check)
    }
}

/// A pointer that owns its value.
pub trait Owner: Deref<Target: Sized> + Sized {
    /// The bytes that one allocates.
    const SIZE: usize;

    /// Another pointer to the same value, if there can be one.
    #[inline]
    fn share(&self) -> Option<Self> {
        None
    }

    /// Allocates, and only then makes the value.
    fn new_with(make: impl FnOnce() -> Self::Target) -> Self;

    /// The value, unless it is shared.
    fn unique(&mut self) -> Option<&mut Self::Target>;

    /// The value, first replaced by a `copy` if it is shared.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn own(&mut self, copy: impl FnOnce(&Self::Target) -> Self::Target) -> &mut Self::Target {
        if self.unique().is_none() {
            *self = Self::new_with(|| copy(self));
        }
        self.unique().expect("a new pointer is not shared")
    }
}

impl<T> Owner for Box<T> {
    const SIZE: usize = size_of::<T>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new_with(make: impl FnOnce() -> T) -> Self {
        Box::write(Box::new_uninit(), make())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unique(&mut self) -> Option<&mut T> {
        Some(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn own(&mut self, _: impl FnOnce(&T) -> T) -> &mut T {
        self
    }
}

macro_rules! counted {
    ($($pointer:ident),*) => {$(
        impl<T> Owner for $pointer<T> {
            const SIZE: usize = size_of::<(usize, usize, T)>();

            #[inline]
            fn share(&self) -> Option<Self> {
                Some(self.clone())
            }

            #[inline]
            fn new_with(make: impl FnOnce() -> T) -> Self {
                Self::new(make())
            }

            #[inline]
            fn unique(&mut self) -> Option<&mut T> {
                Self::get_mut(self)
            }
        }
    )*};
}

counted!(Arc, Rc);

impl<T: Clone> Owner for Cow<'_, T> {
    const SIZE: usize = 0;

    #[inline]
    fn new_with(make: impl FnOnce() -> T) -> Self {
        Self::Owned(make())
    }

    #[inline]
    fn unique(&mut self) -> Option<&mut T> {
        if let Self::Owned(value) = self { Some(value) } else { None }
    }
}

/// Allocates for a value on its way to a place of pointers.
pub(crate) struct Allocating<'p, P, Q>(pub(crate) &'p mut Q, pub(crate) PhantomData<P>);

impl<P: Owner, Q: Place<P>> Place<P::Target> for Allocating<'_, P, Q> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: P::Target) -> &mut P::Target {
        self.store_with(|| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> P::Target) -> &mut P::Target {
        self.0.store_with(|| P::new_with(make)).unique().expect("a new pointer is not shared")
    }
}

macro_rules! owners {
    ($([$($generics:tt)*] $pointer:ty),*) => {$(
        impl<$($generics)*, C: Empty<T>> Empty<$pointer> for Pointers<C> {
            const HAS_PLACEHOLDER: bool = C::HAS_PLACEHOLDER;
            const EMPTY_HEAP: usize = <$pointer>::SIZE + C::EMPTY_HEAP;

            #[inline]
            fn has_zero() -> bool {
                C::has_zero()
            }

            #[inline]
            fn empty() -> $pointer {
                Owner::new_with(C::empty)
            }
        }

        impl<'de, $($generics)*, C: DecodeValue<'de, T>> DecodeValue<'de, $pointer> for Pointers<C> {
            const REUSES: bool = C::REUSES;
            const ZERO_HEAP: usize = <$pointer>::SIZE + C::ZERO_HEAP;

            #[inline]
            fn decode<A: Memory>(
                place: &mut impl Place<$pointer>,
                number: u32,
                r: Reader<'de>,
                cx: &mut Context<'de, '_>,
            ) -> Option<Reader<'de>> {
                cx.charge(<$pointer>::SIZE, r)?;
                C::decode::<A>(&mut Allocating::<$pointer, _>(place, PhantomData), number, r, cx)
            }

            fn merge<A: Memory>(
                value: &mut $pointer,
                number: u32,
                r: Reader<'de>,
                cx: &mut Context<'de, '_>,
            ) -> Option<Reader<'de>> {
                C::merge::<A>(value.own(|shared| C::duplicate::<A>(shared, &Merging::replacing_in(cx))), number, r, cx)
            }

            #[inline]
            fn decode_in_place(
                value: &mut $pointer,
                number: u32,
                r: Reader<'de>,
                cx: &mut Context<'de, '_>,
            ) -> Option<Reader<'de>> {
                match value.unique() {
                    Some(value) => C::decode_in_place(value, number, r, cx),
                    None => Self::decode::<Heap>(&mut Overwrite(value), number, r, cx),
                }
            }

            fn zero(arena: Option<&'de Arena>) -> Option<$pointer> {
                C::zero(arena).map(|zero| Owner::new_with(|| zero))
            }

            fn duplicate<A: Memory>(value: &$pointer, how: &Merging<'de, '_, A>) -> $pointer {
                value.share().filter(|_| how.replaces).unwrap_or_else(|| Owner::new_with(|| C::duplicate::<A>(value, how)))
            }

            fn merge_from<A: Memory>(value: &mut $pointer, other: &$pointer, how: &Merging<'de, '_, A>) {
                C::merge_from::<A>(value.own(|shared| C::duplicate::<A>(shared, &Merging::replacing(how.arena))), other, how);
            }
        }
    )*};
}

owners!([T] Box<T>, [T] Arc<T>, [T] Rc<T>, ['a, T: Clone] Cow<'a, T>);

/// A codec whose empty value can be lent for any lifetime.
#[diagnostic::on_unimplemented(message = "`{T}` has no default instance, so a reference to it must be in an `Option`")]
pub trait SharedEmpty<T> {
    /// The empty value.
    fn shared<'a>() -> &'a T;
}

impl<'a, T, C: Empty<T> + SharedEmpty<T>> Empty<&'a T> for Pointers<C> {
    const HAS_PLACEHOLDER: bool = C::HAS_PLACEHOLDER;

    #[inline]
    fn has_zero() -> bool {
        C::has_zero()
    }

    #[inline]
    fn empty() -> &'a T {
        C::shared()
    }
}

/// The call's arena, once it is ready for `count` values that the record at `r` asks for.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn reserve<'de, A: Memory, T>(
    count: usize,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<&'de Arena> {
    let arena = arena_of::<A>(cx.arena);
    if arena.reserve::<T>(count, &mut cx.memory) { Some(arena) } else { cx.overspent(r) }
}

/// Puts a value in the arena, and remembers where.
struct InArena<'a, T>(&'a Arena, Option<&'a mut T>);

impl<T> Place<T> for InArena<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        self.store_with(|| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        self.1.insert(self.0.alloc_with(make))
    }
}

impl<'de: 'a, 'a, T, C: DecodeValue<'de, T>> DecodeValue<'de, &'a T> for Pointers<C> {
    const ZERO_HEAP: usize = size_of::<T>() + C::ZERO_HEAP;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<&'a T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut made = InArena(reserve::<A, T>(1, r, cx)?, None);
        let rest = C::decode::<A>(&mut made, number, r, cx)?;
        if let Some(value) = made.1 {
            place.store(value);
        }
        Some(rest)
    }

    /// Others may hold the old value, so this merges into a copy. The copy is shallow: its lists are shared.
    #[cold]
    fn merge<A: Memory>(
        value: &mut &'a T,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let copy = reserve::<A, T>(1, r, cx)?.alloc(C::duplicate::<A>(value, &Merging::replacing_in(cx)));
        cx.moved(*value, copy);
        let rest = C::merge::<A>(copy, number, r, cx);
        *value = copy;
        rest
    }

    #[inline]
    fn zero(arena: Option<&'de Arena>) -> Option<&'a T> {
        Some(arena?.alloc(C::zero(arena)?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &&'a T, _: &Merging<'de, '_, A>) -> &'a T {
        value
    }

    fn merge_from<A: Memory>(value: &mut &'a T, other: &&'a T, how: &Merging<'de, '_, A>) {
        let copy = arena_of::<A>(how.arena).alloc(C::duplicate::<A>(value, &Merging::replacing(how.arena)));
        C::merge_from::<A>(copy, other, how);
        *value = copy;
    }
}
