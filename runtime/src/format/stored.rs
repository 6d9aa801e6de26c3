//! Decoding what a printer finds stored as bytes: the message in an `Any`, and extensions.
//!
//! These nest, and each level stays decoded while the next is printed. So they all draw on the printer's one guard, for
//! memory as for depth and stack, and give the memory back once they are printed.

use super::Guard;
use crate::raw::budget::Budget;
use crate::reflect::dynamic::borrowed::Decoder;
use crate::reflect::{DynamicRef, Extensions, MessageDescriptor, Reflect, ReflectError, Registry};
use crate::wire::reader::Reader;
use crate::{Arena, DecodeError, DecodeOptions};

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
        arena: &'a Arena,
        partial: bool,
    ) -> Result<(DynamicRef<'a>, Held), DecodeError> {
        let options = self.options_for(bytes, self.levels_left().saturating_sub(1))?;
        let mut decoder = Decoder::new(descriptor, bytes, arena, &options);
        Ok((decoder.run(partial)?, self.hold(bytes, decoder.cx.memory.left())))
    }

    /// Decodes the extensions of `message` that `registry` knows. They are on the level of the message itself.
    pub(crate) fn decode_extensions<'p>(
        &mut self,
        message: &dyn Reflect,
        registry: &Registry<'p>,
        partial: bool,
    ) -> Result<(Extensions<'p>, Held), ReflectError> {
        let bytes = message.unknown_field_bytes();
        let decoded = self.options_for(bytes, self.levels_left()).and_then(|options| {
            let mut cx = options.context(bytes);
            // The strings of the outermost bytes are copied free of charge, as in any decoding. Each level inside them
            // copies the strings again, and pays for it.
            let copied = if self.input_len == 0 { 0 } else { bytes.len() };
            cx.charge(copied, Reader::new(bytes)).ok_or_else(|| cx.take_error(""))?;
            let found = registry.extensions_within(message.descriptor_for_type(), &mut cx, partial)?;
            Ok((found, self.hold(bytes, cx.memory.left())))
        });
        decoded.map_err(|error| self.undecodable(0, &error))
    }

    /// Gives back the memory of something that was decoded, and is about to be dropped.
    pub(crate) fn release(&mut self, held: Held) {
        (self.memory, self.input_len) = (Budget::new(held.memory), held.input_len);
    }

    /// The options for decoding `bytes`, which may nest `levels` deep.
    fn options_for(&self, bytes: &[u8], levels: usize) -> Result<DecodeOptions<'static>, DecodeError> {
        self.limits.admit(bytes.len() as u64)?;
        // A printer has no input of its own, so the outermost bytes count as that.
        let memory = if self.input_len == 0 { self.limits.memory_for(bytes.len()) } else { self.memory.left() };
        Ok(self.decode_options(levels).max_memory(memory))
    }

    /// Notes that decoding `bytes` has left `memory`.
    fn hold(&mut self, bytes: &[u8], memory: usize) -> Held {
        let held = Held { memory: self.memory.left(), input_len: self.input_len };
        (self.memory, self.input_len) = (Budget::new(memory), held.input_len.max(bytes.len()));
        held
    }
}
