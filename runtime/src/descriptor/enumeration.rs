//! The handles of enums and their values.

use core::ops::RangeInclusive;

use super::def::{EnumDef, EnumValueDef};
use super::index::{find_name, find_number};

declaration! {
    /// An enum type, derived or loaded.
    EnumDescriptor(EnumDef.values)
}

impl<'p> EnumDescriptor<'p> {
    fn lend(self, def: &'p EnumValueDef) -> EnumValueDescriptor<'p> {
        EnumValueDescriptor { owner: self, def }
    }

    /// The values in declaration order, aliases included.
    pub fn values(self) -> impl ExactSizeIterator<Item = EnumValueDescriptor<'p>> + Clone {
        self.def.values.iter().map(move |def| self.lend(def))
    }

    /// The first value with this number.
    #[inline]
    pub fn value_by_number(self, number: i32) -> Option<EnumValueDescriptor<'p>> {
        // Most enums count from 0 without gaps.
        let guess = self.def.values.get(number as usize).filter(|value| value.number == number && !value.alias);
        guess
            .or_else(|| find_number(&self.def.values, number, |value| value.by_number, |value| value.number))
            .map(|def| self.lend(def))
    }

    /// The value or alias with this name.
    #[inline]
    pub fn value_by_name(self, name: &str) -> Option<EnumValueDescriptor<'p>> {
        find_name(&self.def.values, name, |value| value.by_name, |value| &value.name).map(|def| self.lend(def))
    }

    /// The number that an unset field reads as: 0 if the enum is open, and that of its first value if it is closed.
    pub fn default_number(self) -> i32 {
        self.def.values.first().filter(|_| self.def.closed).map_or(0, |value| value.number)
    }

    /// Whether an unlisted number is an unknown field, as in proto2, and not a value.
    #[inline]
    pub fn is_closed(self) -> bool {
        self.def.closed
    }

    /// Whether a field of this type can hold `number`: any if the enum is open, and a listed one if it is closed.
    #[inline]
    pub fn accepts(self, number: i32) -> bool {
        !self.is_closed() || self.value_by_number(number).is_some()
    }

    /// Whether this is `google.protobuf.NullValue`, which JSON writes as `null`.
    #[inline]
    pub fn is_null_value(self) -> bool {
        self.def.null_value
    }

    /// The numbers that no value may have.
    pub fn reserved_ranges(self) -> &'p [RangeInclusive<i32>] {
        &self.def.reserved_ranges
    }

    /// The names that no value may have.
    pub fn reserved_names(self) -> impl Iterator<Item = &'p str> + Clone {
        self.def.reserved_names.iter()
    }
}

member! {
    /// A named number of an enum.
    EnumValueDescriptor(EnumValueDef) in EnumDescriptor.values
}

impl<'p> EnumValueDescriptor<'p> {
    /// The enum that has this value.
    pub fn containing_enum(self) -> EnumDescriptor<'p> {
        self.owner
    }

    /// Its number.
    #[inline]
    pub fn number(self) -> i32 {
        self.def.number
    }

    /// Whether an earlier value has the same number.
    pub fn is_alias(self) -> bool {
        self.def.alias
    }

    /// Whether it is marked as deprecated.
    pub fn is_deprecated(self) -> bool {
        self.def.deprecated
    }
}
