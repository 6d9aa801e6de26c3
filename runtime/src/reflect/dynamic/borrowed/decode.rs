//! Decoding a [`DynamicRef`] in one pass, with the types' tables and the codecs of derived fields.
//!
//! This reads fields in any order, and leaves what is rare to the decoder of `DynamicMessage`, so that those rules are
//! written once: a message or a map that comes in pieces, a number that a closed enum does not list, and a map entry
//! that is not a key and then a value. A function that meets any of these *declines*: it gives `None` and records no
//! error. The message that it was reading is then read again by that decoder, and copied to the arena.

use super::DynamicRef;
use super::cell::{self, Cell, UNKNOWN};
use super::values::match_values;
use crate::descriptor::decode_table::{DecodeTable, Entry, Op, Tables};
use crate::field::InArena;
use crate::message::store::{Keep, Unknown};
use crate::raw::budget::Budget;
use crate::raw::place::Place;
use crate::raw::row::Row;
use crate::raw::unlikely;
use crate::reflect::dynamic::decode::{check_required, failed_in, merge_fields, read_unknown};
use crate::reflect::{DynamicMessage, MessageDescriptor};
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use crate::{Arena, DecodeError, UnknownFieldsRef};

/// The most cells that a field which is out of order may move. This keeps time linear for any order.
const MOST_MOVED: usize = 128;

/// The state of one call.
pub(crate) struct Decoder<'a, 'o> {
    pub(crate) cx: Context<'a, 'o>,
    pub(super) arena: &'a Arena,
    pub(super) tables: Tables<'a>,
    root: MessageDescriptor<'a>,
    /// The bytes that may still be read again. Once they are used up, the next to be read again is the whole input, so
    /// nested messages that all decline do not take quadratic time.
    rereads: Budget,
}

/// A message that is being decoded.
pub(super) struct Open<'a> {
    pub(super) descriptor: MessageDescriptor<'a>,
    pub(super) cells: Row<'a, Cell<'a>>,
}

impl<'a, 'o> Decoder<'a, 'o> {
    /// A decoder for the input of `cx`, which is a message of the type `root`.
    #[inline(always)]
    pub(crate) fn new(root: MessageDescriptor<'a>, mut cx: Context<'a, 'o>, arena: &'a Arena) -> Self {
        cx.arena = Some(arena);
        Self { rereads: Budget::new(cx.input().len()), cx, arena, tables: Tables::new(root), root }
    }

