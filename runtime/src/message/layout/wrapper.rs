//! An `Option`, a list or a map where protobuf allows only one value: a message whose field 1, `value`, has that shape.
//!
//! Each collection is listed here once, and gets from that line both its impl as a field and this one.

use super::{DecodeLayout, LaidOut, Layout};
use crate::field::array::Array;
use crate::field::collection::{Collected, Collection};
use crate::field::encoding::{Encoding, Nests, Unpacked};
use crate::field::kind::{Nested, NotByte};
use crate::field::list::Repeated;
use crate::field::map::{Map, MapField};
use crate::field::map_ref::MapRef;
use crate::field::singular::Optional;
use crate::field::{AsField, AsValue, Compound, Empty, EncodeValue, Heap, InArena};
use crate::message::described::{FieldList, FieldListMut, ListedField, ListedFieldMut, ListedValue};
use crate::message::fields::{Block, BlockMut};
use crate::message::outline::{Outline, Undeclared};
use crate::raw::tagged::Tagged;
use alloc::collections::{BTreeMap, BTreeSet, LinkedList, VecDeque};
use alloc::{borrow::Cow, boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use core::marker::PhantomData;

/// The layout of a shape whose codec as a field is `F`.
pub struct Wrapper<F>(PhantomData<F>);

impl<T, F: ListedField<T> + 'static> Layout<Wrapper<F>> for T {
    const OUTLINE: &Outline = &Outline::counting(1, "Wrapper value ", Undeclared::Skip);
    #[cfg(feature = "reflect")]
    const SPEC: crate::message::described::MessageSpec = {
        use crate::message::described::parts::{KindDef, Shape};
        let mut spec = super::spec!(Wrapper<F>, "Optional", &[Some(F::TYPE.0)], [1 "value" "value"]);
        match F::TYPE.1 {
            Shape::Repeated { .. } => spec.header.full_name = "List",
            Shape::Map { .. } => {
                spec.header.full_name = "Map";
                spec.header.arguments = const {
                    &[
                        if let Shape::Map { key } = F::TYPE.1 { Some(KindDef::Scalar(key)) } else { None },
                        Some(F::TYPE.0),
                    ]
                };
            }
            _ => {}
        }
        spec
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        F::empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_list(&self) -> impl FieldList<'_> {
        Block(((self, 1, PhantomData::<F>),))
    }
}

impl<'de, T, F: ListedFieldMut<'de, T> + 'static> DecodeLayout<'de, Wrapper<F>> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_list_mut<'a>(&'a mut self) -> impl FieldListMut<'de, &'a Tagged<T, Wrapper<F>>> {
        BlockMut(((self, 1, PhantomData::<F>),), |other: &'a Tagged<T, Wrapper<F>>| (&other.0,))
    }
}

/// The codec of such a shape as a value.
type Wrapped<F> = LaidOut<Wrapper<F>, Nested<F>>;

impl<E: Nests, T: AsValue<E::Inner, Codec: ListedValue<T>>> AsValue<E> for Option<T> {
    type Codec = Wrapped<Optional<T::Codec, false>>;
}

impl<E: Nests, T: AsValue<E::Inner, Codec: ListedValue<T, Kind: NotByte>>> AsValue<E> for Vec<T> {
    type Codec = Wrapped<Repeated<T::Codec, true>>;
}

impl<E: Nests, T: AsValue<E::Inner, Codec: ListedValue<T, Kind: NotByte>>> AsValue<E> for &[T] {
    type Codec = Wrapped<Repeated<T::Codec, true>>;
}

impl<E: Nests, T: AsValue<E::Inner, Codec: Empty<T> + ListedValue<T, Kind: NotByte>>, const N: usize> AsValue<E>
    for [T; N]
{
    type Codec = Wrapped<Array<T::Codec, true>>;
}

/// Makes each type, which is a [`Collection`] of `T`, a field and a value. `$kind` is a bound on the kind of `T`.
macro_rules! collections {
    ($($(#[$cfg:meta])* [$($generics:tt)*] $type:ty $(where $kind:ident)?;)*) => {$(
        $(#[$cfg])*
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, E> AsField<E, Compound<Collected<(), true>>> for $type
        where
            Self: Collection<Item = T>,
            T: AsValue<E, Codec: EncodeValue<T $(, Kind: $kind)?>>,
        {
            type Codec = Collected<T::Codec, true>;
        }

        $(#[$cfg])*
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, E> AsField<Unpacked<E>, Compound<Collected<(), false>>> for $type
        where
            Self: Collection<Item = T>,
            T: AsValue<E, Codec: EncodeValue<T $(, Kind: $kind)?>>,
        {
            type Codec = Collected<T::Codec, false>;
        }

        $(#[$cfg])*
        impl<$($generics)*, E: Nests> AsValue<E> for $type
        where
            Self: Collection<Item = T>,
            T: AsValue<E::Inner, Codec: ListedValue<T $(, Kind: $kind)?>>,
        {
            type Codec = Wrapped<Collected<T::Codec, true>>;
        }
    )*};
}

collections! {
    [T] VecDeque<T>;
    [T] LinkedList<T>;
    [T] BTreeSet<T>;
    [T] Box<[T]> where NotByte;
    [T] Arc<[T]> where NotByte;
    [T] Rc<[T]> where NotByte;
    ['a, T: Clone] Cow<'a, [T]> where NotByte;
    #[cfg(feature = "std")]
    [T, S] std::collections::HashSet<T, S>;
    #[cfg(feature = "indexmap")]
    [T, S] indexmap::IndexSet<T, S>;
    #[cfg(feature = "smallvec")]
    [T, const N: usize] smallvec::SmallVec<[T; N]>;
}

/// Makes each type, which is a [`Map`] in this memory, a value.
macro_rules! maps {
    ($($(#[$cfg:meta])* [$($generics:tt)*] $type:ty, $memory:ty;)*) => {$(
        $(#[$cfg])*
        impl<$($generics)*, E: Nests + Encoding> AsValue<E> for $type
        where
            Self: Map<Key = K, Value = V>,
            K: AsValue<E::Key, Codec: ListedValue<K>>,
            V: AsValue<E::Inner, Codec: ListedValue<V>>,
        {
            type Codec = Wrapped<MapField<K::Codec, V::Codec, $memory>>;
        }
    )*};
}

maps! {
    [K, V] BTreeMap<K, V>, Heap;
    ['a, K, V] MapRef<'a, K, V>, InArena;
    #[cfg(feature = "std")]
    [K, V, S] std::collections::HashMap<K, V, S>, Heap;
    #[cfg(feature = "indexmap")]
    [K, V, S] indexmap::IndexMap<K, V, S>, Heap;
}
