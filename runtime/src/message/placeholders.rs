//! The walks over the fields of a message that may hold placeholders: at the two ends of its first piece, and for
//! builders and parsers, which set one field at a time.

use super::api::Message;
use super::fields::{Fields, PlaceholderVisitor, Summary};
use crate::field::EncodeField;
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use alloc::vec::Vec;

/// Whether a new `M` may hold a placeholder.
pub(crate) const fn has_placeholder<M: Message>() -> bool {
    Summary::of(M::field_list).has_placeholder
}

/// One end of a message's first piece.
struct Piece<'c, 'de, 'o> {
    cx: &'c mut Context<'de, 'o>,
    body: Reader<'de>,
    is_ending: bool,
    noted: Option<()>,
}

impl PlaceholderVisitor for Piece<'_, '_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<T, C: EncodeField<T>>(&mut self, field: &T, number: u32) {
        let (id, cx) = (C::id(field, number), &mut *self.cx);
        if !self.is_ending && id.bit() != 0 {
            cx.awaited |= id.bit();
        } else if self.is_ending && (!cx.awaits(id) || C::may_be_absent()) {
            cx.saw(id);
        } else if !self.is_ending || id.bit() != 0 {
            self.noted = self.noted.and_then(|()| cx.note_placeholder(id, self.body));
        }
    }
}

/// A walk over the fields of a message, at one end of its first piece.
type Walk<'de, M> = fn(&M, Reader<'de>, &mut Context<'de, '_>) -> Option<()>;

/// [`start`], if `M` may hold a placeholder. As with `bounded_decoder`, a build then spends nothing on other messages.
pub(super) const fn starter<'de, M: Message>() -> Option<Walk<'de, M>> {
    if has_placeholder::<M>() { Some(start) } else { None }
}

/// The same for [`end`].
pub(super) const fn ender<'de, M: Message>() -> Option<Walk<'de, M>> {
    if has_placeholder::<M>() { Some(end) } else { None }
}

/// Starts to await the fields of `message`, whose first piece is `body`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn start<'de>(message: &impl Message, body: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    let mut piece = Piece { cx, body, is_ending: false, noted: Some(()) };
    message.field_list().visit_placeholders(&mut piece);
    piece.noted
}

/// Leaves a note for each field that the piece did not bring, and that has no zero.
#[inline(never)]
fn end<'de>(message: &impl Message, body: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    let mut piece = Piece { cx, body, is_ending: true, noted: Some(()) };
    message.field_list().visit_placeholders(&mut piece);
    piece.noted
}

/// The numbers of the fields of one message that have not been given a value, and may hold placeholders.
#[derive(Clone, Default)]
pub(crate) struct Awaited {
    /// One bit for each number below 64.
    low: u64,
    high: Vec<u32>,
}

impl Awaited {
    /// Those of `message`, which is new.
    #[inline]
    pub(crate) fn of<M: Message>(message: &M) -> Self {
        let mut this = Self::default();
        if const { has_placeholder::<M>() } {
            message.field_list().visit_placeholders(&mut this);
        }
        this
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.low == 0 && self.high.is_empty()
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.low.checked_shr(number).map_or_else(|| self.high.contains(&number), |bits| bits & 1 == 1)
    }

    #[inline]
    pub(crate) fn insert(&mut self, number: u32) {
        match 1u64.checked_shl(number) {
            Some(bit) => self.low |= bit,
            None if self.high.contains(&number) => {}
            None => self.high.push(number),
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, number: u32) {
        match 1u64.checked_shl(number) {
            Some(bit) => self.low &= !bit,
            None => self.high.retain(|&other| other != number),
        }
    }

    /// The first of them that has no zero, and so is missing from `message`.
    #[cfg(feature = "reflect")]
    pub(crate) fn first_missing(&self, message: &impl Message) -> Option<u32> {
        struct Search<'a>(&'a Awaited, Option<u32>);

        impl PlaceholderVisitor for Search<'_> {
            fn visit<T, C: EncodeField<T>>(&mut self, _: &T, number: u32) {
                if self.1.is_none() && self.0.contains(number) && !C::may_be_absent() {
                    self.1 = Some(number);
                }
            }
        }

        let mut search = Search(self, None);
        message.field_list().visit_placeholders(&mut search);
        search.1
    }
}

impl PlaceholderVisitor for Awaited {
    #[inline]
    fn visit<T, C: EncodeField<T>>(&mut self, _: &T, number: u32) {
        self.insert(number);
    }
}
