//! The methods that users call to read any message, written once over [`Reflect`].

use core::ops::ControlFlow;

use super::collections::NO_ENTRIES;
use super::compare::messages_equal;
use super::visitor::visit_values;
use super::{
    DefaultValue, DynamicMessage, ExtensionDescriptor, FieldDescriptor, FieldKey, Kind, MessageRef, OneofKey, Reflect,
    ReflectError, ReflectMut, Shape, Value,
};
use super::{extension, required};
use crate::MissingField;

/// Reads the fields of any message, derived, dynamic or `dyn`, by name, number or descriptor.
///
/// A method that takes a key fails if the message has no such field, or the descriptor is another type's.
///
/// ```
/// use tagwire::Message;
/// use tagwire::reflect::prelude::*;
///
/// #[derive(Message)]
/// struct Order {
///     #[field(1)]
///     id: u64,
///     #[field(2)]
///     note: String,
/// }
///
/// let order = Order { id: 7, note: String::new() };
/// assert_eq!(order.get_field("id")?, Value::U64(7));
/// assert_eq!(order.get_field(2)?.as_str(), Some(""));
/// assert!(!order.has_field("note")?);
/// assert!(order.present_fields().map(|(field, _)| field.name()).eq(["id"]));
/// # Ok::<(), tagwire::reflect::ReflectError>(())
/// ```
pub trait ReflectExt {
    /// The message as a trait object.
    fn as_reflect(&self) -> &dyn Reflect;

    /// A field's value. An unset field gives its default, an empty message, or an empty list or map.
    #[inline]
    fn get_field(&self, key: impl FieldKey) -> Result<Value<'_>, ReflectError> {
        let message = self.as_reflect();
        let field = key.field_of(message.descriptor_for_type())?;
        Ok(message.field_value(field.index()).unwrap_or_else(|| Value::default_of(field)))
    }

    /// Whether a field is set. One without presence counts as set unless it is zero or empty.
    #[inline]
    fn has_field(&self, key: impl FieldKey) -> Result<bool, ReflectError> {
        let message = self.as_reflect();
        Ok(message.field_value(key.field_of(message.descriptor_for_type())?.index()).is_some())
    }

    /// The member of a oneof that is set, if any.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known;
    ///
    /// let value = well_known::Value::from(true);
    /// assert_eq!(value.which_oneof("kind")?.unwrap().name(), "bool_value");
    /// # Ok::<(), ReflectError>(())
    /// ```
    fn which_oneof(&self, key: impl OneofKey) -> Result<Option<FieldDescriptor<'_>>, ReflectError> {
        let message = self.as_reflect();
        let oneof = key.oneof_of(message.descriptor_for_type())?;
        Ok(oneof.fields().find(|member| message.field_value(member.index()).is_some()))
    }

    /// The fields that are set, with their values, in number order.
    #[inline]
    fn present_fields(&self) -> impl Iterator<Item = (FieldDescriptor<'_>, Value<'_>)> {
        let message = self.as_reflect();
        let fields = message.descriptor_for_type().fields().enumerate();
        fields.filter_map(|(index, field)| Some((field, message.field_value(index)?)))
    }

    /// Calls `visit` with each of [`present_fields`](Self::present_fields). It is quicker, but only lends each value.
    #[inline]
    fn for_each_field<'a>(&'a self, mut visit: impl FnMut(FieldDescriptor<'a>, Value<'_>)) {
        let message = self.as_reflect();
        let descriptor = message.descriptor_for_type();
        let _ = visit_values(message, |index, value| {
            if let Some(field) = descriptor.field(index) {
                visit(field, value);
            }
            ControlFlow::Continue(())
        });
    }

    /// Decodes an extension of this message into its holder: a message whose one field is the extension, set or not.
    ///
    /// # Errors
    ///
    /// If it extends another type, or its stored bytes are malformed.
    fn get_dynamic_extension<'p>(
        &self,
        extension: ExtensionDescriptor<'p>,
    ) -> Result<DynamicMessage<'p>, ReflectError> {
        let message = self.as_reflect();
        extension::require_extendee(message, extension)?;
        Ok(extension::read(message.unknown_field_bytes(), extension)?)
    }

    /// The first `required` field that is not set, at any depth.
    fn missing_field(&self) -> Option<MissingField> {
        let message = self.as_reflect();
        let path = required::find_unset(message, &mut |_| None)?;
        Some(MissingField::new(path.join(&message.descriptor_for_type().name_in_package()), None))
    }

    /// A new, empty message of the same protobuf type.
    fn new_for_type(&self) -> DynamicMessage<'_> {
        DynamicMessage::new(self.as_reflect().descriptor_for_type())
    }

    /// The default instance of the same protobuf type, which allocates nothing.
    fn default_instance_for_type(&self) -> MessageRef<'_> {
        MessageRef::empty(self.as_reflect().descriptor_for_type())
    }

    /// Whether `other` has the same full name, the same fields set to equal values, and the same unknown bytes.
    fn eq_dyn(&self, other: &dyn Reflect) -> bool {
        messages_equal(self.as_reflect(), other)
    }
}

impl<M: Reflect> ReflectExt for M {
    #[inline]
    fn as_reflect(&self) -> &dyn Reflect {
        self
    }
}

impl ReflectExt for dyn Reflect + '_ {
    #[inline]
    fn as_reflect(&self) -> &dyn Reflect {
        self
    }
}

impl ReflectExt for dyn ReflectMut<'_> + '_ {
    #[inline]
    fn as_reflect(&self) -> &dyn Reflect {
        self
    }
}

impl<'p> Value<'p> {
    /// What `field` reads as while it is unset.
    pub fn default_of(field: FieldDescriptor<'p>) -> Self {
        const NO_ELEMENTS: &[Value<'static>; 0] = &[];
        match (field.shape(), field.kind()) {
            (Shape::Repeated { .. }, _) => Self::List(NO_ELEMENTS),
            (Shape::Map { .. }, _) => Self::Map(NO_ENTRIES),
            (_, kind) => field.declared_default().map_or_else(|| Self::zero_of(kind), Self::from),
        }
    }

    /// What a value of `kind` is when nothing else is said, as for the missing half of a map entry.
    pub fn zero_of(kind: Kind<'p>) -> Self {
        match kind {
            Kind::Scalar(scalar) => scalar.zero().into(),
            Kind::Enum(enumeration) => Self::Enum(enumeration.default_number()),
            Kind::Message(message) => Self::Message(MessageRef::empty(message)),
        }
    }
}

impl<'p> From<DefaultValue<'p>> for Value<'p> {
    fn from(default: DefaultValue<'p>) -> Self {
        match default {
            DefaultValue::Bool(value) => value.into(),
            DefaultValue::I32(value) => value.into(),
            DefaultValue::I64(value) => value.into(),
            DefaultValue::U32(value) => value.into(),
            DefaultValue::U64(value) => value.into(),
            DefaultValue::F32(value) => value.into(),
            DefaultValue::F64(value) => value.into(),
            DefaultValue::String(text) => text.into(),
            DefaultValue::Bytes(bytes) => bytes.into(),
            DefaultValue::Enum(number) => Self::Enum(number),
        }
    }
}
