//! Viewing and reading lazy messages.
//!
//! A view decodes the message for itself and keeps nothing in the field, so the memory is freed with the view. A
//! value that does not decode is viewed as a message with only an error. Copying it fails, and so does printing it.

use super::message::unwritable;
use super::{EditValue, Edited, ViewValue, arena, read_new};
use crate::descriptor::def::{Constraint, KindDef};
use crate::field::{Check, encoding::Plain, pointer::Pointers};
use crate::message::codec::Messages;
use crate::message::lazy::{Fetched, Lazies};
use crate::message::owned::{At, Of};
use crate::raw::held::Held;
use crate::raw::place::{Overwrite, Place};
use crate::reflect::{MessageDescriptor, MessageRef, Reflect, ReflectError, Source, Value, Visitor};
use crate::{Borrowing, DecodeError, DecodeOwned, EncodeOptions, Lazy, LazyRef, Message};
use alloc::boxed::Box;
use core::ops::ControlFlow;

type Eager = Messages<Plain>;

struct Undecodable(MessageDescriptor<'static>, DecodeError);

impl Reflect for Undecodable {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.0
    }

    fn field_value(&self, _: usize) -> Option<Value<'_>> {
        None
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        &[]
    }

    fn decode_error(&self) -> Option<&DecodeError> {
        Some(&self.1)
    }

    fn check_values(&self) -> Edited {
        let mut check = Check::default();
        check.refuse(&self.1);
        Err(unwritable(check))
    }
}

fn undecodable<'a, M: Message>(error: DecodeError) -> Value<'a> {
    Value::Message(MessageRef::owned(Box::new(Undecodable(M::descriptor(), error))))
}

impl<M: DecodeOwned> ViewValue<Lazy<M>> for Lazies {
    const KIND: KindDef = <Eager as ViewValue<M>>::KIND;
    const CONSTRAINT: Constraint = Constraint::Lazy;
    const ARGUMENT: Option<KindDef> = Some(<Eager as ViewValue<M>>::KIND);

    fn view(value: &Lazy<M>) -> Value<'_> {
        match value.fetch() {
            Ok(Fetched::Lent(message)) => message.into(),
            Ok(Fetched::New(message)) => Value::Message(MessageRef::owned(message)),
            Err(error) => undecodable::<M>(error),
        }
    }

    fn into_view<'a>(value: Lazy<M>) -> Value<'a>
    where
        Lazy<M>: 'a,
    {
        value.into_inner().map_or_else(undecodable::<M>, Eager::into_view)
    }
}

impl<'de, M: DecodeOwned> EditValue<'de, Lazy<M>> for Lazies {
    fn read(place: &mut impl Place<Lazy<M>>, source: &mut dyn Source<'de>) -> Edited {
        place.store(Lazy::from_box(read_new::<Box<M>, Pointers<Eager>>(source)?));
        Ok(())
    }

    fn read_into(value: &mut Lazy<M>, source: &mut dyn Source<'de>) -> Edited {
        if value.encoded().is_some_and(|bytes| bytes.is_empty()) {
            return Self::read(&mut Overwrite(value), source);
        }
        Eager::read_into(value.get_mut()?, source)
    }
}

/// The message of a [`LazyRef`], in an arena of its own.
struct Viewed<'a, M: Borrowing>(Held<'a, Of<M::Family>>);

impl<M: Borrowing> Reflect for Viewed<'_, M> {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.0.get().descriptor_for_type()
    }

    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        self.0.get().field_value(index)
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.0.get().unknown_field_bytes()
    }

    fn check_values(&self) -> Edited {
        self.0.get().check_values()
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.0.get().visit_fields(visitor)
    }
}

impl<'v, M: Borrowing> ViewValue<LazyRef<'v, M>> for Lazies {
    const KIND: KindDef = <Eager as ViewValue<At<'static, M>>>::KIND;
    const CONSTRAINT: Constraint = Constraint::Lazy;

    fn view<'a>(value: &'a LazyRef<'v, M>) -> Value<'a> {
        Self::into_view(*value)
    }

    fn into_view<'a>(value: LazyRef<'v, M>) -> Value<'a>
    where
        LazyRef<'v, M>: 'a,
    {
        match value.fetch() {
            Ok(held) => Value::Message(MessageRef::owned(Box::new(Viewed::<M>(held)))),
            Err(error) => undecodable::<At<'static, M>>(error),
        }
    }
}

/// Encodes a `message` that has been read from `source`.
fn encoded<'de, M: Borrowing>(
    message: &impl Message,
    source: &mut dyn Source<'de>,
) -> Result<LazyRef<'de, M>, ReflectError> {
    source.charge(message.encoded_len())?;
    Ok(LazyRef::encode_with(EncodeOptions::new().partial(true), message, arena(source)?)?)
}

impl<'de: 'a, 'a, M: Borrowing> EditValue<'de, LazyRef<'a, M>> for Lazies {
    fn read(place: &mut impl Place<LazyRef<'a, M>>, source: &mut dyn Source<'de>) -> Edited {
        place.store(encoded(&read_new::<At<'de, M>, Eager>(source)?, source)?);
        Ok(())
    }

    fn read_into(value: &mut LazyRef<'a, M>, source: &mut dyn Source<'de>) -> Edited {
        if value.encoded().is_empty() {
            return Self::read(&mut Overwrite(value), source);
        }
        // The source lends for longer than the value's own bytes are known to last.
        let arena = arena(source)?;
        source.convert_again(value.encoded().len())?;
        let mut message = value.copy_into(arena).decode_in(arena)?;
        Eager::read_into(&mut message, source)?;
        encoded(&message, source).map(|new| *value = new)
    }
}
