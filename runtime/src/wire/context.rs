//! What one decoding call knows besides its position: the whole input, the limits, and what has gone wrong.
//!
//! Decoding functions return `None` on failure, after leaving the cause here. Each caller on the way out adds its part
//! of the path. All that is rare lives in one lazily made box, so a context costs a few stores to set up.

use super::error::{DecodeError, DecodeErrorKind as Kind, ErrorPath, shortened};
use super::pieces::Pieces;
use super::presence::Incomplete;
use super::reader::Reader;
use super::{MAX_MESSAGE_SIZE, WireType, varint};
use crate::raw::arena::Arena;
use crate::raw::budget::{Budget, Share, SharedBudget};
use crate::raw::{load::WINDOW, stack::StackLimit};
use alloc::{boxed::Box, format, string::String, sync::Arc, vec::Vec};
use bytes::Bytes;
use core::{fmt, mem::ManuallyDrop};

/// The limits that every format obeys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) depth: usize,
    pub(crate) size: usize,
    /// `None` scales with the input.
    pub(crate) memory: Option<usize>,
    /// The limit of the call around this one. `None` starts from where the stack is.
    pub(crate) stack: Option<StackLimit>,
}

impl Limits {
    pub(crate) const DEFAULT: Self = Self { depth: 100, size: MAX_MESSAGE_SIZE, memory: None, stack: None };

    /// The limit on the stack for a call that starts here.
    #[inline]
    pub(crate) fn stack(&self) -> StackLimit {
        self.stack.unwrap_or_else(|| StackLimit::for_depth(self.depth))
    }

    /// The bytes that decoding an input of `len` bytes may allocate. That is never more than a quarter of the
    /// address space, so on a 32-bit target too whatever is charged can be allocated.
    #[inline]
    pub(crate) fn memory_for(&self, len: usize) -> usize {
        self.memory.unwrap_or(len.saturating_mul(64).saturating_add(256 << 20)).min(usize::MAX / 4)
    }

    /// Refuses a message of `len` bytes if it is past the limit on size.
    #[inline]
    pub(crate) fn admit(&self, len: u64) -> Result<(), DecodeError> {
        if len > self.size as u64 { Err(self.too_large(len)) } else { Ok(()) }
    }

    #[cold]
    fn too_large(&self, len: u64) -> DecodeError {
        let detail = format!("{len} bytes is over the limit of {}; raise it with DecodeOptions::max_size", self.size);
        DecodeError::new(Kind::TooLarge, 0, detail)
    }
}

/// Runs `$fields`, which descends and decodes a message from `$body`, on the value of field `$number` at `$r`: a group
/// if `$is_group`, and otherwise behind a length. Gives what follows it.
macro_rules! framed {
    ($is_group:expr, $number:expr, $r:ident, $cx:ident, |$body:ident| $fields:expr) => {
        if $is_group {
            let (outer, $body) = ($cx.open_group($number), $r);
            if let Some(()) = $fields { $cx.leave_group(outer, $number, $r) } else { None }
        } else if let Some(($body, rest)) = $r.delimited($cx)
            && let Some(()) = $fields
        {
            Some(rest)
        } else {
            None
        }
    };
}

pub(crate) use framed;

/// Checks the extensions that a registry knows while their extendee is decoded.
pub(crate) trait ExtensionCheck: Sync {
    /// `records` are unknown fields of the message `package`.`name`, and lie within the context's input.
    fn check<'de>(&self, package: &str, name: &str, records: &'de [u8], cx: &mut Context<'de, '_>) -> Option<()>;

    /// The path to a `required` field that is not set in the extensions among `records`, which a message holds.
    /// If they are past a limit of `cx`, it is the path to them, and `cx` has the error.
    fn find_unset(&self, package: &str, name: &str, records: &[u8], cx: &mut Context<'_, '_>) -> Option<ErrorPath>;
}

