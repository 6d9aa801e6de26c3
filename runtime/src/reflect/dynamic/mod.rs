//! Messages whose type is known only at run time.
//!
//! A message holds one slot for each field that is present, so its size follows its data and not its schema.

pub(crate) mod borrowed;
mod codec;
pub(super) mod decode;
mod edit;
mod encode;
mod repeated;
mod slots;
mod store;

use core::fmt;
use core::ops::ControlFlow;

pub use self::borrowed::DynamicRef;
use self::slots::Slots;
use super::compare::{messages_equal, require_same_type};
use super::{MessageDescriptor, Reflect, ReflectError, ReflectExt, ReflectMutExt, Value, Visitor};
use crate::{DecodeOwned, UnknownFields};

/// A message of any type, given by a descriptor. `'p` is how long the descriptor's pool lives.
///
/// Read and change it with the methods of [`ReflectExt`] and [`ReflectMutExt`]. It decodes and encodes as a derived
/// struct that keeps its unknown fields does, with the same errors and limits, and its output is always deterministic.
///
/// A string field that does not ask for UTF-8, such as any in a loaded proto2 file, may hold other bytes. It then reads
/// as [`Value::Bytes`], and is written back unchanged.
///
/// ```
/// use tagwire::Message;
/// use tagwire::reflect::prelude::*;
/// use tagwire::well_known::Duration;
///
/// let mut message = DynamicMessage::decode(Duration::descriptor(), b"\x08\x05")?;
/// assert_eq!(message.get_field("seconds")?, Value::I64(5));
/// message.set_field("nanos", 7)?;
/// assert_eq!(message.encode_to_vec(), b"\x08\x05\x10\x07");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct DynamicMessage<'p> {
    descriptor: MessageDescriptor<'p>,
    slots: Slots<'p>,
    unknown: UnknownFields,
}

impl<'p> DynamicMessage<'p> {
    /// A message with no field set.
    #[inline]
    pub const fn new(descriptor: MessageDescriptor<'p>) -> Self {
        Self { descriptor, slots: Slots::new(), unknown: UnknownFields::new() }
    }

    /// A copy of any message.
    ///
    /// # Errors
    ///
    /// If it holds a value that cannot be written or is nested too deeply for the stack, or if a hand-written
    /// [`Reflect`] disagrees with its own descriptor.
    pub fn from_message(message: &'p dyn Reflect) -> Result<Self, ReflectError> {
        let mut copy = Self::new(message.descriptor_for_type());
        copy.merge_from_dyn(message)?;
        Ok(copy)
    }

    /// A copy as the derived type `M`.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::Duration;
    ///
    /// let mut message = DynamicMessage::new(Duration::descriptor());
    /// message.set_field("seconds", 5_i64)?;
    /// assert_eq!(message.to_message::<Duration>()?.seconds, 5);
    /// # Ok::<(), ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `M` has another full name, or cannot decode this message's bytes.
    pub fn to_message<M: DecodeOwned>(&self) -> Result<M, ReflectError> {
        require_same_type(M::descriptor(), self.descriptor)?;
        Ok(M::decode(&self.encode_partial()?)?)
    }

    /// The message's type.
    #[inline]
    pub fn descriptor(&self) -> MessageDescriptor<'p> {
        self.descriptor
    }

    /// The fields that the type does not declare, extensions included.
    pub fn unknown_fields(&self) -> &UnknownFields {
        &self.unknown
    }

    /// The same, to change.
    pub fn unknown_fields_mut(&mut self) -> &mut UnknownFields {
        &mut self.unknown
    }

    /// Unsets every field, and drops the unknown ones.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.unknown.clear();
    }

    /// Whether every `required` field is set, at any depth.
    pub fn is_initialized(&self) -> bool {
        self.missing_field().is_none()
    }
}

impl Reflect for DynamicMessage<'_> {
    #[inline]
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.descriptor
    }

    #[inline]
    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        self.slots.value(index)
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.unknown.as_bytes()
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.slots.visit(visitor)
    }
}

/// As [`ReflectExt::eq_dyn`].
impl PartialEq for DynamicMessage<'_> {
    fn eq(&self, other: &Self) -> bool {
        messages_equal(self, other)
    }
}

impl fmt::Debug for DynamicMessage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_reflect().fmt(f)
    }
}
