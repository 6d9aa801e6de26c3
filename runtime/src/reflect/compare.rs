//! Equality of values and `dyn` messages.
//!
//! Equality is by content, so a derived message can equal a dynamic one. Nested messages wait in a list and not on the
//! stack, so any depth can be compared. The value of a lazy field that does not decode equals nothing.

use alloc::vec::Vec;

use super::writable::is_writable;
use super::{MessageDescriptor, Reflect, ReflectError, Value};

/// Whether two descriptors, which may come from different pools or from a derive, name one protobuf type.
pub(crate) fn same_type(left: MessageDescriptor<'_>, right: MessageDescriptor<'_>) -> bool {
    left == right || left.full_name() == right.full_name()
}

/// Fails unless the two descriptors name one protobuf type.
pub(super) fn require_same_type(
    expected: MessageDescriptor<'_>,
    found: MessageDescriptor<'_>,
) -> Result<(), ReflectError> {
    if same_type(expected, found) {
        Ok(())
    } else {
        Err(ReflectError::wrong_type(expected.full_name(), found.full_name()))
    }
}

/// How closely values are compared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Equality {
    /// Floats compare as they do in Rust.
    ByValue,
    /// A NaN equals itself, and `-0.0` is not `0.0`. A message with a value that cannot be written equals nothing.
    ByBits,
}

impl<'b> PartialEq<Value<'b>> for Value<'_> {
    fn eq(&self, other: &Value<'b>) -> bool {
        values_equal(self, other, Equality::ByValue)
    }
}

/// Whether two messages have the same type, the same fields set to equal values, and the same unknown bytes.
pub(crate) fn messages_equal(left: &dyn Reflect, right: &dyn Reflect) -> bool {
    Value::from(left) == Value::from(right)
}

/// Whether two values have the same type and content.
pub(super) fn values_equal(left: &Value<'_>, right: &Value<'_>, equality: Equality) -> bool {
    let mut comparison = Comparison { equality, pending: Vec::new() };
    let mut equal = comparison.values(left.borrowed(), right.borrowed());
    while equal && let Some((left, right)) = comparison.pending.pop() {
        equal = comparison.fields(left, right);
    }
    equal
}

struct Comparison<'a> {
    equality: Equality,
    /// The pairs of messages that are still to be compared.
    pending: Vec<(&'a dyn Reflect, &'a dyn Reflect)>,
}

impl<'a> Comparison<'a> {
    /// Whether the values are equal, but for the messages in them, which are left pending.
    fn values(&mut self, left: Value<'a>, right: Value<'a>) -> bool {
        match (&left, &right) {
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::I32(left), Value::I32(right)) | (Value::Enum(left), Value::Enum(right)) => left == right,
            (Value::I64(left), Value::I64(right)) => left == right,
            (Value::U32(left), Value::U32(right)) => left == right,
            (Value::U64(left), Value::U64(right)) => left == right,
            (Value::F32(left), Value::F32(right)) if self.equality == Equality::ByBits => {
                left.to_bits() == right.to_bits()
            }
            (Value::F64(left), Value::F64(right)) if self.equality == Equality::ByBits => {
                left.to_bits() == right.to_bits()
            }
            (Value::F32(left), Value::F32(right)) => left == right,
            (Value::F64(left), Value::F64(right)) => left == right,
            (Value::String(left), Value::String(right)) => left == right,
            (Value::Bytes(left), Value::Bytes(right)) => left == right,
            (Value::Message(ours), Value::Message(theirs)) => match ours.as_borrowed().zip(theirs.as_borrowed()) {
                Some(pair) => {
                    self.pending.push(pair);
                    true
                }
                // A message that an adapter made lives only as long as this call.
                None => values_equal(&left, &right, self.equality),
            },
            (&Value::List(left), &Value::List(right)) => {
                left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| self.values(left, right))
            }
            (&Value::Map(left), &Value::Map(right)) => {
                left.len() == right.len()
                    && (left.sorted_entries().into_iter().zip(right.sorted_entries()))
                        .all(|(left, right)| self.values(left.0, right.0) && self.values(left.1, right.1))
            }
            _ => false,
        }
    }

    /// The same for the types and the fields of two messages.
    fn fields(&mut self, left: &'a dyn Reflect, right: &'a dyn Reflect) -> bool {
        let present = |message: &'a dyn Reflect| {
            let fields = message.descriptor_for_type().fields();
            fields.filter_map(move |field| Some((field.number(), message.field_value(field.index())?)))
        };
        let mut theirs = present(right);
        same_type(left.descriptor_for_type(), right.descriptor_for_type())
            && left.decode_error().or(right.decode_error()).is_none()
            && (self.equality == Equality::ByValue || is_writable(left) && is_writable(right))
            && left.unknown_field_bytes() == right.unknown_field_bytes()
            && present(left).all(|(number, ours)| {
                theirs.next().is_some_and(|(other, theirs)| number == other && self.values(ours, theirs))
            })
            && theirs.next().is_none()
    }
}
