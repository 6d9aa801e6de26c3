//! Memory: the arena, writing values in place, growing lists, and wide loads and copies. Nothing here knows protobuf.
//!
//! This module and `wire` hold all of the crate's `unsafe`, behind interfaces that safe code cannot misuse.
#![allow(unsafe_code)]

pub(crate) mod arena;
pub(crate) mod budget;
pub(crate) mod copy;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod cpu;
pub(crate) mod growth;
pub(crate) mod held;
pub(crate) mod load;
pub(crate) mod pages;
pub(crate) mod place;
mod recycle;
#[cfg(feature = "reflect")]
pub(crate) mod row;
pub(crate) mod shared_str;
pub(crate) mod spare;
pub(crate) mod stack;
#[cfg(feature = "json")]
pub(crate) mod string;
pub(crate) mod tagged;
pub(crate) mod unaligned;
#[cfg(feature = "json")]
pub(crate) mod window;

/// Marks the branch that calls it as the less likely one, which keeps it out of the straight line of code.
#[cold]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn unlikely() {}
