//! For each message type, a table that tells from a record's tag how to read it.
//!
//! A table is made when its type is first decoded. A pool keeps those of its own types. The descriptors of derived
//! types are constants, so their tables are kept for the life of the process, under the descriptor's address.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::panic::RefUnwindSafe;

use once_cell::race::OnceBox;

use super::declaration::index_in;
use super::def::{KindDef, Link, MessageDef};
use super::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor, Scalar, Shape};
use crate::wire::WireType;

/// How a record is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Op {
    Bool,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Float,
    Double,
    OpenEnum,
    ClosedEnum,
    String,
    /// A string that need not be UTF-8.
    Unchecked,
    Bytes,
    Message,
    Group,
    /// A list that may be packed.
    Numbers,
    /// A list of messages that are not groups.
    Messages,
    /// A list of strings, bytes or groups.
    List,
    Map,
}

impl Op {
    /// How one value of `kind` is read. That is the type of the values or the keys of `field`.
    fn of(field: FieldDescriptor<'_>, kind: Kind<'_>) -> Self {
        macro_rules! by_name {
            ($($scalar:ident)*) => {
                match kind {
                    Kind::Scalar(Scalar::String) if !field.checks_utf8() => Self::Unchecked,
                    $(Kind::Scalar(Scalar::$scalar) => Self::$scalar,)*
                    Kind::Enum(enumeration) if enumeration.is_closed() => Self::ClosedEnum,
                    Kind::Enum(_) => Self::OpenEnum,
                    Kind::Message(_) if field.is_group() => Self::Group,
                    Kind::Message(_) => Self::Message,
                }
            };
        }
        by_name!(Bool Int32 Int64 Uint32 Uint64 Sint32 Sint64 Fixed32 Fixed64 Sfixed32 Sfixed64 Float Double String Bytes)
    }
}

/// What decoding needs to know of one field.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) op: Op,
    /// `op` again, as one bit. See [`is`](Self::is).
    op_bit: u64,
    /// How one value is read, which for a list or a map is not `op`.
    pub(crate) value: Op,
    /// How a map's key is read.
    pub(crate) key: Op,
    pub(crate) value_wire: WireType,
    pub(crate) key_wire: WireType,
    /// One bit for each wire type that the field accepts.
    wires: u8,
    /// Whether a zero counts as a value.
    pub(crate) has_presence: bool,
    pub(crate) is_in_oneof: bool,
    /// The tag that it is written with.
    pub(crate) tag: u32,
    pub(crate) index: u32,
    /// The index of the first member of its oneof, or else its own.
    pub(crate) first: u32,
    /// For a message, the index of its type in the pool, if it has one. For an enum, one bit for each number below 32
    /// that it accepts.
    link: u32,
}

impl Entry {
    /// The entry of a number that no field has. Its tag has no wire type, so it equals none that is read.
    const VACANT: Self = Self {
        op: Op::Bytes,
        op_bit: 0,
        value: Op::Bytes,
        key: Op::Bytes,
        value_wire: WireType::Len,
        key_wire: WireType::Len,
        wires: 0,
        has_presence: false,
        is_in_oneof: false,
        tag: u32::MAX - 1,
        index: 0,
        first: 0,
        link: 0,
    };

