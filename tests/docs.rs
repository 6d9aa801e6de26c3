//! Runs the Rust examples of the manual as doctests. List each page that has any.

#![cfg(doctest)]

#[doc = include_str!("../docs/builders.md")]
mod builders {}

#[doc = include_str!("../docs/command.md")]
mod command {}

#[doc = include_str!("../docs/declaring.md")]
mod declaring {}

#[doc = include_str!("../docs/evolving.md")]
mod evolving {}

#[doc = include_str!("../docs/export.md")]
mod export {}

#[doc = include_str!("../docs/import.md")]
mod import {}

#[doc = include_str!("../docs/java.md")]
mod java {}

#[doc = include_str!("../docs/json.md")]
mod json {}

#[doc = include_str!("../docs/limits.md")]
mod limits {}

#[doc = include_str!("../docs/reflection.md")]
mod reflection {}

#[doc = include_str!("../docs/own-types.md")]
mod own_types {}

#[doc = include_str!("../docs/streams.md")]
mod streams {}
#[doc = include_str!("../docs/prost.md")]
mod prost {}

#[doc = include_str!("../docs/zero-copy.md")]
mod zero_copy {}

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/text.md")]
mod text {}

#[doc = include_str!("../docs/well-known.md")]
mod well_known {}
