//! Decoding what a printer finds stored as bytes: the message in an `Any`, and extensions.
//!
//! These nest, and each level stays decoded while the next is printed. So they all draw on the printer's one guard, for
//! memory as for depth and stack, and give the memory back once they are printed.

use alloc::boxed::Box;

use super::Guard;
use crate::raw::budget::Budget;
use crate::reflect::{
    DynamicMessage, Extensions, MessageDescriptor, MessageRef, Reflect, ReflectError, Registry, WellKnown,
};
use crate::well_known::borrowed;
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use crate::wire::{CodedReader, WireType};
use crate::{DecodeError, DecodeOptions};

/// The state of a guard before something was decoded, for [`Guard::release`].
#[must_use]
pub(crate) struct Held {
    memory: usize,
    input_len: usize,
}

impl Guard {
    /// Decodes the `bytes` of an `Any`, one level below the current one. If `partial`, it may lack `required` fields.
    pub(crate) fn decode_packed<'a>(
        &mut self,
        descriptor: MessageDescriptor<'a>,
        bytes: &'a [u8],
        partial: bool,
    ) -> Result<(MessageRef<'a>, Held), DecodeError> {
        // An `Any` inside an `Any` needs no copy.
        if descriptor.well_known() == Some(WellKnown::Any)
            && bytes.len() <= self.limits.size
            && let Some(inner) = borrow_any(bytes)
        {
            return Ok((MessageRef::owned(Box::new(inner)), self.held()));
        }
        let (mut message, options) =
            (DynamicMessage::new(descriptor), self.decode_options(self.levels_left().saturating_sub(1)));
        let ((), held) = self.decode_stored(bytes, options, |cx| message.merge_within(cx, partial))?;
        Ok((MessageRef::owned(Box::new(message)), held))
    }

    /// Decodes the extensions of `message` that `registry` knows. They are on the level of the message itself.
    pub(crate) fn decode_extensions<'p>(
        &mut self,
        message: &dyn Reflect,
        registry: &Registry<'p>,
        partial: bool,
    ) -> Result<(Extensions<'p>, Held), ReflectError> {
        let (extendee, options) = (message.descriptor_for_type(), self.decode_options(self.levels_left()));
        self.decode_stored(message.unknown_field_bytes(), options, |cx| {
            registry.extensions_within(extendee, cx, partial)
        })
        .map_err(|error| self.undecodable(0, &error))
    }

    /// Gives back the memory of something that was decoded, and is about to be dropped.
    pub(crate) fn release(&mut self, held: Held) {
        (self.memory, self.input_len) = (Budget::new(held.memory), held.input_len);
    }

    fn held(&self) -> Held {
        Held { memory: self.memory.left(), input_len: self.input_len }
    }

    fn decode_stored<T>(
        &mut self,
        bytes: &[u8],
        options: DecodeOptions<'_>,
        decode: impl FnOnce(&mut Context<'_, '_>) -> Result<T, DecodeError>,
    ) -> Result<(T, Held), DecodeError> {
        self.limits.admit(bytes.len() as u64)?;
        // A printer has no input of its own, so the outermost bytes count as that. Their strings are copied free of
        // charge, as in any decoding. Each level inside them copies the strings again, and pays for it.
        let (held, is_outermost) = (self.held(), self.input_len == 0);
        let (memory, copied) =
            if is_outermost { (self.limits.memory_for(bytes.len()), 0) } else { (held.memory, bytes.len()) };
        let options = options.max_memory(memory);
        let mut cx = options.context(bytes);
        cx.charge(copied, Reader::new(bytes)).ok_or_else(|| cx.take_error(""))?;
        let decoded = decode(&mut cx)?;
        (self.memory, self.input_len) = (Budget::new(cx.memory.left()), held.input_len.max(bytes.len()));
        Ok((decoded, held))
    }
}

/// The `Any` that `bytes` encode, unless they are malformed or have unknown fields, which would need an arena.
fn borrow_any(bytes: &[u8]) -> Option<borrowed::Any<'_>> {
    let (mut any, mut reader) = (borrowed::Any::default(), CodedReader::new(bytes));
    while let Some(tag) = reader.read_tag().ok()? {
        match tag {
            (1, WireType::Len) => any.type_url = reader.read_string().ok()?,
            (2, WireType::Len) => any.value = reader.read_bytes().ok()?,
            _ => return None,
        }
    }
    Some(any)
}
