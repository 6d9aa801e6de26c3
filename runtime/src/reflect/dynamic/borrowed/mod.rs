//! Read-only messages of a run-time type, which borrow from their input and live in an arena.
//!
//! A message is one slice of cells: its type, the fields that are set in the order of their indices, and last its
//! unknown fields, if it has any.

mod cell;
mod copy;
mod decode;
mod encode;
mod repeated;
mod values;

use core::fmt;
use core::ops::ControlFlow;

use self::cell::Cell;
pub(crate) use self::decode::Decoder;
use super::DynamicMessage;
use crate::reflect::compare::messages_equal;
use crate::reflect::visitor::visit_each;
use crate::reflect::{MessageDescriptor, Reflect, ReflectExt, Value, Visitor};
use crate::{Arena, DecodeError, DecodeOptions, UnknownFieldsRef};

/// A read-only message of any type, given by a descriptor. It is the quickest way to decode with a run-time schema.
///
/// Its strings and bytes are those of the input, and the rest is in an [`Arena`]; `'a` is how long both and the
/// descriptor's pool live. Read it with the methods of [`ReflectExt`], or pass it to anything that takes a [`Reflect`].
/// Values, errors and limits are those of a [`DynamicMessage`].
///
/// ```
/// use tagwire::reflect::prelude::*;
/// use tagwire::well_known::Duration;
/// use tagwire::{Arena, Message};
///
/// let arena = Arena::new();
/// let message = DynamicRef::decode_in(Duration::descriptor(), b"\x08\x05", &arena)?;
/// assert_eq!(message.get_field("seconds")?, Value::I64(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct DynamicRef<'a> {
    cells: &'a [Cell<'a>],
}

impl<'a> DynamicRef<'a> {
    /// Decodes a message of the type `descriptor`.
    ///
    /// # Errors
    ///
    /// As [`Message::decode`](crate::Message::decode).
    #[inline]
    pub fn decode_in(
        descriptor: MessageDescriptor<'a>,
        bytes: &'a [u8],
        arena: &'a Arena,
    ) -> Result<Self, DecodeError> {
        DecodeOptions::DEFAULT.decode_dynamic_in(descriptor, bytes, arena)
    }

    /// The message's type.
    #[inline]
    pub fn descriptor(&self) -> MessageDescriptor<'a> {
        cell::type_of(self.cells)
    }

    /// The fields that the type does not declare, extensions included.
    #[inline]
    pub fn unknown_fields(&self) -> UnknownFieldsRef<'a> {
        if let [.., Cell::Unknown(_, unknown)] = *self.cells { unknown } else { UnknownFieldsRef::new() }
    }

    /// A copy that can be changed.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::Duration;
    /// use tagwire::{Arena, Message};
    ///
    /// let arena = Arena::new();
    /// let mut copy = DynamicRef::decode_in(Duration::descriptor(), b"\x08\x05", &arena)?.to_dynamic();
    /// copy.set_field("nanos", 7)?;
    /// assert_eq!(copy.encode_to_vec(), b"\x08\x05\x10\x07");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn to_dynamic(&self) -> DynamicMessage<'a> {
        copy::to_heap(*self)
    }

    /// The cells after the type.
    #[inline(always)]
    fn fields(&self) -> &'a [Cell<'a>] {
        self.cells.get(1..).unwrap_or_default()
    }
}

impl DecodeOptions<'_> {
    /// [`DynamicRef::decode_in`] with these options.
    #[inline]
    pub fn decode_dynamic_in<'a>(
        &self,
        descriptor: MessageDescriptor<'a>,
        bytes: &'a [u8],
        arena: &'a Arena,
    ) -> Result<DynamicRef<'a>, DecodeError> {
        self.admit_dynamic(descriptor, bytes)?;
        Decoder::new(descriptor, bytes, arena, self).run(false)
    }
}

impl Reflect for DynamicRef<'_> {
    #[inline]
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.descriptor()
    }

    #[inline]
    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        let fields = self.fields();
        fields[cell::search(fields, index.try_into().ok()?).ok()?].value()
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.unknown_fields().as_bytes()
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        visit_each(self.fields(), visitor, |cell, visitor| cell.visit(cell.index() as usize, visitor))
    }
}

/// As [`ReflectExt::eq_dyn`].
impl PartialEq for DynamicRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        messages_equal(self, other)
    }
}

impl fmt::Debug for DynamicRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_reflect().fmt(f)
    }
}
