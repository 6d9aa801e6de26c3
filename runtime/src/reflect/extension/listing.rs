//! Decoding the extensions that a registry knows: to list them, and to check them while their extendee is decoded.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::records::records;
use crate::reflect::dynamic::decode::merge_record;
use crate::reflect::required::find_unset;
use crate::reflect::{DynamicMessage, ExtensionDescriptor, MessageDescriptor, Reflect, Registry, Value};
use crate::wire::context::{Context, ExtensionCheck};
use crate::wire::error::ErrorPath;
use crate::wire::reader::Reader;
use crate::{DecodeError, DecodeErrorKind, DecodeOptions, UnknownFields};

/// The unknown fields of a message, split by [`Registry::extensions_of`] into its extensions and the rest.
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
        self.extensions_within(
            message.descriptor_for_type(),
            &mut options.context(message.unknown_field_bytes()),
            false,
        )
    }

    /// The same for the unknown fields that are the input of `cx`. If `partial`, `required` fields may be unset.
    pub(crate) fn extensions_within(
        &self,
        extendee: MessageDescriptor<'_>,
        cx: &mut Context<'_, '_>,
        partial: bool,
    ) -> Result<Extensions<'p>, DecodeError> {
        let known = self.numbered(&extendee.full_name());
        decode(extendee, |number| known?.get(&number).copied(), cx, partial)
    }

    /// Splits the unknown fields of the message `package`.`name` into its extensions and the rest.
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

    fn find_unset(&self, package: &str, name: &str, records: &[u8], outer: &mut Context<'_, '_>) -> Option<ErrorPath> {
        if records.is_empty() {
            return None;
        }
        // A message that was merged into may hold extensions that were never checked, so the limits apply here too.
        let mut cx = outer.for_stored(records);
        let start = Reader::new(records);
        // The decoded extensions hold a copy of all that is nested in them, and so will those at each level below.
        let admitted = cx.charge(records.len(), start).and_then(|()| cx.descend(start));
        let split = admitted.and_then(|()| self.split(package, name, records, &mut cx));
        cx.extensions = outer.extensions;
        let path = match split {
            Some(found) => first_unset(&found, &mut cx),
            None => Some(ErrorPath::default()),
        };
        if !cx.has_failed() {
            return path;
        }
        // A malformed extension that was not in the input is an error only when it is read.
        let kind = cx.take_error("").kind();
        let is_limit = matches!(kind, DecodeErrorKind::TooDeep | DecodeErrorKind::TooMuchMemory);
        is_limit.then(|| outer.record(kind, outer.input().len(), None)).and(path)
    }
}

/// The path to the first `required` field of `message` that is not set, also inside the extensions that `cx` knows. If
/// those are past a limit, it is the path to them, and `cx` has the error.
pub(in crate::reflect) fn find_unset_within(message: &dyn Reflect, cx: &mut Context<'_, '_>) -> Option<ErrorPath> {
    find_unset(message, &mut |extendee| {
        let (descriptor, records) = (extendee.descriptor_for_type(), extendee.unknown_field_bytes());
        cx.extensions?.find_unset(descriptor.package(), &descriptor.name_in_package(), records, cx)
    })
}

impl Context<'_, '_> {
    /// The error for a `path` that [`find_unset_within`] found in the message named `root`.
    #[cold]
    pub(in crate::reflect) fn unset_error(&mut self, path: ErrorPath, root: &str) -> DecodeError {
        self.record(DecodeErrorKind::MissingField, self.input().len(), None);
        *self.path() = path;
        self.take_error(root)
    }
}

/// Splits the input of `cx`, the unknown fields of an `extendee`. `find` gives the extension for a number.
pub(super) fn decode<'p>(
    extendee: MessageDescriptor<'_>,
    find: impl Fn(u32) -> Option<ExtensionDescriptor<'p>>,
    cx: &mut Context<'_, '_>,
    partial: bool,
) -> Result<Extensions<'p>, DecodeError> {
    let unknown = cx.input();
    let found = cx.descend(Reader::new(unknown)).and_then(|()| split(extendee, unknown, find, cx));
    let found = found.ok_or_else(|| cx.take_error(&extendee.name_in_package()))?;
    if cx.suspects_unset()
        && !partial
        && let Some(path) = first_unset(&found, cx)
    {
        return Err(cx.unset_error(path, &extendee.name_in_package()));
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

/// [`find_unset_within`] for each of the extensions that were `found`.
fn first_unset(found: &Extensions<'_>, cx: &mut Context<'_, '_>) -> Option<ErrorPath> {
    let within = |value: Value<'_>, cx: &mut Context<'_, '_>| find_unset_within(value.as_message()?, cx);
    found.values.iter().find_map(|holder| {
        let (index, mut path) = match holder.field_value(0)? {
            Value::List(list) => {
                list.iter().enumerate().find_map(|(index, it)| Some((Some(index), within(it, cx)?)))?
            }
            value => (None, within(value, cx)?),
        };
        if let Some(index) = index {
            path.element(&index);
        }
        path.field(&format_args!("[{}]", holder.descriptor().full_name()));
        Some(path)
    })
}
