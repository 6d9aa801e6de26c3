//! Decoding the lists and maps of a [`DynamicRef`](super::DynamicRef). A run of records is counted, and allocated once.

use alloc::vec::Vec;

use super::cell::{Cell, Number};
use super::decode::{Decoder, Open, owner_of};
use crate::descriptor::decode_table::{Entry, Op};
use crate::field::encoding::Plain;
use crate::field::key::Key;
use crate::field::list::read_records;
use crate::field::map_order::{SHORT_RUN, sort_keyed};
use crate::field::scalar::Varints;
use crate::field::{DecodeValue, InArena};
use crate::raw::place::{Place, Tail};
use crate::raw::row::Row;
use crate::reflect::dynamic::codec::match_numbers;
use crate::reflect::dynamic::store::Stored;
use crate::reflect::{Kind, MessageDescriptor};
use crate::wire::reader::Reader;
use crate::wire::{WireType, skip};

impl<'a> Decoder<'a, '_> {
    /// Decodes a packed list at `r`, or a run of numbers that are not packed.
    #[inline(never)]
    pub(super) fn numbers(
        &mut self,
        open: &mut Open<'a>,
        entry: &Entry,
        earlier: Option<&Cell<'a>>,
        r: Reader<'a>,
        tag: u32,
    ) -> Option<Reader<'a>> {
        macro_rules! read {
            ($variant:ident, $type:ty, $codec:ty) => {
                self.numbers_of::<$type, $codec>(open, entry, earlier, r, tag, <$type>::list)
            };
        }
        match_numbers!(Op, entry.value, read, {
            Op::OpenEnum => self.numbers_of::<i32, Varints<Plain>>(open, entry, earlier, r, tag, Cell::Enums),
            _ => self.closed_enums(open, entry, earlier, r, tag),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn numbers_of<T: Number + 'a, C: DecodeValue<'a, T>>(
        &mut self,
        open: &mut Open<'a>,
        entry: &Entry,
        earlier: Option<&Cell<'a>>,
        r: Reader<'a>,
        tag: u32,
        cell: impl FnOnce(u32, &'a [T]) -> Cell<'a>,
    ) -> Option<Reader<'a>> {
        let mut list = earlier.and_then(T::list_in).unwrap_or_default();
        let rest = read_records::<InArena, _, C>(&mut list, tag, r, &mut self.cx)?;
        if !list.is_empty() {
            open.store(cell(entry.index, list));
        }
        Some(rest)
    }

    #[inline(never)]
    fn closed_enums(
        &mut self,
        open: &mut Open<'a>,
        entry: &Entry,
        earlier: Option<&Cell<'a>>,
        r: Reader<'a>,
        tag: u32,
    ) -> Option<Reader<'a>> {
        let mut list = earlier.and_then(i32::list_in).unwrap_or_default();
        let checked = list.len();
        let Some(rest) = read_records::<InArena, _, Varints<Plain>>(&mut list, tag, r, &mut self.cx) else {
            // The index in the error's path may count unlisted numbers, so the general decoder is to report it.
            self.cx.forget_error();
            return None;
        };
        list[checked..].iter().all(|&number| entry.accepts_number(|| owner_of(open), number)).then_some(())?;
        if !list.is_empty() {
            open.store(Cell::Enums(entry.index, list));
        }
        Some(rest)
    }

    /// Decodes the first run of a list of messages, which starts at `r`. Most such lists have no other.
    #[inline(never)]
    pub(super) fn messages(&mut self, open: &mut Open<'a>, entry: &Entry, r: Reader<'a>) -> Option<Reader<'a>> {
        let count = skip::run_length(entry.tag, WireType::Len, r);
        let (mut list, of) = (self.row(count, r)?, self.types.within(|| owner_of(open), entry));
        let read = self.each_record(
            entry,
            count,
            r,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |this, r| {
                let (body, rest) = r.delimited(&mut this.cx)?;
                list.store(Cell::Message(entry.index, this.message_inline(of, body)?));
                Some(rest)
            },
        );
        let Some(rest) = read else { return self.failed_at_index(list.elements().len()) };
        open.store(Cell::List(entry.index, list.finish()));
        Some(rest)
    }

    /// Decodes the run of strings, bytes, messages or groups that starts at `r`.
    #[inline(never)]
    pub(super) fn elements(
        &mut self,
        open: &mut Open<'a>,
        entry: &Entry,
        earlier: Option<&Cell<'a>>,
        r: Reader<'a>,
    ) -> Option<Reader<'a>> {
        let mut list = if let Some(&Cell::List(_, list)) = earlier { list } else { &[] };
        let (owner, count) = (owner_of(open), skip::run_length(entry.tag, entry.value_wire, r));
        let Some(mut tail) = self.arena.extend(&mut list, count, &mut self.cx.memory, |&cell| cell) else {
            return self.cx.overspent(r);
        };
        let read = self.each_record(entry, count, r, |this, r| this.value(&mut tail, &owner, entry, entry.value, r));
        let Some(rest) = read else { return self.failed_at_index(tail.count()) };
        drop(tail);
        open.store(Cell::List(entry.index, list));
        Some(rest)
    }

    #[cold]
    fn failed_at_index(&mut self, index: usize) -> Option<Reader<'a>> {
        if self.cx.has_failed() {
            self.cx.failed_at_index(index);
        }
        None
    }

    /// Runs `read` on each of the `count` values in the run that starts at `r`, and gives what follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each_record(
        &mut self,
        entry: &Entry,
        mut count: usize,
        mut r: Reader<'a>,
        mut read: impl FnMut(&mut Self, Reader<'a>) -> Option<Reader<'a>>,
    ) -> Option<Reader<'a>> {
        loop {
            let rest = read(self, r)?;
            count -= 1;
            if count == 0 {
                return Some(rest);
            }
            r = rest.split_at(skip::tag_len(entry.tag))?.1;
        }
    }

    /// Decodes the run of map entries that starts at `r`.
    #[inline(never)]
    pub(super) fn map(&mut self, open: &mut Open<'a>, entry: &Entry, r: Reader<'a>) -> Option<Reader<'a>> {
        let (owner, count) = (owner_of(open), skip::run_length(entry.tag, WireType::Len, r));
        let mut cells = self.row(2 * count, r)?;
        let rest = self.each_record(entry, count, r, |this, r| {
            let (body, rest) = r.delimited(&mut this.cx)?;
            this.cx.descend(body)?;
            let read = this.key_and_value(&mut cells, &owner, entry, body);
            this.cx.ascend();
            read.map(|()| rest)
        })?;
        let entries = self.sort(cells.finish().as_chunks_mut().0, r)?;
        open.store(Cell::Map(entry.index, entries));
        Some(rest)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key_and_value(
        &mut self,
        cells: &mut Row<'a, Cell<'a>>,
        owner: &MessageDescriptor<'a>,
        entry: &Entry,
        body: Reader<'a>,
    ) -> Option<()> {
        let key = body.tag(0, &mut self.cx).enter(1, entry.key_wire);
        let rest = match key {
            Some(r) if entry.key == Op::String => self.value(cells, owner, entry, Op::String, r)?,
            Some(r) => self.other_key(cells, owner, entry, r)?,
            None => self.zero(cells, owner, entry, true, body)?,
        };
        let rest = match rest.tag(0, &mut self.cx).enter(2, entry.value_wire) {
            Some(r) => self.value(cells, owner, entry, entry.value, r).or_else(|| {
                if key.is_some() && self.cx.has_failed() {
                    self.cx.path().element(&cells.elements().last()?.value()?);
                }
                None
            })?,
            None => self.zero(cells, owner, entry, false, rest)?,
        };
        rest.is_empty().then_some(())
    }

    #[inline(never)]
    fn other_key(
        &mut self,
        cells: &mut Row<'a, Cell<'a>>,
        owner: &MessageDescriptor<'a>,
        entry: &Entry,
        r: Reader<'a>,
    ) -> Option<Reader<'a>> {
        let rest = self.value(cells, owner, entry, entry.key, r)?;
        cells.elements().last()?.key().map(|_| rest)
    }

    /// Appends the key or the value that an entry has left out at `r`, and gives `r`.
    #[inline(never)]
    fn zero(
        &mut self,
        cells: &mut Row<'a, Cell<'a>>,
        owner: &MessageDescriptor<'a>,
        entry: &Entry,
        is_key: bool,
        r: Reader<'a>,
    ) -> Option<Reader<'a>> {
        let field = entry.field(*owner);
        let kind = if is_key { Kind::Scalar(field.map_key()?) } else { field.kind() };
        if self.cx.has_failed() || kind.as_message().is_some_and(|message| message.required_count() > 0) {
            return None;
        }
        cells.store(self.copy_value(&Stored::zero(field, kind), entry.index, r)?);
        Some(r)
    }

    /// Sorts the entries that were read from `r` on by key, and keeps the last of those that share one.
    #[inline(always)]
    fn sort(&mut self, entries: &'a mut [[Cell<'a>; 2]], r: Reader<'a>) -> Option<&'a [[Cell<'a>; 2]]> {
        let mut repeats = false;
        if entries.len() <= SHORT_RUN {
            for mut place in 1..entries.len() {
                while place > 0 {
                    let order = key_of(&entries[place - 1]).cmp(&key_of(&entries[place]));
                    repeats |= order.is_eq();
                    if order.is_le() {
                        break;
                    }
                    entries.swap(place - 1, place);
                    place -= 1;
                }
            }
        } else if !entries.is_sorted_by(|left, right| key_of(left) < key_of(right)) {
            let (count, size) = (u32::try_from(entries.len()).ok()?, entries.len() * size_of::<u128>());
            self.cx.charge(size, r)?;
            repeats = sort_keyed(entries, key_of, &mut (0..count.into()).collect::<Vec<_>>());
            self.cx.memory.refund(1, size);
        }
        Some(if repeats { keep_last(entries) } else { entries })
    }
}

#[inline(always)]
fn key_of<'a>([key, _]: &[Cell<'a>; 2]) -> Key<&'a str> {
    key.key().unwrap_or(Key::Bool(false))
}

/// Drops each entry whose key the next one has.
fn keep_last<'e, 'a>(entries: &'e mut [[Cell<'a>; 2]]) -> &'e [[Cell<'a>; 2]] {
    let mut kept = 0;
    for place in 0..entries.len() {
        if entries.get(place + 1).is_none_or(|next| key_of(next) != key_of(&entries[place])) {
            entries[kept] = entries[place];
            kept += 1;
        }
    }
    &entries[..kept]
}
