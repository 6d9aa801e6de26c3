//! Which vector instructions the processor has.
//!
//! This module and the vector code exist only where the target has SSE2. A kernel's target turns the vector registers
//! off, and the compiler cannot then generate a function that enables AVX2.

/// Whether it has AVX2 and POPCNT. After the first call this is one load.
#[cfg(feature = "std")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn has_avx2() -> bool {
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    /// 1 if it has, 2 if it has not, and 0 until that is known.
    static ANSWER: AtomicU8 = AtomicU8::new(0);

    #[cold]
    #[inline(never)]
    fn detect() -> bool {
        let has = std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("popcnt");
        ANSWER.store(if has { 1 } else { 2 }, Relaxed);
        has
    }

    let answer = ANSWER.load(Relaxed);
    answer == 1 || answer == 0 && detect()
}

/// Whether the build asks for AVX2 and POPCNT. Without `std` nothing can be detected.
#[cfg(not(feature = "std"))]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn has_avx2() -> bool {
    cfg!(all(target_feature = "avx2", target_feature = "popcnt"))
}
