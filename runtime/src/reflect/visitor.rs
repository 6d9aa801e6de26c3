//! Visiting fields and elements with one call for each, to a method of its type.

use core::ops::{ControlFlow, Range};

use super::writable::Refuses;
use super::{ListAccess, MapAccess, Reflect, Value};

/// Declares the methods of [`Visitor`] that fall back on `value`.
macro_rules! typed_methods {
    ($($(#[$docs:meta])* $method:ident($value:ident: $type:ty) => $whole:expr;)*) => {$(
        $(#[$docs])*
        #[inline]
        fn $method(&mut self, index: usize, $value: $type) -> ControlFlow<()> {
            self.value(index, $whole)
        }
    )*};
}

/// Receives the present fields of a message, or the elements of a list, each with its index, and can stop the visit.
///
/// This is the quickest way to read by reflection. Only [`value`](Self::value) is required; a method for one type
/// takes that type's values without a [`Value`] being made and matched.
///
/// ```
/// use std::ops::ControlFlow;
/// use tagwire::Message;
/// use tagwire::reflect::{Reflect, Value, Visitor};
///
/// /// Counts the bytes of text, at any depth.
/// struct TextSize(usize);
///
/// impl Visitor for TextSize {
///     fn string(&mut self, _: usize, text: &str) -> ControlFlow<()> {
///         self.0 += text.len();
///         ControlFlow::Continue(())
///     }
///
///     fn value(&mut self, _: usize, value: Value<'_>) -> ControlFlow<()> {
///         match value {
///             Value::Message(message) => message.visit_fields(self),
///             Value::List(list) => list.visit_elements(self),
///             _ => ControlFlow::Continue(()),
///         }
///     }
/// }
///
/// #[derive(Message)]
/// struct Post { #[field(1)] title: String, #[field(2)] tags: Vec<String> }
///
/// let mut size = TextSize(0);
/// let _ = Post::builder().set_title("Hello").add_tags("new").visit_fields(&mut size);
/// assert_eq!(size.0, 8);
/// ```
pub trait Visitor {
    /// Takes a value for whose type the visitor has no method of its own.
    fn value(&mut self, index: usize, value: Value<'_>) -> ControlFlow<()>;

    /// Comes before a field that is converted or decoded to be read, and tells whether to read it. `indices` has the
    /// field's index, or those of a oneof's members if none of them is set.
    #[doc(hidden)]
    #[inline]
    fn converting(&mut self, _indices: Range<usize>, _refuses: &Refuses<'_>) -> ControlFlow<(), bool> {
        ControlFlow::Continue(true)
    }

    typed_methods! {
        /// Takes a `bool`.
        bool(value: bool) => Value::Bool(value);
        /// Takes an `int32`, `sint32` or `sfixed32`.
        i32(value: i32) => Value::I32(value);
        /// Takes an `int64`, `sint64` or `sfixed64`.
        i64(value: i64) => Value::I64(value);
        /// Takes a `uint32` or `fixed32`.
        u32(value: u32) => Value::U32(value);
        /// Takes a `uint64` or `fixed64`.
        u64(value: u64) => Value::U64(value);
        /// Takes a `float`.
        f32(value: f32) => Value::F32(value);
        /// Takes a `double`.
        f64(value: f64) => Value::F64(value);
        /// Takes an enum's number.
        enum_number(number: i32) => Value::Enum(number);
        /// Takes a `string`.
        string(text: &str) => text.into();
        /// Takes `bytes`.
        bytes(bytes: &[u8]) => bytes.into();
        /// Takes a message or a group.
        message(message: &dyn Reflect) => message.into();
        /// Takes a whole repeated field.
        list(list: &dyn ListAccess) => Value::List(list);
        /// Takes a whole map.
        map(map: &dyn MapAccess) => Value::Map(map);
    }
}

impl Value<'_> {
    /// Passes this value and `index` to the method of `visitor` for its type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn visit<V: Visitor + ?Sized>(self, index: usize, visitor: &mut V) -> ControlFlow<()> {
        match self {
            Self::Bool(value) => visitor.bool(index, value),
            Self::I32(value) => visitor.i32(index, value),
            Self::I64(value) => visitor.i64(index, value),
            Self::U32(value) => visitor.u32(index, value),
            Self::U64(value) => visitor.u64(index, value),
            Self::F32(value) => visitor.f32(index, value),
            Self::F64(value) => visitor.f64(index, value),
            Self::Enum(number) => visitor.enum_number(index, number),
            Self::String(text) => visitor.string(index, &text),
            Self::Bytes(bytes) => visitor.bytes(index, &bytes),
            Self::Message(message) => match message.as_borrowed() {
                Some(lent) => {
                    // A borrowed message has nothing to drop, and forgetting it saves the call that checks this.
                    core::mem::forget(message);
                    visitor.message(index, lent)
                }
                None => visitor.message(index, &*message),
            },
            Self::List(list) => visitor.list(index, list),
            Self::Map(map) => visitor.map(index, map),
        }
    }
}

/// [`Reflect::visit_fields`] with a closure.
#[inline(always)]
pub(crate) fn visit_values(
    message: &dyn Reflect,
    visit: impl FnMut(usize, Value<'_>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    struct ByValue<F>(F);

    impl<F: FnMut(usize, Value<'_>) -> ControlFlow<()>> Visitor for ByValue<F> {
        #[inline(always)]
        fn value(&mut self, index: usize, value: Value<'_>) -> ControlFlow<()> {
            self.0(index, value)
        }
    }

    message.visit_fields(&mut ByValue(visit))
}

/// Has `visit` pass each of `items` to `visitor`, until it breaks.
#[inline(always)]
pub(super) fn visit_each<T>(
    items: impl IntoIterator<Item = T>,
    visitor: &mut dyn Visitor,
    visit: impl Fn(T, &mut dyn Visitor) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for item in items {
        // The compiler would otherwise fetch all of the visitor's methods first, which is most of a small message's work.
        visit(item, core::hint::black_box(&mut *visitor))?;
    }
    ControlFlow::Continue(())
}
