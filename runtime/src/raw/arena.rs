//! The arena that borrowed messages keep their lists, maps and submessages in.
//!
//! A `&[T]` has no room for a capacity, so a list that grows a second time gets an entry in a side table. The entry
//! proves that the memory after the slice is the arena's own and unused, which makes appending amortised constant time.

use super::budget::Budget;
use super::place::{self, Place, Tail};
use alloc::vec::Vec;
use bumpalo::Bump;
use core::{alloc::Layout, cell::RefCell, fmt, marker::PhantomData, mem::ManuallyDrop, mem::MaybeUninit, ptr::NonNull};

/// Reusable memory for messages that borrow: see [`Message::decode_in`](crate::Message::decode_in).
///
/// Nothing in an arena is ever dropped, so it refuses, at compile time, types that need it. After a few rounds of
/// [`reset`](Self::reset) it has one block of the size that the work needs, and allocates no more.
///
/// ```
/// use tagwire::{Arena, Message};
///
/// #[derive(Message, Clone, Copy)]
/// struct Readings<'a> { #[field(1)] values: &'a [u32] }
///
/// let mut arena = Arena::new();
/// let all = Readings::decode_in(b"\x0a\x03\x01\x02\x03", &arena)?;
/// let odd = Readings { values: arena.alloc_iter(all.values.iter().copied().filter(|n| n % 2 == 1)) };
/// assert_eq!(odd.encode_to_vec(), b"\x0a\x02\x01\x03");
/// arena.reset();
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[derive(Default)]
pub struct Arena {
    pub(super) bump: Bump,
    #[cfg(feature = "reflect")]
    pub(super) slab: super::row::Slab,
    grown: RefCell<Grown>,
}

const fn assert_no_drop<T>() {
    assert!(
        !core::mem::needs_drop::<T>(),
        "an arena never drops what it holds, so this type would leak: use `&str`, `&[T]`, `&M`, `MapRef` and \
         `UnknownFieldsRef` in it, or keep it in a `Vec` or a `Box`"
    );
}

