//! The [`Source`] of one field that is not a map: its value, or the elements of its list.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use jiter::{Jiter, Peek};

use super::number::Integer;
use super::{Parsed, Parser};
use crate::Arena;
use crate::format::ErrorKind;
use crate::json::bytes;
use crate::reflect::{Edit, EnumDescriptor, FieldDescriptor, MapStep, ReflectError, ReflectMut, ScalarsMut, Source};

pub(super) struct Values<'s, 'de, 'o> {
    pub(super) parser: &'s mut Parser<'de, 'o>,
    /// `None` for the outermost message.
    field: Option<FieldDescriptor<'s>>,
    /// How many elements of the list have been started.
    elements: usize,
}

impl<'s, 'de, 'o> Values<'s, 'de, 'o> {
    #[inline(always)]
    pub(super) fn new(parser: &'s mut Parser<'de, 'o>, field: Option<FieldDescriptor<'s>>) -> Self {
        Self { parser, field, elements: 0 }
    }

    /// Adds the element that was being read, if any, to the path of `error`.
    #[cold]
    pub(super) fn locate(&self, error: ReflectError) -> ReflectError {
        if self.elements == 0 { error } else { error.in_element(self.elements - 1) }
    }

    #[inline]
    fn enumeration(&self) -> Option<EnumDescriptor<'s>> {
        self.field?.kind().as_enum()
    }

    #[inline(never)]
    fn integers<T: Integer>(&mut self, list: &mut Vec<T>) -> Parsed {
        self.parser.expect(Peek::Array, "a list")?;
        self.elements = self.parser.plain_integers(list, true)?;
        while self.next_element(size_of::<T>())? {
            list.push(self.parser.integer()?);
        }
        Ok(())
    }

    /// Steps over the next value if the options ignore it, as one that the field's enum does not have.
    #[inline(always)]
    pub(super) fn skip_unknown_enum(&mut self) -> Parsed<bool> {
        if !self.parser.options.ignore_unknown_fields {
            return Ok(false);
        }
        self.enumeration().map_or(Ok(false), |enumeration| self.parser.skip_unknown_enum(enumeration))
    }
}

impl Parser<'_, '_> {
    /// Reads a value of `enumeration`. Gives `None` if it has no such name, or is closed and has no such number.
    #[inline]
    fn enum_number(&mut self, enumeration: EnumDescriptor<'_>) -> Parsed<Option<i32>> {
        let number = match self.peek() {
            Peek::String => {
                let name = &*self.string("a name")?;
                match enumeration.value_by_name(name) {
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
        let mut tokens = Jiter::new(&self.input.as_bytes()[self.start..]);
        let number = &self.input[self.start..self.offset];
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
        let decoded = bytes::decode(&self.parser.string("a string of base64")?);
        decoded.map(Cow::Owned).ok_or_else(|| self.parser.fail(ErrorKind::InvalidValue, "the string is not base64"))
    }

    fn message(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed {
        self.parser.message(target)
    }

    #[inline(always)]
    fn next_element(&mut self, size: usize) -> Parsed<bool> {
        if self.elements == 0 {
            self.parser.expect(Peek::Array, "a list")?;
        }
        while self.parser.has_element(self.elements == 0)? {
            self.elements += 1;
            if !self.skip_unknown_enum()? {
                self.parser.guard.charge(size, self.parser.offset)?;
                return Ok(true);
            }
        }
        self.elements = 0;
        Ok(false)
    }

    fn scalars(&mut self, list: ScalarsMut<'_>) -> Parsed {
        match list {
            ScalarsMut::I32(list) => self.integers(list),
            ScalarsMut::I64(list) => self.integers(list),
            ScalarsMut::U32(list) => self.integers(list),
            ScalarsMut::U64(list) => self.integers(list),
            other => other.extend_from(self),
        }
    }

    fn next_in_map(&mut self, _: usize) -> Parsed<MapStep> {
        Err(ReflectError::wrong_shape(Edit::Merge))
    }

    fn charge(&mut self, size: usize) -> Parsed {
        self.parser.guard.charge(size, self.parser.start)
    }

    fn arena(&self) -> Option<&'t Arena> {
        self.parser.arena
    }
}
