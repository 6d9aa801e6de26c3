//! Decoding a [`DynamicRef`] in one pass, with the types' tables and the codecs of derived fields.
//!
//! This reads fields in any order, and leaves what is rare to the decoder of `DynamicMessage`, so that those rules are
//! written once: a message or a map that comes in pieces, a number that a closed enum does not list, a map entry that is
//! not a key and then a value, a key that is not UTF-8, and a field that is far out of order. A function that meets any
//! of these *declines*: it gives `None` and records no error. The message that it was reading is then read again by that
//! decoder, and copied to the arena.

use super::DynamicRef;
use super::cell::{self, Cell, UNKNOWN};
use super::values::match_values;
use crate::descriptor::decode_table::{DecodeTable, Entry, Op, Type, Types};
use crate::field::InArena;
use crate::message::store::{Keep, Unknown};
use crate::raw::budget::Budget;
use crate::raw::place::Place;
use crate::raw::row::Row;
use crate::raw::unlikely;
use crate::reflect::dynamic::decode::{check_required, failed_in, merge_fields, read_unknown};
use crate::reflect::{DynamicMessage, MessageDescriptor};
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use crate::{Arena, DecodeError, DecodeOptions, UnknownFieldsRef};

/// The most cells that a field which is out of order may move. This keeps time linear for any order.
const MOST_MOVED: usize = 128;

/// The state of one call.
pub(crate) struct Decoder<'a, 'o> {
    pub(crate) cx: Context<'a, 'o>,
    pub(super) arena: &'a Arena,
    pub(super) types: Types<'a>,
    root: MessageDescriptor<'a>,
    /// The bytes that may still be read again. Once they are used up, the next to be read again is the whole input, so
    /// nested messages that all decline do not take quadratic time.
    rereads: Budget,
}

/// The cells of a message that is being decoded.
pub(super) type Open<'a> = Row<'a, Cell<'a>>;

/// The type of that message.
#[inline]
pub(super) fn owner_of<'a>(open: &mut Open<'a>) -> MessageDescriptor<'a> {
    cell::type_of(open.elements())
}

impl<'a, 'o> Decoder<'a, 'o> {
    /// A decoder for `bytes`, which are a message of the type `root`. The caller checks the limit on size.
    #[inline(always)]
    pub(crate) fn new(
        root: MessageDescriptor<'a>,
        bytes: &'a [u8],
        arena: &'a Arena,
        options: &'o DecodeOptions<'_>,
    ) -> Self {
        let (types, rereads) = (Types::new(root), Budget::new(bytes.len()));
        Self { cx: options.context(bytes), arena, types, root, rereads }
    }

