//! The visitor that prints values. What comes before each depends on its [`Parent`].

use core::ops::ControlFlow;

use super::{Printed, Printer};
use crate::descriptor::JsonKey;
use crate::field::adapter::Spelling;
use crate::json::literal::{self, Room};
use crate::reflect::{
    FieldDescriptor, Kind, ListAccess, MapAccess, MessageDescriptor, Reflect, ReflectError, Scalar, Value, Visitor,
};

type Flow = ControlFlow<()>;

/// What the values of a visit are inside.
pub(super) trait Parent: Copy {
    /// Whether each comes after its field's key.
    const KEYED: bool = false;
    /// Whether each is an element of a list.
    const LISTED: bool = false;

    /// The field of the value that has `index`.
    fn field(&self, index: usize) -> Option<FieldDescriptor<'_>>;
}

/// The fields of a message.
impl Parent for MessageDescriptor<'_> {
    const KEYED: bool = true;

    #[inline(always)]
    fn field(&self, index: usize) -> Option<FieldDescriptor<'_>> {
        Self::field(*self, index)
    }
}

/// The elements of a field's list; or, if not `LISTED`, a value of that field whose key is written or is not wanted.
#[derive(Clone, Copy)]
pub(super) struct Within<'p, const LISTED: bool>(pub(super) FieldDescriptor<'p>);

impl<const LISTED: bool> Parent for Within<'_, LISTED> {
    const LISTED: bool = LISTED;

    #[inline(always)]
    fn field(&self, _: usize) -> Option<FieldDescriptor<'_>> {
        Some(self.0)
    }
}

pub(super) struct ValuePrinter<'v, 'o, P> {
    printer: &'v mut Printer<'o>,
    parent: P,
    /// The keys of a message's fields. It is empty unless they are to be written as they are.
    keys: &'v [JsonKey],
}

impl<'v, 'o> ValuePrinter<'v, 'o, MessageDescriptor<'v>> {
    #[inline(always)]
    pub(super) fn of_fields(printer: &'v mut Printer<'o>, message: MessageDescriptor<'v>) -> Self {
        Self { keys: if printer.has_ready_keys { message.json_keys() } else { &[] }, printer, parent: message }
    }
}

impl<'v, 'o, const LISTED: bool> ValuePrinter<'v, 'o, Within<'v, LISTED>> {
    #[inline(always)]
    pub(super) fn within(printer: &'v mut Printer<'o>, field: Within<'v, LISTED>) -> Self {
        Self { printer, parent: field, keys: &[] }
    }
}

impl<P: Parent> ValuePrinter<'_, '_, P> {
    /// Writes what comes before the value at `index` and what `write` does, with one check for room. Does nothing if
    /// `write` declines, or if anything is out of the ordinary.
    #[inline(always)]
    fn at_once(&mut self, index: usize, write: impl FnOnce(&mut Room) -> Option<usize>) -> bool {
        let out = &mut self.printer.out;
        match self.keys.get(index) {
            _ if !P::KEYED => !out.is_pretty() && out.try_literal(None, write),
            Some(key) if key.len > 0 => out.try_literal(Some(key), write),
            _ => false,
        }
    }

    /// Writes what comes before the value at `index`.
    #[inline(always)]
    fn lead(&mut self, index: usize) {
        if (P::KEYED || P::LISTED) && !self.at_once(index, |_| Some(0)) {
            self.any_lead(index);
        }
    }

    #[inline(never)]
    fn any_lead(&mut self, index: usize) {
        let Printer { out, options, .. } = self.printer;
        match self.parent.field(index).filter(|_| P::KEYED) {
            Some(field) if options.proto_names => out.key(field.name()),
            Some(field) => match field.containing_message().json_keys().get(index) {
                Some(key) if options.pretty && key.len > 0 => out.pretty_key(key),
                _ => out.key(field.json_name()),
            },
            None if P::LISTED => out.line(),
            None => {}
        }
    }

    #[inline(always)]
    fn literal(&mut self, index: usize, write: impl Fn(&mut Room) -> usize) -> Flow {
        if self.at_once(
            index,
            #[inline(always)]
            |to| Some(write(to)),
        ) {
            Flow::Continue(())
        } else {
            self.any_literal(index, write)
        }
    }

    #[inline(never)]
    fn any_literal(&mut self, index: usize, write: impl Fn(&mut Room) -> usize) -> Flow {
        self.any_lead(index);
        self.printer.out.literal(write);
        Flow::Continue(())
    }

