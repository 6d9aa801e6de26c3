//! Viewing and editing the integers that protobuf lacks.

use super::value::ToDefault;
use super::{EditValue, Edited, ViewValue, read_new};
use crate::descriptor::def::{Constraint, DefaultValue, KindDef, Scalar};
use crate::field::adapter::Adapter;
use crate::field::int128::{Int128s, sixteen};
use crate::field::kind::ValueKind;
use crate::field::narrow::{Narrow, Narrowed, Widened};
use crate::field::scalar::{Varint, Varints};
use crate::raw::place::Place;
use crate::reflect::{ReflectError, Source, Value};

impl<E: 'static, K: ValueKind + 'static, T: Narrow<Wide: Varint<E>>> ViewValue<T> for Narrowed<E, K>
where
    Varints<E>: ViewValue<T::Wide>,
{
    const KIND: KindDef = <Varints<E>>::KIND;
    const CONSTRAINT: Constraint = Constraint::All(
        const {
            &[
                Constraint::Range(T::RANGE.0, T::RANGE.1),
                if let Some((low, high)) = T::GAP { Constraint::Outside(low, high) } else { Constraint::NONE },
            ]
        },
    );

    #[inline]
    fn view(value: &T) -> Value<'_> {
        <Varints<E>>::into_view(value.widen())
    }

    fn key_from(value: &Value<'_>) -> Option<T> {
        T::narrow(<Varints<E>>::key_from(value)?)
    }
}

impl<'de, E: 'static, K: ValueKind + 'static, T: Narrow<Wide: Varint<E>>> EditValue<'de, T> for Narrowed<E, K>
where
    Varints<E>: EditValue<'de, T::Wide>,
{
    #[inline]
    fn read(place: &mut impl Place<T>, source: &mut dyn Source<'de>) -> Edited {
        let value = Widened::<true>::from_proto(read_new::<T::Wide, Varints<E>>(source)?);
        value.map(|value| _ = place.store(value)).map_err(ReflectError::invalid_value)
    }
}

macro_rules! defaults {
    ($($type:ty),*) => {$(
        impl ToDefault for $type {
            fn to_default(self) -> DefaultValue<'static> {
                self.widen().to_default()
            }
        }
    )*};
}

defaults!(u8, u16, usize, i8, i16, isize, char);

macro_rules! long_integers {
    ($($type:ty),*) => {$(
        impl ViewValue<$type> for Int128s {
            const KIND: KindDef = KindDef::Scalar(Scalar::Bytes);
            const CONSTRAINT: Constraint = Constraint::conversion::<Self, $type, str>();

            fn view(value: &$type) -> Value<'_> {
                value.to_be_bytes().to_vec().into()
            }
        }

        impl<'de> EditValue<'de, $type> for Int128s {
            fn read(place: &mut impl Place<$type>, source: &mut dyn Source<'de>) -> Edited {
                let bytes = sixteen(&source.bytes()?).map_err(ReflectError::invalid_value)?;
                place.store(<$type>::from_be_bytes(bytes));
                Ok(())
            }
        }
    )*};
}

long_integers!(u128, i128);
