//! What a Rust type refuses of the values that its protobuf type can hold.
//!
//! Each codec states this as a constant, and the compatibility check reads it. Decoding does not: a codec makes its
//! own checks.

use crate::field::adapter::JsonForm;

/// A limit on the values of a field, beyond that of its protobuf type.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    /// All of these hold.
    All(&'static [Constraint]),
    /// An integer is between these bounds, which are inclusive.
    Range(i64, u64),
    /// A `Timestamp` or a `Duration` is converted to a time type, whose seconds are between these bounds.
    Seconds(i64, u64),
    /// An integer is not between these bounds, which are inclusive: zero for `NonZero`, or the surrogates for `char`.
    Outside(u32, u32),
    /// There are exactly this many bytes.
    ByteLength(usize),
    /// An enum's number is one that the enum lists.
    Listed,
    /// The value is converted to another Rust type.
    Conversion(Conversion),
    /// A list has exactly this many elements.
    ElementCount(usize),
    /// A list is read into a set, which keeps neither equal elements nor, perhaps, their order.
    Distinct,
    /// The field is not marked `required`, but its type has no value that could stand for its absence.
    Present,
    /// The field must be present unless this function says that it has a zero, which only an adapter's code can tell.
    PresentUnless(fn() -> bool),
    /// The field is a member of an enum that also has a variant with `skip`, which cannot be written.
    BesideSkipped,
    /// The message stays encoded until it is asked for. That refuses nothing, but its bytes may turn out to be faulty.
    Lazy,
    /// Bytes are not base64 in JSON, but have this form.
    Json(&'static JsonForm),
    /// This holds for the keys of a map, and not for its values.
    Keys(&'static Constraint),
}

impl Constraint {
    /// Any value will do.
    pub const NONE: Self = Self::All(&[]);

    /// Whether a value or a key is converted or lazy, or a variant skipped. Only then can the Rust type hold a value
    /// that cannot be written.
    pub(crate) const fn has_conversion(&self) -> bool {
        match *self {
            Self::Conversion(_) | Self::Seconds(..) | Self::BesideSkipped | Self::Lazy => true,
            Self::Keys(inner) => inner.has_conversion(),
            Self::All([first, rest @ ..]) => first.has_conversion() || Self::All(rest).has_conversion(),
            _ => false,
        }
    }

    /// Whether an adapter converts the value.
    pub(crate) const fn has_adapter(&self) -> bool {
        match *self {
            Self::Conversion(_) | Self::Seconds(..) => true,
            Self::All([first, rest @ ..]) => first.has_adapter() || Self::All(rest).has_adapter(),
            _ => false,
        }
    }

    /// Whether a list must have a certain number of elements.
    #[cfg(feature = "text")]
    pub(super) fn has_element_count(&self) -> bool {
        match *self {
            Self::ElementCount(_) => true,
            Self::All(all) => all.iter().any(Self::has_element_count),
            _ => false,
        }
    }

    /// The conversion that the adapter `A` makes to a `T`, and whose failures are an `E`.
    pub const fn conversion<A: ?Sized, T: ?Sized, E: ?Sized>() -> Self {
        use core::any::type_name;
        Self::Conversion(Conversion { adapter: type_name::<A>, target: type_name::<T>, error: type_name::<E> })
    }
}

/// The names of the Rust types that take part in a conversion.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub(super) adapter: fn() -> &'static str,
    pub(super) target: fn() -> &'static str,
    pub(super) error: fn() -> &'static str,
}