    #[inline(never)]
    fn any_string(&mut self, index: usize, text: &str) -> Flow {
        self.lead(index);
        // If keys are ready, `string` has already found that this is not a short string without escapes.
        if self.printer.has_ready_keys {
            self.printer.out.any_string(text)
        } else {
            self.printer.out.string(text)
        }
        Flow::Continue(())
    }

    #[inline(never)]
    fn spelt_bytes(&mut self, index: usize, bytes: &[u8], spelling: Spelling<'_>) -> Flow {
        match crate::json::bytes::spell(bytes, spelling) {
            Ok(text) => self.string(index, &text),
            Err(cause) => self.fail(index, ReflectError::invalid_value(cause)),
        }
    }

    /// Prints a value that has others inside it, and stops the visit if that fails.
    #[inline(always)]
    fn nested(&mut self, index: usize, print: impl FnOnce(&mut Printer<'_>, &P) -> Printed) -> Flow {
        self.lead(index);
        print(self.printer, &self.parent).map_or_else(|error| self.fail(index, error), Flow::Continue)
    }

    #[cold]
    fn fail(&mut self, index: usize, error: ReflectError) -> Flow {
        let error = match self.parent.field(index).filter(|_| P::KEYED) {
            Some(field) => self.printer.guard.in_field(error, field),
            None if P::LISTED => error.in_element(index),
            None => error,
        };
        self.printer.stop(error)
    }
}

/// The visitor's method for each type that always fits in a [`Room`].
macro_rules! literals {
    (|$to:ident, $value:ident| $($type:ident => $write:expr;)*) => {$(
        fn $type(&mut self, index: usize, $value: $type) -> Flow {
            self.literal(index, #[inline(always)] move |$to| $write)
        }
    )*};
}

impl<P: Parent> Visitor for ValuePrinter<'_, '_, P> {
    fn value(&mut self, index: usize, value: Value<'_>) -> Flow {
        value.visit(index, self)
    }

    literals! {
        |to, value|
        bool => literal::bool(to, value);
        i32 => literal::integer(to, value.into());
        i64 => literal::i64(to, value);
        u32 => literal::integer(to, value.into());
        u64 => literal::u64(to, value);
        f32 => literal::float(to, value);
        f64 => literal::double(to, value);
    }

    fn enum_number(&mut self, index: usize, number: i32) -> Flow {
        let parent = self.parent;
        let enumeration = parent.field(index).and_then(|field| field.kind().as_enum());
        if number == 0 && enumeration.is_some_and(|enumeration| enumeration.is_null_value()) {
            return self.any_literal(index, literal::null);
        }
        let by_name = enumeration.filter(|_| !self.printer.options.enums_as_numbers);
        match by_name.and_then(|enumeration| enumeration.value_by_number(number)) {
            Some(value) => self.string(index, value.name()),
            None => self.i32(index, number),
        }
    }

    #[inline(never)]
    fn string(&mut self, index: usize, text: &str) -> Flow {
        if self.at_once(
            index,
            #[inline(always)]
            |to| literal::string(to, text, b','),
        ) {
            Flow::Continue(())
        } else {
            self.any_string(index, text)
        }
    }

    fn bytes(&mut self, index: usize, bytes: &[u8]) -> Flow {
        let parent = self.parent;
        if let Some(field) = parent.field(index) {
            if field.kind() == Kind::Scalar(Scalar::String) {
                return self.fail(index, ReflectError::invalid_value("the string is not UTF-8"));
            }
            if let spelling @ (Spelling::Hex | Spelling::Custom(..)) = field.spelling() {
                return self.spelt_bytes(index, bytes, spelling);
            }
        }
        self.lead(index);
        self.printer.out.bytes(bytes);
        Flow::Continue(())
    }

    #[inline(never)]
    fn message(&mut self, index: usize, message: &dyn Reflect) -> Flow {
        self.nested(
            index,
            #[inline(always)]
            |printer, parent| printer.message(message, || parent.field(index)),
        )
    }

    #[inline(never)]
    fn list(&mut self, index: usize, list: &dyn ListAccess) -> Flow {
        self.nested(
            index,
            #[inline(always)]
            |printer, parent| printer.list(field_at(parent, index)?, list),
        )
    }

    fn map(&mut self, index: usize, map: &dyn MapAccess) -> Flow {
        self.nested(index, |printer, parent| printer.map(field_at(parent, index)?, map))
    }
}

#[inline(always)]
fn field_at(parent: &impl Parent, index: usize) -> Result<FieldDescriptor<'_>, ReflectError> {
    parent.field(index).ok_or_else(|| ReflectError::no_field_at(index))
}
