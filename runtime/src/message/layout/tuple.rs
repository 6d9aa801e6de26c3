//! Tuples and ranges: a message with a field for each element, numbered from 1. Each element has the shape that it
//! would have in a struct. The entry of a map is laid out here too, for where reflection sees the map as a list.

use super::{DecodeLayout, LaidOut, Layout};
use crate::field::AsValue;
use crate::field::adapter::{Adapted, Adapter, Placeholder};
use crate::field::encoding::{As, Nests};
use crate::field::kind::WholeField;
use crate::field::singular::Optional;
use crate::field::{Empty, EncodeField};
use crate::message::described::{FieldList, FieldListMut, ListedField, ListedFieldMut, ListedValue, ListedValueMut};
use crate::message::fields::{Block, BlockMut};
use crate::message::outline::{Outline, Undeclared};
use crate::raw::tagged::Tagged;
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

/// The layout of a tuple or a range whose elements have the codecs `C`, as values.
pub struct Elements<C>(PhantomData<C>);

/// Implements the layouts for a type with these elements: member, number, name, JSON name, type and codec.
macro_rules! layout {
    (
        [$($type:ident $codec:ident),*] $self:ty, $name:literal, $count:literal, $names:expr, |$($empty:ident),*| $make:expr,
        $(($member:tt $number:literal $field:literal $json_name:literal $of:ident $with:ident))*
    ) => {
        impl<$($type, $codec: ListedValue<$type> + WholeField<$type, Field: ListedField<$type>>),*> Layout<Elements<($($codec,)*)>> for $self {
            const OUTLINE: &Outline = &Outline::counting($count, $names, Undeclared::Skip);
            #[cfg(feature = "reflect")]
            const SPEC: crate::message::described::MessageSpec =
                super::spec!(Elements<($($codec,)*)>, $name, &[$(Some($codec::KIND)),*], [$($number $field $json_name),*]);

            #[cfg_attr(not(debug_assertions), inline(always))]
            #[allow(non_snake_case)]
            fn empty() -> Self {
                let ($($empty,)*) = ($(<$with::Field as EncodeField<$of>>::empty(),)*);
                $make
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn field_list(&self) -> impl FieldList<'_> {
                Block(($((&self.$member, $number, PhantomData::<$with::Field>),)*))
            }
        }

        impl<'de, $($type, $codec: ListedValue<$type> + WholeField<$type, Field: ListedFieldMut<'de, $type>>),*>
            DecodeLayout<'de, Elements<($($codec,)*)>> for $self
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn field_list_mut<'a>(&'a mut self) -> impl FieldListMut<'de, &'a Tagged<Self, Elements<($($codec,)*)>>> {
                let of_other = |other: &'a Tagged<Self, Elements<($($codec,)*)>>| ($(&other.0.$member,)*);
                BlockMut(($((&mut self.$member, $number, PhantomData::<$with::Field>),)*), of_other)
            }
        }
    };
}

/// Makes the tuples of each length values.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] ($member:tt $number:literal $($next:tt)*) $($rest:tt)*) => {
        tuples!(@one $number, $($done)* ($member $number $($next)*));
        tuples!([$($done)* ($member $number $($next)*)] $($rest)*);
    };
    (@one $count:literal, $(($member:tt $number:literal $field:literal $json_name:literal $type:ident $codec:ident))*) => {
        layout!(
            [$($type $codec),*] ($($type,)*), "Tuple", $count, concat!("Tuple ", $($field, " "),*), |$($type),*| ($($type,)*),
            $(($member $number $field $json_name $type $codec))*
        );

        impl<E, $($type),*> AsValue<As<E>> for ($($type,)*)
        where
            $($type: AsValue<As<E>, Codec: ListedValue<$type> + WholeField<$type, Field: ListedField<$type>>>),*
        {
            type Codec = LaidOut<Elements<($($type::Codec,)*)>>;
        }
    };
}