    fn new(field: FieldDescriptor<'_>) -> Self {
        let (value, key) = (Op::of(field, field.kind()), field.map_key().unwrap_or(Scalar::Bytes));
        let bits = |count, is_set: &dyn Fn(u32) -> bool| (0..count).map(|bit| u32::from(is_set(bit)) << bit).sum();
        let op = match field.shape() {
            Shape::Repeated { .. } if field.kind().is_packable() => Op::Numbers,
            Shape::Repeated { .. } if value == Op::Message => Op::Messages,
            Shape::Repeated { .. } => Op::List,
            Shape::Map { .. } => Op::Map,
            Shape::Implicit | Shape::Optional | Shape::Required => value,
        };
        Self {
            op,
            op_bit: 1 << op as u8,
            value,
            key: Op::of(field, Kind::Scalar(key)),
            value_wire: field.value_wire(),
            key_wire: key.wire_type(),
            wires: bits(8, &|wire| field.accepts(wire)) as u8,
            has_presence: field.has_presence(),
            is_in_oneof: field.oneof().is_some(),
            tag: if field.is_packed() || field.is_map() { WireType::Len } else { field.value_wire() }
                .tag(field.number()),
            index: field.index() as u32,
            first: field.oneof().and_then(|oneof| oneof.fields().next()).unwrap_or(field).index() as u32,
            link: match (field.def.kind, field.kind()) {
                (KindDef::Message(Link::Loaded(index)) | KindDef::Group(Link::Loaded(index)), _) => index,
                (_, Kind::Enum(enumeration)) => bits(32, &|number| enumeration.accepts(number as i32)),
                _ => u32::MAX,
            },
        }
    }

    /// Whether its `op` is this one. The compiler would fold a comparison into the table of jumps of a later `match`.
    #[inline(always)]
    pub(crate) fn is(&self, op: Op) -> bool {
        self.op_bit & 1 << op as u8 != 0
    }

    #[inline(always)]
    pub(crate) fn number(&self) -> u32 {
        self.tag >> 3
    }

    /// The field, which is one of `owner`.
    #[inline]
    pub(crate) fn field<'p>(&self, owner: MessageDescriptor<'p>) -> FieldDescriptor<'p> {
        owner.field(self.index as usize).expect("an entry is for a field of its message")
    }

    /// Whether the field's enum accepts `number`. `owner` gives the message that has the field.
    #[inline(always)]
    pub(crate) fn accepts_number<'p>(&self, owner: impl FnOnce() -> MessageDescriptor<'p>, number: i32) -> bool {
        self.link.checked_shr(number as u32).is_some_and(|bits| bits & 1 != 0) || self.lists_number(owner(), number)
    }

    #[cold]
    #[inline(never)]
    fn lists_number(&self, owner: MessageDescriptor<'_>, number: i32) -> bool {
        self.field(owner).kind().as_enum().is_some_and(|enumeration| enumeration.accepts(number))
    }
}

/// The entries of one message type.
#[derive(Clone)]
pub(crate) struct DecodeTable {
    /// The start of `low`, for tags of one byte.
    short: [Entry; 16],
    /// By number, for as far as that leaves the table in proportion to the fields.
    low: Box<[Entry]>,
    /// The others, in number order.
    high: Box<[Entry]>,
    /// How many fields to make room for before they arrive. The members of a oneof count as one.
    pub(crate) room: u8,
    /// The indices of the `required` fields.
    pub(crate) required: Box<[u32]>,
}

impl DecodeTable {
    #[cold]
    fn new(message: MessageDescriptor<'_>) -> Self {
        let (mut low, mut high, mut most_set) = (Vec::new(), Vec::new(), 0);
        for entry in message.fields().map(Entry::new) {
            most_set += usize::from(entry.first == entry.index);
            if entry.number() as usize <= 32 + 8 * message.fields().len() {
                low.resize(entry.number() as usize, Entry::VACANT);
                low.push(entry);
            } else {
                high.push(entry);
            }
        }
        let required = message.fields().filter(|field| field.is_required()).map(|field| field.index() as u32).collect();
        let short = core::array::from_fn(|number| low.get(number).copied().unwrap_or(Entry::VACANT));
        Self { short, low: low.into(), high: high.into(), room: most_set.min(24) as u8, required }
    }

    /// The entry of the field whose whole tag is `byte`.
    #[inline(always)]
    pub(crate) fn find_short(&self, byte: u8) -> Option<&Entry> {
        Some(&self.short[usize::from(byte >> 3 & 15)]).filter(|entry| entry.tag == u32::from(byte))
    }

    /// The entry of the field that is written with `tag`, if its number is low.
    #[inline(always)]
    pub(crate) fn find_usual(&self, tag: u32) -> Option<&Entry> {
        self.low.get((tag >> 3) as usize).filter(|entry| entry.tag == tag)
    }