#[allow(clippy::mut_from_ref, reason = "each call gives new memory")]
impl Arena {
    /// An empty arena. It allocates on first use.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves `value` into the arena.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn alloc<T>(&self, value: T) -> &mut T {
        self.alloc_with(|| value)
    }

    /// Builds a value in the arena.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn alloc_with<T>(&self, make: impl FnOnce() -> T) -> &mut T {
        const { assert_no_drop::<T>() };
        self.bump.alloc_with(make)
    }

    /// Collects `values` in the arena.
    pub fn alloc_iter<T>(&self, values: impl IntoIterator<Item = T>) -> &mut [T] {
        const { assert_no_drop::<T>() };
        bumpalo::collections::Vec::from_iter_in(values, &self.bump).into_bump_slice_mut()
    }

    /// Copies `values` into the arena.
    pub fn alloc_slice<T: Copy>(&self, values: &[T]) -> &mut [T] {
        self.bump.alloc_slice_copy(values)
    }

    /// Copies `text` into the arena.
    pub fn alloc_str(&self, text: &str) -> &mut str {
        self.bump.alloc_str(text)
    }

    /// Frees all that the arena holds, and keeps its largest block for reuse.
    #[inline]
    pub fn reset(&mut self) {
        self.grown.get_mut().clear();
        #[cfg(feature = "reflect")]
        core::mem::take(&mut self.slab);
        self.bump.reset();
    }

    /// The size of the arena's blocks, in bytes.
    pub fn allocated_bytes(&self) -> usize {
        self.bump.allocated_bytes()
    }

    /// Spends `memory` on `count` values that are to be put in the arena next, and tells whether there was enough.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn reserve<T>(&self, count: usize, memory: &mut Budget) -> bool {
        let bytes = count.saturating_mul(size_of::<T>());
        memory.spend(1, bytes)
            && (bytes + align_of::<T>() <= self.bump.chunk_capacity()
                || self.add_block(bytes + align_of::<T>(), memory))
    }

    /// Sees to it that the next block, which is for at least `bytes`, is not much more than `memory` can fill. Left to
    /// itself, the arena would double.
    #[cold]
    #[inline(never)]
    fn add_block(&self, bytes: usize, memory: &mut Budget) -> bool {
        const PAGES: usize = 8 << 10;
        let held = self.bump.allocated_bytes();
        if held.saturating_mul(4) <= memory.left() {
            return true;
        }
        if !memory.spend(1, self.bump.chunk_capacity()) {
            return false;
        }
        let most = bytes.saturating_add(bytes / 2).saturating_add(memory.left()).saturating_add(PAGES);
        self.bump.set_allocation_limit(Some(held.saturating_add(most)));
        // Dropping the vector gives its room back to the new block.
        let added = bumpalo::collections::Vec::<u8>::new_in(&self.bump).try_reserve_exact(bytes).is_ok();
        self.bump.set_allocation_limit(None);
        added
    }

    /// An empty list with room for `capacity` elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn list<T>(&self, capacity: usize) -> ArenaList<'_, T> {
        const { assert_no_drop::<T>() };
        let layout = Layout::array::<T>(capacity).expect("a list is larger than the address space");
        let start = self.bump.alloc_layout(layout).cast();
        ArenaList { start, shared: 0, len: 0, capacity, home: None, elements: PhantomData }
    }

    /// A list that starts with `old` and has room for `extra` more. If `old` must move, `memory` must have the bytes,
    /// and `copy` copies each element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn extend<'s, 'a, T>(
        &'a self,
        old: &'s mut &'a [T],
        extra: usize,
        memory: &mut Budget,
        copy: impl FnMut(&T) -> T,
    ) -> Option<Extending<'s, 'a, T>> {
        let list = match *old {
            [] => self.reserve::<T>(extra, memory).then(|| self.list(extra))?,
            _ => self.regrow(old, extra, memory, copy)?,
        };
        Some(Extending(old, ManuallyDrop::new(list)))
    }

    #[inline(never)]
    fn regrow<'a, T>(
        &'a self,
        old: &'a [T],
        extra: usize,
        memory: &mut Budget,
        copy: impl FnMut(&T) -> T,
    ) -> Option<ArenaList<'a, T>> {
        let (len, wanted) = (old.len(), old.len().saturating_add(extra));
        let around =
            |start, capacity, home| ArenaList { start, shared: len, len, capacity, home, elements: PhantomData };
        if size_of::<T>() == 0 {
            return Some(around(NonNull::dangling(), wanted, None));
        }
        let room = self.grown.borrow_mut().check_out(old.as_ptr().addr(), size_of_val(old));
        if let Some((start, bytes)) = room
            && bytes / size_of::<T>() >= wanted
        {
            return Some(around(start.cast(), bytes / size_of::<T>(), Some(self)));
        }
        // Copying costs more than the room, while a list is small.
        let capacity = wanted.saturating_add(if size_of_val(old) < 4096 { 3 * len } else { len }).max(8);
        // The entry in the side table, which is at most a quarter full.
        (memory.spend(8, size_of::<Option<Room>>()) && self.reserve::<T>(capacity, memory)).then_some(())?;
        let mut list = ArenaList { home: Some(self), ..self.list(capacity) };
        place::extend(&mut list, old.iter().map(copy));
        Some(list)
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arena").field("allocated_bytes", &self.allocated_bytes()).finish()
    }
}

/// A list being built in an arena.
///
/// The first `len` of the `capacity` slots at `start` are initialised. Others may be reading the first `shared`; the
/// rest are this value's alone.
pub(crate) struct ArenaList<'a, T> {
    start: NonNull<T>,
    shared: usize,
    len: usize,
    capacity: usize,
    /// The arena to register spare room with.
    home: Option<&'a Arena>,
    elements: PhantomData<&'a mut [T]>,
}