    /// Decodes the context's input. Unless `partial`, it fails if a `required` field is unset.
    #[inline]
    pub(crate) fn run(&mut self, partial: bool) -> Result<DynamicRef<'a>, DecodeError> {
        self.cx.arena = Some(self.arena);
        match self.message(self.types.of(self.root), Reader::new(self.cx.input())) {
            Some(message) if self.cx.is_plain() => Ok(message),
            Some(message) => check_required(&message, &mut self.cx, partial).map(|()| message),
            None => Err(self.cx.take_error(&self.root.name_in_package())),
        }
    }

    /// Decodes the fields in `body`.
    #[inline(never)]
    pub(super) fn message(&mut self, of: Type<'a>, body: Reader<'a>) -> Option<DynamicRef<'a>> {
        self.message_inline(of, body)
    }

    /// The same with no call, for the loop over a list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn message_inline(&mut self, of: Type<'a>, body: Reader<'a>) -> Option<DynamicRef<'a>> {
        self.cx.descend(body)?;
        // Each field takes at least two bytes of input.
        let mut open = self.row(1 + usize::from(of.table.room).min(body.len() / 2), body)?;
        open.store(Cell::Type(0, self.types.descriptor(of)));
        let read = self.fields(&mut open, of.table, body);
        self.cx.ascend();
        if read.is_none() {
            return self.read_again(owner_of(&mut open), body);
        }
        let message = DynamicRef { cells: open.finish() };
        if !of.table.required.is_empty() {
            self.look_for_required(message, of.table);
        }
        Some(message)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields(&mut self, open: &mut Open<'a>, table: &DecodeTable, body: Reader<'a>) -> Option<()> {
        // All the cells so far have indices below `next`.
        let (mut rest, mut next) = (body, 0);
        loop {
            let (tag, r, found) = if let [byte, _, ..] = *rest.bytes()
                && let Some(entry) = table.find_short(byte)
            {
                (entry.tag, rest.split_at(1)?.1, Some(entry))
            } else if rest.is_empty() {
                return Some(());
            } else if let [low @ 0x80..=0xff, high @ 1..0x80, _, ..] = *rest.bytes() {
                let tag = u32::from(low & 0x7f) | u32::from(high) << 7;
                (tag, rest.split_at(2)?.1, table.find_usual(tag))
            } else {
                unlikely();
                let at = rest.tag(0, &mut self.cx);
                (at.tag(), at.rest(), table.find_usual(at.tag()))
            };
            if let Some(entry) = found
                && entry.first >= next
                && !open.is_full()
            {
                let Some(after) = self.usual_record(open, entry, r) else {
                    return self.failed_in(open, entry);
                };
                (rest, next) = (after, entry.index + 1);
            } else {
                unlikely();
                rest = self.any_record(open, table, tag, r)?;
                next = open.elements()[1..].last().map_or(0, |last| last.index().saturating_add(1));
            }
        }
    }

    #[cold]
    fn failed_in<T>(&mut self, open: &mut Open<'a>, entry: &Entry) -> Option<T> {
        if self.cx.has_failed() {
            failed_in(entry.field(owner_of(open)), &mut self.cx);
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

    /// [`record`](Self::record) for a field that is not set yet. The most common types are tested for one by one, as a
    /// processor predicts such branches better than a jump through a table.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn usual_record(&mut self, open: &mut Open<'a>, entry: &Entry, r: Reader<'a>) -> Option<Reader<'a>> {
        macro_rules! try_each {
            ($($op:ident)*) => {{$(
                if entry.is(Op::$op) {
                    return self.record(open, entry, Op::$op, None, entry.tag, r);
                }
            )*}};
        }
        if entry.tag & 7 == WireType::Len as u32 {
            try_each!(Message String Messages Numbers);
        } else {
            try_each!(Int64 Int32 Double);
        }
        self.record(open, entry, entry.op, None, entry.tag, r)
    }

    /// Decodes the record at `r`, which follows `tag`, or a run of them. Unless that leaves the field unset, it appends
    /// a cell, for which there is room. A list starts with the elements of the `earlier` cell.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(
        &mut self,
        open: &mut Open<'a>,
        entry: &Entry,
        op: Op,
        earlier: Option<&Cell<'a>>,
        tag: u32,
        r: Reader<'a>,
    ) -> Option<Reader<'a>> {
        match_values!(self, open, owner_of(open), entry, op, entry.has_presence, r, {
            Op::Numbers => self.numbers(open, entry, earlier, r, tag),
            Op::Messages if earlier.is_none() => self.messages(open, entry, r),
            Op::Messages | Op::List => self.elements(open, entry, earlier, r),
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
        match_values!(self, place, *owner, entry, op, true, r, { Op::Numbers | Op::Messages | Op::List | Op::Map => None })
    }

    #[inline(never)]
    fn group(
        &mut self,
        owner: MessageDescriptor<'a>,
        entry: &Entry,
        r: Reader<'a>,
    ) -> Option<(DynamicRef<'a>, Reader<'a>)> {
        let outer = self.cx.open_group(entry.number());
        let Some(message) = self.message(self.types.within(|| owner, entry), r) else {
            self.cx.abandon_group(outer);
            return None;
        };
        Some((message, self.cx.leave_group(outer, entry.number(), r)?))
    }

    /// Decodes a record whose field may be unknown, out of order or set already, and may find no room.
    #[inline(never)]
    fn any_record(&mut self, open: &mut Open<'a>, table: &DecodeTable, tag: u32, r: Reader<'a>) -> Option<Reader<'a>> {
        let Some(entry) = table.find(tag) else { return self.unknown(open, tag, r) };
        if open.is_full() {
            self.grow(open, r).or_else(|| self.failed_in(open, entry))?;
        }
        let cells = open.elements();
        let (count, later) = (cells.len(), count_from(&cells[1..], entry.index)?);
        let position = count - later;
        let earlier = cells.get(position).filter(|cell| cell.index() == entry.index).copied();
        if matches!(earlier, Some(Cell::Message(..) | Cell::Map(..))) {
            return None;
        }
        let Some(rest) = self.record(open, entry, entry.op, earlier.as_ref(), tag, r) else {
            return self.failed_in(open, entry);
        };
        let cells = open.elements();
        match (earlier.is_some(), cells.len() > count) {
            (true, true) => {
                cells[position] = cells[count];
                open.pop();
            }
            (true, false) => remove(open, position),
            (false, true) => {
                let (added, mut place) = (cells[count], count);
                while place > 1 && cells[place - 1].index() > entry.index {
                    (cells[place], place) = (cells[place - 1], place - 1);
                }
                cells[place] = added;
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
        let mut larger = self.row(2 * open.elements().len(), r)?;
        open.elements().iter().for_each(|&cell| _ = larger.store(cell));
        *open = larger;
        Some(())
    }

    /// Deals with a record that no field accepts: the end of the message's group, or an unknown field.
    #[inline(never)]
    fn unknown(&mut self, open: &mut Open<'a>, tag: u32, r: Reader<'a>) -> Option<Reader<'a>> {
        if self.cx.close_group(tag, r) {
            return Some(r.split_at(r.len())?.1);
        }
        let (record, rest) = read_unknown(owner_of(open), tag, r, &mut self.cx)?;
        let Some(Cell::Unknown(_, unknown)) = open.elements().last_mut() else {
            if open.is_full() {
                self.grow(open, r)?;
            }
            open.store(Cell::Unknown(UNKNOWN, UnknownFieldsRef::from_checked(record)));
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
    let (owner, cells) = (owner_of(open), open.elements());
    let start = cells.len() - count_from(&cells[1..], entry.first)?;
    let oneof_of = |index: u32| Some(owner.field(index as usize)?.oneof()?.index());
    let is_rival = |other: &Cell<'_>| other.index() != entry.index && oneof_of(other.index()) == oneof_of(entry.index);
    if let Some(offset) = cells[start..].iter().position(is_rival) {
        remove(open, start + offset);
    }
    Some(())
}

fn remove(cells: &mut Open<'_>, position: usize) {
    cells.elements().copy_within(position + 1.., position);
    cells.pop();
}
