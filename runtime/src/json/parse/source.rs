//! The [`Source`] of one field that is not a map: its value, or the elements of its list.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use jiter::Peek;

use super::Parser;
use crate::Arena;
use crate::field::adapter::Spelling;
use crate::format::ErrorKind;
use crate::json::scan::Number;
use crate::json::tokens::{Parsed, Tokens};
use crate::raw::budget::Budget;
use crate::reflect::source::make_room;
use crate::reflect::{Edit, EnumDescriptor, MapStep, MessageDescriptor, ReflectError, ReflectMut, ScalarsMut, Source};

pub(super) struct FieldSource<'s, 'de, 'o, T> {
    pub(super) parser: &'s mut Parser<'de, 'o, T>,
    pub(super) message: MessageDescriptor<'s>,
    /// The field's index in `message`.
    pub(super) index: usize,
    /// How many elements of the list have been started.
    elements: usize,
}

impl<'s, 'de, 'o, T: Tokens<'de>> FieldSource<'s, 'de, 'o, T> {
    #[inline(always)]
    pub(super) fn new(parser: &'s mut Parser<'de, 'o, T>, message: MessageDescriptor<'s>, index: usize) -> Self {
        Self { parser, message, index, elements: 0 }
    }

    /// A source that has no field yet. Its index wraps round to that of the first.
    #[inline(always)]
    pub(super) fn before_first(parser: &'s mut Parser<'de, 'o, T>, message: MessageDescriptor<'s>) -> Self {
        Self::new(parser, message, usize::MAX)
    }

    /// Adds the element that was being read, if any, to the path of `error`.
    #[cold]
    pub(super) fn locate(&self, error: ReflectError) -> ReflectError {
        if self.elements == 0 { error } else { error.in_element(self.elements - 1) }
    }

    #[inline]
    fn enumeration(&self) -> Option<EnumDescriptor<'s>> {
        self.message.field(self.index)?.kind().as_enum()
    }

    #[inline(never)]
    fn numbers<N: Number>(&mut self, list: &mut Vec<N>, read: fn(&mut Self) -> Parsed<N>) -> Parsed {
        self.parser.tokens.expect(Peek::Array, "a list")?;
        let before = list.len();
        self.parser.tokens.plain_elements(list);
        self.elements = list.len() - before;
        while self.next_element()? {
            make_room(list, 1, self)?;
            list.push(read(self)?);
        }
        Ok(())
    }

    /// Steps over the next value if the options ignore it, as one that the field's enum does not have.
    #[inline(always)]
    pub(super) fn skip_unknown_enum(&mut self) -> Parsed<bool> {
        if self.parser.ignoring && self.message.json_keys().get(self.index).is_some_and(|key| key.is_enum) {
            return self.skip_if_unknown();
        }
        Ok(false)
    }

    #[inline(never)]
    fn skip_if_unknown(&mut self) -> Parsed<bool> {
        let Some(enumeration) = self.enumeration() else { return Ok(false) };
        let before = self.parser.tokens.offset;
        let known = self.parser.enum_number(enumeration)?.is_some();
        if known {
            self.parser.tokens.offset = before;
        }
        Ok(!known)
    }
}

impl<'de, T: Tokens<'de>> Parser<'de, '_, T> {
    /// Reads a value of `enumeration`. Gives `None` if it has no such name, or is closed and has no such number.
    #[inline(always)]
    fn enum_number(&mut self, enumeration: EnumDescriptor<'_>) -> Parsed<Option<i32>> {
        let number = match self.tokens.peek() {
            Peek::String => {
                let name = &*self.tokens.string("a name")?;
                match enumeration.value_by_name(name) {
                    Some(value) => return Ok(Some(value.number())),
                    None => name.parse().ok(),
                }
            }
            Peek::Null if enumeration.is_null_value() => self.tokens.skip_scalar().map(|()| Some(0))?,
            next if next.is_num() => Some(self.integer()?),
            _ => return Err(self.tokens.wrong_type("the name or number of an enum value")),
        };
        Ok(number.filter(|&number| enumeration.accepts(number)))
    }

