//! Reading and changing extensions, which are stored encoded among their extendee's unknown fields.
//!
//! The value of an extension is held by a one-field message, its *holder*. A record with an extension's number but
//! another wire type, or a number that its closed enum does not list, is not part of it and stays an unknown field.

mod listing;
mod records;
mod typed;

use alloc::borrow::Cow;
use alloc::format;

pub use self::listing::Extensions;
pub(super) use self::listing::find_unset_within;
use self::records::records;
pub use self::typed::ExtendableExt;
use super::compare::same_type;
use super::dynamic::decode::merge_record;
use super::key::foreign;
use super::{DynamicMessage, ExtensionDescriptor, Reflect, ReflectError, ReflectErrorKind, ReflectMut};
use crate::wire::context::Context;
use crate::{Arena, DecodeError, DecodeOptions, UnknownFields};

impl<'p> ExtensionDescriptor<'p> {
    /// The name that text format writes in brackets.
    ///
    /// That is its full name or, if it extends a MessageSet from inside its own type, the full name of that type.
    pub fn text_name(self) -> Cow<'p, str> {
        let name = self.full_name();
        let own_type = self.field().kind().as_message().map(|message| message.full_name());
        let is_scope = |own: &Cow<'_, str>| name.rsplit_once('.').is_some_and(|(scope, _)| scope == own);
        own_type.filter(|own| self.extendee().is_message_set() && is_scope(own)).unwrap_or(name)
    }
}

/// Adds the value in `holder`, a [`DynamicMessage`] of an extension's [`holder`](ExtensionDescriptor::holder) type, to
/// `message`. It merges with any value that is there. A borrowed message keeps it in `arena`.
///
/// # Errors
///
/// If `holder` is not that of an extension of `message`, or an arena is needed and there is none.
pub fn append_extension<'de>(
    message: &mut dyn ReflectMut<'de>,
    holder: &DynamicMessage<'_>,
    arena: Option<&'de Arena>,
) -> Result<(), ReflectError> {
    let Some(extension) = holder.descriptor().as_extension() else {
        let reason = format!("{:?} is not an extension", holder.descriptor());
        return Err(ReflectError::new(ReflectErrorKind::WrongType, reason));
    };
    require_extendee(message, extension)?;
    let new = records::encode(holder, extension)?;
    message.edit_unknown_fields(arena, &mut |unknown| _ = unknown.merge(&new))
}

pub(super) fn require_extendee(message: &dyn Reflect, extension: ExtensionDescriptor<'_>) -> Result<(), ReflectError> {
    let descriptor = message.descriptor_for_type();
    if same_type(descriptor, extension.extendee()) { Ok(()) } else { Err(foreign(descriptor, &extension)) }
}

/// Decodes `extension` from the unknown fields of its extendee.
pub(super) fn read<'p>(unknown: &[u8], extension: ExtensionDescriptor<'p>) -> Result<DynamicMessage<'p>, DecodeError> {
    let only = |number| (number == extension.number()).then_some(extension);
    let mut found = listing::decode(extension.extendee(), only, &mut DecodeOptions::DEFAULT.context(unknown), false)?;
    Ok(found.values.pop().unwrap_or_else(|| DynamicMessage::new(extension.holder())))
}

/// Replaces `extension` in `message` with the value in `holder`, or removes it if that is unset.
pub(super) fn write(
    message: &mut dyn ReflectMut<'_>,
    extension: ExtensionDescriptor<'_>,
    holder: &DynamicMessage<'_>,
) -> Result<(), ReflectError> {
    require_extendee(message, extension)?;
    let new = records::encode(holder, extension)?;
    message.edit_unknown_fields(None, &mut |unknown| replace(unknown, extension, new.as_bytes()))
}

/// Replaces the records of `extension` with `new`, at their place in number order. So the order in which extensions are
/// set makes no difference to equality.
fn replace(unknown: &mut UnknownFields, extension: ExtensionDescriptor<'_>, mut new: &[u8]) {
    let (old, extendee, field) = (core::mem::take(unknown), extension.extendee(), extension.field());
    for stored in records(extendee, old.as_bytes()) {
        if stored.number > extension.number() || !extendee.is_extension_number(stored.number) {
            unknown.append(core::mem::take(&mut new));
        }
        if stored.number != extension.number() || !stored.record.fits(field) {
            unknown.append(stored.bytes);
        } else if field.kind().as_enum().is_some() {
            // Unlisted numbers are no part of the extension. A malformed record is dropped with the old value.
            let mut holder = DynamicMessage::new(extension.holder());
            if merge_record(&mut holder, stored.record, &mut Context::unlimited(stored.bytes)).is_some() {
                unknown.merge(holder.unknown_fields());
            }
        }
    }
    unknown.append(new);
}
