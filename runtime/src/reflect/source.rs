//! Where a field that is being changed reads its new contents from.
//!
//! The field asks for the type that it has, so a parser needs no value tree and a scalar costs one call. The source
//! knows from the descriptor which field it is filling, and owns the limits on depth and memory.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{ReflectError, ReflectMut};
use crate::Arena;
use crate::raw::{budget::Budget, growth};

/// A typed stream of values for [`ReflectMut::apply_edit`]: a parser, or a value that is being set.
///
/// Every method fails if the input does not hold what is asked for, or is past a limit. `sint32` and `sfixed32` are
/// read as `i32`, `fixed32` as `u32`, and so on.
pub trait Source<'de> {
    /// Reads a `bool`.
    fn bool(&mut self) -> Result<bool, ReflectError>;
    /// Reads a signed 32-bit integer.
    fn i32(&mut self) -> Result<i32, ReflectError>;
    /// Reads a signed 64-bit integer.
    fn i64(&mut self) -> Result<i64, ReflectError>;
    /// Reads an unsigned 32-bit integer.
    fn u32(&mut self) -> Result<u32, ReflectError>;
    /// Reads an unsigned 64-bit integer.
    fn u64(&mut self) -> Result<u64, ReflectError>;
    /// Reads a `float`.
    fn f32(&mut self) -> Result<f32, ReflectError>;
    /// Reads a `double`.
    fn f64(&mut self) -> Result<f64, ReflectError>;
    /// Reads an enum's number. A field that cannot hold it fails.
    fn enum_number(&mut self) -> Result<i32, ReflectError>;
    /// Reads a string for a field that owns its text. It may be lent from a scratch buffer.
    fn string(&mut self) -> Result<Cow<'_, str>, ReflectError>;
    /// Reads bytes for a field that owns them. They may be lent from a scratch buffer.
    fn bytes(&mut self) -> Result<Cow<'_, [u8]>, ReflectError>;

    /// Reads a string for a field that does not ask for UTF-8. A source that can give other bytes does.
    fn unchecked_string(&mut self) -> Result<Cow<'_, [u8]>, ReflectError> {
        Ok(match self.string()? {
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        })
    }

    /// Reads a string for a field that can borrow it from the input.
    fn lasting_string(&mut self) -> Result<Cow<'de, str>, ReflectError> {
        Ok(Cow::Owned(self.string()?.into_owned()))
    }

    /// Reads bytes for a field that can borrow them from the input.
    fn lasting_bytes(&mut self) -> Result<Cow<'de, [u8]>, ReflectError> {
        Ok(Cow::Owned(self.bytes()?.into_owned()))
    }

    /// Reads a message, by editing the fields of `target`.
    fn message(&mut self, target: &mut dyn ReflectMut<'de>) -> Result<(), ReflectError>;

    /// Whether the list has another element, which is then read.
    fn next_element(&mut self) -> Result<bool, ReflectError>;

    /// Appends all the elements of a list of plain scalars, in place of two calls for each.
    fn scalars(&mut self, list: ScalarsMut<'_>) -> Result<(), ReflectError> {
        list.extend_from(self)
    }

    /// What the map is to do next.
    fn next_in_map(&mut self) -> Result<MapStep, ReflectError>;

    /// Says that a [`MapStep::Insert`] replaced an entry, for formats in which that is an error. It comes right after
    /// that step, or after [`MapStep::End`].
    fn repeated_key(&mut self) -> Result<(), ReflectError> {
        Ok(())
    }

    /// Accounts for `size` bytes that a list, a map or a box is about to allocate.
    fn charge(&mut self, size: usize) -> Result<(), ReflectError> {
        let _ = size;
        Ok(())
    }

    /// What [`charge`](Self::charge) draws on, if there is a limit.
    #[doc(hidden)]
    fn budget(&mut self) -> Option<&mut Budget> {
        None
    }

    /// Accounts for converting an adapted value of `size` bytes again, to merge another piece into it.
    #[doc(hidden)]
    fn convert_again(&mut self, size: usize) -> Result<(), ReflectError> {
        self.charge(size)
    }

    /// Fails unless the stack has room for a level that builds large messages, of `size` bytes.
    #[doc(hidden)]
    fn require_stack(&mut self, size: usize) -> Result<(), ReflectError> {
        let _ = size;
        Ok(())
    }

    /// What to add to the error for an array that was given too few elements.
    #[doc(hidden)]
    fn short_array_hint(&self) -> &'static str {
        ""
    }

    /// Where a borrowed message puts what it cannot borrow from the input.
    fn arena(&self) -> Option<&'de Arena> {
        None
    }
}

