//! Decoding the extensions that a registry knows: to list them, and to check them while their extendee is decoded.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::records::records;
use crate::reflect::dynamic::decode::merge_record;
use crate::reflect::required::find_in_value;
use crate::reflect::{DynamicMessage, ExtensionDescriptor, MessageDescriptor, Reflect, Registry};
use crate::wire::context::{Context, ExtensionCheck};
use crate::wire::error::ErrorPath;
use crate::wire::reader::Reader;
use crate::{DecodeError, DecodeErrorKind, DecodeOptions, UnknownFields};

/// The unknown fields of a message, parted by [`Registry::extensions_of`] into its extensions and the rest.
#[derive(Clone, Debug, Default)]
pub struct Extensions<'p> {
    /// The holder of each extension that is set, in number order. Its one field is the value, and its descriptor's
    /// [`as_extension`](MessageDescriptor::as_extension) tells which extension it is.
    pub values: Vec<DynamicMessage<'p>>,
    /// The fields that are still unknown, in the order of their arrival.
    pub unknown: UnknownFields,
}

impl<'p> Registry<'p> {
    /// Decodes the extensions of `message` that this registry knows, within the limits of `options`.
    ///
    /// # Errors
    ///
    /// If one is malformed, lacks a `required` field, or is past a limit. The offset is within the unknown fields.
    pub fn extensions_of(
        &self,
        message: &dyn Reflect,
        options: &DecodeOptions<'_>,
    ) -> Result<Extensions<'p>, DecodeError> {
        let extendee = message.descriptor_for_type();
        let known = self.numbered(&extendee.full_name());
        decode(extendee, message.unknown_field_bytes(), |number| known?.get(&number).copied(), options)
    }

    /// Parts the `records` of the message `package`.`name`.
    fn split<'de>(
        &self,
        package: &str,
        name: &str,
        records: &'de [u8],
        cx: &mut Context<'de, '_>,
    ) -> Option<Extensions<'p>> {
        let known = self.numbered(&[package, if package.is_empty() { "" } else { "." }, name].concat());
        let Some(any) = known.and_then(|known| known.values().next()) else { return Some(Extensions::default()) };
        split(any.extendee(), records, |number| known?.get(&number).copied(), cx)
    }
}

impl<'r> DecodeOptions<'r> {
    /// Checks the extensions that `registry` knows while decoding, as if their extendees declared them.
    ///
    /// Without a registry they are kept all the same, and a malformed one is an error only when it is read.
    pub fn registry(self, registry: &'r Registry<'_>) -> Self {
        Self { extensions: Some(registry), ..self }
    }
}

impl ExtensionCheck for Registry<'_> {
    fn check<'de>(&self, package: &str, name: &str, records: &'de [u8], cx: &mut Context<'de, '_>) -> Option<()> {
        self.split(package, name, records, cx).map(drop)
    }

    fn find_unset(&self, package: &str, name: &str, records: &[u8]) -> Option<ErrorPath> {
        // The extensions have been checked against the limits, and this goes one level of them down.
        let found = self.split(package, name, records, &mut Context::unlimited(records))?;
        first_unset(&found, Some(self))
    }
}

/// Parts the `unknown` fields of a message of the type `extendee`. `find` gives the extension for a number.
pub(super) fn decode<'p>(
    extendee: MessageDescriptor<'_>,
    unknown: &[u8],
    find: impl Fn(u32) -> Option<ExtensionDescriptor<'p>>,
    options: &DecodeOptions<'_>,
) -> Result<Extensions<'p>, DecodeError> {
    let mut cx = options.context(unknown);
    let found = cx.descend(Reader::new(unknown)).and_then(|()| split(extendee, unknown, find, &mut cx));
    let found = found.ok_or_else(|| cx.take_error(&extendee.name_in_package()))?;
    if cx.suspects_unset()
        && let Some(path) = first_unset(&found, cx.extensions)
    {
        let error = DecodeError::new(DecodeErrorKind::MissingField, unknown.len(), String::new());
        return Err(error.with_path(path.join(&extendee.name_in_package())));
    }
    Ok(found)
}

fn split<'de, 'p>(
    extendee: MessageDescriptor<'_>,
    unknown: &'de [u8],
    find: impl Fn(u32) -> Option<ExtensionDescriptor<'p>>,
    cx: &mut Context<'de, '_>,
) -> Option<Extensions<'p>> {
    let (mut holders, mut rest) = (BTreeMap::new(), UnknownFields::new());
    for stored in records(extendee, unknown) {
        let Some(extension) = find(stored.number).filter(|extension| stored.record.fits(extension.field())) else {
            rest.append(stored.bytes);
            continue;
        };
        let holder = holders.entry(stored.number).or_insert_with(|| DynamicMessage::new(extension.holder()));
        if merge_record(holder, stored.record, cx).is_none() {
            cx.path().field(&format_args!("{extension:?}"));
            return None;
        }
        rest.merge(&core::mem::take(holder.unknown_fields_mut()));
    }
    let values = holders.into_values().filter(|holder| holder.field_value(0).is_some()).collect();
    Some(Extensions { values, unknown: rest })
}

fn first_unset(found: &Extensions<'_>, extensions: Option<&dyn ExtensionCheck>) -> Option<ErrorPath> {
    found.values.iter().find_map(|holder| {
        let mut path = find_in_value(&holder.field_value(0)?, extensions)?;
        path.field(&format_args!("[{}]", holder.descriptor().full_name()));
        Some(path)
    })
}
