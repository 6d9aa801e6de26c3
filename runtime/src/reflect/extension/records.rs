//! The two ways to store an extension: as a field with its number, or as an item of a MessageSet.

use crate::reflect::dynamic::decode::Record;
use crate::reflect::{DynamicMessage, ExtensionDescriptor, MessageDescriptor};
use crate::{EncodeError, UnknownField, UnknownFields, UnknownFieldsRef, UnknownValue};

/// An item is the group `1 { 2: the extension's number, 3: its message }`.
const ITEM: u32 = 1;
const ITEM_NUMBER: u32 = 2;
const ITEM_MESSAGE: u32 = 3;

/// One unknown field of an extendee.
pub(super) struct StoredField<'a> {
    /// The number of the extension that it may belong to.
    pub(super) number: u32,
    pub(super) record: Record<'a>,
    /// All of it, as it is stored.
    pub(super) bytes: &'a [u8],
}

/// The `unknown` fields of a message of the type `extendee`.
pub(super) fn records<'a>(extendee: MessageDescriptor<'_>, unknown: &'a [u8]) -> impl Iterator<Item = StoredField<'a>> {
    let message_set = extendee.is_message_set();
    UnknownFieldsRef::from_checked(unknown).records().map(move |(field, bytes)| {
        let item = if message_set { as_item(field) } else { None };
        let (number, record) = item.unwrap_or((field.number, Record::Field(bytes)));
        StoredField { number, record, bytes }
    })
}

/// The number and the message of an item. They come in either order, and the first of each counts, as in C++.
fn as_item(field: UnknownField<'_>) -> Option<(u32, Record<'_>)> {
    let UnknownField { number: ITEM, value: UnknownValue::Group(parts) } = field else { return None };
    let number = parts.iter().find_map(|part| match part {
        UnknownField { number: ITEM_NUMBER, value: UnknownValue::Varint(number) } => Some(number as u32),
        _ => None,
    });
    let message = parts.iter().find_map(|part| match part {
        UnknownField { number: ITEM_MESSAGE, value: UnknownValue::Bytes(message) } => Some(Record::Item(message)),
        _ => None,
    });
    number.zip(message)
}

/// The item of the extension `number` that holds the encoded `message`.
pub(super) fn item(number: u32, message: &[u8]) -> UnknownFields {
    let (mut parts, mut item) = (UnknownFields::new(), UnknownFields::new());
    parts.push(ITEM_NUMBER, UnknownValue::Varint(number.into())).push(ITEM_MESSAGE, UnknownValue::Bytes(message));
    item.push(ITEM, UnknownValue::Group(parts.borrowed()));
    item
}

/// The records that store the value in the `holder` of `extension`.
pub(super) fn encode(
    holder: &DynamicMessage<'_>,
    extension: ExtensionDescriptor<'_>,
) -> Result<UnknownFields, EncodeError> {
    if extension.extendee().is_message_set()
        && let Some(message) = holder.encode_item()?
    {
        return Ok(item(extension.number(), &message));
    }
    Ok(UnknownFieldsRef::from_checked(&holder.encode_partial()?).into())
}
