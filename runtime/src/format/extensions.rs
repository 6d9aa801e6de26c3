//! The extensions that a parser has read for one message. They are encoded and stored once, at the message's end.

use alloc::collections::BTreeMap;

use crate::Arena;
use crate::reflect::{DynamicMessage, ExtensionDescriptor, ReflectError, ReflectMut, append_extension};

/// The holder of each extension, by number. Most messages have none, and then there is no map to drop.
pub(crate) struct ExtensionValues<'p>(Option<BTreeMap<u32, DynamicMessage<'p>>>);

impl<'p> ExtensionValues<'p> {
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self(None)
    }

    /// The message to read `extension` into, and whether it is asked for the first time.
    pub(crate) fn holder(&mut self, extension: ExtensionDescriptor<'p>) -> (&mut DynamicMessage<'p>, bool) {
        let holders = self.0.get_or_insert_default();
        let is_new = !holders.contains_key(&extension.number());
        (holders.entry(extension.number()).or_insert_with(|| DynamicMessage::new(extension.holder())), is_new)
    }

    /// Adds them all to `target`.
    #[inline(always)]
    pub(crate) fn store<'de>(
        self,
        target: &mut dyn ReflectMut<'de>,
        arena: Option<&'de Arena>,
    ) -> Result<(), ReflectError> {
        self.0.map_or(Ok(()), |holders| append_all(holders, target, arena))
    }
}

#[inline(never)]
fn append_all<'de>(
    holders: BTreeMap<u32, DynamicMessage<'_>>,
    target: &mut dyn ReflectMut<'de>,
    arena: Option<&'de Arena>,
) -> Result<(), ReflectError> {
    holders.into_values().try_for_each(|holder| append_extension(target, &holder, arena))
}
