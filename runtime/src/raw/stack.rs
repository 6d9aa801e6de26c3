//! A bound on the stack that one call may use. A level of nesting costs more for a wide struct, and more again in a
//! debug build, so a limit on levels alone cannot keep a thread from overflowing.

/// What a call with the default limit on depth may use. It leaves a quarter of a 2 MiB thread to its callers.
const ALLOWANCE: usize = 3 << 19;

/// The size from which a value needs room of its own kept on the stack.
pub(crate) const LARGE_VALUE: usize = 4096;

/// The lowest address that the stack may reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StackLimit(usize);

impl StackLimit {
    /// The limit of a call that starts here and may nest `depth` levels. Past 100 levels it grows in proportion.
    #[inline]
    pub(crate) fn for_depth(depth: usize) -> Self {
        Self(stack_pointer().saturating_sub(depth.max(100).saturating_mul(ALLOWANCE / 100)))
    }

    /// Whether the caller may go one level deeper.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn has_room(self) -> bool {
        stack_pointer() >= self.0
    }

    /// The same limit with room kept for a level that builds values of `size` bytes, and may copy each several times.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn keeping_room_for(self, size: usize) -> Self {
        if size < LARGE_VALUE || self.0 == 0 { self } else { Self(self.0 + size.saturating_mul(8).min(ALLOWANCE / 3)) }
    }

    /// Whether there is room to read a message of `size` bytes by reflection, which takes twice the room of decoding.
    #[cfg(feature = "reflect")]
    pub(crate) fn has_room_to_edit(self, size: usize) -> bool {
        self.keeping_room_for(size).keeping_room_for(size).has_room()
    }
}

/// Where the stack is now. A sanitizer moves locals off the stack, so the register is read where that is possible.
#[cfg_attr(not(debug_assertions), inline(always))]
fn stack_pointer() -> usize {
    let address;
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    // SAFETY: it only reads a register.
    unsafe {
        core::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
    }
    #[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64", not(miri))))]
    {
        let local = core::mem::MaybeUninit::<u8>::uninit();
        address = local.as_ptr().addr();
    }
    address
}
