//! The fields of a `#[repr(packed)]` struct. They cannot be borrowed, so each is adapted to a copy of itself.

use super::adapter::Adapter;
use super::kind::IsBare;
use super::{AsValue, Empty};
use crate::raw::unaligned::Unaligned;
use core::{convert::Infallible, marker::PhantomData};

/// Copies a value of encoding `E` out of a packed struct, and back.
pub struct Aligning<E>(PhantomData<E>);

impl<E, T: Copy + AsValue<E, Codec: Empty<T, Kind: IsBare>>> Adapter<Unaligned<T>> for Aligning<E> {
    type Proto = T;
    type Error = Infallible;
    const ACCEPTS_ZERO: bool = true;

    #[inline]
    fn empty() -> Unaligned<T> {
        Unaligned(T::Codec::empty())
    }

    #[inline]
    fn to_proto(value: &Unaligned<T>) -> T {
        value.0
    }

    #[inline]
    fn from_proto(proto: T) -> Result<Unaligned<T>, Infallible> {
        Ok(Unaligned(proto))
    }
}
