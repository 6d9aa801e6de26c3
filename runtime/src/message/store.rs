//! What encoding and decoding ask of a `#[field(unknown)]`.

use super::unknown::{UnknownFields, UnknownFieldsRef};
use crate::field::list::Growable;
use crate::field::{InArena, Memory, Merging, arena_of};
use crate::raw::arena::Arena;
use crate::raw::budget::Budget;
use crate::raw::place;
use crate::wire::context::Context;
use crate::wire::reader::Reader;

/// Records on their way to a message's unknown fields.
#[derive(Clone, Copy)]
pub enum Unknown<'de> {
    /// These bytes of the input.
    Input(&'de [u8]),
    /// Those that the context has set aside.
    EnumValues,
}

/// The type of a `#[field(unknown)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot keep unknown fields",
    note = "use `tagwire::UnknownFields`, or `tagwire::UnknownFieldsRef<'a>` in an arena struct"
)]
pub trait UnknownStore: Default {
    /// The encoded fields.
    fn stored(&self) -> &[u8];

    /// This store, as decoding sees it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keeper<'de, A>(&mut self) -> Option<&mut dyn Keep<'de, A>>
    where
        Self: Keep<'de, A>,
    {
        Some(self)
    }

    /// Appends the fields of `other`.
    #[inline]
    fn merge_from_field<'de, A>(field: &mut Self, other: &Self, how: &Merging<'de, '_, A>)
    where
        Self: Keep<'de, A>,
    {
        field.merge_from(other, how.arena);
    }
}

/// Takes records that live for `'de`, in a call whose memory is `A`. An enum with an unknown variant is such a
/// store itself.
pub trait Keep<'de, A> {
    /// Appends what decoding found.
    fn keep(&mut self, unknown: Unknown<'de>, cx: &mut Context<'de, '_>) -> Option<()>;

    /// Lets `change` change the fields.
    fn change(
        &mut self,
        _arena: Option<&'de Arena>,
        _change: &mut dyn FnMut(&mut UnknownFields),
    ) -> Result<(), Unchanged> {
        Err(Unchanged::NoStore)
    }

    /// Appends the fields of `other`.
    fn merge_from(&mut self, _other: &Self, _arena: Option<&'de Arena>)
    where
        Self: Sized,
    {
    }
}

/// Why unknown fields cannot be changed.
pub enum Unchanged {
    /// An enum would give up its member for them.
    NoStore,
    /// They are borrowed, and there is no arena for the result.
    NoArena,
}

impl UnknownStore for UnknownFields {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<'de, A> Keep<'de, A> for UnknownFields {
    #[inline(never)]
    fn keep(&mut self, unknown: Unknown<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
        match unknown {
            Unknown::Input(records) => {
                if self.is_empty() {
                    cx.charge(Self::FIRST_SIZE, Reader::new(records))?;
                }
                self.append(records);
            }
            Unknown::EnumValues => self.append(&cx.take_unknown_enums()),
        }
        Some(())
    }

    fn change(&mut self, _: Option<&'de Arena>, change: &mut dyn FnMut(&mut UnknownFields)) -> Result<(), Unchanged> {
        change(self);
        Ok(())
    }

    #[inline]
    fn merge_from(&mut self, other: &Self, _: Option<&'de Arena>) {
        self.merge(other);
    }
}

impl UnknownStore for UnknownFieldsRef<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored(&self) -> &[u8] {
        self.0
    }
}

impl<'a> UnknownFieldsRef<'a> {
    /// Appends a copy of whole, well-formed records.
    fn append(&mut self, records: &[u8], arena: &'a Arena, memory: &mut Budget) -> Option<()> {
        let mut tail = self.0.open::<InArena>(records.len(), Some(arena), memory, |&byte| byte)?;
        place::extend(&mut tail, records.iter().copied());
        Some(())
    }
}

impl<'de: 'a, 'a, A: Memory> Keep<'de, A> for UnknownFieldsRef<'a> {
    #[inline(never)]
    fn keep(&mut self, unknown: Unknown<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
        let arena = arena_of::<A>(cx.arena);
        match unknown {
            Unknown::Input(records) if self.is_empty() => self.0 = records,
            Unknown::Input(records) => {
                self.append(records, arena, &mut cx.memory).or_else(|| cx.overspent(Reader::new(records)))?
            }
            Unknown::EnumValues => self.append(&cx.take_unknown_enums(), arena, &mut Budget::unlimited())?,
        }
        Some(())
    }

    fn change(
        &mut self,
        arena: Option<&'de Arena>,
        change: &mut dyn FnMut(&mut UnknownFields),
    ) -> Result<(), Unchanged> {
        let (arena, mut fields) = (arena.ok_or(Unchanged::NoArena)?, UnknownFields::from(*self));
        change(&mut fields);
        self.0 = arena.alloc_slice(fields.as_bytes());
        Ok(())
    }

    #[inline]
    fn merge_from(&mut self, other: &Self, arena: Option<&'de Arena>) {
        if self.is_empty() {
            *self = *other;
        } else if !other.is_empty() {
            self.append(other.0, arena_of::<A>(arena), &mut Budget::unlimited());
        }
    }
}

/// Drops what an enum cannot keep, because it has a known member or its `#[field(unknown)]` variant holds nothing.
pub fn discard_unknown(cx: &mut Context<'_, '_>) -> Option<()> {
    cx.truncate_unknown_enums(0);
    Some(())
}
