//! Which of the codecs of derived fields serves each scalar type, so that the kinds of message cannot disagree.

/// Matches `$type`, whose enum `$names` has a variant for each type of number, and has the `$others` as arms too. The arm
/// of a number is `$apply!(variant, type, codec)`, where `variant` is in `Stored`, in `List` and in `Cell`.
macro_rules! match_numbers {
    ($names:ident, $type:expr, $apply:ident, { $($others:tt)* }) => {{
        use $crate::field::encoding::{Plain, Sint};
        use $crate::field::scalar::{Fixeds, Varints};
        match $type {
            $names::Bool => $apply!(Bool, bool, Varints<Plain>),
            $names::Int32 => $apply!(I32, i32, Varints<Plain>),
            $names::Int64 => $apply!(I64, i64, Varints<Plain>),
            $names::Uint32 => $apply!(U32, u32, Varints<Plain>),
            $names::Uint64 => $apply!(U64, u64, Varints<Plain>),
            $names::Sint32 => $apply!(I32, i32, Varints<Sint>),
            $names::Sint64 => $apply!(I64, i64, Varints<Sint>),
            $names::Fixed32 => $apply!(U32, u32, Fixeds<4>),
            $names::Fixed64 => $apply!(U64, u64, Fixeds<8>),
            $names::Sfixed32 => $apply!(I32, i32, Fixeds<4>),
            $names::Sfixed64 => $apply!(I64, i64, Fixeds<8>),
            $names::Float => $apply!(F32, f32, Fixeds<4>),
            $names::Double => $apply!(F64, f64, Fixeds<8>),
            $($others)*
        }
    }};
}

pub(super) use match_numbers;

/// The same for every [`Scalar`](crate::reflect::Scalar). `$scalar` is the type of the values or the keys of `$field`,
/// which tells whether a string must be UTF-8.
macro_rules! with_codec {
    ($scalar:expr, $field:expr, $apply:ident) => {{
        use $crate::field::buffer::Buffers;
        use $crate::reflect::Scalar;
        $crate::reflect::dynamic::codec::match_numbers!(Scalar, $scalar, $apply, {
            Scalar::String if !$field.checks_utf8() => $apply!(Unchecked, alloc::vec::Vec<u8>, Buffers),
            Scalar::String => $apply!(String, alloc::string::String, Buffers),
            Scalar::Bytes => $apply!(Bytes, alloc::vec::Vec<u8>, Buffers),
        })
    }};
}

pub(super) use with_codec;