/// One step in filling a map, which holds a pending entry that starts with an empty key and value.
///
/// The source leads because the text format can give the value first, or leave either part out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapStep {
    /// Read the pending entry's key, replacing any read before.
    Key,
    /// Read the pending entry's value.
    Value,
    /// Insert the pending entry, replacing one with the same key, and start another.
    Insert,
    /// Drop the pending entry and stop.
    End,
}

/// A list of plain scalars to append to, for [`Source::scalars`].
#[derive(Debug)]
pub enum ScalarsMut<'a> {
    /// `bool`.
    Bool(&'a mut Vec<bool>),
    /// `int32`, `sint32` or `sfixed32`.
    I32(&'a mut Vec<i32>),
    /// `int64`, `sint64` or `sfixed64`.
    I64(&'a mut Vec<i64>),
    /// `uint32` or `fixed32`.
    U32(&'a mut Vec<u32>),
    /// `uint64` or `fixed64`.
    U64(&'a mut Vec<u64>),
    /// `float`.
    F32(&'a mut Vec<f32>),
    /// `double`.
    F64(&'a mut Vec<f64>),
}

impl ScalarsMut<'_> {
    /// Appends the elements of `source` one at a time, by calls that are not virtual where `S` is not `dyn`.
    ///
    /// # Errors
    ///
    /// If the source fails.
    #[inline]
    pub fn extend_from<'de, S: Source<'de> + ?Sized>(self, source: &mut S) -> Result<(), ReflectError> {
        match self {
            Self::Bool(list) => extend(source, list, S::bool),
            Self::I32(list) => extend(source, list, S::i32),
            Self::I64(list) => extend(source, list, S::i64),
            Self::U32(list) => extend(source, list, S::u32),
            Self::U64(list) => extend(source, list, S::u64),
            Self::F32(list) => extend(source, list, S::f32),
            Self::F64(list) => extend(source, list, S::f64),
        }
    }
}

#[inline]
fn extend<'de, S: Source<'de> + ?Sized, T>(
    source: &mut S,
    list: &mut Vec<T>,
    read: impl Fn(&mut S) -> Result<T, ReflectError>,
) -> Result<(), ReflectError> {
    while source.next_element()? {
        make_room(list, 1, source)?;
        list.push(read(source)?);
    }
    Ok(())
}

/// Lends the budget of `source` to `allocate`, which gives `None` if that is not enough.
#[inline]
pub(crate) fn spend<'de, S: Source<'de> + ?Sized, R>(
    source: &mut S,
    allocate: impl FnOnce(&mut Budget) -> Option<R>,
) -> Result<R, ReflectError> {
    allocate(source.budget().unwrap_or(&mut Budget::unlimited())).ok_or_else(|| {
        let too_large = || ReflectError::new(super::ReflectErrorKind::Limit, "the value is too large for memory");
        source.charge(usize::MAX).err().unwrap_or_else(too_large)
    })
}

/// Makes room in `list` for `extra` more elements of `source`.
#[inline]
pub(crate) fn make_room<'de, S: Source<'de> + ?Sized, T>(
    list: &mut Vec<T>,
    extra: usize,
    source: &mut S,
) -> Result<(), ReflectError> {
    if list.capacity() - list.len() >= extra {
        return Ok(());
    }
    // Most lists are short, and a message may be large.
    let ample = if list.capacity() == 0 && size_of::<T>() <= 128 { extra.max(4) } else { extra };
    spend(source, |memory| {
        (growth::make_room(list, ample, memory) || growth::make_room(list, extra, memory)).then_some(())
    })
}
