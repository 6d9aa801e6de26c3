//! Which of the codecs of derived fields serves each scalar type, so that the two kinds of message cannot disagree.

use crate::reflect::{FieldDescriptor, Kind, Scalar};
use crate::wire::WireType;

/// Expands to `$apply!(variant, type, codec)` for the type that `$scalar` is. `variant` is in `Stored` and in `List`.
/// It is the type of the values or the keys of `$field`, which tells whether a string must be UTF-8.
macro_rules! with_codec {
    ($scalar:expr, $field:expr, $apply:ident) => {{
        use $crate::field::buffer::Buffers;
        use $crate::field::encoding::{Plain, Sint};
        use $crate::field::scalar::{Fixeds, Varints};
        use $crate::reflect::Scalar;
        match $scalar {
            Scalar::Bool => $apply!(Bool, bool, Varints<Plain>),
            Scalar::Int32 => $apply!(I32, i32, Varints<Plain>),
            Scalar::Int64 => $apply!(I64, i64, Varints<Plain>),
            Scalar::Uint32 => $apply!(U32, u32, Varints<Plain>),
            Scalar::Uint64 => $apply!(U64, u64, Varints<Plain>),
            Scalar::Sint32 => $apply!(I32, i32, Varints<Sint>),
            Scalar::Sint64 => $apply!(I64, i64, Varints<Sint>),
            Scalar::Fixed32 => $apply!(U32, u32, Fixeds<4>),
            Scalar::Fixed64 => $apply!(U64, u64, Fixeds<8>),
            Scalar::Sfixed32 => $apply!(I32, i32, Fixeds<4>),
            Scalar::Sfixed64 => $apply!(I64, i64, Fixeds<8>),
            Scalar::Float => $apply!(F32, f32, Fixeds<4>),
            Scalar::Double => $apply!(F64, f64, Fixeds<8>),
            Scalar::String if !$field.checks_utf8() => $apply!(Unchecked, alloc::vec::Vec<u8>, Buffers),
            Scalar::String => $apply!(String, alloc::string::String, Buffers),
            Scalar::Bytes => $apply!(Bytes, alloc::vec::Vec<u8>, Buffers),
        }
    }};
}

pub(super) use with_codec;

/// The wire type of one value of `scalar`, in `field`.
#[inline(always)]
pub(super) fn scalar_wire(field: FieldDescriptor<'_>, scalar: Scalar) -> WireType {
    macro_rules! wire {
        ($variant:ident, $type:ty, $codec:ty) => {
            <$codec as crate::field::EncodeValue<$type>>::WIRE
        };
    }
    with_codec!(scalar, field, wire)
}

/// The wire type of one value of `field`, whose kind is `kind`.
#[inline(always)]
pub(super) fn value_wire(field: FieldDescriptor<'_>, kind: Kind<'_>) -> WireType {
    match kind {
        Kind::Scalar(scalar) => scalar_wire(field, scalar),
        Kind::Enum(_) => WireType::Varint,
        Kind::Message(_) if field.is_group() => WireType::StartGroup,
        Kind::Message(_) => WireType::Len,
    }
}