tuples!([]
    (0 1 "field_1" "field1" T0 C0) (1 2 "field_2" "field2" T1 C1)
    (2 3 "field_3" "field3" T2 C2) (3 4 "field_4" "field4" T3 C3)
    (4 5 "field_5" "field5" T4 C4) (5 6 "field_6" "field6" T5 C5)
    (6 7 "field_7" "field7" T6 C6) (7 8 "field_8" "field8" T7 C7)
    (8 9 "field_9" "field9" T8 C8) (9 10 "field_10" "field10" T9 C9)
    (10 11 "field_11" "field11" T10 C10) (11 12 "field_12" "field12" T11 C11)
);

layout!(
    [T C] Range<T>, "Range", 2, "Range start end ", |start, end| start..end,
    (start 1 "start" "start" T C) (end 2 "end" "end" T C)
);

impl<E: Nests, T> AsValue<E> for Range<T>
where
    T: AsValue<E::Inner, Codec: ListedValue<T> + WholeField<T, Field: ListedField<T>>>,
{
    type Codec = LaidOut<Elements<(T::Codec,)>>;
}

/// The adapter of `RangeInclusive`, which cannot lend its ends mutably. It has the fields of a `Range`.
pub enum Inclusive {}

impl<E, T: Clone> AsValue<As<E>> for RangeInclusive<T>
where
    Range<T>: AsValue<As<E>>,
{
    type Codec =
        Adapted<Inclusive, <Range<T> as AsValue<As<E>>>::Codec, FromRange<<Range<T> as AsValue<As<E>>>::Codec>>;
}

/// Makes the placeholder of a `RangeInclusive` from that of a `Range` with codec `C`.
pub struct FromRange<C>(PhantomData<C>);

impl<T, C: Empty<Range<T>>> Placeholder<Inclusive, RangeInclusive<T>> for FromRange<C> {
    fn make() -> RangeInclusive<T> {
        let Range { start, end } = C::empty();
        start..=end
    }
}

impl<T: Clone> Adapter<RangeInclusive<T>> for Inclusive {
    type Proto = Range<T>;
    type Error = core::convert::Infallible;
    const ACCEPTS_ZERO: bool = true;

    fn empty() -> RangeInclusive<T> {
        unreachable!("the placeholder comes from a `Range`")
    }

    #[inline]
    fn to_proto(range: &RangeInclusive<T>) -> Range<T> {
        range.start().clone()..range.end().clone()
    }

    #[inline]
    fn from_proto(Range { start, end }: Range<T>) -> Result<RangeInclusive<T>, Self::Error> {
        Ok(start..=end)
    }
}

/// The layout of a map's entry whose key and value have the codecs `KC` and `VC`.
pub struct Entry<KC, VC>(PhantomData<(KC, VC)>);

impl<K, V, KC: ListedValue<K>, VC: ListedValue<V>> Layout<Entry<KC, VC>> for (Option<K>, Option<V>) {
    const OUTLINE: &Outline = &Outline::counting(2, "Entry key value ", Undeclared::Skip);
    #[cfg(feature = "reflect")]
    const SPEC: crate::message::described::MessageSpec =
        super::spec!(Entry<KC, VC>, "Entry", &[Some(KC::KIND), Some(VC::KIND)], [1 "key" "key", 2 "value" "value"]);

    #[inline]
    fn empty() -> Self {
        (None, None)
    }

    #[inline]
    fn field_list(&self) -> impl FieldList<'_> {
        Block(((&self.0, 1, PhantomData::<Optional<KC, false>>), (&self.1, 2, PhantomData::<Optional<VC, false>>)))
    }
}

impl<'de, K, V, KC: ListedValueMut<'de, K>, VC: ListedValueMut<'de, V>> DecodeLayout<'de, Entry<KC, VC>>
    for (Option<K>, Option<V>)
{
    #[inline]
    fn field_list_mut<'a>(&'a mut self) -> impl FieldListMut<'de, &'a Tagged<Self, Entry<KC, VC>>> {
        let key = (&mut self.0, 1, PhantomData::<Optional<KC, false>>);
        let value = (&mut self.1, 2, PhantomData::<Optional<VC, false>>);
        BlockMut((key, value), |other: &'a Tagged<Self, Entry<KC, VC>>| (&other.0.0, &other.0.1))
    }
}
