//! The wrappers of `google/protobuf/wrappers.proto`, as the values that they hold.

use crate::{Adapter, well_known};
use alloc::{string::String, vec::Vec};
use core::convert::Infallible;

/// Makes a number, a `bool`, a `String` or a `Vec<u8>` the message that wraps it, such as `google.protobuf.Int32Value`.
///
/// ```
/// use tagwire::{Message, prost::Wrapper};
///
/// #[derive(Message)]
/// struct Page { #[field(1, with = Wrapper)] size: Option<i32> }
///
/// assert_eq!(Page { size: Some(7) }.encode_to_vec(), [0x0a, 2, 0x08, 7]);
/// ```
#[derive(Debug)]
pub enum Wrapper {}

macro_rules! wrappers {
    ($($type:ty => $message:ident),*) => {$(
        impl Adapter<$type> for Wrapper {
            type Proto = well_known::$message;
            type Error = Infallible;
            const ACCEPTS_ZERO: bool = true;

            #[inline]
            fn empty() -> $type {
                Default::default()
            }

            #[inline]
            fn to_proto(value: &$type) -> Self::Proto {
                well_known::$message { value: Self::duplicate(value), unknown: Default::default() }
            }

            #[inline]
            fn try_to_proto(value: &$type) -> Result<Self::Proto, Infallible> {
                Ok(Self::to_proto(value))
            }

            #[inline]
            fn from_proto(proto: Self::Proto) -> Result<$type, Infallible> {
                Ok(proto.value)
            }

            #[inline]
            fn duplicate(value: &$type) -> $type {
                Clone::clone(value)
            }
        }
    )*};
}

wrappers! {
    f64 => DoubleValue, f32 => FloatValue, i64 => Int64Value, u64 => UInt64Value, i32 => Int32Value, u32 => UInt32Value,
    bool => BoolValue, String => StringValue, Vec<u8> => BytesValue
}