    /// Decodes the context's input. Unless `partial`, it fails if a `required` field is unset.
    #[inline]
    pub(crate) fn run(&mut self, partial: bool) -> Result<DynamicRef<'a>, DecodeError> {
        match self.message(self.root, self.tables.of(self.root), Reader::new(self.cx.input())) {
            Some(message) if self.cx.is_plain() => Ok(message),
            Some(message) => check_required(&message, &mut self.cx, partial).map(|()| message),
            None => Err(self.cx.take_error(&self.root.name_in_package())),
        }
    }

    /// Decodes the fields in `body`.
    #[inline(never)]
    pub(super) fn message(
        &mut self,
        descriptor: MessageDescriptor<'a>,
        table: &DecodeTable,
        body: Reader<'a>,
    ) -> Option<DynamicRef<'a>> {
        self.cx.descend(body)?;
        // Each field takes at least two bytes of input.
        let mut open = Open { descriptor, cells: self.row(1 + usize::from(table.room).min(body.len() / 2), body)? };
        open.cells.store(Cell::Type(0, descriptor));
        let read = self.fields(&mut open, table, body);
        self.cx.ascend();
        if read.is_none() {
            return self.read_again(open.descriptor, body);
        }
        let message = DynamicRef { cells: open.cells.finish() };
        if !table.required.is_empty() {
            self.look_for_required(message, table);
        }
        Some(message)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields(&mut self, open: &mut Open<'a>, table: &DecodeTable, body: Reader<'a>) -> Option<()> {
        // All the cells so far have indices below `next`.
        let (mut rest, mut next) = (body, 0);
        while !rest.is_empty() {
            let at = rest.tag(15, &mut self.cx);
            if let Some(entry) = table.find_usual(at.tag())
                && entry.first >= next
                && !open.cells.is_full()
            {
                let Some(after) = self.record(open, entry, None, at.tag(), at.rest()) else {
                    return self.failed_in(open, entry);
                };
                (rest, next) = (after, entry.index + 1);
            } else {
                unlikely();
                rest = self.any_record(open, table, at.tag(), at.rest())?;
                next = open.cells.elements()[1..].last().map_or(0, |last| last.index().saturating_add(1));
            }
        }
        Some(())
    }

    #[cold]
    fn failed_in<T>(&mut self, open: &Open<'a>, entry: &Entry) -> Option<T> {
        if self.cx.has_failed() {
            failed_in(entry.field(open.descriptor), &mut self.cx);
        }
        None
    }

    #[inline(never)]
    fn look_for_required(&mut self, message: DynamicRef<'a>, table: &DecodeTable) {
        if table.required.iter().any(|&index| cell::search(message.fields(), index).is_err()) {
            self.cx.suspect_unset();
        }
    }

    /// Has the general decoder read a message that has declined.
    #[cold]
    #[inline(never)]
    fn read_again(&mut self, descriptor: MessageDescriptor<'a>, body: Reader<'a>) -> Option<DynamicRef<'a>> {
        let is_root = body.len() == self.cx.input().len();
        if self.cx.has_failed() || !(is_root || self.rereads.spend(1, body.len())) {
            return None;
        }
        let (mut message, before) = (DynamicMessage::new(descriptor), self.cx.memory.left());
        merge_fields(&mut message, body, &mut self.cx)?;
        let lent = before.saturating_sub(self.cx.memory.left());
        let copy = self.copy_message(&message, body);
        self.cx.memory.refund(1, lent);
        copy
    }

    /// An empty row with room for `capacity` elements, which the record at `r` asks for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn row<T: Copy>(&mut self, capacity: usize, r: Reader<'a>) -> Option<Row<'a, T>> {
        self.arena.row(capacity, &mut self.cx.memory).or_else(|| self.cx.overspent(r))
    }

    /// Decodes the record at `r`, which follows `tag`, or a run of them. Unless that leaves the field unset, it appends
    /// a cell, for which there is room. A list starts with the elements of the `earlier` cell.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(
        &mut self,
        open: &mut Open<'a>,
        entry: &Entry,
        earlier: Option<&Cell<'a>>,
        tag: u32,
        r: Reader<'a>,
    ) -> Option<Reader<'a>> {
        match_values!(self, &mut open.cells, &open.descriptor, entry, entry.op, entry.has_presence, r, {
            Op::Numbers => self.numbers(open, entry, earlier, r, tag),
            Op::List => self.elements(open, entry, earlier, r),
            Op::Map => self.map(open, entry, r),
        })
    }

    /// Decodes one element, key or value at `r` into `place`, and gives what follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value(
        &mut self,
        place: &mut impl Place<Cell<'a>>,
        owner: &MessageDescriptor<'a>,
        entry: &Entry,
        op: Op,
        r: Reader<'a>,
    ) -> Option<Reader<'a>> {
        match_values!(self, place, owner, entry, op, true, r, { Op::Numbers | Op::List | Op::Map => None })
    }

    #[inline(never)]
    fn group(
        &mut self,
        owner: &MessageDescriptor<'a>,
        entry: &Entry,
        r: Reader<'a>,
    ) -> Option<(DynamicRef<'a>, Reader<'a>)> {
        let ((descriptor, table), outer) = (self.tables.within(owner, entry), self.cx.open_group(entry.number()));
        let Some(message) = self.message(descriptor, table, r) else {
            self.cx.abandon_group(outer);
            return None;
        };
        Some((message, self.cx.leave_group(outer, entry.number(), r)?))
    }

    /// Decodes a record whose field may be unknown, out of order or set already, and may find no room.
    #[inline(never)]
    fn any_record(&mut self, open: &mut Open<'a>, table: &DecodeTable, tag: u32, r: Reader<'a>) -> Option<Reader<'a>> {
        let Some(entry) = table.find(tag) else { return self.unknown(open, tag, r) };
        if open.cells.is_full() {
            self.grow(open, r).or_else(|| self.failed_in(open, entry))?;
        }
        let cells = open.cells.elements();
        let (count, later) = (cells.len(), count_from(&cells[1..], entry.index)?);
        let position = count - later;
        let earlier = cells.get(position).filter(|cell| cell.index() == entry.index).copied();
        if matches!(earlier, Some(Cell::Message(..) | Cell::Map(..))) {
            return None;
        }
        let Some(rest) = self.record(open, entry, earlier.as_ref(), tag, r) else { return self.failed_in(open, entry) };
        let cells = open.cells.elements();
        match (earlier.is_some(), cells.len() > count) {
            (true, true) => {
                cells[position] = cells[count];
                open.cells.pop();
            }
            (true, false) => remove(&mut open.cells, position),
            (false, true) => {
                (position..count).rev().for_each(|place| cells.swap(place, place + 1));
                if entry.is_in_oneof {
                    remove_rival(open, entry)?;
                }
            }
            (false, false) => {}
        }
        Some(rest)
    }

    /// Moves the cells to a row of twice the size.
    #[inline(never)]
    fn grow(&mut self, open: &mut Open<'a>, r: Reader<'a>) -> Option<()> {
        let mut larger = self.row(2 * open.cells.elements().len(), r)?;
        open.cells.elements().iter().for_each(|&cell| _ = larger.store(cell));
        open.cells = larger;
        Some(())
    }

    /// Deals with a record that no field accepts: the end of the message's group, or an unknown field.
    #[inline(never)]
    fn unknown(&mut self, open: &mut Open<'a>, tag: u32, r: Reader<'a>) -> Option<Reader<'a>> {
        if self.cx.close_group(tag, r) {
            return Some(r.split_at(r.len())?.1);
        }
        let (record, rest) = read_unknown(open.descriptor, tag, r, &mut self.cx)?;
        let Some(Cell::Unknown(_, unknown)) = open.cells.elements().last_mut() else {
            if open.cells.is_full() {
                self.grow(open, r)?;
            }
            open.cells.store(Cell::Unknown(UNKNOWN, UnknownFieldsRef::from_checked(record)));
            return Some(rest);
        };
        // Records that are adjacent in the input stay there.
        let (earlier, cx) = (unknown.as_bytes(), &mut self.cx);
        match cx.input().get(cx.offset(Reader::new(earlier))..cx.offset(rest)) {
            Some(both) if both.len() == earlier.len() + record.len() => *unknown = UnknownFieldsRef::from_checked(both),
            _ => Keep::<InArena>::keep(unknown, Unknown::Input(record), cx)?,
        }
        Some(rest)
    }
}

/// How many of the `fields` have `index` or a later one, unless they are too many to move.
#[inline(always)]
fn count_from(fields: &[Cell<'_>], index: u32) -> Option<usize> {
    let count = fields.iter().rev().take_while(|cell| cell.index() >= index).count();
    (count <= MOST_MOVED).then_some(count)
}

/// Unsets any other member of the oneof that `entry` is in.
#[inline(never)]
fn remove_rival(open: &mut Open<'_>, entry: &Entry) -> Option<()> {
    let (cells, owner) = (open.cells.elements(), open.descriptor);
    let start = cells.len() - count_from(&cells[1..], entry.first)?;
    let oneof_of = |index: u32| Some(owner.field(index as usize)?.oneof()?.index());
    let is_rival = |other: &Cell<'_>| other.index() != entry.index && oneof_of(other.index()) == oneof_of(entry.index);
    if let Some(offset) = cells[start..].iter().position(is_rival) {
        remove(&mut open.cells, start + offset);
    }
    Some(())
}

fn remove(cells: &mut Row<'_, Cell<'_>>, position: usize) {
    cells.elements().copy_within(position + 1.., position);
    cells.pop();
}