/// The state of one decoding call. `'de` is the input's lifetime, and `'o` that of the options.
pub struct Context<'de, 'o> {
    input: &'de [u8],
    /// The number of offsets in `input` at which a whole window can be loaded.
    windows: usize,
    /// Levels of nesting left, counting the outermost message.
    depth: usize,
    stack: StackLimit,
    /// The bytes that may still be allocated.
    pub(crate) memory: Budget,
    /// The unused capacity that `decode_in_place` may still keep.
    pub(crate) spare: Budget,
    limits: &'o Limits,
    pub(crate) arena: Option<&'de Arena>,
    /// The owner of `input`, when fields may share it.
    pub(crate) shared: Option<&'o Bytes>,
    pub(crate) extensions: Option<&'o dyn ExtensionCheck>,
    /// One bit for each number below 64 whose field, in the piece being decoded, still holds a placeholder.
    pub(crate) awaited: u64,
    /// Whether the call merges into a message that exists.
    pub(crate) merges: bool,
    /// Freed by `drop`, which then is small enough to inline.
    pub(super) rare: ManuallyDrop<Option<Box<Rare>>>,
    /// The memory of the `Lazy` values, from the first of them on. It is freed with `rare`.
    pub(crate) later: ManuallyDrop<Option<Arc<SharedBudget>>>,
    group: Group,
}

/// The innermost open group. Its `tag` is zero once it has closed, and `after` is then the offset that follows it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Group {
    tag: u32,
    depth: usize,
    after: usize,
}

#[derive(Default)]
pub(super) struct Rare {
    error: Option<DecodeError>,
    path: ErrorPath,
    /// Records with unlisted numbers of closed enums, on their way to the unknown fields.
    unknown_enums: Vec<u8>,
    /// The offset and the number of the first of them.
    first_unknown_enum: (usize, i32),
    pub(super) incomplete: Incomplete,
    pub(super) pieces: Pieces,
}

impl Drop for Context<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if !self.is_plain() | self.later.is_some() {
            self.free_rare();
        }
    }
}

impl<'de, 'o> Context<'de, 'o> {
    #[inline]
    pub(crate) fn new(input: &'de [u8], limits: &'o Limits) -> Self {
        Self {
            input,
            windows: input.len().saturating_sub(WINDOW - 1),
            depth: limits.depth.saturating_add(1),
            stack: limits.stack(),
            memory: Budget::new(limits.memory_for(input.len())),
            spare: Budget::new(0),
            limits,
            arena: None,
            shared: None,
            extensions: None,
            awaited: 0,
            merges: false,
            rare: ManuallyDrop::new(None),
            later: ManuallyDrop::new(None),
            group: Group::default(),
        }
    }

    /// A context for bytes that were checked when they were stored.
    pub(crate) fn unlimited(input: &'de [u8]) -> Self {
        Self::new(input, &Limits { depth: usize::MAX, size: usize::MAX, memory: Some(usize::MAX), stack: None })
    }

