//! Finds the later pieces of a message, so that an adapter converts its value once for all of them and not once for
//! each; and the later elements of a list that is costly to extend, or must have a certain length.
//!
//! A singular message may come in any number of records, and so may each message around it. Once a large adapted value
//! has had a second piece, decoding keeps a list of the open messages that are not in their first piece. The value's
//! later pieces are in the rest of its parent, and in the later pieces of those messages.

use super::context::{Context, Limits};
use super::reader::Reader;
use super::{WireType, skip};
use alloc::{collections::BTreeSet, vec, vec::Vec};
use core::ops::Range;

/// Tells whether a number is that of a member of one oneof.
pub(crate) type IsMember = fn(u32) -> bool;

/// About the bytes that it takes to note one later record, in lists that grow by doubling and in a tree.
const RECORD_COST: usize = 128;

/// A piece of a message that is being decoded. Its ranges are of the input.
struct Piece {
    /// The levels of nesting that its parent has left.
    depth: usize,
    number: u32,
    /// The wire type of its records, besides a length.
    wire: WireType,
    body: Range<usize>,
    /// The rest of its parent's piece.
    rest: Range<usize>,
    oneof: Option<IsMember>,
}

#[derive(Default)]
pub(super) struct Pieces {
    is_watching: bool,
    /// From the outermost.
    open: Vec<Piece>,
    /// The offset of the last message that was a member of a oneof.
    member: Option<(usize, IsMember)>,
    /// The offsets of the pieces that were merged ahead of their turn.
    merged: BTreeSet<usize>,
    /// The records that searches have stepped over.
    steps: usize,
}

/// A record that comes later in the input.
pub(crate) struct Later<'de> {
    pub(crate) tag: u32,
    /// Its value, and nothing after that.
    pub(crate) value: Reader<'de>,
    body: Range<usize>,
}

impl Pieces {
    fn open(&mut self, piece: Piece) {
        while self.open.pop_if(|other| other.depth <= piece.depth).is_some() {}
        self.open.push(piece);
    }
}

