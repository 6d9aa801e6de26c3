//! The [`Source`] of a map field. JSON has every key as a string, and no key twice.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;

use jiter::Peek;

use super::number::Integer;
use super::source::FieldSource;
use crate::Arena;
use crate::format::{ErrorKind, Quoted};
use crate::json::tokens::{Parsed, Tokens};
use crate::raw::budget::Budget;
use crate::reflect::{Edit, MapStep, ReflectError, ReflectMut, Source, Value};

pub(super) struct MapSource<'s, 'de, 'o, T> {
    values: FieldSource<'s, 'de, 'o, T>,
    /// What the map was last told to do. Before the first entry it is `End`.
    step: MapStep,
    key: Cow<'de, str>,
    key_start: usize,
    /// The offset of the object.
    start: usize,
    /// The keys so far, when the map may have held others before and so cannot tell which are repeated.
    merged: Option<BTreeSet<Cow<'de, str>>>,
}

impl<'s, 'de, 'o, T: Tokens<'de>> MapSource<'s, 'de, 'o, T> {
    pub(super) fn new(values: FieldSource<'s, 'de, 'o, T>) -> Self {
        Self { values, step: MapStep::End, key: Cow::Borrowed(""), key_start: 0, start: 0, merged: None }
    }

    /// Adds the entry that was being read, if any, to the path of `error`.
    #[cold]
    pub(super) fn locate(&self, error: ReflectError) -> ReflectError {
        if self.step == MapStep::Value { error.in_entry(&Value::from(&*self.key)) } else { error }
    }

    /// Reads up to the value of the next entry that is not ignored, and tells whether there is one.
    #[inline(never)]
    fn next_entry(&mut self) -> Parsed<bool> {
        let mut first = self.step == MapStep::End;
        if first {
            self.values.parser.tokens.expect(Peek::Object, "an object")?;
            self.start = self.values.parser.tokens.start;
        }
        loop {
            let parser = &mut *self.values.parser;
            if !parser.tokens.has_key(core::mem::take(&mut first))? {
                return Ok(false);
            }
            self.key_start = parser.tokens.start;
            self.key = parser.tokens.key()?;
            if parser.merging && !self.merged.get_or_insert_default().insert(self.key.clone()) {
                return Err(self.duplicate());
            }
            if !self.values.skip_unknown_enum()? {
                return self.values.parser.tokens.guard.descend(self.key_start).map(|()| true);
            }
        }
    }

    fn integer<N: Integer>(&mut self) -> Parsed<N> {
        if self.step != MapStep::Key {
            return self.values.parser.integer();
        }
        self.key.parse().map_err(|_| self.bad_key(ErrorKind::InvalidValue, "is not", N::NAME))
    }

    /// Reads the object again, to refuse the key that the map has found to be repeated.
    #[cold]
    fn find_duplicate(&mut self) -> Parsed {
        let (parser, mut first) = (&mut *self.values.parser, true);
        parser.tokens.offset = self.start;
        while parser.tokens.has_key(core::mem::take(&mut first))? {
            (self.key_start, self.key) = (parser.tokens.start, parser.tokens.key()?);
            if !self.merged.get_or_insert_default().insert(self.key.clone()) {
                return Err(self.duplicate());
            }
            parser.tokens.skip(false)?;
        }
        Err(parser.tokens.guard.fail(
            ErrorKind::Duplicate,
            self.start,
            "two of the object's keys stand for the same one",
        ))
    }

    #[cold]
    fn duplicate(&mut self) -> ReflectError {
        self.bad_key(ErrorKind::Duplicate, "is given", "twice")
    }

    #[cold]
    fn bad_key(&mut self, kind: ErrorKind, verb: &str, what: &str) -> ReflectError {
        self.values.parser.tokens.guard.fail(
            kind,
            self.key_start,
            format_args!("the key {} {verb} {what}", Quoted(&self.key)),
        )
    }
}

impl<'t, 'de: 't, T: Tokens<'de>> Source<'t> for MapSource<'_, 'de, '_, T> {
    fn bool(&mut self) -> Parsed<bool> {
        if self.step != MapStep::Key {
            return self.values.bool();
        }
        self.key.parse().map_err(|_| self.bad_key(ErrorKind::InvalidValue, "is not", r#""true" or "false""#))
    }

    fn i32(&mut self) -> Parsed<i32> {
        self.integer()
    }

    fn i64(&mut self) -> Parsed<i64> {
        self.integer()
    }

    fn u32(&mut self) -> Parsed<u32> {
        self.integer()
    }

    fn u64(&mut self) -> Parsed<u64> {
        self.integer()
    }

    fn f32(&mut self) -> Parsed<f32> {
        self.values.f32()
    }

    fn f64(&mut self) -> Parsed<f64> {
        self.values.f64()
    }

    fn enum_number(&mut self) -> Parsed<i32> {
        self.values.enum_number()
    }

    fn string(&mut self) -> Parsed<Cow<'_, str>> {
        if self.step == MapStep::Key { Ok(Cow::Borrowed(&self.key)) } else { self.values.string() }
    }

    fn lasting_string(&mut self) -> Parsed<Cow<'t, str>> {
        if self.step == MapStep::Key { Ok(self.key.clone()) } else { self.values.lasting_string() }
    }

    fn bytes(&mut self) -> Parsed<Cow<'_, [u8]>> {
        self.values.bytes()
    }

    fn message(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed {
        self.values.message(target)
    }

    fn next_element(&mut self) -> Parsed<bool> {
        Err(ReflectError::wrong_shape(Edit::Merge))
    }

    fn next_in_map(&mut self) -> Parsed<MapStep> {
        self.step = match self.step {
            MapStep::Key => MapStep::Value,
            MapStep::Value => {
                self.values.parser.tokens.guard.ascend();
                MapStep::Insert
            }
            MapStep::Insert | MapStep::End => match self.next_entry()? {
                true => MapStep::Key,
                false => MapStep::End,
            },
        };
        Ok(self.step)
    }

    fn repeated_key(&mut self) -> Parsed {
        if self.values.parser.merging { Ok(()) } else { self.find_duplicate() }
    }

    fn charge(&mut self, size: usize) -> Parsed {
        self.values.charge(size)
    }

    fn budget(&mut self) -> Option<&mut Budget> {
        self.values.budget()
    }

    fn require_stack(&mut self, size: usize) -> Parsed {
        self.values.require_stack(size)
    }

    fn arena(&self) -> Option<&'t Arena> {
        self.values.arena()
    }
}
