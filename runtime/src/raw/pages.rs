//! Advice to the kernel on a very large block that is about to be filled.
//!
//! An allocator maps such a block anew each time, and taking its pages one fault at a time costs more than decoding or
//! encoding what goes in them. Many Linux systems give huge pages only to memory that asks for them.

/// The least size that gets advice. Allocators give a block this large a mapping of its own, so the advice reaches no
/// other memory, and a last huge page that is partly used adds little.
const LEAST: usize = 32 << 20;

/// Tells that the `len` bytes at `start`, which were just allocated, are soon to be written from first to last.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn expect_filling(start: *const u8, len: usize) {
    if len >= LEAST {
        ask_for_huge_pages(start, len);
    }
}

#[cfg(all(feature = "std", target_os = "linux", not(miri)))]
#[cold]
fn ask_for_huge_pages(start: *const u8, len: usize) {
    use core::ffi::{c_int, c_void};

    const MADV_HUGEPAGE: c_int = 14;
    // SAFETY: this is the function's signature in the C library, which `std` links.
    unsafe extern "C" {
        fn madvise(start: *mut c_void, len: usize, advice: c_int) -> c_int;
    }
    // Advice on only a part of a mapping would split it, and the allocator could then not grow it without a copy.
    let before = start.addr() % 4096;
    // SAFETY: this advice changes neither the content of any memory nor the access to it. A refusal does no harm.
    unsafe { madvise(start.wrapping_sub(before).cast_mut().cast(), before + len, MADV_HUGEPAGE) };
}

#[cfg(not(all(feature = "std", target_os = "linux", not(miri))))]
fn ask_for_huge_pages(_: *const u8, _: usize) {}