impl<'de> Context<'de, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn watches_pieces(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.pieces.is_watching)
    }

    /// Tells that the record at `r` is a later piece of a member of a oneof.
    #[cold]
    #[inline(never)]
    pub(crate) fn enter_member(&mut self, r: Reader<'de>, is_member: IsMember) {
        if self.watches_pieces() {
            self.rare().pieces.member = Some((self.offset(r), is_member));
        }
    }

    /// Tells that the record at `r` is a later piece of the message in field `number`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter_later_piece(&mut self, number: u32, r: Reader<'de>) {
        if !self.is_plain() {
            self.open_piece(number, r);
        }
    }

    #[cold]
    #[inline(never)]
    fn open_piece(&mut self, number: u32, r: Reader<'de>) -> Option<()> {
        self.watches_pieces().then_some(())?;
        let (body, rest) = r.delimited(&mut Context::new(self.input(), &Limits::DEFAULT))?;
        let (depth, offset, body, rest) = (self.depth(), self.offset(r), self.range(body), self.range(rest));
        let pieces = &mut self.rare().pieces;
        let oneof = pieces.member.filter(|member| member.0 == offset).map(|member| member.1);
        pieces.open(Piece { depth, number, wire: WireType::Len, body, rest, oneof });
        Some(())
    }

    fn range(&self, r: Reader<'de>) -> Range<usize> {
        self.offset(r)..self.offset(r).wrapping_add(r.len())
    }

    /// Whether the record whose value is at `r` was taken ahead of its turn.
    #[inline]
    pub(crate) fn was_merged(&mut self, r: Reader<'de>) -> bool {
        let offset = self.offset(r);
        self.watches_pieces() && self.rare().pieces.merged.remove(&offset)
    }

    /// Pieces of the message in field `number` that come after the one at `r`, in order. The caller merges them now.
    #[cold]
    pub(crate) fn take_later_pieces(&mut self, number: u32, r: Reader<'de>) -> Option<Vec<Later<'de>>> {
        let (offset, pieces) = (self.offset(r), &mut self.rare().pieces);
        let was_watching = core::mem::replace(&mut pieces.is_watching, true);
        if !was_watching {
            // Nothing has noted whether the field is in a oneof, so a search must take any other for a rival.
            pieces.member = Some((offset, |_| true));
        }
        if !was_watching || self.open_piece(number, r).is_none() {
            return Some(Vec::new());
        }
        self.take_later(offset, r)
    }

    /// Has `merge` merge each of the `later` pieces. A search from inside one cannot see the others, so it must not
    /// reach past them either: the messages around them are hidden from it.
    #[cold]
    pub(crate) fn merge_later(
        &mut self,
        later: Vec<Later<'de>>,
        merge: &mut dyn FnMut(&Later<'de>, &mut Self) -> Option<Reader<'de>>,
    ) -> Option<()> {
        let open = core::mem::take(&mut self.rare().pieces.open);
        later.iter().try_for_each(|piece| merge(piece, self).map(drop))?;
        self.rare().pieces.open = open;
        Some(())
    }

    /// The records of the list or the message `number`, whose values have wire type `wire`, from `r` on. The caller
    /// decodes them now.
    #[cold]
    pub(crate) fn take_later_elements(
        &mut self,
        number: u32,
        wire: WireType,
        r: Reader<'de>,
    ) -> Option<Vec<Later<'de>>> {
        let (depth, rest) = (self.depth(), self.range(r));
        // The end of the last record is within each message around it.
        let (offset, pieces) = (rest.start.wrapping_sub(1), &mut self.rare().pieces);
        pieces.is_watching = true;
        pieces.open(Piece { depth, number, wire, body: 0..0, rest, oneof: None });
        self.take_later(offset, r)
    }

    /// The later records of the innermost open field, which is at `offset`. It fails at `r` if noting them takes
    /// more memory than is left.
    fn take_later(&mut self, offset: usize, r: Reader<'de>) -> Option<Vec<Later<'de>>> {
        let (input, most) = (self.input(), self.memory.left() / RECORD_COST);
        let pieces = &mut self.rare().pieces;
        let is_parent = |pair: &&[Piece]| pair[0].depth == pair[1].depth + 1 && pair[0].body.contains(&offset);
        let outermost = pieces.open.len() - 1 - pieces.open.windows(2).rev().take_while(is_parent).count();
        let mut found: Vec<Later<'de>> = Vec::new();
        for piece in &pieces.open[outermost..] {
            let mut regions = vec![piece.rest.clone()];
            regions.extend(found.drain(..).map(|record| record.body));
            piece.find_later(&regions, input, most, &mut pieces.steps, &mut found);
            if found.len() > most {
                break;
            }
        }
        self.charge(found.len().saturating_mul(RECORD_COST), r)?;
        let offsets: Vec<_> = found.iter().map(|record| self.offset(record.value)).collect();
        self.rare().pieces.merged.extend(offsets);
        Some(found)
    }
}

impl Piece {
    /// Adds this message's records in `regions` to `found`, up to one more than `most`. It stops at anything
    /// malformed, at another member of the oneof, and once the searches of a call have had a few steps for each byte.
    fn find_later<'de>(
        &self,
        regions: &[Range<usize>],
        input: &'de [u8],
        most: usize,
        steps: &mut usize,
        found: &mut Vec<Later<'de>>,
    ) -> Option<()> {
        let cx = &mut Context::new(input, &Limits::DEFAULT);
        for region in regions {
            let mut r = Reader::new(input.get(region.clone())?);
            while !r.is_empty() && found.len() <= most {
                let at = r.tag(0, cx);
                let rest = skip::value(at.tag(), at.rest(), cx)?;
                let is_group = at.tag() & 7 == WireType::StartGroup as u32;
                *steps += if is_group { r.len() - rest.len() } else { 1 };
                (*steps / 16 <= input.len()).then_some(())?;
                let is_delimited = at.tag() == WireType::Len.tag(self.number) && self.wire != WireType::StartGroup;
                if is_delimited || at.tag() == self.wire.tag(self.number) {
                    let value = at.rest().split_at(at.rest().len() - rest.len())?.0;
                    let body = if is_delimited { value.delimited(cx)?.0 } else { value };
                    found.push(Later { tag: at.tag(), value, body: cx.range(body) });
                } else if self.oneof.is_some_and(|is_member| is_member(at.number())) {
                    return None;
                }
                r = rest;
            }
        }
        Some(())
    }
}
