//! The manual. Start with [`declaring`].
#![allow(rustdoc::broken_intra_doc_links, rustdoc::invalid_html_tags, reason = "the pages are plain Markdown")]

#[doc = tagwire_macros::manual!("architecture")]
pub mod architecture {}

#[doc = tagwire_macros::manual!("builders")]
pub mod builders {}

#[doc = tagwire_macros::manual!("command")]
pub mod command {}

#[doc = tagwire_macros::manual!("declaring")]
pub mod declaring {}

#[doc = tagwire_macros::manual!("evolving")]
pub mod evolving {}

#[doc = tagwire_macros::manual!("export")]
pub mod export {}

#[doc = tagwire_macros::manual!("features")]
pub mod features {}

#[doc = tagwire_macros::manual!("grpc")]
pub mod grpc {}

#[doc = tagwire_macros::manual!("import")]
pub mod import {}

#[doc = tagwire_macros::manual!("java")]
pub mod java {}

#[doc = tagwire_macros::manual!("json")]
pub mod json {}

#[doc = tagwire_macros::manual!("limits")]
pub mod limits {}

#[doc = tagwire_macros::manual!("maintaining")]
pub mod maintaining {}

#[doc = tagwire_macros::manual!("own-types")]
pub mod own_types {}

#[doc = tagwire_macros::manual!("performance")]
pub mod performance {}

#[doc = tagwire_macros::manual!("prost")]
pub mod prost {}

#[doc = tagwire_macros::manual!("reflection")]
pub mod reflection {}

#[doc = tagwire_macros::manual!("streams")]
pub mod streams {}

#[doc = tagwire_macros::manual!("text")]
pub mod text {}

#[doc = tagwire_macros::manual!("well-known")]
pub mod well_known {}

#[doc = tagwire_macros::manual!("zero-copy")]
pub mod zero_copy {}
