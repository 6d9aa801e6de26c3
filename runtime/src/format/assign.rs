//! Sets a field to a value that a parser has worked out, such as a `Timestamp`'s seconds, within the limit on memory.

use alloc::borrow::Cow;

use super::Guard;
use crate::Arena;
use crate::raw::budget::Budget;
use crate::reflect::assign::ValueSource;
use crate::reflect::{Edit, MapStep, ReflectError, ReflectMut, Source, Value};

impl Guard {
    /// Merges `value`, which the input at `offset` stands for, into the field of `target` at `index`.
    pub(crate) fn set_field<'de>(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        index: usize,
        value: &Value<'_>,
        arena: Option<&'de Arena>,
        offset: usize,
    ) -> Result<(), ReflectError> {
        target.apply_edit(
            index,
            Edit::Merge,
            &mut Charging { value: ValueSource::new(value, arena), guard: self, offset },
        )
    }
}

/// A source that charges a guard for what the field allocates.
struct Charging<'v, 'de> {
    value: ValueSource<'v, 'de>,
    guard: &'v mut Guard,
    offset: usize,
}

macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty)?) -> $output:ty;)*) => {$(
        fn $method(&mut self $(, $name: $type)?) -> Result<$output, ReflectError> {
            self.value.$method($($name)?)
        }
    )*};
}

impl<'de> Source<'de> for Charging<'_, 'de> {
    pass_on! {
        bool() -> bool;
        i32() -> i32;
        i64() -> i64;
        u32() -> u32;
        u64() -> u64;
        f32() -> f32;
        f64() -> f64;
        enum_number() -> i32;
        string() -> Cow<'_, str>;
        bytes() -> Cow<'_, [u8]>;
        message(target: &mut dyn ReflectMut<'de>) -> ();
        next_element() -> bool;
        next_in_map() -> MapStep;
    }

    fn charge(&mut self, size: usize) -> Result<(), ReflectError> {
        self.guard.charge(size, self.offset)
    }

    fn budget(&mut self) -> Option<&mut Budget> {
        Some(&mut self.guard.memory)
    }

    fn arena(&self) -> Option<&'de Arena> {
        self.value.arena()
    }
}