    /// The entry of the field that accepts a record with `tag`.
    #[inline]
    pub(crate) fn find(&self, tag: u32) -> Option<&Entry> {
        let high = || Some(&self.high[self.high.binary_search_by_key(&(tag >> 3), Entry::number).ok()?]);
        self.low.get((tag >> 3) as usize).or_else(high).filter(|entry| u32::from(entry.wires) >> (tag & 7) & 1 != 0)
    }
}

/// A table for each message of a pool.
///
/// They are behind a trait object so that Clippy does not see their cells. It would warn users of each map or set
/// whose keys are descriptors.
#[derive(Clone, Default)]
pub(crate) struct PoolTables(Option<Arc<dyn AsRef<[OnceBox<DecodeTable>]> + Send + Sync + RefUnwindSafe>>);

impl PoolTables {
    pub(crate) fn new(messages: usize) -> Self {
        Self(Some(Arc::new(Vec::from_iter((0..messages).map(|_| OnceBox::new())))))
    }
}

/// A message type, and its table.
#[derive(Clone, Copy)]
pub(crate) struct Type<'p> {
    def: &'p MessageDef,
    pub(crate) table: &'p DecodeTable,
}

/// The types that one type reaches. They are all derived, or all in one pool.
pub(crate) struct Types<'p> {
    pool: Option<&'p DescriptorPool>,
    defs: &'p [MessageDef],
    tables: &'p [OnceBox<DecodeTable>],
}

impl<'p> Types<'p> {
    #[inline]
    pub(crate) fn new(root: MessageDescriptor<'p>) -> Self {
        let Some(pool) = root.pool else { return Self { pool: None, defs: &[], tables: &[] } };
        let tables = pool.decode_tables.0.as_deref().map_or(&[][..], AsRef::as_ref);
        Self { pool: root.pool, defs: &pool.messages, tables }
    }

    #[inline]
    pub(crate) fn of(&self, message: MessageDescriptor<'p>) -> Type<'p> {
        let table = match self.pool {
            Some(_) => {
                self.tables[index_in(self.defs, message.def)].get_or_init(|| Box::new(DecodeTable::new(message)))
            }
            None => of_derived(message),
        };
        Type { def: message.def, table }
    }

    #[inline(always)]
    pub(crate) fn descriptor(&self, message: Type<'p>) -> MessageDescriptor<'p> {
        MessageDescriptor { def: message.def, pool: self.pool }
    }

    /// The type of the messages in a field. `owner` gives the message that has the field.
    #[inline(always)]
    pub(crate) fn within(&self, owner: impl FnOnce() -> MessageDescriptor<'p>, entry: &Entry) -> Type<'p> {
        match (self.defs.get(entry.link as usize), self.tables.get(entry.link as usize).and_then(OnceBox::get)) {
            (Some(def), Some(table)) => Type { def, table },
            _ => self.within_any(owner(), entry),
        }
    }

    /// The same for a derived type, or one that has no table yet.
    #[cold]
    #[inline(never)]
    fn within_any(&self, owner: MessageDescriptor<'p>, entry: &Entry) -> Type<'p> {
        self.of(entry.field(owner).kind().as_message().expect("the field holds messages"))
    }
}

/// The table of a derived type, and the rest of its bucket.
struct Kept {
    address: usize,
    table: DecodeTable,
    next: OnceBox<Kept>,
}

static BUCKETS: [OnceBox<Kept>; 256] = [const { OnceBox::new() }; 256];

#[inline(never)]
fn of_derived(message: MessageDescriptor<'_>) -> &'static DecodeTable {
    let address = core::ptr::from_ref(message.def).addr();
    let mut link = &BUCKETS[((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize];
    loop {
        // If another thread fills the link first, its table may be of another type.
        let kept =
            link.get_or_init(|| Box::new(Kept { address, table: DecodeTable::new(message), next: OnceBox::new() }));
        if kept.address == address {
            return &kept.table;
        }
        link = &kept.next;
    }
}