impl<'a, T> ArenaList<'a, T> {
    /// The elements that nobody else has seen.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn added(&mut self) -> &mut [T] {
        // SAFETY: the type's invariant.
        unsafe {
            core::slice::from_raw_parts_mut(self.start.as_ptr().wrapping_add(self.shared), self.len - self.shared)
        }
    }

    /// The same, for good. The list's spare room is given up.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn into_added(mut self) -> &'a mut [T] {
        // SAFETY: the slots live for `'a`, and with `self` gone nothing else can reach them.
        unsafe { &mut *core::ptr::from_mut(self.added()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish(self) -> &'a [T] {
        if let Some(arena) = self.home {
            let (used, capacity) = (self.len * size_of::<T>(), self.capacity * size_of::<T>());
            arena.grown.borrow_mut().check_in(Room { start: self.start.cast(), used, capacity });
        }
        // SAFETY: the type's invariant. Nothing writes to these slots again.
        unsafe { core::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> Place<T> for ArenaList<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        self.store_with(|| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.len >= self.capacity {
            place::no_room();
        }
        let slot = self.start.as_ptr().wrapping_add(self.len);
        // SAFETY: the slot is within the capacity, and past all that others may be reading.
        unsafe { slot.write(make()) };
        self.len += 1;
        // SAFETY: the same, and it is now initialised.
        unsafe { &mut *slot }
    }
}

// SAFETY: `room` is the slots after `len`, and only `commit` moves `len`.
unsafe impl<T> Tail<T> for ArenaList<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(&self) -> usize {
        self.len
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn room(&mut self) -> &mut [MaybeUninit<T>] {
        let first = self.start.as_ptr().wrapping_add(self.len).cast();
        // SAFETY: the type's invariant.
        unsafe { core::slice::from_raw_parts_mut(first, self.capacity - self.len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, count: usize) {
        self.len += count;
    }
}

/// A list that replaces the slice which it extends, when it is dropped.
pub struct Extending<'s, 'a, T>(&'s mut &'a [T], ManuallyDrop<ArenaList<'a, T>>);

impl<T> Drop for Extending<'_, '_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        // SAFETY: nothing uses the list after this.
        *self.0 = unsafe { ManuallyDrop::take(&mut self.1) }.finish();
    }
}

impl<T> Place<T> for Extending<'_, '_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        self.1.store(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        self.1.store_with(make)
    }
}

// SAFETY: each method is the list's own.
unsafe impl<T> Tail<T> for Extending<'_, '_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(&self) -> usize {
        self.1.count()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn room(&mut self) -> &mut [MaybeUninit<T>] {
        self.1.room()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, count: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.1.commit(count) }
    }
}

/// A block of the arena whose first `used` bytes are a list, and whose other bytes nothing refers to.
#[derive(Clone, Copy)]
struct Room {
    start: NonNull<u8>,
    /// Zero while the room is lent out, or after it was outgrown: no list that is looked up is empty.
    used: usize,
    capacity: usize,
}

// SAFETY: a room points into the arena that holds it, and moves between threads only with that arena.
unsafe impl Send for Room {}

/// The rooms by address: a hash table with open addressing, which keeps its memory when it is cleared.
#[derive(Default)]
struct Grown {
    /// Empty, or a power of two long and at most a quarter full.
    slots: Vec<Option<Room>>,
    len: usize,
    /// Holds the rooms while `slots` grows.
    moving: Vec<Room>,
}

impl Grown {
    #[inline]
    fn clear(&mut self) {
        if self.len > 0 {
            // A table left by one large input must not slow every later reset.
            self.slots.truncate((self.len * 16).next_power_of_two());
            self.slots.fill(None);
            self.len = 0;
        }
    }

    /// The slot that holds `address`, or else the free one where it belongs.
    #[inline]
    fn slot(&mut self, address: usize) -> Option<&mut Option<Room>> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut index = ((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
        while self.slots[index].is_some_and(|room| room.start.addr().get() != address) {
            index = (index + 1) & mask;
        }
        Some(&mut self.slots[index])
    }

    /// Lends out the room whose list is exactly the `used` bytes at `address`.
    #[inline]
    fn check_out(&mut self, address: usize, used: usize) -> Option<(NonNull<u8>, usize)> {
        let room = self.slot(address)?.as_mut().filter(|room| room.used == used)?;
        room.used = 0;
        Some((room.start, room.capacity))
    }

    #[cold]
    fn grow(&mut self) {
        let mut rooms = core::mem::take(&mut self.moving);
        rooms.extend(self.slots.iter().flatten());
        let size = (self.slots.len() * 2).max(64);
        self.slots.clear();
        self.slots.resize(size, None);
        self.len = 0;
        rooms.drain(..).for_each(|room| self.check_in(room));
        self.moving = rooms;
    }

    fn check_in(&mut self, room: Room) {
        if self.len * 4 >= self.slots.len() {
            self.grow();
        }
        if let Some(slot) = self.slot(room.start.addr().get())
            && slot.replace(room).is_none()
        {
            self.len += 1;
        }
    }
}