    /// The error for the value that has just been read.
    #[cold]
    fn unknown_enum(&mut self, enumeration: EnumDescriptor<'_>) -> ReflectError {
        let start = self.tokens.start;
        self.tokens.offset = start;
        let (what, names) = (alloc::format!("{} value", enumeration.name()), enumeration.values().map(|v| v.name()));
        match self.tokens.numeral("a name") {
            Ok(given) => self.tokens.guard.unknown(ErrorKind::UnknownEnumValue, start, &what, &given.text(), names),
            Err(error) => error,
        }
    }
}

impl<'t, 'de: 't, T: Tokens<'de>> Source<'t> for FieldSource<'_, 'de, '_, T> {
    fn bool(&mut self) -> Parsed<bool> {
        self.parser.tokens.bool()
    }

    #[inline]
    fn i32(&mut self) -> Parsed<i32> {
        self.parser.integer()
    }

    #[inline]
    fn i64(&mut self) -> Parsed<i64> {
        self.parser.integer()
    }

    #[inline]
    fn u32(&mut self) -> Parsed<u32> {
        self.parser.integer()
    }

    #[inline]
    fn u64(&mut self) -> Parsed<u64> {
        self.parser.integer()
    }

    fn f32(&mut self) -> Parsed<f32> {
        self.parser.f32()
    }

    fn f64(&mut self) -> Parsed<f64> {
        self.parser.f64()
    }

    fn enum_number(&mut self) -> Parsed<i32> {
        let Some(enumeration) = self.enumeration() else { return self.parser.integer() };
        self.parser.enum_number(enumeration)?.ok_or_else(|| self.parser.unknown_enum(enumeration))
    }

    fn string(&mut self) -> Parsed<Cow<'_, str>> {
        self.parser.tokens.string("a string")
    }

    fn lasting_string(&mut self) -> Parsed<Cow<'t, str>> {
        self.parser.tokens.string("a string")
    }

    fn bytes(&mut self) -> Parsed<Cow<'_, [u8]>> {
        match self.message.field(self.index).map(|field| field.spelling()) {
            None | Some(Spelling::Base64) => self.parser.tokens.bytes().map(Cow::Owned),
            Some(spelling) => self.parser.tokens.spelt_bytes(spelling).map(Cow::Owned),
        }
    }

    #[inline]
    fn message(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed {
        let descriptor = target.detached_descriptor();
        if descriptor.well_known().is_none() && self.parser.tokens.peek() == Peek::Object {
            self.parser.object(target, descriptor)
        } else {
            self.parser.any_message(target, descriptor, self.message.field(self.index))
        }
    }

    #[inline]
    fn next_element(&mut self) -> Parsed<bool> {
        if self.elements == 0 {
            self.parser.tokens.expect(Peek::Array, "a list")?;
        }
        while self.parser.tokens.has_element(self.elements == 0)? {
            self.elements += 1;
            if !self.skip_unknown_enum()? {
                return Ok(true);
            }
        }
        self.elements = 0;
        Ok(false)
    }

    fn scalars(&mut self, list: ScalarsMut<'_>) -> Parsed {
        match list {
            ScalarsMut::I32(list) => self.numbers(list, Self::i32),
            ScalarsMut::I64(list) => self.numbers(list, Self::i64),
            ScalarsMut::U32(list) => self.numbers(list, Self::u32),
            ScalarsMut::U64(list) => self.numbers(list, Self::u64),
            ScalarsMut::F32(list) => self.numbers(list, Self::f32),
            ScalarsMut::F64(list) => self.numbers(list, Self::f64),
            other => other.extend_from(self),
        }
    }

    fn next_in_map(&mut self) -> Parsed<MapStep> {
        Err(ReflectError::wrong_shape(Edit::Merge))
    }

    #[inline]
    fn charge(&mut self, size: usize) -> Parsed {
        let cursor = &mut *self.parser.tokens;
        cursor.guard.charge(size, cursor.start)
    }

    fn require_stack(&mut self, size: usize) -> Parsed {
        let cursor = &mut *self.parser.tokens;
        cursor.guard.require_stack(size, cursor.start)
    }

    #[inline]
    fn budget(&mut self) -> Option<&mut Budget> {
        Some(&mut self.parser.tokens.guard.memory)
    }

    fn arena(&self) -> Option<&'t Arena> {
        self.parser.arena
    }
}
