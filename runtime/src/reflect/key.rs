//! The ways to say which field or oneof is meant: its name, its number or its descriptor.

use alloc::format;
use alloc::string::String;
use core::fmt::{Arguments, Debug};

use super::{FieldDescriptor, MessageDescriptor, OneofDescriptor, ReflectError, ReflectErrorKind};

/// Names a field: by its name in the schema (`&str`), its number (`u32`) or its [`FieldDescriptor`].
pub trait FieldKey {
    /// The field of `message` that this names.
    ///
    /// # Errors
    ///
    /// If there is none, or this is the descriptor of another type's field.
    fn field_of(self, message: MessageDescriptor<'_>) -> Result<FieldDescriptor<'_>, ReflectError>;
}

impl FieldKey for &str {
    #[inline]
    fn field_of(self, message: MessageDescriptor<'_>) -> Result<FieldDescriptor<'_>, ReflectError> {
        message.field_by_name(self).ok_or_else(|| not_found(message, format_args!("field named {self:?}")))
    }
}

impl FieldKey for &String {
    #[inline]
    fn field_of(self, message: MessageDescriptor<'_>) -> Result<FieldDescriptor<'_>, ReflectError> {
        self.as_str().field_of(message)
    }
}

impl FieldKey for u32 {
    #[inline]
    fn field_of(self, message: MessageDescriptor<'_>) -> Result<FieldDescriptor<'_>, ReflectError> {
        message.field_by_number(self).ok_or_else(|| not_found(message, format_args!("field numbered {self}")))
    }
}

impl FieldKey for FieldDescriptor<'_> {
    #[inline]
    fn field_of(self, message: MessageDescriptor<'_>) -> Result<FieldDescriptor<'_>, ReflectError> {
        let field = message.field(self.index()).filter(|_| self.containing_message() == message);
        field.ok_or_else(|| foreign(message, &self))
    }
}

/// Names a oneof: by its name in the schema (`&str`) or its [`OneofDescriptor`].
pub trait OneofKey {
    /// The oneof of `message` that this names.
    ///
    /// # Errors
    ///
    /// If there is none, or this is the descriptor of another type's oneof.
    fn oneof_of(self, message: MessageDescriptor<'_>) -> Result<OneofDescriptor<'_>, ReflectError>;
}

impl OneofKey for &str {
    fn oneof_of(self, message: MessageDescriptor<'_>) -> Result<OneofDescriptor<'_>, ReflectError> {
        message.oneof_by_name(self).ok_or_else(|| not_found(message, format_args!("oneof named {self:?}")))
    }
}

impl OneofKey for OneofDescriptor<'_> {
    fn oneof_of(self, message: MessageDescriptor<'_>) -> Result<OneofDescriptor<'_>, ReflectError> {
        let oneof = message.oneofs().nth(self.index()).filter(|_| self.containing_message() == message);
        oneof.ok_or_else(|| foreign(message, &self))
    }
}

#[cold]
fn not_found(message: MessageDescriptor<'_>, what: Arguments<'_>) -> ReflectError {
    ReflectError::new(ReflectErrorKind::NotFound, format_args!("there is no {what}"))
        .in_field(&message.name_in_package())
}

#[cold]
pub(super) fn foreign(message: MessageDescriptor<'_>, descriptor: &dyn Debug) -> ReflectError {
    let reason = format!("the descriptor of {descriptor:?} belongs to another type, or to another pool");
    ReflectError::new(ReflectErrorKind::ForeignDescriptor, reason).in_field(&message.name_in_package())
}
