//! The [`Source`] of one field that is not a map: its value, or the elements of its list.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use jiter::{Jiter, Peek};

use super::digits::Number;
use super::{Parsed, Parser};
use crate::Arena;
use crate::format::ErrorKind;
use crate::raw::budget::Budget;
use crate::reflect::source::make_room;
use crate::reflect::{Edit, EnumDescriptor, MapStep, MessageDescriptor, ReflectError, ReflectMut, ScalarsMut, Source};

pub(super) struct Values<'s, 'de, 'o> {
    pub(super) parser: &'s mut Parser<'de, 'o>,
    pub(super) message: MessageDescriptor<'s>,
    /// The field's index in `message`.
    pub(super) index: usize,
    /// How many elements of the list have been started.
    elements: usize,
}

impl<'s, 'de, 'o> Values<'s, 'de, 'o> {
    /// The index that stands for the outermost message, and comes before that of the first field.
    pub(super) const NO_FIELD: usize = usize::MAX;

    #[inline(always)]
    pub(super) fn new(parser: &'s mut Parser<'de, 'o>, message: MessageDescriptor<'s>, index: usize) -> Self {
        Self { parser, message, index, elements: 0 }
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
    fn numbers<T: Number>(&mut self, list: &mut Vec<T>, read: fn(&mut Self) -> Parsed<T>) -> Parsed {
        self.parser.expect(Peek::Array, "a list")?;
        let count = self.parser.plain_elements(list)?;
        if count > 0 && self.parser.byte(self.parser.offset) == b']' {
            self.parser.offset += 1;
            return Ok(());
        }
        self.elements = count;
        while self.any_next_element()? {
            make_room(list, 1, self)?;
            list.push(read(self)?);
        }
        Ok(())
    }

    #[inline(never)]
    fn any_next_element(&mut self) -> Parsed<bool> {
        if self.elements == 0 {
            self.parser.expect(Peek::Array, "a list")?;
        }
        while self.parser.has_element(self.elements == 0)? {
            self.elements += 1;
            if !self.skip_unknown_enum()? {
                self.parser.start = self.parser.byte_from(self.parser.offset).1;
                return Ok(true);
            }
        }
        self.elements = 0;
        Ok(false)
    }

    /// Whether the options may have the next value skipped.
    #[inline(always)]
    pub(super) fn may_skip(&self) -> bool {
        self.parser.ignoring && self.message.field(self.index).is_some_and(|field| field.is_enum())
    }

    /// Steps over the next value if the options ignore it, as one that the field's enum does not have.
    #[inline(always)]
    pub(super) fn skip_unknown_enum(&mut self) -> Parsed<bool> {
        if !self.may_skip() {
            return Ok(false);
        }
        self.enumeration().map_or(Ok(false), |enumeration| self.parser.skip_unknown_enum(enumeration))
    }
}

impl Parser<'_, '_> {
    /// Reads a value of `enumeration`. Gives `None` if it has no such name, or is closed and has no such number.
    #[inline(always)]
    fn enum_number(&mut self, enumeration: EnumDescriptor<'_>) -> Parsed<Option<i32>> {
        let number = match self.peek() {
            Peek::String => {
                let name = &*self.string("a name")?;
                match enumeration.recall_value(name) {
                    Some(value) => return Ok(Some(value.number())),
                    None => name.parse().ok(),
                }
            }
            Peek::Null if enumeration.is_null_value() => self.step(Jiter::known_null).map(|()| Some(0))?,
            next if next.is_num() => Some(self.integer()?),
            _ => return Err(self.wrong_type("the name or number of an enum value")),
        };
        Ok(number.filter(|&number| enumeration.accepts(number)))
    }

    #[inline(never)]
    fn skip_unknown_enum(&mut self, enumeration: EnumDescriptor<'_>) -> Parsed<bool> {
        let before = self.offset;
        let known = self.enum_number(enumeration)?.is_some();
        if known {
            self.offset = before;
        }
        Ok(!known)
    }

    /// The error for the value that has just been read.
    #[cold]
    fn unknown_enum(&mut self, enumeration: EnumDescriptor<'_>) -> ReflectError {
        let mut tokens = Jiter::new(&self.input.text.as_bytes()[self.start..]);
        let number = &self.input.text[self.start..self.offset];
        let (what, name) = (alloc::format!("{} value", enumeration.name()), tokens.next_str().unwrap_or(number));
        let names = enumeration.values().map(|value| value.name());
        self.guard.unknown(ErrorKind::UnknownEnumValue, self.start, &what, name, names)
    }
}

impl<'t, 'de: 't> Source<'t> for Values<'_, 'de, '_> {
    fn bool(&mut self) -> Parsed<bool> {
        self.parser.bool()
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
        self.parser.string("a string")
    }

    fn lasting_string(&mut self) -> Parsed<Cow<'t, str>> {
        self.parser.string("a string")
    }

    fn bytes(&mut self) -> Parsed<Cow<'_, [u8]>> {
        self.parser.bytes().map(Cow::Owned)
    }

    #[inline]
    fn message(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed {
        self.parser.message(target)
    }

    #[inline]
    fn next_element(&mut self) -> Parsed<bool> {
        let offset = self.parser.offset;
        match (self.elements, self.parser.byte(offset)) {
            (0, b'[') | (1.., b',') if !matches!(self.parser.byte(offset + 1), 0..=b' ' | b']') && !self.may_skip() => {
                (self.elements, self.parser.start, self.parser.offset) = (self.elements + 1, offset + 1, offset + 1);
                Ok(true)
            }
            (1.., b']') => {
                (self.elements, self.parser.offset) = (0, offset + 1);
                Ok(false)
            }
            _ => self.any_next_element(),
        }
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

    fn charge(&mut self, size: usize) -> Parsed {
        self.parser.guard.charge(size, self.parser.start)
    }

    fn budget(&mut self) -> Option<&mut Budget> {
        Some(&mut self.parser.guard.memory)
    }

    fn arena(&self) -> Option<&'t Arena> {
        self.parser.arena
    }
}