    /// A context for `records` that a message holds, with what is left of this one's limits.
    #[cfg(feature = "reflect")]
    pub(crate) fn for_stored<'s>(&self, records: &'s [u8]) -> Context<'s, 'o> {
        let mut cx = Context::new(records, self.limits);
        (cx.depth, cx.stack, cx.memory) = (self.depth, self.stack, Budget::new(self.memory.left()));
        cx
    }

    #[cold]
    #[inline(never)]
    fn free_rare(&mut self) {
        (*self.rare, *self.later) = (None, None);
    }

    /// A share of the memory that is left, for a value that is decoded later.
    #[inline]
    pub(crate) fn share_memory(&mut self) -> Share {
        Share::new(self.later.get_or_insert_with(|| SharedBudget::new(self.memory.left())).clone())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn input(&self) -> &'de [u8] {
        self.input
    }

    /// How far into the input `at` is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn offset(&self, at: Reader<'de>) -> usize {
        at.address().wrapping_sub(self.input.as_ptr().addr())
    }

    /// The bytes of the whole input from `at` on, which may reach past the end of `at`'s own record.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn beyond(&self, at: Reader<'de>) -> &'de [u8] {
        self.input.get(self.offset(at)..).unwrap_or_default()
    }

    /// The first eight of those bytes as a little-endian word, with ones past the end, unless the whole input is
    /// shorter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn word(&self, at: Reader<'de>) -> Option<u64> {
        if let Some(word) = self.window(at).and_then(|window| window.first_chunk()) {
            return Some(u64::from_le_bytes(*word));
        }
        let offset = Some(self.offset(at)).filter(|&offset| offset < self.input.len())?;
        let start = offset.min(self.input.len().checked_sub(8)?);
        let word = u64::from_le_bytes(*self.input[start..].first_chunk()?);
        Some(!(!word >> (8 * (offset - start))))
    }

    /// The first of those bytes, if there are enough.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn window(&self, at: Reader<'de>) -> Option<&'de [u8; WINDOW]> {
        let offset = self.offset(at);
        // SAFETY: `offset < windows` means that `offset + WINDOW <= input.len()`, whatever slice `at` came from.
        (offset < self.windows).then(|| unsafe { &*self.input.as_ptr().wrapping_add(offset).cast() })
    }

    pub(super) fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    /// Whether anything is left to look at once the fields are decoded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_plain(&self) -> bool {
        self.rare.is_none()
    }

    /// Records a failure at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fail<T>(&mut self, kind: Kind, at: Reader<'de>) -> Option<T> {
        self.record_at(kind, at.address());
        None
    }

    #[cold]
    #[inline(never)]
    fn record_at(&mut self, kind: Kind, address: usize) {
        self.record(kind, address.wrapping_sub(self.input.as_ptr().addr()), None);
    }

    /// Records a failure at `at`, with more to say than its kind.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fail_with<T>(&mut self, kind: Kind, at: Reader<'de>, detail: &dyn fmt::Display) -> Option<T> {
        self.record(kind, self.offset(at), Some(detail));
        None
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn record(&mut self, kind: Kind, offset: usize, detail: Option<&dyn fmt::Display>) {
        let limit = |limit, unit, name| format!("the limit is {limit} {unit}; raise it with DecodeOptions::{name}");
        let detail = match (kind, detail) {
            (_, Some(detail)) => shortened(detail, 1000),
            (Kind::TooDeep, _) if self.depth > 0 => String::from(
                "the stack that the limit on depth allows is used up; raise it with DecodeOptions::max_depth, on a \
                 larger thread",
            ),
            (Kind::TooDeep, _) => limit(self.limits.depth, "levels", "max_depth"),
            (Kind::TooMuchMemory, _) => limit(self.limits.memory_for(self.input.len()), "bytes", "max_memory"),
            _ => String::new(),
        };
        self.rare().error.get_or_insert_with(|| DecodeError::new(kind, offset, detail));
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.error.is_some())
    }

    /// Forgets the recorded failure, before the same input is read in another way.
    #[cfg(feature = "reflect")]
    #[cold]
    pub(crate) fn forget_error(&mut self) {
        let rare = self.rare();
        (rare.error, rare.path) = Default::default();
    }

    /// The path of the failure so far, for a caller to add its part to.
    #[cold]
    pub(crate) fn path(&mut self) -> &mut ErrorPath {
        &mut self.rare().path
    }

    /// Passes on a failure in element `index` of a list.
    #[cold]
    #[inline(never)]
    pub(crate) fn failed_at_index(&mut self, index: usize) {
        self.path().element(&index);
    }

    /// The recorded failure, with its path from the message named `root`.
    #[cold]
    #[inline(never)]
    pub(crate) fn take_error(&mut self, root: &str) -> DecodeError {
        let Rare { error, path, .. } = *self.rare.take().unwrap_or_default();
        let error = error.unwrap_or_else(|| DecodeError::new(Kind::InvalidValue, 0, String::new()));
        let error = if path.is_redacted() { error.redacted() } else { error };
        error.with_path(path.join(root))
    }

    /// Goes one level down, into the record at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn descend(&mut self, at: Reader<'de>) -> Option<()> {
        self.descend_into(0, at)
    }

    /// The same, for a message of `size` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn descend_into(&mut self, size: usize, at: Reader<'de>) -> Option<()> {
        let is_too_deep;
        (self.depth, is_too_deep) = self.depth.overflowing_sub(1);
        if is_too_deep || !self.stack.keeping_room_for(size).has_room() {
            self.refuse_descent(at.address());
            return None;
        }
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn refuse_descent(&mut self, address: usize) {
        self.depth = self.depth.wrapping_add(1);
        self.record_at(Kind::TooDeep, address);
    }

    /// Fails at `at` if the stack is used up, for a walk that does not count levels.
    #[cfg(feature = "reflect")]
    pub(crate) fn check_stack(&mut self, at: Reader<'de>) -> Option<()> {
        if self.stack.has_room() { Some(()) } else { self.fail(Kind::TooDeep, at) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn ascend(&mut self) {
        self.depth += 1;
    }

    /// Accounts for an allocation of `bytes` that the record at `at` asks for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn charge(&mut self, bytes: usize, at: Reader<'de>) -> Option<()> {
        if self.memory.spend(1, bytes) { Some(()) } else { self.overspent(at) }
    }

    /// Records that the record at `at` asks for more memory than is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn overspent<T>(&mut self, at: Reader<'de>) -> Option<T> {
        self.fail(Kind::TooMuchMemory, at)
    }

    /// Opens the group of field `number`, whose message is decoded next. Gives the group around it.
    #[inline]
    pub(crate) fn open_group(&mut self, number: u32) -> Group {
        let open = Group { tag: WireType::EndGroup.tag(number), depth: self.depth.wrapping_sub(1), after: 0 };
        core::mem::replace(&mut self.group, open)
    }

    /// Returns to the group `outer` from that of field `number`, which started at `r`. Gives what follows it.
    pub(crate) fn leave_group(&mut self, outer: Group, number: u32, r: Reader<'de>) -> Option<Reader<'de>> {
        match core::mem::replace(&mut self.group, outer) {
            Group { tag: 0, after, .. } => Some(r.split_at(after.wrapping_sub(self.offset(r)))?.1),
            _ => self.unclosed_group(number, r),
        }
    }

    /// Returns to the group `outer` from one that was not read to its end.
    #[cfg(feature = "reflect")]
    pub(crate) fn abandon_group(&mut self, outer: Group) {
        self.group = outer;
    }

    /// Fails on the group of field `number`, which starts at `r`.
    #[cold]
    pub(super) fn unclosed_group<T>(&mut self, number: u32, r: Reader<'de>) -> Option<T> {
        self.fail_with(Kind::Truncated, r, &format_args!("group {number} is never closed"))
    }

    /// Closes the open group if `tag`, which `rest` follows, is its end.
    pub(crate) fn close_group(&mut self, tag: u32, rest: Reader<'de>) -> bool {
        let matches = tag != 0 && (self.group.tag, self.group.depth) == (tag, self.depth);
        if matches {
            self.group = Group { tag: 0, depth: self.depth, after: self.offset(rest) };
        }
        matches
    }

    /// Sets aside `value`, read at `at`, which the closed enum of field `number` does not list.
    #[cold]
    #[inline(never)]
    pub(crate) fn hold_unknown_enum(&mut self, number: u32, value: u64, at: Reader<'de>) {
        let offset = self.offset(at);
        let rare = self.rare();
        if rare.unknown_enums.is_empty() {
            rare.first_unknown_enum = (offset, value as i32);
        }
        varint::push(WireType::Varint.tag(number).into(), &mut rare.unknown_enums);
        varint::push(varint::of_unlisted(value), &mut rare.unknown_enums);
    }

    /// Sets aside a whole entry of the map field `number`.
    #[cold]
    pub(crate) fn hold_unknown_enum_entry(&mut self, number: u32, entry: &[u8]) {
        let unknown_enums = &mut self.rare().unknown_enums;
        varint::push(WireType::Len.tag(number).into(), unknown_enums);
        varint::push(entry.len() as u64, unknown_enums);
        unknown_enums.extend_from_slice(entry);
    }

    /// The size of the records that are set aside.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unknown_enums(&self) -> usize {
        self.rare.as_ref().map_or(0, |rare| rare.unknown_enums.len())
    }

    /// Forgets all but the first `len` bytes of those records, and tells whether there were more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn truncate_unknown_enums(&mut self, len: usize) -> bool {
        let more = self.unknown_enums() > len;
        if more {
            self.rare().unknown_enums.truncate(len);
        }
        more
    }

    /// Takes the records that are set aside.
    pub(crate) fn take_unknown_enums(&mut self) -> Vec<u8> {
        core::mem::take(&mut self.rare().unknown_enums)
    }

    /// Fails on the first record set aside, for a message with nowhere to keep it.
    pub(crate) fn refuse_unknown_enums<T>(&mut self) -> Option<T> {
        let (offset, number) = self.rare().first_unknown_enum;
        self.record(Kind::UnlistedEnum, offset, Some(&number));
        None
    }
}
